//! Lists the files of a dropped folder.

use js_sys::{Array, AsyncIterator, IteratorNext, Promise};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransferItem, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::arrival::{Arrival, Ticket};
use crate::ui::connection::{Batch, GivenFile};

// The File System Access API, which `web-sys` offers only as unstable.
#[wasm_bindgen]
extern "C" {
    type ItemWithHandle;
    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &ItemWithHandle) -> Result<Promise, JsValue>;

    type Handle;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Handle) -> String;
    #[wasm_bindgen(method, js_name = getFile)]
    fn file(this: &Handle) -> Promise;
    #[wasm_bindgen(method, js_name = values)]
    fn children(this: &Handle) -> AsyncIterator;
}

pub enum Folder {
    Entry(FileSystemEntry),
    /// Chromium cannot read entries on a page from `file://`, and only Chromium has handles.
    Handle {
        name: String,
        handle: Promise,
    },
}

impl Folder {
    /// `None` where the item is no folder.
    pub fn of(item: &DataTransferItem) -> Option<Self> {
        let entry = item.webkit_get_as_entry().ok()?.filter(FileSystemEntry::is_directory)?;
        if window().location().protocol().is_ok_and(|protocol| protocol == "file:")
            && let Ok(handle) = item.unchecked_ref::<ItemWithHandle>().handle()
        {
            return Some(Self::Handle { name: entry.name(), handle });
        }
        Some(Self::Entry(entry))
    }
}

/// Each file is asked for as soon as it is found, and awaited at the end, since a browser is slow to answer one by one.
struct Listing {
    ticket: Ticket,
    asked: Vec<(String, JsFuture)>,
    batch: Batch,
}

/// Adds the folders' files to a batch. `None` where that was cancelled.
pub async fn list(folders: Vec<Folder>, batch: Batch) -> Option<Batch> {
    let mut listing = Listing { ticket: Ticket::issue(), asked: Vec::new(), batch };
    for folder in folders {
        listing.show_progress();
        match folder {
            Folder::Entry(entry) => walk_entries(entry, &mut listing).await,
            Folder::Handle { name, handle } => match JsFuture::from(handle).await {
                Ok(handle) if handle.is_object() => walk_handles(name, handle.unchecked_into(), &mut listing).await,
                _ => listing.batch.unreadable.push(name),
            },
        }
    }
    listing.show_progress();
    let Listing { ticket, asked, mut batch } = listing;
    for (path, file) in asked {
        match file.await {
            Ok(file) => batch.files.push(GivenFile { path, blob: file.unchecked_into() }),
            Err(_) => batch.unreadable.push(path),
        }
    }
    ticket.show(None);
    ticket.is_valid().then_some(batch)
}

impl Listing {
    fn show_progress(&self) {
        self.ticket.show(Some(Arrival::Listing(self.asked.len())));
    }
}

async fn walk_entries(root: FileSystemEntry, listing: &mut Listing) {
    let mut pending = vec![root];
    while let Some(entry) = pending.pop().filter(|_| listing.ticket.is_valid()) {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        if entry.is_file() {
            let file = Promise::new(&mut |done, failed| {
                entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(&done, &failed);
            });
            listing.asked.push((path, file.into()));
            continue;
        }
        listing.show_progress();
        if list_entries(entry.unchecked_ref(), &mut pending).await.is_err() {
            listing.batch.unreadable.push(path);
        }
    }
}

async fn list_entries(folder: &FileSystemDirectoryEntry, pending: &mut Vec<FileSystemEntry>) -> Result<(), JsValue> {
    let reader = folder.create_reader();
    // A reader gives at most a hundred entries a call.
    loop {
        let next = Promise::new(&mut |done, failed| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&done, &failed) {
                let _ = failed.call1(&JsValue::NULL, &error);
            }
        });
        let entries: Array = JsFuture::from(next).await?.unchecked_into();
        if entries.length() == 0 {
            return Ok(());
        }
        pending.extend(entries.iter().map(JsValue::unchecked_into::<FileSystemEntry>));
    }
}

async fn walk_handles(name: String, root: Handle, listing: &mut Listing) {
    let mut pending = vec![(name, root)];
    while let Some((path, handle)) = pending.pop().filter(|_| listing.ticket.is_valid()) {
        if handle.kind() == "file" {
            listing.asked.push((path, handle.file().into()));
            continue;
        }
        listing.show_progress();
        if list_handles(&path, &handle, &mut pending).await.is_err() {
            listing.batch.unreadable.push(path);
        }
    }
}

async fn list_handles(path: &str, folder: &Handle, pending: &mut Vec<(String, Handle)>) -> Result<(), JsValue> {
    let children = folder.children();
    loop {
        let next: IteratorNext = JsFuture::from(children.next()?).await?.unchecked_into();
        if next.done() {
            return Ok(());
        }
        let child: Handle = next.value().unchecked_into();
        pending.push((format!("{path}/{}", child.name()), child));
    }
}
