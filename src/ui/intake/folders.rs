//! Lists the files of a dropped folder.

use js_sys::{Array, AsyncIterator, IteratorNext, Promise};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransferItem, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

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

    pub async fn list_into(self, batch: &mut Batch) {
        match self {
            Self::Entry(entry) => walk_entries(entry, batch).await,
            Self::Handle { name, handle } => match JsFuture::from(handle).await {
                Ok(handle) if handle.is_object() => walk_handles(name, handle.unchecked_into(), batch).await,
                _ => batch.unreadable.push(name),
            },
        }
    }
}

async fn add_file(path: String, file: Promise, batch: &mut Batch) {
    match JsFuture::from(file).await {
        Ok(file) => batch.files.push(GivenFile { path, blob: file.unchecked_into() }),
        Err(_) => batch.unreadable.push(path),
    }
}

async fn walk_entries(root: FileSystemEntry, batch: &mut Batch) {
    let mut pending = vec![root];
    while let Some(entry) = pending.pop() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        if entry.is_file() {
            let file = Promise::new(&mut |done, failed| {
                entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(&done, &failed);
            });
            add_file(path, file, batch).await;
        } else if list_entries(entry.unchecked_ref(), &mut pending).await.is_err() {
            batch.unreadable.push(path);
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

async fn walk_handles(name: String, root: Handle, batch: &mut Batch) {
    let mut pending = vec![(name, root)];
    while let Some((path, handle)) = pending.pop() {
        if handle.kind() == "file" {
            add_file(path, handle.file(), batch).await;
        } else if list_handles(&path, &handle, &mut pending).await.is_err() {
            batch.unreadable.push(path);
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
