//! The patterns of the records that pass a filter.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use super::reading::{self, Passed, Visitor};
use super::{Filter, Stream};
use crate::logs::pattern::{self, Counted, Patterns, Tally};
use crate::model::time::Time;

const MOST_PATTERNS: usize = 50_000;

/// Numbers of records by the log's index in [`Stream::logs`] and by node, since one journal may be of several.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Sources(Vec<(usize, Box<str>, u64)>);

impl Sources {
    pub(super) fn add(&mut self, log: usize, node: &str, records: u64) {
        match self.0.binary_search_by(|(own_log, own_node, _)| (*own_log, &**own_node).cmp(&(log, node))) {
            Ok(at) => self.0[at].2 += records,
            Err(at) => self.0.insert(at, (log, node.into(), records)),
        }
    }

    /// The records summed by a name of their log and node, busiest first. A source without one is left out.
    pub fn by_name(&self, name: impl Fn(usize, &str) -> Option<String>) -> Vec<(String, u64)> {
        let mut sums = BTreeMap::<String, u64>::new();
        for (log, node, records) in &self.0 {
            if let Some(name) = name(*log, node) {
                *sums.entry(name).or_default() += records;
            }
        }
        let mut ranked = Vec::from_iter(sums);
        ranked.sort_by_key(|(_, records)| Reverse(*records));
        ranked
    }

    pub(super) fn logs(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(log, ..)| *log)
    }
}

/// When and where a pattern occurs in the stream.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct PatternSummary {
    pub first: Option<Time>,
    pub last: Option<Time>,
    pub sources: Sources,
    /// The patterns of single records that it stands for. These are what a line has, and what a filter takes.
    pub members: Vec<Box<str>>,
    /// Its records over time, where a survey counted them. It ends with the last that is not 0.
    pub trend: Vec<u32>,
}

impl PatternSummary {
    pub(super) fn add_to_trend(&mut self, step: usize, records: u32) {
        if self.trend.len() <= step {
            self.trend.resize(step + 1, 0);
        }
        self.trend[step] = self.trend[step].saturating_add(records);
    }

    fn absorb(&mut self, other: Self) {
        self.first = self.first.into_iter().chain(other.first).min();
        self.last = self.last.max(other.last);
        self.members.extend(other.members);
        for (log, node, records) in other.sources.0 {
            self.sources.add(log, &node, records);
        }
        for (step, records) in other.trend.into_iter().enumerate() {
            self.add_to_trend(step, records);
        }
    }
}

impl Stream {
    /// A record counts once, however many of its lines pass.
    pub fn patterns(&self, filter: &Filter) -> io::Result<Patterns<PatternSummary>> {
        let mut counter = Counter::new(MOST_PATTERNS);
        reading::read(self, &self.candidates(filter), filter, &mut counter)?;
        Ok(counter.finish())
    }
}

#[derive(Clone)]
pub(super) struct Counter(Tally<PatternSummary>);

impl Counter {
    pub fn new(most_patterns: usize) -> Self {
        Self(Tally::new(most_patterns))
    }

    pub fn add(&mut self, passed: &Passed) -> &mut PatternSummary {
        let first = || PatternSummary { members: vec![passed.pattern.into()], ..PatternSummary::default() };
        let summary = self.0.add(passed.pattern, passed.record.level, first);
        summary.first = summary.first.into_iter().chain(passed.time).min();
        summary.last = summary.last.max(passed.time);
        summary.sources.add(passed.candidate.log(), passed.node, 1);
        summary
    }

    /// Joins the patterns that differ only in a name. Commonest first.
    pub fn finish(self) -> Patterns<PatternSummary> {
        let narrow = self.0.finish();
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
}

impl Visitor for Counter {
    fn visit(&mut self, passed: &Passed) {
        self.add(passed);
    }
}
