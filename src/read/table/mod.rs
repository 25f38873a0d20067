//! `get` tables and event tables: aligned, misaligned, collapsed, or without a header.

mod collapsed;
mod continuation;
mod event;
mod header;
mod headerless;
mod loose_event;
mod object;
mod splitter;
mod words;

use std::ops::Range;
use std::rc::Rc;

pub use event::Subject;
pub use header::Header;
pub use headerless::{shortened, without_header};
use object::Identity;
use serde_json::Value as Json;
use splitter::Splitter;

use super::Reading;
use super::text::Line;
use crate::kinds::printed::table::{Cells, kinds_printing};
use crate::kinds::{self, Kind};
use crate::model::form::Form;
use crate::model::tree::Tree;

/// A shorter line is not searched for several events.
const SEVERAL_EVENTS_BYTES: usize = 150;

pub struct Table {
    header: Header,
    header_line: HeaderLine,
    splitter: Splitter,
    /// That of a row whose name does not tell its own.
    kind: Rc<Kind>,
    is_kind_guessed: bool,
    /// Whose `Events:` section this is.
    subject: Option<Subject>,
    listing: u32,
    first_record: usize,
    rows: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum HeaderLine {
    Printed,
    /// So other rows may be missing too.
    Missing,
}

struct Row {
    kind: Rc<Kind>,
    object: Json,
}

impl Table {
    /// `None` for a table of another program.
    pub fn open(header: Header, subject: Option<Subject>, reading: &mut Reading) -> Option<Self> {
        let identity = object::identify(&header, reading)?;
        let is_kind_guessed = matches!(identity, Identity::Guessed(_));
        let (Identity::Certain(kind) | Identity::Guessed(kind)) = identity;
        Some(Self { is_kind_guessed, ..Self::new(header, kind, subject, HeaderLine::Printed, reading) })
    }

    /// An `Events:` section, whose header may or may not follow.
    pub fn described_events(subject: Subject, reading: &mut Reading) -> Self {
        let header = Header::of("TYPE REASON AGE FROM MESSAGE");
        Self::new(header, Kind::of(kinds::EVENT), Some(subject), HeaderLine::Missing, reading)
    }

    fn new(
        header: Header,
        kind: Rc<Kind>,
        subject: Option<Subject>,
        header_line: HeaderLine,
        reading: &mut Reading,
    ) -> Self {
        Self {
            splitter: Splitter::new(&header, &kind),
            header,
            header_line,
            kind,
            is_kind_guessed: false,
            subject,
            listing: reading.start_listing(),
            first_record: reading.file.records.len(),
            rows: 0,
        }
    }

    /// The subject of an `Events:` section that has had no row yet.
    pub fn waiting_subject(self) -> Option<Subject> {
        self.subject.filter(|_| self.rows == 0)
    }

    pub fn holds_events(&self) -> bool {
        self.kind.is(kinds::EVENT)
    }

    /// False where the line is no row of this table.
    pub fn read_line(&mut self, line: &Line, reading: &mut Reading) -> bool {
        if self.has_several_events(line) {
            self.read_collapsed(line, 0, reading);
            return true;
        }
        self.reconsider_kind(|splitter| splitter.split(&line.text).is_some());
        let cells = self.splitter.split(&line.text).or_else(|| self.splitter.split_with_new_values(&line.text));
        let Some(row) = cells.and_then(|cells| self.row(&cells, reading)) else { return false };
        self.add(row, line.range.clone(), reading);
        true
    }

    fn has_several_events(&self, line: &Line) -> bool {
        self.holds_events()
            && line.text.len() > SEVERAL_EVENTS_BYTES
            && !line.content().contains("  ")
            && self.event_starts(&line.text, &words::words(&line.text)).len() > 1
    }

    /// Gives up a guessed kind where the first row is none of that kind, but a row all the same.
    fn reconsider_kind(&mut self, fits: impl Fn(&Splitter) -> bool) {
        if !self.is_kind_guessed || self.rows > 0 || fits(&self.splitter) {
            return;
        }
        let columns: Vec<&str> = self.header.names().collect();
        for kind in kinds_printing(&columns).into_iter().chain([object::unknown_kind(&self.header)]) {
            let splitter = Splitter::new(&self.header, &kind);
            if fits(&splitter) {
                (self.kind, self.splitter) = (kind, splitter);
                return;
            }
        }
    }

    fn row(&self, cells: &Cells, reading: &Reading) -> Option<Row> {
        if self.holds_events() {
            let object = event::from_cells(cells, self.subject.as_ref(), &reading.hint);
            return Some(Row { kind: self.kind.clone(), object });
        }
        object::from_cells(cells, &self.header, &self.kind, &reading.hint)
    }

    fn add(&mut self, row: Row, range: Range<u64>, reading: &mut Reading) {
        reading.format(match &self.subject {
            Some(_) => "describe",
            None if self.holds_events() => "events table",
            None => "table",
        });
        if self.rows == 0 && row.kind.is_unknown() {
            let note = "This table does not tell its kind, so its rows are listed as Unknown, with all their columns. \
                The command line above it would tell.";
            reading.note(Some(range.start), note);
        }
        self.rows += 1;
        // A table of one row is mostly the answer to a request for that one object.
        let listed = self.header_line == HeaderLine::Printed && reading.hint.complete.unwrap_or(self.rows > 1);
        if let Some(first) = reading.file.records.get_mut(self.first_record) {
            first.listed = listed;
        }
        let described = self.subject.as_ref().and_then(|subject| subject.record);
        if let Some(described) = described.and_then(|index| reading.file.records.get_mut(index)) {
            described.origin.end = range.end;
        }
        if let Some(record) = reading.record(row.kind, Tree::from_json(&row.object), Form::Row, range) {
            record.listing = self.listing;
            record.listed = listed;
        }
    }

    /// Reads an event's row that fits no header: into the table, where that is one of events, or else into a new one.
    /// `subject` is what the row is about unless it says so itself.
    pub fn read_loose_event(table: &mut Option<Self>, line: &Line, subject: &Subject, reading: &mut Reading) -> bool {
        let Some(cells) = loose_event::cells(line.content()) else { return false };
        let table = match table {
            Some(open) if open.holds_events() => open,
            _ => table.insert(Self::described_events(subject.clone(), reading)),
        };
        let names_object = cells.printed("OBJECT").or(cells.printed("KIND")).is_some();
        let object = event::from_cells(&cells, table.subject.as_ref().filter(|_| !names_object), &reading.hint);
        table.add(Row { kind: table.kind.clone(), object }, line.range.clone(), reading);
        true
    }
}

pub fn is_event_row(line: &Line) -> bool {
    loose_event::cells(line.content()).is_some()
}
