//! What happened to an object, in one line.

use serde_json::Value as Json;

use super::fields::COLUMNS;
use crate::link::Object;
use crate::model::difference::{self, Difference};
use crate::model::words;

/// The edits that a headline spells out. It counts the others.
const EDITS: usize = 3;
/// A longer value would have to be cut, perhaps before it differs, and redaction needs all of its words.
const LONGEST_VALUE: usize = 80;

pub fn of(old: &Object, new: &Object, differences: &[Difference]) -> String {
    let edits: Vec<&Difference> = differences.iter().filter(|difference| is_intended(difference)).collect();
    let mut phrases = edit_phrases(&edits);
    if old.status != new.status && !old.status.is_empty() && !new.status.is_empty() {
        phrases.push(format!("{} → {}", old.status, new.status));
    }
    if phrases.is_empty() {
        let noted = differences.iter().filter(|difference| is_annotation(difference)).count();
        let counts = [(noted, "annotation"), (differences.len() - noted, "status field")];
        phrases.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| words::count(*count, noun)));
    }
    phrases.join("; ")
}

/// Whether someone asked for it, as opposed to the cluster reporting it.
pub fn is_intended(difference: &Difference) -> bool {
    let is_column = COLUMNS.iter().any(|column| difference.path.starts_with(&[column]));
    !is_column && !difference.path.starts_with(&["status"]) && !is_annotation(difference)
}

fn is_annotation(difference: &Difference) -> bool {
    difference.path.starts_with(&["metadata", "annotations"])
}

pub fn edit_phrases(edits: &[&Difference]) -> Vec<String> {
    let mut phrases: Vec<String> = edits.iter().take(EDITS).map(|edit| edit_phrase(edit)).collect();
    phrases.dedup();
    if edits.len() > EDITS {
        phrases.push(words::count(edits.len() - EDITS, "more edit"));
    }
    phrases
}

fn edit_phrase(edit: &Difference) -> String {
    let name = match edit.path.item_names().last() {
        Some(variable) if edit.path.ends_with("value") => variable.to_owned(),
        _ => edit.path.tail().to_string(),
    };
    match (short_value(&edit.before), short_value(&edit.after)) {
        (Some(before), Some(after)) => format!("{name} {before} → {after}"),
        _ if edit.before.is_null() => format!("{name} added"),
        _ if edit.after.is_null() => format!("{name} removed"),
        _ => format!("{name} edited"),
    }
}

fn short_value(value: &Json) -> Option<String> {
    let text = shown_value(value);
    let is_short = text.len() <= LONGEST_VALUE && !text.trim().contains('\n');
    (is_short && !value.is_object() && !value.is_array()).then(|| text.trim().into())
}

pub fn shown_value(value: &Json) -> String {
    if value.is_null() { words::NOT_SET.into() } else { difference::text(value) }
}
