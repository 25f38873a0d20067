//! Reads the header that a logger puts before a message: by a row of [`super::formats`], or else by its level word.

use super::formats::{AFTER_DATE, Part, UNDATED};
use super::{Line, Opening, after, fields, split_while};
use crate::logs::date::Date;
use crate::logs::level::Level;

/// How far one part of a header may reach.
const LONGEST_PART: usize = 200;
/// How many words after a date may come before the level.
const WORDS_BEFORE_LEVEL: usize = 5;
/// After this many ordinary words a message has begun, and a level word is just a word of it.
const PROSE_WORDS: usize = 2;

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// `E1024 14:36:08.897765       1 main.go:188] message`. Most lines of a cluster are these, so it is no row.
pub fn read_klog(line: &mut Line) -> bool {
    let Some((letter, rest)) = line.content.split_first() else { return false };
    let Some(level) = Level::from_letter(*letter) else { return false };
    // Under a collector's date this one would not be used, and its shape is enough.
    let has_shape = matches!(rest, [b'0' | b'1', _, _, _, b' ', _, _, b':', _, _, b':', ..]);
    let date = if line.collected.is_none() { Date::read_klog(rest).map(|(date, _)| date) } else { None };
    if !has_shape || line.collected.or(date).is_none() {
        return false;
    }
    let message = memchr::memchr(b']', rest).map_or(rest, |end| &rest[end + 1..]);
    line.level = Some(level);
    line.written = date;
    line.opening = Opening::Header;
    line.message = message.strip_prefix(b" ").unwrap_or(message);
    fields::read_klog_pairs(line);
    true
}

pub fn read(line: &mut Line) {
    if let Some((date, rest)) = leading_date(line.content) {
        line.written = Some(date);
        line.opening = Opening::Header;
        line.message = rest.trim_ascii_start();
    }
    // A padded level starts with one blank, and a line with more is indented.
    let text = line.message.strip_prefix(b" ").unwrap_or(line.message);
    if text.first().is_none_or(|first| is_blank(*first)) {
        return;
    }
    // The collector's date may be all that the program's line had.
    let is_dated = line.date().is_some();
    let header = match (line.written, is_dated) {
        (Some(_), _) => by_rows(AFTER_DATE, text),
        (None, true) => by_rows(UNDATED, text).or_else(|| by_rows(AFTER_DATE, text)),
        (None, false) => by_rows(UNDATED, text),
    };
    let words = if line.written.is_some() { WORDS_BEFORE_LEVEL } else { 0 };
    let Some(header) = header.or_else(|| by_level_word(text, words)) else { return };
    if header.opening == Opening::LevelWord && text.len() < line.message.len() {
        return;
    }
    line.level = header.level;
    line.message = header.rest.trim_ascii_start();
    if line.written.is_none() || header.opening != Opening::LevelWord {
        line.opening = header.opening;
    }
    line.written = line.written.or(header.date);
}

/// Whether `text` goes on as a header does after its date.
pub fn follows_own_date(text: &[u8]) -> bool {
    let trimmed = text.strip_prefix(b" ").unwrap_or(text);
    if trimmed.first().is_none_or(|first| is_blank(*first) || *first == b'{') || leading_date(text).is_some() {
        return false;
    }
    by_rows(AFTER_DATE, trimmed).is_some()
        || by_level_word(trimmed, WORDS_BEFORE_LEVEL).is_some_and(|header| header.opening == Opening::Header)
}

fn leading_date(text: &[u8]) -> Option<(Date, &[u8])> {
    let Some(bracketed) = text.strip_prefix(b"[") else { return Date::read(text) };
    let (date, rest) = Date::read(bracketed)?;
    Some((date, rest.strip_prefix(b"]").unwrap_or(rest)))
}

/// What has been read of a header.
struct Header<'a> {
    date: Option<Date>,
    level: Option<Level>,
    opening: Opening,
    rest: &'a [u8],
}

fn by_rows<'a>(rows: &[&[Part]], text: &'a [u8]) -> Option<Header<'a>> {
    let first = *text.first()?;
    let (first_word, after_word) = split_while(text, |byte| byte.is_ascii_alphabetic());
    let first_level = Level::from_word(first_word);
    for row in rows {
        // Nearly every row fails at its first part, which is quick to see.
        let (level, rest, parts) = match row {
            [Part::Text(start), ..] if start.as_bytes().first() != Some(&first) => continue,
            [Part::Digits, ..] if !first.is_ascii_digit() => continue,
            [Part::Request, ..] if first != b'"' => continue,
            [Part::LevelWord, ..] if first_level.is_none() => continue,
            [Part::LevelWord, others @ ..] => (first_level, after_word, others),
            all => (None, text, *all),
        };
        let mut header = Header { date: None, level, opening: Opening::Header, rest };
        if parts.iter().all(|part| header.read_part(*part).is_some()) {
            return Some(header);
        }
    }
    None
}

