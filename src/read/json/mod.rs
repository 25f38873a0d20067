//! Streams JSON and KYAML: lists, bare arrays, JSON Lines and documents back to back, one item at a time.

mod parser;
mod recovery;

use parser::{JsonParser, MembersEnd, Stop};

use super::items::{Completeness, ManagedFieldsUse, Parsed};
use super::{Reading, causes};
use crate::model::form::Form;
use crate::model::limits;
use crate::model::pattern::pattern;
use crate::model::tree::{Builder, Tree};
use crate::source::window::Window;

/// How far into a document one of an object's keys is looked for.
pub const FIRST_KEYS_BYTES: usize = 4096;
/// Enough to see past the white space to the next token or two.
const LOOK_AHEAD_BYTES: usize = 256;
/// What KYAML puts before each document.
const SEPARATOR: &[u8] = b"---";

/// Whether so many documents held no object that the file is taken for a log.
pub fn is_log(reading: &Reading) -> bool {
    reading.foreign >= limits::SEARCHED_DOCUMENTS && reading.file.records.is_empty()
}

/// Whether text starts like JSON or KYAML that holds objects.
pub fn starts(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let head = head.strip_prefix(SEPARATOR).unwrap_or(head).trim_ascii_start();
    if !opens_object(head.strip_prefix(b"[").unwrap_or(head)) {
        return false;
    }
    // A Secret without a kind starts with its `data`, which may be long.
    let object_key = pattern!(r#"[\s{,]"?(apiVersion|metadata|[iI]tems|kind)"?\s*:|^\[\s*\{\s*"data"\s*:\s*\{"#);
    object_key.is_match(&String::from_utf8_lossy(&head[..head.len().min(FIRST_KEYS_BYTES)]))
}

fn opens_object(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"{")
}

/// One value, with its `managedFields`.
pub fn parse_whole(bytes: &[u8]) -> Option<Tree> {
    let mut builder = Builder::default();
    JsonParser::new(bytes, &mut builder, ManagedFieldsUse::Parse).value().ok()?;
    Some(builder.finish())
}

pub enum Unparsed {
    Cut,
    Invalid,
}

/// The value at the start of a text, and its length.
pub fn parse_start(bytes: &[u8]) -> Result<(Tree, usize), Unparsed> {
    let mut builder = Builder::default();
    let mut parser = JsonParser::new(bytes, &mut builder, ManagedFieldsUse::PassOver);
    parser.value().map_err(|stop| if matches!(stop, Stop::Ended) { Unparsed::Cut } else { Unparsed::Invalid })?;
    let length = parser.at;
    Ok((builder.finish(), length))
}

/// Reads until the text ends or stops being JSON.
pub fn read(window: &mut Window, reading: &mut Reading) {
    let first_key_start =
        window.fill(LOOK_AHEAD_BYTES).iter().find(|byte| byte.is_ascii_alphabetic() || **byte == b'"');
    let has_bare_keys = first_key_start.is_some_and(u8::is_ascii_alphabetic);
    reading.format(if has_bare_keys { "kyaml" } else { "json" });
    let mut stream = JsonStream { window, reading, builder: Builder::default() };
    while !is_log(stream.reading) && stream.next_byte().is_some() {
        let ahead = stream.window.fill(LOOK_AHEAD_BYTES);
        if ahead.starts_with(b"{") {
            stream.document();
        } else if ahead.strip_prefix(b"[").is_some_and(opens_object) {
            stream.bare_array();
        } else if ahead.strip_prefix(SEPARATOR).is_some_and(opens_object) {
            stream.window.advance(SEPARATOR.len());
        } else {
            return;
        }
    }
}

/// Why the text at the window's start gave no value.
struct Failure {
    /// Counted from the window's start.
    at: usize,
    cause: String,
}

struct JsonStream<'a, 'w> {
    window: &'a mut Window<'w>,
    reading: &'a mut Reading,
    builder: Builder,
}

impl JsonStream<'_, '_> {
    /// Moves to the next value or closing bracket.
    fn next_byte(&mut self) -> Option<u8> {
        self.window.skip_while(|byte| byte.is_ascii_whitespace() || byte == b',')
    }

