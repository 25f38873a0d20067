//! Tables that put `describe` entries into fields, and the conversions that they share.

use serde_json::{Map, Value as Json, json};

use super::layout::{Entry, Section};
use crate::model::pattern::{groups, pattern};
use crate::model::time;
use crate::read::fields::{self, set};

pub type Convert = fn(Entry) -> Json;
/// An entry's key, the path of its field, and the conversion.
pub type Mapping = &'static [(&'static str, &'static str, Convert)];

pub const TEXT: Convert = |entry| entry.non_empty().into();
pub const LONG_TEXT: Convert = |entry| Some(entry.text()).filter(|text| !text.is_empty()).into();
pub const NUMBER: Convert = |entry| fields::number(entry.value.trim_end_matches('s'));
pub const FLAG: Convert = |entry| entry.non_empty().map(|value| matches!(value, "true" | "True" | "Yes")).into();
pub const DATE: Convert = |entry| date(entry.value);
pub const PAIRS: Convert = |entry| fields::pairs(&entry.lines().collect::<Vec<_>>().join("\n"));
pub const SELECTOR: Convert = |entry| fields::label_selector(entry.value);
pub const AMOUNTS: Convert = |entry| entry.body.entries().map(|amount| (amount.key, amount.value)).collect();

pub const METADATA: Mapping = &[
    ("Labels", "metadata.labels", PAIRS),
    ("Annotations", "metadata.annotations", annotations),
    ("CreationTimestamp", "metadata.creationTimestamp", DATE),
    ("Finalizers", "metadata.finalizers", |entry| {
        entry.value.split(['[', ']', ' ']).filter(|name| !name.is_empty()).collect()
    }),
    ("Controlled By", "metadata.ownerReferences", owner),
    ("Controllers", "metadata.ownerReferences", owner),
];

pub fn apply(mapping: Mapping, section: Section, object: &mut Json) {
    for entry in section.entries() {
        for (_, path, convert) in mapping.iter().filter(|(key, ..)| *key == entry.key) {
            set(object, path, convert(entry));
        }
    }
}

pub fn mapped(mapping: Mapping, section: Section) -> Json {
    let mut object = json!({});
    apply(mapping, section, &mut object);
    object
}

pub fn date(text: &str) -> Json {
    time::parse(text).map(time::format).into()
}

fn owner(entry: Entry) -> Json {
    entry.value.split_once('/').map(|(kind, name)| json!([{ "kind": kind, "name": name, "controller": true }])).into()
}

/// `key: value`, `key:` above an indented value, or the older `key=value`.
pub fn annotations(entry: Entry) -> Json {
    let key_line = pattern!(r"^,?([\w./-]+)(?:: +|=|:$)(.*)$");
    let rows = entry.body.rows.iter().filter(|row| !row.text.is_empty());
    // The first key shares its line with `Annotations:`, so a value of several lines may come before any other key.
    let indented = rows.clone().filter(|row| row.indent > 0).map(|row| row.indent);
    let all_in_first =
        entry.value.ends_with(':') && !rows.clone().any(|row| row.indent < entry.body.rows[0].indent && row.indent > 0);
    let level = indented.min().unwrap_or(0).saturating_sub(if all_in_first { 2 } else { 0 });
    let (mut annotations, mut last) = (Map::new(), "");
    for (indent, text) in
        entry.non_empty().map(|first| (level, first)).into_iter().chain(rows.map(|row| (row.indent, row.text)))
    {
        match (groups(key_line, text).filter(|_| indent <= level), annotations.get_mut(last)) {
            (Some([key, value]), _) => {
                annotations.insert(key.into(), value.into());
                last = key;
            }
            (None, Some(Json::String(value))) => {
                value.extend((!value.is_empty()).then_some('\n'));
                value.push_str(&(" ".repeat(indent.saturating_sub(level + 2)) + text));
            }
            _ => {}
        }
    }
    annotations.into()
}

/// A table of conditions, whose columns differ by kind.
pub fn conditions(entry: Entry) -> Json {
    let row = pattern!(r"^(\S+) +(True|False|Unknown)(?: +(\w{3}, .{26}) +(\w{3}, .{26}))?(?: +(\S+))?(?: +(.*))?$");
    let condition = |line| {
        let [name, status, heartbeat, transition, reason, message] = groups(row, line)?;
        let mut condition = json!({ "type": name, "status": status });
        set(&mut condition, "lastHeartbeatTime", date(heartbeat));
        set(&mut condition, "lastTransitionTime", date(transition));
        set(&mut condition, "reason", Some(reason).filter(|text| !text.is_empty()));
        set(&mut condition, "message", Some(message).filter(|text| !text.is_empty()));
        Some(condition)
    };
    entry.body.lines().filter_map(condition).collect()
}

/// The number before `word`, in text such as `2 desired | 2 updated`.
pub fn figure(entry: Entry, word: &str) -> Json {
    let before = entry.value.split_once(&format!(" {word}")).map_or("", |(before, _)| before);
    fields::number(before.rsplit([' ', '(']).next().unwrap_or(""))
}
