//! One lane: its label, its track, and both in words for a screen reader.

use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::gestures::Gestures;
use super::tip::Tip;
use super::track::track;
use crate::api::view::{Lane, LaneOf};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells::{health_class, name_after};
use crate::ui::components::times::time_text;

const INDENT_PIXELS: usize = 12;
/// A screen reader is told the latest states, and the number of the others.
const SPOKEN_STATES: usize = 8;

/// What all lanes share.
#[derive(Clone, Copy)]
pub struct LaneContext {
    pub cursor: RwSignal<Option<usize>>,
    pub selection: Memo<String>,
    /// The lane that the link asks for.
    pub sought: Memo<Option<usize>>,
    pub track_width: Memo<f64>,
    pub tip: Tip,
    pub gestures: Gestures,
}

/// A lane without a key only holds others.
pub fn activate(key: &str, id: &str) {
    if key.is_empty() { app().router.toggle(id) } else { app().router.select(key) }
}

fn is_container(lane: &Lane) -> bool {
    lane.of == LaneOf::Container
}

pub fn lane_view(index: usize, lane: &Lane, context: LaneContext) -> AnyView {
    let LaneContext { cursor, selection, sought, track_width, tip, gestures } = context;
    let own_key = (!lane.key.is_empty() && !is_container(lane)).then(|| lane.key.clone());
    let is_selected = move || own_key.as_ref().is_some_and(|key| *selection.read() == *key);
    let key = lane.key.clone();
    let id = lane.id.clone();
    let on_click = move |_| {
        if !gestures.was_drag() {
            activate(&key, &id);
        }
    };
    let level = custom_attribute("aria-level", lane.depth + 1);
    view! {
        <div
            class="lane"
            class:group=lane.depth == 0
            class:inferred=lane.inferred
            class:cursor=move || cursor.get() == Some(index)
            class:sought=sought.get_untracked() == Some(index)
            id=format!("lane-{index}")
            role="treeitem"
            {..level}
            aria-expanded=lane.open.map(|open| open.to_string())
            aria-selected=move || is_selected().to_string()
            on:click=on_click
        >
            <span class="unseen">{untrack(|| in_words(lane))}</span>
            {label(lane)}
            {track(lane, track_width.get_untracked() as f32, tip)}
        </div>
    }
    .into_any()
}

/// The list below the lanes is the text of the marks.
fn in_words(lane: &Lane) -> String {
    let mut parts = vec![format!("{} {}", lane.kind, lane.name), lane.health.name().into()];
    if !lane.finding.is_empty() {
        parts.push(lane.finding.clone());
    }
    let unspoken = lane.bars.len().saturating_sub(SPOKEN_STATES);
    if unspoken > 0 {
        parts.push(words::count(unspoken, "earlier state"));
    }
    for bar in lane.bars.iter().skip(unspoken) {
        parts.push(format!("{} from {}", bar.state, time_text(bar.start)));
    }
    parts.join(", ")
}

fn label(lane: &Lane) -> AnyView {
    let id = lane.id.clone();
    let toggle = move |event: MouseEvent| {
        event.stop_propagation();
        app().router.toggle(&id);
    };
    let shows_kind = lane.of != LaneOf::Pod && lane.depth > 0;
    view! {
        <span
            class="label"
            aria-hidden="true"
            style=format!("padding-left: {}px", lane.depth * INDENT_PIXELS)
            title=format!("{} {}\n{}", lane.kind, lane.name, lane.finding)
        >
            <span class="twist" on:click=toggle></span>
            {(!is_container(lane)).then(|| view! { <span class=health_class(lane.health)></span> })}
            {name_after(&lane.name, &lane.shared_start)}
            {(!lane.finding.is_empty()).then(|| view! { <span class="flag">"⚑"</span> })}
            {shows_kind.then(|| view! { <span class="quiet kind">{lane.kind.clone()}</span> })}
        </span>
    }
    .into_any()
}
