//! Removes what a CI system, a test runner or a Markdown quote puts before every line.
//!
//! The prefix is learned from a line that only kubectl writes, so no list of CI systems is needed.

use regex::Regex;

use super::Line;
use crate::model::pattern::pattern;

/// The prefixes learned in one file. Each costs a compiled pattern.
const MOST_PREFIXES: usize = 200;

fn anchor() -> &'static Regex {
    pattern!(
        r"(?:NAMESPACE {2,})?(?:NAME {2,}[A-Z]{3}|LAST ?SEEN {2,}[A-Z]{4})|Name: {2,}\S|Events: *(?:$|\\n)|apiVersion: \S+ *(?:$|\\n)"
    )
}

pub fn has_anchor(text: &str) -> bool {
    anchor().is_match(text)
}

/// A pattern for a prefix in which numbers, and the padding around them, may change.
fn shape(prefix: &str) -> Option<Regex> {
    let parts = pattern!(r" *\d+|[^\d ]+| ").find_iter(prefix.trim_end());
    let parts = parts.map(|part| {
        if part.as_str().ends_with(|last: char| last.is_ascii_digit()) {
            r" *\d+".into()
        } else {
            regex::escape(part.as_str())
        }
    });
    let gap = prefix.len() - prefix.trim_end().len();
    Regex::new(&format!("^{} {{0,{gap}}}", parts.collect::<String>())).ok()
}

fn learn(lines: &[Line], at: usize) -> Option<Regex> {
    let text = &lines[at].text;
    let opens_json = || {
        text.strip_suffix('{').filter(|before| {
            !before.contains('"')
                && lines
                    .get(at + 1)
                    .is_some_and(|next| next.text.contains("apiVersion") || next.text.contains("\"kind\""))
        })
    };
    let prefix = anchor()
        .find(&text[..text.floor_char_boundary(300)])
        .map(|found| &text[..found.start()])
        .or_else(opens_json)?;
    // Indentation, a list's dash or the first word of a longer key are the output's own.
    let own = prefix.trim_matches([' ', '-', '`', '|', '#', '"']).is_empty()
        || prefix.ends_with(|last: char| last.is_alphanumeric())
        || prefix.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ') && prefix.trim().len() > 1;
    let shape = if own { None } else { shape(prefix) }?;
    shape.is_match(&lines.get(at + 1)?.text).then_some(shape)
}

pub fn strip(lines: &mut [Line]) {
    let (mut at, mut floor, mut learned) = (0, 0, 0);
    while at < lines.len() && learned < MOST_PREFIXES {
        let Some(shape) = learn(lines, at) else {
            at += 1;
            continue;
        };
        learned += 1;
        let first = floor
            + lines[floor..at].iter().rposition(|line| !shape.is_match(&line.text)).map_or(0, |before| before + 1);
        for line in &mut lines[first..] {
            let length = shape.find(&line.text).map_or(0, |found| found.end());
            line.range.start = line.range_of(length..length).start;
            line.text = match line.text {
                std::borrow::Cow::Borrowed(text) => text[length..].into(),
                ref owned => owned[length..].to_owned().into(),
            };
        }
        at += 1;
        floor = at;
    }
}
