//! How files reach the page: by drop, by picker, by paste, or as the demo.

mod folders;
mod pickers;
mod transfer;

pub use pickers::{Pickers, WaysToGive, choose_files, choose_folder};
pub use transfer::DropTarget;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::app::{app, toast};
use super::browser;
use super::connection::{Batch, GivenFile};
use crate::api::protocol::Side;
use crate::api::route::ScreenName;

/// What arrives on the Compare screen is the second dump.
fn add(mut batch: Batch) {
    let connection = app().connection;
    let is_comparing =
        connection.has_files() && app().router.with_untracked(|route| route.screen == ScreenName::COMPARE);
    batch.files.sort_by(|one, other| one.path.split('/').cmp(other.path.split('/')));
    connection.add(if is_comparing { Side::Compared } else { Side::Open }, batch);
}

fn add_one(file: GivenFile) {
    add(Batch { files: vec![file], unreadable: Vec::new() });
}

pub fn add_text(text: &str) {
    let given = app().connection.given();
    let mut path = String::from("pasted text");
    let mut number = given.len();
    while number > 0 && (path == "pasted text" || given.contains(&path)) {
        number += 1;
        path = format!("pasted text {number}");
    }
    match browser::blob(text) {
        Ok(blob) => add_one(GivenFile { path, blob }),
        Err(cause) => toast(format!("The browser could not take the text: {cause}")),
    }
}

pub fn add_demo() {
    spawn_local(async {
        match JsFuture::from(browser::demo()).await {
            Ok(blob) => add_one(GivenFile { path: "demo.tar.gz".into(), blob: blob.unchecked_into() }),
            Err(error) => toast(format!("The demo could not be loaded: {}", browser::describe(&error))),
        }
    });
}
