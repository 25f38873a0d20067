//! Sorted, filtered and grouped lists, handed out a page at a time. A screen gives a [`Definition`], and this does the rest.

mod column;
pub mod csv;
mod layout;
mod selection;
mod sort;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use column::{Column, Datum, Width, heading};
use itertools::Itertools;
pub use layout::Frame;
use layout::{Layout, Shown};
use rustc_hash::FxHashMap;
use selection::{Entry, Selection};
pub use sort::trouble_first;

use super::filter::{Equations, Filter};
use super::{Analysis, Item};
use crate::api::view::{Cell, ListQuery, Row, Table};
use crate::kinds::{Kind, KindId};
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
    /// For a list that takes a kind's own columns when it is narrowed to that kind.
    pub frame: Option<&'static Frame>,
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
    /// They are sought in every field. Without any term, the list is empty.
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
    kinds: OnceCell<Vec<(Rc<Kind>, usize)>>,
    orders: RefCell<FxHashMap<Order, Rc<Vec<Item>>>>,
    last: RefCell<Option<Rc<Selection>>>,
}

/// [`ListQuery::sort`], and the kind whose column it names.
type Order = (String, Option<KindId>);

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
            Members::Ordered(_) => self.in_own_order().iter().filter(|item| !is_former(self.analysis, **item)).count(),
        })
    }

    /// Its kinds by name, each with its count, where it has a [`Frame`].
    pub fn kinds(&self) -> &[(Rc<Kind>, usize)] {
        self.memo.kinds.get_or_init(|| {
            let (Some(_), Members::Objects(is_member)) = (self.definition.frame, &self.definition.members) else {
                return Vec::new();
            };
            let mut counted = FxHashMap::default();
            for object in self.objects(*is_member).filter(|object| !object.kind.name.is_empty()) {
                counted.entry(object.kind.id()).or_insert((object.kind.clone(), 0)).1 += usize::from(!object.former);
            }
            counted
                .into_values()
                .sorted_by_cached_key(|(kind, _)| (kind.name.to_lowercase(), kind.group().to_owned()))
                .collect()
        })
    }

    /// The kind whose columns a query shows.
    pub fn chosen_kind(&self, query: &ListQuery) -> Option<Rc<Kind>> {
        self.selection(query).layout.kind.clone()
    }

    pub fn items(&self, query: &ListQuery) -> Vec<Item> {
        let item = |entry: &Entry| match entry {
            Entry::Item(item) => Some(*item),
            Entry::Heading { .. } => None,
        };
        self.selection(query).entries.iter().filter_map(item).collect()
    }

    pub fn table(&self, query: &ListQuery, extent: Extent) -> Table {
        let selection = self.selection(query);
        let (offset, entries) = extent.of(&selection.entries);
        let columns: Vec<_> = selection.layout.columns.iter().map(|column| column.heading.clone()).collect();
        let added = columns.iter().filter(|column| column.is_added).map(|column| column.title.clone());
        Table {
            groups: self.definition.groupings.iter().map(|grouping| grouping.name.into()).chain(added).collect(),
            columns,
            rows: entries.iter().map(|entry| self.row(entry, &selection, extent)).collect(),
            offset,
            length: selection.entries.len(),
            matching: selection.matching,
            total: self.count(),
            hint: format!("{} {}", selection.filter.hint, selection.layout.hint).trim().into(),
            ..Table::default()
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
        let cell = |column: &Shown| column.value(analysis, item).cell(analysis, selection.filter.sought(), length);
        Row {
            key: analysis.key(item),
            cells: selection.layout.columns.iter().map(cell).collect(),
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
        let equations = match self.definition.words {
            Words::FilterRows => Equations::AreLabelSelectors,
            Words::SearchFields => Equations::AreText,
        };
        let filter = Filter::parse(&query.scope, equations);
        let layout = Rc::new(self.layout(query, &filter));
        let sorted = self.sorted(&query.sort, &layout);
        let selection = Rc::new(Selection::new(self.analysis, self.definition, query, filter, layout, &sorted));
        self.memo.last.replace(Some(selection.clone()));
        selection
    }

    fn layout(&self, query: &ListQuery, filter: &Filter) -> Layout {
        let chosen = self.kinds().iter().filter(|(kind, _)| filter.admits_kind(kind) == Some(true)).exactly_one();
        let mut layout = match (self.definition.frame, chosen) {
            (Some(frame), Ok((kind, _))) => Layout::of_kind(self.analysis, frame, kind.clone()),
            _ => Layout::of_list(self.definition.columns),
        };
        layout.add(self.analysis, &query.columns, &self.in_own_order());
        layout
    }

    fn remembered(&self, order: Order, sort: impl FnOnce() -> Vec<Item>) -> Rc<Vec<Item>> {
        if let Some(known) = self.memo.orders.borrow().get(&order) {
            return known.clone();
        }
        let items = Rc::new(sort());
        self.memo.orders.borrow_mut().insert(order, items.clone());
        items
    }

    fn in_own_order(&self) -> Rc<Vec<Item>> {
        self.remembered(Order::default(), || match self.definition.members {
            Members::Objects(is_member) => trouble_first(self.analysis, self.objects(is_member)),
            Members::Ordered(items) => items(self.analysis),
        })
    }

    fn sorted(&self, sort: &str, layout: &Layout) -> Rc<Vec<Item>> {
        let title = sort.trim_start_matches('-');
        let Some(column) = layout.named(title) else { return self.in_own_order() };
        let order = |sort: &str| (sort.to_owned(), layout.kind.as_ref().map(|kind| kind.id()));
        let rising = self.remembered(order(title), || sort::by_column(self.analysis, &self.in_own_order(), column));
        if sort == title { rising } else { self.remembered(order(sort), || rising.iter().rev().copied().collect()) }
    }
}
