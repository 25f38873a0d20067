//! A message of several lines, in the last column of a table.

use super::{Header, HeaderLine, Table};
use crate::kinds::printed::fields::set;
use crate::logs;
use crate::model::pattern::pattern;
use crate::model::tree::Tree;
use crate::read::Reading;
use crate::read::text::{Line, is_elision, is_prompt};

/// The most lines that one message is taken to have. Any more are counted as not understood.
const MESSAGE_LINES: usize = 60;

impl Table {
    /// Adds to the last row's message the lines that belong to it, and gives their number.
    pub fn read_continuation(&mut self, lines: &[Line], reading: &mut Reading) -> Option<usize> {
        let length = if self.holds_events() { self.of_event(lines, reading) } else { self.of_object(lines, reading) }?;
        let continuation = lines.get(..length).filter(|_| self.rows > 0)?;
        let record = reading.file.records.last_mut().filter(|record| record.listing == self.listing)?;
        record.origin.end = continuation.last()?.range.end;
        let later_lines: String = continuation.iter().map(|line| format!("\n{}", line.content())).collect();
        let extended = |message: &str| format!("{message}{later_lines}").trim_end().to_owned();
        let mut object = record.root().to_json();
        if self.holds_events() {
            set(&mut object, "message", extended(record.root().text_at("message")));
        } else {
            let message = extended(record.printed().text_at("columns.MESSAGE"));
            let conditions = object.pointer_mut("/status/conditions").and_then(|list| list.as_array_mut());
            for condition in conditions.into_iter().flatten() {
                set(condition, "message", message.as_str());
            }
            set(&mut object, "^.columns.MESSAGE", message);
        }
        record.tree = Tree::from_json(&object);
        Some(length)
    }

    /// Whatever stands between two rows belongs to the first. After the last, only what reads like its rest does.
    fn of_event(&self, lines: &[Line], reading: &Reading) -> Option<usize> {
        let is_among_other_text = reading.is_paste && self.header_line == HeaderLine::Missing;
        let within = lines.iter().take(MESSAGE_LINES).take_while(|line| {
            let is_foreign = is_among_other_text && (is_logged(line) || line.is_fence());
            !(starts_other_output(line) || is_foreign || (reading.is_paste && self.is_loose_row(line)))
        });
        let before_next_row = within.clone().position(|line| self.splitter.split(&line.text).is_some());
        let is_warning = reading.file.records.last().is_some_and(|last| last.root().text_at("type") == "Warning");
        let rest_of_last = || within.take_while(|line| goes_on(line)).count();
        before_next_row
            .or_else(|| (reading.is_paste && is_warning && follows_last_row(lines, reading)).then(rest_of_last))
    }

    fn is_loose_row(&self, line: &Line) -> bool {
        self.splitter.split(&line.text).is_none() && super::loose_event::cells(&line.text).is_some()
    }

    /// An operator's message has a line for each of its parts.
    fn of_object(&self, lines: &[Line], reading: &Reading) -> Option<usize> {
        let last = reading.file.records.last()?;
        if self.header.names().last() != Some("MESSAGE") || !follows_last_row(lines, reading) {
            return None;
        }
        last.printed().at("columns.MESSAGE").non_empty()?;
        let within = lines.iter().take(MESSAGE_LINES).take_while(|line| !line.is_blank() && !starts_other_output(line));
        let before_next_row = within.clone().position(|line| self.splitter.split(&line.text).is_some());
        Some(before_next_row.unwrap_or_else(|| within.take_while(|line| goes_on(line)).count()))
    }
}

/// Whether no more than a line break stands between the two.
fn follows_last_row(lines: &[Line], reading: &Reading) -> bool {
    let ends = lines.first().zip(reading.file.records.last());
    ends.is_some_and(|(line, last)| line.range.start <= last.origin.end + "\r\n".len() as u64)
}

/// A label, or no sentence's start.
fn goes_on(line: &Line) -> bool {
    let rest = pattern!(r"^([A-Za-z.]+( [a-z]+)?: \S|\d+ [A-Za-z]|[a-z\[({,*\x22/])");
    !is_elision(line.content()) && !is_logged(line) && rest.is_match(line.content())
}

fn is_logged(line: &Line) -> bool {
    logs::line::Line::parse(line.content().as_bytes()).date().is_some()
}

fn starts_other_output(line: &Line) -> bool {
    is_prompt(line.content()) || Header::parse(&line.text).is_some() || line.content().starts_with("Name:")
}
