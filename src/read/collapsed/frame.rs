//! An open mapping or list, and what it costs to put a key into it. Costs say how implausible a reading is.

use super::kinds::Root;
use super::token::follows;
use crate::model::schema::{self, Layout, Shape};

pub type Cost = u32;

/// A map takes any key, so a struct field of the same name is the better reading.
const MAP_KEY: Cost = 2;
/// A label named like a field, such as `sessionAffinity`.
const CAMEL_CASE_KEY: Cost = 8;
const OUT_OF_ORDER: Cost = 6;
const UNKNOWN_FIELD: Cost = 10;
const MISSING_FIELD: Cost = 5;
/// The most that a reading can cost and still be what kubectl would print.
pub const PLAUSIBLE: Cost = MAP_KEY;

#[derive(Clone, Copy)]
pub enum Slot {
    /// The list or the stream of documents that holds the objects.
    Objects,
    /// A struct, map or list.
    Value(Layout),
    /// A level of `fieldsV1`, which mirrors a part of the object's own schema.
    Fields(Layout),
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub parent: usize,
    /// The number of collections open in the object, this one included.
    pub depth: usize,
    pub slot: Slot,
    pub root: Root<'a>,
    /// The latest key, or `-` in a list. Empty while nothing is in it.
    pub last: &'a str,
    /// The struct fields that it has.
    pub seen: u64,
    /// A hash of this frame and all below it: readings with the same one have the same future.
    pub signature: u64,
}

pub struct Fit {
    pub cost: Cost,
    pub bit: u64,
    pub value: Slot,
}

impl Frame<'_> {
    pub fn closing_cost(&self) -> Cost {
        match self.slot {
            Slot::Value(Layout::Struct(schema)) => MISSING_FIELD * (schema.required & !self.seen).count_ones(),
            _ => 0,
        }
    }

    pub fn fit(&self, key: &str) -> Option<Fit> {
        let order = || if self.last.is_empty() || follows(self.last, key) { 0 } else { OUT_OF_ORDER };
        let loose = || if key == "conditions" { Shape::CONDITIONS.layout() } else { Layout::Any };
        let fit = |cost: Cost, value: Slot| (key != self.last).then(|| Fit { cost: cost + order(), bit: 0, value });
        let is_fields_key = key == "."
            || matches!(key.trim_start_matches(['"', '\'']).as_bytes(), [b'f' | b'k' | b'v' | b'i', b':', ..]);
        match self.slot {
            Slot::Fields(mirrored) if is_fields_key => {
                let (cost, value) = mirror(mirrored, key.trim_matches(['"', '\'']))?;
                fit(cost, Slot::Fields(value)).filter(|_| key != "." || self.last.is_empty())
            }
            _ if is_fields_key && key != "." => None,
            Slot::Value(Layout::Struct(schema)) => match schema.field(key) {
                Some((bit, _)) if self.seen & bit != 0 => None,
                Some((bit, shape)) => Some(Fit { cost: order(), bit, value: Slot::Value(shape.layout()) }),
                None if std::ptr::eq(schema, schema::custom_root()) => fit(2 * MAP_KEY, Slot::Value(loose())),
                None => fit(UNKNOWN_FIELD, Slot::Value(loose()))
                    .filter(|_| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')),
            },
            Slot::Value(Layout::Map(Shape::ANY)) => fit(MAP_KEY, Slot::Value(loose())),
            Slot::Value(Layout::Map(shape)) => fit(map_key_cost(key), Slot::Value(shape.layout())),
            _ => None,
        }
    }
}

fn map_key_cost(key: &str) -> Cost {
    let camel_case = key.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && key.starts_with(|first: char| first.is_ascii_lowercase())
        && key.bytes().any(|byte| byte.is_ascii_uppercase());
    if camel_case { CAMEL_CASE_KEY } else { MAP_KEY }
}

/// What a `fieldsV1` key stands for, inside the mirror of `layout`.
fn mirror(layout: Layout, key: &str) -> Option<(Cost, Layout)> {
    match (layout, key.strip_prefix("f:")) {
        _ if key == "." => Some((0, Layout::String)),
        (Layout::Struct(schema), Some(name)) => match schema.field(name) {
            // No manager owns an object's name or namespace.
            Some(_) if schema.name == "NamedMeta" && name.starts_with("name") => None,
            Some((_, shape)) => Some((0, shape.layout())),
            None => Some((UNKNOWN_FIELD, Layout::Any)),
        },
        (Layout::Map(shape), Some(name)) => Some((map_key_cost(name), shape.layout())),
        (Layout::List(shape), None) => Some((0, shape.layout())),
        (Layout::Any, _) => Some((MAP_KEY, Layout::Any)),
        _ => Some((UNKNOWN_FIELD + OUT_OF_ORDER, Layout::Any)),
    }
}
