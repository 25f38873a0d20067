//! Structured lines: JSON, logfmt, and klog's quoted message with pairs.
//!
//! Only the few fields that matter are looked at, and a line that was cut short gives those that it still has.

use super::formats::{self, Field};
use super::{Line, Opening, header, split_while};
use crate::logs::date::Date;
use crate::logs::level::{self, Level};

/// The text up to the closing quote, and what follows that. `text` starts after the opening quote.
fn split_quoted(text: &[u8]) -> (&[u8], &[u8]) {
    let mut from = 0;
    while let Some(found) = memchr::memchr(b'"', &text[from..]) {
        let at = from + found;
        let backslashes = text[from..at].iter().rev().take_while(|byte| **byte == b'\\').count();
        if backslashes % 2 == 0 {
            return (&text[..at], &text[at + 1..]);
        }
        from = at + 1;
    }
    (text, &[])
}

/// Appends quoted text as it was before it was quoted, by the rules of JSON and Go.
pub fn unescape(mut text: &[u8], out: &mut Vec<u8>) {
    while let Some(at) = memchr::memchr(b'\\', text) {
        out.extend_from_slice(&text[..at]);
        let (character, rest) = match &text[at + 1..] {
            [b'n', rest @ ..] => ('\n', rest),
            [b'r', rest @ ..] => ('\r', rest),
            [b't', rest @ ..] => ('\t', rest),
            [sign @ (b'"' | b'\\' | b'/'), rest @ ..] => (char::from(*sign), rest),
            rest => code_point(rest).unwrap_or(('\\', rest)),
        };
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        text = rest;
    }
    out.extend_from_slice(text);
}

fn code_point(text: &[u8]) -> Option<(char, &[u8])> {
    let (digits, rest) = text.strip_prefix(b"u")?.split_first_chunk::<4>()?;
    let number = u32::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()?;
    Some((char::from_u32(number)?, rest))
}

/// The fields that were found so far. Of two with one purpose, the first counts.
#[derive(Default)]
struct Found<'a> {
    date: Option<Date>,
    level: Option<Level>,
    message: Option<&'a [u8]>,
    error: Option<&'a [u8]>,
    reason: Option<&'a [u8]>,
    stack: Option<&'a [u8]>,
}

impl<'a> Found<'a> {
    fn take(&mut self, field: Field, value: &'a [u8]) {
        match field {
            Field::Time if self.date.is_none() => {
                self.date = Date::read(value).map(|(date, _)| date).or_else(|| Date::from_epoch(value));
            }
            Field::Time => {}
            Field::Level => self.level = self.level.or_else(|| Level::from_field(value)),
            Field::Message => self.message = self.message.or(Some(value)),
            Field::Error | Field::Stack if matches!(value, b"" | b"null" | b"<nil>" | b"false") => {}
            Field::Error => self.error = self.error.or(Some(value)),
            Field::Reason => self.reason = self.reason.or(Some(value)),
            Field::Stack => self.stack = self.stack.or(Some(value)),
        }
    }

    /// Whether the rest of the line can tell nothing more.
    fn is_complete(&self) -> bool {
        self.date.is_some() && self.message.is_some() && self.level.is_some_and(|level| level < Level::Warning)
    }

    fn fill(self, line: &mut Line<'a>) {
        line.written = self.date;
        line.level = self.level;
        line.opening = Opening::Header;
        line.is_escaped = true;
        line.message = self.message.or(self.error).unwrap_or(line.content);
        if level::reaches(self.level, Level::Warning) {
            line.error = self.error.or(self.reason).filter(|_| self.message.is_some()).unwrap_or_default();
            line.stack = self.stack.unwrap_or_default();
        }
    }
}

/// The members of a JSON object. A string is given without its quotes, and any other value as it stands.
struct Members<'a>(&'a [u8]);

struct Member<'a> {
    name: &'a [u8],
    value: &'a [u8],
    is_object: bool,
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    fn next(&mut self) -> Option<Member<'a>> {
        let [b'{' | b',', rest @ ..] = self.0.trim_ascii_start() else { return None };
        let (name, rest) = split_quoted(rest.trim_ascii_start().strip_prefix(b"\"")?);
        let text = rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        let (value, rest) = match text {
            [b'"', quoted @ ..] => split_quoted(quoted),
            [b'{' | b'[', ..] => split_nested(text),
            _ => split_while(text, |byte| !matches!(byte, b',' | b'}' | b' ')),
        };
        self.0 = rest;
        Some(Member { name, value, is_object: text.starts_with(b"{") })
    }
}

