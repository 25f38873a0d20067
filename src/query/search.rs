//! Finds a text in any field of an object or event.

use regex::bytes::Regex;

use super::filter::source_of;
use super::{Analysis, Item};
use crate::api::view::{Figure, Piece, Shape};
use crate::model::tree::Value;
use crate::model::{field, words};

/// How much of a value is shown before a match, in bytes, and in all, in characters.
const CONTEXT_BEFORE: usize = 24;
const CONTEXT_LENGTH: usize = 200;

/// The first field whose value, or whose key, has the text. Annotations come last, since some repeat the whole object,
/// and an event's message first. `managedFields` is not searched.
pub fn field_with<'a>(analysis: &'a Analysis, item: Item, pattern: &Regex) -> Option<Value<'a>> {
    let root = analysis.fields(item);
    if !may_match(root, pattern) {
        return None;
    }
    let metadata = root.get("metadata");
    let first =
        if analysis.event(item).is_some() { root.get("message").or(root.get("note")) } else { metadata.get("name") };
    let others = root.children().filter(|field| field.key() != "metadata");
    let plain_metadata = metadata.children().filter(|field| !matches!(field.key(), "managedFields" | "annotations"));
    let parts = [first].into_iter().chain(others).chain(plain_metadata).chain([metadata.get("annotations")]);
    let mut fields = parts.filter(|part| part.exists()).flat_map(|part| [part].into_iter().chain(part.descendants()));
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
pub fn context(root: Value, field: Value, pattern: &Regex) -> String {
    let text = field.text();
    let match_start = pattern.find(text.as_bytes()).map_or(0, |found| found.start());
    let from = text.floor_char_boundary(match_start.saturating_sub(CONTEXT_BEFORE));
    let label = if pattern.is_match(text.as_bytes()) { label(root, field) } else { field.key().into() };
    let ellipsis = if from > 0 { "…" } else { "" };
    format!("{label}: {ellipsis}{}", words::shorten(&text[from..], CONTEXT_LENGTH))
}

/// A field's key, with what it belongs to where the key alone says too little.
fn label(root: Value, field: Value) -> String {
    let parent = root.descendants().filter(|other| other.encloses(field) && !other.is_same(field)).last();
    let parent = parent.unwrap_or_default();
    match (parent.key(), field.key()) {
        (list, "") => list.into(),
        (_, "value") => parent.get("name").non_empty().unwrap_or("value").into(),
        ("" | "metadata", "name") => "name".into(),
        (holder, "name") => format!("{holder}.name"),
        // The domain of a key would push the match out of view.
        (_, key) => key.split_once('/').map_or(key, |(_, name)| name).into(),
    }
}

/// A [`context`] with its match marked. One in the value is preferred to one in the key.
pub fn marked(context: &str, pattern: &Regex) -> Option<Figure> {
    let (label, value) = context.split_once(' ')?;
    let in_value = pattern.find(value.as_bytes()).map(|found| (label.len() + 1, found));
    let (offset, found) = in_value.or_else(|| Some((0, pattern.find(context.as_bytes())?)))?;
    let (before, rest) = context.split_at_checked(offset + found.start())?;
    let (matched, after) = rest.split_at_checked(found.len())?;
    let (key, before) = before.split_at(offset);
    let parts = [(Shape::Aside, key), (Shape::Words, before), (Shape::Match, matched), (Shape::Words, after)];
    let pieces = parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(shape, text)| Piece::new(shape, text));
    Some(Figure { pieces: pieces.collect(), description: context.into() })
}
