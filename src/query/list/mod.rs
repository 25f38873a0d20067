//! Sorted, filtered and grouped lists, handed out a page at a time.

mod columns;
pub(super) mod files;

use std::cell::RefCell;
use std::rc::Rc;

use columns::{Datum, Definition};
use rustc_hash::FxHashMap;

use super::filter::Filter;
use super::view::{Cell, Column, List, ListQuery, Row, Table};
use super::{Analysis, Item, jump};
use crate::model::order::Order;
use crate::model::time::{self, Time};
use crate::model::words;

enum Entry {
    Heading(String, usize),
    Item(Item),
}

type ListAndColumn = (List, String);

/// The orders and the result last asked for, so that scrolling and typing do not sort again.
#[derive(Default)]
pub struct Lists {
    orders: RefCell<FxHashMap<ListAndColumn, Rc<Vec<Item>>>>,
    last: RefCell<Option<(ListQuery, Rc<Vec<Entry>>)>>,
}

impl Lists {
    fn order(&self, analysis: &Analysis, list: List, sort: &str) -> Rc<Vec<Item>> {
        if let Some(known) = self.orders.borrow().get(&(list, sort.into())) {
            return known.clone();
        }
        let definition = columns::definition(list);
        let column = definition.columns.iter().find(|column| column.title == sort);
        let items = match column {
            _ if sort.starts_with('-') => {
                self.order(analysis, list, sort.trim_start_matches('-')).iter().rev().copied().collect()
            }
            Some(column) => sorted(&self.order(analysis, list, ""), |item| (column.value)(analysis, item)),
            None => (definition.items)(analysis),
        };
        self.orders.borrow_mut().entry((list, sort.into())).or_insert(Rc::new(items)).clone()
    }

    pub fn count(&self, analysis: &Analysis, list: List) -> usize {
        self.order(analysis, list, "").len()
    }

    pub fn items(&self, analysis: &Analysis, query: &ListQuery) -> Vec<Item> {
        let filter = Filter::parse(&query.scope, query.list != List::Search);
        let in_range = |item: Item| match (item, query.range) {
            (Item::Event(id), Some((start, end))) => {
                let event = &analysis.dump[id];
                event.last.is_some_and(|last| last.at >= start && event.first.unwrap_or(last).earliest() <= end)
            }
            _ => true,
        };
        let matches = |item: &Item| match query.list {
            List::Search => {
                filter.sought().is_some()
                    && filter
                        .matches_with(analysis, *item, &|pattern| jump::field_with(analysis, *item, pattern).is_some())
            }
            _ => in_range(*item) && (filter.is_empty() || filter.matches(analysis, *item)),
        };
        // Events are tested as they lie in memory, which is far faster than in the order of their rows.
        let events = analysis.dump.events.iter().filter(|_| query.list == List::Events);
        let tested: Vec<bool> = events.map(|event| matches(&Item::Event(event.id))).collect();
        let matches = |item: &Item| match item {
            Item::Event(id) => tested.get(id.0 as usize).copied().unwrap_or_else(|| matches(item)),
            Item::Object(_) => matches(item),
        };
        let order = self.order(analysis, query.list, &query.sort);
        // What happened in a range comes before the long repeats that merely pass through it.
        let passes = |item: &Item| match (*item, query.range) {
            (Item::Event(id), Some((start, end))) if query.sort.is_empty() => {
                let event = &analysis.dump[id];
                event.first.is_some_and(|first| first.at < start) && event.last.is_some_and(|last| last.at > end)
            }
            _ => false,
        };
        let (passing, mut items): (Vec<Item>, Vec<Item>) = order.iter().copied().filter(matches).partition(passes);
        items.extend(passing);
        items
    }

    fn entries(&self, analysis: &Analysis, query: &ListQuery, definition: &Definition) -> Rc<Vec<Entry>> {
        if let Some((_, entries)) = self.last.borrow().as_ref().filter(|(last, _)| last == query) {
            return entries.clone();
        }
        let items = self.items(analysis, query);
        let entries = Rc::new(match definition.groups.iter().find(|group| group.0 == query.group) {
            None => items.into_iter().map(Entry::Item).collect(),
            Some((_, name)) => {
                // Groups come in the order of their first rows, which keeps trouble first.
                let (mut places, mut groups) = (FxHashMap::default(), Vec::<(String, Vec<Item>)>::new());
                for item in items {
                    let place = *places.entry(name(analysis, item)).or_insert_with_key(|name| {
                        groups.push((name.to_string(), Vec::new()));
                        groups.len() - 1
                    });
                    groups[place].1.push(item);
                }
                groups
                    .into_iter()
                    .flat_map(|(name, items)| {
                        [Entry::Heading(name, items.len())].into_iter().chain(items.into_iter().map(Entry::Item))
                    })
                    .collect()
            }
        });
        self.last.replace(Some((query.clone(), Rc::clone(&entries))));
        entries
    }

