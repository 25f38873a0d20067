//! One object of the dump, merged from all its records, with its links to others.

use std::rc::Rc;

use super::{EventId, LogId, Relation};
use crate::kinds::Kind;
use crate::kinds::KindId;
use crate::kinds::pod::PodSummary;
use crate::model::form::{Form, PRINTED};
use crate::model::health::Health;
use crate::model::tree::{Tree, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ObjectId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RecordId {
    pub file: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub other: ObjectId,
    pub relation: Relation,
    /// Whether it was worked out from a message or a label, and no field states it.
    pub inferred: bool,
}

#[derive(Debug)]
pub struct Object {
    pub id: ObjectId,
    pub kind: Rc<Kind>,
    /// Empty where it has none, or the dump does not tell it.
    pub namespace: Rc<str>,
    /// Empty for the unnamed subject of an `Events:` section.
    pub name: Box<str>,
    pub uid: Box<str>,
    pub tree: Tree,
    pub form: Form,
    /// The richest and latest first.
    pub records: Vec<RecordId>,
    /// The file whose clock it lives by.
    pub file: usize,
    /// Whether an object of the same name replaced it.
    pub former: bool,
    pub links: Vec<Link>,
    pub backlinks: Vec<Link>,
    /// Oldest first.
    pub events: Vec<EventId>,
    pub logs: Vec<LogId>,
    pub summary: Option<PodSummary>,
    pub health: Health,
    /// kubectl's STATUS for a pod, and a word like it for anything else. Empty where unknown.
    pub status: String,
}

impl Object {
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

    /// A field where the form tells whether it is set; `None` where it is unknown.
    pub fn known(&self, path: &str) -> Option<Value<'_>> {
        Some(self.at(path)).filter(|value| value.exists() || self.form.is_complete())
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

    /// As [`Self::title`], for the middle of a sentence.
    pub fn mention(&self) -> String {
        self.title().replacen("An unnamed", "an unnamed", 1)
    }

    /// `Deployment storefront/cart`.
    pub fn title(&self) -> String {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        match (&*self.kind.name, &*self.name) {
            ("", _) if self.namespace.is_empty() => "An unnamed object".into(),
            ("", _) => format!("An unnamed object in {}", self.namespace),
            (kind, "") => format!("An unnamed {kind}"),
            (kind, name) => format!("{kind} {}{slash}{name}", self.namespace),
        }
    }
}
