//! Why something was left out, where several readers have the same cause.

use crate::model::{limits, words};

/// How many characters of another program's message a note quotes. An ellipsis tells where there were more.
pub const QUOTED_CHARACTERS: usize = 240;

pub const CUT_LIST: &str = "The list is cut short: it ends before its `kind`. The last object may be incomplete.";

pub fn too_large() -> String {
    format!("An object is larger than the limit of {} and was left out.", words::bytes(limits::OBJECT_BYTES as u64))
}

pub fn only_foreign_documents() -> String {
    let searched = words::count(limits::SEARCHED_DOCUMENTS, "document");
    format!("No Kubernetes object was found in {searched} of JSON, so the rest was not searched.")
}

/// As a clause.
pub fn too_deep() -> String {
    format!("its values are nested deeper than the limit of {}", limits::NESTING)
}
