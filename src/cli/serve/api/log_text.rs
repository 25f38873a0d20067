//! A log's bytes as the kubelet would send them: the program's own lines, each with its time where that is asked for.

use std::io::{self, BufRead, BufReader, Read};

use chrono::{DateTime, SecondsFormat};

use crate::logs::line;
use crate::model::pattern::{groups, pattern};
use crate::model::time::{self, Time};
use crate::source::bytes::Slice;

/// How much is read for one chunk. A longer line comes in pieces.
const CHUNK_BYTES: usize = 64 << 10;
/// Enough of a line to hold what a collector put before it.
const PREFIX_BYTES: usize = 48;
/// Go's zero time, for a log that has none.
const NO_TIME: &str = "0001-01-01T00:00:00.000000000Z";

#[derive(Clone, Copy)]
pub struct Wanted {
    pub tail: Option<u64>,
    pub since: Option<Time>,
    pub limit: Option<u64>,
    pub timestamps: bool,
    /// For the lines before the first that has a time.
    pub first_time: Option<Time>,
    /// For dates without a year.
    pub now: Time,
}

pub struct LogText {
    reader: BufReader<Slice>,
    wanted: Wanted,
    /// Whether the runtime or `kubectl logs --timestamps` began each line with a time.
    is_stamped: bool,
    /// What is read before the tail, only to learn the time of its first lines.
    lead: u64,
    /// The time of the latest line that had one.
    time: Option<Time>,
    /// Whether the next bytes go on with a line of the file, and with one of the program's.
    is_in_file_line: bool,
    is_in_program_line: bool,
    room: u64,
}

pub fn read(text: Slice, wanted: Wanted) -> io::Result<LogText> {
    let start = wanted.tail.map_or(Ok(0), |lines| start_of_last(&text, lines))?;
    let lead = start.min(CHUNK_BYTES as u64);
    let head = text.part(0..PREFIX_BYTES as u64).to_vec()?;
    Ok(LogText {
        reader: BufReader::with_capacity(CHUNK_BYTES, text.part(start - lead..u64::MAX)),
        wanted,
        is_stamped: Stamp::of(&head).is_some_and(|stamp| stamp.is_surely_added),
        lead,
        time: wanted.first_time,
        is_in_file_line: start > lead,
        is_in_program_line: false,
        room: wanted.limit.unwrap_or(u64::MAX),
    })
}

fn start_of_last(text: &Slice, lines: u64) -> io::Result<u64> {
    let Some(mut breaks_to_pass) = lines.checked_sub(1) else { return Ok(text.length()) };
    // The last byte ends a line, and begins none.
    let mut end = text.length().saturating_sub(1);
    while end > 0 {
        let start = end.saturating_sub(CHUNK_BYTES as u64);
        for position in memchr::memrchr_iter(b'\n', &text.part(start..end).to_vec()?) {
            if breaks_to_pass == 0 {
                return Ok(start + position as u64 + 1);
            }
            breaks_to_pass -= 1;
        }
        end = start;
    }
    Ok(0)
}

/// A time before a line, with the tags that a runtime adds.
struct Stamp<'a> {
    date: &'a str,
    length: usize,
    /// Whether the runtime cut the line here.
    is_partial: bool,
    /// A program's own dates seldom have nanoseconds, and must stay.
    is_surely_added: bool,
}

impl<'a> Stamp<'a> {
    fn of(line: &'a [u8]) -> Option<Self> {
        const MICROSECONDS: usize = ".000000".len();
        let head = line.get(..PREFIX_BYTES).unwrap_or(line).utf8_chunks().next()?.valid();
        let syntax = pattern!(r"^(([0-9-]{10}T[0-9:]{8}(\.[0-9]+)?(?:Z|[+-][0-9:]{5})) (std(?:out|err) [FP] ?)?)");
        let [whole, date, fraction, tags] = groups(syntax, head)?;
        let is_surely_added = !tags.is_empty() || fraction.len() > MICROSECONDS;
        Some(Self { date, length: whole.len(), is_partial: tags.contains('P'), is_surely_added })
    }
}

impl LogText {
    fn add(&mut self, piece: &[u8], chunk: &mut Vec<u8>) {
        let Wanted { since, timestamps, now, .. } = self.wanted;
        let starts_line = !std::mem::replace(&mut self.is_in_file_line, !piece.ends_with(b"\n"));
        let stamp = if starts_line && self.is_stamped { Stamp::of(piece) } else { None };
        if starts_line && (timestamps || since.is_some()) {
            let own = || line::time(String::from_utf8_lossy(piece).trim_end(), Some(now));
            self.time = stamp.as_ref().map_or_else(own, |stamp| time::parse(stamp.date)).or(self.time);
        }
        let is_lead = self.lead > 0;
        self.lead = self.lead.saturating_sub(piece.len() as u64);
        if is_lead || self.time < since {
            return;
        }
        if timestamps && !self.is_in_program_line {
            let own = || {
                self.time
                    .and_then(DateTime::from_timestamp_millis)
                    .map(|date| date.to_rfc3339_opts(SecondsFormat::Nanos, true))
            };
            chunk.extend(
                stamp.as_ref().map(|stamp| stamp.date.into()).or_else(own).as_deref().unwrap_or(NO_TIME).bytes(),
            );
            chunk.push(b' ');
        }
        let mut content = piece.get(stamp.as_ref().map_or(0, |stamp| stamp.length)..).unwrap_or_default();
        if stamp.is_some_and(|stamp| stamp.is_partial) {
            content = content.strip_suffix(b"\n").unwrap_or(content);
        }
        self.is_in_program_line = !content.ends_with(b"\n");
        chunk.extend(content);
    }
}

impl Iterator for LogText {
    type Item = io::Result<Vec<u8>>;

    /// A chunk is empty where all that was read for it is too old.
    fn next(&mut self) -> Option<Self::Item> {
        let (mut chunk, mut piece) = (Vec::new(), Vec::new());
        let mut read = 0;
        while read < CHUNK_BYTES && self.room > 0 {
            piece.clear();
            match self.reader.by_ref().take(CHUNK_BYTES as u64).read_until(b'\n', &mut piece) {
                Ok(0) => break,
                Ok(length) => read += length,
                Err(error) => return Some(Err(error)),
            }
            self.add(&piece, &mut chunk);
        }
        chunk.truncate(self.room.try_into().unwrap_or(usize::MAX));
        self.room -= chunk.len() as u64;
        (read > 0).then_some(Ok(chunk))
    }
}
