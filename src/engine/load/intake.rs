//! Watches a file's text go by, once, and keeps what is wanted of every file.

use std::io::{self, Read};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::engine::texts::{MILESTONE_BYTES, Milestone, count_breaks};
use crate::logs::digest::Digester;
use crate::logs::store::{Keeper, each_chunk};
use crate::read::file::LOG_TAIL_BYTES;
use crate::source::bytes::{Slice, Store};
use crate::source::failure::Failure;
use crate::source::window::Window;

/// What has gone by so far.
#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    pub length: u64,
    pub breaks: u64,
    pub milestones: Vec<Milestone>,
    /// The last [`LOG_TAIL_BYTES`].
    #[serde(with = "serde_bytes")]
    pub tail: Vec<u8>,
    pub ended: bool,
    /// What ended the text early.
    pub failure: Option<Failure>,
}

impl Seen {
    /// A last line counts even without a break.
    pub fn lines(&self) -> u64 {
        self.breaks + u64::from(self.tail.last().is_some_and(|byte| *byte != b'\n'))
    }

    /// The text, where it is so short that the tail is all of it.
    pub fn whole_text(&self) -> Option<&[u8]> {
        (self.length == self.tail.len() as u64).then_some(&self.tail)
    }

    fn add(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.breaks += count_breaks(bytes);
        if self.length >= self.milestones.last().map_or(0, |last| last.offset) + MILESTONE_BYTES {
            self.milestones.push(Milestone { offset: self.length, breaks_before: self.breaks });
        }
        let newest = &bytes[bytes.len().saturating_sub(LOG_TAIL_BYTES)..];
        self.tail.drain(..(self.tail.len() + newest.len()).saturating_sub(LOG_TAIL_BYTES));
        self.tail.extend_from_slice(newest);
    }
}

pub struct Intake<'a> {
    reader: &'a mut dyn Read,
    pub seen: Seen,
    /// While it is set, what is read is copied there.
    store: Option<&'a dyn Store>,
    /// Why the copy is incomplete. Reading goes on without it.
    pub store_failure: Option<Failure>,
    pub digester: Option<Digester>,
    /// Keeps text that may be long, compressed.
    pub keeper: Option<Keeper>,
}

impl<'a> Intake<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self { reader, seen: Seen::default(), store: None, store_failure: None, digester: None, keeper: None }
    }

    /// Lets `read` take what it wants from the start of the text.
    pub fn view<T>(&mut self, read: impl FnOnce(&mut Window) -> T) -> T {
        let offset = self.seen.length;
        let mut window = Window::new(self, offset);
        let outcome = read(&mut window);
        if let Some(error) = window.error.take() {
            self.seen.failure = Some(Failure::of(&error));
        }
        outcome
    }

    /// As [`Self::view`], and gives a copy in the store of all that was fetched.
    pub fn view_and_copy<T>(&mut self, store: &'a Rc<dyn Store>, read: impl FnOnce(&mut Window) -> T) -> (T, Slice) {
        let start = store.length();
        self.store = Some(store.as_ref());
        let outcome = self.view(read);
        self.store = None;
        (outcome, Slice::whole(store.clone()).part(start..u64::MAX))
    }

    /// Keeps what is still to come, after a `copy` of all that has gone by.
    pub fn keep_after(&mut self, copy: &Slice, store: &Rc<dyn Store>) {
        let mut keeper = Keeper::new(store.clone());
        match each_chunk(&mut copy.clone(), |chunk| keeper.feed(chunk)) {
            Ok(()) => self.keeper = Some(keeper),
            Err(error) => self.store_failure = Some(Failure::of(&error)),
        }
    }

    pub fn read_to_the_end(&mut self) {
        if self.seen.failure.is_none() {
            self.view(|window| {
                while window.more() {
                    window.advance(window.rest().len());
                }
            });
        }
    }
}

impl Read for Intake<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let bytes = &buffer[..count];
        self.seen.add(bytes);
        self.seen.ended = count == 0 && !buffer.is_empty();
        if let Some(digester) = &mut self.digester {
            digester.feed(bytes);
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.feed(bytes);
        }
        if let Some(store) = self.store
            && let Err(error) = store.append(bytes)
        {
            self.store_failure = Some(Failure::not_stored(&error));
            self.store = None;
        }
        Ok(count)
    }
}
