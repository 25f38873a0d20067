//! Makes one record's pattern.

use super::MASK;
use super::word::Word;
use crate::logs::record::Record;

/// A longer pattern is cut: messages that agree this far are one.
const PATTERN_BYTES: usize = 300;
const CUT: &str = "…";
/// Names whose value is the very news, and is not masked.
const TELLING_NAMES: &[&str] = &["err", "error", "msg", "message", "reason", "desc", "code"];

/// Makes patterns, in a buffer that is used again.
#[derive(Default)]
pub struct Masker {
    pattern: Vec<u8>,
    /// Where the last word that was kept ends, or 0.
    words_end: usize,
    /// The innermost list that is open.
    list: Option<List>,
}

/// Places in the pattern of a list in square brackets.
#[derive(Clone, Copy)]
struct List {
    /// After the bracket.
    start: usize,
    /// Where the item before the last comma starts, and where that comma is.
    previous: Option<(usize, usize)>,
}

impl Masker {
    /// Invalid UTF-8 is masked, so the pattern is text.
    pub fn pattern(&mut self, record: &Record) -> &str {
        self.pattern.clear();
        self.words_end = 0;
        self.list = None;
        if record.is_known_by_cause && !record.cause.is_empty() {
            self.add(record.cause.bytes());
        } else {
            self.add(record.message.bytes());
            if !record.error.is_empty() && self.pattern.len() < PATTERN_BYTES {
                self.pattern.extend_from_slice(b": ");
                self.add(record.error.bytes());
            }
        }
        std::str::from_utf8(self.pattern.trim_ascii_end()).unwrap_or(MASK)
    }

    fn add(&mut self, text: &[u8]) {
        let mut rest = text.trim_ascii();
        while let Some((&first, after_first)) = rest.split_first() {
            if self.pattern.len() >= PATTERN_BYTES {
                self.pattern.extend_from_slice(CUT.as_bytes());
                return;
            }
            if let Some(word) = Word::read(rest) {
                rest = &rest[word.text.len()..];
                self.add_word(&word, rest);
                continue;
            }
            rest = match first {
                b'{' if self.words_end > 0 => self.add_structure(rest),
                b'=' => self.add_value(after_first),
                b'"' | b'\'' | b'`' => self.add_quoted(first, after_first),
                _ => {
                    self.add_sign(first);
                    after_first
                }
            };
        }
    }

    /// Blanks and control characters become one blank. Backslashes only tell how often text was quoted.
    fn add_sign(&mut self, sign: u8) {
        match sign {
            b'\\' => {}
            b'[' => {
                self.pattern.push(sign);
                self.list = Some(List { start: self.pattern.len(), previous: None });
            }
            b',' => {
                self.end_item();
                self.pattern.push(sign);
            }
            b']' => self.end_list(),
            b'!'..=b'~' => self.pattern.push(sign),
            _ if self.pattern.last().is_some_and(|last| *last != b' ') => self.pattern.push(b' '),
            _ => {}
        }
    }

    fn truncate(&mut self, length: usize) {
        self.pattern.truncate(length);
        self.words_end = self.words_end.min(length);
    }

    /// An item that repeats the one before it is dropped, as in a list of errors with one for each node.
    fn end_item(&mut self) {
        let Some(list) = self.list else { return };
        let mut item_start = list.previous.map_or(list.start, |(_, comma)| comma + 1);
        if let Some((previous_start, comma)) = list.previous {
            let previous = self.pattern.get(previous_start..comma).map(<[u8]>::trim_ascii);
            if previous.is_some() && previous == self.pattern.get(item_start..).map(<[u8]>::trim_ascii) {
                self.truncate(comma);
                item_start = previous_start;
            }
        }
        self.list = Some(List { previous: Some((item_start, self.pattern.len())), ..list });
    }

    /// A list without words is one value, however long it is. So is an IPv6 address in its brackets.
    fn end_list(&mut self) {
        self.end_item();
        match self.list.take() {
            Some(list) if self.words_end < list.start => {
                self.truncate(list.start - 1);
                self.add_mask();
            }
            _ => self.pattern.push(b']'),
        }
    }

    /// Masks with nothing but a little punctuation between them are one.
    fn add_mask(&mut self) {
        let is_glue = |sign: &&u8| matches!(sign, b' ' | b',' | b'-' | b':' | b'.');
        let before_glue = self.pattern.len() - self.pattern.iter().rev().take_while(is_glue).count();
        if self.pattern[..before_glue].ends_with(MASK.as_bytes()) {
            self.truncate(before_glue);
            self.list =
                self.list.map(|list| List { previous: list.previous.filter(|item| item.1 < before_glue), ..list });
        } else {
            self.pattern.extend_from_slice(MASK.as_bytes());
        }
    }

    fn add_word(&mut self, word: &Word, rest: &[u8]) {
        // `object-"name"` is one name.
        if word.varies() || rest.starts_with(b"-\"") || rest.starts_with(b"-\\\"") {
            self.add_mask();
        } else {
            self.pattern.extend_from_slice(word.text);
            self.words_end = self.pattern.len();
        }
    }

    /// One quoted word is a name, unless it is a key. A quoted sentence is a part of the message.
    fn add_quoted<'a>(&mut self, quote: u8, text: &'a [u8]) -> &'a [u8] {
        let follows_word = self.words_end == self.pattern.len() && self.words_end > 0;
        let end = text.iter().position(|byte| *byte == quote || *byte <= b' ');
        match end.map(|end| &text[end..]) {
            Some([_, b'=', ..] | [_, b':', b'!'..=b'~', ..]) if quote == b'"' => {}
            Some([closing, rest @ ..]) if *closing == quote && !follows_word => {
                self.add_mask();
                return rest;
            }
            _ => {}
        }
        self.pattern.push(quote);
        text
    }

    /// What follows a `=`.
    fn add_value<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let is_telling = TELLING_NAMES.iter().any(|name| self.pattern.ends_with(name.as_bytes()));
        self.pattern.push(b'=');
        let Some(word) = Word::read(text).filter(|_| !is_telling) else { return text };
        self.add_mask();
        &text[word.text.len()..]
    }

    /// An object that was printed into a message is data, whatever its fields.
    fn add_structure<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        self.add_mask();
        let mut depth = 0_usize;
        for at in memchr::memchr2_iter(b'{', b'}', text) {
            depth = if text[at] == b'{' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return &text[at + 1..];
            }
        }
        &[]
    }
}
