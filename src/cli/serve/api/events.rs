//! Events, which are served under the field names of `v1` and of `events.k8s.io/v1` whichever the dump has.

use serde_json::Value as Json;

use super::entry::{Entry, namespace_or_default};
use crate::kinds::printed::fields::{set, set_text};
use crate::link::{Dump, Event};
use crate::model::time::{self, Moment};
use crate::model::tree::Tree;
use crate::query::Item;

pub const GROUP: &str = "events.k8s.io";

/// A field's name in `v1`, and in [`GROUP`].
const NAMES: [(&str, &str); 7] = [
    ("involvedObject", "regarding"),
    ("message", "note"),
    ("reportingComponent", "reportingController"),
    ("source", "deprecatedSource"),
    ("firstTimestamp", "deprecatedFirstTimestamp"),
    ("lastTimestamp", "deprecatedLastTimestamp"),
    ("count", "deprecatedCount"),
];

/// With the names of `v1`. Those that only an older bundle holds had expired by the capture.
pub fn entries(dump: &Dump) -> Vec<Entry> {
    let present = dump.events.iter().filter(|event| !dump.is_history(event.file()));
    let entry = |event: &Event| {
        let form = dump.record(event.record).form;
        let has_all =
            ["involvedObject", "metadata.name", "metadata.namespace"].iter().all(|path| event.root().at(path).exists());
        let tree = if form.is_complete() && has_all { event.tree.clone() } else { completed(dump, event) };
        Entry { item: Some(Item::Event(event.id)), tree, form }
    };
    present.map(entry).collect()
}

/// Adds what the linker has worked out for a printed event, since `kubectl describe` finds and dates events by it.
fn completed(dump: &Dump, event: &Event) -> Tree {
    let mut fields = event.root().to_json();
    rename(&mut fields, NAMES.map(|(old, new)| (new, old)));
    let about = &dump[event.about];
    let namespace = namespace_or_default(&about.namespace);
    if !event.root().at("metadata.namespace").exists() {
        set(&mut fields, "metadata.namespace", namespace);
    }
    if !event.root().at("metadata.name").exists() {
        set(&mut fields, "metadata.name", format!("{}.{:x}", about.name, event.id.0));
    }
    if !dump.record(event.record).form.is_complete() {
        set_text(&mut fields, "involvedObject.kind", &about.kind.name);
        set_text(&mut fields, "involvedObject.name", &about.name);
        set_text(&mut fields, "involvedObject.uid", &about.uid);
        set_text(&mut fields, "involvedObject.namespace", if about.kind.is_cluster_scoped() { "" } else { namespace });
        let date =
            |moment: Option<Moment>| moment.filter(|moment| moment.is_dated()).map(|moment| time::format(moment.at));
        set(&mut fields, "firstTimestamp", date(event.first.or(event.last)));
        set(&mut fields, "lastTimestamp", date(event.last));
    }
    Tree::from_json(&fields)
}

pub fn to_new_names(event: &mut Json) {
    rename(event, NAMES);
}

/// The path under the names of `v1`, for one under either.
pub fn old_path(path: &str) -> String {
    let renamed = NAMES.iter().find_map(|(old, new)| Some(format!("{old}{}", path.strip_prefix(new)?)));
    renamed.unwrap_or_else(|| path.into())
}

fn rename(event: &mut Json, names: [(&str, &str); NAMES.len()]) {
    let Json::Object(fields) = event else { return };
    for (from, to) in names {
        if let Some(value) = fields.remove(from) {
            fields.insert(to.into(), value);
        }
    }
}
