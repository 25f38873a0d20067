//! The fields in which two records of an object differ.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::Field;
use crate::kinds;
use crate::link::{Dump, Object};
use crate::model::form::{Form, PRINTED};
use crate::model::pattern::pattern;
use crate::model::time;
use crate::privacy::secrets;

/// Fields that change by themselves. So does any field that holds a time.
const NOISE: [&str; 10] = [
    "resourceVersion",
    "uid",
    "selfLink",
    "generation",
    "observedGeneration",
    "containerID",
    "kubectl.kubernetes.io/last-applied-configuration",
    "control-plane.alpha.kubernetes.io/leader",
    "controller-uid",
    "batch.kubernetes.io/controller-uid",
];
/// Fields that a cluster assigns, which differ between two creations of the same thing.
const ASSIGNED: [&str; 24] = [
    "nodeName",
    "podIP",
    "podIPs",
    "hostIP",
    "hostIPs",
    "clusterIP",
    "clusterIPs",
    "nodePort",
    "ip",
    "addresses",
    "targetRef",
    "zone",
    "generateName",
    "ownerReferences",
    "volumeName",
    "matchFields",
    "machineID",
    "systemUUID",
    "bootID",
    "k8s.ovn.org/pod-networks",
    "k8s.v1.cni.cncf.io/network-status",
    "k8s.v1.cni.cncf.io/networks-status",
    "job-name",
    "batch.kubernetes.io/job-name",
];
/// Fields that `describe` or a table prints cut short, split up or in other words.
const RESHAPED: [&str; 10] =
    ["annotations", "args", "command", "data", "message", "value", "apiVersion", "subsets", "endpoints", "tolerations"];
/// The fields by which the items of a list are matched, in order of preference.
const KEYS: [&str; 7] = ["mountPath", "name", "type", "containerPort", "port", "host", "ip"];

struct Comparer {
    /// Whether a field that only one side has is a change.
    both_complete: bool,
    /// Whether white space inside a value is a guess.
    rebuilt: bool,
    fields: Vec<Field>,
}

fn clean(json: &mut Json, is_dropped: &dyn Fn(&str) -> bool, noise: bool) {
    match json {
        Json::Object(entries) => {
            entries.retain(|key, value| {
                !is_dropped(key) && !value.is_null() && (noise || value.as_str().and_then(time::parse).is_none())
            });
            // A key of the user's own data is no noise, whatever its name.
            let is_data = |key: &str| matches!(key, "data" | "stringData" | "binaryData");
            entries.iter_mut().filter(|(key, _)| !is_data(key)).for_each(|(_, value)| clean(value, is_dropped, noise));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| clean(item, is_dropped, noise)),
        Json::String(text) if !noise && text.starts_with("kube-api-access-") => *text = "kube-api-access".into(),
        _ => {}
    }
}

pub fn changed(before: (&Dump, &Object), after: (&Dump, &Object), noise: bool) -> Vec<Field> {
    let (old, new) = (before.1, after.1);
    let both_complete = old.form.is_complete() && new.form.is_complete();
    let is_twin = old.name != new.name || (old.uid != new.uid && !old.uid.is_empty() && !new.uid.is_empty());
    // A table prints NotReady for both False and Unknown.
    let is_node_row = new.is(kinds::NODE) && old.form.min(new.form) == Form::Row;
    let is_dropped = |key: &str| {
        let is_noise =
            NOISE.contains(&key) || (is_twin && (ASSIGNED.contains(&key) || (key == "message" && new.is(kinds::POD))));
        matches!(key, PRINTED | "managedFields")
            || (key == "conditions" && is_node_row)
            || (is_noise && !noise)
            || (!both_complete && old.form != new.form && RESHAPED.contains(&key))
    };
    let prepare = |(dump, object): (&Dump, &Object)| {
        let secret = object.records.first().and_then(|id| dump.record(*id).secret.as_deref());
        let mut json = secret.unwrap_or(&object.tree).root().to_json();
        clean(&mut json, &is_dropped, noise);
        if let Json::Object(fields) = &mut json {
            fields.retain(|key, _| !matches!(key.as_str(), "kind" | "apiVersion"));
            fields.get_mut("metadata").and_then(Json::as_object_mut).and_then(|metadata| metadata.remove("name"));
            // A table's row has nothing else to compare.
            let printed = object.summary.as_ref().filter(|_| old.form.min(new.form) == Form::Row);
            fields.extend(is_node_row.then(|| ("STATUS".into(), json!(object.status))));
            fields.extend(printed.into_iter().flat_map(|it| {
                [
                    ("STATUS".into(), json!(it.status)),
                    ("READY".into(), json!(it.ready_text())),
                    ("RESTARTS".into(), json!(it.restarts)),
                ]
            }));
        }
        (json, secret.is_some())
    };
    let ((old_json, old_secret), (new_json, new_secret)) = (prepare(before), prepare(after));
    let mut comparer =
        Comparer { both_complete, rebuilt: old.form == Form::Rebuilt || new.form == Form::Rebuilt, fields: Vec::new() };
    comparer.compare("", &old_json, &new_json);
    // That a Secret's value changed is told, but never the value.
    let is_plain = |path: &str| path.starts_with("metadata.labels") || path.starts_with("status");
    for field in comparer.fields.iter_mut().filter(|field| (old_secret || new_secret) && !is_plain(&field.path)) {
        [&mut field.before, &mut field.after]
            .into_iter()
            .filter(|value| !value.is_null())
            .for_each(|value| *value = secrets::HIDDEN.into());
    }
    comparer.fields
}

