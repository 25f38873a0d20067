//! Reads a log from chunks of bytes, and joins its lines into records.

use serde::{Deserialize, Serialize};

use super::colour;
use super::level::{self, Level};
use super::line::{Line, Opening, unescape};
use super::record::{Record, Spot};
use super::split::{RawLine, Splitter};
use super::stamp::{Chronicle, Stamp};
use super::trace::{Effect, Mark, Marked, Trace};
use crate::model::limits;
use crate::model::time::{SECOND, Time};

/// A record ends after this many bytes, so that a reader can hold one and can start near any place in a log.
pub const RECORD_BYTES: u64 = 4 << 20;
/// Indented text that was collected later than this after a record's first line is not a part of it.
const LONGEST_PAUSE: Time = SECOND;
/// Lines that were collected within this time came from one write.
const ONE_WRITE: Time = 1;

/// The start of a record, with all that a scanner must know to go on from there.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub spot: Spot,
    pub chronicle: Chronicle,
}

impl Default for Checkpoint {
    /// The start of a log.
    fn default() -> Self {
        Self { spot: Spot { offset: 0, line: 1 }, chronicle: Chronicle::default() }
    }
}

/// Takes what a [`Scanner`] finds: the lines of a record, and then the record.
pub trait Sink {
    fn line(&mut self, raw: &RawLine, line: &Line);

    /// The sink may swap the record for an old one, which saves copying it.
    fn record(&mut self, record: &mut Record, start: Checkpoint);
}

pub struct Scanner {
    splitter: Splitter,
    joiner: Joiner,
    uncoloured: Vec<u8>,
}

impl Scanner {
    /// A sink is given as much as `line_limit` bytes of each line. Its meaning is read from the first 64 KiB.
    pub fn new(start: Checkpoint, line_limit: usize) -> Self {
        Self {
            splitter: Splitter::new(start.spot.offset, start.spot.line, line_limit.max(limits::LINE_BYTES)),
            joiner: Joiner { chronicle: start.chronicle, ..Joiner::default() },
            uncoloured: Vec::new(),
        }
    }

    pub fn feed(&mut self, chunk: &[u8], sink: &mut impl Sink) {
        self.splitter.feed(chunk, |raw| self.joiner.read(&raw, &mut self.uncoloured, sink));
    }

    pub fn finish(mut self, sink: &mut impl Sink) {
        self.splitter.finish(|raw| self.joiner.read(&raw, &mut self.uncoloured, sink));
        self.joiner.close(sink);
    }
}

#[derive(Default)]
struct Joiner {
    chronicle: Chronicle,
    /// The record that is being read, unless it has no lines.
    record: Record,
    start: Checkpoint,
    /// How the record's first line opened.
    opening: Opening,
    /// The program that a journal names for it.
    program: Vec<u8>,
    /// Whether its first line has no message, or ends by opening a bracket.
    announces_more: bool,
    trace: Trace,
    /// Whether the runtime cut the last line short.
    is_partial: bool,
    /// The parts so far of the record's first line, while the runtime's cuts go on.
    parts: Vec<u8>,
}

fn mark<'a>(line: &Line<'a>) -> Marked<'a> {
    match line.opening {
        Opening::Plain | Opening::LevelWord => Marked::of(line.content),
        Opening::Header | Opening::Heading | Opening::Addition => Marked { mark: Mark::Other, text: line.message },
    }
}

impl Joiner {
    fn read(&mut self, raw: &RawLine, uncoloured: &mut Vec<u8>, sink: &mut impl Sink) {
        let line = Line::parse(colour::strip(&raw.text[..raw.text.len().min(limits::LINE_BYTES)], uncoloured));
        let spot = Spot { offset: raw.offset, line: raw.number };
        let mut chronicle = self.chronicle;
        let stamp = line.date().map(|date| chronicle.stamp(date));
        let marked = mark(&line);
        if !self.continues(&line, marked.mark, stamp) {
            self.close(sink);
            self.start = Checkpoint { spot, chronicle: self.chronicle };
            self.chronicle = chronicle;
            self.open(&line, spot);
            self.describe(&line, marked);
        } else if self.is_partial {
            self.add_part(&line);
        } else {
            self.extend(marked, spot);
        }
        self.record.lines += 1;
        self.record.end = raw.end;
        self.is_partial = line.is_partial;
        sink.line(raw, &line);
    }

    fn close(&mut self, sink: &mut impl Sink) {
        if self.record.lines > 0 {
            sink.record(&mut self.record, self.start);
        }
    }

    fn continues(&self, line: &Line, mark: Mark, stamp: Option<Stamp>) -> bool {
        let record = &self.record;
        if record.lines == 0 || record.end - record.start.offset >= RECORD_BYTES {
            return false;
        }
        if self.is_partial || line.opening == Opening::Addition {
            return true;
        }
        if matches!(line.opening, Opening::Header | Opening::Heading) {
            return false;
        }
        if !line.host.is_empty() && (line.host != record.host.bytes() || line.program != self.program) {
            return false;
        }
        if self.trace.takes(mark) {
            return true;
        }
        let pause = match (stamp, record.stamp) {
            (Some(stamp), Some(first)) => Some((stamp.0 - first.0).abs()),
            (Some(_), None) => return false,
            (None, _) => None,
        };
        pause.is_none_or(|pause| pause <= LONGEST_PAUSE) && self.follows_on(line, mark, pause)
    }

