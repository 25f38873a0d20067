//! The Logs screen, the Journal tabs and the search of logs: one stream, surveyed a step at a time.

mod entries;
pub mod journal;
mod rows;
mod selection;
mod summary;

use std::cell::{RefCell, RefMut};
use std::io;

use selection::Selection;

use crate::api::questions::GetLogRows;
use crate::api::view::{LogQuery, LogRows, LogSurvey};
use crate::query::Analysis;
use crate::query::log_stream::Stream;
use crate::source::bytes::Store;

/// One for the screen, one for the panel, and one to go back to.
const KEPT_SELECTIONS: usize = 3;

/// What has been worked out for the last few queries.
#[derive(Default)]
pub struct Logs {
    /// Latest first.
    selections: RefCell<Vec<Selection>>,
}

/// A stream, with the dump that it is of.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub analysis: &'a Analysis,
    pub stream: &'a Stream,
}

impl Logs {
    /// Reads a step further, and tells what is known by then. It lists as many as `patterns`.
    pub fn survey(&self, subject: Subject, query: &LogQuery, patterns: usize) -> io::Result<LogSurvey> {
        self.with_selection(subject, query, |selection| {
            selection.advance(subject)?;
            Ok(summary::of(subject, selection, patterns))
        })
    }

    /// Of what has been surveyed so far.
    pub fn rows(&self, subject: Subject, request: &GetLogRows) -> io::Result<LogRows> {
        self.with_selection(subject, &request.query, |selection| {
            // The survey that the page saw complete may have had to make room for others.
            if request.bytes_read.is_none() {
                selection.complete(subject)?;
            }
            let mut shown = rows::of(subject, selection, request.offset, request.limit)?;
            if !request.wraps {
                shown.rows.iter_mut().for_each(rows::lead_to_match);
            }
            Ok(shown)
        })
    }

    /// Appends all the rows as text.
    pub fn write(&self, subject: Subject, query: &LogQuery, out: &dyn Store) -> io::Result<()> {
        self.with_selection(subject, query, |selection| {
            selection.complete(subject)?;
            entries::write(subject, selection, out)
        })
    }

    /// A selection that failed is forgotten, since its counts lack what could not be read.
    fn with_selection<T>(
        &self,
        subject: Subject,
        query: &LogQuery,
        work: impl FnOnce(&mut Selection) -> io::Result<T>,
    ) -> io::Result<T> {
        let outcome = work(&mut self.selection(subject, query));
        if outcome.is_err() {
            self.selections.borrow_mut().remove(0);
        }
        outcome
    }

    fn selection(&self, subject: Subject, query: &LogQuery) -> RefMut<'_, Selection> {
        let mut selections = self.selections.borrow_mut();
        let mut selection = match selections.iter().position(|known| known.serves(query)) {
            Some(position) => selections.remove(position),
            None => Selection::new(subject, query),
        };
        selection.choose_patterns(query);
        selections.insert(0, selection);
        selections.truncate(KEPT_SELECTIONS);
        RefMut::map(selections, |selections| &mut selections[0])
    }
}
