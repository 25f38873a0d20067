//! The lines and the events of a selection, in their one order.

use std::fmt::Write;
use std::io;
use std::ops::Range;

use itertools::Itertools;

use super::Subject;
use super::selection::{PlacedEvent, Selection};
use crate::logs::level::Level;
use crate::model::{time, words};
use crate::query::log_stream::{PageSize, Position, StreamLine};
use crate::source::bytes::Store;

/// What is held at one time. Each page reads a stretch of every log that goes on through it.
const PAGE: PageSize = PageSize { lines: 50_000, bytes: 32 << 20 };

pub enum Entry {
    Line(StreamLine),
    Event(PlacedEvent),
}

impl Entry {
    fn position(&self) -> Position {
        match self {
            Self::Line(line) => line.position,
            Self::Event(event) => event.position,
        }
    }
}

pub fn each(
    subject: Subject,
    selection: &Selection,
    rows: Range<u64>,
    visit: &mut dyn FnMut(Entry) -> io::Result<()>,
) -> io::Result<()> {
    let Some(survey) = selection.shown() else { return Ok(()) };
    let window = survey.window(rows.clone());
    let needed = window.surplus + (rows.end - rows.start);
    let events = selection.events();
    let events_before = |position| events.partition_point(|event| event.position < position);
    let (mut from, mut passed) = (Some(window.positions.start), 0);
    while let Some(start) = from.filter(|_| passed < needed) {
        let size = PageSize { lines: (needed - passed).min(PAGE.lines as u64) as usize, ..PAGE };
        let page = survey.page(subject.stream, start..window.positions.end, size)?;
        let among = &events[events_before(start)..events_before(page.next.unwrap_or(window.positions.end))];
        let (lines, among) = (page.lines.into_iter().map(Entry::Line), among.iter().copied().map(Entry::Event));
        for entry in lines.merge_by(among, |line, event| line.position() < event.position()) {
            if (window.surplus..needed).contains(&passed) {
                visit(entry)?;
            }
            passed += 1;
        }
        from = page.next;
    }
    Ok(())
}

/// In the columns of `dumpscope logs`.
pub fn write(subject: Subject, selection: &Selection, out: &dyn Store) -> io::Result<()> {
    let length = selection.length();
    for first in (0..length).step_by(PAGE.lines) {
        let rows = first..length.min(first + PAGE.lines as u64);
        each(subject, selection, rows, &mut |entry| out.append(as_text(subject, &entry).as_bytes()))?;
    }
    Ok(())
}

fn as_text(Subject { analysis, stream }: Subject, entry: &Entry) -> String {
    let mut text = match entry {
        Entry::Line(line) => {
            let time = line.time.map_or("-".into(), time::format_exactly);
            let run = if stream.logs[line.log].owner.previous { " (previous)" } else { "" };
            let level = line.level.map_or("-", Level::name);
            format!("{time:24} {level:7} {}{run}  {}", line.source(stream), line.content())
        }
        Entry::Event(placed) => {
            let event = &analysis.dump[placed.id];
            let about = analysis.dump.reference(&analysis.dump[event.about]);
            let words =
                format!("{} {}{}: {}", event.event_type(), event.reason(), event.repeats(" ", ""), event.message());
            format!("{} event   {about}  {}", time::format_exactly(placed.time), words::shorten(&words, usize::MAX))
        }
    };
    if let Entry::Line(StreamLine { omitted: omitted @ 1.., .. }) = entry {
        // Writing to a string cannot fail.
        let _ = write!(text, "… ({} more)", words::bytes(*omitted));
    }
    text + "\n"
}
