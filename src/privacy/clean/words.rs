//! The words of a text, and a memory of what each one is. Logs repeat their words, so few are ever examined.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// With more words than this, the memory starts anew.
const MOST_REMEMBERED: usize = 100_000;
const LONGEST_REMEMBERED: usize = 256;
/// An IPv4 address has this many dots or dashes.
pub const ADDRESS_SIGNS: usize = 3;
/// A number of fewer digits is no id.
const ID_DIGITS: usize = 9;
const SHORTEST_SERIAL: usize = 7;

const IS_OF_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_');
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn is_of_word(byte: u8) -> bool {
    IS_OF_WORD[usize::from(byte)]
}

/// The bytes as text of the same length, with a question mark for each that is no UTF-8.
pub fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for piece in bytes.utf8_chunks() {
        text += piece.valid();
        text.extend(piece.invalid().iter().map(|_| '?'));
    }
    Cow::Owned(text)
}

/// The first word that starts at `from` or later.
#[inline(always)]
pub fn next_word(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let mut start = from;
    while !is_of_word(*bytes.get(start)?) {
        start += 1;
    }
    let mut end = start + 1;
    while end < bytes.len() && is_of_word(bytes[end]) {
        end += 1;
    }
    Some(start..end)
}

/// The bytes on both sides of `at` that belong together.
pub fn run_around(bytes: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|byte| belongs(**byte)).count();
    at - before..at + run_length(&bytes[at..], belongs)
}

pub fn run_length(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| belongs(**byte)).count()
}

/// A range widened by at most so many bytes on each side, to whole characters.
pub fn widened(text: &str, range: &Range<usize>, before: usize, after: usize) -> Range<usize> {
    text.floor_char_boundary(range.start.saturating_sub(before))..text.floor_char_boundary(range.end + after)
}

/// A count, a duration's number or a part of a timestamp: a third of a log's words, and seldom the same twice.
#[inline(always)]
pub fn is_number(word: &[u8]) -> bool {
    if !word.first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let mut signs = 0;
    for byte in word {
        match byte {
            b'0'..=b'9' | b'T' | b'Z' => {}
            b'.' | b'-' => signs += 1,
            _ => return false,
        }
    }
    signs < ADDRESS_SIGNS && (signs > 0 || word.len() < ID_DIGITS)
}

/// A hash, a uid or a request's id. It may be a known id, and has no other shape that matters.
pub fn is_serial(word: &str) -> bool {
    const UUID_DASHES: usize = 4;
    const UUID_LENGTH: usize = 36;
    let dashes = if word.len() == UUID_LENGTH { UUID_DASHES } else { 0 };
    word.len() >= SHORTEST_SERIAL
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && count(word, b'-') == dashes
}

pub fn count(word: &str, sign: u8) -> usize {
    word.bytes().filter(|byte| *byte == sign).count()
}

pub fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// What was found out about the texts last met.
#[derive(Default)]
pub struct Memo<T>(FxHashMap<Box<str>, T>);

impl<T: Clone> Memo<T> {
    #[inline(always)]
    pub fn recall(&mut self, text: &str, examine: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.get(text) {
            return known.clone();
        }
        let found = examine();
        if text.len() <= LONGEST_REMEMBERED && !is_serial(text) {
            if self.0.len() >= MOST_REMEMBERED {
                self.0.clear();
            }
            self.0.insert(text.into(), found.clone());
        }
        found
    }
}
