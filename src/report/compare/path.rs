//! Where two records of an object differ, written as `spec.containers[app].image`.
//!
//! Unlike a `FieldPath`, it names a list's item by what identifies it in both records, and never quotes a key.

use std::fmt;

#[derive(Clone, PartialEq)]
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

#[derive(Clone, Default)]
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
