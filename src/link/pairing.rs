//! Event records become events. Named ones merge by name. Rows have no name: those of one listing never merge, and
//! across listings they pair one to one, by nearest time.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHasher};

use super::phrase::Phrases;
use super::sighting::{Sighting, Subjects};
use super::{Dump, Event, EventId, ObjectId, RecordId, event, identity};
use crate::model::form::Form;
use crate::model::time::{Age, Moment, Time};
use crate::read::file::File;
use crate::read::record::Record;

/// How many like events are compared for the nearest one.
const NEAREST_AMONG: usize = 64;

/// Like events, by the namespace of their object.
type Pools = FxHashMap<Rc<str>, Vec<EventId>>;

/// A date, and the age that a file printed for it.
pub struct Anchor {
    pub file: usize,
    pub date: Time,
    pub age: Age,
}

#[derive(Default)]
pub struct Pairing {
    /// Sightings that have no name to merge by.
    rows: Vec<Sighting>,
    alike: FxHashMap<u64, Vec<EventId>>,
    phrases: Phrases,
}

fn age(record: &Record, key: &str) -> Option<Age> {
    Age::parse(record.printed().get(key).text())
}

/// What two records of one event have in common, in any form. A table shows only the first line of a message.
fn likeness(dump: &Dump, about: ObjectId, record: &Record) -> u64 {
    let mut hasher = FxHasher::default();
    let object = &dump[about];
    (
        object.kind.name.to_ascii_lowercase(),
        &object.name,
        object.name.is_empty().then_some(about),
        record.root().text_at("reason"),
    )
        .hash(&mut hasher);
    let first_line = event::message(record.root()).trim_ascii_start().lines().next().unwrap_or("");
    first_line.trim_ascii_end().trim_end_matches('.').split_ascii_whitespace().for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

fn same_namespace(dump: &Dump, event: &Event, about: ObjectId, record: &Record) -> bool {
    let (own, other) = (&dump[event.about].namespace, &dump[about].namespace);
    let filed = record.root().text_at("metadata.namespace");
    own == other || own.is_empty() || other.is_empty() || filed == event.root().text_at("metadata.namespace")
}

/// The event that a record would be, were it added next.
fn candidate(dump: &Dump, phrases: &mut Phrases, sighting: Sighting, record: &Record) -> Event {
    let root = record.root();
    let texts = [root.get("type").text(), root.get("reason").text(), event::message(root)];
    Event {
        id: EventId(dump.events.len() as u32),
        about: sighting.about,
        tree: record.tree.clone(),
        record: sighting.record,
        others: Vec::new(),
        phrases: texts.map(|text| phrases.of(text)),
        wording: super::Wording {
            event_type: phrases.of(texts[0]),
            reason: phrases.of(texts[1]),
            message: phrases.of(texts[2]),
        },
        warning: texts[0] == "Warning",
        count: event::count(root, record.form > Form::Cut),
        first: event::first_date(root).map(Moment::exact),
        last: event::last_date(root).map(Moment::exact),
    }
}

/// Of two records of one named event, the later has the later time and the higher count.
fn merge(event: &mut Event, mut other: Event, files: &[File]) {
    let is_rich = other.record.of(files).form >= event.record.of(files).form.min(Form::Rebuilt);
    if is_rich && (other.last, other.count) > (event.last, event.count) {
        (other.id, other.others) = (event.id, std::mem::take(&mut event.others));
        std::mem::swap(event, &mut other);
    }
    event.others.push(other.record);
}

impl Pairing {
    /// Finds the object of every event record, those in the richest forms first, and adds the events that have names.
    pub fn named(dump: &mut Dump, files: &[File]) -> (Self, Vec<Sighting>) {
        let mut ids: Vec<RecordId> = identity::records(files).filter(|id| id.of(files).is_event()).collect();
        ids.sort_by_cached_key(|id| std::cmp::Reverse(id.of(files).form));
        let (mut pairing, mut subjects) = (Self::default(), Subjects::new(files, &ids));
        let mut sightings = Vec::with_capacity(ids.len());
        let mut by_name = FxHashMap::<(&str, &str), EventId>::with_capacity_and_hasher(ids.len(), Default::default());
        dump.events.reserve(ids.len());
        for id in ids {
            let (record, sighting) = (id.of(files), subjects.sight(dump, id));
            sightings.push(sighting);
            let metadata = record.root().get("metadata");
            let is_own = |name: &&str| !name.as_bytes().contains(&b'*') && age(record, "age").is_none();
            let Some(name) = metadata.get("name").non_empty().filter(is_own) else {
                pairing.rows.push(sighting);
                continue;
            };
            let event = candidate(dump, &mut pairing.phrases, sighting, record);
            match *by_name.entry((metadata.get("namespace").text(), name)).or_insert(event.id) {
                new if new == event.id => dump.events.push(event),
                known => merge(&mut dump.events[known.0 as usize], event, files),
            }
        }
        if !pairing.rows.is_empty() {
            for event in &dump.events {
                pairing.alike.entry(likeness(dump, event.about, event.record.of(files))).or_default().push(event.id);
            }
        }
        (pairing, sightings)
    }

    /// The rows that can only be one dated event.
    pub fn anchors(&self, dump: &Dump, files: &[File]) -> Vec<Anchor> {
        let anchor = |row: &Sighting| {
            let record = row.record.of(files);
            let [only] = self.alike.get(&likeness(dump, row.about, record))?[..] else { return None };
            let event = Some(&dump[only]).filter(|event| same_namespace(dump, event, row.about, record))?;
            // The last time of a repeated event moves on between two captures; its first does not.
            let (date, age) = match age(record, "firstAge").filter(|_| event.count > Some(1)) {
                Some(first) => (event.first?, first),
                None => (event.last?, age(record, "age")?),
            };
            Some(Anchor { file: record.origin.file, date: date.at, age })
        };
        self.rows.iter().filter_map(anchor).collect()
    }

    pub fn finish(&mut self, dump: &mut Dump, files: &[File]) {
        // The events that the current listing has not paired with yet.
        let (mut listing, mut unpaired) = (None, FxHashMap::<u64, Pools>::default());
        for row in &self.rows {
            let record = row.record.of(files);
            if listing.replace((record.origin.file, record.listing)) != Some((record.origin.file, record.listing)) {
                unpaired = FxHashMap::default();
            }
            let (key, mut new) = (likeness(dump, row.about, record), candidate(dump, &mut self.phrases, *row, record));
            let moment = |key| Some(dump.clocks[record.origin.file].moment(age(record, key)?));
            new.last = new.last.or(moment("age"));
            new.first = new.first.or(moment("firstAge"));
            let pools = unpaired.entry(key).or_insert_with(|| {
                let mut pools = Pools::default();
                for id in self.alike.get(&key).into_iter().flatten() {
                    pools.entry(dump[dump[*id].about].namespace.clone()).or_default().push(*id);
                }
                pools
            });
            let distance =
                |event: &Event| event.last.zip(new.last).map(|(one, other)| one.middle().abs_diff(other.middle()));
            let own = pools.get_key_value(&dump[row.about].namespace).filter(|(_, pool)| !pool.is_empty());
            let others = pools.iter().take(if own.is_some() { 0 } else { NEAREST_AMONG });
            let fitting = own
                .into_iter()
                .chain(others)
                .flat_map(|(namespace, pool)| {
                    pool.iter().enumerate().rev().take(NEAREST_AMONG).map(move |(index, id)| (namespace, index, *id))
                })
                .map(|(namespace, index, id)| (namespace, index, &dump[id]))
                .filter(|(.., event)| same_namespace(dump, event, row.about, record));
            let nearest = fitting
                .min_by_key(|(.., event)| distance(event))
                .map(|(namespace, index, _)| (namespace.clone(), index));
            match nearest.and_then(|(namespace, index)| Some(pools.get_mut(&namespace)?.swap_remove(index))) {
                Some(id) => absorb(&mut dump.events[id.0 as usize], &new),
                None => {
                    self.alike.entry(key).or_default().push(new.id);
                    dump.events.push(new);
                }
            }
        }
        for event in &mut dump.events {
            event.first = event.first.or(event.last.filter(|_| event.count == Some(1)));
        }
        dump.phrase_count = self.phrases.count();
        let mut chronology: Vec<EventId> = dump.events.iter().map(|event| event.id).collect();
        chronology.sort_by_cached_key(|id| dump[*id].last.map(|last| last.at));
        dump.chronology = chronology;
        for id in &dump.chronology {
            dump.objects[dump.events[id.0 as usize].about.0 as usize].events.push(*id);
        }
    }
}

/// Takes from a row what the event lacks, and a later sighting of an event that is still repeating.
fn absorb(event: &mut Event, row: &Event) {
    let comparable = event.last.map(Moment::is_dated) == row.last.map(Moment::is_dated);
    let repeated = event.count.is_some() && row.count > event.count;
    event.last = event.last.filter(|last| !(repeated && comparable && row.last > Some(*last))).or(row.last);
    event.first = event.first.or(row.first.filter(|_| comparable));
    event.count = event.count.max(row.count);
    event.others.push(row.record);
}
