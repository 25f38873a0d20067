//! A fast parser for the narrow YAML that kubectl emits. It gives `None` wherever it is unsure, and the general parser
//! takes over. Tests hold the two to the same results.
//!
//! This file has the mappings and lists, and [`scalars`] the values in them.

mod common_line;
mod scalars;

use self::common_line::{CommonLine, Shortcut};
use super::{Unit, scalar};
use crate::model::form::Form;
use crate::model::limits;
use crate::model::tree::{Builder, Tag};
use crate::read::items::{ManagedFieldsUse, Parsed};
use crate::read::scan::{outdented_line, spaces};

/// YAML allows 1,024 characters in a key without `?`. Near that, the general parser decides.
const SIMPLE_KEY_BYTES: usize = 1000;
/// The object's own mapping and its `metadata` are open where `managedFields` stands.
const MANAGED_FIELDS_DEPTH: usize = 2;

pub fn parse(text: &str, unit: Unit, managed_fields: ManagedFieldsUse, builder: &mut Builder) -> Option<Parsed> {
    builder.clear();
    let mut parser = NarrowParser { text, at: 0, column: None, builder, managed_fields, trimmed: false };
    parser.seek_content(0);
    let column = parser.column?;
    match unit {
        Unit::Document => parser.collection(column)?,
        Unit::ListItem => parser.item(column)?,
    }
    if parser.column.is_some() {
        return None;
    }
    Some(Parsed {
        tree: parser.builder.finish(),
        range: 0..text.len() as u64,
        form: Form::Whole,
        trimmed: parser.trimmed,
    })
}

struct NarrowParser<'a> {
    text: &'a str,
    /// The start of the next thing to read.
    at: usize,
    /// The column of `at`. `None` at the end of the text, which thus compares as left of every column.
    column: Option<usize>,
    builder: &'a mut Builder,
    managed_fields: ManagedFieldsUse,
    /// Whether any `managedFields` was passed over.
    trimmed: bool,
}

