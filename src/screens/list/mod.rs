//! Sorted, filtered and grouped lists, handed out a page at a time.

mod column;
mod csv;
mod definitions;
pub(super) mod files;
mod sort;
mod values;

use std::borrow::Cow;
use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use super::jump;
use crate::api::view::{Cell, List, ListQuery, Row, Table};
use crate::model::time::Time;
use crate::model::words;
use crate::query::filter::Filter;
use crate::query::{Analysis, Item};

enum Entry {
    Heading(String, usize),
    Item(Item),
}

/// What a query lets through, in order.
struct Outcome {
    query: ListQuery,
    filter: Filter,
    entries: Vec<Entry>,
    matching: usize,
}

type ListAndColumn = (List, String);

/// The orders and the result last asked for, so that scrolling and typing do not sort again.
#[derive(Default)]
pub struct Lists {
    orders: RefCell<FxHashMap<ListAndColumn, Rc<Vec<Item>>>>,
    last: RefCell<Option<Rc<Outcome>>>,
}

impl Lists {
    fn order(&self, analysis: &Analysis, list: List, sort: &str) -> Rc<Vec<Item>> {
        if let Some(known) = self.orders.borrow().get(&(list, sort.into())) {
            return known.clone();
        }
        let definition = definitions::of(list);
        let column = definition.columns.iter().find(|column| column.title == sort);
        let items = match column {
            _ if sort.starts_with('-') => {
                self.order(analysis, list, sort.trim_start_matches('-')).iter().rev().copied().collect()
            }
            Some(column) => sort::by_column(analysis, &self.order(analysis, list, ""), column),
            None => (definition.items)(analysis),
        };
        self.orders.borrow_mut().entry((list, sort.into())).or_insert(Rc::new(items)).clone()
    }

    pub fn count(&self, analysis: &Analysis, list: List) -> usize {
        self.order(analysis, list, "").len()
    }

    pub fn items(&self, analysis: &Analysis, query: &ListQuery) -> Vec<Item> {
        let item = |entry: &Entry| if let Entry::Item(item) = entry { Some(*item) } else { None };
        self.outcome(analysis, query).entries.iter().filter_map(item).collect()
    }

    fn outcome(&self, analysis: &Analysis, query: &ListQuery) -> Rc<Outcome> {
        if let Some(last) = self.last.borrow().as_ref().filter(|last| last.query == *query) {
            return last.clone();
        }
        let filter = Filter::parse(&query.scope, query.list != List::Search);
        let mut items = matching(analysis, query.list, &filter, &self.order(analysis, query.list, &query.sort));
        if let Some(range) = query.range {
            items = within(analysis, items, range, query.sort.is_empty());
        }
        let matching = items.len();
        let entries = match definitions::of(query.list).groups.iter().find(|group| group.0 == query.group) {
            Some((_, name)) => grouped(items, |item| name(analysis, item)),
            None => items.into_iter().map(Entry::Item).collect(),
        };
        self.last.borrow_mut().insert(Rc::new(Outcome { query: query.clone(), filter, entries, matching })).clone()
    }

    pub fn table(&self, analysis: &Analysis, query: &ListQuery, offset: usize, limit: usize) -> Table {
        if query.list == List::Files {
            return files::table(analysis, query, offset, limit);
        }
        let (definition, outcome) = (definitions::of(query.list), self.outcome(analysis, query));
        let offset = offset.min(outcome.entries.len().saturating_sub(1));
        let row = |entry: &Entry| match entry {
            Entry::Heading(name, count) => {
                let name = if name.is_empty() { "(none)" } else { name };
                Row { cells: vec![Cell::of(name), Cell::of(words::grouped(*count as u64))], ..Row::default() }
            }
            Entry::Item(item) => {
                let mut cells: Vec<Cell> =
                    definition.columns.iter().map(|column| (column.value)(analysis, *item).cell(analysis)).collect();
                let sought = outcome.filter.sought().filter(|_| query.list == List::Search);
                if let Some((last, pattern)) = cells.last_mut().zip(sought) {
                    let field = jump::field_with(analysis, *item, pattern);
                    last.text = field.map(|field| jump::context(field, pattern)).unwrap_or_default();
                }
                let inferred = matches!(item, Item::Object(_)) && analysis.object(*item).is_inferred();
                Row { key: analysis.key(*item), cells, inferred, ..Row::default() }
            }
        };
        Table {
            columns: definition.columns.iter().map(column::Column::heading).collect(),
            groups: definition.groups.iter().map(|group| group.0.into()).collect(),
            rows: outcome.entries.iter().skip(offset).take(limit).map(row).collect(),
            offset,
            length: outcome.entries.len(),
            matching: outcome.matching,
            total: self.count(analysis, query.list),
            hint: outcome.filter.hint.clone(),
        }
    }

    pub fn csv(&self, analysis: &Analysis, query: &ListQuery) -> String {
        csv::of(&self.table(analysis, query, 0, usize::MAX))
    }
}

fn matching(analysis: &Analysis, list: List, filter: &Filter, items: &[Item]) -> Vec<Item> {
    let events = LazyCell::new(|| filter.matching_events(analysis));
    let matches = |item: &Item| match *item {
        _ if list == List::Search => {
            let has_text = |pattern: &Regex| jump::field_with(analysis, *item, pattern).is_some();
            filter.sought().is_some() && filter.matches_with(analysis, *item, &has_text)
        }
        Item::Event(id) => events[id.0 as usize],
        Item::Object(id) => filter.matches(analysis, &analysis.dump[id]),
    };
    items.iter().copied().filter(matches).collect()
}

/// The events that touch a time range. With `reorder`, the long repeats that merely pass through it come last.
fn within(analysis: &Analysis, items: Vec<Item>, (start, end): (Time, Time), reorder: bool) -> Vec<Item> {
    let (mut inside, mut passing) = (Vec::new(), Vec::new());
    for item in items {
        let Item::Event(id) = item else { continue };
        let Some(last) = analysis.dump[id].last else { continue };
        match analysis.dump[id].first.unwrap_or(last) {
            first if last.at < start || first.earliest() > end => {}
            first if reorder && first.at < start && last.at > end => passing.push(item),
            _ => inside.push(item),
        }
    }
    inside.extend(passing);
    inside
}

/// Groups come in the order of their first rows, which keeps trouble first.
fn grouped<'a>(items: Vec<Item>, name: impl Fn(Item) -> Cow<'a, str>) -> Vec<Entry> {
    let (mut places, mut groups) = (FxHashMap::default(), Vec::<(String, Vec<Item>)>::new());
    for item in items {
        let place = *places.entry(name(item)).or_insert_with_key(|name| {
            groups.push((name.to_string(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    let entries = |(name, items): (String, Vec<Item>)| {
        [Entry::Heading(name, items.len())].into_iter().chain(items.into_iter().map(Entry::Item))
    };
    groups.into_iter().flat_map(entries).collect()
}
