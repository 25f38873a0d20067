//! `describe pod` text that lost its line breaks. The layout is put back, and then read as usual.

mod unfold;

use std::ops::Range;

use itertools::Itertools;

use super::object::{self, Follower, Passage};
use crate::kinds::printed::outline::Row;
use crate::model::pattern::pattern;
use crate::read::Reading;
use crate::read::table::{Header, Subject, Table};
use crate::read::text::Line;

pub fn is_collapsed(line: &str) -> bool {
    (line.starts_with("Name:") || line.starts_with("Events:"))
        && pattern!(r"^(Name: +\S+ +Namespace: +\S+ |Events: +Type )").is_match(line)
}

/// Reads every description on the line. `name` is what the command line named.
pub fn read(line: &Line, name: Option<&str>, reading: &mut Reading) {
    let starts = pattern!(r"Name: +\S+ +Namespace: ").find_iter(&line.text).map(|found| found.start());
    let bounds = [line.indent()].into_iter().chain(starts).chain([line.text.len()]).dedup();
    for (start, end) in bounds.tuple_windows() {
        read_description(line, start..end, name, reading);
    }
}

fn read_description(line: &Line, span: Range<usize>, name: Option<&str>, reading: &mut Reading) {
    let Some(text) = line.text.get(span.clone()) else { return };
    let events_start = pattern!(r"(^| )Events: +(Type |FirstSeen |<none>)").find(text).map(|found| found.start());
    let (entries, events) = text.split_at(events_start.unwrap_or(text.len()));
    let subject = if entries.is_empty() {
        Some(Subject::of_command(&reading.hint, name))
    } else {
        let follower = if events.is_empty() { Follower::EndOfFile } else { Follower::Events };
        read_pod(entries, line.range_of(span.start..span.start + entries.len()), follower, reading)
    };
    let table_text = events.trim_ascii_start().strip_prefix("Events:").unwrap_or("");
    let Some((header, header_length)) = Header::parse(table_text) else { return };
    let range = line.range_of(span.end - table_text.len()..span.end);
    let table_line = Line { text: table_text.into(), range, unfinished: false };
    if let Some(mut table) = Table::open(header, subject, reading) {
        table.read_collapsed(&table_line, header_length, reading);
    }
}

fn read_pod(text: &str, range: Range<u64>, follower: Follower, reading: &mut Reading) -> Option<Subject> {
    if !text.contains(" Containers: ") || text.contains(" Pod Template: ") {
        let cause = "Collapsed `describe` text is rebuilt for pods alone, so this object was left out.";
        reading.damage(Some(range.start), cause);
        reading.guard(range, text.as_bytes());
        return None;
    }
    if !reading.rebuilt {
        reading.rebuilt = true;
        let note = "The description had lost its line breaks. \
            Where an argument or a value held spaces, its bounds are a guess.";
        reading.note(None, note);
    }
    let lines = unfold::unfold(text);
    let rows = lines.iter().map(|line| Row { indent: line.indent, text: &line.text }).collect();
    object::record(Passage { rows, events: Vec::new(), range, follower }, reading)
}
