//! Where two records of an object differ, written as `spec.containers[app].image`.
//!
//! Unlike a `FieldPath`, it names a list's item by what identifies it in both records, and never quotes a key.

use std::fmt;

use super::NAMING_FIELDS;
use crate::model::tree::Value;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Step {
    Key(String),
    /// The item of a list that has this name, type or port.
    Named(String),
    Index(usize),
    /// An item of a list whose items have neither a name nor an order.
    Unnamed,
    /// The order of a list's items.
    Order,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub struct Path(Vec<Step>);

impl Step {
    fn is_key(&self, wanted: &str) -> bool {
        matches!(self, Self::Key(key) if key == wanted)
    }
}

impl Path {
    pub fn then(&self, step: Step) -> Self {
        let mut steps = self.0.clone();
        steps.push(step);
        Self(steps)
    }

    pub fn starts_with(&self, keys: &[&str]) -> bool {
        keys.len() <= self.0.len() && self.0.iter().zip(keys).all(|(step, key)| step.is_key(key))
    }

    pub fn ends_with(&self, key: &str) -> bool {
        self.0.last().is_some_and(|step| step.is_key(key))
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.0.iter().any(|step| step.is_key(key))
    }

    /// The names of the items that it passes through.
    pub fn item_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|step| if let Step::Named(name) = step { Some(name.as_str()) } else { None })
    }

    pub fn length(&self) -> usize {
        self.0.len()
    }

    /// Without its first steps.
    pub fn after(&self, steps: usize) -> Self {
        Self(self.0.iter().skip(steps).cloned().collect())
    }

    /// The field that it leads to, or else the last one on the way that exists.
    pub fn nearest_in<'a>(&self, mut value: Value<'a>) -> Value<'a> {
        for step in &self.0 {
            let inner = match step {
                Step::Key(key) => Some(value.get(key)),
                Step::Named(name) => {
                    value.children().find(|item| NAMING_FIELDS.iter().any(|field| item.text_at(field) == name))
                }
                Step::Index(index) => value.children().nth(*index),
                Step::Unnamed | Step::Order => None,
            };
            let Some(inner) = inner.filter(|inner| inner.exists()) else { break };
            value = inner;
        }
        value
    }

    /// The last key with what follows it, which is enough for a headline.
    pub fn tail(&self) -> Self {
        let last_key = self.0.iter().rposition(|step| matches!(step, Step::Key(_))).unwrap_or(0);
        Self(self.0[last_key..].to_vec())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if position == 0 => write!(out, "{key}")?,
                Step::Key(key) => write!(out, ".{key}")?,
                Step::Named(name) => write!(out, "[{name}]")?,
                Step::Index(index) => write!(out, "[{index}]")?,
                Step::Unnamed => write!(out, "[]")?,
                Step::Order => write!(out, " (order)")?,
            }
        }
        Ok(())
    }
}
