//! One pass over all that a filter lets through, a step at a time, so that a screen stays alive meanwhile.
//!
//! It keeps no lines. It counts them between boundaries that are known beforehand, the starts of all stretches, and
//! notes which stretches had any. A row is then found by those counts, however many lines there are.

use std::io;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::page::Candidate;
use super::patterns::Counter;
use super::reading::{self, Passed, Visitor};
use super::{Filter, Page, PageSize, PatternChoice, PatternSummary, Position, Sources, Stream};
use crate::logs::level::{Level, LevelCounts};
use crate::logs::pattern::{self, Patterns};
use crate::model::time::Time;

const MOST_PATTERNS: usize = 20_000;

pub struct Survey {
    pub filter: Filter,
    /// In the order in which they are read.
    candidates: Vec<Candidate>,
    read: usize,
    pub bytes_read: u64,
    pub bytes: u64,
    found: Found,
}

/// What has passed so far.
struct Found {
    /// The stretches that had lines, each with the first and the last of those.
    stretches: Vec<Candidate>,
    /// In order. Each has the number of rows from it up to the next.
    boundaries: Vec<(Position, u64)>,
    lines: u64,
    /// The start of each bin, and the end of the last.
    edges: Vec<Time>,
    bins: Vec<LevelCounts>,
    sources: Sources,
    patterns: Option<Counter>,
}

/// Some rows, and some before and after them.
pub struct Window {
    pub positions: Range<Position>,
    /// How many rows in it come before the wanted ones.
    pub surplus: u64,
}

impl Survey {
    /// How many bins make one step of a pattern's trend.
    pub const BINS_IN_A_STEP: usize = 3;

    /// `edges` are the start of each bin of the histogram, and the end of the last.
    pub fn new(stream: &Stream, filter: Filter, edges: Vec<Time>) -> Self {
        let mut candidates = stream.candidates(&filter);
        // The errors of a long pass are known early. Otherwise the store is read from its start to its end.
        candidates.sort_by_key(|candidate| {
            let log = &stream.logs[candidate.log()];
            (log.is_packed(), candidate.stretch(stream).gravest < Level::Error, log.origin.file)
        });
        let mut survey = Self::among(stream, filter, candidates, edges);
        survey.found.patterns = Some(Counter::new(MOST_PATTERNS));
        survey
    }

    fn among(stream: &Stream, filter: Filter, candidates: Vec<Candidate>, edges: Vec<Time>) -> Self {
        let starts = candidates.iter().map(|candidate| candidate.least).chain([Position::START]);
        let mut boundaries = Vec::from_iter(starts.map(|start| (start, 0)));
        boundaries.sort_unstable();
        let found = Found {
            stretches: Vec::new(),
            boundaries,
            lines: 0,
            bins: vec![LevelCounts::default(); edges.len().saturating_sub(1)],
            edges,
            sources: Sources::default(),
            patterns: None,
        };
        let bytes = candidates.iter().map(|candidate| candidate.length(stream)).sum();
        Self { filter, candidates, read: 0, bytes_read: 0, bytes, found }
    }

    /// A survey of what this complete one found of the `chosen` pattern, or else of all but the `hidden` ones.
    pub fn narrowed(&self, stream: &Stream, all: &Patterns<PatternSummary>, chosen: &str, hidden: &[String]) -> Self {
        let mut candidates = self.found.stretches.clone();
        let choice = if chosen.is_empty() {
            PatternChoice::Except(hidden.iter().flat_map(|pattern| members(all, pattern)).collect())
        } else {
            let members = members(all, chosen);
            let has_member = |own: &PatternSummary| own.members.iter().any(|member| members.contains(member));
            let summaries = all.listed.iter().map(|counted| &counted.detail).filter(|own| has_member(own));
            let logs: FxHashSet<usize> = summaries.flat_map(|own| own.sources.logs()).collect();
            candidates.retain(|candidate| all.unlisted > 0 || logs.contains(&candidate.log()));
            PatternChoice::Only(members)
        };
        let filter = Filter { patterns: Some(choice), ..self.filter.clone() };
        Self::among(stream, filter, candidates, self.found.edges.clone())
    }

    pub fn is_complete(&self) -> bool {
        self.read == self.candidates.len()
    }

