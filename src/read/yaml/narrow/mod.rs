//! A fast parser for the narrow YAML that kubectl emits. It gives `None` wherever it is unsure, and the general parser
//! takes over. Tests hold the two to the same results.

use std::borrow::Cow;

use super::scalar;
use crate::model::limits;
use crate::model::tree::{Builder, Tag, Tree};
use crate::read::scan::{outdented_line, printable, spaces};

/// Parses a document, or with `item` one `- ` entry of a list. With `trim`, `managedFields` is passed over, and the
/// second result tells whether there was any.
pub fn parse(text: &str, item: bool, trim: bool, builder: &mut Builder) -> Option<(Tree, bool)> {
    builder.clear();
    let mut parser = Parser { text, at: 0, column: None, builder, trim, trimmed: false };
    parser.seek(0);
    let column = parser.column?;
    if item {
        parser.item(column)?;
    } else {
        parser.collection(column)?;
    }
    parser.column.is_none().then(|| (parser.builder.finish(), parser.trimmed))
}

struct Parser<'a> {
    text: &'a str,
    /// The start of the next thing to read, and its column; `None` at the end of the text.
    at: usize,
    column: Option<usize>,
    builder: &'a mut Builder,
    trim: bool,
    trimmed: bool,
}

/// YAML also breaks lines at a lone carriage return and at three Unicode characters.
fn has_rare_break(text: &str) -> bool {
    let is_break = |at: usize| match text.as_bytes()[at..] {
        [b'\r', b'\n', ..] => false,
        [b'\r', ..] | [0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => true,
        _ => false,
    };
    memchr::memchr3_iter(b'\r', 0xc2, 0xe2, text.as_bytes()).any(is_break)
}

fn unquote(quoted: &str) -> Option<Cow<'_, str>> {
    scalar::unquote(quoted).filter(|_| !has_rare_break(quoted))
}

