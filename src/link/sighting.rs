//! Which object an event's record is about.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::mentions::{self, Revealed};
use super::{Dump, ObjectId, RecordId, event};
use crate::kinds;
use crate::kinds::Kind;
use crate::read::file::File;

/// One record of an event, and its object.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub record: RecordId,
    pub about: ObjectId,
}

/// A file's number, and the number of a listing in it.
type Listing = (usize, u32);

pub struct Subjects<'a> {
    files: &'a [File],
    revealed: FxHashMap<Listing, Revealed<'a>>,
    kinds: FxHashMap<(&'a str, &'a str), Rc<Kind>>,
    unnamed: FxHashMap<Listing, ObjectId>,
}

impl<'a> Subjects<'a> {
    pub fn new(files: &'a [File], events: &[RecordId]) -> Self {
        let revealed = mentions::revealed_by_listing(events.iter().map(|id| id.of(files)));
        Self { files, revealed, kinds: FxHashMap::default(), unnamed: FxHashMap::default() }
    }

    /// Finds the object, or infers it.
    pub fn sight(&mut self, dump: &mut Dump, id: RecordId) -> Sighting {
        let record = id.of(self.files);
        let (about, listing) = (event::regarding(record.root()), (record.origin.file, record.listing));
        let told = self.revealed.get(&listing).copied().unwrap_or_default();
        let kind = about.get("kind").non_empty().unwrap_or(if told.is_pod { "Pod" } else { "" });
        let kind = self
            .kinds
            .entry((about.get("apiVersion").text(), kind))
            .or_insert_with_key(|(api_version, kind)| Kind::new(api_version, kind));
        let namespace = about.get("namespace").non_empty().or(told.namespace).unwrap_or("");
        // Nothing tells a node's uid from its name here.
        let uid = if kind.is(kinds::NODE) { "" } else { about.get("uid").text() };
        let in_message = || mentions::named_pod(record.root()).map(|(_, name)| name);
        let about = match about.get("name").non_empty().or(told.name).or_else(in_message) {
            Some(name) => dump.resolve(kind, namespace, name, uid, record.origin.file),
            None => {
                let namespace = record.root().at("metadata.namespace").non_empty().unwrap_or(namespace);
                let is_same = |id: &ObjectId| dump[*id].kind == *kind && &*dump[*id].namespace == namespace;
                let shared = self.unnamed.get(&listing).copied().filter(is_same);
                let id = shared.unwrap_or_else(|| dump.add(kind, namespace, "", "", record.origin.file));
                self.unnamed.insert(listing, id);
                id
            }
        };
        Sighting { record: id, about }
    }
}
