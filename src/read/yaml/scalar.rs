//! The meaning of one YAML scalar.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::general;
use crate::model::tree::Tag;

/// What an unquoted scalar is.
pub fn plain(text: &str) -> (Tag, Cow<'_, str>) {
    if let Some(tag) = obvious(text.as_bytes()) {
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
pub fn obvious(text: &[u8]) -> Option<Tag> {
    match text {
        b"true" | b"false" => Some(Tag::Bool),
        b"null" | b"Null" | b"NULL" | b"True" | b"TRUE" | b"False" | b"FALSE" | [.., b' '] => None,
        [b'a'..=b'z' | b'A'..=b'Z' | b'/', ..] => Some(Tag::String),
        b"0" => Some(Tag::Number),
        [b'1'..=b'9', rest @ ..] if rest.len() < 18 && rest.iter().all(u8::is_ascii_digit) => Some(Tag::Number),
        _ => None,
    }
}

fn may_be_number(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    let special = matches!(digits.as_bytes(), [b'0', b'x' | b'o' | b'b', ..] | [b'.', b'i' | b'I' | b'n' | b'N', _, _]);
    (special && digits.bytes().skip(1).all(|byte| byte.is_ascii_alphanumeric())) || text.parse::<f64>().is_ok()
}

/// The length of the quoted scalar at the start of `text`, quotes included.
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first()?;
    let mut at = 1;
    loop {
        let rest = text.get(at..)?;
        at += if quote == b'"' { memchr::memchr2(b'"', b'\\', rest) } else { memchr::memchr(b'\'', rest) }?;
        if text[at] == b'\\' || (quote == b'\'' && text.get(at + 1) == Some(&b'\'')) {
            at += 2;
        } else {
            return Some(at + 1);
        }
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
    let (mut value, mut rest) = (String::with_capacity(inner.len()), inner);
    while let Some(at) = next_special(rest) {
        let (before, special) = rest.split_at(at);
        let continued = special.starts_with("\\\n") || special.starts_with("\\\r\n");
        if special.starts_with('\n') || continued {
            value.push_str(if continued { before } else { before.trim_end_matches([' ', '\t', '\r']) });
            rest = special[usize::from(continued)..].trim_start_matches([' ', '\t', '\r', '\n']);
            let breaks = special[..special.len() - rest.len()].matches('\n').count();
            value.extend(std::iter::repeat_n('\n', breaks - 1).chain((breaks == 1 && !continued).then_some(' ')));
        } else {
            value.push_str(before);
            let (character, length) = unescape(&special[1..], escape)?;
            value.push(character);
            rest = special.get(1 + length..)?;
        }
    }
    value.push_str(rest);
    Some(value.into())
}

/// The character that follows an escape, and the length of its spelling.
fn unescape(text: &str, escape: u8) -> Option<(char, usize)> {
    let code = |digits: usize| {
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
        b'x' => return code(2),
        b'u' => return code(4),
        b'U' => return code(8),
        _ => return None,
    };
    Some((character, 1))
}
