//! Finds a field in `describe` text, a row, or YAML behind prefixes, by passing the labels and names that lead to it.

use crate::model::path::Segment;
use crate::model::tree::Value;

/// Fields that `describe` prints under another label. Any other label is the field's name, spelled out.
const LABELS: [(&str, &str); 12] = [
    ("containerPort", "Port"),
    ("containerStatuses", "Containers"),
    ("env", "Environment"),
    ("finishedAt", "Finished"),
    ("initContainerStatuses", "InitContainers"),
    ("livenessProbe", "Liveness"),
    ("numberReady", "PodsStatus"),
    ("phase", "Status"),
    ("readinessProbe", "Readiness"),
    ("readyReplicas", "Replicas"),
    ("startupProbe", "Startup"),
    ("subsets", "Addresses"),
];

/// The fields by which an item of a list is known.
const IDENTITIES: [&str; 2] = ["name", "type"];

pub fn find(text: &[u8], root: Value, segments: &[Segment]) -> Option<usize> {
    let mut found = None;
    let mut value = root;
    for (depth, segment) in segments.iter().enumerate() {
        value = segment.follow(value);
        let from = found.unwrap_or(0);
        let is_last = depth + 1 == segments.len();
        // `describe` puts a probe or a condition on one line, so a later label of that name is another field's.
        if is_last
            && found.is_some()
            && value.non_empty().is_some_and(|own| word(rest_of_line(text, from), own, 0).is_some())
        {
            break;
        }
        let step = match segment {
            // `describe` has no such sections, and its `Status:` is the phase.
            Segment::Key(key) if depth == 0 && !is_last => {
                label(text, key, from).filter(|at| text[*at].is_ascii_lowercase())
            }
            Segment::Key(key) => key_or_its_label(text, key, from),
            Segment::Index(_) => IDENTITIES.iter().find_map(|key| word(text, value.get(key).non_empty()?, from)),
        };
        let by_value = || word(text, value.non_empty().filter(|_| is_last)?, from);
        found = step.or_else(by_value).or(found);
    }
    found
}

fn rest_of_line(text: &[u8], from: usize) -> &[u8] {
    let rest = &text[from..];
    // Text without line breaks has no line to stay on.
    &rest[..memchr::memchr(b'\n', rest).unwrap_or(0)]
}

fn key_or_its_label(text: &[u8], key: &str, from: usize) -> Option<usize> {
    let printed = LABELS.iter().find(|(field, _)| *field == key).and_then(|(_, printed)| label(text, printed, from));
    label(text, key, from).into_iter().chain(printed).min()
}

/// The starts of words. A key of `managedFields` follows `f:`, and so is none.
fn word_starts(text: &[u8], from: usize) -> impl Iterator<Item = usize> {
    (from..text.len()).filter(|at| {
        let is_managed_key = text[..*at].ends_with(b"f:");
        let follows_letter = at.checked_sub(1).is_some_and(|before| is_of_name(text[before]));
        !text[*at].is_ascii_whitespace() && !follows_letter && !is_managed_key
    })
}

fn is_of_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'/')
}

fn word(text: &[u8], word: &str, from: usize) -> Option<usize> {
    word_starts(text, from).find(|at| {
        text[*at..]
            .strip_prefix(word.as_bytes())
            .is_some_and(|after| after.first().is_none_or(|byte| !is_of_name(*byte)))
    })
}

/// A key with its colon, in any letter case and with any spaces inside.
fn label(text: &[u8], key: &str, from: usize) -> Option<usize> {
    word_starts(text, from).find(|at| {
        let mut letters = text[*at..].iter().filter(|byte| !matches!(byte, b' ' | b'"'));
        key.bytes()
            .chain([b':'])
            .all(|wanted| letters.next().is_some_and(|letter| letter.eq_ignore_ascii_case(&wanted)))
    })
}
