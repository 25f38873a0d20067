//! Which object an event's record is about.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::Mark;
use super::unnamed::Clues;
use super::{Linker, ObjectId, RecordId, event_fields};
use crate::kinds;
use crate::kinds::Kind;
use crate::model::form::Form;
use crate::read::file::File;

/// One record of an event, and its object.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub record: RecordId,
    pub about: ObjectId,
}

/// Finds the objects of events.
pub struct Subjects<'a> {
    files: &'a [File],
    clues: Clues<'a>,
    /// By API version and name.
    kinds: FxHashMap<(&'a str, &'a str), Rc<Kind>>,
}

impl<'a> Subjects<'a> {
    pub fn new(files: &'a [File], events: &[RecordId]) -> Self {
        let mut clues = Clues::default();
        for record in events.iter().map(|id| id.of(files)).filter(|record| record.form == Form::Row) {
            clues.learn(record);
        }
        Self { files, clues, kinds: FxHashMap::default() }
    }

    /// Finds the object, or infers it.
    pub fn sight(&mut self, linker: &mut Linker, id: RecordId) -> Sighting {
        let record = id.of(self.files);
        let regarding = event_fields::regarding(record.root());
        let kind_name = regarding.get("kind").non_empty().unwrap_or_else(|| self.clues.kind(record));
        let kind = self.kind(regarding.get("apiVersion").text(), kind_name);
        let namespace = regarding.get("namespace").non_empty().or_else(|| self.clues.namespace(record)).unwrap_or("");
        // Nothing tells a node's uid from its name here.
        let uid = if kind.is(kinds::NODE) { "" } else { regarding.get("uid").text() };
        let about = match regarding.get("name").non_empty() {
            Some(name) => linker.resolve(&kind, namespace, name, uid, record.origin.file),
            None => self.clues.object(linker, record, &kind, namespace),
        };
        self.clues.remember(linker, record, about);
        Sighting { record: id, about }
    }

    fn kind(&mut self, api_version: &'a str, name: &'a str) -> Rc<Kind> {
        self.kinds.entry((api_version, name)).or_insert_with(|| Kind::new(api_version, name)).clone()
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