    /// Whether a line that no open trace claims still reads as a part of the record.
    fn follows_on(&self, line: &Line, mark: Mark, pause: Option<Time>) -> bool {
        let is_logged = matches!(self.opening, Opening::Header | Opening::Heading);
        let is_complaint = is_logged && level::reaches(self.record.level, Level::Warning);
        let may_bring_trace = is_complaint && self.trace == Trace::Absent;
        match mark {
            Mark::Blank | Mark::Indented | Mark::Caret => true,
            Mark::GoPanic | Mark::RustPanic | Mark::Uncaught => false,
            // `Error: …` is also how a command line says its last word.
            Mark::Exception => may_bring_trace && self.record.lines <= 2,
            Mark::PythonTraceback | Mark::RubyException => may_bring_trace,
            Mark::Goroutine | Mark::GoFunction if may_bring_trace => true,
            Mark::CauseHeading if self.record.level >= Some(Level::Error) => true,
            _ if line.opening == Opening::LevelWord => false,
            _ if self.trace == Trace::Message => is_logged || self.record.cause_at != self.record.start,
            _ => is_logged && (self.announces_more || pause.is_some_and(|pause| pause <= ONE_WRITE)),
        }
    }

    fn open(&mut self, line: &Line, spot: Spot) {
        self.record.start = spot;
        self.record.lines = 0;
        self.record.stamp = self.chronicle.latest();
        self.record.host.clear();
        self.record.host.push(line.host);
        self.program.clear();
        self.program.extend_from_slice(line.program);
        self.parts.clear();
        if line.is_partial {
            self.parts.extend_from_slice(line.content);
        }
    }

    /// Once a first line is whole, it is read again: a structured line may have its level in any part.
    fn add_part(&mut self, part: &Line) {
        if self.parts.is_empty() {
            return;
        }
        self.parts.extend_from_slice(part.content);
        if !part.is_partial {
            let whole = std::mem::take(&mut self.parts);
            let line = Line::parse(&whole);
            self.describe(&line, mark(&line));
        }
    }

    /// Takes the record's level and message from its first line.
    fn describe(&mut self, line: &Line, marked: Marked) {
        let record = &mut self.record;
        let spot = record.start;
        record.level = line.level.max(marked.level());
        record.cause_at = spot;
        record.last_line_at = spot;
        record.is_known_by_cause = matches!(marked.mark, Mark::PythonTraceback | Mark::RustPanic);
        for excerpt in [&mut record.message, &mut record.error, &mut record.cause, &mut record.last_line] {
            excerpt.clear();
        }
        if line.is_escaped {
            record.message.push_escaped(line.message);
            record.error.push_escaped(line.error);
        } else {
            record.message.push(line.message);
        }
        self.opening = line.opening;
        self.announces_more = line.message.is_empty() || matches!(line.content.last(), Some(b'{' | b'[' | b'(' | b'<'));
        self.trace = Trace::Absent;
        if marked.mark != Mark::Other && marked.mark != Mark::GoFunction {
            self.follow_trace(marked, spot);
        }
        if !line.stack.is_empty() {
            self.read_stack_field(line.stack, spot);
        }
    }

    fn extend(&mut self, marked: Marked, spot: Spot) {
        if self.opening == Opening::Heading && self.record.lines == 1 {
            self.record.message.push(marked.text);
        }
        // klog writes a value of several lines as `err=<`, and then the lines.
        if self.record.lines == 1 && self.record.error.bytes() == b"<" {
            self.record.error.clear();
            self.record.error.push(marked.text);
        }
        // Node quotes the code that threw before it names the exception.
        self.record.is_known_by_cause |= self.trace == Trace::BeforeException && self.opening == Opening::Plain;
        self.follow_trace(marked, spot);
        if self.trace == Trace::Absent && marked.mark != Mark::Blank {
            self.record.last_line.clear();
            // A progress meter draws over its own line.
            self.record.last_line.push(marked.text.rsplit(|byte| *byte == b'\r').next().unwrap_or_default());
            self.record.last_line_at = spot;
        }
        if self.record.level.is_none() && !self.record.cause.is_empty() {
            self.record.level = Some(Level::Error);
        }
    }

    fn follow_trace(&mut self, marked: Marked, spot: Spot) {
        let is_cause = match self.trace.advance(marked) {
            Effect::Nothing => false,
            Effect::FirstCause => self.record.cause.is_empty(),
            Effect::DeeperCause => true,
        };
        if is_cause {
            self.record.cause.clear();
            self.record.cause.push(marked.text);
            self.record.cause_at = spot;
        }
    }

    /// A structured line holds a whole trace in one field.
    fn read_stack_field(&mut self, stack: &[u8], spot: Spot) {
        let mut text = Vec::new();
        unescape(stack, &mut text);
        for line in text.split(|byte| *byte == b'\n') {
            self.follow_trace(Marked::of(line), spot);
        }
        self.trace = Trace::Absent;
    }
}