impl<'a> Parser<'a> {
    #[inline(always)]
    fn from(&self, at: usize) -> &'a [u8] {
        self.text.as_bytes().get(at..).unwrap_or_default()
    }

    /// Moves to the first content at or below the line that starts at `line`, and counts the blank lines passed.
    fn seek(&mut self, mut line: usize) -> usize {
        let mut blank = 0;
        loop {
            let column = spaces(self.from(line));
            self.at = line + column;
            match self.from(self.at) {
                [b'\n', ..] => line = self.at + 1,
                [b'\r', b'\n', ..] => line = self.at + 2,
                rest => {
                    self.column = (!rest.is_empty()).then_some(column);
                    return blank;
                }
            }
            blank += 1;
        }
    }

    /// The start of the next line, if nothing but spaces lies between.
    fn line_after(&self, at: usize) -> Option<usize> {
        let at = if self.from(at).starts_with(b" ") { at + spaces(self.from(at)) } else { at };
        match self.from(at) {
            [b'\n', ..] => Some(at + 1),
            [b'\r', b'\n', ..] => Some(at + 2),
            [] => Some(at),
            _ => None,
        }
    }

    #[inline(always)]
    fn at_dash(&self) -> bool {
        self.from(self.at).starts_with(b"- ")
    }

    fn collection(&mut self, column: usize) -> Option<()> {
        if self.builder.depth() >= limits::NESTING - 1 {
            return None;
        }
        let list = self.at_dash();
        self.builder.open(if list { Tag::List } else { Tag::Map });
        while self.column == Some(column) && self.at_dash() == list {
            if list {
                self.item(column)?;
            } else if self.common_entry(column).is_none() {
                self.entry(column)?;
            }
        }
        self.builder.close();
        (self.column <= Some(column)).then_some(())
    }

    fn item(&mut self, column: usize) -> Option<()> {
        let gap = 1 + spaces(self.from(self.at + 1));
        self.at += gap;
        if self.at_dash() || self.key_end().is_some() {
            self.column = Some(column + gap);
            self.collection(column + gap)
        } else {
            self.scalar(column)
        }
    }

    /// Where a plain scalar stops on its line, and whether a colon makes it a key.
    fn scan(&self, mut at: usize) -> Option<(usize, bool)> {
        loop {
            at += printable(self.from(at), b':', b'#');
            match self.from(at) {
                [] | [b'\n', ..] | [b'\r', b'\n', ..] => return Some((at, false)),
                [b':'] | [b':', b' ' | b'\n' | b'\r', ..] => return Some((at, true)),
                [b'#', ..] if self.from(at.saturating_sub(1)).starts_with(b" ") => return None,
                // Tabs, control characters and Unicode's own line breaks.
                [0..0x20, ..] | [0xc2, 0x80..0xa0, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => return None,
                _ => at += 1,
            }
        }
    }

    fn starts_plain(&self) -> bool {
        match self.from(self.at) {
            [b'-' | b'?' | b':', next, ..] => !next.is_ascii_whitespace() && (self.column != Some(0) || *next != b'-'),
            [first, ..] => first.is_ascii_alphanumeric() || !b"-?:,[]{}#&*!|>'\"%@`\r\n\xef".contains(first),
            [] => false,
        }
    }

    /// The place of the colon, where a key stands here.
    fn key_end(&self) -> Option<usize> {
        if self.starts_plain() {
            return self.scan(self.at).filter(|(end, is_key)| *is_key && end - self.at < 1000).map(|(end, _)| end);
        }
        let rest = self.from(self.at);
        let length = scalar::quoted_length(Some(rest).filter(|rest| matches!(rest, [b'"' | b'\'', ..]))?)?;
        let is_key = matches!(rest[length..], [b':'] | [b':', b' ' | b'\n' | b'\r', ..]);
        (is_key && length < 1000 && !rest[..length].contains(&b'\n')).then_some(self.at + length)
    }

    /// Most lines are a field of the schema with a plain or quoted ASCII value. This reads one in a single step, and
    /// leaves any other line to [`Self::entry`].
    #[inline(always)]
    fn common_entry(&mut self, column: usize) -> Option<()> {
        let line = self.from(self.at);
        let (key, rest) = line.split_at_checked(printable(line, b':', b':'))?;
        let (tag, value, length, after) = match rest.strip_prefix(b": ")? {
            [b'"', value @ ..] => {
                let length = printable(value, b'"', b'\\');
                (Tag::String, value, length, value.get(length..)?.strip_prefix(b"\"\n")?)
            }
            value => {
                let (text, after) = value.split_at_checked(printable(value, b':', b'#'))?;
                (scalar::obvious(text)?, value, text.len(), after.strip_prefix(b"\n")?)
            }
        };
        let next = spaces(after);
        (next <= column && *after.get(next)? > b' ' && self.builder.field(key)).then_some(())?;
        self.builder.ascii(tag, value, length);
        (self.at, self.column) = (self.text.len() - after.len() + next, Some(next));
        Some(())
    }

    fn entry(&mut self, column: usize) -> Option<()> {
        let end = self.key_end()?;
        let key = &self.text[self.at..end];
        let next_line = self.line_after(end + 1);
        if self.trim && key == "managedFields" && self.builder.depth() == 2 {
            return self.pass_over(end, column);
        }
        match key.as_bytes() {
            name if self.builder.field(name) => {}
            [b'"' | b'\'', ..] => self.builder.key(&unquote(key)?),
            [.., b' '] | b"<<" => return None,
            _ if scalar::plain(key).1 != key => return None,
            _ => self.builder.key(key),
        }
        let Some(line) = next_line else {
            self.at = end + 1 + spaces(self.from(end + 1));
            return self.scalar(column);
        };
        self.seek(line);
        match self.column {
            Some(inner) if inner > column || (inner == column && self.at_dash()) => self.collection(inner),
            _ => {
                self.builder.scalar(Tag::Null, "");
                Some(())
            }
        }
    }

    fn pass_over(&mut self, from: usize, column: usize) -> Option<()> {
        self.trimmed = true;
        let mut line = from;
        while let Some(distance) = outdented_line(self.from(line), column) {
            line += distance;
            let indent = spaces(self.from(line));
            match self.from(line + indent) {
                [b'\n' | b'\r', ..] => {}
                [b'-', b' ', ..] if indent == column => {}
                _ => {
                    self.seek(line);
                    return Some(());
                }
            }
        }
        self.column = None;
        Some(())
    }

    /// A value on the line of its key or dash, whose column is `parent`.
    fn scalar(&mut self, parent: usize) -> Option<()> {
        let start = self.at;
        let end = match self.from(start) {
            [b'|', ..] => return self.literal(parent),
            [b'"' | b'\'', ..] => {
                let end = start + scalar::quoted_length(self.from(start))?;
                self.builder.scalar(Tag::String, &unquote(&self.text[start..end])?);
                end
            }
            empty @ ([b'{', b'}', ..] | [b'[', b']', ..]) => {
                self.builder.scalar(if empty.starts_with(b"{") { Tag::Map } else { Tag::List }, "");
                start + 2
            }
            _ if self.starts_plain() => return self.plain(parent),
            _ => return None,
        };
        self.seek(self.line_after(end)?);
        (self.column <= Some(parent)).then_some(())
    }

    fn plain(&mut self, parent: usize) -> Option<()> {
        let (first, mut blank) = self.plain_line()?;
        if self.column <= Some(parent) {
            let (tag, text) = scalar::plain(first);
            self.builder.scalar(tag, &text);
            return Some(());
        }
        let mut folded = first.to_owned();
        while self.column > Some(parent) {
            folded.extend(std::iter::repeat_n('\n', blank).chain((blank == 0).then_some(' ')));
            let line;
            (line, blank) = self.plain_line()?;
            folded.push_str(line);
        }
        self.builder.scalar(Tag::String, &folded);
        Some(())
    }

    /// One line of a plain scalar, and the blank lines after it.
    fn plain_line(&mut self) -> Option<(&'a str, usize)> {
        let (end, _) = self.scan(self.at).filter(|(_, is_key)| !is_key)?;
        let line = self.text[self.at..end].trim_ascii_end();
        Some((line, self.seek(self.line_after(end)?)))
    }

    fn literal(&mut self, parent: usize) -> Option<()> {
        let strip = self.from(self.at).starts_with(b"|-");
        let mut line = self.line_after(self.at + 1 + usize::from(strip))?;
        let indent = spaces(self.from(line));
        if indent <= parent || matches!(self.from(line + indent), [] | [b'\n' | b'\r' | b'\t', ..]) {
            return None;
        }
        let mut value = String::new();
        for raw in self.text[line..].split_inclusive('\n') {
            let content = raw.strip_suffix('\n').map_or(raw, |content| content.strip_suffix('\r').unwrap_or(content));
            let column = spaces(content.as_bytes());
            if column < indent && column < content.len() {
                break;
            }
            value.push_str(content.get(indent..).unwrap_or(""));
            value.extend(raw.ends_with('\n').then_some('\n'));
            line += raw.len();
        }
        let body = value.trim_end_matches('\n').len();
        value.truncate(if strip { body } else { body + 1 });
        if value.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) {
            return None;
        }
        self.builder.scalar(Tag::String, &value);
        self.seek(line);
        (self.column <= Some(parent)).then_some(())
    }
}
