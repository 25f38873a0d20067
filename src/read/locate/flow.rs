//! Walks JSON, and YAML that is written with brackets.

use crate::model::path::Segment;

/// `at` is at a value. `None` where not even the first step can be taken.
pub fn find(text: &[u8], at: usize, segments: &[Segment]) -> Option<usize> {
    let (segment, rest) = segments.split_first()?;
    let mut entry = match (segment, text.get(at)?) {
        (Segment::Key(_), b'{') | (Segment::Index(_), b'[') => skip_blanks(text, at + 1),
        _ => return None,
    };
    for index in 0.. {
        let value = match segment {
            Segment::Index(wanted) => (index == *wanted).then_some(entry),
            Segment::Key(key) => after_key(text, entry, key).map(|value| skip_blanks(text, value)),
        };
        if let Some(value) = value {
            return find(text, value, rest).or(Some(entry));
        }
        entry = skip_blanks(text, after_comma(text, entry)?);
    }
    None
}

/// The offset after the colon, where this key stands at `at`, quoted or not.
pub fn after_key(text: &[u8], at: usize, key: &str) -> Option<usize> {
    let rest = text.get(at..)?;
    let after = match rest.first()? {
        quote @ (b'"' | b'\'') => rest[1..].strip_prefix(key.as_bytes())?.strip_prefix(&[*quote])?,
        _ => rest.strip_prefix(key.as_bytes())?,
    };
    let value = after.trim_ascii_start().strip_prefix(b":")?;
    Some(text.len() - value.len())
}

/// Passes white space and comments.
pub fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    while let Some(byte) = text.get(at) {
        match byte {
            b'#' => at += memchr::memchr(b'\n', &text[at..]).unwrap_or(text.len() - at),
            _ if byte.is_ascii_whitespace() => at += 1,
            _ => break,
        }
    }
    at
}

/// The offset after the comma that ends the entry at `at`. `None` for the last entry.
fn after_comma(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match text.get(at)? {
            b'"' => at = closing_quote(text, at)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}

fn closing_quote(text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}
