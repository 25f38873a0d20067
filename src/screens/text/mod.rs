//! A stretch of text of any size, shown a screenful at a time. Only the position of every so many lines is kept in memory.

pub mod colours;
mod message;
mod rows;

use std::io;
use std::ops::{ControlFlow, Range};

use colours::Content;
use regex::bytes::Regex;
use rows::{Position, Row, Stretch};

use crate::api::view::{SeekTarget, Text, TextQuery, TextRow, Tone};
use crate::logs::{self, colour};
use crate::model::time::{SECOND, Time};
use crate::query::filter::{path_hint, text_pattern};
use crate::source::bytes::Slice;

const ROWS_BETWEEN_CHECKPOINTS: usize = 64;

pub struct OpenText {
    query: TextQuery,
    stretch: Stretch,
    holds_secrets: bool,
    pattern: Option<Regex>,
    /// The pattern, or else the words by which the place was found.
    marked: Vec<Regex>,
    capture: Option<Time>,
    hint: String,
    index: Index,
}

/// What a text's dump tells about it.
pub struct Setting {
    /// The number of the text's first line in its file.
    pub first_line: u64,
    /// The ranges of the file that hold values of Secrets.
    pub hidden: Vec<Range<u64>>,
    /// The texts that the query's `found_by` seeks.
    pub found_by: Vec<Regex>,
    pub capture: Option<Time>,
}

/// What one pass over the text learns.
#[derive(Default)]
struct Index {
    /// Starts of lines, from which a scan can begin.
    checkpoints: Vec<Position>,
    rows: usize,
    matching_rows: Vec<u32>,
    first_focused_row: Option<usize>,
}

fn unreadable(error: &io::Error) -> String {
    format!("The file could not be read again: {error}")
}

/// Quotes are text here, except around what would otherwise be a regular expression.
fn sought(typed: &str) -> Result<Regex, String> {
    match typed.strip_prefix("\"/").and_then(|rest| rest.strip_suffix("/\"")) {
        Some(between) => text_pattern(&format!("//{}//", regex::escape(between))),
        None => text_pattern(typed),
    }
}

impl OpenText {
    /// `bytes` is the query's stretch.
    pub fn new(query: TextQuery, bytes: Slice, setting: Setting) -> Self {
        let Setting { first_line, hidden, found_by, capture } = setting;
        let holds_secrets = !hidden.is_empty();
        let blanked = if query.reveal { Vec::new() } else { hidden };
        let stretch = Stretch { bytes, start: query.place.text.start, blanked };
        let (pattern, hint) = match Some(&query.pattern).filter(|typed| !typed.is_empty()).map(|typed| sought(typed)) {
            Some(Ok(pattern)) => (Some(pattern), path_hint(&query.pattern).unwrap_or_default()),
            Some(Err(hint)) => (None, hint),
            None => (None, String::new()),
        };
        let marked = pattern.clone().map_or(found_by, |pattern| vec![pattern]);
        let mut open = Self { query, stretch, holds_secrets, pattern, marked, capture, hint, index: Index::default() };
        open.build_index(Position { line: first_line, ..Position::default() });
        open
    }

    fn build_index(&mut self, start: Position) {
        let mut index = Index { checkpoints: vec![start], ..Index::default() };
        let scanned = self.stretch.scan(start, |row| {
            index.rows = row.at.row + 1;
            if row.starts_line() && row.at.row >= index.checkpoints.len() * ROWS_BETWEEN_CHECKPOINTS {
                index.checkpoints.push(row.at);
            }
            if self.has_match(row) {
                index.matching_rows.push(row.at.row as u32);
            }
            if index.first_focused_row.is_none() && self.is_in_focus(row) {
                index.first_focused_row = Some(row.at.row);
            }
            ControlFlow::Continue(())
        });
        if let Err(error) = scanned {
            self.hint = unreadable(&error);
        }
        self.index = index;
    }

    /// Whether a match starts in the row. It may run on into the next row of its line.
    fn has_match(&self, row: &Row) -> bool {
        let Some(pattern) = &self.pattern else { return false };
        if colour::has_sequences(&row.line[row.part.clone()]) {
            return pattern.is_match(colour::strip(&row.line[row.part.clone()], &mut Vec::new()));
        }
        pattern
            .find_at(row.line, row.part.start)
            .is_some_and(|found| found.start() < row.part.end || row.part.is_empty())
    }

    fn is_in_focus(&self, row: &Row) -> bool {
        let Some((from, to)) = self.query.place.focus else { return false };
        let line_start = self.stretch.start + row.at.offset;
        let line_break = u64::from(row.ends_line());
        from < line_start + row.part.end as u64 + line_break && line_start + (row.part.start as u64) < to
    }

