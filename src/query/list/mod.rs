//! Sorted, filtered and grouped lists, handed out a page at a time. A screen gives a [`Definition`], and this does the rest.

mod column;
pub mod csv;
mod layout;
mod measure;
mod period;
mod selection;
mod sort;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use column::{Column, Datum, heading};
use itertools::Itertools;
pub use layout::Frame;
use layout::{Layout, Shown};
pub use measure::{Coverage, Ruler};
use rustc_hash::FxHashMap;
use selection::{Entry, Selection};
use sort::Sorted;
pub use sort::trouble_first;

use super::filter::{Equations, Filter};
use super::{Analysis, Item, search};
use crate::api::view::{Cell, ListQuery, Row, Table};
use crate::kinds::{Kind, KindId};
use crate::link::Object;
use crate::model::health::Health;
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
    /// The same, where a row shows more trouble than its object's own health.
    JudgedObjects(fn(&Analysis, &Object) -> bool, fn(&Analysis, &Object) -> Health),
    /// Any items, in an order of the list's own.
    Ordered(fn(&Analysis) -> Vec<Item>),
}

impl Members {
    /// `None` where they are not chosen by a test.
    pub fn test(&self) -> Option<fn(&Analysis, &Object) -> bool> {
        match *self {
            Self::Objects(is_member) | Self::JudgedObjects(is_member, _) => Some(is_member),
            Self::Ordered(_) => None,
        }
    }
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
    tally: OnceCell<Tally>,
    kinds: OnceCell<Vec<(Rc<Kind>, Tally)>>,
    orders: RefCell<FxHashMap<Order, Rc<Sorted>>>,
    last_layout: RefCell<Option<(LayoutKey, Rc<Layout>)>>,
    last: RefCell<Option<Rc<Selection>>>,
}

/// The items of a list that were there at capture.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Those that the dump holds a record of.
    pub stated: usize,
    pub inferred: usize,
}

impl Tally {
    fn add(&mut self, object: &Object) {
        match object {
            _ if object.former => {}
            _ if object.is_inferred() => self.inferred += 1,
            _ => self.stated += 1,
        }
    }
}

/// All that the columns and their widths depend on. The filter is not among it, so that typing moves nothing.
#[derive(PartialEq)]
struct LayoutKey {
    namespace: String,
    kind: Option<KindId>,
    added: Vec<String>,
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

fn is_inferred(analysis: &Analysis, item: Item) -> bool {
    matches!(item, Item::Object(id) if analysis.dump[id].is_inferred())
}

impl Listing<'_> {
    pub fn tally(&self) -> Tally {
        *self.memo.tally.get_or_init(|| {
            let mut tally = Tally::default();
            if let Some(is_member) = self.definition.members.test() {
                for object in self.objects(is_member) {
                    tally.add(object);
                }
                return tally;
            }
            for item in &self.in_own_order().items {
                match item {
                    Item::Object(id) => tally.add(&self.analysis.dump[*id]),
                    Item::Event(_) => tally.stated += 1,
                }
            }
            tally
        })
    }

