//! The page's connection to the open dump: the files that make it, the worker that holds it, and what to do when that
//! worker must go.

mod asking;
mod case_files;
mod cleaning;
mod client;
mod death;
mod following;
mod loading;
mod message;
mod sharing;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use asking::taken_over;
pub use cleaning::Cleaning;
pub use client::Client;
pub use death::Death;
pub use following::{Following, keep_asking};
use gloo::timers::callback::Interval;
use itertools::Itertools;
use leptos::prelude::*;
pub use message::Unanswered;
use web_sys::Blob;

use crate::api::protocol::{Progress, Side};
use crate::api::view::Summary;

const WATCH_INTERVAL_MILLISECONDS: u32 = 500;
/// After this long without a word from the worker, the user is offered a way out.
const LONGEST_SILENCE_MILLISECONDS: f64 = 15_000.0;

#[derive(Clone, Default, PartialEq)]
pub enum Stage {
    #[default]
    Empty,
    Loading,
    Ready,
    /// No file could be read. Each path comes with its cause.
    Unread(Vec<(String, String)>),
    Died(Death),
}

/// How far a pass over the files has come.
#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub progress: Progress,
    pub total: u64,
    pub analysing: bool,
}

impl Work {
    pub fn reading(progress: Progress, total: u64) -> Self {
        Self { progress, total, analysing: false }
    }
}

#[derive(Clone)]
pub struct GivenFile {
    pub path: String,
    pub blob: Blob,
}

/// What was given in one go.
#[derive(Clone, Default)]
pub struct Batch {
    pub files: Vec<GivenFile>,
    /// The paths of what the browser would not hand over.
    pub unreadable: Vec<String>,
}

/// The browser's own objects, which cannot live in signals.
#[derive(Default)]
struct Held {
    client: RefCell<Option<Rc<Client>>>,
    unpacker: RefCell<Option<Rc<Client>>>,
    is_unpacking_declined: Cell<bool>,
    /// The handles to the files, kept so that they can be read again in a new worker.
    batches: RefCell<Vec<(Side, Batch)>>,
    /// How many of the batches the present worker has read.
    read: Cell<usize>,
    /// How many of the batches any worker has read. They are the open dump, which Cancel leaves alone.
    opened: Cell<usize>,
    /// The paths of files that stopped a worker.
    excluded: RefCell<Vec<String>>,
    path_being_read: RefCell<Option<String>>,
}

thread_local! {
    static HELD: Rc<Held> = Rc::default();
}

fn held() -> Rc<Held> {
    HELD.with(Rc::clone)
}

/// A file in a folder goes by that folder.
fn given_name(path: &str) -> &str {
    path.split('/').find(|part| !part.is_empty()).unwrap_or(path)
}

fn client() -> Rc<Client> {
    held().client.borrow_mut().get_or_insert_with(Client::start).clone()
}

#[derive(Clone, Copy, Default)]
pub struct Connection {
    pub stage: RwSignal<Stage>,
    pub summary: RwSignal<Summary>,
    pub compared: RwSignal<Option<Summary>>,
    pub loading: RwSignal<Work>,
    /// Whether what is loading holds anything new, and not only what was open before.
    pub is_adding: RwSignal<bool>,
    /// Set while a file is being unpacked again.
    pub unpacking: RwSignal<Option<Work>>,
    pub is_silent: RwSignal<bool>,
}

impl Connection {
    /// Starts the worker ahead of the first drop, and keeps an eye on it.
    pub fn watch(self) {
        client();
        Interval::new(WATCH_INTERVAL_MILLISECONDS, move || self.check_on_worker()).forget();
    }

    fn check_on_worker(self) {
        // Nobody need be asked about a helper that hangs: the worker then reads its share.
        if let Some(helper) = client().helper().filter(|helper| helper.silence() > LONGEST_SILENCE_MILLISECONDS) {
            helper.stop();
        }
        let is_silent = client().silence() > LONGEST_SILENCE_MILLISECONDS;
        if is_silent != self.is_silent.get_untracked() {
            self.is_silent.set(is_silent);
        }
        if let Some(cause) = client().cause_of_death() {
            self.note_death(cause);
        }
    }

    fn note_death(self, cause: String) {
        if matches!(self.stage.get_untracked(), Stage::Died(_)) {
            return;
        }
        client().give_up(cause.clone());
        self.stage.set(Stage::Died(Death::new(cause, held().path_being_read.take(), client().memory())));
    }

    pub fn has_files(self) -> bool {
        !held().batches.borrow().is_empty()
    }

    /// The names of the open dump's files, folders and pastes, as they were given.
    pub fn given(self) -> Vec<String> {
        let held = held();
        let mut names = Vec::new();
        for (_, batch) in held.batches.borrow().iter().filter(|(side, _)| *side == Side::Open) {
            let paths = batch.files.iter().map(|file| &file.path).chain(&batch.unreadable);
            names.extend(paths.map(|path| given_name(path)).dedup().map(String::from));
        }
        names
    }

    /// The open dump's inputs, numbered as the worker numbers them.
    pub fn inputs(self) -> Vec<Blob> {
        self.given_files().into_iter().map(|file| file.blob).collect()
    }

    pub fn given_files(self) -> Vec<GivenFile> {
        let mut files = Vec::new();
        for (side, batch) in held().batches.borrow().iter() {
            if *side == Side::Open {
                files.extend(batch.files.iter().cloned());
            }
        }
        files
    }

    /// How many files of the open dump the browser would not hand over.
    pub fn unreadable_count(self) -> usize {
        let held = held();
        let batches = held.batches.borrow();
        batches.iter().filter(|(side, _)| *side == Side::Open).map(|(_, batch)| batch.unreadable.len()).sum()
    }
}
