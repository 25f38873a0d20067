//! One document or list item, as a parser hands it over.

use std::ops::Range;

use serde_json::Value as Json;

use crate::kinds::{self, Kind};
use crate::model::form::{Form, PRINTED, PRINTED_ANNOTATION};
use crate::model::schema;
use crate::model::tree::{Tree, Value};

/// What a parser does with `managedFields`, which is about half of a dump's text and is seldom asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ManagedFieldsUse {
    Parse,
    PassOver,
}

/// It may turn out to be an object, a list of them, or something else.
pub struct Parsed {
    pub tree: Tree,
    pub range: Range<u64>,
    pub form: Form,
    /// Whether the tree lacks the `managedFields` that the text has.
    pub trimmed: bool,
}

impl Parsed {
    pub fn new(tree: Tree, range: Range<u64>, form: Form) -> Self {
        Self { tree, range, form, trimmed: false }
    }

    /// Keeps an object that may have lost its end, if it got far enough to tell which one it is.
    pub fn into_cut(self) -> Option<Self> {
        let root = self.tree.root();
        let is_past_metadata = root.children().last().is_some_and(|last| last.key() != "metadata");
        let is_named = root.at("metadata.name").exists() && (is_past_metadata || root.at("metadata.uid").exists());
        // An event's reason and type come last, and it says nothing without them.
        let is_event = root.get("involvedObject").or(root.get("regarding")).exists();
        let says_something = !is_event || root.get("type").exists();
        (is_named && says_something).then_some(Self { form: Form::Cut, ..self })
    }

    /// Whether it came from an API server and lacks the status that the server would have printed last. YAML that is
    /// cut at a line's end shows no other sign of it.
    pub fn lacks_its_end(&self) -> bool {
        let root = self.tree.root();
        let metadata = root.get("metadata");
        let kind = Kind::new(root.text_at("apiVersion"), root.text_at("kind"));
        let is_as_served = metadata.get("uid").exists() && metadata.get("resourceVersion").exists();
        if !root.get("status").exists() && kind.is(kinds::POD) {
            return ["creationTimestamp", "resourceVersion", "uid"].iter().any(|key| metadata.get(key).exists());
        }
        if kind.is(kinds::POD) {
            return is_as_served && !root.at("status.phase").exists();
        }
        let has_status_field =
            schema::root(&kind.api_version, &kind.name).is_some_and(|known| known.field("status").is_some());
        is_as_served && has_status_field && !root.get("status").exists()
    }

    /// A value inside this one, whose own place in the text is not known.
    pub(super) fn part(&self, value: Value) -> Self {
        Self::new(Tree::from_json(&value.to_json()), self.range.clone(), self.form)
    }

    /// The table row that this object was exported from, where it was.
    pub(super) fn as_exported_row(&self) -> Option<Self> {
        let root = self.tree.root();
        let annotation = root.at("metadata.annotations").get(PRINTED_ANNOTATION).non_empty()?;
        let printed = annotation.parse::<Json>().ok().filter(Json::is_object)?;
        let mut row = root.to_json();
        let metadata = row.get_mut("metadata")?.as_object_mut()?;
        let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
        annotations.remove(PRINTED_ANNOTATION);
        if annotations.is_empty() {
            metadata.remove("annotations");
        }
        row.as_object_mut()?.insert(PRINTED.into(), printed);
        Some(Self::new(Tree::from_json(&row), self.range.clone(), Form::Row))
    }
}
