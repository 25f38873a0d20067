//! A stretch of text of any size, shown a screenful at a time. Only the place of every 64th line is kept in memory.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use regex::bytes::Regex;

use super::log_line;
use crate::api::view::{Level, SeekTarget, Text, TextQuery, TextRow};
use crate::logs;
use crate::privacy::secrets;
use crate::query::filter::text_pattern;
use crate::source::bytes::Slice;
use crate::source::lines::each_line;

/// A longer line is shown as several rows, so that no row is taller than the screen when it wraps.
const ROW_BYTES: usize = 1200;
const STRIDE: usize = 64;

#[derive(Clone, Copy, Default)]
struct Position {
    /// From the start of the stretch.
    offset: u64,
    row: usize,
    line: u64,
}

struct Row<'a> {
    at: Position,
    bytes: &'a [u8],
    /// The whole line, and where the row stands in it.
    line: &'a [u8],
    column: usize,
}

pub struct OpenText {
    pub query: TextQuery,
    text: Slice,
    hidden: Vec<Range<u64>>,
    pattern: Option<Regex>,
    hint: String,
    checkpoints: Vec<Position>,
    rows: usize,
    matches: Vec<u32>,
    focus: Option<usize>,
}

fn row_length(rest: &[u8]) -> usize {
    if rest.len() <= ROW_BYTES {
        return rest.len();
    }
    let is_start = |at: &usize| rest[*at] & 0xc0 != 0x80;
    (ROW_BYTES - 100..ROW_BYTES)
        .rfind(|at| rest[*at - 1] == b' ')
        .or_else(|| (1..=ROW_BYTES).rfind(is_start))
        .unwrap_or(ROW_BYTES)
}

impl OpenText {
    /// `text` is the query's stretch, whose first line has the number `first_line` in its file.
    pub fn new(query: TextQuery, text: Slice, first_line: u64, hidden: Vec<Range<u64>>) -> Self {
        let pattern = (!query.pattern.is_empty()).then(|| text_pattern(&query.pattern)).transpose();
        let (pattern, hint) = pattern.map_or_else(|hint| (None, hint), |pattern| (pattern, String::new()));
        let start = Position { line: first_line, ..Position::default() };
        let mut open = Self {
            query,
            text,
            hidden,
            pattern,
            hint,
            checkpoints: vec![start],
            rows: 0,
            matches: Vec::new(),
            focus: None,
        };
        let (mut checkpoints, mut rows, mut matches, mut focus, mut exact) = (vec![start], 0, Vec::new(), None, false);
        let needle = open.query.place.needle.as_bytes();
        let scanned = open.scan(0, |row| {
            rows = row.at.row + 1;
            checkpoints.extend((row.column == 0 && row.at.row >= checkpoints.len() * STRIDE).then_some(row.at));
            let in_row = |at: usize| at < row.column + row.bytes.len().max(1);
            let found = open.pattern.as_ref().and_then(|pattern| pattern.find_at(row.line, row.column));
            matches.extend(found.filter(|found| in_row(found.start())).map(|_| row.at.row as u32));
            if !exact && open.is_in_focus(&row) {
                exact = memchr::memmem::find(&row.line[row.column..], needle).is_some_and(|at| in_row(row.column + at));
                focus = focus.filter(|_| !exact).or(Some(row.at.row));
            }
            ControlFlow::Continue(())
        });
        if let Err(error) = scanned {
            open.hint = format!("The file could not be read again: {error}");
        }
        Self { checkpoints, rows, matches, focus, ..open }
    }

    fn is_in_focus(&self, row: &Row) -> bool {
        let start = self.query.place.text.start + row.at.offset + row.column as u64;
        self.query.place.focus.is_some_and(|(from, to)| from <= start + row.bytes.len() as u64 && start < to)
    }

