//! The linked dump, and the questions that rules and screens ask of it.

use std::cell::OnceCell;
use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::Coverage;
use super::identity::Names;
use super::{AttachedLog, Clock, Event, EventId, Link, Object, ObjectId, RecordId, Relation};
use crate::kinds;
use crate::kinds::KindId;
use crate::kinds::health;
use crate::kinds::pod::{self, PodSummary};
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
    /// One for each file.
    pub clocks: Vec<Clock>,
    pub(super) names: Names,
    pub(super) coverage: Coverage,
    pub(super) by_kind: FxHashMap<KindId, Vec<ObjectId>>,
    /// Namespaces with pods whose labels are unknown.
    pub(super) unlabelled: FxHashSet<std::rc::Rc<str>>,
    /// Kinds that two API groups of the dump share.
    shared_kinds: FxHashSet<Box<str>>,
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

impl RecordId {
    pub fn of(self, files: &[File]) -> &Record {
        &files[self.file as usize].records[self.index as usize]
    }
}

/// A pod's name without its random parts, and without a revision or retry number after its first word.
fn family_name(pod: &Object) -> String {
    let revision = pattern!(r"^([a-z]+(?:-[a-z]+)?)-\d+(?:-retry-\d+)?-");
    format!("{}/{}", pod.namespace, revision.replace(pod::name_stem(&pod.name), "$1-"))
}

/// Owner chains are a few links long. One that is longer has a loop.
const LONGEST_CHAIN: usize = 12;