impl Header<'_> {
    fn read_part(&mut self, part: Part) -> Option<()> {
        let text = self.rest;
        self.rest = match part {
            Part::Text(expected) => text.strip_prefix(expected.as_bytes())?,
            Part::Through(end) => {
                let near = &text[..text.len().min(LONGEST_PART)];
                &text[near.len() - after(near, end)?.len()..]
            }
            Part::Blanks => after_some(text, is_blank)?,
            Part::Digits => after_some(text, |byte| byte.is_ascii_digit())?,
            Part::Word => &text[memchr::memchr2(b' ', b'\t', text).filter(|end| *end > 0)?..],
            Part::Date => {
                let (date, rest) = Date::read(text)?;
                self.date = Some(date);
                rest
            }
            Part::LevelWord => {
                let (word, rest) = split_while(text, |byte| byte.is_ascii_alphabetic());
                self.level = Some(Level::from_word(word)?);
                rest
            }
            Part::LevelSign(signs) => {
                let (first, rest) = text.split_first()?;
                self.level = Some(signs.iter().find(|(sign, _)| sign == first)?.1);
                rest
            }
            Part::Addition(words) => words.iter().find_map(|word| text.strip_prefix(word.as_bytes()))?,
            Part::Request => {
                self.level = Some(request_level(text)?);
                text
            }
            Part::End => text.is_empty().then_some(text)?,
        };
        self.opening = part.opening().unwrap_or(self.opening);
        Some(())
    }
}

fn after_some(text: &[u8], test: impl Fn(u8) -> bool) -> Option<&[u8]> {
    let (passed, rest) = split_while(text, test);
    (!passed.is_empty()).then_some(rest)
}

fn request_level(text: &[u8]) -> Option<Level> {
    match after(text.strip_prefix(b"\"")?, "\" ")? {
        [b'5', b'0'..=b'9', b'0'..=b'9', b' ', ..] => Some(Level::Error),
        [b'0'..=b'4', ..] => Some(Level::Info),
        _ => None,
    }
}

/// Looks for a level in the first word, and in as many as `further_words` after it.
fn by_level_word(mut text: &[u8], further_words: usize) -> Option<Header<'_>> {
    let mut prose_words = 0;
    for place in 0..=further_words {
        let (word, rest) = text.split_at(memchr::memchr2(b' ', b'\t', text).unwrap_or(text.len()));
        if let Some(header) = marked_level(word, rest, text) {
            return Some(header);
        }
        if place == 0
            && let Some(level) = level_in_prose(word, rest)
        {
            return Some(Header { date: None, level: Some(level), opening: Opening::LevelWord, rest: text });
        }
        prose_words += usize::from(word.iter().all(u8::is_ascii_alphabetic));
        if prose_words == PROSE_WORDS {
            break;
        }
        text = rest.trim_ascii_start();
    }
    None
}

/// A level that stands out from prose: `ERROR`, `[error]`, `<warn>`, Python's `ERROR:root:`, or a word before a tab.
fn marked_level<'a>(word: &[u8], rest: &'a [u8], text: &'a [u8]) -> Option<Header<'a>> {
    let bracketed = word.strip_prefix(b"[").or_else(|| word.strip_prefix(b"<"));
    let (letters, end) = split_while(bracketed.unwrap_or(word), |byte| byte.is_ascii_alphabetic());
    let level = Level::from_word(letters)?;
    let is_capitals = letters.iter().all(u8::is_ascii_uppercase);
    let is_marked = match end {
        [] => is_capitals || rest.starts_with(b"\t"),
        [b']' | b'>', ..] => is_capitals || bracketed.is_some(),
        [b':' | b'[' | b'|', ..] => is_capitals,
        _ => false,
    };
    if !is_marked {
        return None;
    }
    let after_level = &text[word.len() - end.len()..];
    let is_separator = |byte| matches!(byte, b']' | b'>' | b':' | b'|' | b' ' | b'\t');
    let message = split_while(after_level, is_separator).1;
    let rest = message.strip_prefix(b"- ").unwrap_or(message);
    Some(Header { date: None, level: Some(level), opening: Opening::Header, rest })
}

/// `error: …` and `Error creating …`, as command lines write them.
fn level_in_prose(word: &[u8], rest: &[u8]) -> Option<Level> {
    match word {
        _ if rest.is_empty() => None,
        b"error:" | b"Error:" | b"Error" | b"error" | b"fail:" => Some(Level::Error),
        b"warning:" | b"Warning:" | b"warn:" => Some(Level::Warning),
        b"fatal:" | b"Fatal:" | b"Fatal" | b"crit:" => Some(Level::Fatal),
        b"info:" | b"Info:" => Some(Level::Info),
        b"debug:" | b"Debug:" => Some(Level::Debug),
        _ => None,
    }
}
