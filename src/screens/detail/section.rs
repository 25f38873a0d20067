//! Builds the tables of the panel. The page draws each whole, so a long one is cut, and its title says so.

use itertools::Itertools;

use crate::api::view::{Cell, Section};
use crate::model::tree::{Tag, Value};
use crate::model::words;

pub const MOST_ROWS: usize = 300;

/// What fits the panel of one scalar, in characters, and of the items of one list or mapping.
pub const VALUE_LENGTH: usize = 400;
const MOST_PARTS: usize = 50;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn table(title: &str, columns: &[&str], mut rows: impl Iterator<Item = Vec<Cell>>) -> Section {
    let shown: Vec<Vec<Cell>> = rows.by_ref().take(MOST_ROWS).collect();
    let total = shown.len() + rows.count();
    let title = if total > MOST_ROWS { format!("{title} ({})", share_shown(total)) } else { title.into() };
    Section { title, columns: columns.iter().map(|name| (*name).into()).collect(), rows: shown }
}

/// `12`, or `the first 300 of 1,200`.
pub fn share_shown(total: usize) -> String {
    let all = words::grouped(total as u64);
    if total > MOST_ROWS { format!("the first {MOST_ROWS} of {all}") } else { all }
}

/// Names and values. One without a value is left out.
pub fn facts<'a>(title: &str, facts: impl IntoIterator<Item = (&'a str, Cell)>) -> Section {
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    table(title, &[], known.map(|(name, value)| vec![Cell::of(name), value]))
}

/// The keys and values of a mapping.
pub fn entries(title: &str, mapping: Value) -> Section {
    let shown = |entry: Value| match one_line(entry) {
        _ if entry.key() == LAST_APPLIED => Cell::of("(a copy of the object; see the YAML tab)"),
        text if text.is_empty() => Cell::of("(empty)"),
        text => Cell::of(text),
    };
    facts(title, mapping.children().map(|entry| (entry.key(), shown(entry))))
}

/// Any value on one line.
pub fn one_line(value: Value) -> String {
    let mut parts = value.children();
    let first_parts = parts.by_ref().take(MOST_PARTS);
    let line = match value.tag() {
        Tag::Map => first_parts.map(|entry| format!("{}={}", entry.key(), one_line(entry))).join(", "),
        Tag::List => first_parts.map(one_line).join(" "),
        _ => return words::shorten(value.text(), VALUE_LENGTH),
    };
    match parts.count() {
        0 => line,
        more => format!("{line} … and {} more", words::grouped(more as u64)),
    }
}
