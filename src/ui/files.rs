//! How files reach the page: by drop, by picker, by paste, or as the demo.

use js_sys::{Array, Promise, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, HtmlInputElement,
};

use super::route::Screen;
use super::{Dialog, app, browser, parts, toast};
use crate::api::protocol::Side;

/// What was given in one go.
#[derive(Clone, Default)]
pub struct Batch {
    pub files: Vec<(String, Blob)>,
    pub unreadable: Vec<String>,
}

/// What arrives on the Compare screen is the second dump.
fn add(mut batch: Batch) {
    let comparing = untrack(|| app().route.screen()) == Screen::Compare && app().dump.is_open();
    batch.files.sort_by(|one, other| one.0.split('/').cmp(other.0.split('/')));
    app().dump.add(if comparing { Side::Compared } else { Side::Open }, batch);
}

fn listed(list: Option<FileList>) -> Batch {
    let named = |file: web_sys::File| {
        let in_folder = Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string())
            .filter(|path| !path.is_empty());
        (in_folder.unwrap_or_else(|| file.name()), file.into())
    };
    Batch {
        files: list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).map(named).collect(),
        ..Batch::default()
    }
}

pub fn add_text(text: &str) {
    let number = app().dump.inputs().len() + 1;
    let name = if number == 1 { "pasted text".into() } else { format!("pasted text {number}") };
    add(Batch { files: browser::blob(text).map(|blob| (name, blob)).into_iter().collect(), ..Batch::default() });
}

pub fn add_demo() {
    spawn_local(async {
        match JsFuture::from(browser::demo()).await {
            Ok(blob) => add(Batch { files: vec![("demo.tar.gz".into(), blob.unchecked_into())], ..Batch::default() }),
            Err(error) => toast(format!("The demo could not be loaded: {}", browser::describe(&error))),
        }
    });
}

/// What was dropped or pasted.
pub fn add_transfer(transfer: &DataTransfer) {
    // Entries must be taken now: the transfer is emptied as soon as the event has been handled.
    let (items, files) = (transfer.items(), listed(transfer.files()));
    let entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?).collect();
    if entries.iter().any(FileSystemEntry::is_directory) {
        spawn_local(async { add(walk(entries).await) });
    } else if !files.files.is_empty() {
        add(files);
    } else if let Some(text) = transfer.get_data("text/plain").ok().filter(|text| !text.trim().is_empty()) {
        add_text(&text);
    }
}

async fn walk(mut pending: Vec<FileSystemEntry>) -> Batch {
    let mut batch = Batch::default();
    while let Some(entry) = pending.pop() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        if entry.is_file() {
            let file = Promise::new(&mut |done, failed| {
                entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(&done, &failed)
            });
            match JsFuture::from(file).await {
                Ok(file) => batch.files.push((path, file.unchecked_into())),
                Err(_) => batch.unreadable.push(path),
            }
            continue;
        }
        // A reader gives at most a hundred entries a call.
        let reader = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
        loop {
            let some =
                Promise::new(&mut |done, failed| drop(reader.read_entries_with_callback_and_callback(&done, &failed)));
            match JsFuture::from(some).await.map(JsValue::unchecked_into::<Array>) {
                Ok(entries) if entries.length() > 0 => {
                    pending.extend(entries.iter().map(JsValue::unchecked_into::<FileSystemEntry>))
                }
                Ok(_) => break,
                Err(_) => break batch.unreadable.push(path),
            }
        }
    }
    batch
}

pub fn choose_files() {
    browser::element("#files").iter().for_each(|input| input.click());
}

pub fn choose_folder() {
    browser::element("#folder").iter().for_each(|input| input.click());
}

#[component]
pub fn Pickers() -> impl IntoView {
    let take = |event: web_sys::Event| {
        let input = event_target::<HtmlInputElement>(&event);
        let batch = listed(input.files());
        input.set_value("");
        add(batch);
    };
    let folder = NodeRef::<leptos::html::Input>::new();
    folder.on_load(|input| input.set_webkitdirectory(true));
    view! {
        <input id="files" type="file" multiple hidden on:change=take />
        <input id="folder" type="file" multiple hidden node_ref=folder on:change=take />
    }
}

/// The ways to give a dump without dropping it.
#[component]
pub fn Choices() -> impl IntoView {
    view! {
        <button type="button" class="primary" on:click=|_| choose_files()>
            "Choose files"
        </button>
        {parts::button("Choose a folder", choose_folder)}
        {parts::button("Paste text", || app().dialog.set(Some(Dialog::Paste)))}
    }
}
