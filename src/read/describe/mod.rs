//! `kubectl describe`: [`layout`] reads the indentation, and small mappings by kind put its entries into fields.

mod collapsed;
mod container;
mod detect;
mod generic;
mod kinds;
mod layout;
mod mapping;
mod pod;

use layout::{Row, Section};

use super::table::{Header, Subject};
use super::text::{Line, is_prompt};
use super::{Reading, fields};
use crate::model::form::Form;
use crate::model::pattern::pattern;
use crate::model::tree::Tree;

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
    if !is_name_line(first) {
        return None;
    }
    // Copying often takes the first line without the indentation that the others have.
    let second = lines.iter().skip(1).take(3).find(|line| !line.is_blank())?;
    let margin = second.indent();
    let length = extent(lines, margin);
    let has_events = lines.get(length).is_some_and(|line| is_events_line(line, margin));
    let mut rows: Vec<Row> = lines[..length]
        .iter()
        .map(|line| Row { indent: line.indent().saturating_sub(margin), text: line.content() })
        .collect();
    rows.first_mut()?.indent = 0;
    let last = &lines[length - usize::from(!has_events)];
    let at_end = !has_events && length == lines.len();
    if at_end && last.unfinished && length > 2 {
        rows.truncate(length - usize::from(!rows.iter().any(|row| row.text.starts_with("Resource "))));
    }
    let strays = rows
        .iter()
        .take_while(|row| !layout::is_heading(row.text))
        .filter(|row| row.indent == 0 && !row.text.is_empty() && !layout::is_top_key(row.text))
        .count();
    let subject = object(&mut rows, first.range.start..last.range.end, at_end, reading)?;
    let events = (has_events && lines[length].content() == "Events:").then_some(subject);
    Some(Block { length: length + usize::from(has_events), events, strays })
}

fn is_name_line(line: &Line) -> bool {
    line.content().starts_with("Name:") && pattern!(r"^Name: +[\w.:@/-]+$").is_match(line.content())
}

fn is_events_line(line: &Line, margin: usize) -> bool {
    line.indent() == margin
        && line.content().strip_prefix("Events:").is_some_and(|rest| matches!(rest.trim_ascii(), "" | "<none>"))
}

/// The number of lines before the object's events, or before whatever follows it.
fn extent(lines: &[Line], margin: usize) -> usize {
    let mut in_data = false;
    let ends = |(index, line): &(usize, &Line)| {
        let content = line.content();
        if line.indent() > margin || content.is_empty() {
            return false;
        }
        let after_blank = lines[index - 1].is_blank();
        // A config map's values stand at the margin and may look like anything.
        in_data |= content == "Data";
        if in_data {
            let names_object =
                is_name_line(line) && lines.get(index + 1).is_some_and(|next| next.content().starts_with("Namespace:"));
            return (after_blank && is_events_line(line, margin))
                || names_object
                || (content.starts_with('$') && is_prompt(content));
        }
        let is_prose = after_blank && !layout::is_top_key(content) && !layout::is_heading(content);
        is_events_line(line, margin)
            || is_name_line(line)
            || (is_prose && !in_message(&lines[*index..], margin))
            || (!layout::is_top_key(content) && (is_prompt(content) || Header::parse(&line.text).is_some()))
    };
    lines.iter().enumerate().skip(1).find(ends).map_or(lines.len(), |(index, _)| index)
}

/// Whether lines at the margin are a container's termination message, which its exit code follows.
fn in_message(lines: &[Line], margin: usize) -> bool {
    let mut own = lines.iter().take(layout::MESSAGE_LINES).take_while(|line| !is_name_line(line));
    own.any(|line| line.indent() > margin && line.content().starts_with("Exit Code:"))
}

/// Records the object in `rows`. `at_end` tells that the file ends before the object's events.
fn object(rows: &mut [Row], range: std::ops::Range<u64>, at_end: bool, reading: &mut Reading) -> Option<Subject> {
    layout::indent_messages(rows);
    let (head, rest) = rows
        .split_at(rows.iter().position(|row| row.indent == 0 && layout::is_heading(row.text)).unwrap_or(rows.len()));
    let (head, rest) = (Section::top(head), Section::top(rest));
    let kind = detect::kind(head, rest)
        .or_else(|| reading.hint.kind.clone().filter(|_| head.has("Labels") || head.has("Namespace")))?;
    let namespace = head.value("Namespace").or(reading.hint.namespace.as_deref());
    let name = head.value("Name")?;
    let mut subject = Subject::new(Some(&kind), namespace, Some(name));
    let mut object = fields::object(&kind, namespace, name);
    mapping::apply(mapping::METADATA, head, &mut object);
    if head.has("API Version") {
        generic::fill(head, &kind, &mut object);
    } else {
        kinds::fill(kind.well_known(), head, rest, &mut object);
    }
    let cut = at_end && detect::is_cut(kind.well_known(), head);
    if cut {
        reading.damage(Some(range.end), format!("The description of {name} is cut short: it ends before its events."));
        if kind.well_known() == "Pod"
            && !head.has("Conditions")
            && object["status"]["containerStatuses"][0]["restartCount"].is_null()
        {
            object.as_object_mut()?.remove("status");
        }
    }
    reading.format("describe");
    // Several objects of a kind in a row come from a `describe` that named none.
    let several = reading
        .file
        .records
        .iter_mut()
        .rev()
        .take(500)
        .find(|record| record.form == Form::Described)
        .filter(|record| record.kind == kind);
    let listed = reading.hint.complete.unwrap_or(several.is_some());
    let listing = several.map(|previous| {
        previous.listed |= listed;
        previous.listing
    });
    let listing = listing.unwrap_or_else(|| reading.start_listing());
    subject.record = Some(reading.file.records.len());
    let record =
        reading.record(kind, Tree::from_json(&object), if cut { Form::Cut } else { Form::Described }, range)?;
    (record.listed, record.listing) = (listed, listing);
    Some(subject)
}
