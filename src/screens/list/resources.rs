//! The list of all objects, whatever their kind.

use super::columns::{AGE, BY_KIND, BY_NAMESPACE, CONDITIONS, FINDING, KIND, NAME, NAMESPACE, STATUS};
use crate::query::list::{Definition, Members, Words};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, _| true),
    frame: Some(&super::kinds::FRAME),
    words: Words::FilterRows,
    columns: &[NAME, KIND, NAMESPACE, STATUS, FINDING, AGE, CONDITIONS],
    groupings: &[BY_KIND, BY_NAMESPACE],
};
