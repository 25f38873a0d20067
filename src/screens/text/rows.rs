//! Cuts a stretch of text into the rows of the viewer.

use std::borrow::Cow;
use std::io;
use std::ops::{ControlFlow, Range};

use crate::model::limits;
use crate::privacy::secrets;
use crate::source::bytes::Slice;
use crate::source::lines::each_line;

/// A longer line is shown as several rows, so that no row is taller than the screen when it wraps.
const ROW_BYTES: usize = 1200;
/// How far from its end a row may be cut short, to end at a space.
const WORD_BYTES: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct Position {
    /// Where the row's line starts, counted from the start of the stretch.
    pub offset: u64,
    pub row: usize,
    pub line: u64,
}

pub struct Row<'a> {
    pub at: Position,
    /// The whole line, and the part of it that is this row.
    pub line: &'a [u8],
    pub part: Range<usize>,
}

impl Row<'_> {
    pub fn starts_line(&self) -> bool {
        self.part.start == 0
    }

    pub fn ends_line(&self) -> bool {
        self.part.end == self.line.len()
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.line[self.part.clone()])
    }
}

pub struct Stretch {
    pub bytes: Slice,
    /// Where it starts in its file.
    pub start: u64,
    /// The ranges of the file to blank out.
    pub blanked: Vec<Range<u64>>,
}

impl Stretch {
    /// Visits the rows from a position on, which must be the start of a line.
    pub fn scan(&self, from: Position, mut visit: impl FnMut(&Row) -> ControlFlow<()>) -> io::Result<()> {
        let mut at = from;
        each_line(&mut self.bytes.part(from.offset..u64::MAX), |offset, line| {
            at.offset = from.offset + offset;
            let mut line = Cow::Borrowed(line);
            if !self.blanked.is_empty() {
                secrets::blank(line.to_mut(), self.start + at.offset, &self.blanked);
            }
            let mut column = 0;
            loop {
                let end = column + row_length(&line[column..]);
                visit(&Row { at, line: &line, part: column..end })?;
                at.row += 1;
                column = end;
                if column == line.len() {
                    break;
                }
            }
            // A line past the limit comes in pieces, which share its number.
            if line.len() < limits::LINE_BYTES {
                at.line += 1;
            }
            ControlFlow::Continue(())
        })
    }
}

/// How much of the rest of a line goes into one row: up to a space, or else up to the start of a character.
fn row_length(rest: &[u8]) -> usize {
    if rest.len() <= ROW_BYTES {
        return rest.len();
    }
    let after_space = (ROW_BYTES - WORD_BYTES..ROW_BYTES).rfind(|at| rest[at - 1] == b' ');
    after_space.or_else(|| (1..=ROW_BYTES).rfind(|at| starts_character(rest[*at]))).unwrap_or(ROW_BYTES)
}

/// In UTF-8, the later bytes of a character start with the bits `10`.
fn starts_character(byte: u8) -> bool {
    byte.leading_ones() != 1
}
