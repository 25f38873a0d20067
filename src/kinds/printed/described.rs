//! How `kubectl describe` prints a kind: the keys that give it away, and the fields that its entries fill.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::entries::{self, TEXT};
use super::fields::set;
use super::outline::{Entry, Section};
use crate::kinds::{Kind, KindId, catalog};

/// What `describe` printed of one object.
#[derive(Clone, Copy)]
pub struct Printout<'a> {
    pub entries: Section<'a>,
    /// What a few kinds print after their entries, under a heading such as `Data`.
    pub appendix: Section<'a>,
    /// The rows of its `Events:` section.
    pub events: &'a [&'a str],
    /// The kind that a command line or a path names.
    pub hinted: Option<KindId>,
}

impl Printout<'_> {
    pub fn heading(&self) -> &str {
        self.appendix.lines().next().unwrap_or("")
    }
}

#[derive(Clone, Copy)]
pub struct DescribedForm {
    pub signatures: &'static [Signature],
    pub mapping: Mapping,
    /// Fills what takes more than one entry.
    pub finish: fn(&Printout, &mut Json),
    pub ending: Ending,
}

impl DescribedForm {
    pub const PLAIN: Self = Self {
        signatures: &[],
        mapping: &[
            field("Conditions", "status.conditions", entries::conditions),
            field("Status", "status.phase", TEXT),
        ],
        finish: |_, _| {},
        ending: Ending::Events,
    };

    pub fn fill(&self, printout: &Printout, object: &mut Json) {
        apply(self.mapping, printout.entries, object);
        (self.finish)(printout, object);
    }
}

/// What shows that a description is all there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Events,
    /// This entry, which nothing that we need follows.
    Key(&'static str),
    /// Nothing does: the kind is described without events.
    Unmarked,
}

#[derive(Clone, Copy)]
pub struct Signature {
    keys: &'static [&'static str],
    test: fn(&Printout) -> bool,
}

/// Keys that together belong to one kind alone.
pub const fn keys(keys: &'static [&'static str]) -> Signature {
    Signature { keys, test: |_| true }
}

impl Signature {
    /// For keys that other kinds print too.
    pub const fn provided(self, test: fn(&Printout) -> bool) -> Self {
        Self { test, ..self }
    }
}

/// The kind that a description gives away. The signature with the most keys wins.
pub fn kind_of(printout: &Printout) -> Option<Rc<Kind>> {
    let printed: Vec<&str> = printout.entries.entries().map(|entry| entry.key).collect();
    let fits =
        |signature: &&Signature| signature.keys.iter().all(|key| printed.contains(key)) && (signature.test)(printout);
    let (known, _) = catalog::best(|known| {
        known.described.signatures.iter().filter(fits).map(|signature| signature.keys.len()).max()
    })?;
    Some(Kind::named(known.name))
}

pub type Conversion = fn(Entry) -> Json;

/// The field that the entry with this key fills.
pub struct Field {
    key: &'static str,
    path: &'static str,
    convert: Conversion,
}

pub type Mapping = &'static [Field];

pub const fn field(key: &'static str, path: &'static str, convert: Conversion) -> Field {
    Field { key, path, convert }
}

/// Entries that the mapping does not name are passed over.
pub fn apply(mapping: Mapping, section: Section, object: &mut Json) {
    for entry in section.entries() {
        for field in mapping.iter().filter(|field| field.key == entry.key) {
            set(object, field.path, (field.convert)(entry));
        }
    }
}

pub fn mapped(mapping: Mapping, section: Section) -> Json {
    let mut object = json!({});
    apply(mapping, section, &mut object);
    object
}

/// What every kind prints in the same way.
pub const METADATA: Mapping = &[
    field("Labels", "metadata.labels", entries::PAIRS),
    field("Annotations", "metadata.annotations", entries::annotations),
    field("CreationTimestamp", "metadata.creationTimestamp", entries::DATE),
    field("Finalizers", "metadata.finalizers", |entry| entries::bracketed_list(entry.value)),
    field("Controlled By", "metadata.ownerReferences", entries::controller),
    field("Controllers", "metadata.ownerReferences", entries::controller),
    field("Status", "^.terminating", entries::time_terminating),
];
