//! One page of the stream.
//!
//! A log need not be in order: a must-gather joins the journals of several nodes in one file. So a page is not a merge
//! of heads. It is the nearest lines past a position, chosen from stretches in the order of their nearest time.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::reading::{self, Passed, Visitor};
use super::{Filter, Stream, StreamLog};
use crate::logs::index::Stretch;
use crate::logs::level::Level;
use crate::model::time::Time;

/// A place in the stream. Lines of one millisecond stay in the order of their logs, and of their files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Position {
    /// Lines before a log's first time sort with that time, and a log without times comes last.
    time: Time,
    log: usize,
    line: u64,
}

impl Position {
    /// Just before the lines of a time.
    pub fn before(time: Time) -> Self {
        Self { time, log: 0, line: 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Direction {
    Later,
    Earlier,
}

/// A page ends at whichever comes first, but holds at least one line.
#[derive(Clone, Copy, Debug)]
pub struct PageSize {
    pub lines: usize,
    pub bytes: usize,
}

/// One physical line. Its time, level and pattern are those of its record.
#[derive(Clone, PartialEq, Debug)]
pub struct StreamLine {
    pub position: Position,
    /// Its index in [`Stream::logs`].
    pub log: usize,
    /// In its file. Lines count from 1.
    pub line: u64,
    pub offset: u64,
    pub time: Option<Time>,
    pub level: Option<Level>,
    /// The log's pod, or the one that a journal's line names. Empty where there is none, as `node` may be.
    pub namespace: String,
    pub pod: String,
    pub node: String,
    /// One of the [`super::PatternSummary::members`].
    pub pattern: Rc<str>,
    /// The whole line, without colour codes.
    pub text: String,
    /// Where in `text` the program's own words start, after the prefix of a runtime.
    pub content_at: usize,
    /// How many bytes of a huge line are not in `text`.
    pub omitted: u64,
    /// Whether it goes on with a record that an earlier line began.
    pub continues: bool,
}

#[derive(Debug)]
pub struct Page {
    /// Earliest first, in either direction.
    pub lines: Vec<StreamLine>,
    /// Where the next page in the same direction starts, unless this is the last.
    pub next: Option<Position>,
}

/// A stretch, with the least and the greatest position that its lines can have.
struct Candidate<'a> {
    stretch: &'a Stretch,
    least: Position,
    greatest: Position,
}

/// The time by which lines without one are sorted.
fn fallback_time(log: &StreamLog) -> Time {
    log.digest.span.and_then(|span| log.calendar.time(span.first)).unwrap_or(Time::MAX)
}

impl Stream {
    /// The lines that pass `filter` and lie next to `from`, which is itself left out. `None` is the stream's near end.
    pub fn page(
        &self,
        filter: &Filter,
        from: Option<Position>,
        direction: Direction,
        size: PageSize,
    ) -> io::Result<Page> {
        let mut choice =
            Choice { from, direction, size, lines: BTreeMap::new(), bytes: 0, cut: None, log: 0, stream: self };
        let mut candidates = self.candidates(filter);
        candidates.retain(|candidate| choice.is_open_between(candidate.least, candidate.greatest));
        match direction {
            Direction::Later => candidates.sort_unstable_by_key(|candidate| candidate.least),
            Direction::Earlier => candidates.sort_unstable_by_key(|candidate| std::cmp::Reverse(candidate.greatest)),
        }
        for candidate in candidates {
            if !choice.is_open_between(candidate.least, candidate.greatest) {
                break;
            }
            choice.log = candidate.least.log;
            reading::read(self, &self.logs[choice.log], candidate.stretch, filter, &mut choice)?;
        }
        let farthest = match direction {
            Direction::Later => choice.lines.keys().next_back(),
            Direction::Earlier => choice.lines.keys().next(),
        };
        let next = choice.cut.and(farthest.copied());
        Ok(Page { lines: choice.lines.into_values().collect(), next })
    }

    fn candidates(&self, filter: &Filter) -> Vec<Candidate<'_>> {
        let mut candidates = Vec::new();
        for (index, log) in self.logs.iter().enumerate().filter(|(_, log)| filter.may_keep_log(log)) {
            let fallback = fallback_time(log);
            let time = |stamp: Option<_>| stamp.and_then(|stamp| log.calendar.time(stamp)).unwrap_or(fallback);
            let stretches = log.digest.index.stretches();
            for (place, stretch) in stretches.iter().enumerate() {
                if !filter.may_keep_stretch(log, stretch) {
                    continue;
                }
                let end_line = stretches.get(place + 1).map_or(u64::MAX, |next| next.start.spot.line);
                let (first, last) = (stretch.span.map(|span| span.first), stretch.span.map(|span| span.last));
                candidates.push(Candidate {
                    stretch,
                    least: Position { time: time(first), log: index, line: stretch.start.spot.line },
                    greatest: Position { time: time(last), log: index, line: end_line },
                });
            }
        }
        candidates
    }
}

/// The nearest lines so far.
struct Choice<'a> {
    stream: &'a Stream,
    from: Option<Position>,
    direction: Direction,
    size: PageSize,
    lines: BTreeMap<Position, StreamLine>,
    bytes: usize,
    /// The nearest line that found no room. Nothing beyond it may enter, or the page would have a gap.
    cut: Option<Position>,
    /// The log that is being read.
    log: usize,
}

impl Choice<'_> {
    /// Whether any position from `least` to `greatest` could still enter the page.
    fn is_open_between(&self, least: Position, greatest: Position) -> bool {
        let (lower, upper) = match self.direction {
            Direction::Later => (self.from, self.cut),
            Direction::Earlier => (self.cut, self.from),
        };
        lower.is_none_or(|lower| greatest > lower) && upper.is_none_or(|upper| least < upper)
    }

    fn position(&self, time: Option<Time>, line: u64) -> Position {
        Position { time: time.unwrap_or_else(|| fallback_time(&self.stream.logs[self.log])), log: self.log, line }
    }

    fn insert(&mut self, line: StreamLine) {
        self.bytes += line.text.len();
        self.lines.insert(line.position, line);
        while self.lines.len() > 1 && (self.lines.len() > self.size.lines || self.bytes > self.size.bytes) {
            let farthest = match self.direction {
                Direction::Later => self.lines.pop_last(),
                Direction::Earlier => self.lines.pop_first(),
            };
            if let Some((position, line)) = farthest {
                self.bytes -= line.text.len();
                self.cut = Some(position);
            }
        }
    }
}

impl Visitor for Choice<'_> {
    fn wants(&self, time: Option<Time>) -> bool {
        self.is_open_between(self.position(time, 0), self.position(time, u64::MAX))
    }

    fn visit(&mut self, passed: &Passed) {
        let log = &self.stream.logs[self.log];
        let pattern = Rc::<str>::from(passed.pattern);
        for line in passed.lines {
            let position = self.position(passed.time, line.spot.line);
            if !self.is_open_between(position, position) {
                continue;
            }
            let (prefix, content) = line.text.split_at(line.content_at);
            let prefix = String::from_utf8_lossy(prefix);
            self.insert(StreamLine {
                position,
                log: self.log,
                line: log.lines_before + line.spot.line,
                offset: log.offset + line.spot.offset,
                time: passed.time,
                level: passed.record.level,
                namespace: line.namespace.into(),
                pod: line.pod.into(),
                node: passed.node.into(),
                pattern: pattern.clone(),
                content_at: prefix.len(),
                text: [prefix, String::from_utf8_lossy(content)].concat(),
                omitted: line.omitted,
                continues: line.spot != passed.record.start,
            });
        }
    }
}
