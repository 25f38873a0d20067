//! Event records become events. Named ones merge by name. Rows have no name: those of one listing never merge, and
//! across listings they pair one to one, by nearest time.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHasher};

use super::{Dump, Event, EventId, Id, RecordId, event, identity, mentions};
use crate::model::file::File;
use crate::model::kind::Kind;
use crate::model::order::Order;
use crate::model::record::{Form, PRINTED, Record};
use crate::model::time::{Age, Moment, Time};

/// How many like events are compared for the nearest one.
const NEAREST_AMONG: usize = 64;

/// One record of an event, and its object.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub record: RecordId,
    pub about: Id,
}

/// Finds or infers the object of every event record, those in the richest forms first.
pub fn sightings(dump: &mut Dump, files: &[File]) -> Vec<Sighting> {
    let mut ids: Vec<RecordId> = identity::records(files).filter(|id| id.of(files).is_event()).collect();
    ids.order_by_key(|id| std::cmp::Reverse(id.of(files).form));
    let revealed = mentions::revealed_by_listing(ids.iter().map(|id| id.of(files)));
    let mut kinds = FxHashMap::<(&str, &str), Rc<Kind>>::default();
    let mut unnamed = FxHashMap::<(usize, u32), Id>::default();
    let sight = |id: RecordId| {
        let record = id.of(files);
        let (about, listing) = (event::regarding(record.root()), (record.origin.file, record.listing));
        let told = revealed.get(&listing).copied().unwrap_or_default();
        let own = if about.get("name").some().is_none() && told.name.is_none() {
            mentions::named_pod(record.root())
        } else {
            None
        };
        let kind = about.get("kind").some().unwrap_or(if told.is_pod { "Pod" } else { "" });
        let kind = kinds
            .entry((about.text_at("apiVersion"), kind))
            .or_insert_with_key(|(api_version, kind)| Kind::new(api_version, kind));
        let namespace = about.get("namespace").some().or(told.namespace).unwrap_or("");
        // Nothing tells a node's uid from its name here.
        let uid = if kind.well_known() == "Node" { "" } else { about.text_at("uid") };
        let about = match about.get("name").some().or(told.name).or(own.map(|(_, name)| name)) {
            Some(name) => dump.resolve(kind, namespace, name, uid, record.origin.file),
            None => {
                let namespace = record.root().at("metadata.namespace").some().unwrap_or(namespace);
                let shared = unnamed
                    .get(&listing)
                    .copied()
                    .filter(|id| dump[*id].kind == *kind && &*dump[*id].namespace == namespace);
                let id = shared.unwrap_or_else(|| dump.add(kind, namespace, "", "", record.origin.file));
                unnamed.insert(listing, id);
                id
            }
        };
        Sighting { record: id, about }
    };
    ids.into_iter().map(sight).collect()
}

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
}

fn age(record: &Record, key: &str) -> Option<Age> {
    Age::parse(record.root().get(PRINTED).get(key).text())
}

/// What two records of one event have in common, in any form. A table shows only the first line of a message.
fn likeness(dump: &Dump, about: Id, record: &Record) -> u64 {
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

fn same_namespace(dump: &Dump, event: &Event, about: Id, record: &Record) -> bool {
    let (own, other) = (&dump[event.about].namespace, &dump[about].namespace);
    let filed = record.root().text_at("metadata.namespace");
    own == other || own.is_empty() || other.is_empty() || filed == event.root().text_at("metadata.namespace")
}

fn add(dump: &mut Dump, sighting: Sighting, record: &Record) -> EventId {
    let (id, root) = (EventId(dump.events.len() as u32), record.root());
    let (first, last) = (event::first_date(root).map(Moment::exact), event::last_date(root).map(Moment::exact));
    let count = event::count(root, record.form > Form::Cut);
    let (about, warning) = (sighting.about, root.text_at("type") == "Warning");
    dump.events.push(Event {
        id,
        about,
        tree: record.tree.clone(),
        record: sighting.record,
        others: Vec::new(),
        warning,
        count,
        first,
        last,
    });
    id
}

impl Pairing {
    pub fn named(dump: &mut Dump, files: &[File], sightings: &[Sighting]) -> Self {
        let mut pairing = Self::default();
        let mut by_name =
            FxHashMap::<(&str, &str), EventId>::with_capacity_and_hasher(sightings.len(), Default::default());
        dump.events.reserve(sightings.len());
        for sighting in sightings {
            let record = sighting.record.of(files);
            let metadata = record.root().get("metadata");
            let name = metadata.get("name").some().filter(|name| !name.contains("***") && age(record, "age").is_none());
            let Some(name) = name else {
                pairing.rows.push(*sighting);
                continue;
            };
            let id = add(dump, *sighting, record);
            let known = *by_name.entry((metadata.text_at("namespace"), name)).or_insert(id);
            if let Some(mut later) = dump.events.pop_if(|_| known != id) {
                let event = &mut dump.events[known.0 as usize];
                // A later record of a repeated event has the later time and the higher count.
                if (later.last, later.count) > (event.last, event.count)
                    && record.form >= event.record.of(files).form.min(Form::Rebuilt)
                {
                    (later.id, later.others) = (known, std::mem::take(&mut event.others));
                    std::mem::swap(event, &mut later);
                }
                event.others.push(later.record);
            }
        }
        if !pairing.rows.is_empty() {
            for event in &dump.events {
                pairing.alike.entry(likeness(dump, event.about, event.record.of(files))).or_default().push(event.id);
            }
        }
        pairing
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
        let (mut listing, mut unpaired) = (None, FxHashMap::<u64, Vec<EventId>>::default());
        for row in &self.rows {
            let record = row.record.of(files);
            if listing.replace((record.origin.file, record.listing)) != Some((record.origin.file, record.listing)) {
                unpaired = FxHashMap::default();
            }
            let (key, id) = (likeness(dump, row.about, record), add(dump, *row, record));
            let Some(mut new) = dump.events.pop() else { continue };
            let moment = |key| Some(dump.clocks[record.origin.file].moment(age(record, key)?));
            new.last = new.last.or(moment("age"));
            new.first = new.first.or(moment("firstAge"));
            let pool = unpaired.entry(key).or_insert_with(|| self.alike.get(&key).cloned().unwrap_or_default());
            let distance =
                |event: &Event| event.last.zip(new.last).map(|(one, other)| one.middle().abs_diff(other.middle()));
            let fitting = pool
                .iter()
                .enumerate()
                .rev()
                .take(NEAREST_AMONG)
                .filter(|(_, id)| same_namespace(dump, &dump[**id], row.about, record));
            match fitting.min_by_key(|(_, id)| distance(&dump[**id])).map(|(index, _)| index) {
                Some(index) => absorb(&mut dump.events[pool.swap_remove(index).0 as usize], &new),
                None => {
                    self.alike.entry(key).or_default().push(id);
                    dump.events.push(new);
                }
            }
        }
        for event in &mut dump.events {
            event.first = event.first.or(event.last.filter(|_| event.count == Some(1)));
        }
        let mut order: Vec<(Option<Moment>, EventId)> =
            dump.events.iter().map(|event| (event.last, event.id)).collect();
        order.order();
        for (_, id) in order {
            let about = dump[id].about;
            dump.object_mut(about).events.push(id);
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
