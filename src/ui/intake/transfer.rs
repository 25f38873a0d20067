//! What is dropped on the page, or pasted into it.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event};

use super::folders::Folder;
use crate::ui::browser::{is_typing, listen};
use crate::ui::connection::{Batch, GivenFile};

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
            add_transfer(&transfer);
        }
    });
    view! {
        <div class="drop" hidden=move || !is_over.get()>
            "Drop files, folders or archives"
        </div>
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
        spawn_local(async move {
            for folder in folders {
                folder.list_into(&mut batch).await;
            }
            super::add(batch);
        });
    } else if !batch.files.is_empty() {
        super::add(batch);
    } else if let Some(text) = transfer.get_data("text/plain").ok().filter(|text| !text.trim().is_empty()) {
        super::add_text(&text);
    }
}
