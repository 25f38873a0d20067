//! The form that `describe` prints for kinds that it has no describer for: every field, with its name spelled out.
//! Lists are printed without dashes, so a key that comes again starts the next item.

use serde_json::{Map, Value as Json};

use super::layout::{Entry, Section};
use crate::kinds::Kind;
use crate::model::schema::{self, Layout, Shape};
use crate::model::{field, limits};
use crate::read::fields::{number_or_name, set};

pub fn fill(head: Section, kind: &Kind, object: &mut Json) {
    let root = Layout::Struct(schema::root(&kind.api_version, &kind.name).unwrap_or(schema::custom_root()));
    for entry in head.entries().filter(|entry| !matches!(entry.key, "Name" | "Namespace" | "Labels" | "Annotations")) {
        match field(entry, root, 0) {
            (name, Json::Object(fields)) if name == "metadata" => {
                let fields = fields.into_iter().filter(|(name, _)| !name.contains('.') && name != "managedFields");
                fields.for_each(|(name, value)| set(object, &format!("metadata.{name}"), value));
            }
            (name, value) if name != "metadata" => object[name] = value,
            _ => {}
        }
    }
}

/// `Last Transition Time` is `lastTransitionTime`. A key with other signs in it was printed as it is.
fn field_name(key: &str) -> String {
    if !key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') {
        return key.into();
    }
    let (first, rest) = key.split_once(' ').unwrap_or((key, ""));
    let name = first.to_ascii_lowercase() + &rest.replace(' ', "");
    field::like(&name).map_or(name, Into::into)
}

fn field(entry: Entry, parent: Layout, depth: usize) -> (String, Json) {
    let name = field_name(entry.key);
    let layout = match parent {
        Layout::Struct(known) => known.field(&name).map_or(Layout::Any, |(_, shape)| shape.layout()),
        Layout::Map(shape) => shape.layout(),
        _ if name == "conditions" => Shape::CONDITIONS.layout(),
        _ => Layout::Any,
    };
    let nested = entry.value.is_empty() && entry.body.lines().next().is_some() && depth < limits::NESTING / 2;
    let value = match (layout, entry.value) {
        (_, "<nil>") => Json::Null,
        (Layout::String, _) => entry.text().into(),
        _ if nested => collection(entry.body, layout, depth + 1),
        (_, "true" | "false") => (entry.value == "true").into(),
        _ => number_or_name(&entry.text()),
    };
    (name, value)
}

fn collection(section: Section, layout: Layout, depth: usize) -> Json {
    let inner = if let Layout::List(item) = layout { item.layout() } else { layout };
    let mut items: Vec<Map<String, Json>> = Vec::new();
    let mut previous = String::new();
    for entry in section.entries() {
        let (name, value) = field(entry, inner, depth);
        // Keys are sorted, so within a list an earlier key also starts an item.
        let restarts = matches!(layout, Layout::List(_)) && name < previous;
        previous.clone_from(&name);
        match items.last_mut().filter(|item| !item.contains_key(&name) && !restarts) {
            Some(item) => drop(item.insert(name, value)),
            None => items.push(Map::from_iter([(name, value)])),
        }
    }
    match items.len() {
        0 => section.lines().collect(),
        1 if !matches!(layout, Layout::List(_)) => items.remove(0).into(),
        _ => items.into(),
    }
}
