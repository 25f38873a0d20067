//! The JSONPath of the field that a line of our YAML shows.

use serde_json::Value as Json;

use super::yaml;
use crate::model::json_path::{key_step, quoted};

/// Lists whose order differs from one object to the next, and the field that tells their items apart.
const KEYED_LISTS: [(&str, &str); 7] = [
    ("conditions", "type"),
    ("addresses", "type"),
    ("env", "name"),
    ("volumes", "name"),
    ("volumeMounts", "mountPath"),
    ("versions", "name"),
    ("taints", "key"),
];

/// `line` counts from 0, in what [`yaml::write`] gives for the object.
pub fn at_line(object: &Json, mut line: usize) -> Option<String> {
    let (mut path, mut parent, mut parent_key) = (String::new(), object, "");
    loop {
        // Only a key has a line before its children. An item shares its first line with its first child.
        let (own_lines, (step, key, child)) = match parent {
            Json::Object(entries) => {
                let (key, child) = pass_lines(entries.iter(), &mut line, |(_, child)| entry_lines(child))?;
                (1, (key_step(key), key.as_str(), child))
            }
            Json::Array(items) => {
                let (index, item) = pass_lines(items.iter().enumerate(), &mut line, |(_, item)| lines(item))?;
                (0, (item_step(parent_key, items, index, item), "", item))
            }
            _ => return None,
        };
        path += &step;
        if !yaml::has_children(child) || line < own_lines {
            return Some(path);
        }
        line -= own_lines;
        (parent, parent_key) = (child, key);
    }
}

/// The child that holds the line, which then counts from that child's first.
fn pass_lines<T>(children: impl Iterator<Item = T>, line: &mut usize, lines_of: impl Fn(&T) -> usize) -> Option<T> {
    for child in children {
        match line.checked_sub(lines_of(&child)) {
            Some(rest) => *line = rest,
            None => return Some(child),
        }
    }
    None
}

fn entry_lines(value: &Json) -> usize {
    usize::from(yaml::has_children(value)) + lines(value)
}

fn lines(value: &Json) -> usize {
    match value {
        Json::Object(entries) if !entries.is_empty() => entries.values().map(entry_lines).sum(),
        Json::Array(items) if !items.is_empty() => items.iter().map(lines).sum(),
        Json::String(text) if yaml::fits_block(text) => 1 + text.lines().count(),
        _ => 1,
    }
}

fn item_step(list_key: &str, items: &[Json], index: usize, item: &Json) -> String {
    let keyed = KEYED_LISTS.iter().find(|(list, _)| *list == list_key).and_then(|(_, key)| {
        let name = item.get(key)?.as_str()?;
        let is_unique = items.iter().filter(|other| other.get(key) == item.get(key)).count() == 1;
        is_unique.then(|| format!("[?(@.{key}=={})]", quoted(name)))
    });
    keyed.unwrap_or_else(|| format!("[{index}]"))
}