fn text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// The field that tells the items of both lists apart.
fn key_of(lists: [&[Json]; 2]) -> Option<&'static str> {
    let is_key = |key: &str, list: &[Json]| {
        list.iter().filter_map(|item| item.get(key)).map(text).collect::<BTreeSet<_>>().len() == list.len()
    };
    KEYS.into_iter().find(|key| lists.iter().all(|list| list.len() <= 2000 && is_key(key, list)))
}

impl Comparer {
    fn compare(&mut self, path: &str, before: &Json, after: &Json) {
        let is_empty = |value: &Json| {
            value.is_null()
                || value.as_object().is_some_and(|it| it.is_empty())
                || value.as_array().is_some_and(Vec::is_empty)
        };
        match (before, after) {
            _ if before == after || (is_empty(before) && is_empty(after)) => {}
            (Json::Null, _) | (_, Json::Null) if !self.both_complete => {}
            (Json::Object(old), Json::Object(new)) => {
                for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                    self.compare(
                        &if path.is_empty() { key.clone() } else { format!("{path}.{key}") },
                        &before[key],
                        &after[key],
                    );
                }
            }
            (Json::Array(old), Json::Array(new)) => self.compare_lists(path, old, new),
            (Json::String(old), Json::String(new))
                if self.rebuilt && pattern!(r"\s+").replace_all(old, "") == pattern!(r"\s+").replace_all(new, "") => {}
            _ if !self.both_complete && text(before) == text(after) => {}
            _ => self.fields.push(Field { path: path.into(), before: before.clone(), after: after.clone() }),
        }
    }

    fn compare_lists(&mut self, path: &str, old: &[Json], new: &[Json]) {
        if let Some(key) = key_of([old, new]) {
            let find = |list: &'_ [Json], name: &str| {
                list.iter().find(|item| text(&item[key]) == name).cloned().unwrap_or_default()
            };
            for name in old.iter().chain(new).map(|item| text(&item[key])).collect::<BTreeSet<_>>() {
                self.compare(&format!("{path}[{name}]"), &find(old, &name), &find(new, &name));
            }
            let order = |list: &[Json], other: &[Json]| -> Json {
                list.iter().map(|item| text(&item[key])).filter(|name| !find(other, name).is_null()).collect()
            };
            if path.ends_with("initContainers") && order(old, new) != order(new, old) {
                self.fields.push(Field {
                    path: format!("{path} (order)"),
                    before: order(old, new),
                    after: order(new, old),
                });
            }
            return;
        }
        // The order of arguments matters; that of endpoints and their like does not.
        let unordered = |list: &[Json]| {
            let mut items: Vec<String> = list.iter().filter(|item| item.is_object()).map(text).collect();
            items.sort();
            (items.len() == list.len()).then_some(items)
        };
        if unordered(old).is_some_and(|items| Some(items) == unordered(new)) {
            return;
        }
        if old.len() == new.len() {
            old.iter()
                .zip(new)
                .enumerate()
                .for_each(|(index, (old, new))| self.compare(&format!("{path}[{index}]"), old, new));
        } else if let Some((old_texts, new_texts)) = unordered(old).zip(unordered(new)).filter(|_| self.both_complete) {
            let alone = |list: &[Json], others: &[String]| -> Vec<Json> {
                list.iter().filter(|item| others.binary_search(&text(item)).is_err()).cloned().collect()
            };
            let field = |before, after| Field { path: format!("{path}[]"), before, after };
            self.fields.extend(alone(old, &new_texts).into_iter().map(|item| field(item, Json::Null)));
            self.fields.extend(alone(new, &old_texts).into_iter().map(|item| field(Json::Null, item)));
        } else if self.both_complete {
            self.fields.push(Field { path: path.into(), before: old.into(), after: new.into() });
        }
    }
}
