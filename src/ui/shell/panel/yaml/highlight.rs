//! The colours of one line of YAML.

use super::outline::Line;
use crate::api::view::Span;

// Classes of the style sheet, which logs use too.
const PLAIN: &str = "";
const MATCH: &str = "match";
const PUNCTUATION: &str = "stamp";
const KEY: &str = "blue";
const LITERAL: &str = "magenta";
const BLOCK: &str = "green";

const LITERALS: [&str; 7] = ["true", "false", "null", "{}", "[]", "|", "|-"];

fn span(text: &str, class: &str) -> Span {
    Span { text: text.into(), class: class.into() }
}

/// `sought` is in lower case. A line that holds it has no other colour.
pub fn highlight(line: &Line, sought: &str) -> Vec<Span> {
    let text = line.text;
    if !sought.is_empty()
        && let Some(start) = text.to_ascii_lowercase().find(sought)
    {
        let (before, rest) = text.split_at(start);
        let (found, after) = rest.split_at(sought.len());
        return vec![span(before, PLAIN), span(found, MATCH), span(after, PLAIN)];
    }
    if line.is_in_block {
        return vec![span(text, BLOCK)];
    }
    if text.starts_with('#') {
        return vec![span(text, PUNCTUATION)];
    }
    let content = text.trim_start().trim_start_matches("- ");
    let dashes = &text[..text.len() - content.len()];
    let (key, value) = content.split_at(key_length(content));
    vec![span(dashes, PUNCTUATION), span(key, KEY), span(value, if is_literal(value.trim()) { LITERAL } else { PLAIN })]
}

/// With its colon, and 0 where there is no key.
fn key_length(content: &str) -> usize {
    match content.find(": ") {
        Some(colon) if !content.starts_with(['"', '\'']) => colon + 1,
        _ if content.ends_with(':') => content.len(),
        _ => 0,
    }
}

fn is_literal(value: &str) -> bool {
    LITERALS.contains(&value) || value.bytes().all(|byte| byte.is_ascii_digit())
}
