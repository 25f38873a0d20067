//! The drawing of one lane: bars for states, and marks for events.

use leptos::prelude::*;

use super::percent;
use super::tip::Tip;
use crate::api::view::{Bar, ErrorRate, Lane, Mark, RolloutMark};
use crate::model::health::Health;

// Shares of the track's width.
const NARROWEST_LABELLED_BAR: f32 = 0.15;
const COUNT_WIDTH: f32 = 0.06;

pub fn track(lane: &Lane, tip: Tip) -> AnyView {
    view! {
        <span class="track" aria-hidden="true">
            {lane.bars.iter().map(|own| bar(own, tip)).collect_view()}
            {lane.rollouts.iter().map(|own| rollout(own, tip)).collect_view()}
            {lane.errors.iter().map(|own| error_rate(own, tip)).collect_view()}
            {lane.marks.iter().map(|own| mark(own, &lane.marks, tip)).collect_view()}
        </span>
    }
    .into_any()
}

fn extent(from: f32, to: f32) -> String {
    let width = to.clamp(0.0, 1.0) - from.clamp(0.0, 1.0);
    format!("left: {}; width: {}", percent(from.into()), percent(width.into()))
}

fn bar(bar: &Bar, tip: Tip) -> AnyView {
    let Bar { from, to, state, health, uncertain, start, .. } = bar.clone();
    let label = (to - from > NARROWEST_LABELLED_BAR).then(|| state.clone());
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

fn mark(mark: &Mark, neighbours: &[Mark], tip: Tip) -> AnyView {
    let from = if mark.repeated || mark.uncertain { mark.from } else { mark.at };
    let shows_count = mark.repeated && mark.health >= Health::Recovered && has_room_for_count(mark, neighbours);
    let when = mark.when;
    let text = mark.text.clone();
    view! {
        <span
            class=mark_class(mark)
            style=extent(from, mark.at)
            data-count=shows_count.then(|| format!("×{}", mark.count))
            on:pointerenter=move |event| tip.show(&event, when, &text)
            on:pointerleave=move |_| tip.hide()
        ></span>
    }
    .into_any()
}

fn rollout(rollout: &RolloutMark, tip: Tip) -> AnyView {
    let RolloutMark { at, revision, uncertain, text, when, .. } = rollout.clone();
    view! {
        <span
            class="rollout"
            class:uncertain=uncertain
            style=format!("left: {}", percent(at.into()))
            on:pointerenter=move |event| tip.show(&event, when, &text)
            on:pointerleave=move |_| tip.hide()
        >
            {format!("rev {revision}")}
        </span>
    }
    .into_any()
}

fn mark_class(mark: &Mark) -> String {
    let mut class = format!("mark {}", mark.health.name());
    if mark.repeated {
        class += " repeated";
    }
    if mark.uncertain {
        class += " uncertain";
    }
    if mark.at > 1.0 {
        class += " through";
    }
    class
}

/// A count stands to the left of its mark, where another mark would run into it.
fn has_room_for_count(mark: &Mark, neighbours: &[Mark]) -> bool {
    let end = mark.at.min(1.0);
    let room = end - COUNT_WIDTH..end;
    mark.from.max(0.0) < room.start && !neighbours.iter().any(|other| room.contains(&other.at))
}
