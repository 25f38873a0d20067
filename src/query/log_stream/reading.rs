//! Reads stretches of logs again, and gives the records and lines that pass a filter.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use super::page::Candidate;
use super::{Filter, LogText, Stream, StreamLog};
use crate::logs::line::Line;
use crate::logs::pattern::Masker;
use crate::logs::record::{Record, Spot};
use crate::logs::scanner::{Checkpoint, Scanner, Sink};
use crate::logs::split::RawLine;
use crate::logs::{colour, mention};
use crate::model::time::Time;
use crate::privacy::secrets;
use crate::source::archive::{self, Content};
use crate::source::encoding;

/// How much of one line is given. The number of bytes beyond that is told.
const LINE_BYTES: usize = 16 << 20;
/// A longer stretch is read in pieces.
const CHUNK_BYTES: u64 = 1 << 20;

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
    pub candidate: &'a Candidate,
    pub record: &'a Record,
    pub time: Option<Time>,
    pub node: &'a str,
    pub pattern: &'a str,
    pub lines: &'a [PassedLine<'a>],
}

/// Takes what passes. It is asked what is of use before work is spent on it.
pub trait Visitor {
    fn wants_stretch(&self, _: &Candidate) -> bool {
        true
    }

    fn wants_time(&self, _: &Candidate, _: Option<Time>) -> bool {
        true
    }

    fn visit(&mut self, passed: &Passed);
}

/// Reads the candidates in their order, except that those of packed logs come last, in one pass over each input.
pub fn read(stream: &Stream, candidates: &[Candidate], filter: &Filter, visitor: &mut dyn Visitor) -> io::Result<()> {
    let mut reader = Reader { stream, filter, visitor, masker: Masker::default(), held: Held::default() };
    let mut packed = Vec::new();
    for candidate in candidates {
        let log = &stream.logs[candidate.log()];
        match &log.text {
            _ if !reader.visitor.wants_stretch(candidate) => {}
            LogText::Kept(text) => reader.read(candidate, &mut text.part(candidate.bytes(stream)))?,
            LogText::Packed { .. } => packed.push(candidate),
        }
    }
    packed.sort_by_key(|candidate| (stream.logs[candidate.log()].origin.file, start_in_file(stream, candidate)));
    let input = |candidate: &Candidate| match &stream.logs[candidate.log()].text {
        LogText::Packed { input, .. } => Some(Rc::as_ptr(&input.bytes).cast::<()>()),
        LogText::Kept(_) => None,
    };
    packed.chunk_by(|one, other| input(one) == input(other)).try_for_each(|own| reader.unpack(own))
}

fn start_in_file(stream: &Stream, candidate: &Candidate) -> u64 {
    stream.logs[candidate.log()].origin.start + candidate.bytes(stream).start
}

/// For a log that could be read while the dump was opened, and now cannot.
fn unreadable(log: &StreamLog, cause: &io::Error) -> io::Error {
    let cause = match cause.kind() {
        io::ErrorKind::UnexpectedEof => "it ends early, and may have been moved or changed".into(),
        _ => cause.to_string(),
    };
    io::Error::other(format!("{} cannot be read again: {cause}", log.path))
}

struct Reader<'a> {
    stream: &'a Stream,
    filter: &'a Filter,
    visitor: &'a mut dyn Visitor,
    masker: Masker,
    held: Held,
}

