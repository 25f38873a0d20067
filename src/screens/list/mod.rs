//! The lists. Each is one definition in a file of its own, and one line in [`shape`].

mod columns;
mod events;
mod kinds;
mod nodes;
mod pods;
mod pulls;
mod resources;
mod search;
mod services;
mod workloads;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::sources;
use crate::api::view::{FieldColumn, List, ListQuery, RowPlace, Table};
use crate::query::list::{Definition, Extent, Listing, Memo, csv};
use crate::query::{Analysis, Item, filter};

enum Shape {
    /// A row for each object or event.
    Items(&'static Definition),
    FileTree,
}

fn shape(list: List) -> Shape {
    match list {
        List::Pods => Shape::Items(&pods::LIST),
        List::Services => Shape::Items(&services::LIST),
        List::Workloads => Shape::Items(&workloads::LIST),
        List::Nodes => Shape::Items(&nodes::LIST),
        List::Events => Shape::Items(&events::LIST),
        List::Resources => Shape::Items(&resources::LIST),
        List::Pulls => Shape::Items(&pulls::LIST),
        List::Search => Shape::Items(&search::LIST),
        List::Files => Shape::FileTree,
    }
}

/// The lists of one dump, with what has been worked out for each.
#[derive(Default)]
pub struct Lists {
    memos: RefCell<FxHashMap<List, Rc<Memo>>>,
}

impl Lists {
    /// `None` for the tree of files, which holds no items.
    fn listing<'a>(&self, analysis: &'a Analysis, list: List) -> Option<Listing<'a>> {
        let Shape::Items(definition) = shape(list) else { return None };
        let memo = self.memos.borrow_mut().entry(list).or_default().clone();
        Some(Listing { analysis, definition, memo })
    }

    /// The items that the dump holds a record of, and that were there at capture.
    pub fn count(&self, analysis: &Analysis, list: List) -> usize {
        self.listing(analysis, list).map_or(analysis.dump.files.len(), |listing| listing.tally().stated)
    }

    /// The items that the dump only names. The list shows them too.
    pub fn inferred(&self, analysis: &Analysis, list: List) -> usize {
        self.listing(analysis, list).map_or(0, |listing| listing.tally().inferred)
    }

    fn place(&self, analysis: &Analysis, query: &ListQuery, key: &str) -> Option<RowPlace> {
        let Some(listing) = self.listing(analysis, query.list) else {
            return sources::place(analysis, query, analysis.find_file(key)?);
        };
        Some(RowPlace { position: listing.position(query, analysis.find(key)?)?, toggle: Vec::new() })
    }

    pub fn items(&self, analysis: &Analysis, query: &ListQuery) -> Vec<Item> {
        self.listing(analysis, query.list).map(|listing| listing.items(query)).unwrap_or_default()
    }

    pub fn table(&self, analysis: &Analysis, query: &ListQuery, offset: usize, limit: usize) -> Table {
        let mut query = query.clone();
        let key = std::mem::take(&mut query.locate);
        let located = if key.is_empty() { None } else { self.place(analysis, &query, &key) };
        Table { located, ..self.rows(analysis, &query, Extent::Page { offset, limit }) }
    }

    pub fn csv(&self, analysis: &Analysis, query: &ListQuery) -> String {
        csv::of(&self.rows(analysis, query, Extent::Whole))
    }

    pub fn field_column(&self, analysis: &Analysis, item: Item, path: String) -> FieldColumn {
        let everything = self.listing(analysis, List::Resources);
        kinds::field_column(analysis, item, path, everything.as_ref().map_or(&[], Listing::kinds))
    }

    fn rows(&self, analysis: &Analysis, query: &ListQuery, extent: Extent) -> Table {
        match self.listing(analysis, query.list) {
            Some(listing) => {
                let chosen =
                    listing.chosen_kind(query).map(|kind| filter::kind_term(&kinds::word(&kind, listing.kinds())));
                Table {
                    kinds: kinds::choices(listing.kinds()),
                    kind: chosen.unwrap_or_default(),
                    ..listing.table(query, extent)
                }
            }
            None => sources::table(analysis, query, extent),
        }
    }
}
