//! The keys and the filter language.

use itertools::Itertools;
use leptos::prelude::*;

use crate::api::view::{Cell, Section};
use crate::ui::components::cells::section;
use crate::ui::screens;

const FILTERS: [(&str, &str); 9] = [
    ("cart backoff", "Rows with all these words"),
    ("\"not found\"  /5\\d\\d/", "A phrase, or a regular expression"),
    ("-running", "Rows without it; works before any term"),
    ("ns:  kind:  node:  type:", "The whole value, or with * for any part"),
    ("status:  reason:  name:", "A part of the value: status:crash, status:recovered"),
    ("app=web  env in (a,b)  !x", "Label selectors, as kubectl takes them"),
    (".spec.replicas>3", "Any field, by its JSONPath, with = != < <= > >="),
    ("pod:  workload:  container:  file:  label:app=web", "In logs: whose lines they are"),
    ("level:error  since:10m  until:  is:journal  is:previous", "In logs: how grave, when, and from which kind of log"),
];

#[component]
pub fn Help() -> impl IntoView {
    let screen_keys = screens::all().map(|screen| format!("{} {}", screen.key, screen.title)).join(", ");
    let keys = [
        ("Ctrl-K, Cmd-K", "Jump to an object"),
        ("/", "Filter"),
        ("g, then a letter", &screen_keys),
        ("j k ↓ ↑, Enter", "Move in a list or among lanes, and open"),
        ("p", "Pin the row or the marked lines to the case; Shift with j k marks lines of a text"),
        ("[ ]", "Go to the list, or to the panel"),
        ("Esc", "Close the panel"),
        ("W S, A D", "Zoom and pan the timeline; also the wheel, a pinch and a drag"),
        ("F, 0", "Fit the timeline to the selection, or to everything"),
        ("← →", "Close and open a lane"),
    ];
    view! {
        <div class="help" tabindex="0" role="group" aria-label="Help">
            {table("Keys", &keys)}
            {table("Filters", &FILTERS)}
        </div>
    }
}

fn table(title: &str, rows: &[(&str, &str)]) -> AnyView {
    let rows = rows.iter().map(|(typed, effect)| vec![Cell::of(*typed), Cell::of(*effect)]).collect();
    section(Section { title: title.into(), rows, ..Section::default() })
}
