//! Opens the dump that a link names. `public/download.js` decides what may be fetched.

use std::cell::RefCell;

use gloo::timers::callback::Interval;
use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Event, File};

use super::arrival::{self, Arrival, Ticket};
use crate::api::protocol::Side;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::connection::{Batch, GivenFile, Stage};

const PROGRESS_INTERVAL_MILLISECONDS: u32 = 100;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Download;
    /// Gives the one that began with the page, where that is of this address.
    #[wasm_bindgen(js_name = dumpscopeDownload)]
    fn download(address: &str) -> Download;
    #[wasm_bindgen(method, getter)]
    fn received(this: &Download) -> f64;
    #[wasm_bindgen(method, getter)]
    fn total(this: &Download) -> f64;
    #[wasm_bindgen(method, getter)]
    fn file(this: &Download) -> Promise;
    #[wasm_bindgen(method)]
    fn cancel(this: &Download);
}

thread_local! {
    /// The address that was last fetched.
    static FOLLOWED: RefCell<String> = RefCell::default();
}

/// Follows the link that the page was opened with, and any that is entered later.
pub fn follow_links() {
    follow();
    // A kept case may be opened in place of a download that failed.
    Effect::new(|| {
        if *app().connection.stage.read() == Stage::Loading
            && matches!(untrack(arrival::present), Some(Arrival::NotDownloaded { .. }))
        {
            arrival::cancel();
        }
    });
    // This comes after `popstate`, so the router has read the address by then.
    browser::listen("hashchange", |_: &Event| follow());
}

fn follow() {
    let address = app().router.with_untracked(|route| route.open.clone());
    let is_followed = FOLLOWED.with_borrow(|followed| *followed == address);
    if address.is_empty() {
        return;
    }
    if !app().connection.has_files() {
        if !is_followed || untrack(arrival::present).is_none() {
            fetch(address);
        }
    } else if !is_followed {
        // The browser then asks before the open dump is given up.
        let _ = window().location().reload();
    }
}

pub fn fetch(address: String) {
    arrival::cancel();
    FOLLOWED.set(address.clone());
    let (ticket, download) = (Ticket::issue(), download(&address));
    let show_progress = {
        let (address, download) = (address.clone(), download.clone());
        move || {
            let (received, total) = (download.received() as u64, download.total() as u64);
            ticket.show(Some(Arrival::Downloading { address: address.clone(), received, total }));
            if !ticket.is_valid() {
                download.cancel();
            }
        }
    };
    show_progress();
    spawn_local(async move {
        let watch = Interval::new(PROGRESS_INTERVAL_MILLISECONDS, show_progress);
        let outcome = JsFuture::from(download.file()).await.map(JsValue::unchecked_into::<File>);
        drop(watch);
        match outcome {
            Ok(file) if ticket.is_valid() => {
                let files = vec![GivenFile { path: file.name(), blob: file.into() }];
                app().connection.add(Side::Open, Batch { files, unreadable: Vec::new() });
                ticket.show(None);
            }
            Ok(_) => {}
            Err(error) => ticket.show(Some(Arrival::NotDownloaded { address, cause: browser::describe(&error) })),
        }
    });
}

/// Ends a download or its failure. The address then no longer says that it leads to the dump on the page.
pub fn give_up() {
    if matches!(untrack(arrival::present), Some(Arrival::Downloading { .. } | Arrival::NotDownloaded { .. })) {
        arrival::cancel();
    }
    if !app().connection.has_files() && app().router.with_untracked(|route| !route.open.is_empty()) {
        app().router.adjust(|route| route.open.clear());
    }
}
