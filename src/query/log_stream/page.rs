//! One page of the stream.
//!
//! A log need not be in order: a must-gather joins the journals of several nodes in one file. So a page is not a merge
//! of heads. It is the nearest lines from a position on, chosen from all the stretches that might hold any.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::reading::{self, Passed, Visitor};
use super::{Filter, Stream};
use crate::logs::index::Stretch;
use crate::logs::level::Level;
use crate::model::time::Time;

/// A place in the stream. Lines of one millisecond stay in the order of their logs, and of their files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Position {
    /// Lines before a log's first time sort with that time, and a log without times comes last.
    time: Time,
    log: usize,
    line: u64,
}

impl Position {
    pub const START: Self = Self { time: Time::MIN, log: 0, line: 0 };
    pub const END: Self = Self { time: Time::MAX, log: usize::MAX, line: u64::MAX };

    /// After the lines of a time, for something else that is shown among them. `number` tells those apart.
    pub fn after(time: Time, number: u64) -> Self {
        Self { time, log: usize::MAX, line: number }
    }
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

impl StreamLine {
    /// Whose line it is: `namespace/pod/container`, a node or a file.
    pub fn source(&self, stream: &Stream) -> String {
        let log = &stream.logs[self.log];
        let owner = &log.owner;
        match (&*owner.pod, &*self.node) {
            ("", "") => log.path.clone(),
            ("", node) => node.into(),
            _ => [&owner.namespace, &owner.pod, &owner.container].into_iter().filter(|part| !part.is_empty()).join("/"),
        }
    }

    /// The text without its prefix. Of a journal's, the last word stays: it tells the program from others.
    pub fn content(&self) -> &str {
        let prefix = self.text[..self.content_at].trim_end();
        let program_at = prefix.ends_with(':').then(|| prefix.rfind(' ').map_or(0, |blank| blank + 1));
        &self.text[program_at.unwrap_or(self.content_at)..]
    }
}

#[derive(Debug)]
pub struct Page {
    /// Earliest first.
    pub lines: Vec<StreamLine>,
    /// Where the next page starts, unless this is the last.
    pub next: Option<Position>,
}

/// A stretch of a log, with the least and the greatest position that its lines can have.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    stretch: usize,
    /// The time by which the log's lines without one are sorted.
    fallback: Time,
    pub least: Position,
    pub greatest: Position,
}

impl Candidate {
    pub fn log(&self) -> usize {
        self.least.log
    }

    pub fn stretch<'a>(&self, stream: &'a Stream) -> &'a Stretch {
        &stream.logs[self.log()].digest.index.stretches()[self.stretch]
    }

    pub fn is_same_stretch(&self, other: &Self) -> bool {
        (self.log(), self.stretch) == (other.log(), other.stretch)
    }

    /// In its log.
    pub fn bytes(&self, stream: &Stream) -> Range<u64> {
        let stretch = self.stretch(stream);
        stretch.start.spot.offset..stretch.end
    }

    pub fn length(&self, stream: &Stream) -> u64 {
        let bytes = self.bytes(stream);
        bytes.end - bytes.start
    }

    pub fn position(&self, time: Option<Time>, line: u64) -> Position {
        Position { time: time.unwrap_or(self.fallback), log: self.log(), line }
    }
}

impl Stream {
    /// The first lines that pass `filter`, from a position on.
    pub fn page(&self, filter: &Filter, from: Position, size: PageSize) -> io::Result<Page> {
        let mut candidates = self.candidates(filter);
        // The page then fills with the first few, and the rest need not be read.
        candidates.sort_unstable_by_key(|candidate| candidate.least);
        self.page_among(&candidates, filter, from..Position::END, size)
    }

    pub(super) fn page_among(
        &self,
        candidates: &[Candidate],
        filter: &Filter,
        open: Range<Position>,
        size: PageSize,
    ) -> io::Result<Page> {
        let end = open.end;
        let mut choice = Choice { stream: self, open, size, lines: BTreeMap::new(), bytes: 0 };
        reading::read(self, candidates, filter, &mut choice)?;
        Ok(Page { lines: choice.lines.into_values().collect(), next: Some(choice.open.end).filter(|cut| *cut < end) })
    }

    pub(super) fn candidates(&self, filter: &Filter) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (index, log) in self.logs.iter().enumerate().filter(|(_, log)| filter.may_keep_log(self, log)) {
            let fallback = log.span().map_or(Time::MAX, |(first, _)| first);
            let time = |stamp: Option<_>| stamp.and_then(|stamp| log.calendar.time(stamp)).unwrap_or(fallback);
            let stretches = log.digest.index.stretches();
            for (place, stretch) in stretches.iter().enumerate() {
                if !filter.may_keep_stretch(log, stretch) {
                    continue;
                }
                let end_line = stretches.get(place + 1).map_or(u64::MAX, |next| next.start.spot.line);
                let (first, last) = (stretch.span.map(|span| span.first), stretch.span.map(|span| span.last));
                candidates.push(Candidate {
                    stretch: place,
                    fallback,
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
    /// It ends at the nearest line that found no room. Nothing beyond that may enter, or the page would have a gap.
    open: Range<Position>,
    size: PageSize,
    lines: BTreeMap<Position, StreamLine>,
    bytes: usize,
}

impl Choice<'_> {
    /// Whether any position from `least` to `greatest` could still enter the page.
    fn is_open_between(&self, least: Position, greatest: Position) -> bool {
        greatest >= self.open.start && least < self.open.end
    }

    fn insert(&mut self, line: StreamLine) {
        self.bytes += line.text.len();
        self.lines.insert(line.position, line);
        while self.lines.len() > 1 && (self.lines.len() > self.size.lines || self.bytes > self.size.bytes) {
            if let Some((position, line)) = self.lines.pop_last() {
                self.bytes -= line.text.len();
                self.open.end = position;
            }
        }
    }
}

impl Visitor for Choice<'_> {
    fn wants_stretch(&self, candidate: &Candidate) -> bool {
        self.is_open_between(candidate.least, candidate.greatest)
    }

    fn wants_time(&self, candidate: &Candidate, time: Option<Time>) -> bool {
        self.is_open_between(candidate.position(time, 0), candidate.position(time, u64::MAX))
    }

    fn visit(&mut self, passed: &Passed) {
        let log = &self.stream.logs[passed.candidate.log()];
        let pattern = Rc::<str>::from(passed.pattern);
        for line in passed.lines {
            let position = passed.candidate.position(passed.time, line.spot.line);
            if !self.open.contains(&position) {
                continue;
            }
            let (prefix, content) = line.text.split_at(line.content_at);
            let prefix = String::from_utf8_lossy(prefix);
            self.insert(StreamLine {
                position,
                log: position.log,
                line: log.lines_before + line.spot.line,
                offset: log.origin.start + line.spot.offset,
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
