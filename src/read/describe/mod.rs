//! `kubectl describe`. This finds each description and its outline; its kind says which fields the entries fill.

mod bounds;
mod collapsed;
mod generic;
mod object;

use object::{Follower, Passage};

use super::Reading;
use super::table::Subject;
use super::text::Line;
use crate::kinds::printed::outline::{Row, starts_top_entry};

/// How many blank lines may stand under a `Name:` line.
const BLANK_LINES: usize = 2;

pub struct Block {
    /// In lines.
    pub length: usize,
    /// Set where an `Events:` section follows.
    pub events: Option<Subject>,
    /// Lines at the margin that were taken for the continuation of a value.
    pub strays: usize,
}

/// Reads the object or the lone `Events:` heading on the first line. `name` is what the command line named.
pub fn read(lines: &[Line], name: Option<&str>, reading: &mut Reading) -> Option<Block> {
    let first = lines.first()?;
    if first.content() == "Events:" {
        return Some(Block { length: 1, events: Some(Subject::of_command(&reading.hint, name)), strays: 0 });
    }
    if collapsed::is_collapsed(first.content()) {
        collapsed::read(first, name, reading);
        return Some(Block { length: 1, events: None, strays: 0 });
    }
    if bounds::is_name_line(first) { read_object(lines, reading) } else { None }
}

fn read_object(lines: &[Line], reading: &mut Reading) -> Option<Block> {
    // Copying often takes the first line without the indentation that the others have.
    let margin = lines.iter().skip(1).take(BLANK_LINES + 1).find(|line| !line.is_blank())?.indent();
    let (own, after) = lines.split_at_checked(bounds::length(lines, margin))?;
    let mut rows: Vec<Row> =
        own.iter().map(|line| Row { indent: line.indent().saturating_sub(margin), text: line.content() }).collect();
    rows.first_mut()?.indent = 0;
    let strays = count_strays(&rows);

    let events_line = after.first().filter(|line| bounds::is_events_line(line, margin));
    let last = events_line.or(own.last())?;
    let follower = match events_line {
        Some(_) => Follower::Events,
        None if !after.is_empty() => Follower::OtherText,
        None if last.unfinished => Follower::EndInsideLine,
        None => Follower::EndOfFile,
    };
    let events: Vec<&str> = match events_line {
        Some(_) => after.iter().skip(1).take_while(|line| line.indent() > margin).map(Line::content).collect(),
        None => Vec::new(),
    };
    let range = own.first()?.range.start..last.range.end;
    let subject = object::record(Passage { rows, events, range, follower }, reading)?;
    let has_event_rows = events_line.is_some_and(|line| line.content() == "Events:");
    Some(Block {
        length: own.len() + usize::from(events_line.is_some()),
        events: has_event_rows.then_some(subject),
        strays,
    })
}

fn count_strays(rows: &[Row]) -> usize {
    let entries = rows.iter().take_while(|row| !bounds::is_heading(row.text));
    entries.filter(|row| row.indent == 0 && !row.text.is_empty() && !starts_top_entry(row.text)).count()
}
