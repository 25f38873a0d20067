//! The histogram of the whole dump, with the range in view brushed on it.

use leptos::prelude::*;
use web_sys::PointerEvent;

use super::percent;
use super::viewport::{Viewport, fit_all, set_range};
use crate::api::axis::Axis;
use crate::api::view::Bin;
use crate::model::time::Time;
use crate::ui::browser;
use crate::ui::components::histogram::histogram;
use crate::ui::components::times::{exact_time_text, is_relative};

/// A drag over a smaller share of the width is a slip of the hand.
const NARROWEST_BRUSH: f64 = 0.003;

#[component]
pub fn Brush(bins: Memo<Option<Vec<Bin>>>, viewport: Viewport) -> impl IntoView {
    let pressed_at = StoredValue::new(None::<f64>);
    let on_press = move |event: PointerEvent| {
        pressed_at.set_value(Some(viewport.track_fraction_at(&event)));
        browser::capture_pointer(&event);
    };
    let on_move = move |event: PointerEvent| {
        if let Some(start) = pressed_at.get_value().filter(|_| browser::is_dragging(&event)) {
            brush(&viewport.axis.get_untracked(), start, viewport.track_fraction_at(&event).clamp(0.0, 1.0));
        }
    };
    view! {
        <div class="brush">
            <span class="quiet time">{move || range_text(&viewport.axis.read(), viewport.range())}</span>
            <div
                class="track"
                title="Drag to choose a range; double-click for all"
                on:pointerdown=on_press
                on:pointermove=on_move
                on:pointerup=move |_| pressed_at.set_value(None)
                on:dblclick=|_| fit_all()
            >
                {move || histogram(bins.read().as_deref().unwrap_or_default())}
                <span class="brushed" style=move || edges(&viewport.axis.read(), viewport.range())></span>
            </div>
        </div>
    }
}

fn brush(axis: &Axis, one: f64, other: f64) {
    if (one - other).abs() > NARROWEST_BRUSH {
        let time_at = axis.timer(axis.whole());
        set_range((time_at(one.min(other)), time_at(one.max(other))));
    }
}

fn edges(axis: &Axis, (from, to): (Time, Time)) -> String {
    let position = axis.placer(axis.whole());
    format!("left: {}; right: {}", percent(position(from)), percent(1.0 - position(to)))
}

fn range_text(axis: &Axis, (from, to): (Time, Time)) -> String {
    let text = |at: Time| {
        let capture = axis.capture(at);
        if is_relative(at) && at >= capture { "capture".into() } else { exact_time_text(at, capture) }
    };
    format!("{}\nto {}", text(from), text(to))
}
