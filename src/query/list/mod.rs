//! Sorted, filtered and grouped lists, handed out a page at a time. A screen gives a [`Definition`], and this does the rest.

mod column;
pub mod csv;
mod selection;
mod sort;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use column::{Column, Datum, Width, heading};
use rustc_hash::FxHashMap;
use selection::{Entry, Selection};
pub use sort::trouble_first;

use super::{Analysis, Item};
use crate::api::view::{Cell, ListQuery, Row, Table};
use crate::link::Object;
use crate::model::words;

/// More characters than any row has room for.
const CELL_LENGTH: usize = 2000;

/// What a list holds, and how it is shown.
pub struct Definition {
    pub members: Members,
    pub words: Words,
    pub columns: &'static [Column],
    pub groupings: &'static [Grouping],
}

pub enum Members {
    /// The named objects that pass a test, trouble first.
    Objects(fn(&Analysis, &Object) -> bool),
    /// Any items, in an order of the list's own.
    Ordered(fn(&Analysis) -> Vec<Item>),
}

/// What the plain words in the filter box do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Words {
    /// They narrow the list by what its rows show.
    FilterRows,
    /// They are sought in every field. Without any, the list is empty.
    SearchFields,
}

pub struct Grouping {
    pub name: &'static str,
    pub group_of: for<'a> fn(&'a Analysis, Item) -> Cow<'a, str>,
}

/// The rows of a list that are wanted.
#[derive(Clone, Copy)]
pub enum Extent {
    Page {
        offset: usize,
        limit: usize,
    },
    /// For a file: every row, with no text cut short.
    Whole,
}

impl Extent {
    /// The position of the first wanted row, and the rows. Past the end, the last row is still given.
    pub fn of<T>(self, rows: &[T]) -> (usize, &[T]) {
        let Self::Page { offset, limit } = self else { return (0, rows) };
        let offset = offset.min(rows.len().saturating_sub(1));
        (offset, &rows[offset..rows.len().min(offset.saturating_add(limit))])
    }
}

/// What has been worked out for one list, so that scrolling and typing do not sort again.
#[derive(Default)]
pub struct Memo {
    count: OnceCell<usize>,
    /// By [`ListQuery::sort`].
    orders: RefCell<FxHashMap<String, Rc<Vec<Item>>>>,
    last: RefCell<Option<Rc<Selection>>>,
}

/// One list of one dump.
pub struct Listing<'a> {
    pub analysis: &'a Analysis,
    pub definition: &'a Definition,
    pub memo: Rc<Memo>,
}

fn is_former(analysis: &Analysis, item: Item) -> bool {
    matches!(item, Item::Object(id) if analysis.dump[id].former)
}

impl Listing<'_> {
    /// The number of its items, leaving out those that were gone at capture.
    pub fn count(&self) -> usize {
        *self.memo.count.get_or_init(|| match self.definition.members {
            Members::Objects(is_member) => self.objects(is_member).filter(|object| !object.former).count(),
            Members::Ordered(_) => self.sorted("").iter().filter(|item| !is_former(self.analysis, **item)).count(),
        })
    }

    pub fn items(&self, query: &ListQuery) -> Vec<Item> {
        let item = |entry: &Entry| match entry {
            Entry::Item(item) => Some(*item),
            Entry::Heading { .. } => None,
        };
        self.selection(query).entries.iter().filter_map(item).collect()
    }

    pub fn table(&self, query: &ListQuery, extent: Extent) -> Table {
        let Definition { columns, groupings, .. } = self.definition;
        let selection = self.selection(query);
        let (offset, entries) = extent.of(&selection.entries);
        Table {
            columns: columns.iter().map(|column| heading(column.title, column.style, column.width)).collect(),
            groups: groupings.iter().map(|grouping| grouping.name.into()).collect(),
            rows: entries.iter().map(|entry| self.row(entry, &selection, extent)).collect(),
            offset,
            length: selection.entries.len(),
            matching: selection.matching,
            total: self.count(),
            hint: selection.filter.hint.clone(),
        }
    }

    fn row(&self, entry: &Entry, selection: &Selection, extent: Extent) -> Row {
        let analysis = self.analysis;
        let item = match entry {
            Entry::Item(item) => *item,
            Entry::Heading { name, count } => {
                return Row { cells: vec![Cell::of(name), Cell::of(words::grouped(*count as u64))], ..Row::default() };
            }
        };
        let length = match extent {
            Extent::Page { .. } => CELL_LENGTH,
            Extent::Whole => usize::MAX,
        };
        let cell = |column: &Column| (column.value)(analysis, item).cell(analysis, selection.filter.sought(), length);
        Row {
            key: analysis.key(item),
            cells: self.definition.columns.iter().map(cell).collect(),
            inferred: matches!(item, Item::Object(id) if analysis.dump[id].is_inferred()),
            former: is_former(analysis, item),
            ..Row::default()
        }
    }

    fn objects(&self, is_member: fn(&Analysis, &Object) -> bool) -> impl Iterator<Item = &Object> {
        let all = self.analysis.dump.objects.iter();
        all.filter(move |object| !object.name.is_empty() && is_member(self.analysis, object))
    }

    fn selection(&self, query: &ListQuery) -> Rc<Selection> {
        if let Some(last) = self.memo.last.borrow().as_ref().filter(|last| last.query == *query) {
            return last.clone();
        }
        let selection = Rc::new(Selection::new(self.analysis, self.definition, query, &self.sorted(&query.sort)));
        self.memo.last.replace(Some(selection.clone()));
        selection
    }

    fn sorted(&self, order: &str) -> Rc<Vec<Item>> {
        if let Some(known) = self.memo.orders.borrow().get(order) {
            return known.clone();
        }
        let items = Rc::new(self.sort(order));
        self.memo.orders.borrow_mut().insert(order.into(), items.clone());
        items
    }

    fn sort(&self, order: &str) -> Vec<Item> {
        if order.starts_with('-') {
            return self.sorted(order.trim_start_matches('-')).iter().rev().copied().collect();
        }
        if let Some(column) = self.definition.columns.iter().find(|column| column.title == order) {
            return sort::by_column(self.analysis, &self.sorted(""), column);
        }
        match self.definition.members {
            Members::Objects(is_member) => trouble_first(self.analysis, self.objects(is_member)),
            Members::Ordered(items) => items(self.analysis),
        }
    }
}
