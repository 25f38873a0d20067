//! Opens the stretch of text that a link names.

use std::ops::Range;
use std::rc::Rc;

use super::{Engine, needle};
use crate::api::protocol::Packed;
use crate::api::view::{NotInDump, Place, TextQuery};
use crate::model::limits;
use crate::model::origin::Origin;
use crate::privacy::secrets;
use crate::query::log_stream::language;
use crate::screens::text::{OpenText, Setting};

/// How many texts stay open, so that going back to one does not scan it again.
const KEPT_OPEN: usize = 3;

/// A text, and the query that it was opened for.
pub(super) struct Opened {
    query: TextQuery,
    text: Rc<OpenText>,
}

impl Engine {
    /// A place from a link, with the position, name and title that its file has in this dump.
    pub fn resolve(&self, place: &Place) -> Result<Place, NotInDump> {
        self.analysis.resolve(place)
    }

    /// Fails with the archive member that must first be unpacked again, or with `None` where the dump has no such text.
    pub fn open_text(&self, query: &TextQuery) -> Result<Rc<OpenText>, Option<Packed>> {
        if let Some(known) = self.opened.borrow().iter().find(|opened| opened.query == *query) {
            return Ok(known.text.clone());
        }
        let mut place = self.resolve(&query.place).map_err(|NotInDump| None)?;
        let origin = place.text;
        let bytes = self.bytes(origin)?;
        place.focus = self.exact_focus(&place);
        let first_line = if place.is_log { 1 } else { self.texts[origin.file].line_at(origin.start).unwrap_or(1) };
        let setting = Setting {
            first_line,
            hidden: self.hidden_ranges(origin),
            found_by: language::sought(&self.analysis, &query.found_by),
            capture: self.analysis.dump.captured().filter(|time| *time > 0),
        };
        let text = Rc::new(OpenText::new(TextQuery { place, ..query.clone() }, bytes, setting));

        let mut opened = self.opened.borrow_mut();
        opened.insert(0, Opened { query: query.clone(), text: text.clone() });
        opened.truncate(KEPT_OPEN);
        Ok(text)
    }

    /// The ranges of a file, around a stretch of it, that may hold the values of Secrets.
    pub(super) fn hidden_ranges(&self, origin: Origin) -> Vec<Range<u64>> {
        let read = |range: Range<u64>| self.read(Origin { start: range.start, end: range.end, ..origin });
        secrets::hidden_ranges(&self.analysis.dump.files[origin.file], &origin.range(), &read)
    }

    /// Narrows a place's focus to the line of its field or needle. Where that is not found, it is the record's start.
    fn exact_focus(&self, place: &Place) -> Option<(u64, u64)> {
        if place.field.is_none() && place.needle.is_empty() {
            return place.focus;
        }
        let record = place.focus.map_or(place.text, |(start, end)| Origin { start, end, ..place.text });
        let line = match &place.field {
            Some(field) => self.locate(record, field),
            None => self.locate_needle(record, &place.needle),
        };
        Some(line.map_or((record.start, record.start.saturating_add(1)), |line| (line.start, line.end)))
    }

    fn locate_needle(&self, record: Origin, words: &str) -> Option<Range<u64>> {
        let end = record.end.min(record.start.saturating_add(limits::OBJECT_BYTES as u64));
        let at = record.start + needle::find(&self.read(Origin { end, ..record }), words)? as u64;
        Some(at..at + 1)
    }

    /// Empty where the bytes cannot be read, which the viewer reports when it reads them itself.
    fn read(&self, origin: Origin) -> Vec<u8> {
        self.bytes(origin).ok().and_then(|part| part.to_vec().ok()).unwrap_or_default()
    }
}
