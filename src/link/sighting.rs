//! Which object an event's record is about.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::event_fields::{self, NamedPod};
use super::names::Mark;
use super::{Linker, ObjectId, RecordId};
use crate::kinds;
use crate::kinds::Kind;
use crate::model::form::Form;
use crate::model::tree::Value;
use crate::read::file::File;
use crate::read::record::Record;

/// Reasons that the scheduler, the kubelet and the attach controller give only to events of pods.
const POD_REASONS: [&str; 12] = [
    "Scheduled",
    "FailedScheduling",
    "Pulling",
    "Pulled",
    "Started",
    "BackOff",
    "Unhealthy",
    "Killing",
    "FailedMount",
    "FailedCreatePodSandBox",
    "Evicted",
    "FailedAttachVolume",
];

/// One record of an event, and its object.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub record: RecordId,
    pub about: ObjectId,
}

/// A list, table or `Events:` section.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Listing {
    file: usize,
    number: u32,
}

impl Listing {
    fn of(record: &Record) -> Self {
        Self { file: record.origin.file, number: record.listing }
    }
}

/// Whether the rows that name something all name the same.
#[derive(Clone, Copy, Default)]
enum Consensus<'a> {
    #[default]
    Silent,
    Agreed(&'a str),
    Divided,
}

impl<'a> Consensus<'a> {
    fn hear(&mut self, text: &'a str) {
        match *self {
            _ if text.is_empty() => {}
            Self::Silent => *self = Self::Agreed(text),
            Self::Agreed(agreed) if agreed == text => {}
            _ => *self = Self::Divided,
        }
    }

    fn agreed(self) -> Option<&'a str> {
        if let Self::Agreed(text) = self { Some(text) } else { None }
    }
}

/// What the messages of some rows reveal about all rows of their listing.
#[derive(Clone, Copy, Default)]
struct Revealed<'a> {
    /// A table without a NAMESPACE column shows one namespace, so a message that names it names it for every row.
    namespace: Consensus<'a>,
    /// The pod of an `Events:` section that lost its object.
    name: Consensus<'a>,
    is_about_pod: bool,
}

impl<'a> Revealed<'a> {
    fn learn(&mut self, row: Value<'a>) {
        let regarding = event_fields::regarding(row);
        let NamedPod { namespace, name } = event_fields::named_pod(row).unwrap_or_default();
        if !regarding.get("namespace").exists() {
            self.namespace.hear(namespace);
        }
        // Some versions of `get events` print a kind and no name, for many objects. A section has counts.
        let is_of_many_objects =
            regarding.get("kind").exists() && !regarding.get("name").exists() && row.get("count").integer().is_none();
        if !is_of_many_objects {
            self.name.hear(name);
        }
        let reason = row.text_at("reason");
        let is_kubelet_failure = reason == "Failed" && row.text_at("source.component") == "kubelet";
        self.is_about_pod |= POD_REASONS.contains(&reason) || is_kubelet_failure;
    }
}

/// Finds the objects of events.
pub struct Subjects<'a> {
    files: &'a [File],
    revealed: FxHashMap<Listing, Revealed<'a>>,
    /// By API version and name.
    kinds: FxHashMap<(&'a str, &'a str), Rc<Kind>>,
    /// The object that the last row without a name got.
    unnamed: FxHashMap<Listing, ObjectId>,
}

impl<'a> Subjects<'a> {
    pub fn new(files: &'a [File], events: &[RecordId]) -> Self {
        let mut revealed = FxHashMap::<Listing, Revealed>::default();
        for record in events.iter().map(|id| id.of(files)).filter(|record| record.form == Form::Row) {
            revealed.entry(Listing::of(record)).or_default().learn(record.root());
        }
        Self { files, revealed, kinds: FxHashMap::default(), unnamed: FxHashMap::default() }
    }

    /// Finds the object, or infers it.
    pub fn sight(&mut self, linker: &mut Linker, id: RecordId) -> Sighting {
        let record = id.of(self.files);
        let regarding = event_fields::regarding(record.root());
        let revealed = self.revealed.get(&Listing::of(record)).copied().unwrap_or_default();
        let stated_name = regarding.get("name").non_empty().or(revealed.name.agreed());
        let in_message = if stated_name.is_none() { event_fields::named_pod(record.root()) } else { None };
        let implied_kind = if revealed.is_about_pod || in_message.is_some() { "Pod" } else { "" };
        let kind =
            self.kind(regarding.get("apiVersion").text(), regarding.get("kind").non_empty().unwrap_or(implied_kind));
        let namespace = regarding.get("namespace").non_empty().or(revealed.namespace.agreed());
        // Nothing tells a node's uid from its name here.
        let uid = if kind.is(kinds::NODE) { "" } else { regarding.get("uid").text() };
        let about = match (stated_name, in_message) {
            (Some(name), _) => linker.resolve(&kind, namespace.unwrap_or(""), name, uid, record.origin.file),
            (None, Some(pod)) => {
                linker.resolve(&kind, namespace.unwrap_or(pod.namespace), pod.name, uid, record.origin.file)
            }
            (None, None) => {
                let namespace = record.root().at("metadata.namespace").non_empty().or(namespace);
                self.unnamed_object(linker, Listing::of(record), &kind, namespace.unwrap_or(""))
            }
        };
        Sighting { record: id, about }
    }

    fn kind(&mut self, api_version: &'a str, name: &'a str) -> Rc<Kind> {
        self.kinds.entry((api_version, name)).or_insert_with(|| Kind::new(api_version, name)).clone()
    }

    /// Rows in a run that agree in kind and namespace share one.
    fn unnamed_object(&mut self, linker: &mut Linker, listing: Listing, kind: &Rc<Kind>, namespace: &str) -> ObjectId {
        let fits = |id: &ObjectId| linker[*id].kind == *kind && &*linker[*id].namespace == namespace;
        if let Some(shared) = self.unnamed.get(&listing).copied().filter(fits) {
            return shared;
        }
        let id = linker.add_object(kind, namespace, "", listing.file);
        self.unnamed.insert(listing, id);
        id
    }
}

/// A pod that is known from a row or a description takes the uid and config hash of its latest events, so that earlier
/// events with other ones go to earlier pods.
pub fn lend_latest_marks(linker: &mut Linker, events: &[RecordId]) {
    if linker.all(kinds::POD).all(|pod| pod.form.is_complete()) {
        return;
    }
    let pod_kind = Kind::of(kinds::POD);
    let mut offers = Vec::new();
    for event in events.iter().map(|id| id.of(linker.files).root()) {
        let regarding = event_fields::regarding(event);
        let (name, uid) = (regarding.get("name").text(), regarding.get("uid").text());
        if regarding.get("kind").text() == "Pod"
            && !uid.is_empty()
            && let Some(pod) = linker.find_latest(&pod_kind, regarding.get("namespace").text(), name)
            && !pod.form.is_complete()
        {
            offers.push((event_fields::last_date(event), pod.id, Mark::new(&pod_kind, name, uid)));
        }
    }
    offers.sort_by_key(|(time, ..)| std::cmp::Reverse(*time));
    for (_, pod, mark) in offers {
        linker.learn_mark(pod, mark);
    }
}
