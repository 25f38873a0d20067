//! What a query lets through, in order and under its headings.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::rc::Rc;

use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::period;
use super::{Definition, Words, is_former, is_inferred};
use crate::api::view::ListQuery;
use crate::query::filter::Filter;
use crate::query::{Analysis, Item, search};

const NO_GROUP: &str = "(none)";
const FORMER_GROUP: &str = "Earlier, gone at capture";

pub enum Entry {
    Heading { name: String, count: usize },
    Item(Item),
}

impl Entry {
    pub fn item(&self) -> Option<Item> {
        match self {
            Self::Item(item) => Some(*item),
            Self::Heading { .. } => None,
        }
    }
}

pub struct Selection {
    pub query: ListQuery,
    pub filter: Filter,
    pub layout: Rc<Layout>,
    pub entries: Vec<Entry>,
    /// The number of items that count.
    pub matching: usize,
    /// How many of those are inferred.
    pub inferred: usize,
}

impl Selection {
    /// `sorted` is the whole list in the query's order.
    pub fn new(
        analysis: &Analysis,
        definition: &Definition,
        query: &ListQuery,
        filter: Filter,
        layout: Rc<Layout>,
        sorted: &[Item],
    ) -> Self {
        let mut items = match definition.words {
            Words::FilterRows => filtered(analysis, &filter, &layout, sorted),
            Words::SearchFields => found(analysis, &filter, sorted),
        };
        if let Some(circle) = analysis.circle(&query.around) {
            items.retain(|item| circle.contains(&analysis.object(*item).id));
        }
        if let Some(range) = query.range {
            period::keep(analysis, &mut items, range, &query.sort);
        }

        let former: Vec<Item> = items.extract_if(.., |item| is_former(analysis, *item)).collect();
        // A list counts what was there at capture, but a search counts all that it found.
        let matching = items.len() + if definition.words == Words::SearchFields { former.len() } else { 0 };
        let inferred = items.iter().filter(|item| is_inferred(analysis, **item)).count();
        let grouping = definition.groupings.iter().find(|grouping| grouping.name == query.group);
        let mut entries = match (grouping, layout.named(&query.group)) {
            (Some(grouping), _) => grouped(items, &|item| (grouping.group_of)(analysis, item)),
            (None, Some(column)) => grouped(items, &|item| column.text(analysis, item)),
            (None, None) => items.into_iter().map(Entry::Item).collect(),
        };
        if !former.is_empty() {
            push_group(&mut entries, FORMER_GROUP, former);
        }
        Self { query: query.clone(), filter, layout, entries, matching, inferred }
    }
}

fn filtered(analysis: &Analysis, filter: &Filter, layout: &Layout, items: &[Item]) -> Vec<Item> {
    let has_added = layout.has_added();
    let events = LazyCell::new(|| filter.matching_events(analysis));
    let matches = |item: &Item| match *item {
        Item::Event(id) if !has_added => events[id.0 as usize],
        item => filter.matches_showing(analysis, item, &|pattern| layout.shows(analysis, item, pattern)),
    };
    items.iter().copied().filter(matches).collect()
}

fn found(analysis: &Analysis, filter: &Filter, items: &[Item]) -> Vec<Item> {
    if filter.is_empty() {
        return Vec::new();
    }
    let matches = |item: &Item| {
        let has_text = |pattern: &Regex| search::field_with(analysis, *item, pattern).is_some();
        filter.finds(analysis, *item, &has_text)
    };
    items.iter().copied().filter(matches).collect()
}

/// Groups come in the order of their first rows, which keeps trouble first.
fn grouped<'a>(items: Vec<Item>, group_of: &dyn Fn(Item) -> Cow<'a, str>) -> Vec<Entry> {
    let mut positions = FxHashMap::default();
    let mut groups: Vec<(String, Vec<Item>)> = Vec::new();
    for item in items {
        let position = *positions.entry(group_of(item)).or_insert_with_key(|name| {
            groups.push((name.to_string(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(item);
    }
    let mut entries = Vec::new();
    for (name, members) in groups {
        push_group(&mut entries, if name.is_empty() { NO_GROUP } else { &name }, members);
    }
    entries
}

fn push_group(entries: &mut Vec<Entry>, name: &str, members: Vec<Item>) {
    entries.push(Entry::Heading { name: name.into(), count: members.len() });
    entries.extend(members.into_iter().map(Entry::Item));
}