    /// Visits the rows from `first` on.
    fn scan(&self, first: usize, mut visit: impl FnMut(Row) -> ControlFlow<()>) -> std::io::Result<()> {
        let mut at =
            self.checkpoints[self.checkpoints.partition_point(|checkpoint| checkpoint.row <= first).saturating_sub(1)];
        let base = at.offset;
        each_line(&mut self.text.part(base..u64::MAX), |offset, line| {
            at.offset = base + offset;
            let mut line = Cow::Borrowed(line);
            if !self.hidden.is_empty() && !self.query.reveal {
                secrets::blank(line.to_mut(), self.query.place.text.start + at.offset, &self.hidden);
            }
            let mut column = 0;
            loop {
                let bytes = &line[column..column + row_length(&line[column..])];
                if at.row >= first {
                    visit(Row { at, bytes, line: &line, column })?;
                }
                (at.row, column) = (at.row + 1, column + bytes.len());
                if column == line.len() {
                    at.line += u64::from(line.len() < crate::model::limits::LINE_BYTES);
                    return ControlFlow::Continue(());
                }
            }
        })
    }

    fn filtered(&self) -> bool {
        self.query.only_matches && self.pattern.is_some()
    }

    pub fn page(&self, offset: usize, limit: usize) -> Text {
        let length = if self.filtered() { self.matches.len() } else { self.rows };
        let offset = offset.min(length.saturating_sub(1));
        let is_log = self.query.place.is_log;
        let mut rows = Vec::new();
        let mut show = |first: usize, count: usize| {
            self.scan(first, |row| {
                let (text, focused) = (
                    String::from_utf8_lossy(row.bytes),
                    self.focus == Some(row.at.row) || (self.query.place.needle.is_empty() && self.is_in_focus(&row)),
                );
                let level = if is_log && row.column == 0 { logs::line::level(&text) } else { Level::Plain };
                rows.push(TextRow {
                    number: if row.column == 0 { row.at.line } else { 0 },
                    spans: log_line::spans(&text, self.pattern.as_ref(), is_log),
                    level,
                    focused,
                });
                if row.at.row + 1 >= first + count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        };
        let shown = if self.filtered() {
            self.matches.iter().skip(offset).take(limit).try_for_each(|row| show(*row as usize, 1))
        } else {
            show(offset, limit)
        };
        let hint = shown.err().map_or(self.hint.clone(), |error| format!("The file could not be read again: {error}"));
        Text { rows, offset, length, matches: self.matches.len(), hint, hides: !self.hidden.is_empty() }
    }

    /// The row to scroll to, counted as [`Self::page`] counts.
    pub fn seek(&self, target: SeekTarget) -> Option<usize> {
        let first_where = |wanted: &dyn Fn(&str) -> bool| {
            let mut found = None;
            let scanned = self.scan(0, |row| {
                found = (row.column == 0 && wanted(&String::from_utf8_lossy(row.bytes))).then_some(row.at.row);
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            scanned.ok().and(found)
        };
        let rank = |row: usize| self.matches.partition_point(|other| (*other as usize) < row);
        let shown = |index: usize| if self.filtered() { index } else { self.matches[index] as usize };
        let from = |row: usize| if self.filtered() { row } else { rank(row) };
        let row = match target {
            // Both wrap around.
            SeekTarget::NextMatch(row) => return from(row).checked_rem(self.matches.len()).map(shown),
            SeekTarget::PreviousMatch(row) => {
                return (from(row) + self.matches.len()).checked_sub(1)?.checked_rem(self.matches.len()).map(shown);
            }
            SeekTarget::Focus => self.focus,
            SeekTarget::FirstError => first_where(&|line| logs::line::level(line) == Level::Error),
            SeekTarget::Time(time) => {
                first_where(&|line| logs::line::time(line, time).is_some_and(|at| at >= time - time.rem_euclid(1000)))
            }
        };
        row.map(|row| if self.filtered() { rank(row) } else { row })
    }
}
