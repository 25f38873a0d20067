//! Finding things: an object by its name, uid, address or image, and any text in any field.

use regex::bytes::Regex;

use crate::api::view::Suggestion;
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::Object;
use crate::model::tree::Value;
use crate::model::{field, words};
use crate::query::filter::{is_named, text_pattern};
use crate::query::{Analysis, Item};

const SUGGESTIONS: usize = 30;

pub fn suggestions(analysis: &Analysis, text: &str) -> Vec<Suggestion> {
    let patterns: Vec<Regex> = text
        .split([' ', '/'])
        .filter(|word| !word.is_empty())
        .take(8)
        .filter_map(|word| text_pattern(word).ok())
        .collect();
    let (Ok(whole), Some(last)) = (text_pattern(text.trim()), patterns.last()) else { return Vec::new() };
    let rate = |object: &'_ Object| -> Option<(u8, String)> {
        if patterns.iter().all(|pattern| is_named(object, pattern)) {
            let rank = last
                .find(object.name.as_bytes())
                .map_or(4, |found| u8::from(found.start() > 0) + u8::from(found.len() < object.name.len()));
            return Some((rank, String::new()));
        }
        whole.is_match(object.root().all_text().as_bytes()).then_some(())?;
        let addresses = ["status.podIP", "spec.clusterIP", "metadata.uid"].map(|path| object.at(path));
        let lists = ["status.podIPs", "status.addresses"].into_iter().flat_map(|path| object.at(path).descendants());
        let images = Container::all(object.root()).map(|container| container.image());
        let field = addresses
            .into_iter()
            .chain(lists)
            .map(Value::text)
            .chain(images)
            .find(|field| whole.is_match(field.as_bytes()))?;
        Some((if field == text.trim() { 0 } else { 3 }, field.into()))
    };
    let rated = analysis
        .dump
        .objects
        .iter()
        .filter(|object| !object.name.is_empty())
        .filter_map(|object| Some((rate(object)?, object)));
    let mut found: Vec<_> = rated.collect();
    let is_derived =
        |object: &Object| matches!(object.kind.id(), kinds::ENDPOINTS | kinds::ENDPOINT_SLICE | kinds::REPLICA_SET);
    found.sort_by_cached_key(|((rank, _), object)| {
        (is_derived(object), *rank, object.former, object.name.len(), object.id)
    });
    let suggest = |((_, field), object): ((u8, String), &Object)| Suggestion {
        object: analysis.link(object),
        kind: object.kind.name.to_string(),
        context: if field.is_empty() { object.namespace.to_string() } else { field },
    };
    found.into_iter().take(SUGGESTIONS).map(suggest).collect()
}

/// The first field whose value, or whose key, has the text. `managedFields` is not searched.
pub fn field_with<'a>(analysis: &'a Analysis, item: Item, pattern: &Regex) -> Option<Value<'a>> {
    let root = if let Item::Event(id) = item { analysis.dump[id].root() } else { analysis.object(item).root() };
    let is_anchored = pattern.as_str().contains(['^', '$']) || pattern.as_str().contains(r"\b");
    // The tree's text lacks the names of the schema's fields, so those are found only whole.
    let has_field = |name: &str| root.descendants().any(|value| value.key() == name);
    let word = pattern.as_str().trim_start_matches("(?-u)");
    (is_anchored || pattern.is_match(root.all_text().as_bytes()) || field::like(word).is_some_and(has_field))
        .then_some(())?;
    let metadata = root.get("metadata").children().filter(|field| field.key() != "managedFields");
    let mut fields = metadata
        .chain(root.children().filter(|field| field.key() != "metadata"))
        .flat_map(|field| [field].into_iter().chain(field.descendants()));
    fields.find(|field| pattern.is_match(field.text().as_bytes()) || pattern.is_match(field.key().as_bytes()))
}

/// `key: …the words around the match…`.
pub fn context(field: Value, pattern: &Regex) -> String {
    let text = field.text();
    let from =
        text.floor_char_boundary(pattern.find(text.as_bytes()).map_or(0, |found| found.start().saturating_sub(40)));
    format!(
        "{}{}{}{}",
        field.key(),
        if field.key().is_empty() { "- " } else { ": " },
        if from > 0 { "…" } else { "" },
        words::shorten(&text[from..], 200)
    )
}