impl Dump {
    pub(super) fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[id.0 as usize]
    }

    pub(super) fn connect(&mut self, from: ObjectId, relation: Relation, to: ObjectId, inferred: bool) {
        let repeated = relation != Relation::Selects
            && self[from].links.iter().rev().take(64).any(|link| link.other == to && link.relation == relation);
        if from != to && !repeated {
            self.object_mut(from).links.push(Link { other: to, relation, inferred });
            self.object_mut(to).backlinks.push(Link { other: from, relation, inferred });
        }
    }

    /// Works out what depends on the whole dump.
    pub(super) fn finish(&mut self) {
        let mut groups = FxHashMap::<&str, &str>::default();
        for object in self.objects.iter().filter(|object| object.kind.is_exact()) {
            if *groups.entry(&object.kind.name).or_insert(object.kind.group()) != object.kind.group() {
                self.shared_kinds.insert(object.kind.name.clone());
            }
        }
        for id in (0..self.objects.len() as u32).map(ObjectId) {
            let object = &self[id];
            let former =
                self.find(&object.kind, &object.namespace, &object.name, "").is_some_and(|latest| latest != id)
                    && !object.uid.is_empty();
            let summary = object.is(kinds::POD).then(|| PodSummary::of(object.root(), object.form)).flatten();
            let (health, status) = match &summary {
                Some(summary) => (health::of_pod(object.root(), summary), summary.status.clone()),
                None if object.is(kinds::POD) => Default::default(),
                None => health::of_object(object.kind.id(), object.root()),
            };
            let object = self.object_mut(id);
            (object.former, object.summary, object.health, object.status) = (former, summary, health, status);
        }
    }

    pub fn record(&self, id: RecordId) -> &Record {
        id.of(&self.files)
    }

    /// The objects of a kind, inferred ones included.
    pub fn all(&self, kind: KindId) -> impl Iterator<Item = &Object> + Clone {
        self.by_kind.get(&kind).into_iter().flatten().map(|id| &self[*id])
    }

    /// The objects of a kind that the dump holds a record of, and that nothing has replaced.
    pub fn stated(&self, kind: KindId) -> impl Iterator<Item = &Object> + Clone {
        self.all(kind).filter(|object| !object.is_inferred() && !object.former)
    }

    pub fn events_of<'a>(&'a self, object: &'a Object) -> impl DoubleEndedIterator<Item = &'a Event> + Clone {
        object.events.iter().map(|id| &self[*id])
    }

    /// Nearest first.
    pub fn owners<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Object> {
        let chain = std::iter::successors(object.owner(), |owner| self[*owner].owner()).take(LONGEST_CHAIN);
        chain.take_while(|owner| *owner != object.id).map(|owner| &self[owner])
    }

    /// The topmost workload above an object, which is what one edits to change it; else the object itself.
    pub fn workload<'a>(&'a self, object: &'a Object) -> &'a Object {
        self.owners(object)
            .take_while(|owner| owner.kind.is_workload() || owner.is(kinds::POD))
            .last()
            .unwrap_or(object)
    }

    /// The name of a node, or of the one that a pod runs on.
    pub fn node_name<'a>(&'a self, object: &'a Object) -> &'a str {
        if object.is(kinds::NODE) { &object.name } else { object.node().map_or("", |node| &self[node].name) }
    }

    /// The pods that an object owns, at any depth.
    pub fn pods_of<'a>(&'a self, owner: &'a Object) -> Vec<&'a Object> {
        let (mut pods, mut level) = (Vec::new(), vec![owner]);
        for _ in 0..4 {
            let children = level.iter().flat_map(|object| object.linked_from(Relation::OwnedBy)).map(|id| &self[id]);
            let (found, others): (Vec<_>, Vec<_>) = children.partition(|child| child.is(kinds::POD));
            pods.extend(found);
            level = others;
        }
        pods
    }

    /// Ownerless pods that are named as attempts at the same thing: `installer-5-node`, `installer-6-retry-1-node`.
    pub fn lookalikes<'a>(&'a self, pod: &'a Object) -> impl Iterator<Item = &'a Object> {
        let family = self.families.get_or_init(|| {
            let mut families = FxHashMap::<_, Vec<ObjectId>>::default();
            for pod in self.stated(kinds::POD).filter(|pod| self.workload(pod).id == pod.id) {
                families.entry(family_name(pod)).or_default().push(pod.id);
            }
            families
        });
        family
            .get(&family_name(pod))
            .filter(|_| pod.is(kinds::POD))
            .into_iter()
            .flatten()
            .take(1000)
            .map(|id| &self[*id])
    }

    /// `Kind/namespace/name`.
    pub fn reference(&self, object: &Object) -> String {
        let kind = &object.kind;
        let qualified = !kind.is_built_in() && !kind.group().is_empty() && self.shared_kinds.contains(&kind.name);
        let (dot, group) = if qualified { (".", kind.group()) } else { ("", "") };
        [&kind.name, dot, group, "/", &object.namespace, "/", &object.name].concat()
    }

    /// Where an object is stated, or else where it is first mentioned.
    pub fn origin(&self, object: &Object) -> Option<Origin> {
        let named_by = || object.backlinks.iter().find_map(|link| self[link.other].records.first().copied());
        let record =
            object.records.first().copied().or_else(|| Some(self[*object.events.first()?].record)).or_else(named_by)?;
        Some(self.record(record).origin)
    }

    /// Whether the dump has a complete list of this kind for the namespace of `near`.
    pub fn covers(&self, kind: KindId, near: &Object) -> bool {
        self.coverage.covers(kind, &near.namespace, near.file)
    }

    /// Whether an object that something names is missing from a list that would hold it.
    pub fn is_absent(&self, object: &Object) -> bool {
        object.is_inferred() && !object.name.is_empty() && self.covers(object.kind.id(), object)
    }

    /// How long before its file's capture something happened, at the least.
    pub fn ago(&self, moment: Moment, file: usize) -> Time {
        let capture = self.clocks.get(file).and_then(|clock| clock.capture).filter(|_| moment.is_dated());
        (capture.map_or(0, |capture| if moment.slack > 0 { capture.at } else { capture.earliest() }) - moment.at).max(0)
    }

    /// When an object was created, by its date or its printed age.
    pub fn created(&self, object: &Object) -> Option<Moment> {
        let printed = || Some(self.clocks.get(object.file)?.moment(Age::parse(object.printed("age").text())?));
        object
            .at("metadata.creationTimestamp")
            .or(object.at("status.startTime"))
            .time()
            .map(Moment::exact)
            .or_else(printed)
    }

    /// An object's age at capture.
    pub fn age(&self, object: &Object) -> Option<Time> {
        let printed = Age::parse(object.printed("age").text()).map(|age| age.least);
        printed.or_else(|| Some(self.ago(self.created(object)?, object.file)))
    }

    /// Whether a file belongs to an older source than the newest of its cluster.
    pub fn is_history(&self, file: usize) -> bool {
        self.clocks.get(file).is_some_and(|clock| clock.is_history)
    }

    /// The newest source's capture time.
    pub fn captured(&self) -> Option<Time> {
        self.clocks.iter().filter_map(|clock| clock.capture).map(Moment::middle).max()
    }

    /// The same number for all files of one cluster.
    pub fn cluster_of(&self, file: usize) -> usize {
        self.clocks.get(file).map_or(0, |clock| clock.source)
    }

    /// Whether two things come from files that share objects, and so from one cluster.
    pub fn same_source(&self, file: usize, other: usize) -> bool {
        self.clocks.get(file).map(|clock| clock.source) == self.clocks.get(other).map(|clock| clock.source)
    }
}
