//! Why something was left out, where several readers have the same cause.

use crate::model::{limits, words};

pub const CUT_LIST: &str = "The list is cut short: it ends before its `kind`. The last object may be incomplete.";

pub fn too_large() -> String {
    format!("An object is larger than the limit of {} and was left out.", words::bytes(limits::OBJECT_BYTES as u64))
}

/// As a clause.
pub fn too_deep() -> String {
    format!("its values are nested deeper than the limit of {}", limits::NESTING)
}
