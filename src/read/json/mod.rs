//! Streams JSON and KYAML: lists, bare arrays, JSON Lines and documents back to back, one item at a time.

mod parser;

use parser::{Parser, Stop};

use super::items::Item;
use super::{Reading, causes, scan};
use crate::model::form::Form;
use crate::model::limits;
use crate::model::pattern::pattern;
use crate::model::tree::{Builder, Tree};
use crate::source::window::Window;

/// A file of this many documents and no object is taken for a log.
const FOREIGN_DOCUMENTS: usize = 20;

pub fn is_log(reading: &Reading) -> bool {
    reading.foreign >= FOREIGN_DOCUMENTS && reading.file.records.is_empty()
}

/// Whether text starts like JSON or KYAML that holds objects.
pub fn starts(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let head = head.strip_prefix(b"---").unwrap_or(head).trim_ascii_start();
    let opens = head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start().starts_with(b"{");
    let fields = pattern!(r#"[\s{,]"?(apiVersion|metadata|[iI]tems|kind)"?\s*:"#);
    opens && fields.is_match(&String::from_utf8_lossy(&head[..head.len().min(4096)]))
}

pub fn parse_whole(bytes: &[u8]) -> Option<Tree> {
    let mut builder = Builder::default();
    Parser::new(bytes, &mut builder, false).value().ok()?;
    Some(builder.finish())
}

struct Stream<'a, 'w> {
    window: &'a mut Window<'w>,
    reading: &'a mut Reading,
    builder: Builder,
}

/// Reads until the text ends or stops being JSON.
pub fn read(window: &mut Window, reading: &mut Reading) {
    let head = window.fill(64).trim_ascii_start();
    let quoted =
        head.iter().find(|byte| byte.is_ascii_alphabetic() || **byte == b'"').is_none_or(|first| *first == b'"');
    reading.format(if quoted { "json" } else { "kyaml" });
    let mut stream = Stream { window, reading, builder: Builder::default() };
    while !is_log(stream.reading) {
        match stream.next_byte() {
            Some(b'{') => stream.document(),
            Some(b'[') if stream.window.fill(256)[1..].trim_ascii_start().starts_with(b"{") => {
                let start = stream.window.offset();
                stream.window.advance(1);
                let (items, _) = stream.items();
                stream.reading.list(Tree::default().root(), items, start..stream.window.offset(), false);
            }
            Some(b'-')
                if stream
                    .window
                    .fill(64)
                    .strip_prefix(b"---")
                    .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{")) =>
            {
                stream.window.advance(3);
            }
            _ => return,
        }
    }
}

impl Stream<'_, '_> {
    fn next_byte(&mut self) -> Option<u8> {
        self.window.skip_while(|byte| byte.is_ascii_whitespace() || byte == b',')
    }

    /// Runs a parse at the window's start, with more text each time that it runs out. A failure is noted and passed.
    fn parse<T>(&mut self, step: impl Fn(&mut Parser) -> Result<T, Stop>) -> Option<(Item, T)> {
        let start = self.window.offset();
        let (at, cause) = loop {
            self.builder.clear();
            let mut parser = Parser::new(self.window.rest(), &mut self.builder, !self.reading.keep_managed_fields);
            let (outcome, length, trimmed) = (step(&mut parser), parser.at, parser.trimmed);
            match outcome {
                Ok(found) => {
                    self.window.advance(length);
                    let range = start..self.window.offset();
                    return Some((Item { tree: self.builder.finish(), range, form: Form::Whole, trimmed }, found));
                }
                Err(Stop::Ended) if self.window.rest().len() > limits::OBJECT_BYTES => {
                    break (0, causes::too_large());
                }
                Err(Stop::Ended) if self.window.more() => {}
                Err(Stop::Ended) => {
                    break (
                        self.window.rest().len(),
                        "The file is cut short inside an object, which was left out.".into(),
                    );
                }
                Err(Stop::Invalid(expected)) => {
                    break (length, format!("An object was left out: its JSON is invalid (expected {expected})."));
                }
                Err(Stop::TooDeep) => break (length, format!("An object was left out: {}.", causes::too_deep())),
            }
        };
        self.reading.damage(Some(start + at as u64), cause);
        let seen = self.window.rest()[..self.window.rest().len().min(at + 4096)].to_vec();
        self.pass_broken_item();
        self.reading.guard(start..self.window.offset(), &seen);
        None
    }

    /// Finds a broken item's end: by its indentation where it has lines, else by its brackets.
    fn pass_broken_item(&mut self) {
        if self.window.line(16).trim_ascii() == b"{" {
            self.window.skip_line();
            let indent = scan::spaces(self.window.line(1024));
            while indent > 0 && !self.window.fill(1).is_empty() {
                let line = self.window.line(1024);
                let column = scan::spaces(line);
                if column < indent && matches!(line.get(column), Some(b'}' | b'{' | b']')) {
                    let closes = line.get(column) == Some(&b'}');
                    return self.window.advance(column + usize::from(closes));
                }
                self.window.skip_line();
            }
        }
        let (mut depth, mut in_string) = (0_usize, false);
        while let Some(byte) = self.window.skip_while(|byte| !b"{}[]\"\\\n".contains(&byte)) {
            self.window.fill(2);
            self.window.advance(if byte == b'\\' { 2 } else { 1 });
            match byte {
                b'"' => in_string = !in_string,
                b'\n' if depth == 0 || self.window.rest().starts_with(b"{") => return,
                b'\n' => in_string = false,
                b'{' | b'[' if !in_string => depth += 1,
                b'}' | b']' if !in_string && depth <= 1 => return,
                b'}' | b']' if !in_string => depth -= 1,
                _ => {}
            }
        }
    }

    fn document(&mut self) {
        let Some((head, is_list)) = self.parse(|parser| parser.document_start()) else { return };
        if !is_list {
            return self.reading.document(head);
        }
        let (items, whole) = self.items();
        let mut fields = head.tree.root().to_json();
        let tail =
            if self.window.fill(1).is_empty() && !whole { None } else { self.parse(|parser| parser.document_end()) };
        for entry in tail.iter().flat_map(|(tail, ())| tail.tree.root().children()) {
            fields[entry.key()] = entry.to_json();
        }
        self.reading.list(Tree::from_json(&fields).root(), items, head.range.start..self.window.offset(), whole);
    }

    /// The items up to the closing bracket, and whether all of them were read.
    fn items(&mut self) -> (Vec<Item>, bool) {
        let (mut items, mut whole) = (Vec::new(), true);
        loop {
            match self.next_byte() {
                Some(b']') => {
                    self.window.advance(1);
                    return (items, whole);
                }
                Some(b'{' | b'[' | b'"' | b'n' | b'0'..=b'9') => {
                    let item = self.parse(|parser| parser.value());
                    whole &= item.is_some();
                    items.extend(item.map(|(item, ())| item));
                }
                Some(b'.') => {
                    whole = false;
                    self.window.advance(1);
                }
                _ => {
                    self.reading
                        .damage(Some(self.window.offset()), "The list is cut short: its closing bracket never comes.");
                    return (items, false);
                }
            }
        }
    }
}
