//! One object of the dump, merged from all its records, with its links to others.

use std::rc::Rc;

use super::names::NameId;
use super::{EventId, LogId, Piece, Relation};
use crate::kinds::pod::PodSummary;
use crate::kinds::{self, Kind, KindId};
use crate::model::form::{Form, PRINTED};
use crate::model::health::Health;
use crate::model::tree::{Tree, Value};
use crate::model::words;
use crate::read::file::File;
use crate::read::record::Record;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ObjectId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RecordId {
    pub file: u32,
    pub index: u32,
}

impl RecordId {
    pub fn of(self, files: &[File]) -> &Record {
        &files[self.file as usize].records[self.index as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub other: ObjectId,
    pub relation: Relation,
    /// Whether it was worked out from a message or a label, and no field states it.
    pub inferred: bool,
}

impl Link {
    pub(super) fn stated(relation: Relation, other: ObjectId) -> Self {
        Self { other, relation, inferred: false }
    }

    pub(super) fn inferred(relation: Relation, other: ObjectId) -> Self {
        Self { other, relation, inferred: true }
    }
}

#[derive(Debug)]
pub struct Object {
    pub id: ObjectId,
    pub kind: Rc<Kind>,
    /// Empty where it has none, or the dump does not tell it.
    pub namespace: Rc<str>,
    /// Empty for the unnamed subject of an `Events:` section.
    pub name: Box<str>,
    /// Shared by its incarnations.
    pub(super) name_id: NameId,
    pub uid: Box<str>,
    /// What the kubelet calls a static pod's uid. Empty for anything else.
    pub(super) config_hash: Box<str>,
    pub tree: Tree,
    pub form: Form,
    /// The richest and latest first.
    pub records: Vec<RecordId>,
    /// The file whose clock it lives by.
    pub file: usize,
    /// Whether it is of the past: an object of the same name replaced it, or a newer source shows it gone.
    pub former: bool,
    pub links: Vec<Link>,
    pub backlinks: Vec<Link>,
    /// Oldest first.
    pub events: Vec<EventId>,
    pub logs: Vec<LogId>,
    /// What a paste holds without a name, and was taken for this object's.
    pub guessed: Vec<Piece>,
    pub summary: Option<PodSummary>,
    pub health: Health,
    /// kubectl's STATUS for a pod, and a word like it for anything else. Empty where unknown.
    pub status: String,
}

/// Whether troubleshoot.sh has put `***HIDDEN***` in place of some of a text. Masks are never joined on.
pub(super) fn is_masked(text: &str) -> bool {
    text.contains("***")
}

impl Object {
    /// Whether a kubelet runs it from a file. No scheduler sees such a pod.
    pub fn is_static_pod(&self) -> bool {
        !self.config_hash.is_empty()
    }

    pub fn root(&self) -> Value<'_> {
        self.tree.root()
    }

    pub fn at(&self, path: &str) -> Value<'_> {
        self.root().at(path)
    }

    pub fn printed(&self, key: &str) -> Value<'_> {
        self.root().get(PRINTED).get(key)
    }

    pub fn is(&self, kind: KindId) -> bool {
        self.kind.is(kind)
    }

    pub fn is_inferred(&self) -> bool {
        self.form == Form::Inferred
    }

    pub(super) fn has_masked_name(&self) -> bool {
        is_masked(&self.name)
    }

    /// A field where the form tells whether it is set; `None` where it is unknown.
    pub fn known(&self, path: &str) -> Option<Value<'_>> {
        let value = self.at(path);
        (value.exists() || self.form.is_complete()).then_some(value)
    }

    pub fn labels(&self) -> Option<Value<'_>> {
        self.known("metadata.labels")
    }

    pub fn linked(&self, relation: Relation) -> impl Iterator<Item = ObjectId> + Clone {
        self.links.iter().filter(move |link| link.relation == relation).map(|link| link.other)
    }

    pub fn linked_from(&self, relation: Relation) -> impl Iterator<Item = ObjectId> + Clone {
        self.backlinks.iter().filter(move |link| link.relation == relation).map(|link| link.other)
    }

    pub fn owner(&self) -> Option<ObjectId> {
        self.linked(Relation::OwnedBy).next()
    }

    pub fn node(&self) -> Option<ObjectId> {
        self.linked(Relation::RunsOn).next()
    }

    /// The name for a sentence or a list.
    pub fn display_name(&self) -> &str {
        if self.name.is_empty() { "(unnamed)" } else { &self.name }
    }

    /// For a heading or the start of a sentence: `Deployment storefront/cart`, `Node worker-1`, `A pod`.
    pub fn title(&self) -> String {
        if self.name.is_empty() || self.kind.name.is_empty() || self.kind.is_unknown() {
            words::capitalize(&self.mention())
        } else {
            self.mention()
        }
    }

    /// As [`Self::title`], for the middle of a sentence.
    pub fn mention(&self) -> String {
        let kind = if self.kind.name.is_empty() || self.kind.is_unknown() { "object" } else { &self.kind.name };
        let noun = if self.is(kinds::POD) { "pod" } else { kind };
        let article = if noun.starts_with(['A', 'E', 'I', 'O', 'o']) { "an" } else { "a" };
        match (&*self.namespace, &*self.name) {
            ("", "") => format!("{article} {noun}"),
            (namespace, "") => format!("{article} {noun} in {namespace}"),
            ("", name) => format!("{kind} {name}"),
            (namespace, name) => format!("{kind} {namespace}/{name}"),
        }
    }
}
