//! The patterns of the records that pass a filter.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use super::reading::{self, Passed, Visitor};
use super::{Filter, Stream};
use crate::logs::pattern::{self, Counted, Patterns, Tally};
use crate::logs::record::Spot;
use crate::model::time::Time;

const MOST_PATTERNS: usize = 50_000;

/// When and where a pattern occurs in the stream.
#[derive(Clone, PartialEq, Debug)]
pub struct PatternSummary {
    pub first: Option<Time>,
    pub last: Option<Time>,
    /// The number of records by the log's index in [`Stream::logs`] and by node, since one journal may be of several.
    pub sources: BTreeMap<usize, BTreeMap<String, u64>>,
    /// The patterns of single records that it stands for. These are what a line has, and what a filter takes.
    pub members: Vec<Box<str>>,
    /// One of its records: the log, and the place in that log.
    pub example: (usize, Spot),
}

impl Stream {
    /// A record counts once, however many of its lines pass.
    pub fn patterns(&self, filter: &Filter) -> io::Result<Patterns<PatternSummary>> {
        let mut counter = Counter { tally: Tally::new(MOST_PATTERNS), log: 0 };
        for (index, log) in self.logs.iter().enumerate().filter(|(_, log)| filter.may_keep_log(log)) {
            counter.log = index;
            for stretch in log.digest.index.stretches() {
                if filter.may_keep_stretch(log, stretch) {
                    reading::read(self, log, stretch, filter, &mut counter)?;
                }
            }
        }
        Ok(join_widened(counter.tally.finish()))
    }
}

fn join_widened(narrow: Patterns<PatternSummary>) -> Patterns<PatternSummary> {
    let widened = pattern::widen(narrow.listed.iter().map(|counted| &*counted.pattern));
    let mut joined = BTreeMap::<String, Counted<PatternSummary>>::new();
    for (pattern, member) in widened.into_iter().zip(narrow.listed) {
        let Some(counted) = joined.get_mut(&pattern) else {
            joined.insert(pattern.clone(), Counted { pattern: pattern.into(), ..member });
            continue;
        };
        counted.count += member.count;
        counted.level = counted.level.max(member.level);
        counted.detail.absorb(member.detail);
    }
    let mut listed: Vec<_> = joined.into_values().collect();
    listed.sort_by_key(|counted| Reverse(counted.count));
    Patterns { listed, unlisted: narrow.unlisted }
}

impl PatternSummary {
    fn absorb(&mut self, other: Self) {
        self.first = self.first.into_iter().chain(other.first).min();
        self.last = self.last.max(other.last);
        self.members.extend(other.members);
        for (log, nodes) in other.sources {
            for (node, count) in nodes {
                *self.sources.entry(log).or_default().entry(node).or_default() += count;
            }
        }
    }
}

struct Counter {
    tally: Tally<PatternSummary>,
    log: usize,
}

impl Visitor for Counter {
    fn visit(&mut self, passed: &Passed) {
        let example = (self.log, passed.record.start);
        let first = || PatternSummary {
            first: None,
            last: None,
            sources: BTreeMap::new(),
            members: vec![passed.pattern.into()],
            example,
        };
        let summary = self.tally.add(passed.pattern, passed.record.level, first);
        summary.first = summary.first.into_iter().chain(passed.time).min();
        summary.last = summary.last.max(passed.time);
        let nodes = summary.sources.entry(self.log).or_default();
        match nodes.get_mut(passed.node) {
            Some(count) => *count += 1,
            None => drop(nodes.insert(passed.node.into(), 1)),
        }
    }
}
