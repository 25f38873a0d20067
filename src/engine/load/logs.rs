//! Files that are logs, and nothing else.

use regex::bytes::Regex;

use super::intake::{Intake, Seen};
use crate::bundle::LogFile;
use crate::engine::texts::count_breaks;
use crate::read::file::{LOG_TAIL_BYTES, Log, LogName};

/// The line in a file between the logs of the current and of the previous run.
pub struct Divide {
    start: u64,
    end: u64,
    tail_before: Vec<u8>,
    /// Its own line break included.
    breaks_through: u64,
}

/// Reads up to and through the marker's line, if there is one.
pub fn find_divide(intake: &mut Intake, marker: &Regex) -> Option<Divide> {
    let mut breaks_fetched_past = 0;
    let mut divide = intake.view(|window| {
        let tail_before = window.skip_to(Some(marker), LOG_TAIL_BYTES);
        let start = window.offset();
        window.skip_line();
        breaks_fetched_past = count_breaks(window.rest());
        Divide { start, end: window.offset(), tail_before, breaks_through: 0 }
    });
    divide.breaks_through = intake.seen.breaks - breaks_fetched_past;
    (divide.end > divide.start).then_some(divide)
}

/// The logs in a file that was read to its end.
pub fn of_file(file: LogFile, divide: Option<Divide>, seen: &Seen) -> Vec<Log> {
    let LogFile { name, clues, .. } = file;
    let Some(divide) = divide else {
        return vec![Log { lines: seen.lines(), clues, ..Log::new(name, 0..seen.length, seen.tail.clone()) }];
    };
    let previous_name = LogName { previous: true, ..name.clone() };
    let previous_in_tail = (seen.length - divide.end).min(seen.tail.len() as u64) as usize;
    let previous_tail = seen.tail[seen.tail.len() - previous_in_tail..].to_vec();
    let current = Log {
        lines: divide.breaks_through.saturating_sub(1),
        clues: clues.clone(),
        ..Log::new(name, 0..divide.start, divide.tail_before)
    };
    let previous = Log {
        lines: seen.lines() - divide.breaks_through,
        clues,
        ..Log::new(previous_name, divide.end..seen.length, previous_tail)
    };
    vec![current, previous]
}
