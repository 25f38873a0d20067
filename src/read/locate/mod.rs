//! Finds the line of a record's text that holds one of its fields.
//!
//! YAML and JSON are walked by their structure, so that a like word elsewhere, as in `managedFields`, is never taken
//! for the field. Other forms are searched for the labels and names on the way to it.

mod block;
mod collapsed;
pub(super) mod flow;
mod labels;

use crate::model::form::Form;
use crate::model::path::FieldPath;
use crate::read::record::Record;

/// The offset in the record's text of the field, or else of the nearest thing around it that the text shows.
pub fn field(text: &[u8], record: &Record, path: &FieldPath) -> usize {
    let start = text.len() - text.trim_ascii_start().len();
    let by_structure = match record.form {
        Form::Whole | Form::Cut if text.get(start) == Some(&b'{') => flow::find(text, start, path.segments()),
        Form::Whole | Form::Cut => block::find(text, path.segments()),
        Form::Rebuilt => collapsed::find(text, record.root(), path.segments()),
        _ => None,
    };
    by_structure.or_else(|| labels::find(text, record.root(), path.segments())).unwrap_or(start)
}
