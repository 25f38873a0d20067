//! `get` tables and event tables: aligned, misaligned, collapsed, or without a header.

mod cells;
mod event;
mod header;
mod object;

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use cells::{Cells, Word};
pub use event::Subject;
pub use header::Header;
use serde_json::Value as Json;

use super::Reading;
use super::text::{Line, is_prompt};
use crate::kinds::Kind;
use crate::model::form::Form;
use crate::model::time::Age;
use crate::model::tree::Tree;

/// The most lines that one event's message is taken to have.
const MESSAGE_LINES: usize = 60;

pub struct Table {
    header: Header,
    /// `None` where each row names its own kind.
    kind: Option<Rc<Kind>>,
    /// Whose `Events:` section this is.
    subject: Option<Subject>,
    listing: u32,
    /// The record of the first row, and the number of rows.
    first: usize,
    rows: usize,
    has_header: bool,
}

impl Table {
    /// `None` for a table of another program.
    pub fn open(header: Header, subject: Option<Subject>, reading: &mut Reading) -> Option<Self> {
        let kind = header.kind(reading.hint.kind.as_ref());
        (kind.is_some() || header.has("AGE")).then(|| Self::new(header, kind, subject, true, reading))
    }

    /// An `Events:` section, whose header may or may not follow.
    pub fn described_events(subject: Subject, reading: &mut Reading) -> Self {
        Self::new(Header::of("TYPE REASON AGE FROM MESSAGE"), Some(Kind::named("Event")), Some(subject), false, reading)
    }

    fn new(
        header: Header,
        kind: Option<Rc<Kind>>,
        subject: Option<Subject>,
        has_header: bool,
        reading: &mut Reading,
    ) -> Self {
        Self {
            header,
            kind,
            subject,
            listing: reading.start_listing(),
            first: reading.file.records.len(),
            rows: 0,
            has_header,
        }
    }

    pub fn waiting_subject(self) -> Option<Subject> {
        self.subject.filter(|_| self.rows == 0)
    }

    fn kind_name(&self) -> &str {
        self.kind.as_ref().map_or("", |kind| kind.well_known())
    }

    fn split<'t>(&'t self, text: &'t str) -> Option<Cells<'t>> {
        let mut cells = self.header.aligned(text, self.kind_name());
        if cells.is_none() && text.len() < 64 * 1024 {
            cells = self.header.matched(text, &cells::words(text), self.kind_name(), true).map(|(cells, _)| cells);
        }
        cells
    }

    pub fn read_line(&mut self, line: &Line, reading: &mut Reading) -> bool {
        // A line that holds many events is left to the reader of collapsed rows.
        if self.kind_name() == "Event"
            && line.text.len() > 150
            && !line.content().contains("  ")
            && self.row_starts(&line.text, &cells::words(&line.text)).len() > 1
        {
            self.read_collapsed(line, 0, reading);
            return true;
        }
        let row = self.split(&line.text).and_then(|cells| self.row(&cells, reading));
        row.map(|row| self.add(row, line.range.clone(), reading)).is_some()
    }

    fn row(&self, cells: &Cells, reading: &Reading) -> Option<(Rc<Kind>, Json)> {
        match &self.kind {
            Some(kind) if kind.well_known() == "Event" => {
                Some((kind.clone(), event::from_row(cells, self.subject.as_ref(), &reading.hint)))
            }
            kind => object::from_row(cells, kind.as_ref(), &reading.hint),
        }
    }

    fn add(&mut self, (kind, json): (Rc<Kind>, Json), range: Range<u64>, reading: &mut Reading) {
        match &self.subject {
            Some(_) => reading.format("describe"),
            None => reading.format(if kind.well_known() == "Event" { "events table" } else { "table" }),
        }
        self.rows += 1;
        // A table of one row is mostly the answer to a request for that one object.
        let listed = self.has_header && reading.hint.complete.unwrap_or(self.rows > 1);
        if let Some(first) = reading.file.records.get_mut(self.first) {
            first.listed = listed;
        }
        if let Some(described) = self.subject.as_ref().and_then(|subject| reading.file.records.get_mut(subject.record?))
        {
            described.origin.end = range.end;
        }
        if let Some(record) = reading.record(kind, Tree::from_json(&json), Form::Row, range) {
            (record.listing, record.listed) = (self.listing, listed);
        }
    }

