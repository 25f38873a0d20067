//! `get` tables and event tables: aligned, misaligned, collapsed, or without a header.

mod collapsed;
mod event;
mod header;
mod headerless;
mod object;
mod splitter;
mod words;

use std::ops::Range;
use std::rc::Rc;

pub use event::Subject;
pub use header::Header;
pub use headerless::without_header;
use object::Identity;
use serde_json::Value as Json;
use splitter::Splitter;

use super::Reading;
use super::text::{Line, is_prompt};
use crate::kinds::printed::fields::set;
use crate::kinds::printed::table::Cells;
use crate::kinds::{self, Kind};
use crate::model::form::Form;
use crate::model::tree::Tree;

/// The most lines that one event's message is taken to have. Any more are counted as not understood.
const MESSAGE_LINES: usize = 60;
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

    fn holds_events(&self) -> bool {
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
        let kind = object::unknown_kind(&self.header);
        let splitter = Splitter::new(&self.header, &kind);
        if fits(&splitter) {
            self.kind = kind;
            self.splitter = splitter;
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

    /// Lines between two rows of events belong to the first one's message. Gives their number.
    pub fn read_continuation(&mut self, lines: &[Line], reading: &mut Reading) -> Option<usize> {
        if !self.holds_events() || self.rows == 0 {
            return None;
        }
        let mut within_table = lines.iter().take(MESSAGE_LINES).take_while(|line| !starts_other_output(line));
        let length = within_table.position(|line| self.splitter.split(&line.text).is_some())?;
        let continuation = lines.get(..length)?;
        let record = reading.file.records.last_mut()?;
        record.origin.end = continuation.last()?.range.end;
        let mut message = record.root().text_at("message").to_owned();
        for line in continuation {
            message.push('\n');
            message.push_str(line.content());
        }
        let mut event = record.root().to_json();
        set(&mut event, "message", message.trim_end());
        record.tree = Tree::from_json(&event);
        Some(length)
    }
}

fn starts_other_output(line: &Line) -> bool {
    is_prompt(line.content()) || Header::parse(&line.text).is_some() || line.content().starts_with("Name:")
}