impl<'a> NarrowParser<'a> {
    #[inline(always)]
    fn bytes_from(&self, at: usize) -> &'a [u8] {
        self.text.as_bytes().get(at..).unwrap_or_default()
    }

    /// Moves to the first content at or below the line that starts at `line`, and counts the blank lines passed.
    fn seek_content(&mut self, mut line: usize) -> usize {
        let mut blank_lines = 0;
        loop {
            let column = spaces(self.bytes_from(line));
            self.at = line + column;
            match self.bytes_from(self.at) {
                [b'\n', ..] => line = self.at + 1,
                [b'\r', b'\n', ..] => line = self.at + 2,
                rest => {
                    self.column = if rest.is_empty() { None } else { Some(column) };
                    return blank_lines;
                }
            }
            blank_lines += 1;
        }
    }

    /// The start of the next line, if nothing but spaces lies between.
    fn line_after(&self, mut at: usize) -> Option<usize> {
        if self.bytes_from(at).starts_with(b" ") {
            at += spaces(self.bytes_from(at));
        }
        match self.bytes_from(at) {
            [b'\n', ..] => Some(at + 1),
            [b'\r', b'\n', ..] => Some(at + 2),
            [] => Some(at),
            _ => None,
        }
    }

    #[inline(always)]
    fn is_at_dash(&self) -> bool {
        self.bytes_from(self.at).starts_with(b"- ")
    }

    /// Gives up where a value has ended and the next line is still deeper than the value's key or dash.
    #[inline(always)]
    fn expect_outdent(&self, column: usize) -> Option<()> {
        (self.column <= Some(column)).then_some(())
    }

    fn collection(&mut self, column: usize) -> Option<()> {
        if self.builder.depth() >= limits::NESTING - 1 {
            return None;
        }
        let is_list = self.is_at_dash();
        self.builder.open(if is_list { Tag::List } else { Tag::Map });
        while self.column == Some(column) && self.is_at_dash() == is_list {
            if is_list {
                self.item(column)?;
            } else if self.common_entry(column) == Shortcut::NotTaken {
                self.entry(column)?;
            }
        }
        self.builder.close();
        self.expect_outdent(column)
    }

    fn item(&mut self, column: usize) -> Option<()> {
        let dash_and_spaces = 1 + spaces(self.bytes_from(self.at + 1));
        self.at += dash_and_spaces;
        if self.is_at_dash() || self.key_end().is_some() {
            let inner = column + dash_and_spaces;
            self.column = Some(inner);
            self.collection(inner)
        } else {
            self.scalar(column)
        }
    }

    /// The place of the colon, where a key stands here.
    fn key_end(&self) -> Option<usize> {
        let end = if self.starts_plain() {
            self.plain_end(self.at).filter(|end| end.is_colon)?.at
        } else {
            self.at + quoted_key_length(self.bytes_from(self.at))?
        };
        (end - self.at < SIMPLE_KEY_BYTES).then_some(end)
    }

    /// Most lines are a field of the schema with a plain or quoted ASCII value. This reads one in a single step, and
    /// leaves any other line to [`Self::entry`].
    #[inline(always)]
    fn common_entry(&mut self, column: usize) -> Shortcut {
        let Some(line) = CommonLine::read(self.bytes_from(self.at), column) else { return Shortcut::NotTaken };
        if !self.builder.try_schema_key(line.key) {
            return Shortcut::NotTaken;
        }
        self.builder.ascii(line.tag, line.from_value, line.value_length);
        self.at = self.text.len() - line.from_next_line.len() + line.next_column;
        self.column = Some(line.next_column);
        Shortcut::Taken
    }

    fn entry(&mut self, column: usize) -> Option<()> {
        let colon = self.key_end()?;
        let key = &self.text[self.at..colon];
        if self.managed_fields == ManagedFieldsUse::PassOver
            && key == "managedFields"
            && self.builder.depth() == MANAGED_FIELDS_DEPTH
        {
            self.trimmed = true;
            self.pass_over_value(colon, column);
            return Some(());
        }
        self.key(key)?;
        let Some(next_line) = self.line_after(colon + 1) else {
            self.at = colon + 1 + spaces(self.bytes_from(colon + 1));
            return self.scalar(column);
        };
        self.seek_content(next_line);
        match self.column {
            Some(inner) if inner > column || (inner == column && self.is_at_dash()) => self.collection(inner),
            _ => {
                self.builder.scalar(Tag::Null, "");
                Some(())
            }
        }
    }

    #[inline(always)]
    fn key(&mut self, key: &str) -> Option<()> {
        if self.builder.try_schema_key(key.as_bytes()) {
            return Some(());
        }
        if key.starts_with(['"', '\'']) {
            self.builder.key(&scalars::unquote(key)?);
            return Some(());
        }
        // `<<` merges another mapping in, and a key such as `0x1f` or `True` is spelled anew.
        let (_, spelling) = scalar::plain(key);
        if key.ends_with(' ') || key == "<<" || spelling != key {
            return None;
        }
        self.builder.key(key);
        Some(())
    }

    /// Moves past the lines under the key that ends at `colon`, without reading them.
    fn pass_over_value(&mut self, colon: usize, column: usize) {
        let mut line = colon;
        while let Some(distance) = outdented_line(self.bytes_from(line), column) {
            line += distance;
            let indent = spaces(self.bytes_from(line));
            match self.bytes_from(line + indent) {
                [b'\n' | b'\r', ..] => {}
                [b'-', b' ', ..] if indent == column => {}
                _ => {
                    self.seek_content(line);
                    return;
                }
            }
        }
        self.column = None;
    }
}

/// The length of the quoted key at the start, which must have its colon on the same line.
fn quoted_key_length(text: &[u8]) -> Option<usize> {
    if !matches!(text, [b'"' | b'\'', ..]) {
        return None;
    }
    let (key, rest) = text.split_at_checked(scalar::quoted_length(text)?)?;
    let has_colon = matches!(rest, [b':'] | [b':', b' ' | b'\n' | b'\r', ..]);
    (has_colon && !key.contains(&b'\n')).then_some(key.len())
}
