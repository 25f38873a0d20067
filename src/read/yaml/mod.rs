//! Reads YAML. [`splitter`] cuts a stream into documents and list items, and each is parsed on its own: by
//! [`narrow`] where it is as kubectl writes it, else by [`general`].

mod general;
mod lines;
mod narrow;
pub mod scalar;
mod splitter;

pub use general::parse as parse_general;
pub use lines::top_key;
pub use splitter::read;

use super::items::{ManagedFieldsUse, Parsed};
use super::{collapsed, holds};
use crate::model::form::Form;
use crate::model::pattern::pattern;
use crate::model::tree::{Builder, Tree};

/// How an object's metadata starts once every line has lost its indentation.
const UNINDENTED_METADATA: [&str; 3] =
    ["\nmetadata:\nname:", "\nmetadata:\nannotations:", "\nmetadata:\ncreationTimestamp:"];

/// What a piece of text holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Document,
    /// One `- ` entry of a list, with its dash.
    ListItem,
}

/// Whether text starts like block YAML that holds objects.
pub fn starts(head: &[u8]) -> bool {
    let mut lines = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with(b"#") && *line != b"---") else {
        return false;
    };
    let entry = first.strip_prefix(b"- ").unwrap_or(first);
    if top_key(entry).is_none() {
        return false;
    }
    let holds_objects = holds(head, "apiVersion:") || holds(head, "metadata:") || entry == b"items:";
    let is_unindented = UNINDENTED_METADATA.into_iter().any(|start| holds(head, start));
    holds_objects && !is_unindented && !collapsed::is_collapsed(&String::from_utf8_lossy(first))
}

/// Whether a line of a transcript may be the first of a document.
pub fn may_start(line: &str) -> bool {
    let first_key =
        pattern!(r"^(- )?(apiVersion|kind|items|metadata|action|addressType|aggregationRule|allow[A-Z]\w+):( |$)");
    first_key.is_match(line)
}

/// The fast parser alone, which gives `None` wherever it is unsure.
pub fn parse_narrow(text: &str) -> Option<Tree> {
    let parsed = narrow::parse(text, Unit::Document, ManagedFieldsUse::Parse, &mut Builder::default())?;
    Some(parsed.tree)
}

/// A document or a list item, with its `managedFields`.
pub fn parse_whole(bytes: &[u8]) -> Option<Tree> {
    let unit = if lines::is_item(bytes.trim_ascii_start()) { Unit::ListItem } else { Unit::Document };
    let parsed = parse(&String::from_utf8_lossy(bytes), unit, ManagedFieldsUse::Parse, &mut Builder::default());
    Some(parsed.ok()?.tree)
}

/// The result's range is that of `text` itself.
fn parse(
    text: &str,
    unit: Unit,
    managed_fields: ManagedFieldsUse,
    builder: &mut Builder,
) -> Result<Parsed, general::ParseError> {
    if let Some(parsed) = narrow::parse(text, unit, managed_fields, builder) {
        return Ok(parsed);
    }
    let json = general::parse(text)?;
    let value = match unit {
        Unit::Document => &json,
        Unit::ListItem => &json[0],
    };
    Ok(Parsed::new(Tree::from_json(value), 0..text.len() as u64, Form::Whole))
}
