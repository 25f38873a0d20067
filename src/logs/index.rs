//! A sparse index of a log: where the records of a time are to be found.

use serde::{Deserialize, Serialize};

use super::level::Level;
use super::record::Record;
use super::scanner::Checkpoint;
use super::stamp::Span;

/// How long a stretch is at first. A merged view reads one of each log to show anything, so they are short.
const SHORTEST_STRETCH: u64 = 16 << 10;
/// With more stretches than this, neighbours are joined.
const MOST_STRETCHES: usize = 4096;

/// Whole records that follow one another. A scanner can start at any stretch.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub start: Checkpoint,
    pub end: u64,
    /// The earliest and the latest of its records, which need not be in order. `None` before a log's first time.
    pub span: Option<Span>,
    /// The level of its gravest record, where one without a level ranks as info.
    pub gravest: Level,
}

impl Stretch {
    /// A stretch keeps to records without a time, without a year, or with both, so that its span holds for any year.
    fn can_join(&self, next: &Self) -> bool {
        let has_year = |stretch: &Self| stretch.span.map(|span| span.first.dated().is_some());
        has_year(self) == has_year(next)
    }

    fn join(&mut self, next: &Self) {
        self.end = next.end;
        self.span = Span::union(self.span, next.span);
        self.gravest = self.gravest.max(next.gravest);
    }

    fn length(&self) -> u64 {
        self.end - self.start.spot.offset
    }
}

#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Index {
    stretches: Vec<Stretch>,
    stretch_bytes: u64,
}

impl Default for Index {
    fn default() -> Self {
        Self { stretches: Vec::new(), stretch_bytes: SHORTEST_STRETCH }
    }
}

impl Index {
    /// In the order of the log, all of which they cover.
    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    pub(super) fn add(&mut self, record: &Record, start: Checkpoint) {
        let gravest = record.level.unwrap_or(Level::Info);
        let next = Stretch { start, end: record.end, span: record.stamp.map(Span::at), gravest };
        match self.stretches.last_mut() {
            Some(last) if last.length() < self.stretch_bytes && last.can_join(&next) => last.join(&next),
            _ => self.stretches.push(next),
        }
        if self.stretches.len() > MOST_STRETCHES {
            self.coarsen();
        }
    }

    fn coarsen(&mut self) {
        self.stretch_bytes = self.stretch_bytes.saturating_mul(2);
        self.stretches.dedup_by(|next, last| {
            let joins = last.length() < self.stretch_bytes && last.can_join(next);
            if joins {
                last.join(next);
            }
            joins
        });
    }
}
