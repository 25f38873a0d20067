//! Reads one stretch of a log again, and gives the records and lines that pass a filter.

use std::io;
use std::ops::Range;

use super::{Filter, Stream, StreamLog, unreadable};
use crate::logs::index::Stretch;
use crate::logs::line::Line;
use crate::logs::pattern::Masker;
use crate::logs::record::{Record, Spot};
use crate::logs::scanner::{Checkpoint, Scanner, Sink};
use crate::logs::split::RawLine;
use crate::logs::{colour, mention, store};
use crate::model::time::Time;

/// How much of one line is given. The number of bytes beyond that is told.
const LINE_BYTES: usize = 16 << 20;

/// A line that passed.
pub struct PassedLine<'a> {
    /// In its log.
    pub spot: Spot,
    /// Without colour codes.
    pub text: &'a [u8],
    /// Where the program's own text starts.
    pub content_at: usize,
    pub omitted: u64,
    pub namespace: &'a str,
    pub pod: &'a str,
}

/// A record of which at least one line passed.
pub struct Passed<'a> {
    pub record: &'a Record,
    pub time: Option<Time>,
    pub node: &'a str,
    pub pattern: &'a str,
    pub lines: &'a [PassedLine<'a>],
}

/// Takes what passes.
pub trait Visitor {
    /// Whether records of this time are of any use, asked before work is spent on them.
    fn wants(&self, _time: Option<Time>) -> bool {
        true
    }

    fn visit(&mut self, passed: &Passed);
}

pub fn read(
    stream: &Stream,
    log: &StreamLog,
    stretch: &Stretch,
    filter: &Filter,
    visitor: &mut impl Visitor,
) -> io::Result<()> {
    let mut reader = Reader {
        stream,
        log,
        filter,
        visitor,
        masker: Masker::default(),
        text: Vec::new(),
        lines: Vec::new(),
        uncoloured: Vec::new(),
    };
    let mut scanner = Scanner::new(stretch.start, LINE_BYTES);
    let range = stretch.start.spot.offset..stretch.end;
    let mut missing = range.end - range.start;
    let outcome = store::each_chunk(&mut log.text.part(range), |chunk| {
        missing -= chunk.len() as u64;
        scanner.feed(chunk, &mut reader);
    });
    outcome.map_err(|cause| unreadable(log, &cause))?;
    if missing > 0 {
        return Err(unreadable(log, &io::Error::other("it has become shorter")));
    }
    scanner.finish(&mut reader);
    Ok(())
}

/// A line of the record that is being read, whose level and pattern are known only at its end.
struct HeldLine {
    spot: Spot,
    text: Range<usize>,
    content_at: usize,
    omitted: u64,
    is_in_journal: bool,
}

struct Reader<'a, V> {
    stream: &'a Stream,
    log: &'a StreamLog,
    filter: &'a Filter,
    visitor: &'a mut V,
    masker: Masker,
    text: Vec<u8>,
    lines: Vec<HeldLine>,
    uncoloured: Vec<u8>,
}

impl<V: Visitor> Reader<'_, V> {
    fn hand_over(&mut self, record: &Record) {
        let time = record.stamp.and_then(|stamp| self.log.calendar.time(stamp));
        if !self.filter.keeps_level(record.level) || !self.filter.overlaps(time, time) || !self.visitor.wants(time) {
            return;
        }
        let host = record.host.text();
        let node = self.stream.node(self.log, &host);
        if !self.filter.keeps_node(node) {
            return;
        }
        let lines: Vec<_> =
            self.lines.iter().filter_map(|line| pass(line, &self.text, self.log, self.filter)).collect();
        if lines.is_empty() {
            return;
        }
        let pattern = self.masker.pattern(record);
        if self.filter.keeps_pattern(pattern) {
            self.visitor.visit(&Passed { record, time, node, pattern, lines: &lines });
        }
    }
}

fn pass<'a>(line: &HeldLine, held: &'a [u8], log: &'a StreamLog, filter: &Filter) -> Option<PassedLine<'a>> {
    let text = &held[line.text.clone()];
    let content = text.get(line.content_at..).unwrap_or(text);
    if filter.text.as_ref().is_some_and(|wanted| !wanted.is_match(text) && !wanted.is_match(content)) {
        return None;
    }
    let named = if line.is_in_journal && log.owner.pod.is_empty() { mention::pod(content) } else { None };
    let (namespace, pod) = named.map_or((&*log.owner.namespace, &*log.owner.pod), |named| (named.namespace, named.pod));
    let content_at = text.len() - content.len();
    let passed = PassedLine { spot: line.spot, text, content_at, omitted: line.omitted, namespace, pod };
    filter.keeps_pod(namespace, pod).then_some(passed)
}

impl<V: Visitor> Sink for Reader<'_, V> {
    fn line(&mut self, raw: &RawLine, line: &Line) {
        let start = self.text.len();
        self.text.extend_from_slice(colour::strip(raw.text, &mut self.uncoloured));
        self.lines.push(HeldLine {
            spot: Spot { offset: raw.offset, line: raw.number },
            text: start..self.text.len(),
            content_at: line.prefix_length,
            omitted: raw.omitted,
            is_in_journal: !line.host.is_empty(),
        });
    }

    fn record(&mut self, record: &mut Record, _: Checkpoint) {
        self.hand_over(record);
        self.text.clear();
        self.lines.clear();
    }
}
