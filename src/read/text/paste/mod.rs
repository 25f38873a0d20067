//! What only pastes hold: fragments of a status, messages without their event, other tools' lines, and logs among prose.
//! Each becomes an ordinary record or log, so that the same rules explain it.
//!
//! Fragments and rows are read as the transcript meets them. The rest is looked for in the lines that are left.

mod code;
mod fragment;
mod gleaning;
mod log_run;
mod message;
mod shapes;
mod tool_line;

use std::ops::Range;

pub use code::is_source_code;
pub use fragment::Fragment;
pub use log_run::shows_failure;

use self::gleaning::Gleanings;
use super::Line;
use super::command::Invocation;
use crate::logs::line::Line as LogLine;
use crate::model::pattern::pattern;
use crate::model::ranges;
use crate::read::Reading;

/// How far into a line the end of a runner's prefix is looked for, and how many ends are tried.
const PREFIX_BYTES: usize = 300;
const PREFIX_ENDS: usize = 8;

/// A line that no reader of kubectl's output took.
pub struct Leftover {
    pub index: usize,
    /// The command whose output it may be.
    pub invocation: Option<Invocation>,
}

impl Leftover {
    fn is_in_named_log(&self, logs: &[Range<usize>]) -> bool {
        logs.get(logs.partition_point(|log| log.end <= self.index)).is_some_and(|log| log.contains(&self.index))
    }
}

/// Reads what it can of the leftovers, and takes that off the file's unread lines. They include the lines of the logs
/// that a command names, in which a controller may tell of other objects.
pub fn read_leftovers(lines: &[Line], leftovers: Vec<Leftover>, named_logs: &[Range<usize>], reading: &mut Reading) {
    let mut gleanings = Gleanings::new(lines, &leftovers);
    message::read(lines, &leftovers, named_logs, &mut gleanings);
    for log in &mut reading.file.logs {
        log.clues.shows_failure &= !gleanings.has_taken(&log.origin.range());
    }
    let unclaimed: Vec<Leftover> =
        leftovers.into_iter().filter(|leftover| !leftover.is_in_named_log(named_logs)).collect();
    reading.headless_lines += unclaimed.iter().filter(|leftover| !has_header(lines[leftover.index].content())).count();
    let logs = log_run::read(lines, &unclaimed, &gleanings, reading);
    let mut taken: Vec<Range<u64>> = gleanings.finish(reading);
    taken.extend(logs);
    taken.sort_by_key(|range| range.start);
    ranges::join(&mut taken, 0);
    reading.file.unread.retain(|unread| {
        let next = taken.partition_point(|range| range.end < unread.end);
        taken.get(next).is_none_or(|range| range.start > unread.start)
    });
}

/// Whether a line starts as a logger's does: with a time, or with a level in capitals.
pub fn has_header(text: &str) -> bool {
    let line = LogLine::parse(text.as_bytes());
    line.date().is_some() || (line.level.is_some() && pattern!(r"^(\W?[A-Z]{4,}\b|level=)").is_match(text))
}

/// The line without each of the starts that may be a runner's prefix, shortest first.
pub fn without_prefix<'a>(line: &Line<'a>) -> Vec<Line<'a>> {
    let prefix_end = pattern!(r"(?:[|\]>:)#]|\d\d:\d\d:\d\d(?:[.,]\d+)?Z?|\b(?:INFO|DEBUG|WARN|ERROR)) +");
    let head = &line.text[..line.text.floor_char_boundary(PREFIX_BYTES)];
    let mut shortened = Vec::new();
    for found in prefix_end.find_iter(head).take(PREFIX_ENDS) {
        let mut rest = line.clone();
        rest.remove_start(found.end());
        shortened.push(rest);
    }
    shortened
}
