//! Rebuilds YAML that lost its line breaks and indentation.
//!
//! [`search`] finds the most plausible nesting by the Kubernetes schema and kubectl's key order; [`emit`] builds it.

mod emit;
mod frame;
mod kinds;
mod search;
mod token;

use serde_json::json;

use super::items::Item;
use super::{Reading, causes};
use crate::model::pattern::{groups, pattern};
use crate::model::tree::Tree;

/// Whether a line holds several YAML entries, which no valid line does.
pub fn is_collapsed(line: &str) -> bool {
    let start = pattern!(
        r"^(---\s+)?(-\s+)?((apiVersion|kind|action|addressType|allow\w+):\s+[\w./-]+\s+[a-z]\w+:|(items|metadata):\s+(-\s+)?[a-z]\w+:)(\s|$)"
    );
    start.is_match(line)
}

const LIST_METADATA: &str =
    r"metadata:(?:\s+\{\}|(?:\s+(?:continue|resourceVersion|selfLink|remainingItemCount):\s+\S+)*)";

/// Reads text that starts at `base` in its file.
pub fn read(text: &str, base: u64, reading: &mut Reading) {
    reading.format("collapsed yaml");
    reading.rebuilt = true;
    let header =
        pattern!(r"(?:^\s*|---\s+)(?:(?:apiVersion:\s+(\S+)|kind:\s+(\w*List)|", LIST_METADATA, r")\s+)*items:\s+");
    let mut at = 0;
    while !text[at..].trim_start().is_empty() {
        let (rest, offset) = (&text[at..], base + at as u64);
        let found = header.find(rest);
        let before = &rest[..found.map_or(rest.len(), |found| found.start())];
        if before.trim_start().is_empty() {
            let [api_version, kind] = groups(header, rest).unwrap_or_default();
            at += list(rest, found.map_or(0, |found| found.end()), api_version, kind, offset, reading);
            continue;
        }
        if is_collapsed(before.trim_start()) {
            let items = rebuild(before, offset, None, reading);
            items.into_iter().for_each(|item| reading.document(item));
        } else if before.trim() != "---" {
            reading.unread(offset..offset + before.len() as u64);
            reading.guard(offset..offset + before.len() as u64, before.as_bytes());
        }
        at += before.len();
    }
}

/// Reads the list whose items start at `start`, and gives its length.
fn list(text: &str, start: usize, api_version: &str, kind: &str, base: u64, reading: &mut Reading) -> usize {
    let trailer = pattern!(r"(?:^|\s)kind:\s+(\w*List)\b(?:\s+", LIST_METADATA, ")?");
    let body = &text[start..];
    let ends_document = |after: &str| pattern!(r"^\s*($|---|apiVersion:|[^a-z\s-]|\S*[^:\s](\s|$))").is_match(after);
    let (kind, end, length) =
        match trailer.captures_iter(body).find(|found| ends_document(&body[found.get_match().end()..])) {
            Some(found) if kind.is_empty() => {
                (found.get(1).map_or("", |kind| kind.as_str()), found.get_match().start(), found.get_match().end())
            }
            _ => {
                let next = pattern!(r"\s(---\s+apiVersion:|", LIST_METADATA, r"\s*$)").find(body);
                let end = next
                    .filter(|found| !kind.is_empty() && found.as_str().trim() != "metadata:")
                    .map_or(body.len(), |found| found.start());
                (kind, end, if body[end..].trim_start().starts_with("---") { end } else { body.len() })
            }
        };
    let damaged = std::mem::take(&mut reading.damaged);
    let typed = (api_version, kind.strip_suffix("List").unwrap_or(""));
    let empty = matches!(body[..end].trim(), "[]" | "null");
    let mut items = if empty { Vec::new() } else { rebuild(&body[..end], base + start as u64, Some(typed), reading) };
    if kind.is_empty() {
        let last = items.pop();
        items.extend(last.and_then(Item::cut));
        reading.damage(Some(base + text.len() as u64), causes::CUT_LIST);
    }
    let head = Tree::from_json(&json!({ "apiVersion": api_version, "kind": kind }));
    reading.list(head.root(), items, base..base + (start + length) as u64, !reading.damaged);
    reading.damaged |= damaged;
    start + length
}

/// The objects in the items of a list, with the list's API version and item kind, or else in documents.
fn rebuild(text: &str, base: u64, list: Option<(&str, &str)>, reading: &mut Reading) -> Vec<Item> {
    let kinds = kinds::Kinds::new(text, list, reading.hint.kind.as_deref());
    let mut emitter = emit::Emitter::new(text, base, reading);
    search::run(text, &kinds, list.is_some() || text.trim_start().starts_with("- "), &mut |step| emitter.apply(step));
    emitter.finish()
}
