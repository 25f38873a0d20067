//! One entry of a log: a line, with the lines that belong to it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::level::Level;
use super::line::unescape;
use super::stamp::Stamp;

/// How much of a message, an error or a cause is kept. The whole text is at the record's place in the log.
pub const EXCERPT_BYTES: usize = 2048;

/// Where a line is in its log.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Spot {
    pub offset: u64,
    /// From 1.
    pub line: u64,
}

/// The start of some text, in a buffer that is used again for the next record.
#[derive(Clone, Default, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Excerpt {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Ends with `…` where there was more.
    pub fn text(&self) -> Cow<'_, str> {
        let text = String::from_utf8_lossy(self.bytes.trim_ascii());
        if self.is_cut {
            Cow::Owned(format!("{}…", text.trim_end_matches(char::REPLACEMENT_CHARACTER)))
        } else {
            text
        }
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.is_cut = false;
    }

    pub(super) fn push(&mut self, text: &[u8]) {
        let kept = self.fitting(text);
        self.bytes.extend_from_slice(kept);
    }

    pub(super) fn push_escaped(&mut self, text: &[u8]) {
        let kept = self.fitting(text);
        unescape(kept, &mut self.bytes);
    }

    fn fitting<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let room = EXCERPT_BYTES.saturating_sub(self.bytes.len());
        self.is_cut |= text.len() > room;
        &text[..text.len().min(room)]
    }
}

#[derive(Clone, Default, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Record {
    pub start: Spot,
    /// The offset after its last line.
    pub end: u64,
    pub lines: u64,
    /// Its own time, or else that of the last line before it that has one.
    pub stamp: Option<Stamp>,
    pub level: Option<Level>,
    /// Without prefix, header and colour codes.
    pub message: Excerpt,
    /// The error field of a structured line.
    pub error: Excerpt,
    /// The innermost cause of its stack trace or panic, and where that is.
    pub cause: Excerpt,
    pub cause_at: Spot,
    /// Of several lines that are no trace, the last that says anything, and where that is.
    pub last_line: Excerpt,
    pub last_line_at: Spot,
    /// The machine that a journal names.
    pub host: Excerpt,
    /// Whether the first line only announces a trace, as `Traceback (most recent call last):` does.
    pub(super) is_known_by_cause: bool,
}

impl Record {
    /// The deepest reason that the record gives: its cause, else its error, else its message.
    pub fn innermost(&self) -> Cow<'_, str> {
        [&self.cause, &self.error].into_iter().find(|text| !text.is_empty()).unwrap_or(&self.message).text()
    }

    /// The line on which [`Self::innermost`] stands.
    pub fn innermost_at(&self) -> Spot {
        if self.cause.is_empty() { self.start } else { self.cause_at }
    }
}
