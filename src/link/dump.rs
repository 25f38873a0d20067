//! The linked dump, and the questions that rules and screens ask of it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Index;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::Coverage;
use super::names::Names;
use super::{Alert, AttachedLog, Clock, Event, EventId, Object, ObjectId, RecordId};
use crate::kinds;
use crate::kinds::{KindId, pod};
use crate::model::origin::Origin;
use crate::model::pattern::pattern;
use crate::model::time::{Age, Moment, Time};
use crate::read::file::File;
use crate::read::record::Record;

#[derive(Default)]
pub struct Dump {
    pub files: Vec<File>,
    pub objects: Vec<Object>,
    pub events: Vec<Event>,
    /// The events by their last time, oldest first.
    pub chronology: Vec<EventId>,
    pub phrase_count: usize,
    pub logs: Vec<AttachedLog>,
    /// Most pressing first.
    pub alerts: Vec<Alert>,
    /// One for each file.
    pub clocks: Vec<Clock>,
    pub(super) names: Names,
    pub(super) coverage: Coverage,
    pub(super) by_kind: FxHashMap<KindId, Vec<ObjectId>>,
    /// Namespaces with pods whose labels are unknown.
    pub(super) unlabelled: FxHashSet<Rc<str>>,
    /// Kinds that two API groups of the dump share.
    pub(super) shared_kinds: FxHashSet<Box<str>>,
    /// Ownerless pods, by [`family_name`].
    families: OnceCell<FxHashMap<String, Vec<ObjectId>>>,
}

impl Index<ObjectId> for Dump {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.0 as usize]
    }
}

impl Index<EventId> for Dump {
    type Output = Event;

    fn index(&self, id: EventId) -> &Event {
        &self.events[id.0 as usize]
    }
}

/// A pod's name without its random parts, and without a revision or retry number after its first word.
fn family_name(pod: &Object) -> String {
    let revision = pattern!(r"^([a-z]+(?:-[a-z]+)?)-\d+(?:-retry-\d+)?-");
    format!("{}/{}", pod.namespace, revision.replace(pod::name_stem(&pod.name), "$1-"))
}

/// Objects.
impl Dump {
    pub fn record(&self, id: RecordId) -> &Record {
        id.of(&self.files)
    }

    /// The objects of a kind, inferred and former ones included.
    pub fn all(&self, kind: KindId) -> impl Iterator<Item = &Object> + Clone {
        self.by_kind.get(&kind).into_iter().flatten().map(|id| &self[*id])
    }

    /// The objects of a kind that the dump holds a record of, and that are not former.
    pub fn stated(&self, kind: KindId) -> impl Iterator<Item = &Object> + Clone {
        self.all(kind).filter(|object| !object.is_inferred() && !object.former)
    }

    pub fn events_of<'a>(&'a self, object: &'a Object) -> impl DoubleEndedIterator<Item = &'a Event> + Clone {
        object.events.iter().map(|id| &self[*id])
    }

    /// The name of a node, or of the one that a pod runs on.
    pub fn node_name<'a>(&'a self, object: &'a Object) -> &'a str {
        if object.is(kinds::NODE) {
            return &object.name;
        }
        object.node().map_or("", |node| &self[node].name)
    }

    /// Ownerless pods that are named as attempts at the same thing, oldest first: `installer-5-node`,
    /// `installer-6-retry-1-node`.
    pub fn lookalikes<'a>(&'a self, pod: &'a Object) -> impl Iterator<Item = &'a Object> {
        let families = self.families.get_or_init(|| self.find_families());
        let family = if pod.is(kinds::POD) { families.get(&family_name(pod)) } else { None };
        family.into_iter().flatten().map(|id| &self[*id])
    }

    fn find_families(&self) -> FxHashMap<String, Vec<ObjectId>> {
        let mut ownerless: Vec<&Object> =
            self.stated(kinds::POD).filter(|pod| self.workload(pod).id == pod.id).collect();
        ownerless.sort_by_cached_key(|pod| self.created(pod));
        let mut families = FxHashMap::<String, Vec<ObjectId>>::default();
        for pod in ownerless {
            families.entry(family_name(pod)).or_default().push(pod.id);
        }
        families
    }

