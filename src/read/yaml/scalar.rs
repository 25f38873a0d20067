//! The meaning of one YAML scalar.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::general;
use crate::model::tree::Tag;

/// A whole number of up to so many digits fits an `i64`, and so keeps its spelling.
const SAFE_DIGITS: usize = 18;

/// What an unquoted scalar is, and its usual spelling.
pub fn plain(text: &str) -> (Tag, Cow<'_, str>) {
    if let Some(tag) = obvious_tag(text.as_bytes()) {
        return (tag, text.into());
    }
    match text.as_bytes() {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => (Tag::Null, "".into()),
        b"True" | b"TRUE" => (Tag::Bool, "true".into()),
        b"False" | b"FALSE" => (Tag::Bool, "false".into()),
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] if may_be_number(text) => match general::parse(text) {
            Ok(Json::Number(number)) => (Tag::Number, number.to_string().into()),
            Ok(Json::String(string)) => (Tag::String, string.into()),
            Ok(Json::Null) => (Tag::Null, "".into()),
            _ => (Tag::String, text.into()),
        },
        _ => (Tag::String, text.into()),
    }
}

/// What an unquoted word is, where a glance tells it and its text stays as it is.
#[inline(always)]
pub fn obvious_tag(text: &[u8]) -> Option<Tag> {
    match text {
        b"true" | b"false" => Some(Tag::Bool),
        b"null" | b"Null" | b"NULL" | b"True" | b"TRUE" | b"False" | b"FALSE" | [.., b' '] => None,
        [b'a'..=b'z' | b'A'..=b'Z' | b'/', ..] => Some(Tag::String),
        b"0" => Some(Tag::Number),
        [b'1'..=b'9', rest @ ..] if text.len() <= SAFE_DIGITS && rest.iter().all(u8::is_ascii_digit) => {
            Some(Tag::Number)
        }
        _ => None,
    }
}

fn may_be_number(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    let has_radix = matches!(digits.as_bytes(), [b'0', b'x' | b'o' | b'b', ..]);
    let may_be_inf_or_nan = matches!(digits.as_bytes(), [b'.', b'i' | b'I' | b'n' | b'N', _, _]);
    let is_one_word = || digits.bytes().skip(1).all(|byte| byte.is_ascii_alphanumeric());
    ((has_radix || may_be_inf_or_nan) && is_one_word()) || text.parse::<f64>().is_ok()
}

/// Appends what a line break inside a scalar stands for: a space, or else the blank lines that follow it.
pub fn push_fold(value: &mut String, blank_lines: usize) {
    if blank_lines == 0 {
        value.push(' ');
    } else {
        value.extend(std::iter::repeat_n('\n', blank_lines));
    }
}

/// The length of the quoted scalar at the start of `text`, quotes included.
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first()?;
    let mut at = 1;
    loop {
        let rest = text.get(at..)?;
        at += if quote == b'"' { memchr::memchr2(b'"', b'\\', rest) } else { memchr::memchr(b'\'', rest) }?;
        let is_escape = text[at] == b'\\' || (quote == b'\'' && text.get(at + 1) == Some(&b'\''));
        if !is_escape {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The value of a quoted scalar, given with its quotes. `None` for an escape that YAML does not have.
pub fn unquote(quoted: &str) -> Option<Cow<'_, str>> {
    let inner = quoted.get(1..quoted.len().checked_sub(1)?)?;
    let escape = if quoted.starts_with('"') { b'\\' } else { b'\'' };
    let next_special = |text: &str| memchr::memchr2(escape, b'\n', text.as_bytes());
    if next_special(inner).is_none() {
        return Some(inner.into());
    }
    let mut value = String::with_capacity(inner.len());
    let mut rest = inner;
    while let Some(at) = next_special(rest) {
        let (before, special) = rest.split_at(at);
        let after = &special[1..];
        if special.starts_with('\n') {
            value.push_str(before.trim_end_matches([' ', '\t', '\r']));
            let (blank_lines, next_line) = pass_line_breaks(special);
            push_fold(&mut value, blank_lines);
            rest = next_line;
        } else if special.starts_with("\\\n") || special.starts_with("\\\r\n") {
            // An escaped line break stands for nothing, not even a space.
            value.push_str(before);
            let (blank_lines, next_line) = pass_line_breaks(after);
            value.extend(std::iter::repeat_n('\n', blank_lines));
            rest = next_line;
        } else {
            value.push_str(before);
            let (character, length) = unescape(after, escape)?;
            value.push(character);
            rest = after.get(length..)?;
        }
    }
    value.push_str(rest);
    Some(value.into())
}

/// For text that starts with a line break: the number of blank lines after it, and the content after those.
fn pass_line_breaks(text: &str) -> (usize, &str) {
    let content = text.trim_start_matches([' ', '\t', '\r', '\n']);
    let breaks = text[..text.len() - content.len()].matches('\n').count();
    (breaks.saturating_sub(1), content)
}

/// The character that follows an escape, and the length of its spelling.
fn unescape(text: &str, escape: u8) -> Option<(char, usize)> {
    let from_hex_digits = |digits: usize| {
        let hex = text.get(1..=digits).filter(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, 1 + digits))
    };
    let character = match *text.as_bytes().first()? {
        b'\'' if escape == b'\'' => '\'',
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'e' => '\x1b',
        b'0' => '\0',
        same @ (b'"' | b'\\' | b' ' | b'/') => char::from(same),
        b'x' => return from_hex_digits(2),
        b'u' => return from_hex_digits(4),
        b'U' => return from_hex_digits(8),
        _ => return None,
    };
    Some((character, 1))
}
