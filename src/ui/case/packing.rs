//! Makes a case file, in a worker of its own, whose end frees its storage and is all that Cancel needs.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::state;
use crate::api::protocol::{Notice, Side};
use crate::api::questions::{AddFiles, CleanCase, GetCaseToClean, WriteCase, WriteCaseFile};
use crate::api::view::{Case, CleanSummary};
use crate::model::words;
use crate::ui::app::{app, toast};
use crate::ui::browser;
use crate::ui::connection::{Cleaning, Client, Unanswered, Work, taken_over};

/// The same for every case, so that it tells nothing of the dump.
const FILE_NAME: &str = "dumpscope-case.zip";

#[derive(Clone, Copy, PartialEq)]
pub enum Enclosure {
    Nothing,
    Dump,
    CleanCopy,
}

/// It outlives the Case screen, so that looking elsewhere meanwhile does not cost the file.
#[derive(Clone, Copy)]
pub struct Packer {
    client: StoredValue<Option<Rc<Client>>, LocalStorage>,
    pub work: RwSignal<Option<Work>>,
    /// What became of the dump in the last case file, where that was cleaned.
    pub cleaned: RwSignal<Option<CleanSummary>>,
}

impl Packer {
    pub fn new() -> Self {
        Self { client: StoredValue::new_local(None), work: RwSignal::default(), cleaned: RwSignal::default() }
    }

    pub fn save(self, enclosure: Enclosure) {
        if self.work.read_untracked().is_some() {
            return;
        }
        let (state, client) = (state(), Client::start());
        let case = state.case.get_untracked();
        self.client.set_value(Some(client.clone()));
        self.work.set(Some(Work::default()));
        self.cleaned.set(None);
        spawn_local(async move {
            let packed = self.pack(&client, as_of_now(case.clone()), enclosure).await;
            self.stop();
            match packed {
                Ok((file, cleaned)) => {
                    browser::save(&file, FILE_NAME);
                    if enclosure == Enclosure::Dump {
                        warn_of_unreadable_files();
                    }
                    // Cleaning has changed the notes, so that file does not save them.
                    if cleaned.is_none() {
                        state.filed.set(case);
                    }
                    self.cleaned.set(cleaned);
                }
                Err(Unanswered::Stopped) => toast("No case file was saved."),
                Err(unanswered) => state.problem.set(format!("No case file was saved. {}", unanswered.sentence())),
            }
        });
    }

    async fn pack(
        self,
        client: &Rc<Client>,
        mut case: Case,
        enclosure: Enclosure,
    ) -> Result<(Blob, Option<CleanSummary>), Unanswered> {
        let on_notice = Rc::new(move |notice| {
            if let Notice::Progress { progress, total } = notice {
                self.work.set(Some(Work::reading(progress, total)));
            }
        });
        let (mut paths, mut blobs, mut cleaned) = (Vec::new(), Vec::new(), None);
        if enclosure == Enclosure::Dump {
            (paths, blobs) = app().connection.given_files().into_iter().map(|file| (file.path, file.blob)).unzip();
        } else if enclosure == Enclosure::CleanCopy {
            case = app().connection.ask(&GetCaseToClean { case }).await?;
            let words = app().own_words.get_untracked();
            let cleaning = Cleaning { client: client.clone() };
            let (summary, copy) = cleaning.run(&words, Rc::new(move |work| self.work.set(Some(work)))).await?;
            (paths, blobs) = (vec![summary.file_name.clone()], vec![copy]);
            let read =
                AddFiles { side: Side::Open, paths: paths.clone(), unreadable: Vec::new(), excluded: Vec::new() };
            client.ask(&read, &blobs, on_notice.clone()).await?;
            case = client.ask(&CleanCase { case }, &[], on_notice.clone()).await?;
            cleaned = Some(summary);
        }
        let text = client.ask(&WriteCase { case }, &[], on_notice.clone()).await?;
        let file = client.fetch(&WriteCaseFile { text, paths }, &blobs, on_notice).await?;
        Ok((taken_over(file).await?, cleaned))
    }

    pub fn stop(self) {
        if let Some(client) = self.client.try_update_value(Option::take).flatten() {
            client.stop();
        }
        self.work.set(None);
    }
}

/// Whoever opens the case file cannot tell that they are missing.
fn warn_of_unreadable_files() {
    let count = app().connection.unreadable_count();
    if count > 0 {
        let files = words::count(count, "file");
        state().problem.set(format!("The case file was saved without {files} that the browser could not open."));
    }
}

/// With the present view and the dump's name. A case that waits for its dump keeps those that it came with.
fn as_of_now(case: Case) -> Case {
    if !app().connection.has_files() {
        return case;
    }
    Case {
        dump: app().connection.summary.read_untracked().title.clone(),
        view: app().router.with_untracked(|route| route.fragment()),
        previous_view: state().previous_view.get_untracked(),
        ..case
    }
}
