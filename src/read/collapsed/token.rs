//! The words of collapsed YAML.

use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Class<'a> {
    /// A key, as written but without its colon.
    Key(&'a str),
    Dash,
    /// `---`.
    Separator,
    Word(&'a str),
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub class: Class<'a>,
    pub start: usize,
    /// The start of the token after it.
    pub next: usize,
}

pub fn skip_space(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

fn word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len())]
}

pub fn token(text: &str, start: usize) -> Token<'_> {
    let rest = &text[start..];
    let first = word(rest);
    let (class, length) = match first.as_bytes() {
        [] => (Class::End, 0),
        b"-" => (Class::Dash, 1),
        b"---" => (Class::Separator, 3),
        // A key of over 128 characters is written `? key`, and its value `: value`.
        b"?" => {
            let key = word(rest[1..].trim_ascii_start());
            let colon = skip_space(rest, skip_space(rest, 1) + key.len());
            if word(&rest[colon..]) == ":" { (Class::Key(key), colon + 1) } else { (Class::Word(first), 1) }
        }
        [quote @ (b'"' | b'\''), .., last, b':'] if quote == last => {
            (Class::Key(&first[..first.len() - 1]), first.len())
        }
        [b'"' | b'\'', ..] => (Class::Word(first), first.len()),
        [_, .., b':'] => (Class::Key(&first[..first.len() - 1]), first.len()),
        // A key of `fieldsV1` may hold spaces inside its JSON.
        [b'k', b':', b'{', ..] => match rest.as_bytes().windows(2).take(300).position(|pair| pair == b"}:") {
            Some(end) => (Class::Key(&rest[..=end]), end + 2),
            None => (Class::Word(first), first.len()),
        },
        _ => (Class::Word(first), first.len()),
    };
    Token { class, start, next: skip_space(text, start + length) }
}

/// Whether kubectl could print `key` after `previous`. go-yaml compares runs of digits as numbers and puts letters
/// after everything else; other writers compare bytes.
pub fn follows(previous: &str, key: &str) -> bool {
    let (previous, key) = (previous.trim_matches(['"', '\'']).as_bytes(), key.trim_matches(['"', '\'']).as_bytes());
    let Some(at) = previous.iter().zip(key).position(|(left, right)| left != right) else {
        return previous.len() < key.len();
    };
    let digits = |text: &[u8]| text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let natural = match (previous[at].is_ascii_alphabetic(), key[at].is_ascii_alphabetic()) {
        (false, false) => digits(previous).cmp(&digits(key)),
        (left, right) => left.cmp(&right),
    };
    natural == Ordering::Less || previous[at] < key[at]
}
