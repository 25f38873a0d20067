//! The rows of one description become a record.

use std::ops::Range;
use std::rc::Rc;

use serde_json::Value as Json;

use super::{bounds, generic};
use crate::kinds::printed::described::{self, Ending, METADATA, Printout};
use crate::kinds::printed::fields::{self, set};
use crate::kinds::printed::outline::{Row, Section};
use crate::kinds::{self, Kind};
use crate::model::form::Form;
use crate::model::tree::Tree;
use crate::read::record::Record;
use crate::read::table::Subject;
use crate::read::{Reading, shape};

/// A description needs its name and one more row.
const FEWEST_ROWS: usize = 2;

/// The text of one description.
pub struct Passage<'a> {
    pub rows: Vec<Row<'a>>,
    /// The rows of its `Events:` section.
    pub events: Vec<&'a str>,
    pub range: Range<u64>,
    pub follower: Follower,
}

/// What comes after a description's rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follower {
    Events,
    OtherText,
    EndOfFile,
    /// The last row has no line break, and so may be incomplete.
    EndInsideLine,
}

/// Records the object, and gives it as the subject of its events. `None` where the text is no description.
pub fn record(mut passage: Passage, reading: &mut Reading) -> Option<Subject> {
    bounds::indent_messages(&mut passage.rows);
    let whole_rows = match passage.rows.split_last() {
        Some((_, before)) if passage.follower == Follower::EndInsideLine && before.len() >= FEWEST_ROWS => before,
        _ => &passage.rows,
    };
    let hinted = reading.hint.kind.clone().or_else(|| shape::kind_of_file(&reading.file.path));
    let printout_of = |rows| printout(rows, &passage.events, hinted.as_deref());
    let mut printout = printout_of(whole_rows);
    let kind = kind_of(&printout, reading)?;
    // Where nothing marks a description's end, a last row without a line break is no sign of a cut.
    if kind.described_form().ending == Ending::Unmarked {
        printout = printout_of(&passage.rows);
    }

    let namespace = printout.entries.value("Namespace").or(reading.hint.namespace.as_deref());
    let name = printout.entries.value("Name")?;
    let subject = Subject::new(Some(&kind), namespace, Some(name));
    let mut object = fields::object(&kind, namespace, name);
    fill(&kind, &printout, &mut object);
    if passage.follower == Follower::OtherText {
        set(&mut object, "^.noEvents", true);
    }
    let mut form = Form::Described;
    if is_cut(&kind, printout.entries, passage.follower, reading) {
        form = Form::Cut;
        let cause = format!("The description of {name} is cut short: it ends before its events.");
        reading.damage(Some(passage.range.end), cause);
        drop_misleading_status(&kind, printout.entries, &mut object);
    }
    let record = Some(reading.file.records.len());
    add(kind, &object, form, passage.range.clone(), reading);
    Some(Subject { record, ..subject })
}

fn printout<'a>(rows: &'a [Row<'a>], events: &'a [&'a str], hinted: Option<&Kind>) -> Printout<'a> {
    let heading = rows.iter().position(|row| row.indent == 0 && bounds::is_heading(row.text));
    let (entries, appendix) = rows.split_at(heading.unwrap_or(rows.len()));
    Printout { entries: Section::top(entries), appendix: Section::top(appendix), events, hinted: hinted.map(Kind::id) }
}

fn kind_of(printout: &Printout, reading: &Reading) -> Option<Rc<Kind>> {
    let entries = printout.entries;
    if let (Some(api_version), Some(kind)) = (entries.value("API Version"), entries.value("Kind")) {
        return Some(Kind::new(api_version, kind));
    }
    let is_object = || entries.has("Labels") || entries.has("Namespace");
    described::kind_of(printout).or_else(|| reading.hint.kind.clone().filter(|_| is_object()))
}

fn fill(kind: &Kind, printout: &Printout, object: &mut Json) {
    described::apply(METADATA, printout.entries, object);
    if printout.entries.has("API Version") {
        generic::fill(printout.entries, kind, object);
    } else {
        kind.described_form().fill(printout, object);
    }
}

fn is_cut(kind: &Rc<Kind>, entries: Section, follower: Follower, reading: &mut Reading) -> bool {
    if matches!(follower, Follower::Events | Follower::OtherText) {
        return false;
    }
    match kind.described_form().ending {
        Ending::Unmarked => false,
        Ending::Key(key) => !entries.has(key),
        Ending::Events => {
            // kubectl can be told to leave events out, and then does so for every object.
            let omits_events =
                previous_of_kind(kind, reading).is_some_and(|record| record.printed().get("noEvents").exists());
            !omits_events || follower == Follower::EndInsideLine
        }
    }
}

/// A pod that was cut before the state of any container would pass for one that has none running.
fn drop_misleading_status(kind: &Kind, entries: Section, object: &mut Json) {
    let has_container_state = object.pointer("/status/containerStatuses/0/restartCount").is_some();
    if kind.is(kinds::POD)
        && !entries.has("Conditions")
        && !has_container_state
        && let Some(fields) = object.as_object_mut()
    {
        fields.remove("status");
    }
}

/// The file's latest description, where it is of this kind.
fn previous_of_kind<'a>(kind: &Rc<Kind>, reading: &'a mut Reading) -> Option<&'a mut Record> {
    let mut records = reading.file.records.iter_mut().rev();
    let previous = records.find(|record| matches!(record.form, Form::Described | Form::Cut))?;
    (previous.form == Form::Described && previous.kind == *kind).then_some(previous)
}

fn add(kind: Rc<Kind>, object: &Json, form: Form, range: Range<u64>, reading: &mut Reading) {
    reading.format("describe");
    let stated_complete = reading.hint.complete;
    let (listed, listing) = match previous_of_kind(&kind, reading) {
        // Several objects of a kind in a row come from a `describe` that named none.
        Some(previous) => {
            let listed = stated_complete.unwrap_or(true);
            previous.listed |= listed;
            (listed, previous.listing)
        }
        None => (stated_complete.unwrap_or(false), reading.start_listing()),
    };
    if let Some(record) = reading.record(kind, Tree::from_json(object), form, range) {
        record.listed = listed;
        record.listing = listing;
    }
}
