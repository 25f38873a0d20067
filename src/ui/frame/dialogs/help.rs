//! The keys and the filter language.

use leptos::prelude::*;

use crate::api::view::{Cell, Section};
use crate::ui::parts;
use crate::ui::route::SCREENS;

pub fn help() -> AnyView {
    let table = |title: &str, rows: &[(&str, &str)]| {
        parts::section(Section {
            title: title.into(),
            columns: Vec::new(),
            rows: rows.iter().map(|(key, use_)| vec![Cell::of(*key), Cell::of(*use_)]).collect(),
        })
    };
    let screens = SCREENS.iter().map(|screen| format!("{} {}", screen.3, screen.2)).collect::<Vec<_>>().join(", ");
    let keys = [
        ("Ctrl-K, Cmd-K", "Jump to an object"),
        ("/", "Filter"),
        ("g, then a letter", &screens),
        ("j k ↓ ↑, Enter", "Move in a list or among lanes, and open"),
        ("[ ]", "Go to the list, or to the panel"),
        ("Esc", "Close the panel"),
        ("W S, A D", "Zoom and pan the timeline; also the wheel, a pinch and a drag"),
        ("F, 0", "Fit the timeline to the selection, or to everything"),
        ("← →", "Close and open a lane"),
    ];
    let filters = [
        ("cart backoff", "Rows with all these words"),
        ("\"not found\"  /5\\d\\d/", "A phrase, or a regular expression"),
        ("-running", "Rows without it; works before any term"),
        ("ns:  kind:  node:  type:", "The whole value, or with * for any part"),
        ("status:  reason:  name:", "A part of the value: status:crash, status:recovered"),
        ("app=web  env in (a,b)  !x", "Label selectors, as kubectl takes them"),
    ];
    view! {
        <div class="help" tabindex="0" role="group" aria-label="Help">
            {table("Keys", &keys)}
            {table("Filters", &filters)}
        </div>
    }
    .into_any()
}