    /// `Kind/namespace/name`, for programs. A sentence takes [`Object::title`].
    pub fn reference(&self, object: &Object) -> String {
        let Object { kind, namespace, name, .. } = object;
        if !kind.is_built_in() && !kind.group().is_empty() && self.shared_kinds.contains(&kind.name) {
            return format!("{}.{}/{namespace}/{name}", kind.name, kind.group());
        }
        [&kind.name, "/", namespace, "/", name].concat()
    }

    /// Where an object is stated, or else where it is first mentioned.
    pub fn origin(&self, object: &Object) -> Option<Origin> {
        let in_event = || self.events_of(object).next().map(|event| event.record);
        let in_other_object = || object.backlinks.iter().find_map(|link| self[link.other].records.first().copied());
        let record = object.records.first().copied().or_else(in_event).or_else(in_other_object)?;
        Some(self.record(record).origin)
    }

    /// Whether the dump has a complete list of this kind for the namespace of `near`.
    pub fn covers(&self, kind: KindId, near: &Object) -> bool {
        self.coverage.covers_present(kind, &near.namespace, near.file)
            || (self.is_history(near.file) && self.coverage.covers_history(kind, &near.namespace, near.file))
    }

    /// Whether an object that something names is missing from a list that would hold it.
    pub fn is_absent(&self, object: &Object) -> bool {
        object.is_inferred() && !object.name.is_empty() && self.covers(object.kind.id(), object)
    }
}

/// Times.
impl Dump {
    /// How long before capture something in a file happened, at the least.
    pub fn ago(&self, moment: Moment, file: usize) -> Time {
        let capture = self.clocks.get(file).and_then(|clock| clock.capture);
        let now = match capture {
            // A moment that was worked out from an age is as far off as the capture is, and the same way.
            Some(capture) if moment.is_dated() && moment.slack > 0 => capture.at,
            Some(capture) if moment.is_dated() => capture.earliest(),
            _ => 0,
        };
        (now - moment.at).max(0)
    }

    /// When an object was created, by its date or its printed age.
    pub fn created(&self, object: &Object) -> Option<Moment> {
        let date = object.at("metadata.creationTimestamp").or(object.at("status.startTime")).time();
        date.map(Moment::exact).or_else(|| self.created_by_age(object))
    }

    pub(super) fn created_by_age(&self, object: &Object) -> Option<Moment> {
        let age = Age::parse(object.printed("age").text())?;
        Some(self.clocks.get(object.file)?.moment(age))
    }

    /// An object's age at capture.
    pub fn age(&self, object: &Object) -> Option<Time> {
        match Age::parse(object.printed("age").text()) {
            Some(printed) if !self.is_history(object.file) => Some(printed.least),
            _ => Some(self.ago(self.created(object)?, object.file)),
        }
    }

    /// The newest source's capture time.
    pub fn captured(&self) -> Option<Time> {
        self.cluster_clocks().iter().filter_map(|clock| clock.capture).map(Moment::middle).max()
    }

    /// The surest clock of each cluster that the dump shows.
    pub fn cluster_clocks(&self) -> Vec<Clock> {
        let mut surest = BTreeMap::<usize, Clock>::new();
        let mut lively = FxHashSet::default();
        for (file, clock) in self.files.iter().zip(&self.clocks).filter(|(file, _)| !file.records.is_empty()) {
            let known = surest.entry(clock.source).or_insert(*clock);
            if clock.certainty() > known.certainty() {
                *known = *clock;
            }
            if file.records.iter().any(|record| matches!(record.kind.id(), kinds::POD | kinds::EVENT)) {
                lively.insert(clock.source);
            }
        }
        // A file of storage classes or roles may share nothing with the others, and its dates say little.
        surest.into_values().filter(|clock| lively.is_empty() || lively.contains(&clock.source)).collect()
    }
}

/// Files.
impl Dump {
    /// Whether a file belongs to an older source than the newest of its cluster.
    pub fn is_history(&self, file: usize) -> bool {
        self.clocks.get(file).is_some_and(|clock| clock.is_history)
    }

    /// The same number for all files that share objects or a bundle, and so show one cluster.
    pub fn cluster_of(&self, file: usize) -> usize {
        self.clocks.get(file).map_or(0, |clock| clock.source)
    }

    pub fn same_source(&self, file: usize, other: usize) -> bool {
        self.cluster_of(file) == self.cluster_of(other)
    }
}
