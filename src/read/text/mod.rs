//! Text as people save it: `describe` output, tables, and transcripts or tickets that mix every format with prose.

mod command;
mod embedded;
mod line;
mod secret_output;
mod tidy;
mod transcript;

pub use command::is_prompt;
pub use line::Line;
pub use tidy::needs_tidying;

use super::Reading;
use crate::model::{limits, words};
use crate::source::window::Window;

/// How many lines are read on trial, to choose between two ways of reading them all.
const TRIAL_LINES: usize = 20_000;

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
    // Only a trial tells lines that a terminal wrapped from rows that merely have the same length.
    match tidy::join_wrapped(&lines) {
        Some(joined) if Trial::of(&joined).beats(&Trial::of(&lines)) => {
            reading.rebuilt = true;
            reading.note(None, "Lines that a terminal had wrapped were joined again.");
            transcript::read(&joined, reading)
        }
        _ => transcript::read(&lines, reading),
    };
    let length = bytes.len();
    window.advance(length);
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
    /// Lines that were not understood, or were taken for the continuation of another.
    flaws: usize,
}

impl Trial {
    fn of(lines: &[Line]) -> Self {
        let mut reading = Reading::default();
        let continuations = transcript::read(&lines[..lines.len().min(TRIAL_LINES)], &mut reading);
        let flaws = continuations + reading.file.unread.len() + usize::from(reading.damaged);
        Self { records: reading.file.records.len(), flaws }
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