    /// The words at which an event's row starts: its age, type, reason and object must all be there.
    fn row_starts(&self, text: &str, words: &[Word]) -> Vec<usize> {
        let (anchor, mut starts, mut at) = (self.header.before_message(), Vec::new(), 0);
        while at < words.len() {
            let found = anchor.matched(text, &words[at..], "Event", false);
            starts.extend(found.is_some().then_some(at));
            at += found.map_or(1, |(_, length)| length.max(1));
        }
        starts
    }

    /// Reads the rows that follow one another on one line, from the byte `from`.
    pub fn read_collapsed(&mut self, line: &Line, from: usize, reading: &mut Reading) {
        let text = &line.text[from..];
        let words = cells::words(text);
        let starts = (self.kind_name() == "Event").then(|| self.row_starts(text, &words));
        let range = |words: &[Word]| line.range_of(from + words[0].start..from + words[words.len() - 1].end);
        let (mut at, mut lost) = (0, false);
        while at < words.len() {
            let next = starts.as_ref().and_then(|starts| starts.get(starts.partition_point(|start| *start <= at)));
            let end = next.copied().unwrap_or(words.len());
            let found = self.header.matched(text, &words[at..end], self.kind_name(), starts.is_some());
            let row = found.and_then(|(cells, length)| Some((self.row(&cells, reading)?, length)));
            let length = row.as_ref().map_or(if starts.is_some() { end - at } else { 1 }, |(_, length)| *length).max(1);
            let (range, was_lost) = (range(&words[at..at + length]), std::mem::replace(&mut lost, row.is_none()));
            match row {
                Some((row, _)) => self.add(row, range, reading),
                None if was_lost || words[at].text.starts_with("--") => {}
                None => reading
                    .damage(Some(range.start), "Some words here fit no row of the collapsed table and were left out."),
            }
            at += length;
        }
        if self.rows > 0 && !std::mem::replace(&mut reading.rebuilt, true) {
            reading.note(
                None,
                "The table had lost its line breaks. Its rows were told apart by what each column can hold.",
            );
        }
    }

    /// Lines between two rows of events belong to the first one's message. Gives their number.
    pub fn read_continuation(&mut self, lines: &[Line], reading: &mut Reading) -> Option<usize> {
        if self.kind_name() != "Event" || self.rows == 0 {
            return None;
        }
        let is_foreign = |line: &Line| {
            is_prompt(line.content()) || Header::parse(&line.text).is_some() || line.content().starts_with("Name:")
        };
        let length = lines
            .iter()
            .take(MESSAGE_LINES)
            .take_while(|line| !is_foreign(line))
            .position(|line| self.split(&line.text).is_some())?;
        let record = reading.file.records.last_mut()?;
        let mut event = record.root().to_json();
        let first = std::iter::once(record.root().text_at("message"));
        event["message"] =
            first.chain(lines[..length].iter().map(Line::content)).collect::<Vec<_>>().join("\n").trim_end().into();
        record.tree = Tree::from_json(&event);
        record.origin.end = lines[..length].last()?.range.end;
        Some(length)
    }
}

/// Reads a row that lost its header, as `grep` and `--no-headers` leave them, and gives the table that it starts.
pub fn without_header(line: &Line, name: Option<&str>, reading: &mut Reading) -> Option<Table> {
    static HEADERS: LazyLock<Vec<(Header, bool)>> = LazyLock::new(header::usual);
    let mut first_words = line.text.split_ascii_whitespace().take(12);
    if !first_words.any(|word| Age::parse(word).is_some() || matches!(word, "<invalid>" | "<unknown>")) {
        return None;
    }
    let words = cells::words(&line.text[..line.text.floor_char_boundary(64 * 1024)]);
    HEADERS.iter().find_map(|(header, distinctive)| {
        let kind = header.kind(None)?;
        let prefixed = words
            .iter()
            .take(2)
            .filter_map(|word| Kind::from_word(word.text.split_once('/')?.0))
            .any(|named| named == kind);
        if !distinctive && !prefixed && reading.hint.kind.as_ref() != Some(&kind) {
            return None;
        }
        header.matched(&line.text, &words, kind.well_known(), true)?;
        let subject = header.has("FROM").then(|| Subject::of_command(&reading.hint, name));
        let mut table = Table::new(header.clone(), Some(kind), subject, false, reading);
        table.read_line(line, reading).then_some(table)
    })
}
