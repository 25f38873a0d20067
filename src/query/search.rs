//! Finds a text in any field of an object or event.

use regex::bytes::Regex;

use super::filter::source_of;
use super::{Analysis, Item};
use crate::model::tree::Value;
use crate::model::{field, words};

/// How much of a value is shown before a match, in bytes, and in all, in characters.
const CONTEXT_BEFORE: usize = 40;
const CONTEXT_LENGTH: usize = 200;

/// The first field whose value, or whose key, has the text. `managedFields` is not searched.
pub fn field_with<'a>(analysis: &'a Analysis, item: Item, pattern: &Regex) -> Option<Value<'a>> {
    let root = analysis.event(item).map_or_else(|| analysis.object(item).root(), |event| event.root());
    if !may_match(root, pattern) {
        return None;
    }
    let metadata = root.get("metadata").children().filter(|field| field.key() != "managedFields");
    let others = root.children().filter(|field| field.key() != "metadata");
    let mut fields = metadata.chain(others).flat_map(|field| [field].into_iter().chain(field.descendants()));
    fields.find(|field| pattern.is_match(field.text().as_bytes()) || pattern.is_match(field.key().as_bytes()))
}

/// A quick test of all a tree's text at once, which spares most trees the walk.
fn may_match(root: Value, pattern: &Regex) -> bool {
    let source = source_of(pattern);
    // The values are run together there, so their starts and ends are lost.
    let is_anchored = source.contains(['^', '$']) || source.contains(r"\b");
    // That text lacks the names of the schema's fields, so those are found only whole.
    let has_key = |name: &str| root.descendants().any(|value| value.key() == name);
    is_anchored || pattern.is_match(root.all_text().as_bytes()) || field::like(source).is_some_and(has_key)
}

/// `key: …the words around the match…`.
pub fn context(field: Value, pattern: &Regex) -> String {
    let text = field.text();
    let match_start = pattern.find(text.as_bytes()).map_or(0, |found| found.start());
    let from = text.floor_char_boundary(match_start.saturating_sub(CONTEXT_BEFORE));
    let label = if field.key().is_empty() { "-".to_owned() } else { format!("{}:", field.key()) };
    let ellipsis = if from > 0 { "…" } else { "" };
    format!("{label} {ellipsis}{}", words::shorten(&text[from..], CONTEXT_LENGTH))
}
