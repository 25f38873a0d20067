//! Removes what a CI system, a test runner or a Markdown quote puts before every line.
//!
//! The prefix is learned from a line that only kubectl writes, so no list of CI systems is needed.

use regex::Regex;

use crate::model::limits;
use crate::model::pattern::pattern;
use crate::read::Reading;
use crate::read::text::Line;

/// How far into a line kubectl's own text is looked for.
const PREFIX_BYTES: usize = 300;

/// The start of a line that only kubectl writes.
fn anchor() -> &'static Regex {
    pattern!(
        r"(?:NAMESPACE {2,})?(?:NAME {2,}[A-Z]{3}|LAST ?SEEN {2,}[A-Z]{4})|Name: {2,}\S|",
        r"Events: *(?:$|\\n)|apiVersion: \S+ *(?:$|\\n)"
    )
}

pub fn has_anchor(text: &str) -> bool {
    anchor().is_match(text)
}

pub fn strip(lines: &mut [Line], reading: &mut Reading) {
    let mut learned = 0;
    let mut after_last_anchor = 0;
    for at in 0..lines.len() {
        let Some(prefix) = learn(&lines[at..]) else { continue };
        if learned == limits::LINE_PREFIXES {
            let cause = format!(
                "The lines have more than the limit of {learned} different prefixes. From here on, new ones stay, so \
                 output behind them is not read."
            );
            return reading.damage(Some(lines[at].range.start), cause);
        }
        learned += 1;
        let prefixed_above = lines[after_last_anchor..at].iter().rev().take_while(|line| prefix.is_match(&line.text));
        let first = at - prefixed_above.count();
        for line in &mut lines[first..] {
            if let Some(length) = prefix.find(&line.text).map(|found| found.end()) {
                line.remove_start(length);
            }
        }
        after_last_anchor = at + 1;
    }
}

/// A pattern for what stands before kubectl's text on the first line, where the second line has it too.
fn learn(lines: &[Line]) -> Option<Regex> {
    let [line, next, ..] = lines else { return None };
    let prefix = match anchor().find(&line.text[..line.text.floor_char_boundary(PREFIX_BYTES)]) {
        Some(found) => &line.text[..found.start()],
        None => before_json(&line.text, &next.text)?,
    };
    if is_part_of_output(prefix) {
        return None;
    }
    pattern_for(prefix).filter(|pattern| pattern.is_match(&next.text))
}

fn before_json<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let before = line.strip_suffix('{')?;
    let opens_object = next.contains("apiVersion") || next.contains("\"kind\"");
    (opens_object && !before.contains('"')).then_some(before)
}

/// Indentation, a list's dash and the first words of a longer key are the output's own.
fn is_part_of_output(prefix: &str) -> bool {
    let is_punctuation = prefix.trim_matches([' ', '-', '`', '|', '#', '"']).is_empty();
    let is_words = prefix.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ') && prefix.trim().len() > 1;
    is_punctuation || is_words || prefix.ends_with(char::is_alphanumeric)
}

/// A pattern for a prefix in which numbers, and the padding around them, may change.
fn pattern_for(prefix: &str) -> Option<Regex> {
    let visible = prefix.trim_end();
    let mut source = String::from("^");
    for part in pattern!(r" *\d+|[^\d ]+| ").find_iter(visible) {
        if part.as_str().ends_with(|last: char| last.is_ascii_digit()) {
            source += r" *\d+";
        } else {
            source += &regex::escape(part.as_str());
        }
    }
    // A blank line may have lost the spaces after its prefix.
    let gap = prefix.len() - visible.len();
    Regex::new(&format!("{source} {{0,{gap}}}")).ok()
}
