//! A piece of an object's status, in YAML, JSON or `describe` text: a list of conditions, a container's state, a phase,
//! or what stands between the dots of a shortened manifest.

mod entries;
mod status;

use std::ops::Range;
use std::rc::Rc;

use serde_json::{Value as Json, json};

use self::entries::Entry;
use self::status::{FoundContainer, Status};
use crate::kinds::printed::fields::{self, push, set};
use crate::kinds::printed::verdict;
use crate::kinds::{self, Kind, subject};
use crate::model::form::Form;
use crate::model::pattern::pattern;
use crate::model::tree::Tree;
use crate::read::Reading;
use crate::read::text::Line;

/// What stands under these keys is no status, whatever it looks like.
const OTHER_SECTIONS: [&str; 11] = [
    "spec",
    "metadata",
    "labels",
    "annotations",
    "volumes",
    "volumeMounts",
    "environment",
    "env",
    "history",
    "relatedObjects",
    "sync",
];

/// What `describe` prints first under a container's name.
const FIRST_CONTAINER_KEYS: [&str; 3] = ["containerID", "image", "state"];

#[derive(Default)]
pub struct Fragment {
    /// The lines from its first known entry to its last, counted from the first that was looked at.
    pub lines: Range<usize>,
    /// How many lines were looked at. No other fragment starts among them, unless this one is found.
    pub searched: usize,
    pub name: Option<String>,
    pub namespace: Option<String>,
    api_version: String,
    kind: Option<String>,
    status: Status,
    /// Whether a key is spelled as only the API spells it.
    has_api_key: bool,
}

impl Fragment {
    pub fn find(lines: &[Line]) -> Self {
        let entries = entries::scan(lines);
        let mut fragment = Self { searched: entries.last().map_or(0, |last| last.end), ..Self::default() };
        let mut above: Vec<&Entry> = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            above.retain(|parent| parent.column < entry.column && !entry.follows_gap);
            if fragment.add(entry, entries.get(index + 1), &above) {
                fragment.lines = if fragment.lines.is_empty() { entry.line } else { fragment.lines.start }..entry.end;
            }
            if fragment.status.next_object.is_some() {
                break;
            }
            if entry.value.is_empty() || entry.is_described && OTHER_SECTIONS.contains(&entry.key.as_str()) {
                above.push(entry);
            }
        }
        fragment.status.finish();
        if let Some(next) = fragment.status.next_object.filter(|next| *next > fragment.lines.start) {
            fragment.lines.end = next;
        }
        fragment
    }

    /// False for an entry that tells nothing.
    fn add(&mut self, entry: &Entry, next: Option<&Entry>, above: &[&Entry]) -> bool {
        let parent = above.last().map(|parent| parent.key.as_str());
        if self.add_identity(entry, next, parent) {
            return true;
        }
        if above.iter().any(|parent| OTHER_SECTIONS.contains(&parent.key.as_str())) {
            return false;
        }
        let is_described_key = |next: &Entry| next.is_described && FIRST_CONTAINER_KEYS.contains(&next.key.as_str());
        if entry.value.is_empty() && !entry.is_described && next.is_some_and(is_described_key) {
            self.status.start_container(&entry.key);
            return true;
        }
        if entry.is_described && entry.key == "syncStatus" {
            // Only `argocd app get` prints it.
            self.kind.get_or_insert_with(|| "Application".into());
        }
        self.has_api_key |= entry.key == "phase" || (entry.key == "status" && entry.value.is_empty());
        self.status.add(entry)
    }

    fn add_identity(&mut self, entry: &Entry, next: Option<&Entry>, parent: Option<&str>) -> bool {
        let is_top = parent.is_none() && !entry.starts_item || entry.line == 0 && parent.is_none();
        let is_own = parent == Some("metadata") || is_top;
        let value = Some(entry.value.clone()).filter(|text| pattern!(r"^[\w.:/-]+$").is_match(text));
        let precedes_namespace = next.is_some_and(|next| next.key == "namespace");
        match entry.key.as_str() {
            _ if value.is_none() => return entry.key == "metadata",
            "apiVersion" if is_top => self.api_version = entry.value.clone(),
            "kind" if is_top && self.kind.is_none() && !entry.value.ends_with("List") => self.kind = value,
            "namespace" if is_own && self.namespace.is_none() => self.namespace = value,
            "name" if self.name.is_some() => return false,
            "name" if parent == Some("metadata") || (is_top && precedes_namespace) => self.name = value,
            "name" if entry.is_described && self.lines.is_empty() => {
                // `argocd app get` puts the namespace before it.
                let (namespace, name) = entry.value.split_once('/').unzip();
                (self.namespace, self.name) = (namespace.map(Into::into), name.map(Into::into).or(value));
            }
            _ => return false,
        }
        true
    }

    /// Whether it tells how an object is. A ticket may have a `Status:` and a `Reason:` of its own.
    pub fn has_status(&self, hinted: Option<&Kind>) -> bool {
        let own = &self.status.own;
        let has_reason =
            own["reason"].as_str().is_some_and(|reason| pattern!(r"^(([A-Z]+[a-z]+){2,}|Evicted)$").is_match(reason));
        let is_of_object = self.has_api_key || has_reason || self.kind.is_some() || hinted.is_some();
        let is_secret = self.kind.as_deref() == Some("Secret") || hinted.is_some_and(|kind| kind.is(kinds::SECRET));
        let has_phase = own["phase"].is_string() && is_of_object;
        !is_secret && (!self.status.conditions.is_empty() || !self.status.containers.is_empty() || has_phase)
    }

    /// What its own text tells.
    pub fn own_kind(&self) -> Option<Rc<Kind>> {
        let stated = self.kind.as_deref().map(|name| Kind::new(&self.api_version, name));
        stated.or_else(|| (!self.status.containers.is_empty()).then(|| Kind::of(kinds::POD)))
    }

    fn likely_kind(&self) -> Option<Rc<Kind>> {
        let parts = self.status.conditions.iter().chain([&self.status.own]);
        let words: Vec<&str> =
            parts.flat_map(|part| [&part["type"], &part["reason"]]).filter_map(Json::as_str).collect();
        subject::kind_of_conditions(&words).map(Kind::named)
    }

    /// Adds its record, and gives the object's kind and name. `asked` is the name in the command above.
    pub fn record(self, range: Range<u64>, asked: Option<&str>, reading: &mut Reading) -> (Rc<Kind>, String) {
        let hinted = reading.hint.kind.clone().filter(|kind| !kind.is(kinds::EVENT));
        // A command tells more than a condition's type does, unless that type is a pod's or a node's.
        let likely = self.likely_kind();
        let certain = likely.clone().filter(|kind| kind.is(kinds::POD) || kind.is(kinds::NODE));
        let kind = self.own_kind().or(certain).or(hinted.clone()).or(likely).unwrap_or_else(|| Kind::named(""));
        let is_asked = hinted.is_some_and(|hinted| hinted.name.eq_ignore_ascii_case(&kind.name));
        let name = self.name.as_deref().or(asked.filter(|_| is_asked)).unwrap_or("").to_owned();
        let mut object = fields::object(&kind, self.namespace.as_deref().or(reading.hint.namespace.as_deref()), &name);
        fill_status(self.status, &kind, &mut object);
        reading.format("fragment");
        reading.start_listing();
        reading.record(kind.clone(), Tree::from_json(&object), Form::Fragment, range);
        (kind, name)
    }
}

