//! Parsed YAML or JSON becomes records: lists are unwrapped, and items without a kind are given one.

use std::ops::Range;
use std::rc::Rc;

use serde_json::json;

use super::{Reading, shape};
use crate::kinds;
use crate::kinds::Kind;
use crate::model::form::Form;
use crate::model::tree::{Tag, Tree, Value};
use crate::model::words;

pub struct Item {
    pub tree: Tree,
    pub range: Range<u64>,
    pub form: Form,
    pub trimmed: bool,
}

impl Item {
    /// Keeps an item that may have lost its end, if it got far enough to tell which object it is.
    pub fn cut(self) -> Option<Self> {
        let root = self.tree.root();
        let past_metadata = root.children().last().is_some_and(|last| last.key() != "metadata");
        let named = root.at("metadata.name").exists() && (past_metadata || root.at("metadata.uid").exists());
        // An event's reason and type come last, and it says nothing without them.
        let is_event = root.get("involvedObject").or(root.get("regarding")).exists();
        (named && (!is_event || root.get("type").exists())).then_some(Self { form: Form::Cut, ..self })
    }

    fn inner(&self, value: Value) -> Self {
        Self { tree: Tree::from_json(&value.to_json()), range: self.range.clone(), form: self.form, trimmed: false }
    }
}

impl Reading {
    /// The items of a list. `head` is the rest of the list's document, and `whole` tells that no item was lost.
    pub(super) fn list(&mut self, head: Value, items: Vec<Item>, range: Range<u64>, whole: bool) {
        let (api_version, kind) = (head.text_at("apiVersion"), head.text_at("kind"));
        if !kind.is_empty() && !kind.ends_with("List") && head.at("metadata.name").exists() {
            // A custom resource that happens to have a field named `items`.
            let mut object = head.to_json();
            object["items"] = items.iter().map(|item| item.tree.root().to_json()).collect();
            return self.document(Item { tree: Tree::from_json(&object), range, form: Form::Whole, trimmed: false });
        }
        self.start_listing();
        self.understood |= kind.ends_with("List");
        let paged = head.at("metadata.continue").non_empty().is_some();
        if paged {
            self.note(Some(range.start), "This list is one page of a longer one.");
        }
        let listed = whole && !paged && self.hint.complete != Some(false);
        let typed = kind.strip_suffix("List").filter(|kind| !kind.is_empty()).map(|kind| Kind::new(api_version, kind));
        self.file.records.reserve(items.len());
        for item in items {
            self.item(item, typed.as_ref(), listed);
        }
    }

    /// A document that stands alone.
    pub(super) fn document(&mut self, item: Item) {
        self.start_listing();
        self.item(item, None, false);
    }

    fn item(&mut self, item: Item, typed: Option<&Rc<Kind>>, listed: bool) {
        let root = item.tree.root();
        let at = Some(item.range.start);
        let metadata = root.get("metadata");
        if ["name", "generateName"].iter().any(|key| metadata.get(key).non_empty().is_some()) {
            let Some(kind) = self.kind_of(root, typed) else {
                return self.note(at, "An object has no kind, and neither its list, its path nor its fields tell it.");
            };
            if let Some(meant) = misspelt(&kind) {
                self.note(
                    at,
                    format!(
                        "There is no kind `{}` in `{}`, so no rule looks at this object. Is `{meant}` meant?",
                        kind.name, kind.api_version
                    ),
                );
            }
            if let Some(record) = self.record(kind, item.tree, item.form, item.range) {
                (record.listed, record.trimmed) = (listed, item.trimmed);
            }
        } else if root.at("object.metadata").exists() {
            self.item(item.inner(root.get("object")), typed, false);
        } else if root.get("items").tag() == Tag::List {
            self.list(root, root.each("items").map(|inner| item.inner(inner)).collect(), item.range.clone(), true);
        } else if root.text_at("kind") == "Status" {
            self.damage(
                at,
                format!("The API server answered with an error: {}", words::shorten(root.text_at("message"), 200)),
            );
        } else if root.get("Items").exists() {
            let cause = "This is Go's internal form of the objects (`Items`, `Spec`, no `metadata`), which `cluster-info dump` \
                         wrote in old kubectl versions. It is not read; collect again with `kubectl get -o yaml`.";
            if !self.damaged {
                self.damage(at, cause);
            }
        } else if ["reason", "message", "lastTimestamp"].iter().all(|key| root.get(key).exists()) {
            let mut event = root.to_json();
            event["metadata"] = json!({ "namespace": root.text_at("namespace") });
            self.record(Kind::of(kinds::EVENT), Tree::from_json(&event), item.form, item.range);
        } else if typed.is_some() || Kind::new(root.text_at("apiVersion"), root.text_at("kind")).is_built_in() {
            self.damage(at, "An object has no `metadata.name`. The text may be cut short.");
            self.guard(item.range.clone(), format!("{} {}", root.all_text(), root.to_json()).as_bytes());
        } else if root.text_at("kind").ends_with("List") && root.get("apiVersion").exists() {
            self.understood = true;
        } else {
            self.foreign += 1;
        }
    }

    fn kind_of(&self, root: Value, typed: Option<&Rc<Kind>>) -> Option<Rc<Kind>> {
        let Some(name) = root.get("kind").non_empty() else {
            return typed.cloned().or_else(|| shape::kind_of(root, self.hint.kind.as_ref()));
        };
        let api_version = root.text_at("apiVersion");
        let last = self.file.records.last().map(|record| &record.kind);
        let same = last.filter(|kind| &*kind.name == name && &*kind.api_version == api_version);
        Some(same.cloned().unwrap_or_else(|| Kind::new(api_version, name)))
    }
}

/// The built-in kind that this one differs from in case or punctuation alone.
fn misspelt(kind: &Kind) -> Option<&'static str> {
    let letters =
        kind.well_known().is_empty().then(|| kind.name.replace(|it: char| !it.is_ascii_alphanumeric(), ""))?;
    let meant = Kind::from_word(&letters)?;
    (kind.is_exact() && meant.api_version == kind.api_version).then(|| meant.well_known())
}
