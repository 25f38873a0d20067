//! One served object. It shares the dump's tree, unless that lacks something that every client relies on.

use std::collections::BTreeSet;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};

use super::resource::Resource;
use super::{Api, DEFAULT_NAMESPACE, events};
use crate::api::choices::Secrets;
use crate::kinds::printed::fields::set;
use crate::kinds::{self, pod};
use crate::link::{Dump, Object};
use crate::model::form::{Form, PRINTED};
use crate::model::tree::{Tree, Value};
use crate::query::Item;

#[derive(Clone)]
pub struct Entry {
    /// `None` for a namespace that the dump only shows objects in.
    pub item: Option<Item>,
    pub tree: Tree,
    pub form: Form,
}

/// Whether it was there at capture, and the dump holds a record of it.
pub fn is_served(object: &Object) -> bool {
    !object.is_inferred() && !object.former && !object.name.is_empty() && !object.kind.name.is_empty()
}

pub fn namespace_or_default(namespace: &str) -> &str {
    if namespace.is_empty() { DEFAULT_NAMESPACE } else { namespace }
}

/// Those that something is served in.
pub fn namespaces(dump: &Dump) -> BTreeSet<&str> {
    let is_shown = |object: &&Object| is_served(object) || !object.events.is_empty() || !object.logs.is_empty();
    let shown = dump.objects.iter().filter(|object| !object.former).filter(is_shown);
    let placed = shown
        .filter(|object| !object.namespace.is_empty() || (object.kind.is_known() && !object.kind.is_cluster_scoped()));
    placed.map(|object| namespace_or_default(&object.namespace)).collect()
}

pub fn all(api: &Api, resource: &Resource) -> Vec<Entry> {
    let dump = &api.engine.analysis.dump;
    let objects = dump.all(resource.kind.id()).filter(|object| is_served(object));
    let mut entries: Vec<Entry> = match resource.kind.id() {
        kinds::EVENT => events::entries(dump),
        _ => objects.map(|object| Entry::of(api, resource, object)).collect(),
    };
    if resource.kind.is(kinds::NAMESPACE) {
        let mut unstated = namespaces(dump);
        for entry in &entries {
            unstated.remove(entry.name());
        }
        let tree = |name| Tree::from_json(&json!({ "metadata": { "name": name } }));
        entries.extend(unstated.into_iter().map(|name| Entry { item: None, tree: tree(name), form: Form::Inferred }));
    }
    entries.sort_by_cached_key(|entry| key(entry.namespace(), entry.name()));
    entries
}

/// What etcd sorts by.
fn key(namespace: &str, name: &str) -> String {
    format!("{namespace}/{name}")
}

pub fn find(api: &Api, resource: &Resource, namespace: &str, name: &str) -> Option<Entry> {
    let entries = resource.entries(api);
    let wanted = key(namespace, name);
    let position = entries.binary_search_by(|entry| key(entry.namespace(), entry.name()).cmp(&wanted)).ok();
    let stated = position.and_then(|position| entries.get(position)).cloned();
    stated.or_else(|| resource.kind.is(kinds::POD).then(|| pod_of_logs(api, namespace, name))?)
}

/// kubectl gets a pod before its log, so one of which the dump holds only logs answers to its name. It is in no list.
fn pod_of_logs(api: &Api, namespace: &str, name: &str) -> Option<Entry> {
    let dump = &api.engine.analysis.dump;
    let is_named = |pod: &&Object| *pod.name == *name && namespace_or_default(&pod.namespace) == namespace;
    let pod = dump.all(kinds::POD).filter(is_named).find(|pod| !pod.former && !pod.logs.is_empty())?;
    let mut fields = json!({ "metadata": { "name": name, "namespace": namespace } });
    add_logged_containers(dump, pod, &mut fields);
    Some(Entry { item: Some(Item::Object(pod.id)), tree: Tree::from_json(&fields), form: Form::Inferred })
}

/// `kubectl logs` needs a container to ask for. Where not even a log tells its name, that is empty.
fn add_logged_containers(dump: &Dump, pod: &Object, fields: &mut Json) {
    let mut names: Vec<&str> = pod.logs.iter().map(|log| dump.log(*log).0.container.as_str()).collect();
    names.sort();
    names.dedup();
    if names.is_empty() {
        names.push("");
    }
    set(fields, "spec.containers", names.into_iter().map(|name| json!({ "name": name })).collect::<Json>());
}

impl Entry {
    fn of(api: &Api, resource: &Resource, object: &Object) -> Self {
        let dump = &api.engine.analysis.dump;
        let record = object.records.first().map(|record| dump.record(*record));
        let revealed = record.and_then(|record| record.secret.as_deref()).filter(|_| api.secrets == Secrets::Shown);
        let mut tree = revealed.unwrap_or(&object.tree).clone();
        let namespace = if resource.is_namespaced { namespace_or_default(&object.namespace) } else { "" };
        let lacks_containers = object.is(kinds::POD) && pod::spec(object.root()).get("containers").is_empty();
        if lacks_containers || tree.root().text_at("metadata.namespace") != namespace {
            let mut fields = tree.root().to_json();
            set(&mut fields, "metadata.namespace", namespace);
            if lacks_containers {
                add_logged_containers(dump, object, &mut fields);
            }
            tree = Tree::from_json(&fields);
        }
        Self { item: Some(Item::Object(object.id)), tree, form: object.form }
    }

    pub fn root(&self) -> Value<'_> {
        self.tree.root()
    }

    pub fn name(&self) -> &str {
        self.root().text_at("metadata.name")
    }

    pub fn namespace(&self) -> &str {
        self.root().text_at("metadata.namespace")
    }

    pub fn metadata(&self) -> Json {
        self.root()
            .each("metadata")
            .filter(|field| field.key() != "managedFields")
            .map(|field| (field.key(), field.to_json()))
            .collect()
    }

    pub fn to_json(&self, resource: &Resource, api_version: &str) -> Json {
        let fields = self.root().children().filter(|field| field.key() != PRINTED);
        let mut object: Json = fields.map(|field| (field.key(), field.to_json())).collect();
        set(&mut object, "apiVersion", api_version);
        set(&mut object, "kind", resource.kind_name.as_str());
        if resource.kind.is(kinds::SECRET) {
            encode_stand_ins(&mut object);
        } else if resource.group == events::GROUP {
            events::to_new_names(&mut object);
        }
        object
    }

    /// The dump drops these as it is read, so they come from the file again.
    pub fn managed_fields(&self, api: &Api) -> Option<Json> {
        let dump = &api.engine.analysis.dump;
        let record = dump.record(match self.item? {
            Item::Object(id) => *dump[id].records.first()?,
            Item::Event(id) => dump[id].record,
        });
        let whole = record.trimmed.then(|| api.engine.reread(record))??;
        Some(whole.root().at("metadata.managedFields").to_json())
    }
}

/// A client refuses a whole Secret for one value that is not base64, such as `(hidden)`.
fn encode_stand_ins(secret: &mut Json) {
    let Some(Json::Object(data)) = secret.get_mut("data") else { return };
    for value in data.values_mut() {
        if let Json::String(text) = value
            && STANDARD.decode(&text).is_err()
        {
            *text = STANDARD.encode(&text);
        }
    }
}
