//! The ways in which a case outlasts its tab: as a report, in a case file, or in this browser.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::{keeping, state};
use crate::api::choices::Redaction;
use crate::api::protocol::Notice;
use crate::api::questions::{WriteCase, WriteCaseFile, WriteReport};
use crate::api::view::{Case, Format};
use crate::ui::app::{app, toast};
use crate::ui::browser;
use crate::ui::components::controls::button;
use crate::ui::components::messages::progress;
use crate::ui::connection::{Client, Unanswered, Work};

/// The same for every case, so that it tells nothing of the dump.
const FILE_NAME: &str = "dumpscope-case.zip";

#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Nothing,
    Dump,
}

/// A case file is packed in a worker of its own, whose end frees its storage and is all that Cancel needs.
#[derive(Clone, Copy)]
pub struct Packer {
    client: StoredValue<Option<Rc<Client>>, LocalStorage>,
    work: RwSignal<Option<Work>>,
}

impl Packer {
    pub fn new() -> Self {
        Self { client: StoredValue::new_local(None), work: RwSignal::default() }
    }

    fn save(self, enclosure: Enclosure) {
        let state = state();
        let case = state.case.get_untracked();
        spawn_local(async move {
            let packed = self.pack(as_of_now(case.clone()), enclosure).await;
            self.stop();
            match packed {
                Ok(file) => {
                    browser::save(&file, FILE_NAME);
                    state.filed.set(case);
                }
                Err(Unanswered::Stopped) => toast("No case file was saved."),
                Err(unanswered) => state.problem.set(format!("No case file was saved. {}", unanswered.sentence())),
            }
        });
    }

    async fn pack(self, case: Case, enclosure: Enclosure) -> Result<Blob, Unanswered> {
        let client = Client::start();
        self.client.set_value(Some(client.clone()));
        self.work.set(Some(Work::default()));
        let files = if enclosure == Enclosure::Dump { app().connection.given_files() } else { Vec::new() };
        let (paths, blobs): (Vec<_>, Vec<_>) = files.into_iter().map(|file| (file.path, file.blob)).unzip();
        let text = client.ask(&WriteCase { case }, &[], Rc::new(drop)).await?;
        let on_notice = Rc::new(move |notice| {
            if let Notice::Progress { progress, total } = notice {
                self.work.set(Some(Work::reading(progress, total)));
            }
        });
        let file = client.fetch(&WriteCaseFile { text, paths }, &blobs, on_notice).await?;
        // Its bytes may still be on their way out of the worker, until it has been read once.
        browser::text_of_part(&file, file.size() - 1.0, file.size()).await.map_err(Unanswered::Failed)?;
        Ok(file)
    }

    fn stop(self) {
        if let Some(client) = self.client.try_update_value(Option::take).flatten() {
            client.stop();
        }
        self.work.set(None);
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

fn checkbox(label: &'static str, is_on: RwSignal<bool>, on_change: fn(bool)) -> AnyView {
    let change = move |event| {
        is_on.set(event_target_checked(&event));
        on_change(is_on.get_untracked());
    };
    view! {
        <label>
            <input type="checkbox" prop:checked=is_on on:change=change />
            {label}
        </label>
    }
    .into_any()
}

fn save_report() {
    let (case, redaction) = (Some(state().case.get_untracked()), app().redaction.get_untracked());
    app().connection.save(WriteReport { format: Format::Markdown, redaction, case }, "dumpscope-case.md".into());
    if redaction == Redaction::On {
        toast("The report is redacted, as chosen in the Report dialog.");
    }
}

fn safety() -> String {
    let state = state();
    if state.is_in_browser() {
        let caveat = "A private window forgets it on closing, and a browser short of room may: a case file is safer.";
        format!("Kept in this browser. {} {caveat}", keeping::shortfall())
    } else if state.is_unsaved() {
        "Unsaved: these pins and notes go when the tab closes.".into()
    } else if state.is_keeping.get() || state.case.read().is_empty() {
        String::new()
    } else {
        "Saved in a case file.".into()
    }
}

pub fn toolbar() -> AnyView {
    let packer = state().packer;
    let has_dump = app().connection.has_files();
    let with_dump = RwSignal::new(false);
    let save = move || {
        if packer.work.read_untracked().is_none() {
            packer.save(if with_dump.get_untracked() { Enclosure::Dump } else { Enclosure::Nothing });
        }
    };
    let mut controls = vec![button("Save case file", save)];
    if has_dump {
        let set_keeping = |is_on| if is_on { keeping::start() } else { keeping::delete("") };
        controls.extend([
            checkbox("Include the dump", with_dump, drop),
            view! { <span class="gap"></span> }.into_any(),
            checkbox("Keep in this browser", state().is_keeping, set_keeping),
            button("Save as Markdown", save_report),
            button("Print", || drop(window().print())),
        ]);
    } else {
        controls.push(button("Discard the case", discard));
    }
    let is_idle = move || packer.work.read().is_none();
    view! {
        <div class="toolbar case-tools">
            {controls}
            <p class="working" hidden=is_idle>
                {move || packer.work.read().as_ref().map(progress)}
                {button("Cancel", move || packer.stop())}
            </p>
            <p class="quiet">{safety}</p>
        </div>
    }
    .into_any()
}

fn discard() {
    let is_safe = untrack(|| !state().is_unsaved());
    if is_safe || window().confirm_with_message("Discard these pins and notes? They are not saved.").unwrap_or(false) {
        state().put_away();
    }
}