    /// Visits the rows from `first` on.
    fn scan(&self, first: usize, mut visit: impl FnMut(&Row) -> ControlFlow<()>) -> io::Result<()> {
        let checkpoints = &self.index.checkpoints;
        let earlier = &checkpoints[..checkpoints.partition_point(|checkpoint| checkpoint.row <= first)];
        let from = earlier.last().copied().unwrap_or_default();
        self.stretch.scan(from, |row| if row.at.row < first { ControlFlow::Continue(()) } else { visit(row) })
    }

    fn shows_only_matches(&self) -> bool {
        self.query.only_matches && self.pattern.is_some()
    }

    pub fn page(&self, offset: usize, limit: usize) -> Text {
        let matching_rows = &self.index.matching_rows;
        let length = if self.shows_only_matches() { matching_rows.len() } else { self.index.rows };
        let offset = offset.min(length.saturating_sub(1));
        let mut rows = Vec::new();
        let outcome = if self.shows_only_matches() {
            let mut wanted = matching_rows.iter().skip(offset).take(limit);
            wanted.try_for_each(|row| self.read_rows(*row as usize, 1, &mut rows))
        } else {
            self.read_rows(offset, limit, &mut rows)
        };
        Text {
            title: self.query.place.title.clone(),
            rows,
            offset,
            length,
            matches: matching_rows.len(),
            hint: outcome.map_or_else(|error| unreadable(&error), |()| self.hint.clone()),
            hides: self.holds_secrets,
            capture: self.capture.unwrap_or_default(),
        }
    }

    fn read_rows(&self, first: usize, count: usize, rows: &mut Vec<TextRow>) -> io::Result<()> {
        self.scan(first, |row| {
            rows.push(self.shown(row));
            if row.at.row - first + 1 < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }

    fn shown(&self, row: &Row) -> TextRow {
        let text = row.text();
        let starts_logged_line = self.query.place.is_log && row.starts_line();
        let time =
            (starts_logged_line && !self.query.whole_lines).then(|| logs::line::time(&text, self.capture)).flatten();
        let content = match time {
            Some(_) => Content::Message,
            None if starts_logged_line => Content::Log,
            None => Content::File,
        };
        TextRow {
            number: if row.starts_line() { row.at.line } else { 0 },
            spans: colours::spans(&text, &self.marked, content),
            tone: if starts_logged_line { logs::line::tone(&text) } else { Tone::Plain },
            row: row.at.row,
            time,
            focused: self.is_in_focus(row),
        }
    }

    /// The row to scroll to, counted as [`Self::page`] counts. The search for a match wraps around.
    pub fn seek(&self, target: SeekTarget) -> Option<usize> {
        let matches = self.index.matching_rows.len();
        let row = match target {
            SeekTarget::NextMatch(shown) => return self.shown_match(self.matches_before_shown(shown)),
            SeekTarget::PreviousMatch(shown) => {
                let before = self.matches_before_shown(shown);
                return self.shown_match(before.checked_sub(1).or(matches.checked_sub(1))?);
            }
            SeekTarget::Focus => self.index.first_focused_row?,
            SeekTarget::Row(row) => row,
            SeekTarget::FirstError => self.first_line_where(|line| logs::line::tone(line) == Tone::Error)?,
            SeekTarget::Time(time) => self.first_line_where(|line| is_as_late_as(line, time))?,
        };
        Some(if self.shows_only_matches() { self.matches_before(row) } else { row })
    }

    /// Where in its file the line starts that a row belongs to, counted as [`Self::page`] counts.
    pub fn line_start(&self, shown: usize) -> Option<u64> {
        let wanted = if self.shows_only_matches() { *self.index.matching_rows.get(shown)? as usize } else { shown };
        let mut start = None;
        let scanned = self.scan(wanted, |row| {
            start = Some(self.stretch.start + row.at.offset);
            ControlFlow::Break(())
        });
        scanned.ok().and(start)
    }

    fn matches_before(&self, row: usize) -> usize {
        self.index.matching_rows.partition_point(|other| (*other as usize) < row)
    }

    fn matches_before_shown(&self, shown: usize) -> usize {
        if self.shows_only_matches() { shown } else { self.matches_before(shown) }
    }

    /// Where the match with this number is shown. After the last one comes the first.
    fn shown_match(&self, number: usize) -> Option<usize> {
        let number = number.checked_rem(self.index.matching_rows.len())?;
        Some(if self.shows_only_matches() { number } else { self.index.matching_rows[number] as usize })
    }

    fn first_line_where(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let mut found = None;
        let scanned = self.scan(0, |row| {
            if row.starts_line() && is_wanted(&row.text()) {
                found = Some(row.at.row);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        scanned.ok().and(found)
    }
}

/// To the second, since many logs tell no more.
fn is_as_late_as(line: &str, time: Time) -> bool {
    logs::line::time(line, Some(time)).is_some_and(|at| at >= time - time.rem_euclid(SECOND))
}
