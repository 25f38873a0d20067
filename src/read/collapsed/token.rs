//! The words of collapsed YAML.

use std::cmp::Ordering;

/// How far the end of a `k:{…}` key of `fieldsV1` is looked for.
const JSON_KEY_BYTES: usize = 300;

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

pub fn without_quotes(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len())]
}

pub fn token(text: &str, start: usize) -> Token<'_> {
    let rest = &text[start..];
    let word = first_word(rest);
    let as_word = (Class::Word(word), word.len());
    let as_key = || (Class::Key(&word[..word.len() - 1]), word.len());
    let (class, length) = match word.as_bytes() {
        [] => (Class::End, 0),
        b"-" => (Class::Dash, word.len()),
        b"---" => (Class::Separator, word.len()),
        b"?" => long_key(rest).unwrap_or(as_word),
        [opening @ (b'"' | b'\''), .., closing, b':'] if opening == closing => as_key(),
        [b'"' | b'\'', ..] => as_word,
        [_, .., b':'] => as_key(),
        [b'k', b':', b'{', ..] => json_key(rest).unwrap_or(as_word),
        _ => as_word,
    };
    Token { class, start, next: skip_space(text, start + length) }
}

/// A key of over 128 characters is written `? key`, and its value `: value`. Gives the length with the colon.
fn long_key(text: &str) -> Option<(Class<'_>, usize)> {
    let start = skip_space(text, "?".len());
    let key = first_word(&text[start..]);
    let colon = skip_space(text, start + key.len());
    (first_word(&text[colon..]) == ":").then_some((Class::Key(key), colon + 1))
}

/// A key of `fieldsV1` may hold spaces inside its JSON. Gives the length with the colon.
fn json_key(text: &str) -> Option<(Class<'_>, usize)> {
    let brace = text.as_bytes().windows(2).take(JSON_KEY_BYTES).position(|pair| pair == b"}:")?;
    Some((Class::Key(&text[..=brace]), brace + "}:".len()))
}

/// Whether kubectl could print `key` after `previous`. go-yaml compares runs of digits as numbers and puts letters
/// after everything else; other writers compare bytes.
pub fn follows(previous: &str, key: &str) -> bool {
    let previous = without_quotes(previous).as_bytes();
    let key = without_quotes(key).as_bytes();
    let Some(difference) = previous.iter().zip(key).position(|(left, right)| left != right) else {
        return previous.len() < key.len();
    };
    let digits = |text: &[u8]| text[difference..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let by_go_yaml = match (previous[difference].is_ascii_alphabetic(), key[difference].is_ascii_alphabetic()) {
        (false, false) => digits(previous).cmp(&digits(key)),
        (previous_is_letter, key_is_letter) => previous_is_letter.cmp(&key_is_letter),
    };
    by_go_yaml == Ordering::Less || previous[difference] < key[difference]
}
