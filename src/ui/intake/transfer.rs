//! What is dropped on the page, or pasted into it.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event};

use super::folders::{self, Folder};
use crate::ui::app::{Dialog, app, open_dialog, toast};
use crate::ui::browser::{is_typing, listen};
use crate::ui::connection::{Batch, GivenFile};

thread_local! {
    static UNCONFIRMED: Cell<String> = Cell::default();
}

/// The text whose pasting opened the dialog, if any did.
pub fn take_pasted() -> String {
    UNCONFIRMED.take()
}

/// Makes the whole window take drops and pastes, and says so while something is dragged over it.
#[component]
pub fn DropTarget() -> impl IntoView {
    let is_over = RwSignal::new(false);
    let is_from_page = StoredValue::new(false);
    listen("dragstart", move |_: &Event| is_from_page.set_value(true));
    listen("dragend", move |_: &Event| is_from_page.set_value(false));
    listen("dragover", move |event: &DragEvent| {
        if !is_from_page.get_value() {
            event.prevent_default();
            is_over.set(true);
        }
    });
    listen("dragleave", move |event: &DragEvent| {
        if event.related_target().is_none() {
            is_over.set(false);
        }
    });
    listen("drop", move |event: &DragEvent| {
        is_over.set(false);
        if let Some(transfer) = event.data_transfer().filter(|_| !is_from_page.get_value()) {
            event.prevent_default();
            add_transfer(&transfer);
        }
    });
    listen("paste", |event: &ClipboardEvent| {
        if let Some(transfer) = event.clipboard_data().filter(|_| !is_typing(event)) {
            event.prevent_default();
            add_pasted(&transfer);
        }
    });
    view! {
        <div class="drop" hidden=move || !is_over.get()>
            "Drop files, folders or archives"
        </div>
    }
}

fn text_of(transfer: &DataTransfer) -> Option<String> {
    transfer.get_data("text/plain").ok().filter(|text| !text.trim().is_empty())
}

/// The keys may have been meant for another window, so nothing joins a dump of files before the user has seen it.
fn add_pasted(transfer: &DataTransfer) {
    let connection = app().connection;
    if !connection.has_files() || connection.summary.read_untracked().is_pasted {
        add_transfer(transfer);
    } else if let Some(text) = text_of(transfer) {
        UNCONFIRMED.set(text);
        open_dialog(Dialog::Paste);
    } else {
        toast("Nothing was added. To add files to the open dump, drop them.");
    }
}

fn add_transfer(transfer: &DataTransfer) {
    // Everything must be taken now: the transfer is emptied as soon as the event has been handled.
    let items = transfer.items();
    let mut batch = Batch::default();
    let mut folders = Vec::new();
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        if let Some(folder) = Folder::of(&item) {
            folders.push(folder);
        } else if let Ok(Some(file)) = item.get_as_file() {
            batch.files.push(GivenFile { path: file.name(), blob: file.into() });
        }
    }
    if !folders.is_empty() {
        super::link::give_up();
        spawn_local(async move {
            if let Some(batch) = folders::list(folders, batch).await {
                super::add(batch);
            }
        });
    } else if !batch.files.is_empty() {
        super::add(batch);
    } else if let Some(text) = text_of(transfer) {
        super::add_text(&text);
    }
}
