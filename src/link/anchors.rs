//! Things that have a date in one place and a printed age in another, and so tell when the age was printed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::event_fields::{self, printed_age};
use super::event_records::EventRecords;
use super::pairing::likeness;
use super::sighting::Sighting;
use super::{Event, Linker, Object, ObjectId};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::model::time::{Age, Time};
use crate::model::tree::Value;

/// A date, and the age that a file printed for it.
pub struct Anchor {
    pub file: usize,
    pub date: Time,
    pub age: Age,
}

pub fn find(linker: &Linker, events: &EventRecords) -> Vec<Anchor> {
    let mut anchors = by_creation(linker);
    anchors.extend(by_status(linker, &events.rows));
    anchors.extend(by_created_pod(linker, &events.rows));
    anchors.extend(by_dated_event(linker, &events.rows));
    anchors
}

/// The ages of objects whose creation is dated.
fn by_creation(linker: &Linker) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for object in &linker.objects {
        for record in &object.records {
            if let Some(age) = printed_age(record.of(linker.files), "age")
                && let Some(date) = object.at("metadata.creationTimestamp").time()
            {
                anchors.push(Anchor { file: record.file as usize, date, age });
            }
        }
    }
    anchors
}

/// The ages of events whose moment their object's status dates.
fn by_status(linker: &Linker, rows: &[Sighting]) -> Vec<Anchor> {
    let mut youngest = FxHashMap::<(usize, ObjectId, Time, &str), Age>::default();
    for row in rows {
        let record = row.record.of(linker.files);
        let Some(age) = printed_age(record, "age") else { continue };
        let Some(date) = date_in_status(&linker[row.about], record.root()) else { continue };
        // An older row that says the same is about an earlier pod of that name.
        let key = (record.origin.file, row.about, date, record.root().text_at("reason"));
        let known = youngest.entry(key).or_insert(age);
        if age.least < known.least {
            *known = age;
        }
    }
    youngest.into_iter().map(|((file, _, date, _), age)| Anchor { file, date, age }).collect()
}

fn date_in_status(object: &Object, row: Value) -> Option<Time> {
    match (object.kind.id(), row.text_at("reason")) {
        (kinds::POD, "Scheduled") => object.at("status.startTime").time(),
        (kinds::JOB, "Completed") => object.at("status.completionTime").time(),
        (kinds::POD, "Started") => {
            let name = event_fields::container(row)?;
            // The kubelet drops events of a container that restarts often, so the last one may be of an earlier start.
            let is_latest_start = |container: &Container| {
                container.name == name && Some(container.restarts() + 1) == row.get("count").integer()
            };
            let status = Container::all(object.root()).find(is_latest_start)?.status;
            status.get("state").first().get("startedAt").or(status.at("lastState.terminated.startedAt")).time()
        }
        _ => None,
    }
}

/// The ages of a controller's events, where another file gives the same age for the scheduling of one of its pods.
/// Descriptions of workloads date nothing by themselves.
fn by_created_pod(linker: &Linker, rows: &[Sighting]) -> Vec<Anchor> {
    let with_reason = |reasons: &'static [&str]| {
        rows.iter().filter_map(move |row| {
            let record = row.record.of(linker.files);
            let age = reasons.contains(&record.root().text_at("reason")).then(|| printed_age(record, "age"))??;
            Some((&linker[row.about], record.origin.file, age))
        })
    };
    let mut starts = FxHashMap::default();
    for (pod, file, age) in with_reason(&["Scheduled"]) {
        starts
            .extend(pod.at("status.startTime").time().map(|date| ((linker.workload(pod).id, age.least), (file, date))));
    }
    let anchor = |(controller, file, age): (&Object, usize, Age)| {
        let (file_of_pod, date) = *starts.get(&(linker.workload(controller).id, age.least))?;
        (file_of_pod != file).then_some(Anchor { file, date, age })
    };
    with_reason(&["SuccessfulCreate", "ScalingReplicaSet"]).filter_map(anchor).collect()
}

/// The ages of rows that can only be one dated event.
fn by_dated_event(linker: &Linker, rows: &[Sighting]) -> Vec<Anchor> {
    if rows.is_empty() {
        return Vec::new();
    }
    let mut events = FxHashMap::<u64, &Event>::default();
    let mut ambiguous = FxHashSet::default();
    for event in &linker.events {
        let key = likeness(&linker[event.about], event.root());
        if events.insert(key, event).is_some() {
            ambiguous.insert(key);
        }
    }
    events.retain(|key, _| !ambiguous.contains(key));
    if events.is_empty() {
        return Vec::new();
    }
    let anchor = |row: &Sighting| {
        let record = row.record.of(linker.files);
        let event = events.get(&likeness(&linker[row.about], record.root()))?;
        if !may_share_namespace(linker, event, row) {
            return None;
        }
        // The last time of a repeated event moves on between two captures; its first does not.
        let (date, age) = match printed_age(record, "firstAge").filter(|_| event.count > Some(1)) {
            Some(first_age) => (event.first?, first_age),
            None => (event.last?, printed_age(record, "age")?),
        };
        Some(Anchor { file: record.origin.file, date: date.at, age })
    };
    rows.iter().filter_map(anchor).collect()
}

fn may_share_namespace(linker: &Linker, event: &Event, row: &Sighting) -> bool {
    let (own, other) = (&linker[event.about].namespace, &linker[row.about].namespace);
    let row_filed_under = row.record.of(linker.files).root().text_at("metadata.namespace");
    own == other || own.is_empty() || other.is_empty() || row_filed_under == event.root().text_at("metadata.namespace")
}
