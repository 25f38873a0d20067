//! The form that `describe` prints for kinds that it has no describer for: every field, with its name spelled out.
//! Lists are printed without dashes, so a key that comes again starts the next item.

use serde_json::{Map, Value as Json};

use crate::kinds::printed::fields::{number_or_name, set};
use crate::kinds::printed::outline::{Entry, Section};
use crate::kinds::{self, Kind};
use crate::model::schema::{self, FieldType, Shape};
use crate::model::{field, limits};

/// These stand above the fields, and are read as for any kind.
const LEADING_KEYS: [&str; 4] = ["Name", "Namespace", "Labels", "Annotations"];
/// A level of entries may become a list of mappings, which is two levels. Anything deeper is kept as text.
const MOST_LEVELS: usize = limits::NESTING / 2;

pub fn fill(entries: Section, kind: &Kind, object: &mut Json) {
    let root = FieldType::Struct(schema::root(&kind.api_version, &kind.name).unwrap_or(schema::custom_root()));
    for entry in entries.entries().filter(|entry| !LEADING_KEYS.contains(&entry.key)) {
        let name = field_name(entry.key);
        let field_type = match schema::root("apps/v1", "StatefulSet") {
            // The schema leaves a revision's data open. It is a patch of its workload.
            Some(workload) if name == "data" && kind.is(kinds::CONTROLLER_REVISION) => FieldType::Struct(workload),
            _ => type_of(&name, root),
        };
        let value = value(entry, field_type, 0);
        if name == "metadata" {
            fill_metadata(value, object);
        } else if let Some(fields) = object.as_object_mut() {
            fields.insert(name, value);
        }
    }
}

fn fill_metadata(metadata: Json, object: &mut Json) {
    let Json::Object(fields) = metadata else { return };
    for (name, value) in fields {
        if !name.contains('.') && name != "managedFields" {
            set(object, &format!("metadata.{name}"), value);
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

fn type_of(name: &str, parent: FieldType) -> FieldType {
    match parent {
        FieldType::Struct(known) => known.field(name).map_or(FieldType::Any, |(_, shape)| shape.resolve()),
        FieldType::Map(shape) => shape.resolve(),
        _ if name == "conditions" => Shape::CONDITIONS.resolve(),
        _ => FieldType::Any,
    }
}

fn value(entry: Entry, field_type: FieldType, level: usize) -> Json {
    if entry.value == "<nil>" {
        return Json::Null;
    }
    if matches!(field_type, FieldType::String) {
        return entry.text().into();
    }
    match entry.value {
        "" if entry.body.lines().next().is_some() && level < MOST_LEVELS => {
            collection(entry.body, field_type, level + 1)
        }
        "true" => true.into(),
        "false" => false.into(),
        _ => number_or_name(&entry.text()),
    }
}

fn collection(section: Section, field_type: FieldType, level: usize) -> Json {
    let is_list = matches!(field_type, FieldType::List(_));
    let item_type = if let FieldType::List(item) = field_type { item.resolve() } else { field_type };
    if is_list && matches!(item_type, FieldType::String) {
        return section.lines().collect();
    }
    let mut items: Vec<Map<String, Json>> = Vec::new();
    let mut previous_name = String::new();
    for entry in section.entries() {
        let name = field_name(entry.key);
        let value = value(entry, type_of(&name, item_type), level);
        // Keys are sorted, so within a list an earlier key also starts an item.
        let is_out_of_order = is_list && name < previous_name;
        previous_name.clone_from(&name);
        match items.last_mut() {
            Some(item) if !item.contains_key(&name) && !is_out_of_order => {
                item.insert(name, value);
            }
            _ => items.push(Map::from_iter([(name, value)])),
        }
    }
    match items.len() {
        0 => section.lines().collect(),
        1 if !is_list => items.pop().into(),
        _ => items.into(),
    }
}
