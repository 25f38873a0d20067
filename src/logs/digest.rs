//! What one pass over a log keeps of it. Its size is bounded, whatever the log holds.

use std::collections::VecDeque;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ansible::{self, FailedTask};
use super::election::{self, Election};
use super::histogram::Histogram;
use super::index::Index;
use super::level::{self, Level, LevelCounts};
use super::line::{Line, journal_end};
use super::mention;
use super::pattern::{Masker, Patterns, Tally};
use super::record::{Record, Spot};
use super::scanner::{Checkpoint, Scanner, Sink};
use super::split::RawLine;
use super::stamp::{Calendar, Span, Stamp};
use crate::model::limits;
use crate::model::time::Time;

pub const LAST_RECORDS: usize = 32;
pub const LAST_ERRORS: usize = 8;
pub const MOST_PATTERNS: usize = 512;
/// Pods, and hosts, that are listed for one journal.
pub const MOST_NAMES: usize = 4096;
/// A day by the minute for a log, and four hours for each of its patterns.
const LOG_BUCKETS: usize = 1440;
const PATTERN_BUCKETS: usize = 240;

/// When and where a pattern occurs in one log.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Occurrences {
    pub span: Option<Span>,
    pub minutes: Histogram,
    /// Its first record.
    pub example: Spot,
}

/// The pods or the hosts that a journal names.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Names {
    /// The number of lines for each name. A pod's is `namespace/name`.
    pub lines: FxHashMap<Box<str>, u64>,
    /// The lines whose name found no room. Unless it is 0, a name that is not listed may still occur.
    pub unlisted: u64,
}

impl Names {
    fn add(&mut self, name: &str) {
        if let Some(lines) = self.lines.get_mut(name) {
            *lines += 1;
        } else if self.lines.len() < MOST_NAMES {
            self.lines.insert(name.into(), 1);
        } else {
            self.unlisted += 1;
        }
    }
}

/// Offsets count from the log's first byte. Counts are of records, unless they say lines.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Digest {
    pub bytes: u64,
    pub lines: u64,
    pub levels: LevelCounts,
    pub span: Option<Span>,
    pub minutes: Histogram,
    /// Of warnings and worse. Those of other records take a pass of their own.
    pub patterns: Patterns<Occurrences>,
    /// Oldest first.
    pub last_records: Vec<Record>,
    /// The last errors and worse, however much followed them. Oldest first.
    pub last_errors: Vec<Record>,
    /// Where it is the output of an Ansible run that failed.
    pub failed_task: Option<FailedTask>,
    /// The last that an etcd member tells of, oldest first.
    pub elections: VecDeque<Election>,
    pub pods: Names,
    pub hosts: Names,
    pub index: Index,
    /// The latest stamp that lacks a year, and a time with one that the log tells.
    last_without_year: Option<Stamp>,
    own_date: Option<Time>,
}

impl Default for Digest {
    fn default() -> Self {
        Self {
            bytes: 0,
            lines: 0,
            levels: LevelCounts::default(),
            span: None,
            minutes: Histogram::new(LOG_BUCKETS),
            patterns: Patterns::default(),
            last_records: Vec::new(),
            last_errors: Vec::new(),
            failed_task: None,
            elections: VecDeque::new(),
            pods: Names::default(),
            hosts: Names::default(),
            index: Index::default(),
            last_without_year: None,
            own_date: None,
        }
    }
}

impl Digest {
    /// For text that is at hand whole.
    pub fn of(text: &[u8]) -> Self {
        let mut digester = Digester::default();
        digester.feed(text);
        digester.finish()
    }

    /// The latest time that the log tells with its year.
    pub fn own_date(&self) -> Option<Time> {
        self.own_date
    }

    /// Turns this log's stamps into times. A missing year is taken from its capture, else from its other lines.
    pub fn calendar(&self, capture: Option<Time>) -> Calendar {
        match (self.last_without_year, capture.or(self.own_date)) {
            (Some(last), Some(reference)) => Calendar::new(last, reference),
            _ => Calendar::default(),
        }
    }
}

