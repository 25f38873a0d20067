//! One line of a log by itself: its time, its level and its message.
//!
//! A line has up to two layers. A [`prefix`] is put before it by whatever collected it, and a [`header`] or
//! structured [`fields`] are the program's own.

mod fields;
mod formats;
mod header;
mod prefix;

pub use fields::unescape;
pub(super) use prefix::journal_end;

use super::colour;
use super::date::Date;
use super::level::{Level, Tone};
use super::stamp::{Calendar, Chronicle};
use super::trace;
use crate::model::time::Time;

/// What the start of a line says about its place among its neighbours.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Opening {
    /// Nothing: it is plain text, or a part of a stack trace.
    #[default]
    Plain,
    /// A word such as `Error:`, which a stack trace may hold too.
    LevelWord,
    /// A logger's header, which starts a record.
    Header,
    /// A header whose message is on the next line.
    Heading,
    /// A header that adds to the record before it.
    Addition,
}

/// The parts of a line. One that the line lacks is empty.
#[derive(Clone, Copy, Default, Debug)]
pub struct Line<'a> {
    /// When the runtime or the journal took the line.
    pub collected: Option<Date>,
    /// The time that the program wrote.
    pub written: Option<Date>,
    pub level: Option<Level>,
    /// The machine and the program that a journal names.
    pub host: &'a [u8],
    pub program: &'a [u8],
    /// Whether the runtime cut the line here, so that the next one goes on with it.
    pub is_partial: bool,
    pub opening: Opening,
    pub prefix_length: usize,
    /// What the program wrote: the line without its prefix.
    pub content: &'a [u8],
    pub message: &'a [u8],
    /// The fields of a structured line that hold an error and its stack trace. Looked for in warnings and worse.
    pub error: &'a [u8],
    pub stack: &'a [u8],
    /// Whether `message`, `error` and `stack` were quoted, and so are to be [`unescape`]d.
    pub is_escaped: bool,
}

impl<'a> Line<'a> {
    /// `text` has neither a line break nor colour codes.
    pub fn parse(text: &'a [u8]) -> Self {
        let mut line = Self { content: text, ..Self::default() };
        prefix::read(&mut line);
        line.prefix_length = text.len() - line.content.len();
        line.message = line.content;
        if !fields::read_json(&mut line) && !header::read_klog(&mut line) && !fields::read_logfmt(&mut line) {
            header::read(&mut line);
        }
        if line.level.is_none() && line.program == b"kernel" {
            line.level = formats::kernel_level(line.message);
        }
        line
    }

    /// The collector's time is preferred: it has a zone, and every line has it.
    pub fn date(&self) -> Option<Date> {
        self.collected.or(self.written)
    }
}

/// How a line is painted where its neighbours are not at hand.
pub fn tone(text: &str) -> Tone {
    let mut buffer = Vec::new();
    let line = Line::parse(colour::strip(text.as_bytes(), &mut buffer));
    line.level.max(trace::opening_level(&line)).into()
}

/// A line's time. One without a zone is taken for UTC, and one without a year for one up to about `near`.
pub fn time(text: &str, near: Option<Time>) -> Option<Time> {
    let date = Line::parse(colour::strip(text.as_bytes(), &mut Vec::new())).date()?;
    let stamp = Chronicle::default().stamp(date);
    near.map(|near| Calendar::new(stamp, near)).unwrap_or_default().time(stamp)
}

/// The longest start of `text` whose bytes all pass `test`, and the rest.
#[inline(always)]
pub(super) fn split_while(text: &[u8], test: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !test(*byte)).unwrap_or(text.len()))
}

/// What follows the first `marker` in a short text, for which setting up a faster search would not pay.
pub(super) fn after<'a>(text: &'a [u8], marker: &str) -> Option<&'a [u8]> {
    let first = *marker.as_bytes().first()?;
    memchr::memchr_iter(first, text).find_map(|at| text[at..].strip_prefix(marker.as_bytes()))
}