impl Reader<'_> {
    /// The candidates are of one input, and in the order of its bytes.
    fn unpack(&mut self, candidates: &[&Candidate]) -> io::Result<()> {
        let stream = self.stream;
        let mut by_ordinal = BTreeMap::<usize, Vec<&Candidate>>::new();
        let mut source = None;
        for candidate in candidates {
            if let LogText::Packed { input, ordinal, store } = &stream.logs[candidate.log()].text {
                by_ordinal.entry(*ordinal).or_default().push(candidate);
                source = Some((input, store));
            }
        }
        let Some((input, store)) = source else { return Ok(()) };
        let mut outcome = Ok(());
        archive::walk(input, store, &|_| (), &mut |entry| {
            if let Content::File { reader, .. } = entry.content
                && let Some(own) = by_ordinal.remove(&entry.ordinal)
            {
                outcome = self.read_file(&own, &mut encoding::decode(reader).reader);
            }
            if by_ordinal.is_empty() || outcome.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome?;
        match by_ordinal.values().flatten().next() {
            Some(missed) => Err(unreadable(&stream.logs[missed.log()], &io::ErrorKind::UnexpectedEof.into())),
            None => Ok(()),
        }
    }

    fn read_file(&mut self, candidates: &[&Candidate], file: &mut dyn Read) -> io::Result<()> {
        let mut passed = 0;
        for candidate in candidates {
            let start = start_in_file(self.stream, candidate);
            io::copy(&mut file.take(start.saturating_sub(passed)), &mut io::sink())
                .map_err(|cause| unreadable(&self.stream.logs[candidate.log()], &cause))?;
            self.read(candidate, file)?;
            passed = start + candidate.length(self.stream);
        }
        Ok(())
    }

    /// `text` is at the start of the candidate's stretch, and is left at its end.
    fn read(&mut self, candidate: &Candidate, text: &mut dyn Read) -> io::Result<()> {
        let (stream, filter) = (self.stream, self.filter);
        let log = &stream.logs[candidate.log()];
        let length = candidate.length(stream);
        let mut scanner = Scanner::new(candidate.stretch(stream).start, LINE_BYTES);
        let mut sink = StretchSink { reader: self, log, candidate };
        let mut chunk = Vec::new();
        let mut done = 0;
        while done < length {
            chunk.resize((length - done).min(CHUNK_BYTES) as usize, 0);
            text.read_exact(&mut chunk).map_err(|cause| unreadable(log, &cause))?;
            blank_secrets(&mut chunk, start_in_file(stream, candidate) + done, &log.hidden);
            if length > CHUNK_BYTES || filter.may_keep_lines(&chunk) {
                scanner.feed(&chunk, &mut sink);
            }
            done += chunk.len() as u64;
        }
        scanner.finish(&mut sink);
        Ok(())
    }
}

/// Line breaks stay, so that lines keep their numbers.
fn blank_secrets(chunk: &mut [u8], mut offset: u64, hidden: &[Range<u64>]) {
    if hidden.is_empty() {
        return;
    }
    for line in chunk.split_mut(|byte| *byte == b'\n') {
        secrets::blank(line, offset, hidden);
        offset += line.len() as u64 + 1;
    }
}

/// The lines of the record that is being read, whose level and pattern are known only at its end.
#[derive(Default)]
struct Held {
    text: Vec<u8>,
    lines: Vec<HeldLine>,
    uncoloured: Vec<u8>,
}

struct HeldLine {
    spot: Spot,
    text: Range<usize>,
    content_at: usize,
    omitted: u64,
    is_in_journal: bool,
}

struct StretchSink<'a, 'r> {
    reader: &'a mut Reader<'r>,
    log: &'a StreamLog,
    candidate: &'a Candidate,
}

impl StretchSink<'_, '_> {
    fn hand_over(&mut self, record: &Record) {
        let Reader { stream, filter, visitor, masker, held } = &mut *self.reader;
        let (log, candidate) = (self.log, self.candidate);
        let time = record.stamp.and_then(|stamp| log.calendar.time(stamp));
        if !filter.keeps_level(record.level) || !filter.overlaps(time, time) || !visitor.wants_time(candidate, time) {
            return;
        }
        let host = record.host.text();
        let node = stream.node(log, &host);
        // A container's names were judged with its log.
        if log.owner.pod.is_empty() && !filter.keeps_node(node) {
            return;
        }
        let lines: Vec<_> = held.lines.iter().filter_map(|line| pass(line, &held.text, log, filter)).collect();
        if lines.is_empty() {
            return;
        }
        let pattern = masker.pattern(record);
        if filter.keeps_pattern(pattern) {
            visitor.visit(&Passed { candidate, record, time, node, pattern, lines: &lines });
        }
    }
}

fn pass<'a>(line: &HeldLine, held: &'a [u8], log: &'a StreamLog, filter: &Filter) -> Option<PassedLine<'a>> {
    let text = &held[line.text.clone()];
    let content = text.get(line.content_at..).unwrap_or(text);
    if !filter.keeps_text(text, content) {
        return None;
    }
    let is_pods_own = !log.owner.pod.is_empty();
    let named = if line.is_in_journal && !is_pods_own { mention::pod(content) } else { None };
    let (namespace, pod) = named.map_or((&*log.owner.namespace, &*log.owner.pod), |named| (named.namespace, named.pod));
    let content_at = text.len() - content.len();
    let passed = PassedLine { spot: line.spot, text, content_at, omitted: line.omitted, namespace, pod };
    (is_pods_own || filter.keeps_pod(namespace, pod)).then_some(passed)
}

impl Sink for StretchSink<'_, '_> {
    fn line(&mut self, raw: &RawLine, line: &Line) {
        let held = &mut self.reader.held;
        let start = held.text.len();
        held.text.extend_from_slice(colour::strip(raw.text, &mut held.uncoloured));
        held.lines.push(HeldLine {
            spot: Spot { offset: raw.offset, line: raw.number },
            text: start..held.text.len(),
            content_at: line.prefix_length,
            omitted: raw.omitted,
            is_in_journal: !line.host.is_empty(),
        });
    }

    fn record(&mut self, record: &mut Record, _: Checkpoint) {
        self.hand_over(record);
        self.reader.held.text.clear();
        self.reader.held.lines.clear();
    }
}
