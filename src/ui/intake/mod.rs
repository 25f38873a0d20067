//! How files reach the page: by drop, by picker, by paste, by link, or as the demo.

pub mod arrival;
mod folders;
pub mod link;
mod pickers;
mod transfer;

use leptos::prelude::*;
pub use pickers::{Pickers, WaysToGive, choose_files, choose_folder};
pub use transfer::{DropTarget, take_pasted};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::app::{app, toast};
use super::browser;
use super::connection::{Batch, GivenFile};
use crate::api::protocol::Side;
use crate::api::route::ScreenName;

/// What arrives on the Compare screen is the second dump.
fn add(mut batch: Batch) {
    link::give_up();
    let connection = app().connection;
    let is_comparing =
        connection.has_files() && app().router.with_untracked(|route| route.screen == ScreenName::COMPARE);
    batch.files.sort_by(|one, other| one.path.split('/').cmp(other.path.split('/')));
    if is_comparing && !batch.files.is_empty() && connection.compared.read_untracked().is_some() {
        toast("This replaces the second dump. To compare with several files, give them together.");
    }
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
