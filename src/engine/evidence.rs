//! Finds the line of the user's text that holds one field of a record.

use std::ops::Range;

use super::Engine;
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::read::locate;

/// Of a longer line, as in text that lost its breaks, only the field's own start is marked.
const LONGEST_LINE: usize = 2000;

impl Engine {
    /// The bytes of the line that holds a field of the record at `origin`. `None` where the text cannot be read again.
    pub fn locate(&self, origin: Origin, field: &FieldPath) -> Option<Range<u64>> {
        let records = &self.analysis.dump.files.get(origin.file)?.records;
        // Records are nearly always in the order of their text.
        let likely = records.get(records.partition_point(|record| record.origin.start < origin.start));
        let record = likely.into_iter().chain(records).find(|record| record.origin == origin)?;
        let text = self.bytes(origin).ok()?.to_vec().ok()?;
        let at = locate::field(&text, record, field);
        let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |line_break| line_break + 1);
        let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
        let line = if end - start > LONGEST_LINE { at..end.min(at + 1) } else { start..end };
        Some(origin.start + line.start as u64..origin.start + line.end as u64)
    }
}
