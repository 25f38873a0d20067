//! Finds the line of the user's text that holds one field of a record.

use std::ops::Range;

use super::Engine;
use crate::model::origin::Origin;
use crate::model::path::{FieldPath, Segment};

impl Engine {
    /// The bytes of the line that holds a field of the record at `origin`, by the first mention of the field's last key.
    pub fn locate(&self, origin: Origin, field: &FieldPath) -> Option<Range<u64>> {
        let key = field.segments().iter().rev().find_map(|segment| match segment {
            Segment::Key(key) => Some(key),
            Segment::Index(_) => None,
        })?;
        let text = self.bytes(origin).ok()?.to_vec().ok()?;
        let at = super::needle::find(&text, key)?;
        let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |line_break| line_break + 1);
        let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
        Some(origin.start + start as u64..origin.start + end as u64)
    }
}
