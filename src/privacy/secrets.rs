//! Hides Secret values. They are taken out of each record as it is read, so no rule, search or report meets them there;
//! and the user's own text passes through here on its way to a screen.

use std::ops::Range;

use serde_json::Value as Json;

use crate::model::form::Form;
use crate::model::ranges;
use crate::model::tree::{Tag, Tree, Value};
use crate::read::file::File;
use crate::read::record::Record;

pub const HIDDEN: &str = "(hidden)";

/// Annotations in which tools keep a copy of the whole object, or of its token.
fn is_copy(annotation: &str) -> bool {
    ["last-applied", "original", "/applied", "token-secret.value"].iter().any(|part| annotation.contains(part))
}

/// The values of every Secret in an object, which may be one or, like a Template, hold some.
pub fn secret_values<'a>(root: Value<'a>, is_secret: bool) -> Vec<&'a str> {
    let inner = root.descendants().filter(|value| value.tag() == Tag::Map && value.text_at("kind") == "Secret");
    let secrets: Vec<Value> = is_secret.then_some(root).into_iter().chain(inner).collect();
    let own = secrets
        .iter()
        .flat_map(|secret| ["data", "stringData"].map(|field| secret.get(field)))
        .flat_map(|data| data.descendants().chain([data]));
    let mut values: Vec<&str> = own.filter_map(Value::non_empty).collect();
    let copies = secrets
        .iter()
        .chain([&root])
        .filter(|_| is_secret || !values.is_empty())
        .flat_map(|secret| secret.each("metadata.annotations"));
    let holds_value = |text: &str| values.iter().take(100).any(|value| value.len() >= 8 && text.contains(value));
    let copies: Vec<&str> =
        copies.filter(|copy| is_copy(copy.key()) || holds_value(copy.text())).filter_map(Value::non_empty).collect();
    values.extend(copies);
    values
}

fn hide(json: &mut Json, values: &[&str], inside: bool) {
    match json {
        Json::Object(entries) => {
            let holds_data = |key: &str| matches!(key, "data" | "stringData" | "annotations");
            entries.iter_mut().for_each(|(key, value)| hide(value, values, inside || holds_data(key)));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| hide(item, values, inside)),
        Json::String(text) if inside && values.binary_search(&text.as_str()).is_ok() => *json = HIDDEN.into(),
        Json::Number(_) | Json::Bool(_) if inside => *json = HIDDEN.into(),
        _ => {}
    }
}

/// The tree without its Secret values, or `None` where it has none.
pub fn concealed(tree: &Tree, is_secret: bool) -> Option<Tree> {
    let root = tree.root();
    let mut values = secret_values(root, is_secret);
    values.sort();
    let mut json = (!values.is_empty()).then(|| root.to_json())?;
    hide(&mut json, &values, false);
    Some(Tree::from_json(&json))
}

pub fn conceal(record: &mut Record) {
    let is_secret = record.is_secret();
    let may_hold_one = !record.kind.is_built_in() && record.root().all_text().contains("Secret");
    if let Some(masked) = (is_secret || may_hold_one).then(|| concealed(&record.tree, is_secret)).flatten() {
        record.secret = Some(Box::new(std::mem::replace(&mut record.tree, masked)));
    }
}

/// The parts of a stretch of a file that must not be shown, in order. A Secret whose values cannot all be found in its
/// text, as when they are folded over lines, is hidden whole.
pub fn hidden_ranges(file: &File, within: &Range<u64>, read: &dyn Fn(Range<u64>) -> Vec<u8>) -> Vec<Range<u64>> {
    let overlaps = |range: &Range<u64>| range.start < within.end && within.start < range.end;
    let mut hidden: Vec<Range<u64>> = file.sensitive.iter().filter(|range| overlaps(range)).cloned().collect();
    for record in file.records.iter().filter(|record| overlaps(&record.origin.range())) {
        let Some(secret) = &record.secret else { continue };
        let (range, text) = (record.origin.range(), read(record.origin.range()));
        let occurrences = |value: &str| {
            let escaped = Json::from(value).to_string();
            let spellings =
                [value.trim(), &escaped[1..escaped.len() - 1]].into_iter().filter(|spelling| !spelling.is_empty());
            let found = spellings.flat_map(|spelling| {
                memchr::memmem::find_iter(&text, spelling).map(move |at| (at as u64, spelling.len() as u64))
            });
            found.map(|(at, length)| range.start + at..range.start + at + length).collect::<Vec<_>>()
        };
        let values = secret_values(secret.root(), record.is_secret());
        let found: Vec<_> = values.iter().take(1000).map(|value| occurrences(value)).collect();
        if found.iter().any(Vec::is_empty) || values.len() > found.len() || record.form == Form::Rebuilt {
            hidden.push(range);
        } else {
            hidden.extend(found.into_iter().flatten());
        }
    }
    hidden.sort_by_cached_key(|range| range.start);
    ranges::join(&mut hidden, 0);
    hidden
}

/// Blanks the hidden bytes of a line that starts at `offset`.
pub fn blank(line: &mut [u8], offset: u64, hidden: &[Range<u64>]) {
    let end = offset + line.len() as u64;
    for range in
        hidden[hidden.partition_point(|range| range.end <= offset)..].iter().take_while(|range| range.start < end)
    {
        line[range.start.saturating_sub(offset) as usize..(range.end.min(end) - offset) as usize].fill(b'*');
    }
}
