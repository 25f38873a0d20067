//! "Keep in this browser". The storage itself is in `public/kept.js`.

use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Blob;

use super::{settled, state};
use crate::api::protocol::Side;
use crate::api::questions::{ReadCase, WriteCase};
use crate::api::view::Case;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::connection::{Batch, GivenFile, Unanswered, keep_asking};

#[wasm_bindgen(js_namespace = dumpscopeKept)]
extern "C" {
    fn begin();
    fn keep(title: &str, text: &str, files: Array) -> Promise;
    #[wasm_bindgen(js_name = noteView)]
    pub fn note_view(view: &str, previous_view: &str);
    fn list() -> Promise;
    fn open(id: &str) -> Promise;
    /// An empty id stands for this tab's own case.
    fn remove(id: &str) -> Promise;
    fn file(path: &str, blob: &Blob) -> JsValue;
    /// Why the dump is not kept with its case, if it is not.
    pub fn shortfall() -> String;
    #[wasm_bindgen(js_name = isLinked)]
    fn is_linked() -> bool;
    #[wasm_bindgen(js_name = unlink)]
    fn drop_link();
    fn listen(listener: JsValue);
}

#[wasm_bindgen]
extern "C" {
    pub type Listed;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Listed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &Listed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn saved(this: &Listed) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &Listed) -> f64;
    #[wasm_bindgen(method, getter, js_name = hasDump)]
    pub fn has_dump(this: &Listed) -> bool;

    type Opened;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Opened) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn view(this: &Opened) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = previousView)]
    fn previous_view(this: &Opened) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Opened) -> Vec<KeptFile>;

    type KeptFile;
    #[wasm_bindgen(method, getter)]
    fn path(this: &KeptFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn blob(this: &KeptFile) -> Blob;
}

async fn outcome(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|error| browser::describe(&error))
}

/// Stores the case after each change, for as long as it is to be kept.
pub fn watch() {
    let state = state();
    let wanted = Memo::new(move |_| (state.is_keeping.get() && settled().is_some()).then(|| state.case.get()));
    keep_asking(wanted, store, |_, ()| {});
    let on_change = move |was_deleted: bool| {
        *state.kept_changes.write() += 1;
        if was_deleted {
            fail("it was deleted in another tab");
        }
    };
    listen(Closure::<dyn Fn(bool)>::new(on_change).into_js_value());
}

async fn store(case: &Case) {
    let (state, connection) = (state(), app().connection);
    state.kept.set(None);
    let dump = Some(connection.summary.read_untracked().title.clone()).filter(|title| !title.is_empty());
    // The views are stored beside it, since they change without an edit.
    let (view, previous_view) = (String::new(), String::new());
    let stored = Case { dump: dump.unwrap_or_else(|| case.dump.clone()), view, previous_view, ..case.clone() };
    let title = if case.title.trim().is_empty() { stored.dump.clone() } else { case.title.clone() };
    let text = match connection.ask(&WriteCase { case: stored }).await {
        Ok(text) => text,
        // It is stored once the next worker has read the dump.
        Err(Unanswered::Stopped) => return,
        Err(unanswered) => return fail(unanswered.sentence().trim_end_matches('.')),
    };
    let files = connection.given_files().iter().map(|given| file(&given.path, &given.blob)).collect();
    match outcome(keep(&title, &text, files)).await {
        Ok(_) if !is_linked() => {}
        Ok(warning) => {
            state.kept.set(Some(case.clone()));
            let warning = warning.as_string().unwrap_or_default();
            if state.has_failed_to_keep.try_update_value(std::mem::take) == Some(true) || !warning.is_empty() {
                state.problem.set(warning);
            }
        }
        Err(cause) => fail(&cause),
    }
}

fn fail(cause: &str) {
    let state = state();
    state.kept.set(None);
    state.is_keeping.set(is_linked());
    state.has_failed_to_keep.set_value(true);
    state.problem.set(format!(
        "The case could not be kept in this browser: {cause}. Its notes are still in this tab: save a case file."
    ));
}

pub fn start() {
    begin();
    state().problem.set(String::new());
    state().is_keeping.set(true);
}

pub fn unlink() {
    drop_link();
    state().is_keeping.set(false);
    state().kept.set(None);
}

/// An empty id stands for this tab's own case.
pub fn delete(id: &str) {
    let removal = remove(id);
    if !is_linked() {
        unlink();
    }
    spawn_local(async move {
        if let Err(cause) = outcome(removal).await {
            state().problem.set(format!("The kept case could not be deleted: {cause}."));
        }
    });
}

pub async fn listed() -> Vec<Listed> {
    let all = outcome(list()).await.map(JsValue::unchecked_into::<Array>).unwrap_or_default();
    all.iter().map(JsValue::unchecked_into).collect()
}

pub async fn reopen(id: String) {
    let (state, connection) = (state(), app().connection);
    if untrack(|| state.is_unsaved()) {
        return state.problem.set("The case in this tab has unsaved notes. Save it or discard it first.".into());
    }
    state.put_away();
    let kept: Opened = match outcome(open(&id)).await {
        Ok(kept) => kept.unchecked_into(),
        Err(cause) => return state.problem.set(format!("The kept case could not be opened: {cause}.")),
    };
    let case = connection.ask(&ReadCase { text: kept.text().unwrap_or_default() }).await;
    // A double click must not add the dump twice.
    if connection.has_files() {
        return;
    }
    match case {
        Ok(case) => {
            state.kept.set(Some(case.clone()));
            state.case.set(case);
            state.is_keeping.set(true);
            state.restore_view(&kept.view().unwrap_or_default(), &kept.previous_view().unwrap_or_default());
        }
        // What this release cannot read, it must not write over.
        Err(unanswered) => {
            unlink();
            state.problem.set(unanswered.sentence());
        }
    }
    let files: Vec<_> = kept.files().iter().map(|file| GivenFile { path: file.path(), blob: file.blob() }).collect();
    if !files.is_empty() {
        connection.add(Side::Open, Batch { files, ..Batch::default() });
    }
}
