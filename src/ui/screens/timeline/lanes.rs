//! The scrolled tree of lanes, and the keys that move through it.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::gestures::Gestures;
use super::lane::{LaneContext, activate, lane_view};
use super::tip::Tip;
use super::viewport::Viewport;
use crate::api::questions::GetChart;
use crate::api::view::Lane;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::messages::nothing;
use crate::ui::connection::Following;

/// So many lanes stay in view above the one that a link asks for.
const LANES_ABOVE_SOUGHT: f64 = 1.0;

#[component]
pub fn Lanes(chart: Following<GetChart>, viewport: Viewport) -> impl IntoView {
    let scroller = viewport.scroller;
    let length = chart.part(|chart| chart.length);
    scroller.follow_length(length);
    let cursor = RwSignal::new(None::<usize>);
    let tip = Tip::default();
    let gestures = Gestures::new(viewport);
    let sought = Memo::new(move |_| chart.with(|chart| chart.sought).flatten());
    Effect::new(move || {
        if let Some(lane) = sought.get() {
            cursor.set(Some(lane));
            // The lanes have their full height only after this frame.
            request_animation_frame(move || {
                if !scroller.size.is_disposed() {
                    scroller.scroll_to(lane as f64 - LANES_ABOVE_SOUGHT);
                }
            });
        }
    });
    let selection = app().router.memo(|route| route.selection.clone());
    let context = LaneContext { cursor, selection, sought, track_width: viewport.track_width, tip, gestures };
    let lanes = move || {
        let chart = chart.get()?;
        Some((chart.offset..).zip(&chart.lanes).map(|(index, lane)| lane_view(index, lane, context)).collect_view())
    };
    let on_key = move |event: KeyboardEvent| {
        if browser::has_modifier(&event) {
            return;
        }
        let key = event.key();
        let lane = cursor.get_untracked().and_then(|index| lane_at(chart, index));
        if lane.is_some_and(|lane| act_on_lane(&lane, &key)) || scroller.move_cursor(cursor, &key).is_some() {
            event.prevent_default();
        }
    };
    view! {
        <div
            class="lanes"
            role="tree"
            tabindex="0"
            data-primary
            aria-label="Lanes"
            aria-activedescendant=move || cursor.get().map(|index| format!("lane-{index}"))
            node_ref=scroller.node
            on:scroll=move |_| scroller.on_scroll()
            on:keydown=on_key
            on:wheel=move |event| gestures.on_wheel(&event)
            on:pointerdown=move |event| gestures.on_press(&event)
            on:pointermove=move |event| gestures.on_move(&event)
            on:pointerup=move |event| gestures.on_release(&event)
            on:pointercancel=move |event| gestures.on_release(&event)
            on:pointerleave=move |_| tip.hide()
        >
            {scroller.rows(chart.part(|chart| chart.offset), lanes.into_any())}
        </div>
        <Show when=move || length.get() == Some(0)>{nothing("There is no event and no pod to draw here.")}</Show>
        {move || tip.view()}
    }
}

fn lane_at(chart: Following<GetChart>, index: usize) -> Option<Lane> {
    chart.with_untracked(|chart| chart.lanes.get(index.checked_sub(chart.offset)?).cloned())?
}

/// Gives whether the key does anything to this lane.
fn act_on_lane(lane: &Lane, key: &str) -> bool {
    match (key, lane.open) {
        ("Enter", _) => activate(&lane.key, &lane.id),
        ("ArrowLeft", Some(true)) | ("ArrowRight", Some(false)) => app().router.toggle(&lane.id),
        _ => return false,
    }
    true
}
