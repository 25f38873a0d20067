//! Parsed YAML or JSON becomes records: lists are unwrapped, and items without a kind are given one.

mod parsed;

use std::ops::Range;
use std::rc::Rc;

pub use parsed::{ManagedFieldsUse, Parsed};
use serde_json::json;

use super::{EmptyValues, Reading, causes, null_strings, sensitive, shape};
use crate::kinds::{self, Kind};
use crate::model::form::Form;
use crate::model::tree::{Tag, Tree, Value};
use crate::model::words;

const GO_INTERNAL_FORM: &str = "This is Go's internal form of the objects (`Items`, `Spec`, no `metadata`), which \
    `cluster-info dump` wrote in old kubectl versions. It is not read; collect again with `kubectl get -o yaml`.";

/// Whether a list has all the items that were printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    Whole,
    /// Some were lost, or nothing shows that none were.
    Partial,
}

impl Completeness {
    pub fn whole_if(is_whole: bool) -> Self {
        if is_whole { Self::Whole } else { Self::Partial }
    }
}

/// What the list around an item says about it.
#[derive(Clone, Copy, Default)]
struct Enclosure<'a> {
    /// `Pod`, in a `PodList`.
    kind: Option<&'a Rc<Kind>>,
    /// Whether the list claims to hold every object of its kind.
    lists_all: bool,
}

impl Reading {
    /// The items of a list. `head` is the rest of the list's document.
    pub(super) fn list(&mut self, head: Value, mut items: Vec<Parsed>, range: Range<u64>, completeness: Completeness) {
        let kind = head.text_at("kind");
        if !kind.is_empty() && !kind.ends_with("List") && head.at("metadata.name").exists() {
            // A custom resource that happens to have a field named `items`.
            let mut object = head.to_json();
            object["items"] = items.iter().map(|item| item.tree.root().to_json()).collect();
            return self.document(Parsed::new(Tree::from_json(&object), range, Form::Whole));
        }
        self.start_listing();
        self.understood |= kind.ends_with("List");
        if null_strings::marks_list(head) || self.has_null_strings(&items) {
            for item in &mut items {
                item.tree = null_strings::undo(&item.tree);
            }
        }
        let is_one_page = head.at("metadata.continue").non_empty().is_some() && !null_strings::marks_list(head);
        if is_one_page {
            self.note(Some(range.start), "This list is one page of a longer one.");
        }
        let item_kind = kind.strip_suffix("List").filter(|name| !name.is_empty());
        let item_kind = item_kind.map(|name| Kind::new(head.text_at("apiVersion"), name));
        let lists_all = completeness == Completeness::Whole && !is_one_page && self.hint.complete != Some(false);
        self.file.records.reserve(items.len());
        for item in items {
            self.item(item, Enclosure { kind: item_kind.as_ref(), lists_all });
        }
    }

    /// A document that stands alone.
    pub(super) fn document(&mut self, mut document: Parsed) {
        self.start_listing();
        if self.has_null_strings(std::slice::from_ref(&document)) {
            document.tree = null_strings::undo(&document.tree);
        }
        self.item(document, Enclosure::default());
    }

    /// A YAML document that the text ends in, and that may therefore have been cut.
    pub(super) fn last_document(&mut self, document: Parsed) {
        if !document.lacks_its_end() {
            return self.document(document);
        }
        let end = Some(document.range.end);
        let Some(kept) = document.into_cut() else {
            return self.damage(end, "The file looks cut short inside an object's `metadata`. It was left out.");
        };
        self.damage(end, "The object ends before its `status` does: the file looks cut short.");
        self.document(kept);
    }

    fn has_null_strings(&self, items: &[Parsed]) -> bool {
        self.hint.empty_values == EmptyValues::NullStrings
            || items.iter().any(|item| null_strings::marks_object(item.tree.root()))
    }

    fn item(&mut self, item: Parsed, enclosure: Enclosure) {
        let root = item.tree.root();
        let metadata = root.get("metadata");
        if ["name", "generateName"].iter().any(|key| metadata.get(key).non_empty().is_some()) {
            self.object(item, enclosure);
        } else if root.at("object.metadata").exists() {
            // A watch event, or a row of the API's own tables.
            self.item(item.part(root.get("object")), Enclosure { lists_all: false, ..enclosure });
        } else if root.get("items").tag() == Tag::List {
            let items = root.each("items").map(|inner| item.part(inner)).collect();
            self.list(root, items, item.range.clone(), Completeness::Whole);
        } else if is_bare_event(root) && root.text_at("kind") != "Status" {
            let mut event = root.to_json();
            event["metadata"] = json!({ "namespace": root.text_at("namespace") });
            self.record(Kind::of(kinds::EVENT), Tree::from_json(&event), item.form, item.range);
        } else {
            self.nameless(&item, enclosure);
        }
    }

