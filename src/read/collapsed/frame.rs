//! An open mapping or list, and what it costs to put a key into it.

use super::cost::{self, Cost};
use super::kinds::ObjectType;
use super::token::{follows, without_quotes};
use crate::model::schema::{self, FieldType, Shape, Struct};

/// The `last_key` of a list that has an item.
pub const DASH: &str = "-";

/// What a frame, or the value of a key, is to hold.
#[derive(Clone, Copy)]
pub enum Slot {
    /// The list or the stream of documents that holds the objects.
    Objects,
    Value(FieldType),
    /// A level of `fieldsV1`, which mirrors a part of the object's own schema.
    Mirror(FieldType),
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub parent: usize,
    /// The number of collections open in the object, this one included.
    pub depth: usize,
    pub slot: Slot,
    pub object: ObjectType<'a>,
    /// Empty while nothing is in the frame.
    pub last_key: &'a str,
    /// The bits of the struct's fields that it has.
    pub seen_fields: u64,
    /// A hash of this frame and all around it: candidates with the same one have the same future.
    pub signature: u64,
}

/// How a key goes into a frame.
pub struct Fit {
    pub cost: Cost,
    /// Zero for a key that is no field of a struct.
    pub field_bit: u64,
    pub value: Slot,
}

impl<'a> Frame<'a> {
    pub fn empty(parent: usize, depth: usize, slot: Slot, object: ObjectType<'a>) -> Self {
        Self { parent, depth, slot, object, last_key: "", seen_fields: 0, signature: 0 }
    }

    /// A frame that has just been opened must take the next key or dash.
    pub fn is_empty(&self) -> bool {
        self.last_key.is_empty()
    }

    pub fn closing_cost(&self) -> Cost {
        match self.slot {
            Slot::Value(FieldType::Struct(known)) => {
                cost::MISSING_FIELD * (known.required & !self.seen_fields).count_ones()
            }
            _ => 0,
        }
    }

    pub fn fit(&self, key: &str) -> Option<Fit> {
        // In `fieldsV1`, a dot stands for the value itself and comes first.
        let is_dot = key == ".";
        let is_mirror_key =
            matches!(key.trim_start_matches(['"', '\'']).as_bytes(), [b'f' | b'k' | b'v' | b'i', b':', ..]);
        match self.slot {
            Slot::Mirror(mirrored) if is_mirror_key || (is_dot && self.is_empty()) => {
                let (cost, value) = mirror(mirrored, without_quotes(key))?;
                self.free_key(key, cost, Slot::Mirror(value))
            }
            _ if is_mirror_key => None,
            Slot::Value(FieldType::Struct(known)) => self.field(known, key),
            Slot::Value(FieldType::Map(Shape::ANY)) => self.free_key(key, cost::MAP_KEY, untyped_value(key)),
            Slot::Value(FieldType::Map(shape)) => self.free_key(key, map_key_cost(key), Slot::Value(shape.resolve())),
            _ => None,
        }
    }

    fn field(&self, known: &Struct, key: &str) -> Option<Fit> {
        if let Some((field_bit, shape)) = known.field(key) {
            if self.seen_fields & field_bit != 0 {
                return None;
            }
            return Some(Fit { cost: self.order_cost(key), field_bit, value: Slot::Value(shape.resolve()) });
        }
        if std::ptr::eq(known, schema::custom_root()) {
            return self.free_key(key, cost::CUSTOM_FIELD, untyped_value(key));
        }
        if !key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return None;
        }
        self.free_key(key, cost::UNKNOWN_FIELD, untyped_value(key))
    }

    /// A key that no schema names. Of such keys only the latest is remembered, so only it cannot come again.
    fn free_key(&self, key: &str, cost: Cost, value: Slot) -> Option<Fit> {
        if key == self.last_key {
            return None;
        }
        Some(Fit { cost: cost + self.order_cost(key), field_bit: 0, value })
    }

    fn order_cost(&self, key: &str) -> Cost {
        if self.is_empty() || follows(self.last_key, key) { 0 } else { cost::OUT_OF_ORDER }
    }
}

/// Conditions look alike in every kind.
fn untyped_value(key: &str) -> Slot {
    Slot::Value(if key == "conditions" { Shape::CONDITIONS.resolve() } else { FieldType::Any })
}

fn map_key_cost(key: &str) -> Cost {
    let is_camel_case = key.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && key.starts_with(|first: char| first.is_ascii_lowercase())
        && key.bytes().any(|byte| byte.is_ascii_uppercase());
    if is_camel_case { cost::CAMEL_CASE_KEY } else { cost::MAP_KEY }
}

/// What a `fieldsV1` key costs and stands for, inside the mirror of a type.
fn mirror(mirrored: FieldType, key: &str) -> Option<(Cost, FieldType)> {
    if key == "." {
        return Some((0, FieldType::String));
    }
    match (mirrored, key.strip_prefix("f:")) {
        (FieldType::Struct(known), Some(name)) => match known.field(name) {
            // No manager owns an object's name or namespace.
            Some(_) if known.name == "NamedMeta" && matches!(name, "name" | "namespace") => None,
            Some((_, shape)) => Some((0, shape.resolve())),
            None => Some((cost::UNKNOWN_FIELD, FieldType::Any)),
        },
        (FieldType::Map(shape), Some(name)) => Some((map_key_cost(name), shape.resolve())),
        (FieldType::List(shape), None) => Some((0, shape.resolve())),
        (FieldType::Any, _) => Some((cost::MAP_KEY, FieldType::Any)),
        _ => Some((cost::UNKNOWN_FIELD + cost::OUT_OF_ORDER, FieldType::Any)),
    }
}
