//! Where quotes end, at any depth of JSON inside JSON. An edit that takes one along leaves a file that does not parse.

use std::ops::Range;

use super::words;

pub struct Quoted {
    pub inside: Range<usize>,
    /// After the closing quote. `None` where the text, or a string around it, ends first.
    pub end: Option<usize>,
}

/// The string that opens at `start`.
pub fn quoted(text: &str, start: usize) -> Option<Quoted> {
    let bytes = text.as_bytes();
    let depth = words::run_length(&bytes[start..], |byte| byte == b'\\');
    let quote = *bytes.get(start + depth).filter(|quote| matches!(quote, b'"' | b'\''))?;
    let first = start + depth + 1;
    let mut from = first;
    while let Some(distance) = memchr::memchr(quote, &bytes[from..]) {
        let at = from + distance;
        from = at + 1;
        if quote == b'\'' && depth == 0 {
            if bytes.get(from) != Some(&quote) {
                return Some(Quoted { inside: first..at, end: Some(from) });
            }
            from += 1;
            continue;
        }
        let backslashes = backslashes_before(&bytes[first..at]);
        if backslashes < depth {
            return Some(Quoted { inside: first..at - backslashes, end: None });
        }
        // Each depth doubles the backslashes of the one inside it.
        if (backslashes - depth).is_multiple_of(2 * (depth + 1)) {
            return Some(Quoted { inside: first..at - depth, end: Some(from) });
        }
    }
    Some(Quoted { inside: first..text.len(), end: None })
}

fn backslashes_before(bytes: &[u8]) -> usize {
    bytes.iter().rev().take_while(|byte| **byte == b'\\').count()
}

/// Which quotes may be those of a string around a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Around {
    Any,
    /// Double quotes without a backslash, at the end of a field. The value has quotes of its own, which are others.
    Outermost,
}

/// The part of a range before the first quote that looks as if it closed a string.
pub fn before_closing(text: &str, range: Range<usize>, around: Around) -> Range<usize> {
    let bytes = text.as_bytes();
    let mut from = range.start;
    while let Some(distance) = memchr::memchr2(b'"', b'\'', &bytes[from..range.end]) {
        let at = from + distance;
        let backslashes = backslashes_before(&bytes[range.start..at]);
        from = at + 1;
        let next = bytes.get(from).copied().unwrap_or(b'\n');
        let ends_field = matches!(next, b',' | b'}' | b']' | b'\n' | b'\r');
        // A header's own `name="value"`.
        if around == Around::Any
            && bytes[range.start..at - backslashes].ends_with(b"=")
            && next.is_ascii_alphanumeric()
            && let Some(end) = quoted(&text[..range.end], at - backslashes).and_then(|pair| pair.end)
        {
            from = end;
            continue;
        }
        let closes = match around {
            Around::Any => ends_field || matches!(next, b' ' | b'\t' | b':' | b')' | b'\\' | b'"'),
            Around::Outermost => ends_field && bytes[at] == b'"' && backslashes.is_multiple_of(2),
        };
        if closes {
            return without_loose_end(text, range.start..at);
        }
    }
    if around == Around::Any { without_loose_end(text, range) } else { range }
}

/// A backslash at the end escapes what follows, and a single quote may be one of a pair.
fn without_loose_end(text: &str, range: Range<usize>) -> Range<usize> {
    range.start..range.start + text[range].trim_end_matches(['\\', '\'', ' ', '\t', '\r', '\n']).len()
}
