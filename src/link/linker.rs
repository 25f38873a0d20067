//! A dump in the making. Only a linker can add objects and links; the [`Dump`] that it ends with is only asked.

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::phrase::Phrases;
use super::sources::Sources;
use super::{Dump, Event, EventId, Link, Object, ObjectId, RecordId, Relation};
use crate::kinds;
use crate::kinds::health;
use crate::kinds::pod::PodSummary;
use crate::read::file::File;

/// It answers the questions of a [`Dump`] from what has been linked so far. The files join the dump at the end.
pub struct Linker<'a> {
    pub dump: Dump,
    pub files: &'a [File],
    pub sources: Sources<'a>,
    pub phrases: Phrases,
    connected: FxHashSet<(ObjectId, Relation, ObjectId)>,
}

impl Deref for Linker<'_> {
    type Target = Dump;

    fn deref(&self) -> &Dump {
        &self.dump
    }
}

impl DerefMut for Linker<'_> {
    fn deref_mut(&mut self) -> &mut Dump {
        &mut self.dump
    }
}

impl<'a> Linker<'a> {
    pub fn new(files: &'a [File]) -> Self {
        Self {
            dump: Dump::default(),
            files,
            sources: Sources::of(files),
            phrases: Phrases::default(),
            connected: FxHashSet::default(),
        }
    }

    /// The files' numbers in the order in which to visit them: the newest source first, and then by name.
    pub fn file_order(&self) -> Vec<usize> {
        self.sources.file_order.clone()
    }

    /// Every record, in the order of [`Self::file_order`].
    pub fn record_ids(&self) -> Vec<RecordId> {
        let mut ids = Vec::new();
        for file in self.file_order() {
            let indexes = 0..self.files[file].records.len() as u32;
            ids.extend(indexes.map(|index| RecordId { file: file as u32, index }));
        }
        ids
    }

    /// Of the objects so far.
    pub fn object_ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        (0..self.objects.len() as u32).map(ObjectId)
    }

    /// Of the events so far.
    pub fn event_ids(&self) -> impl Iterator<Item = EventId> + use<> {
        (0..self.events.len() as u32).map(EventId)
    }

    pub fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.dump.objects[id.0 as usize]
    }

    pub fn event_mut(&mut self, id: EventId) -> &mut Event {
        &mut self.dump.events[id.0 as usize]
    }

    /// Links two objects, unless they are one or have this link already.
    pub fn connect(&mut self, from: ObjectId, link: Link) {
        // A selector meets each pod once, and its links may far outnumber all others.
        let is_new = link.relation == Relation::Selects || self.connected.insert((from, link.relation, link.other));
        if is_new && from != link.other {
            self.object_mut(from).links.push(link);
            self.object_mut(link.other).backlinks.push(Link { other: from, ..link });
        }
    }

    /// Works out what depends on the whole dump.
    pub fn finish(self) -> Dump {
        let mut dump = self.dump;
        dump.phrase_count = self.phrases.count();
        dump.shared_kinds = shared_kinds(&dump.objects);
        // An object whose kind became exact was filed a second time.
        for (kind, ids) in &mut dump.by_kind {
            ids.retain(|id| dump.objects[id.0 as usize].is(*kind));
        }
        for object in &mut dump.objects {
            judge_by_status(object);
        }
        dump
    }
}

fn shared_kinds(objects: &[Object]) -> FxHashSet<Box<str>> {
    let mut first_groups = FxHashMap::<&str, &str>::default();
    let mut shared = FxHashSet::default();
    for kind in objects.iter().map(|object| &object.kind).filter(|kind| kind.is_exact()) {
        let first_group = *first_groups.entry(&kind.name).or_insert(kind.group());
        if first_group != kind.group() {
            shared.insert(kind.name.clone());
        }
    }
    shared
}

fn judge_by_status(object: &mut Object) {
    if !object.is(kinds::POD) {
        (object.health, object.status) = health::of_object(object.kind.id(), object.root());
    } else if let Some(summary) = PodSummary::of(object.root(), object.form) {
        object.health = health::of_pod(object.root(), &summary);
        object.status = summary.status.clone();
        object.summary = Some(summary);
    }
}