/// Makes a [`Digest`] from chunks of any size. As a writer it never fails.
pub struct Digester {
    scanner: Scanner,
    summary: Summary,
}

impl Default for Digester {
    fn default() -> Self {
        let summary = Summary {
            digest: Digest::default(),
            masker: Masker::default(),
            patterns: Tally::new(MOST_PATTERNS),
            last_records: VecDeque::new(),
            last_errors: VecDeque::new(),
            ansible: ansible::Run::default(),
            pod_name: String::new(),
        };
        Self { scanner: Scanner::new(Checkpoint::default(), limits::LINE_BYTES), summary }
    }
}

impl Digester {
    pub fn feed(&mut self, chunk: &[u8]) {
        self.scanner.feed(chunk, &mut self.summary);
    }

    pub fn finish(mut self) -> Digest {
        self.scanner.finish(&mut self.summary);
        let Summary { digest, patterns, last_records, last_errors, ansible, .. } = self.summary;
        // A clone has no spare capacity, as a buffer that was used again has.
        let last_records = last_records.iter().cloned().collect();
        Digest {
            patterns: patterns.finish(),
            last_records,
            last_errors: last_errors.into(),
            failed_task: ansible.finish(),
            ..digest
        }
    }
}

impl Write for Digester {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.feed(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Summary {
    digest: Digest,
    masker: Masker,
    patterns: Tally<Occurrences>,
    last_records: VecDeque<Record>,
    last_errors: VecDeque<Record>,
    ansible: ansible::Run,
    pod_name: String,
}

impl Summary {
    fn count_pattern(&mut self, record: &Record) {
        let first = || Occurrences { span: None, minutes: Histogram::new(PATTERN_BUCKETS), example: record.start };
        let occurrences = self.patterns.add(self.masker.pattern(record), record.level, first);
        if let Some(stamp) = record.stamp {
            occurrences.span = Span::union(occurrences.span, Some(Span::at(stamp)));
            occurrences.minutes.add(stamp, record.level);
        }
    }

    fn count_time(&mut self, stamp: Stamp, level: Option<Level>) {
        let digest = &mut self.digest;
        digest.span = Span::union(digest.span, Some(Span::at(stamp)));
        digest.minutes.add(stamp, level);
        match stamp.dated() {
            Some(time) => digest.own_date = digest.own_date.max(Some(time)),
            None => digest.last_without_year = digest.last_without_year.max(Some(stamp)),
        }
    }
}

impl Sink for Summary {
    fn line(&mut self, raw: &RawLine, line: &Line) {
        if line.host.is_empty() {
            self.ansible.read(raw, line.content);
            if let Some(end) = journal_end(line.content) {
                self.digest.own_date = self.digest.own_date.max(end.time());
            }
            return;
        }
        if let Ok(host) = std::str::from_utf8(line.host)
            && host.len() <= mention::LONGEST_NAME
        {
            self.digest.hosts.add(host);
        }
        if let Some(mention) = mention::pod(line.content) {
            self.pod_name.clear();
            self.pod_name.extend([mention.namespace, "/", mention.pod]);
            self.digest.pods.add(&self.pod_name);
        }
        // A program may write the year that its journal leaves out.
        self.digest.own_date = self.digest.own_date.max(line.written.and_then(|date| date.time()));
    }

    fn record(&mut self, record: &mut Record, start: Checkpoint) {
        self.digest.bytes = record.end;
        self.digest.lines += record.lines;
        self.digest.levels.add(record.level);
        self.digest.index.add(record, start);
        if let Some(stamp) = record.stamp {
            self.count_time(stamp, record.level);
        }
        election::note(record, &mut self.digest.elections);
        if level::reaches(record.level, Level::Warning) {
            self.count_pattern(record);
        }
        if level::reaches(record.level, Level::Error) {
            if self.last_errors.len() == LAST_ERRORS {
                self.last_errors.pop_front();
            }
            self.last_errors.push_back(record.clone());
        }
        let oldest = if self.last_records.len() == LAST_RECORDS { self.last_records.pop_front() } else { None };
        self.last_records.push_back(std::mem::replace(record, oldest.unwrap_or_default()));
    }
}
