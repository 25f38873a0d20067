//! The fast parser's plain, quoted and literal values.

use std::borrow::Cow;

use super::NarrowParser;
use crate::model::tree::Tag;
use crate::read::scan::{printable, spaces};
use crate::read::yaml::scalar;

/// YAML's indicators, line breaks, and the first byte of a byte-order mark.
const NO_PLAIN_START: &[u8] = b"-?:,[]{}#&*!|>'\"%@`\r\n\xef";

/// Where a plain scalar stops on its line.
pub struct PlainEnd {
    pub at: usize,
    /// Whether a colon stops it, which makes it a key.
    pub is_colon: bool,
}

/// YAML also breaks lines at a lone carriage return, and at U+0085, U+2028 and U+2029.
fn has_rare_break(text: &str) -> bool {
    let is_break = |at: usize| match text.as_bytes()[at..] {
        [b'\r', b'\n', ..] => false,
        [b'\r', ..] | [0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => true,
        _ => false,
    };
    memchr::memchr3_iter(b'\r', 0xc2, 0xe2, text.as_bytes()).any(is_break)
}

pub fn unquote(quoted: &str) -> Option<Cow<'_, str>> {
    scalar::unquote(quoted).filter(|_| !has_rare_break(quoted))
}

impl<'a> NarrowParser<'a> {
    pub(super) fn starts_plain(&self) -> bool {
        match self.bytes_from(self.at) {
            [b'-' | b'?' | b':', next, ..] => {
                let may_be_separator = self.column == Some(0) && *next == b'-';
                !next.is_ascii_whitespace() && !may_be_separator
            }
            [first, ..] => first.is_ascii_alphanumeric() || !NO_PLAIN_START.contains(first),
            [] => false,
        }
    }

    pub(super) fn plain_end(&self, mut at: usize) -> Option<PlainEnd> {
        loop {
            at += printable(self.bytes_from(at), b':', b'#');
            match self.bytes_from(at) {
                [] | [b'\n', ..] | [b'\r', b'\n', ..] => return Some(PlainEnd { at, is_colon: false }),
                [b':'] | [b':', b' ' | b'\n' | b'\r', ..] => return Some(PlainEnd { at, is_colon: true }),
                // A comment.
                [b'#', ..] if self.bytes_from(at.saturating_sub(1)).starts_with(b" ") => return None,
                // Tabs, control characters and Unicode's own line breaks.
                [0..0x20, ..] | [0xc2, 0x80..0xa0, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => return None,
                _ => at += 1,
            }
        }
    }

    /// A value on the line of its key or dash, whose column is `parent`.
    pub(super) fn scalar(&mut self, parent: usize) -> Option<()> {
        let start = self.at;
        let length = match self.bytes_from(start) {
            [b'|', ..] => return self.literal(parent),
            quoted @ [b'"' | b'\'', ..] => {
                let length = scalar::quoted_length(quoted)?;
                self.builder.scalar(Tag::String, &unquote(&self.text[start..start + length])?);
                length
            }
            [b'{', b'}', ..] => {
                self.builder.scalar(Tag::Map, "");
                "{}".len()
            }
            [b'[', b']', ..] => {
                self.builder.scalar(Tag::List, "");
                "[]".len()
            }
            _ if self.starts_plain() => return self.plain(parent),
            _ => return None,
        };
        self.seek_content(self.line_after(start + length)?);
        self.expect_outdent(parent)
    }

    fn plain(&mut self, parent: usize) -> Option<()> {
        let (first, mut blank_lines) = self.plain_line()?;
        if self.column <= Some(parent) {
            let (tag, text) = scalar::plain(first);
            self.builder.scalar(tag, &text);
            return Some(());
        }
        let mut folded = first.to_owned();
        while self.column > Some(parent) {
            scalar::push_fold(&mut folded, blank_lines);
            let (line, blank_lines_after) = self.plain_line()?;
            folded.push_str(line);
            blank_lines = blank_lines_after;
        }
        self.builder.scalar(Tag::String, &folded);
        Some(())
    }

    /// One line of a plain scalar, and the number of blank lines after it.
    fn plain_line(&mut self) -> Option<(&'a str, usize)> {
        let end = self.plain_end(self.at).filter(|end| !end.is_colon)?.at;
        let line = self.text[self.at..end].trim_ascii_end();
        Some((line, self.seek_content(self.line_after(end)?)))
    }

    /// A block under `|`, which keeps one final line break, or under `|-`, which keeps none.
    fn literal(&mut self, parent: usize) -> Option<()> {
        let strips_break = self.bytes_from(self.at).starts_with(b"|-");
        let header = if strips_break { "|-" } else { "|" };
        let mut line_start = self.line_after(self.at + header.len())?;
        let indent = spaces(self.bytes_from(line_start));
        let starts_blank = matches!(self.bytes_from(line_start + indent), [] | [b'\n' | b'\r' | b'\t', ..]);
        if indent <= parent || starts_blank {
            return None;
        }
        let mut value = String::new();
        for line in self.text[line_start..].split_inclusive('\n') {
            let content = without_line_break(line);
            let column = spaces(content.as_bytes());
            if column < indent && column < content.len() {
                break;
            }
            value.push_str(content.get(indent..).unwrap_or(""));
            if line.ends_with('\n') {
                value.push('\n');
            }
            line_start += line.len();
        }
        let body = value.trim_end_matches('\n').len();
        value.truncate(if strips_break { body } else { body + 1 });
        if value.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) {
            return None;
        }
        self.builder.scalar(Tag::String, &value);
        self.seek_content(line_start);
        self.expect_outdent(parent)
    }
}

fn without_line_break(line: &str) -> &str {
    match line.strip_suffix('\n') {
        Some(content) => content.strip_suffix('\r').unwrap_or(content),
        None => line,
    }
}