    /// Reads about so many more bytes. Packed logs take one step together, as each step would unpack from the start.
    pub fn advance(&mut self, stream: &Stream, bytes: u64) -> io::Result<()> {
        let (first, goal) = (self.read, self.bytes_read.saturating_add(bytes));
        let is_packed = |candidate: &Candidate| stream.logs[candidate.log()].is_packed();
        let are_packed = self.candidates.get(first).is_some_and(is_packed);
        while let Some(candidate) = self.candidates.get(self.read)
            && (are_packed || (self.bytes_read < goal && !is_packed(candidate)))
        {
            self.bytes_read += candidate.length(stream);
            self.read += 1;
        }
        reading::read(stream, &self.candidates[first..self.read], &self.filter, &mut self.found)
    }

    /// Makes room among the rows for something that is no line.
    pub fn add_row(&mut self, position: Position) {
        self.found.count(position);
    }

    pub fn lines(&self) -> u64 {
        self.found.lines
    }

    pub fn edges(&self) -> &[Time] {
        &self.found.edges
    }

    pub fn bins(&self) -> &[LevelCounts] {
        &self.found.bins
    }

    pub fn sources(&self) -> &Sources {
        &self.found.sources
    }

    /// Of what has been read so far. A narrowed survey counts none.
    pub fn patterns(&self) -> Patterns<PatternSummary> {
        self.found.patterns.clone().map(Counter::finish).unwrap_or_default()
    }

    pub fn window(&self, rows: Range<u64>) -> Window {
        let mut window = Window { positions: Position::START..Position::END, surplus: rows.start };
        let mut before = 0;
        for (boundary, count) in &self.found.boundaries {
            if before >= rows.end {
                window.positions.end = *boundary;
                break;
            }
            if before <= rows.start {
                window.positions.start = *boundary;
                window.surplus = rows.start - before;
            }
            before += count;
        }
        window
    }

    /// The first of the lines that were found between two positions.
    pub fn page(&self, stream: &Stream, positions: Range<Position>, size: PageSize) -> io::Result<Page> {
        stream.page_among(&self.found.stretches, &self.filter, positions, size)
    }
}

/// The patterns of single records that a listed one stands for. A link may name one that another list had joined.
fn members(all: &Patterns<PatternSummary>, wanted: &str) -> FxHashSet<Box<str>> {
    if let Some(listed) = all.listed.iter().find(|counted| *counted.pattern == *wanted) {
        return listed.detail.members.iter().cloned().collect();
    }
    let narrow = all.listed.iter().flat_map(|counted| &counted.detail.members);
    narrow.filter(|member| pattern::covers(wanted, member)).cloned().chain([wanted.into()]).collect()
}

impl Found {
    fn count(&mut self, position: Position) {
        let passed = self.boundaries.partition_point(|(boundary, _)| *boundary <= position);
        self.boundaries[passed.saturating_sub(1)].1 += 1;
    }

    fn note_stretch(&mut self, candidate: &Candidate, position: Position) {
        match self.stretches.last_mut().filter(|last| last.is_same_stretch(candidate)) {
            Some(last) => (last.least, last.greatest) = (last.least.min(position), last.greatest.max(position)),
            None => {
                let mut first = *candidate;
                (first.least, first.greatest) = (position, position);
                self.stretches.push(first);
            }
        }
    }

    fn bin_at(&self, time: Time) -> Option<usize> {
        self.edges.partition_point(|edge| *edge <= time).checked_sub(1).filter(|bin| *bin < self.bins.len())
    }
}

impl Visitor for Found {
    fn visit(&mut self, passed: &Passed) {
        for line in passed.lines {
            let position = passed.candidate.position(passed.time, line.spot.line);
            self.count(position);
            self.note_stretch(passed.candidate, position);
        }
        self.lines += passed.lines.len() as u64;
        self.sources.add(passed.candidate.log(), passed.node, 1);
        let bin = passed.time.and_then(|time| self.bin_at(time));
        if let Some(bin) = bin {
            self.bins[bin].add(passed.record.level);
        }
        if let Some(counter) = &mut self.patterns {
            let summary = counter.add(passed);
            if let Some(bin) = bin {
                summary.add_to_trend(bin / Survey::BINS_IN_A_STEP, 1);
            }
        }
    }
}