fn split_nested(text: &[u8]) -> (&[u8], &[u8]) {
    let mut depth = 0_usize;
    let mut rest = text;
    while let Some((byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b'"' => rest = split_quoted(rest).1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => break,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    text.split_at(text.len() - rest.len())
}

pub fn read_json(line: &mut Line) -> bool {
    if !line.content.starts_with(b"{") || Members(line.content).next().is_none() {
        return false;
    }
    let mut found = Found::default();
    for member in Members(line.content) {
        let Some(field) = formats::field(member.name) else { continue };
        if member.is_object {
            read_inner_object(&mut found, field, member.value);
        } else {
            found.take(field, member.value);
        }
        if found.is_complete() {
            break;
        }
    }
    if found.level.is_none() {
        found.level = implied_level(line.content, &found);
    }
    found.fill(line);
    if line.content.starts_with(br#"{"log":""#) {
        read_docker_line(line);
    }
    true
}

/// pino's `"err": {"message": …, "stack": …}`, MongoDB's `"t": {"$date": …}` and ECS' `"log": {"level": …}`.
fn read_inner_object<'a>(found: &mut Found<'a>, outer: Field, object: &'a [u8]) {
    for member in Members(object) {
        match (outer, formats::field(member.name)) {
            (Field::Error | Field::Stack, Some(Field::Message)) => found.take(Field::Error, member.value),
            (Field::Error | Field::Stack, Some(Field::Stack)) => found.take(Field::Stack, member.value),
            (Field::Time, Some(Field::Time)) => found.take(Field::Time, member.value),
            (Field::Message, Some(Field::Level)) => found.take(Field::Level, member.value),
            // An HTTP client's error holds the server's answer.
            (Field::Error, None) if member.is_object => {
                let is_message =
                    |inner: &Member| formats::field(inner.name) == Some(Field::Message) && !inner.is_object;
                found.reason = found.reason.or(Members(member.value).find(is_message).map(|inner| inner.value));
            }
            _ => {}
        }
    }
}

/// Serilog leaves out the level of information, and klog's JSON has an `err` or a verbosity in its place.
fn implied_level(content: &[u8], found: &Found) -> Option<Level> {
    let has = |name: &[u8]| Members(content).any(|member| member.name == name);
    if content.starts_with(br#"{"@t""#) || has(b"v") {
        Some(Level::Info)
    } else {
        (found.error.is_some() && has(b"caller")).then_some(Level::Error)
    }
}

/// Docker's `{"log":"…\n","stream":"stdout","time":"…"}` is a prefix in another shape.
fn read_docker_line(line: &mut Line) {
    line.collected = line.written.take();
    line.opening = Opening::Plain;
    line.message = line.message.strip_suffix(br"\n").unwrap_or(line.message);
    line.content = line.message;
    if !header::read_klog(line) {
        header::read(line);
    }
}

/// The `name=value` pairs of logfmt, up to the first thing that is none.
struct Pairs<'a>(&'a [u8]);

impl<'a> Iterator for Pairs<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'@');
        // logr quotes its names.
        let (name, rest) = self.0.strip_prefix(b"\"").map_or_else(|| split_while(self.0, is_name), split_quoted);
        let text = rest.strip_prefix(b"=")?;
        let (value, rest) = match text {
            [b'"', quoted @ ..] => split_quoted(quoted),
            _ => text.split_at(memchr::memchr(b' ', text).unwrap_or(text.len())),
        };
        self.0 = rest.trim_ascii_start();
        Some((name, value))
    }
}

pub fn read_logfmt(line: &mut Line) -> bool {
    let mut found = Found::default();
    for (name, value) in Pairs(line.content) {
        if let Some(field) = formats::field(name) {
            found.take(field, value);
        }
        if found.is_complete() {
            break;
        }
    }
    let is_logged = found.level.is_some() || found.date.is_some();
    if is_logged {
        found.fill(line);
    }
    is_logged
}

/// `"Error syncing pod" err="…" pod="shop/cart"`, or logr's `"msg"="Reconciler error" "error"="…"`.
pub fn read_klog_pairs(line: &mut Line) {
    let text = line.message.trim_ascii_start();
    let Some(quoted) = text.strip_prefix(br#""msg"=""#).or_else(|| text.strip_prefix(b"\"")) else { return };
    let (message, rest) = split_quoted(quoted);
    let pairs = rest.trim_ascii_start();
    // A message may also just start with a quoted word.
    if !rest.is_empty() && (!rest.starts_with(b" ") || Pairs(pairs).next().is_none()) {
        return;
    }
    line.message = message;
    line.is_escaped = true;
    if level::reaches(line.level, Level::Warning) {
        let error = Pairs(pairs).find(|(name, _)| formats::field(name) == Some(Field::Error));
        line.error = error.map_or(&[], |(_, value)| value);
    }
}
