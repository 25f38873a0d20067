//! The browser's own dialogs for choosing files and folders.

use js_sys::Reflect;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::{Event, File, HtmlInputElement};

use crate::ui::app::{Dialog, open_dialog};
use crate::ui::browser;
use crate::ui::components::controls::button;
use crate::ui::connection::{Batch, GivenFile};

pub fn choose_files() {
    click("#files");
}

pub fn choose_folder() {
    click("#folder");
}

fn click(selector: &str) {
    if let Some(input) = browser::element(selector) {
        input.click();
    }
}

#[component]
pub fn Pickers() -> impl IntoView {
    let folder = NodeRef::<Input>::new();
    folder.on_load(|input| input.set_webkitdirectory(true));
    view! {
        <input id="files" type="file" multiple hidden on:change=|event| add_chosen(&event) />
        <input id="folder" type="file" multiple hidden node_ref=folder on:change=|event| add_chosen(&event) />
    }
}

fn add_chosen(event: &Event) {
    let input = event_target::<HtmlInputElement>(event);
    let Some(list) = input.files() else { return };
    let mut batch = Batch::default();
    for file in (0..list.length()).filter_map(|index| list.get(index)) {
        batch.files.push(GivenFile { path: path_of(&file), blob: file.into() });
    }
    // Otherwise choosing the same files again would be no change.
    input.set_value("");
    super::add(batch);
}

fn path_of(file: &File) -> String {
    let in_folder = Reflect::get(file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    in_folder.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name())
}

/// The ways to give a dump without dropping it.
#[component]
pub fn WaysToGive() -> impl IntoView {
    view! {
        <button type="button" class="primary" on:click=|_| choose_files()>
            "Choose files"
        </button>
        {button("Choose a folder", choose_folder)}
        {button("Paste text", || open_dialog(Dialog::Paste))}
    }
}
