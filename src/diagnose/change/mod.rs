//! What changed in a workload just before it failed.

mod blame;
mod revisions;
mod suspects;
mod templates;

pub(super) use blame::Blame;
pub use revisions::{Revision, revisions};
pub use templates::{FieldChange, changes};

use crate::link::ObjectId;
use crate::model::words;

/// How much of a value a sentence quotes.
const QUOTED_CHARACTERS: usize = 160;

/// The field that most likely made a revision fail.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub object: ObjectId,
    pub field: FieldChange,
}

impl Change {
    /// For where it cannot be shown as a diff. It follows the sentence that names the revision.
    pub fn sentence(&self) -> String {
        let FieldChange { before, after, .. } = &self.field;
        let name = format!("The field {}", self.field.name());
        let quote = |value: &String| format!("“{}”", words::shorten(value, QUOTED_CHARACTERS));
        match (before.as_ref().map(quote), after.as_ref().map(quote)) {
            (Some(before), Some(after)) if before != after => format!("{name} went from {before} to {after}"),
            (None, Some(after)) => format!("{name} was added, as {after}"),
            (Some(before), None) => format!("{name} was removed, and had been {before}"),
            _ => format!("{name} was changed"),
        }
    }
}