    pub fn table(&self, analysis: &Analysis, query: &ListQuery, offset: usize, limit: usize) -> Table {
        if query.list == List::Files {
            return files::table(analysis, query, offset, limit);
        }
        let (definition, filter) =
            (columns::definition(query.list), Filter::parse(&query.scope, query.list != List::Search));
        let entries = self.entries(analysis, query, definition);
        let offset = offset.min(entries.len().saturating_sub(1));
        let row = |entry: &Entry| match entry {
            Entry::Heading(name, count) => Row {
                cells: vec![
                    Cell::of(if name.is_empty() { "(none)" } else { name }),
                    Cell::of(words::grouped(*count as u64)),
                ],
                ..Row::default()
            },
            Entry::Item(item) => {
                let mut cells: Vec<Cell> =
                    definition.columns.iter().map(|column| (column.value)(analysis, *item).cell(analysis)).collect();
                if let Some((last, pattern)) =
                    cells.last_mut().zip(filter.sought()).filter(|_| query.list == List::Search)
                {
                    last.text = jump::field_with(analysis, *item, pattern)
                        .map(|field| jump::context(field, pattern))
                        .unwrap_or_default();
                }
                Row {
                    key: analysis.key(*item),
                    cells,
                    inferred: matches!(item, Item::Object(_)) && analysis.object(*item).is_inferred(),
                    ..Row::default()
                }
            }
        };
        Table {
            columns: definition
                .columns
                .iter()
                .map(|it| Column {
                    title: it.title.into(),
                    style: it.style,
                    width: it.width.unsigned_abs(),
                    grows: it.width < 0,
                })
                .collect(),
            groups: definition.groups.iter().map(|group| group.0.into()).collect(),
            rows: entries.iter().skip(offset).take(limit).map(row).collect(),
            offset,
            length: entries.len(),
            matching: entries.iter().filter(|entry| matches!(entry, Entry::Item(_))).count(),
            total: self.count(analysis, query.list),
            hint: filter.hint,
        }
    }

    pub fn csv(&self, analysis: &Analysis, query: &ListQuery) -> String {
        let table = self.table(analysis, query, 0, usize::MAX);
        let text = |cell: &Cell| {
            cell.when.map_or(cell.text.clone(), |when| {
                if when.at > 0 { time::format(when.at) } else { format!("{} before capture", time::age(when.ago)) }
            })
        };
        let line =
            |fields: Vec<String>| fields.iter().map(|field| csv_field(field)).collect::<Vec<_>>().join(",") + "\r\n";
        let rows =
            table.rows.iter().filter(|row| !row.key.is_empty()).map(|row| line(row.cells.iter().map(text).collect()));
        // The mark tells a spreadsheet that the file is UTF-8.
        ["\u{feff}".into(), line(table.columns.iter().map(|column| column.title.clone()).collect())]
            .into_iter()
            .chain(rows)
            .collect()
    }
}

/// A spreadsheet runs a cell that starts like a formula, and reads `1/2` as a date; an apostrophe keeps both text.
fn csv_field(text: &str) -> String {
    let is_ratio =
        text.split_once('/').is_some_and(|(left, right)| left.parse::<u32>().is_ok() && right.parse::<u32>().is_ok());
    let guard = if is_ratio
        || text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

/// A stable sort that ranks each distinct text once, since most columns hold few.
fn sorted<'a>(items: &[Item], value: impl Fn(Item) -> Datum<'a>) -> Vec<Item> {
    let mut texts = FxHashMap::default();
    let key = |(item, index): (&Item, u32)| match value(*item).order() {
        Ok(number) => (number, false, index),
        Err(text) => {
            let next = texts.len() as Time;
            (*texts.entry(text).or_insert(next), true, index)
        }
    };
    let mut keys: Vec<(Time, bool, u32)> = items.iter().zip(0..).map(key).collect();
    let mut distinct: Vec<_> = texts.into_iter().collect();
    distinct.order();
    let mut ranks = vec![0; distinct.len()];
    distinct.iter().zip(0..).for_each(|((_, number), rank)| ranks[*number as usize] = rank);
    keys.iter_mut().filter(|key| key.1).for_each(|key| key.0 = ranks[key.0 as usize]);
    keys.order_by_key(|key| (key.0, key.2));
    keys.into_iter().map(|key| items[key.2 as usize]).collect()
}
