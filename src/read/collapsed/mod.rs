//! Rebuilds YAML that lost its line breaks and indentation.
//!
//! [`search`] finds the most plausible nesting by the Kubernetes schema and kubectl's key order; [`emit`] builds it.
//! One way to nest the text is a *candidate*, and notes call it a reading.

mod cost;
mod emit;
mod frame;
mod kinds;
mod search;
mod token;

use std::ops::Range;

use serde_json::json;

use super::items::{Completeness, Parsed};
use super::{Reading, causes};
use crate::model::pattern::pattern;
use crate::model::tree::Tree;

const LIST_METADATA: &str =
    r"metadata:(?:\s+\{\}|(?:\s+(?:continue|resourceVersion|selfLink|remainingItemCount):\s+\S+)*)";

/// What a list says of itself. Either part is empty where it does not.
#[derive(Clone, Copy)]
struct ListType<'a> {
    api_version: &'a str,
    kind: &'a str,
}

/// What a stretch of text holds.
#[derive(Clone, Copy)]
enum Objects<'a> {
    Documents,
    ItemsOf(ListType<'a>),
}

/// Where a list ends, counted from its first item.
struct ListEnd<'a> {
    /// Empty where the list was cut before it.
    kind: &'a str,
    items: usize,
    whole_list: usize,
}

/// Whether a line holds several YAML entries, which no valid line does.
pub fn is_collapsed(line: &str) -> bool {
    let two_entries = pattern!(
        r"^(---\s+)?(-\s+)?((apiVersion|kind|action|addressType|allow\w+):\s+[\w./-]+\s+[a-z]\w+:|",
        r"(items|metadata):\s+(-\s+)?[a-z]\w+:)(\s|$)"
    );
    two_entries.is_match(line)
}

/// The places that it reports are counted from the start of `text`.
pub fn read(text: &str, reading: &mut Reading) {
    reading.format("collapsed yaml");
    reading.rebuilt = true;
    let list_header =
        pattern!(r"(?:^\s*|---\s+)(?:(?:apiVersion:\s+(\S+)|kind:\s+(\w*List)|", LIST_METADATA, r")\s+)*items:\s+");
    let mut at = 0;
    while !text[at..].trim_start().is_empty() {
        let rest = &text[at..];
        let Some(header) = list_header.captures(rest) else { return read_documents(text, at..text.len(), reading) };
        let header_range = header.get_match().range();
        if rest[..header_range.start].trim_start().is_empty() {
            let group = |index| header.get(index).map_or("", |group| group.as_str());
            let stated = ListType { api_version: group(1), kind: group(2) };
            at = read_list(text, at..at + header_range.end, stated, reading);
        } else {
            read_documents(text, at..at + header_range.start, reading);
            at += header_range.start;
        }
    }
}

fn read_documents(text: &str, range: Range<usize>, reading: &mut Reading) {
    let part = &text[range.clone()];
    if is_collapsed(part.trim_start()) {
        let mut documents = rebuild(part, range.start, Objects::Documents, reading);
        let last = documents.pop_if(|_| range.end == text.len());
        for document in documents {
            reading.document(document);
        }
        if let Some(last) = last {
            reading.last_document(last);
        }
    } else if part.trim() != "---" {
        let range = range.start as u64..range.end as u64;
        reading.unread(range.clone());
        reading.guard(range, part.as_bytes());
    }
}

/// Reads the list whose items follow `header`, and gives the place where it ends.
fn read_list(text: &str, header: Range<usize>, stated: ListType, reading: &mut Reading) -> usize {
    let body = &text[header.end..];
    let end = if stated.kind.is_empty() { end_at_trailer(body) } else { end_of_typed_list(body, stated.kind) };
    let items_text = &body[..end.items];
    // The flag is to tell whether this list lost anything, whatever came before it.
    let was_damaged = std::mem::take(&mut reading.damaged);
    let mut items = match items_text.trim() {
        "[]" | "null" => Vec::new(),
        _ => rebuild(items_text, header.end, Objects::ItemsOf(ListType { kind: end.kind, ..stated }), reading),
    };
    if end.kind.is_empty() {
        if let Some(last) = items.pop() {
            reading.guard(last.range.clone(), &text.as_bytes()[last.range.start as usize..last.range.end as usize]);
            items.extend(last.into_cut());
        }
        reading.damage(Some(text.len() as u64), causes::CUT_LIST);
    }
    let head = Tree::from_json(&json!({ "apiVersion": stated.api_version, "kind": end.kind }));
    let list_end = header.end + end.whole_list;
    reading.list(head.root(), items, header.start as u64..list_end as u64, Completeness::whole_if(!reading.damaged));
    reading.damaged |= was_damaged;
    list_end
}

/// For a list whose kind follows its items, as kubectl prints it.
fn end_at_trailer(body: &str) -> ListEnd<'_> {
    let trailer = pattern!(r"(?:^|\s)kind:\s+(\w*List)\b(?:\s+", LIST_METADATA, ")?");
    // Anything but another key or item. Those would show that the `kind` is a field inside an object.
    let document_end = pattern!(r"^\s*($|---|apiVersion:|[^a-z\s-]|\S*[^:\s](\s|$))");
    for found in trailer.captures_iter(body) {
        let range = found.get_match().range();
        if document_end.is_match(&body[range.end..]) {
            let kind = found.get(1).map_or("", |kind| kind.as_str());
            return ListEnd { kind, items: range.start, whole_list: range.end };
        }
    }
    ListEnd { kind: "", items: body.len(), whole_list: body.len() }
}

/// For a list whose kind came first. It runs to the next document, or to the text's end.
fn end_of_typed_list<'a>(body: &str, kind: &'a str) -> ListEnd<'a> {
    let after_items = pattern!(r"\s(---\s+apiVersion:|", LIST_METADATA, r"\s*$)").find(body);
    // A bare `metadata:` at the end is the last item's, and was cut.
    let after_items = after_items.filter(|found| found.as_str().trim() != "metadata:");
    let items = after_items.map_or(body.len(), |found| found.start());
    let has_next_document = body[items..].trim_start().starts_with("---");
    ListEnd { kind, items, whole_list: if has_next_document { items } else { body.len() } }
}

/// The objects in a part of the text, which starts at `base`.
fn rebuild(part: &str, base: usize, objects: Objects, reading: &mut Reading) -> Vec<Parsed> {
    let kinds = kinds::KindFinder::new(part, objects, reading.hint.kind.as_deref());
    let opener = match objects {
        Objects::Documents if !part.trim_start().starts_with("- ") => search::ObjectOpener::Separator,
        _ => search::ObjectOpener::Dash,
    };
    let mut emitter = emit::Emitter::new(part, base as u64, reading);
    search::run(part, &kinds, opener, &mut |choice| emitter.apply(choice));
    emitter.finish()
}
