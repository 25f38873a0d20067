//! Adding files to the dump, and taking that back.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::client::OnNotice;
use super::{Batch, Client, Connection, Stage, Unanswered, Work, client, given_name, held};
use crate::api::protocol::{Notice, Side};
use crate::api::questions::{AddFiles, ForgetCompared};
use crate::api::view::Summary;
use crate::ui::app::toast;

/// The least time between two drawings of the progress.
const PROGRESS_INTERVAL_MILLISECONDS: f64 = 100.0;

impl Connection {
    pub fn add(self, side: Side, batch: Batch) {
        if batch.files.is_empty() && batch.unreadable.is_empty() {
            return toast("There were no files in that.");
        }
        held().batches.borrow_mut().push((side, batch));
        match self.stage.get_untracked() {
            Stage::Loading => self.note_whether_adding(),
            Stage::Died(_) => self.restart(),
            _ => self.load(),
        }
    }

    fn note_whether_adding(self) {
        let held = held();
        self.is_adding.set(held.batches.borrow().len() > held.opened.get());
    }

    fn load(self) {
        let client = client();
        self.note_whether_adding();
        self.loading.set(Work::default());
        self.stage.set(Stage::Loading);
        spawn_local(async move {
            match self.read_batches(&client).await {
                Ok(()) => self.finish_loading(),
                Err(Unanswered::Stopped) => {}
                Err(Unanswered::Died(cause)) => self.note_death(cause),
                Err(other) => self.note_death(other.sentence()),
            }
        });
    }

    /// Reads those that the worker lacks, also any that come meanwhile.
    async fn read_batches(self, client: &Client) -> Result<(), Unanswered> {
        let held = held();
        loop {
            self.open_case_files(client).await?;
            let Some((side, batch)) = held.batches.borrow().get(held.read.get()).cloned() else { return Ok(()) };
            let (paths, blobs): (Vec<_>, Vec<_>) = batch.files.into_iter().map(|file| (file.path, file.blob)).unzip();
            let excluded = held.excluded.borrow().clone();
            let request = AddFiles { side, paths, unreadable: batch.unreadable, excluded };
            let summary = client.add_files(request, &blobs, self.progress_listener()).await?;
            held.read.set(held.read.get() + 1);
            held.opened.set(held.opened.get().max(held.read.get()));
            match side {
                Side::Open => self.summary.set(summary),
                Side::Compared => self.compared.set(Some(summary)),
            }
        }
    }

    fn finish_loading(self) {
        forget_replaced();
        let summary = self.summary.get_untracked();
        if summary.anything_read {
            self.stage.set(Stage::Ready);
        } else if !self.has_files() {
            // All that was given was a case without its dump.
            self.stage.set(Stage::Empty);
        } else {
            self.close();
            self.stage.set(Stage::Unread(summary.problems));
        }
    }

    pub(super) fn progress_listener(self) -> OnNotice {
        let last_drawn = Cell::new(0.0);
        Rc::new(move |notice| match notice {
            Notice::Progress { progress, total } => {
                held().path_being_read.replace(progress.is_watched.then(|| progress.path.clone()));
                if Date::now() - last_drawn.get() > PROGRESS_INTERVAL_MILLISECONDS {
                    last_drawn.set(Date::now());
                    self.loading.set(Work::reading(progress, total));
                }
            }
            Notice::Analysing => {
                held().path_being_read.take();
                self.loading.update(|work| work.analysing = true);
            }
        })
    }

    /// Reads every kept file again in a new worker.
    pub fn restart(self) {
        let held = held();
        if let Some(old) = held.client.replace(Some(Client::start())) {
            old.stop();
        }
        self.cancel_unpacking();
        held.read.set(0);
        held.path_being_read.take();
        self.compared.set(None);
        if self.has_files() { self.load() } else { self.stage.set(Stage::Empty) }
    }

    pub fn restart_without(self, path: String) {
        held().excluded.borrow_mut().push(path);
        self.restart();
    }

    /// Takes one of [`Self::given`] out of the open dump, and reads the rest again.
    pub fn remove(self, name: &str) {
        let held = held();
        held.batches.borrow_mut().retain_mut(|(side, batch)| {
            if *side == Side::Open {
                batch.files.retain(|file| given_name(&file.path) != name);
                batch.unreadable.retain(|path| given_name(path) != name);
            }
            !batch.files.is_empty() || !batch.unreadable.is_empty()
        });
        held.opened.set(held.batches.borrow().len());
        if self.given().is_empty() { self.close() } else { self.restart() }
    }

    /// Drops what is being added, and keeps what was open before.
    pub fn cancel_adding(self) {
        let held = held();
        if held.batches.borrow().len() > held.opened.get() {
            held.batches.borrow_mut().truncate(held.opened.get());
            self.restart();
        }
    }

    pub fn close(self) {
        let held = held();
        held.batches.take();
        held.excluded.take();
        held.opened.set(0);
        self.restart();
        self.summary.set(Summary::default());
    }

    pub fn forget_compared(self) {
        let held = held();
        held.batches.borrow_mut().retain(|(side, _)| *side == Side::Open);
        held.read.set(held.batches.borrow().len());
        held.opened.set(held.read.get());
        self.compared.set(None);
        spawn_local(async move {
            if let Err(unanswered) = self.ask(&ForgetCompared {}).await {
                toast(unanswered.sentence());
            }
        });
    }
}

/// Each batch that is given for comparing is a second dump of its own, and the worker holds only the last.
fn forget_replaced() {
    let held = held();
    let mut batches = held.batches.borrow_mut();
    let is_compared = |(side, _): &(Side, Batch)| *side == Side::Compared;
    while let Some(first) = batches.iter().position(is_compared)
        && batches.iter().rposition(is_compared) != Some(first)
    {
        batches.remove(first);
    }
    held.read.set(batches.len());
    held.opened.set(batches.len());
}
