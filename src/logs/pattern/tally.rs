//! Counts records by their pattern, in bounded memory.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::logs::level::Level;

/// A pattern, with whatever else its reader keeps about it.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Counted<T> {
    pub pattern: Box<str>,
    /// The gravest of its records.
    pub level: Option<Level>,
    pub count: u64,
    pub detail: T,
}

/// When it is full, the rarer half makes room, so a pattern that is common is listed however late it begins.
#[derive(Clone)]
pub struct Tally<T> {
    places: FxHashMap<Box<str>, usize>,
    counted: Vec<Counted<T>>,
    capacity: usize,
    unlisted: u64,
}

/// The outcome of a [`Tally`].
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Patterns<T> {
    /// Commonest first.
    pub listed: Vec<Counted<T>>,
    /// The records of patterns that had to make room. Unless it is 0, a listed count is the least that it can be.
    pub unlisted: u64,
}

impl<T> Default for Patterns<T> {
    fn default() -> Self {
        Self { listed: Vec::new(), unlisted: 0 }
    }
}

impl<T> Tally<T> {
    pub fn new(capacity: usize) -> Self {
        Self { places: FxHashMap::default(), counted: Vec::new(), capacity, unlisted: 0 }
    }

    /// Counts one record, and gives the pattern's detail, which `first` makes for a new one.
    pub fn add(&mut self, pattern: &str, level: Option<Level>, first: impl FnOnce() -> T) -> &mut T {
        let place = self.places.get(pattern).copied().unwrap_or_else(|| {
            if self.counted.len() >= self.capacity {
                self.make_room();
            }
            self.places.insert(pattern.into(), self.counted.len());
            self.counted.push(Counted { pattern: pattern.into(), level, count: 0, detail: first() });
            self.counted.len() - 1
        });
        let counted = &mut self.counted[place];
        counted.count += 1;
        counted.level = counted.level.max(level);
        &mut counted.detail
    }

    fn make_room(&mut self) {
        self.counted.sort_by_key(|counted| Reverse((counted.count, counted.level)));
        self.unlisted += self.counted.drain(self.capacity / 2..).map(|counted| counted.count).sum::<u64>();
        self.places =
            self.counted.iter().enumerate().map(|(place, counted)| (counted.pattern.clone(), place)).collect();
    }

    pub fn finish(mut self) -> Patterns<T> {
        self.counted.sort_by(|one, other| other.count.cmp(&one.count).then_with(|| one.pattern.cmp(&other.pattern)));
        self.counted.shrink_to_fit();
        Patterns { listed: self.counted, unlisted: self.unlisted }
    }
}
