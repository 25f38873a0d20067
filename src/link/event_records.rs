//! Event records become events. Those with a name of their own merge by it; the rest are set aside to be paired.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::event_fields::{self, printed_age};
use super::sighting::{self, Sighting, Subjects};
use super::{Event, EventId, Linker, RecordId, Wording, subjectless};
use crate::model::form::Form;
use crate::model::time::Moment;
use crate::read::file::File;
use crate::read::record::Record;

#[derive(Default)]
pub struct EventRecords {
    /// Every record that tells its object.
    pub sightings: Vec<Sighting>,
    /// Those of them that have no name to merge by, listing by listing.
    pub rows: Vec<Sighting>,
    /// Records with a date and a namespace, but neither a name nor an object.
    pub subjectless: Vec<RecordId>,
}

/// Finds the object of every event record, those in the richest forms first, and adds the events that have names.
pub fn add_named_events(linker: &mut Linker) -> EventRecords {
    let files = linker.files;
    let mut ids = linker.record_ids();
    ids.retain(|id| id.of(files).is_event());
    ids.sort_by_cached_key(|id| Reverse(id.of(files).form));
    sighting::lend_latest_marks(linker, &ids);
    let mut subjects = Subjects::new(files, &ids);
    let mut records = EventRecords { sightings: Vec::with_capacity(ids.len()), ..EventRecords::default() };
    let mut by_name = FxHashMap::<(&str, &str), EventId>::with_capacity_and_hasher(ids.len(), Default::default());
    linker.events.reserve(ids.len());
    for id in ids {
        let name = namespace_and_name(id.of(files));
        if name.is_none() && subjectless::is_subjectless(id.of(files)) {
            records.subjectless.push(id);
            continue;
        }
        let sighting = subjects.sight(linker, id);
        records.sightings.push(sighting);
        let Some(name) = name else {
            records.rows.push(sighting);
            continue;
        };
        let event = next_event(linker, sighting);
        match by_name.entry(name) {
            Entry::Occupied(known) => merge(linker.event_mut(*known.get()), event, files),
            Entry::Vacant(free) => {
                free.insert(event.id);
                linker.events.push(event);
            }
        }
    }
    records
}

/// The event's own. A masked name is none, and a row with an age goes by that, since it needs its file's clock.
fn namespace_and_name(record: &Record) -> Option<(&str, &str)> {
    let metadata = record.root().get("metadata");
    let name = metadata.get("name").non_empty()?;
    if name.as_bytes().contains(&b'*') || printed_age(record, "age").is_some() {
        return None;
    }
    Some((metadata.get("namespace").text(), name))
}

/// The event that a record would be, were it added next.
pub fn next_event(linker: &mut Linker, sighting: Sighting) -> Event {
    let record = sighting.record.of(linker.files);
    let root = record.root();
    let wording = Wording {
        event_type: linker.phrases.of(root.get("type").text()),
        reason: linker.phrases.of(root.get("reason").text()),
        message: linker.phrases.of(event_fields::message(root)),
    };
    Event {
        id: EventId(linker.events.len() as u32),
        about: sighting.about,
        tree: record.tree.clone(),
        record: sighting.record,
        others: Vec::new(),
        warning: &*wording.event_type.text == "Warning",
        wording,
        count: event_fields::count(record),
        first: event_fields::first_date(root).map(Moment::exact),
        last: event_fields::last_date(root).map(Moment::exact),
    }
}

/// Of two records of one named event, the later has the later time and the higher count.
fn merge(event: &mut Event, mut other: Event, files: &[File]) {
    let is_as_rich = other.record.of(files).form >= event.record.of(files).form.min(Form::Rebuilt);
    if is_as_rich && (other.last, other.count) > (event.last, event.count) {
        other.id = event.id;
        other.others = std::mem::take(&mut event.others);
        std::mem::swap(event, &mut other);
    }
    event.others.push(other.record);
}

/// Lists the events from the oldest, for the dump and for each object.
pub fn index_by_time(linker: &mut Linker) {
    let mut chronology: Vec<EventId> = linker.event_ids().collect();
    chronology.sort_by_cached_key(|id| linker[*id].last.map(|last| last.at));
    for id in &chronology {
        let about = linker[*id].about;
        linker.object_mut(about).events.push(*id);
    }
    linker.chronology = chronology;
}
