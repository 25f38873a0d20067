//! The drawing of one lane: bars for states, and marks for events.

use leptos::prelude::*;

use super::percent;
use super::tip::Tip;
use crate::api::view::{Bar, ErrorRate, Lane, Mark, RolloutMark};

/// The room that a letter of a bar's label takes, and that the label keeps free beside it, in pixels.
const LETTER_WIDTH: f32 = 6.5;
const LABEL_MARGINS: f32 = 10.0;

/// Bars and rollouts have the upper band of a lane, and marks the lower, so that no mark covers a label.
pub fn track(lane: &Lane, width: f32, tip: Tip) -> AnyView {
    view! {
        <span class="track" aria-hidden="true">
            {lane.bars.iter().map(|own| bar(own, width, tip)).collect_view()}
            {lane.rollouts.iter().map(|own| rollout(own, tip)).collect_view()}
            {lane.errors.iter().map(|own| error_rate(own, tip)).collect_view()}
            {lane.marks.iter().filter(|own| own.repeated || own.uncertain).map(|own| trail(own, tip)).collect_view()}
            {lane.marks.iter().filter(|own| own.at <= 1.0).map(|own| mark(own, tip)).collect_view()}
        </span>
    }
    .into_any()
}

fn extent(from: f32, to: f32) -> String {
    let width = to.clamp(0.0, 1.0) - from.clamp(0.0, 1.0);
    format!("left: {}; width: {}", percent(from.into()), percent(width.into()))
}

fn bar(bar: &Bar, track_width: f32, tip: Tip) -> AnyView {
    let Bar { from, to, state, health, uncertain, start, .. } = bar.clone();
    let fits = (to - from) * track_width > state.len() as f32 * LETTER_WIDTH + LABEL_MARGINS;
    let label = fits.then(|| state.clone());
    let class = format!("bar {} {}", health.name(), state.replace(' ', "-"));
    view! {
        <span
            class=class
            class:uncertain=uncertain
            style=extent(from, to)
            on:pointerenter=move |event| tip.show(&event, start, &state)
            on:pointerleave=move |_| tip.hide()
        >
            {label}
        </span>
    }
    .into_any()
}

fn error_rate(rate: &ErrorRate, tip: Tip) -> AnyView {
    let ErrorRate { from, to, height, text, start } = rate.clone();
    view! {
        <span
            class="error-rate"
            style=format!("{}; --rate: {height}", extent(from, to))
            on:pointerenter=move |event| tip.show(&event, start, &text)
            on:pointerleave=move |_| tip.hide()
        ></span>
    }
    .into_any()
}

/// The line that leads to a mark from the first time of its event.
fn trail(mark: &Mark, tip: Tip) -> AnyView {
    event_shape(mark, "trail", extent(mark.from, mark.at), None, tip)
}

fn mark(mark: &Mark, tip: Tip) -> AnyView {
    let count = mark.is_counted.then(|| format!("×{}", mark.count));
    event_shape(mark, "mark", format!("left: {}", percent(mark.at.into())), count, tip)
}

fn event_shape(mark: &Mark, class: &str, style: String, count: Option<String>, tip: Tip) -> AnyView {
    let (when, text) = (mark.when, mark.text.clone());
    view! {
        <span
            class=format!("{class} {}{}", mark.health.name(), if mark.repeated { " repeated" } else { "" })
            style=style
            data-count=count
            on:pointerenter=move |event| tip.show(&event, when, &text)
            on:pointerleave=move |_| tip.hide()
        ></span>
    }
    .into_any()
}

fn rollout(rollout: &RolloutMark, tip: Tip) -> AnyView {
    let RolloutMark { at, revision, is_labelled, uncertain, text, when } = rollout.clone();
    view! {
        <span
            class="rollout"
            class:uncertain=uncertain
            style=format!("left: {}", percent(at.into()))
            on:pointerenter=move |event| tip.show(&event, when, &text)
            on:pointerleave=move |_| tip.hide()
        >
            {is_labelled.then(|| format!("rev {revision}"))}
        </span>
    }
    .into_any()
}
