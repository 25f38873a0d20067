//! Counts by level and minute, in bounded memory.

use serde::{Deserialize, Serialize};

use super::level::{Level, LevelCounts};
use super::stamp::Stamp;
use crate::model::time::{MINUTE, Time};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Bucket {
    pub start: Stamp,
    pub counts: LevelCounts,
}

/// Only buckets that hold something are kept. Where there would be too many, their width doubles.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Histogram {
    width: Time,
    buckets: Vec<Bucket>,
    capacity: usize,
}

impl Histogram {
    pub fn new(capacity: usize) -> Self {
        // Stamps with a year and without never share a bucket.
        Self { width: MINUTE, buckets: Vec::new(), capacity: capacity.max(2) }
    }

    /// A minute, or a power of two of them.
    pub fn width(&self) -> Time {
        self.width
    }

    /// Oldest first.
    pub fn buckets(&self) -> &[Bucket] {
        &self.buckets
    }

    pub fn add(&mut self, stamp: Stamp, level: Option<Level>) {
        if let Some(last) = self.buckets.last_mut()
            && (0..self.width).contains(&(stamp.0 - last.start.0))
        {
            last.counts.add(level);
            return;
        }
        let start = Stamp(stamp.0 - stamp.0.rem_euclid(self.width));
        let at = self.buckets.binary_search_by_key(&start, |bucket| bucket.start).unwrap_or_else(|at| {
            self.buckets.insert(at, Bucket { start, counts: LevelCounts::default() });
            at
        });
        self.buckets[at].counts.add(level);
        while self.buckets.len() > self.capacity {
            self.widen();
        }
    }

    fn widen(&mut self) {
        self.width *= 2;
        for bucket in &mut self.buckets {
            bucket.start.0 -= bucket.start.0.rem_euclid(self.width);
        }
        self.buckets.dedup_by(|later, earlier| {
            let is_same = later.start == earlier.start;
            if is_same {
                earlier.counts.merge(&later.counts);
            }
            is_same
        });
    }
}