    /// Its kinds by name, each with its count, where it has a [`Frame`].
    pub fn kinds(&self) -> &[(Rc<Kind>, Tally)] {
        self.memo.kinds.get_or_init(|| {
            let (Some(_), Some(is_member)) = (self.definition.frame, self.definition.members.test()) else {
                return Vec::new();
            };
            let mut counted = FxHashMap::default();
            for object in self.objects(is_member).filter(|object| !object.kind.name.is_empty()) {
                counted.entry(object.kind.id()).or_insert((object.kind.clone(), Tally::default())).1.add(object);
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
        self.selection(query).entries.iter().filter_map(Entry::item).collect()
    }

    /// Among the rows and headings of a query.
    pub fn position(&self, query: &ListQuery, item: Item) -> Option<usize> {
        self.selection(query).entries.iter().position(|entry| matches!(entry, Entry::Item(own) if *own == item))
    }

    pub fn table(&self, query: &ListQuery, extent: Extent) -> Table {
        let selection = self.selection(query);
        let (offset, entries) = extent.of(&selection.entries);
        let mut columns: Vec<&Shown> = selection.layout.columns.iter().collect();
        if matches!(extent, Extent::Whole) {
            columns.sort_by_key(|column| column.csv_place());
        }
        let headings = columns.iter().map(|column| &column.heading);
        let added = headings.clone().filter(|column| column.is_added).map(|column| column.title.clone());
        let tally = self.tally();
        let mut table = Table {
            groups: self.definition.groupings.iter().map(|grouping| grouping.name.into()).chain(added).collect(),
            columns: headings.cloned().collect(),
            rows: entries.iter().map(|entry| self.row(entry, &columns, &selection.filter, extent)).collect(),
            offset,
            length: selection.entries.len(),
            matching: selection.matching,
            matching_inferred: selection.inferred,
            total: tally.stated + tally.inferred,
            total_inferred: tally.inferred,
            hint: format!("{} {}", selection.filter.hint, selection.layout.hint).trim().into(),
            ..Table::default()
        };
        if let (Some(range), Extent::Page { .. }) = (query.range, extent) {
            period::show(self.analysis, &mut table, entries.iter().map(Entry::item), range);
        }
        table
    }

    fn row(&self, entry: &Entry, columns: &[&Shown], filter: &Filter, extent: Extent) -> Row {
        let analysis = self.analysis;
        let item = match entry {
            Entry::Item(item) => *item,
            Entry::Heading { name, count } => {
                return Row { cells: vec![Cell::of(name), Cell::of(words::grouped(*count as u64))], ..Row::default() };
            }
        };
        let mut row = Row {
            key: analysis.key(item),
            inferred: is_inferred(analysis, item),
            former: is_former(analysis, item),
            ..Row::default()
        };
        for (position, column) in columns.iter().enumerate() {
            let value = column.value(analysis, item);
            if matches!(extent, Extent::Whole) {
                row.cells.push(value.cell(analysis, filter.sought(), usize::MAX));
                continue;
            }
            let sought = filter.sought().filter(|_| matches!(value, Datum::Match(_)));
            let cell = value.cell(analysis, sought, CELL_LENGTH);
            let figure = match sought {
                Some(pattern) => search::marked(&cell.text, pattern),
                None => column.figure(analysis, item),
            };
            row.figures.extend(figure.map(|figure| (position, figure)));
            row.cells.push(cell);
        }
        row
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
        let layout = self.layout(query, &filter);
        let sorted = self.sorted(&query.sort, &layout);
        let selection = Rc::new(Selection::new(self.analysis, self.definition, query, filter, layout, &sorted.items));
        self.memo.last.replace(Some(selection.clone()));
        selection
    }

    fn layout(&self, query: &ListQuery, filter: &Filter) -> Rc<Layout> {
        let admitted = self.kinds().iter().filter(|(kind, _)| filter.admits_kind(kind) == Some(true));
        let kind = admitted.exactly_one().ok().map(|(kind, _)| kind.clone());
        let key = LayoutKey {
            namespace: query.scope.namespace.clone(),
            kind: kind.as_ref().map(|kind| kind.id()),
            added: query.columns.clone(),
        };
        if let Some((_, layout)) = self.memo.last_layout.borrow().as_ref().filter(|(known, _)| *known == key) {
            return layout.clone();
        }
        let mut layout = match self.definition.frame.zip(kind) {
            Some((frame, kind)) => Layout::of_kind(self.analysis, frame, kind),
            None => Layout::of_list(self.definition.columns),
        };
        layout.add(&query.columns);
        let mut items = self.in_own_order().items.clone();
        let is_of_kind = |item: Item| key.kind.is_none_or(|kind| self.analysis.object(item).is(kind));
        items.retain(|item| is_of_kind(*item) && filter.is_in_namespace(self.analysis, *item));
        let (measured, coverage) = measure::sample(self.analysis, items);
        layout.measure(self.analysis, &measured, coverage);
        let layout = Rc::new(layout);
        self.memo.last_layout.replace(Some((key, layout.clone())));
        layout
    }

    fn remembered(&self, order: Order, sort: impl FnOnce() -> Sorted) -> Rc<Sorted> {
        if let Some(known) = self.memo.orders.borrow().get(&order) {
            return known.clone();
        }
        let sorted = Rc::new(sort());
        self.memo.orders.borrow_mut().insert(order, sorted.clone());
        sorted
    }

    fn in_own_order(&self) -> Rc<Sorted> {
        self.remembered(Order::default(), || {
            let items = match self.definition.members {
                Members::Objects(is_member) => trouble_first(self.analysis, self.objects(is_member), Analysis::health),
                Members::JudgedObjects(is_member, judge) => {
                    trouble_first(self.analysis, self.objects(is_member), judge)
                }
                Members::Ordered(items) => items(self.analysis),
            };
            Sorted { items, blanks: 0 }
        })
    }

    fn sorted(&self, sort: &str, layout: &Layout) -> Rc<Sorted> {
        let title = sort.trim_start_matches('-');
        let Some(column) = layout.named(title) else { return self.in_own_order() };
        let order = |sort: &str| (sort.to_owned(), layout.kind.as_ref().map(|kind| kind.id()));
        let rising =
            self.remembered(order(title), || sort::by_column(self.analysis, &self.in_own_order().items, column));
        if sort == title { rising } else { self.remembered(order(sort), || rising.reversed()) }
    }
}
