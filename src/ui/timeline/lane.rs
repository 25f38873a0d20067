//! One lane: its label, bars for states, and marks for events.

use leptos::prelude::*;

use super::viewport::Viewport;
use crate::api::view::{Bar, Lane, Mark, When};
use crate::model::health::Health;
use crate::ui::{app, browser, parts};

/// The share of a lane that the count of a repeated event takes.
const COUNT_WIDTH: f32 = 0.06;

#[derive(Clone, PartialEq)]
pub struct Tip {
    x: i32,
    y: i32,
    when: When,
    text: String,
}

pub fn tip_view(Tip { x, y, when, text }: Tip) -> AnyView {
    let window_width = browser::window_width();
    let side = if x * 2 > window_width {
        format!("right: {}px", window_width - x + 12)
    } else {
        format!("left: {}px", x + 12)
    };
    view! {
        <div class="tip" role="tooltip" style=format!("{side}; top: {}px", y + 14)>
            <span class="quiet time">{parts::time_text(when)}</span>
            "\n"
            {text}
        </div>
    }
    .into_any()
}

pub fn legend() -> AnyView {
    let keys = [
        ("unknown", "starting"),
        ("healthy", "running"),
        ("broken", "failing"),
        ("recovered", "failed, then recovered"),
        ("unknown uncertain", "uncertain time"),
    ];
    view! {
        <span class="legend">
            {keys
                .map(|(class, label)| {
                    view! {
                        <span>
                            <span class=format!("bar {class}")></span>
                            {label}
                        </span>
                    }
                })}
        </span>
    }
    .into_any()
}

fn extent(from: f32, to: f32) -> String {
    let hundredths = |place: f32| (place.clamp(0.0, 1.0) * 1e4) as i32;
    format!(
        "left: calc({}% / 100); width: calc({}% / 100)",
        hundredths(from),
        (hundredths(to) - hundredths(from)).max(0)
    )
}

pub fn view(
    index: usize,
    lane: Lane,
    cursor: RwSignal<Option<usize>>,
    selected: Memo<String>,
    tip: RwSignal<Option<Tip>>,
    viewport: Viewport,
) -> AnyView {
    let Lane { id, key, kind, name, depth, open, health, inferred, finding, bars, marks } = lane;
    // This is the lane's text equivalent; the list below the lanes is that of its marks.
    let states = bars
        .iter()
        .rev()
        .take(8)
        .rev()
        .map(|bar| format!("{} from {}", bar.state, untrack(|| parts::time_text(bar.start))));
    let spoken = [format!("{kind} {name}"), health.name().into(), finding.clone()]
        .into_iter()
        .chain(states)
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ");
    let hover = move |when: When, text: String| {
        move |event: web_sys::PointerEvent| {
            tip.set(Some(Tip { x: event.client_x(), y: event.client_y(), when, text: text.clone() }))
        }
    };
    let leave = move |_| drop(tip.try_set(None));
    let bar = |Bar { from, to, state, health, uncertain, start }: Bar| {
        let label = (to - from > 0.15).then(|| state.clone());
        view! {
            <span
                class=format!("bar {} {}", health.name(), state.replace(' ', "-"))
                class:uncertain=uncertain
                style=extent(from, to)
                on:pointerenter=hover(start, state.clone())
                on:pointerleave=leave
            >
                {label}
            </span>
        }
    };
    // A count stands to the left of its mark, where another mark would run into it.
    let places: Vec<f32> = marks.iter().map(|mark| mark.at).collect();
    let has_room =
        |from: f32, to: f32| to - from > COUNT_WIDTH && !places.iter().any(|at| (to - COUNT_WIDTH..to).contains(at));
    let mark = |Mark { from, at, count, repeated, uncertain, health, text, when }: Mark| {
        let class = format!(
            "mark {}{}{}{}",
            health.name(),
            if repeated { " repeated" } else { "" },
            if uncertain { " uncertain" } else { "" },
            if at > 1.0 { " through" } else { "" }
        );
        let label = (repeated && health >= Health::Recovered && has_room(from.max(0.0), at.min(1.0)))
            .then(|| format!("×{count}"));
        view! {
            <span
                class=class
                style=extent(if repeated || uncertain { from } else { at }, at)
                data-count=label
                on:pointerenter=hover(when, text)
                on:pointerleave=leave
            ></span>
        }
    };
    let (own_key, own_id, is_container) = (key.clone(), id.clone(), kind.ends_with("ontainer"));
    let click = move |_| match () {
        () if viewport.was_dragged() => {}
        () if key.is_empty() => app().route.toggle(&id),
        () => app().route.select(&key),
    };
    let level = leptos::attr::custom::custom_attribute("aria-level", depth + 1);
    let toggle = move |event: web_sys::MouseEvent| {
        event.stop_propagation();
        app().route.toggle(&own_id);
    };
    view! {
        <div
            class="lane"
            class:group=depth == 0
            class:inferred=inferred
            class:cursor=move || cursor.get() == Some(index)
            id=format!("lane-{index}")
            role="treeitem"
            {..level}
            aria-expanded=open.map(|open| open.to_string())
            aria-selected=move || (!own_key.is_empty() && !is_container && *selected.read() == own_key).to_string()
            on:click=click
        >
            <span class="unseen">{spoken}</span>
            <span
                class="label"
                aria-hidden="true"
                style=format!("padding-left: {}px", depth * 12)
                title=format!("{kind} {finding}")
            >
                <span class="twist" on:click=toggle></span>
                {(!is_container).then(|| view! { <span class=parts::health_class(health)></span> })}
                {parts::name(&name)}
                {(!finding.is_empty()).then(|| view! { <span class="flag">"⚑"</span> })}
                {(kind != "Pod" && depth > 0).then(|| view! { <span class="quiet kind">{kind.clone()}</span> })}
            </span>
            <span class="track" aria-hidden="true">
                {bars.into_iter().map(bar).collect_view()}
                {marks.into_iter().map(mark).collect_view()}
            </span>
        </div>
    }
    .into_any()
}