fn fill_status(status: Status, kind: &Kind, object: &mut Json) {
    let Status { mut conditions, containers, own, .. } = status;
    let is_unscheduled = conditions.iter().any(|found| found["type"] == "PodScheduled" && found["status"] == "False");
    let is_running = containers.iter().any(|found| !found.is_init && found.status["state"]["running"].is_object());
    let implied_phase = is_unscheduled.then_some("Pending").or(is_running.then_some("Running"));
    if !kind.is_known() && conditions.is_empty() {
        let explanation = own["message"].as_str().or(own["reason"].as_str());
        conditions.extend(verdict::of_state(own["phase"].as_str().unwrap_or(""), explanation));
    }
    set(object, "status", own);
    match object.pointer("/status/phase").and_then(Json::as_str) {
        Some("Terminating") => set(object, "^.terminating", ""),
        Some(_) => {}
        None => set(object, "status.phase", implied_phase),
    }
    if !conditions.is_empty() {
        set(object, "status.conditions", conditions);
    }
    for container in containers {
        add_container(container, object);
    }
}

fn add_container(container: FoundContainer, pod: &mut Json) {
    let FoundContainer { mut spec, mut status, is_init, .. } = container;
    let name = status.get("name").cloned().unwrap_or(json!(""));
    set(&mut spec, "name", name.clone());
    set(&mut spec, "image", status["image"].clone());
    set(&mut status, "name", name);
    // Where the text does not say, a running container is not accused of being unready.
    if status["ready"].is_null() && status["state"]["running"].is_object() {
        set(&mut status, "ready", true);
    }
    let (specs, statuses) =
        if is_init { ("initContainers", "initContainerStatuses") } else { ("containers", "containerStatuses") };
    push(pod, &format!("spec.{specs}"), spec);
    push(pod, &format!("status.{statuses}"), status);
}
