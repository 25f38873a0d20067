//! Text as people save it: `describe` output, tables, and transcripts or tickets that mix every format with prose.

mod command;
mod embedded;
mod line;
mod paste;
mod secret_output;
mod tidy;
mod transcript;

pub use command::is_prompt;
pub use line::{Line, is_elision};
pub use tidy::needs_tidying;

use itertools::Itertools;

use super::{Hint, Reading};
use crate::model::{limits, words};
use crate::source::window::Window;

/// How many lines are read on trial, to choose between two ways of reading them all.
const TRIAL_LINES: usize = 20_000;
/// So many different lines of one width suggest that a paste's messages were wrapped.
const WRAPPED_MESSAGE_LINES: usize = 3;

pub fn read(window: &mut Window, reading: &mut Reading) {
    let base = window.offset();
    let start = window.fill(limits::SEARCHED_BYTES + 1);
    if start.len() > limits::SEARCHED_BYTES && !holds_output(&start[..limits::SEARCHED_BYTES]) {
        let searched = words::bytes(limits::SEARCHED_BYTES as u64);
        let cause = format!("No kubectl output was found in {searched} of text, so the rest was not searched.");
        return reading.stop_search(base, cause);
    }
    let mut bytes = window.fill(limits::TEXT_BYTES + 1);
    if let Some((length, limit)) = passed_limit(bytes) {
        bytes = &bytes[..length];
        let end = base + length as u64;
        reading
            .damage(Some(end), format!("Text of this form is read up to the limit of {limit}. The rest was left out."));
        reading.hide(end..u64::MAX);
    }
    let lines = tidy::lines(bytes, base, reading);
    match rejoined(&lines, reading) {
        Some(joined) => {
            reading.rebuilt = true;
            reading.note(None, "Lines that a terminal had wrapped were joined again.");
            transcript::read(&joined, reading)
        }
        None => transcript::read(&lines, reading),
    };
    let length = bytes.len();
    window.advance(length);
}

/// Only a trial tells lines that a terminal wrapped from rows that merely have the same length.
fn rejoined<'a>(lines: &[Line<'a>], reading: &Reading) -> Option<Vec<Line<'a>>> {
    let width = tidy::wrapping_width(lines)?;
    // Two of a ticket's lines may well be equally long, and a message would read as well with the next glued to it.
    let full_lines = lines.iter().map(|line| &line.text).filter(|text| text.chars().count() == width).unique().count();
    let hint = Hint { is_paste: reading.is_paste && full_lines >= WRAPPED_MESSAGE_LINES, ..Hint::default() };
    let as_they_are = Trial::of(lines, &hint);
    // A line that is a row by itself, or has a logger's header, is not the rest of another.
    let stands_alone = |line: &Line| {
        as_they_are.starts.binary_search(&line.range.start).is_ok()
            || (hint.is_paste && paste::has_header(line.content()))
    };
    let joined = tidy::join_wrapped(lines, width, stands_alone)?;
    Trial::of(&joined, &hint).beats(&as_they_are).then_some(joined)
}

fn holds_output(bytes: &[u8]) -> bool {
    let mut trial = Reading::default();
    let lines = tidy::lines(bytes, 0, &mut trial);
    transcript::read(&lines, &mut trial);
    !trial.file.records.is_empty() || !trial.file.logs.is_empty()
}

/// Where text passes a limit, and the words for that limit.
fn passed_limit(bytes: &[u8]) -> Option<(usize, String)> {
    let within = &bytes[..bytes.len().min(limits::TEXT_BYTES)];
    let last_allowed_break = memchr::memchr_iter(tidy::line_ending(within), within).nth(limits::TEXT_LINES - 1);
    if let Some(end) = last_allowed_break
        && end + 1 < bytes.len()
    {
        return Some((end + 1, words::count(limits::TEXT_LINES, "line")));
    }
    if within.len() < bytes.len() {
        return Some((within.len(), words::bytes(limits::TEXT_BYTES as u64)));
    }
    None
}

/// How well some lines read.
struct Trial {
    records: usize,
    /// Where each starts, in order.
    starts: Vec<u64>,
    /// Lines that were not understood, or were taken for the continuation of another.
    flaws: usize,
}

impl Trial {
    fn of(lines: &[Line], hint: &Hint) -> Self {
        let mut reading = Reading::new(hint.clone());
        let continuations = transcript::read(&lines[..lines.len().min(TRIAL_LINES)], &mut reading);
        let flaws = continuations + reading.headless_lines + reading.file.unread.len() + usize::from(reading.damaged);
        let mut starts: Vec<u64> = reading.file.records.iter().map(|record| record.origin.start).collect();
        starts.sort_unstable();
        Self { records: starts.len(), starts, flaws }
    }

    /// Whether it is better in one respect and worse in none. Any record is better than no record.
    fn beats(&self, other: &Self) -> bool {
        if other.records == 0 {
            return self.records > 0;
        }
        let is_no_worse = self.records >= other.records && self.flaws <= other.flaws;
        is_no_worse && (self.records > other.records || self.flaws < other.flaws)
    }
}
