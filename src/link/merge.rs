//! Several records of one object become one: the richest and latest wins, and the others fill what it does not carry.

use std::cmp::Reverse;

use serde_json::Value as Json;

use super::{Dump, clock};
use crate::model::form::PRINTED;
use crate::model::tree::Tree;
use crate::read::file::File;
use crate::read::record::Record;

fn rank(record: &Record) -> impl Ord {
    let root = record.root();
    let version = root.text_at("metadata.resourceVersion").parse::<u64>().ok();
    let restarts = root.get(PRINTED).get("restarts").integer();
    // Within a listing, as in watch output, the lower row is the later one.
    (
        record.form.is_complete(),
        version,
        record.form,
        clock::latest_date(root),
        restarts,
        record.origin.file,
        record.origin.start,
    )
}

pub fn merge_records(dump: &mut Dump, files: &[File]) {
    for object in dump.objects.iter_mut().filter(|object| object.records.len() > 1) {
        object.records.sort_by_cached_key(|id| Reverse(rank(id.of(files))));
        let best = object.records[0].of(files);
        (object.form, object.file, object.tree) = (best.form, best.origin.file, best.tree.clone());
        let others = object.records[1..].iter().map(|id| id.of(files).root()).take(32);
        if best.form.is_complete() {
            // It lacks nothing, but a row may be later. The pod's summary tells which.
            let restarts: i64 = best
                .root()
                .each("status.containerStatuses")
                .filter_map(|status| status.get("restartCount").integer())
                .sum();
            if let Some(row) =
                others.map(|root| root.get(PRINTED)).find(|row| row.get("restarts").integer() > Some(restarts))
            {
                let mut merged = best.root().to_json();
                merged[PRINTED] = row.to_json();
                object.tree = Tree::from_json(&merged);
            }
        } else {
            let mut merged = best.root().to_json();
            others.for_each(|other| fill(&mut merged, other.to_json()));
            object.tree = Tree::from_json(&merged);
        }
    }
}

/// Adds the fields that `known` lacks. Lists and label maps are printed whole, so they are never mixed.
fn fill(known: &mut Json, other: Json) {
    let (Json::Object(known), Json::Object(other)) = (known, other) else { return };
    for (key, value) in other {
        match known.get_mut(&key) {
            Some(_) if matches!(key.as_str(), "labels" | "selector") => {}
            Some(own) => fill(own, value),
            None => drop(known.insert(key, value)),
        }
    }
}
