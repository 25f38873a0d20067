//! Several records of one object become one: the richest and latest wins, and the others fill what it does not carry.

use std::cmp::Reverse;

use serde_json::Value as Json;

use super::sources::Sources;
use super::{Linker, RecordId, clock};
use crate::model::form::{Form, PRINTED};
use crate::model::time::{Age, Time};
use crate::model::tree::Tree;
use crate::read::file::File;
use crate::read::record::Record;

/// Of two records of one object, the greater is the better. Fields count from the top down.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    /// Not so for an older source's record where the newest has only poorer forms: its state is not the present one.
    may_speak_for_now: bool,
    is_complete: bool,
    resource_version: Option<u64>,
    is_from_newest_source: bool,
    form: Form,
    latest_date: Option<Time>,
    restarts: Option<i64>,
    /// These two are of the file's last record of the object. They decide between files, and never within one.
    age: Option<Time>,
    text: &'a str,
    file_place: Reverse<usize>,
    /// Within a file, as in watch output, the lower row is the later one.
    offset: u64,
}

struct Ranked<'a> {
    id: RecordId,
    record: &'a Record,
    rank: Rank<'a>,
}

pub fn merge_records(linker: &mut Linker) {
    for object in linker.dump.objects.iter_mut().filter(|object| object.records.len() > 1) {
        let ranked = best_first(&mut object.records, linker.files, &linker.sources);
        let Some((best, others)) = ranked.split_first() else { continue };
        object.records = ranked.iter().map(|entry| entry.id).collect();
        object.form = best.record.form;
        object.file = best.record.origin.file;
        object.tree = if best.rank.is_complete { with_later_row(best, others) } else { filled(best, others) };
    }
}

fn best_first<'a>(ids: &mut [RecordId], files: &'a [File], sources: &Sources) -> Vec<Ranked<'a>> {
    ids.sort_by_key(|id| (sources.places[id.file as usize], id.index));
    let source = |id: &RecordId| sources.of_file(id.file as usize);
    let newest = ids.iter().find_map(source);
    let is_older = |id: &RecordId| source(id).zip(newest).is_some_and(|(own, newest)| sources.is_before(own, newest));
    let newest_is_complete = ids.iter().any(|id| !is_older(id) && id.of(files).form.is_complete());
    let mut ranked = Vec::with_capacity(ids.len());
    for in_file in ids.chunk_by(|one, next| one.file == next.file) {
        let Some(last) = in_file.last().map(|id| id.of(files)) else { continue };
        for id in in_file {
            let record = id.of(files);
            let rank = Rank {
                may_speak_for_now: newest_is_complete || !is_older(id),
                is_complete: record.form.is_complete(),
                resource_version: record.root().text_at("metadata.resourceVersion").parse().ok(),
                is_from_newest_source: !is_older(id),
                form: record.form,
                latest_date: clock::latest_date(record.root()),
                restarts: record.printed().get("restarts").integer(),
                age: Age::parse(last.printed().get("age").text()).map(|age| age.least),
                text: last.root().all_text(),
                file_place: Reverse(sources.places[id.file as usize]),
                offset: record.origin.start,
            };
            ranked.push(Ranked { id: *id, record, rank });
        }
    }
    ranked.sort_by(|one, other| other.rank.cmp(&one.rank));
    ranked
}

/// A complete record lacks nothing, but a row with more restarts is later. The pod's summary then follows the row.
fn with_later_row(best: &Ranked, others: &[Ranked]) -> Tree {
    let statuses = best.record.root().each("status.containerStatuses");
    let restarts: i64 = statuses.filter_map(|status| status.get("restartCount").integer()).sum();
    let is_later = |other: &&Ranked| other.rank.is_from_newest_source && other.rank.restarts > Some(restarts);
    if let Some(seen) = others.first().filter(|_| is_manifest(best.record)) {
        return with_status_of(best.record, &filled(seen, &others[1..]));
    }
    let Some(row) = others.iter().find(is_later) else { return best.record.tree.clone() };
    let mut merged = best.record.root().to_json();
    if let Some(fields) = merged.as_object_mut() {
        fields.insert(PRINTED.into(), row.record.printed().to_json());
    }
    Tree::from_json(&merged)
}

/// What someone wrote, and no API server has answered with.
fn is_manifest(record: &Record) -> bool {
    record.root().get("status").is_empty() && !record.root().at("metadata.uid").exists()
}

fn with_status_of(manifest: &Record, seen: &Tree) -> Tree {
    let mut merged = manifest.root().to_json();
    for key in ["status", PRINTED] {
        if let Some(fields) = merged.as_object_mut().filter(|_| seen.root().get(key).exists()) {
            fields.insert(key.into(), seen.root().get(key).to_json());
        }
    }
    Tree::from_json(&merged)
}

/// A fragment may hold only some of the conditions. One that was deduced from a log gives way to one that is stated.
fn add_other_conditions(known: &mut Json, other: &Record) {
    let is_deduced = known.get(PRINTED).is_some_and(|printed| printed["deduced"] == true);
    let Some(conditions) = known.pointer_mut("/status/conditions").and_then(Json::as_array_mut) else { return };
    for condition in other.root().each("status.conditions") {
        match conditions.iter_mut().find(|own| own["type"] == condition.text_at("type")) {
            Some(own) if is_deduced && own["status"] != condition.text_at("status") => *own = condition.to_json(),
            Some(_) => {}
            None => conditions.push(condition.to_json()),
        }
    }
}

fn filled(best: &Ranked, others: &[Ranked]) -> Tree {
    let mut merged = best.record.root().to_json();
    for other in others {
        let mut fields = other.record.root().to_json();
        if let Some(fields) = fields.as_object_mut().filter(|_| !other.rank.is_from_newest_source) {
            fields.remove("status");
            fields.remove(PRINTED);
        }
        fill(&mut merged, fields);
        if best.record.form == Form::Fragment && other.rank.is_from_newest_source {
            add_other_conditions(&mut merged, other.record);
        }
    }
    Tree::from_json(&merged)
}

/// Adds the fields that `known` lacks. Lists and label maps are printed whole, so they are never mixed.
fn fill(known: &mut Json, other: Json) {
    let (Json::Object(known), Json::Object(other)) = (known, other) else { return };
    for (key, value) in other {
        match known.get_mut(&key) {
            Some(_) if matches!(key.as_str(), "labels" | "selector") => {}
            Some(own) => fill(own, value),
            None => {
                known.insert(key, value);
            }
        }
    }
}