    fn object(&mut self, object: Parsed, enclosure: Enclosure) {
        let object = object.as_exported_row().unwrap_or(object);
        let at = Some(object.range.start);
        let Some(kind) = self.kind_of(object.tree.root(), enclosure) else {
            self.note(at, "An object has no kind, and neither its list, its path nor its fields tell it.");
            return self.guard_document(&object);
        };
        if let Some(meant) = meant_by_misspelt(&kind) {
            let (name, api_version) = (&kind.name, &kind.api_version);
            let cause = format!("There is no kind `{name}` in `{api_version}`, so no rule looks at this object.");
            self.note(at, format!("{cause} Is `{}` meant?", meant.name));
            if meant.is(kinds::SECRET) {
                self.hide(object.range.clone());
            }
        }
        if let Some(record) = self.record(kind, object.tree, object.form, object.range) {
            record.listed = enclosure.lists_all;
            record.trimmed = object.trimmed;
        }
    }

    /// Accounts for something that has no name, and so becomes no record.
    fn nameless(&mut self, item: &Parsed, enclosure: Enclosure) {
        let root = item.tree.root();
        let at = Some(item.range.start);
        let stated = Kind::new(root.text_at("apiVersion"), root.text_at("kind"));
        if &*stated.name == "Status" {
            let message = words::shorten(root.text_at("message"), causes::QUOTED_CHARACTERS);
            self.damage(at, format!("The API server answered with an error: {message}"));
        } else if root.get("Items").exists() {
            if !self.damaged {
                self.damage(at, GO_INTERNAL_FORM);
            }
        } else if always_has_name(&stated) || enclosure.kind.is_some_and(|kind| always_has_name(kind)) {
            self.damage(at, "An object has no `metadata.name`. The text may be cut short.");
            return self.guard(item.range.clone(), root.to_json().to_string().as_bytes());
        } else if let Some(kind) = enclosure.kind {
            // The API's discovery lists, for one, leave the core group without a name.
            self.note(
                at,
                format!("An item of this `{}List` has no name, so it is not listed as an object.", kind.name),
            );
        } else if stated.name.ends_with("List") && root.get("apiVersion").exists() {
            self.understood = true;
        } else {
            self.foreign += 1;
        }
        self.guard_document(item);
    }

    fn guard_document(&mut self, document: &Parsed) {
        if sensitive::in_document(document.tree.root()) {
            self.hide(document.range.clone());
        }
    }

    fn kind_of(&self, object: Value, enclosure: Enclosure) -> Option<Rc<Kind>> {
        let Some(name) = object.get("kind").non_empty() else {
            return enclosure.kind.cloned().or_else(|| self.guess_kind(object));
        };
        let api_version = object.text_at("apiVersion");
        // Most objects are of the kind of the one before, and then share it.
        match self.file.records.last().map(|record| &record.kind) {
            Some(last) if &*last.name == name && &*last.api_version == api_version => Some(last.clone()),
            _ => Some(Kind::new(api_version, name)),
        }
    }

    /// No hint may turn a Secret into something whose values are shown.
    fn guess_kind(&self, object: Value) -> Option<Rc<Kind>> {
        if !sensitive::is_shaped_like_secret(object) {
            return shape::kind_of(object, self.hint.kind.as_ref());
        }
        if object.get("type").or(object.get("stringData")).exists() {
            return Some(Kind::of(kinds::SECRET));
        }
        shape::kind_of(object, self.hint.kind.as_ref())
            .filter(|kind| kind.is(kinds::SECRET) || kind.is(kinds::CONFIG_MAP))
    }
}

/// OpenShift Insights keeps events without their metadata or object.
fn is_bare_event(root: Value) -> bool {
    ["reason", "message", "lastTimestamp"].iter().all(|key| root.get(key).exists())
}

/// Reviews and requests are questions to the API server, which does not store them.
fn always_has_name(kind: &Kind) -> bool {
    kind.is_built_in() && !kind.name.ends_with("Review") && &*kind.name != "TokenRequest"
}

/// The known kind that this one differs from in case or punctuation alone.
fn meant_by_misspelt(kind: &Kind) -> Option<Rc<Kind>> {
    if kind.is_known() || !kind.is_exact() {
        return None;
    }
    let letters = kind.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
    Kind::from_word(&letters).filter(|meant| meant.api_version == kind.api_version)
}
