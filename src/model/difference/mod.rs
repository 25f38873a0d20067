//! The places in which two JSON values differ.

mod path;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

pub use self::path::Path;
use self::path::Step;
use crate::model::form::Form;

/// The fields by which the items of a list are matched, in order of preference.
const NAMING_FIELDS: [&str; 7] = ["mountPath", "name", "type", "containerPort", "port", "host", "ip"];

pub struct Difference {
    pub path: Path,
    /// Null where the field is not set.
    pub before: Json,
    pub after: Json,
}

/// `forms` are those that the two values were read from, and tell how far each can be trusted.
pub fn between(before: &Json, after: &Json, forms: [Form; 2]) -> Vec<Difference> {
    let mut comparer = Comparer {
        both_complete: forms.iter().all(|form| form.is_complete()),
        spacing_is_guessed: forms.contains(&Form::Rebuilt),
        found: Vec::new(),
    };
    comparer.compare(&Path::default(), before, after);
    comparer.found
}

struct Comparer {
    /// Whether a field that only one side has is a change.
    both_complete: bool,
    spacing_is_guessed: bool,
    found: Vec<Difference>,
}

impl Comparer {
    fn add(&mut self, path: Path, before: Json, after: Json) {
        self.found.push(Difference { path, before, after });
    }

    fn compare(&mut self, path: &Path, before: &Json, after: &Json) {
        let is_unknown = !self.both_complete && (before.is_null() || after.is_null());
        if before == after || (is_empty(before) && is_empty(after)) || is_unknown {
            return;
        }
        match (before, after) {
            (Json::Object(old), Json::Object(new)) => {
                for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                    self.compare(&path.then(Step::Key(key.clone())), &before[key], &after[key]);
                }
            }
            (Json::Array(old), Json::Array(new)) => match NamedList::of_both(old, new) {
                Some((old, new)) => self.compare_named(path, &old, &new),
                None => self.compare_unnamed(path, old, new),
            },
            _ if self.is_same_scalar(before, after) => {}
            _ => self.add(path.clone(), before.clone(), after.clone()),
        }
    }

    fn is_same_scalar(&self, before: &Json, after: &Json) -> bool {
        if let (Json::String(old), Json::String(new)) = (before, after) {
            return self.spacing_is_guessed && without_spacing(old).eq(without_spacing(new));
        }
        // Printed forms do not tell a number from its text.
        !self.both_complete && text(before) == text(after)
    }

    fn compare_named(&mut self, path: &Path, old: &NamedList, new: &NamedList) {
        for name in old.names.iter().chain(&new.names).collect::<BTreeSet<_>>() {
            self.compare(&path.then(Step::Named(name.clone())), old.item(name), new.item(name));
        }
        // Of all named items, only init containers run in their order.
        if path.ends_with("initContainers") {
            let (old_order, new_order) = (old.names_shared_with(new), new.names_shared_with(old));
            if old_order != new_order {
                self.add(path.then(Step::Order), old_order, new_order);
            }
        }
    }

    fn compare_unnamed(&mut self, path: &Path, old: &[Json], new: &[Json]) {
        let unordered = sorted_mappings(old).zip(sorted_mappings(new));
        if unordered.as_ref().is_some_and(|(old_texts, new_texts)| old_texts == new_texts) {
            return;
        }
        if old.len() == new.len() {
            for (index, (old_item, new_item)) in old.iter().zip(new).enumerate() {
                self.compare(&path.then(Step::Index(index)), old_item, new_item);
            }
            return;
        }
        if !self.both_complete {
            return;
        }
        let Some((old_texts, new_texts)) = unordered else {
            return self.add(path.clone(), old.into(), new.into());
        };
        for removed in old.iter().filter(|item| new_texts.binary_search(&text(item)).is_err()) {
            self.add(path.then(Step::Unnamed), removed.clone(), Json::Null);
        }
        for added in new.iter().filter(|item| old_texts.binary_search(&text(item)).is_err()) {
            self.add(path.then(Step::Unnamed), Json::Null, added.clone());
        }
    }
}

/// A list in which one field tells every item from the others.
struct NamedList<'a> {
    /// In the list's order.
    names: Vec<String>,
    items: BTreeMap<String, &'a Json>,
}

impl<'a> NamedList<'a> {
    fn of_both(old: &'a [Json], new: &'a [Json]) -> Option<(Self, Self)> {
        NAMING_FIELDS.into_iter().find_map(|field| Some((Self::by(field, old)?, Self::by(field, new)?)))
    }

    fn by(field: &str, list: &'a [Json]) -> Option<Self> {
        let names: Vec<String> = list.iter().map(|item| item.get(field).map(text)).collect::<Option<_>>()?;
        let items: BTreeMap<String, &Json> = names.iter().cloned().zip(list).collect();
        (items.len() == list.len()).then_some(Self { names, items })
    }

    fn item(&self, name: &str) -> &'a Json {
        self.items.get(name).copied().unwrap_or(&Json::Null)
    }

    fn names_shared_with(&self, other: &Self) -> Json {
        self.names.iter().filter(|name| other.items.contains_key(*name)).cloned().collect()
    }
}

/// The text of each item, where all are mappings. The order of arguments matters, but not that of endpoints and their like.
fn sorted_mappings(list: &[Json]) -> Option<Vec<String>> {
    if !list.iter().all(Json::is_object) {
        return None;
    }
    let mut texts: Vec<String> = list.iter().map(text).collect();
    texts.sort();
    Some(texts)
}

fn is_empty(value: &Json) -> bool {
    match value {
        Json::Null => true,
        Json::Object(entries) => entries.is_empty(),
        Json::Array(items) => items.is_empty(),
        _ => false,
    }
}

fn without_spacing(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}

/// A string as it is, and anything else as JSON.
pub fn text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}