    fn document(&mut self) {
        let Some((head, end)) = self.parse_or_pass(|parser| parser.document_start()) else { return };
        if end == MembersEnd::ClosingBrace {
            return self.reading.document(head);
        }
        let (items, completeness) = self.items();
        let mut fields = head.tree.root().to_json();
        let is_cut_in_items = completeness == Completeness::Partial && self.window.fill(1).is_empty();
        if !is_cut_in_items && let Some((trailer, _)) = self.parse_or_pass(|parser| parser.document_end()) {
            for entry in trailer.tree.root().children() {
                fields[entry.key()] = entry.to_json();
            }
        }
        let range = head.range.start..self.window.offset();
        self.reading.list(Tree::from_json(&fields).root(), items, range, completeness);
    }

    fn bare_array(&mut self) {
        let start = self.window.offset();
        self.window.advance("[".len());
        let (items, _) = self.items();
        // Whoever made the array may have picked its objects.
        self.reading.list(Tree::default().root(), items, start..self.window.offset(), Completeness::Partial);
    }

    /// The items up to the closing bracket.
    fn items(&mut self) -> (Vec<Parsed>, Completeness) {
        let mut items = Vec::new();
        let mut completeness = Completeness::Whole;
        loop {
            match self.next_byte() {
                Some(b']') => {
                    self.window.advance(1);
                    return (items, completeness);
                }
                Some(b'{' | b'[' | b'"' | b'n' | b'0'..=b'9') => match self.parse_or_pass(|parser| parser.value()) {
                    Some((item, ())) => items.push(item),
                    None => completeness = Completeness::Partial,
                },
                // People write `...` for the items that they took out.
                Some(b'.') => {
                    completeness = Completeness::Partial;
                    self.window.advance(1);
                }
                _ => {
                    let at = Some(self.window.offset());
                    self.reading.damage(at, "The list is cut short: its closing bracket never comes.");
                    return (items, Completeness::Partial);
                }
            }
        }
    }

    /// Parses at the window's start and moves on. What cannot be parsed is noted and passed.
    fn parse_or_pass<T>(&mut self, parse: impl Fn(&mut JsonParser) -> Result<T, Stop>) -> Option<(Parsed, T)> {
        let failure = match self.parse(parse) {
            Ok(found) => return Some(found),
            Err(failure) => failure,
        };
        let start = self.window.offset();
        self.reading.damage(Some(start + failure.at as u64), failure.cause);
        // Passing the item drops its text, so the part that is judged is copied first.
        let in_view = self.window.rest();
        let judged = in_view[..in_view.len().min(failure.at + FIRST_KEYS_BYTES)].to_vec();
        recovery::pass_broken_item(self.window);
        let range = start..self.window.offset();
        if range.end - range.start > judged.len() as u64 {
            self.reading.hide(range);
        } else {
            self.reading.guard(range, &judged);
        }
        None
    }

    /// Starts again with more text each time that the parser runs out.
    fn parse<T>(&mut self, parse: impl Fn(&mut JsonParser) -> Result<T, Stop>) -> Result<(Parsed, T), Failure> {
        let too_large = || Failure { at: 0, cause: causes::too_large() };
        loop {
            self.builder.clear();
            let mut parser = JsonParser::new(self.window.rest(), &mut self.builder, self.reading.managed_fields_use());
            let result = parse(&mut parser);
            let JsonParser { at, trimmed, .. } = parser;
            let in_view = self.window.rest().len();
            match result {
                Ok(_) if at > limits::OBJECT_BYTES => return Err(too_large()),
                Ok(found) => {
                    let start = self.window.offset();
                    self.window.advance(at);
                    let range = start..self.window.offset();
                    return Ok((Parsed { tree: self.builder.finish(), range, form: Form::Whole, trimmed }, found));
                }
                Err(Stop::Ended) if in_view > limits::OBJECT_BYTES => return Err(too_large()),
                Err(Stop::Ended) if self.window.more() => {}
                Err(Stop::Ended) => {
                    let cause = "The file is cut short inside an object, which was left out.".into();
                    return Err(Failure { at: in_view, cause });
                }
                Err(Stop::Expected(what)) => {
                    let cause = format!("An object was left out: its JSON is invalid (expected {what}).");
                    return Err(Failure { at, cause });
                }
                Err(Stop::TooDeep) => {
                    return Err(Failure { at, cause: format!("An object was left out: {}.", causes::too_deep()) });
                }
            }
        }
    }
}
