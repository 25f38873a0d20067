//! One line of tidied text, which still knows its place in the file.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::pattern::pattern;
use crate::read::scan;

/// What a Markdown fence becomes: a blank line that can be told from the others.
pub const FENCE: &str = "\x0c";

/// A line with what surrounded it taken off, and the bytes that it came from.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub range: Range<u64>,
    /// Whether the file ends inside it, without a line break.
    pub unfinished: bool,
}

impl Line<'_> {
    pub(super) fn new(text: &str, range: Range<u64>) -> Self {
        Self { text: text.to_owned().into(), range, unfinished: false }
    }

    pub fn indent(&self) -> usize {
        scan::spaces(self.text.as_bytes())
    }

    pub fn content(&self) -> &str {
        self.text.trim_ascii()
    }

    pub fn is_blank(&self) -> bool {
        self.content().is_empty()
    }

    pub fn is_fence(&self) -> bool {
        self.text == FENCE
    }

    /// Whether it belongs under a line of this indentation.
    pub(super) fn is_under(&self, indent: usize) -> bool {
        self.is_blank() || self.indent() > indent
    }

    /// Where a byte of `text` stands in the file. Exact unless tidying changed the line's length.
    pub(super) fn offset_of(&self, at: usize) -> u64 {
        if at >= self.text.len() { self.range.end } else { (self.range.start + at as u64).min(self.range.end) }
    }

    /// Where a part of `text` stands in the file.
    pub fn range_of(&self, part: Range<usize>) -> Range<u64> {
        self.offset_of(part.start)..self.offset_of(part.end)
    }

    pub(super) fn remove_start(&mut self, length: usize) {
        self.range.start = self.offset_of(length);
        match &mut self.text {
            Cow::Borrowed(text) => *text = &text[length..],
            Cow::Owned(text) => text.replace_range(..length, ""),
        }
    }
}

/// The lines before the first one that `is_end` holds for.
pub fn until<'s, 'a>(lines: &'s [Line<'a>], is_end: impl Fn(&Line) -> bool) -> &'s [Line<'a>] {
    &lines[..lines.iter().position(is_end).unwrap_or(lines.len())]
}

/// A mark for what was left out.
pub fn is_elision(content: &str) -> bool {
    content.starts_with(['.', '…', '[', '(', '<', '#'])
        && pattern!(r"^(# *)?([\[(<]? *(\.{2,}|…|(\. ){2,}\.) *[\])>]?|[\[(<][-. ]*(?i:\w*snip\w*|truncated|omitted|redacted)[-. ]*[\])>])$").is_match(content)
}
