//! Above the lanes: the histogram of the whole dump, with the range in view brushed on it, and the ticks.

use leptos::prelude::*;

use super::viewport::{Viewport, fit_all, set_range};
use crate::api::axis::Axis;
use crate::api::view::{Bin, When};
use crate::model::time::{self, DAY, HOUR, MINUTE, SECOND, Time};
use crate::ui::parts;

pub fn histogram(bins: &[Bin]) -> AnyView {
    // A square root keeps a lone warning visible beside a thousand events.
    let height = |count: u32| f64::from(count).sqrt();
    let tallest = bins.iter().map(|bin| height(bin.normal + bin.over + bin.active)).fold(1.0, f64::max);
    let layer = |class: &'static str, count: fn(&Bin) -> u32| {
        let bars = bins.iter().enumerate().filter(|(_, bin)| count(bin) > 0).map(|(index, bin)| {
            format!("M{index} 100v-{}h.8V100z", (height(count(bin)) / tallest * 100.0).max(5.0) as u32)
        });
        let outline: String = bars.collect();
        view! { <path class=class d=outline /> }
    };
    let (warnings, all) = bins.iter().fold((0, 0), |(warnings, all), bin| {
        (warnings + bin.over + bin.active, all + bin.normal + bin.over + bin.active)
    });
    view! {
        <svg
            class="histogram"
            viewBox=format!("0 0 {} 100", bins.len().max(1))
            preserveAspectRatio="none"
            role="img"
            aria-label=format!("{all} events over time, of which {warnings} are warnings")
        >
            {layer("normal", |bin| bin.normal + bin.over + bin.active)}
            {layer("over", |bin| bin.over + bin.active)}
            {layer("active", |bin| bin.active)}
        </svg>
    }
    .into_any()
}

fn percent(place: f64) -> String {
    format!("{}%", (place.clamp(0.0, 1.0) * 1e4).round() / 100.0)
}

pub fn brush(bins: Memo<Vec<Bin>>, viewport: Viewport) -> AnyView {
    let anchor = StoredValue::new(None::<f64>);
    let edges = move || {
        let (axis, (from, to)) = (viewport.axis.read(), viewport.range());
        let place = axis.placer(axis.whole());
        format!("left: {}; right: {}", percent(place(from)), percent(1.0 - place(to)))
    };
    let press = move |event: web_sys::PointerEvent| {
        anchor.set_value(Some(viewport.place(&event)));
        drop(event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id()));
    };
    let drag = move |event: web_sys::PointerEvent| {
        let (axis, here) = (viewport.axis.get_untracked(), viewport.place(&event).clamp(0.0, 1.0));
        if let Some(start) = anchor.get_value().filter(|start| event.buttons() == 1 && (start - here).abs() > 0.003) {
            let time_at = axis.timer(axis.whole());
            set_range((time_at(start.min(here)), time_at(start.max(here))));
        }
    };
    let span = move || {
        let (axis, (from, to)) = (viewport.axis.read(), viewport.range());
        let text = |at: Time| {
            if parts::is_relative(at) && at >= axis.capture(at) {
                "capture".into()
            } else {
                parts::time_text(When { at, slack: 0, ago: axis.capture(at) - at })
            }
        };
        format!("{}\nto {}", text(from), text(to))
    };
    view! {
        <div class="brush">
            <span class="quiet time">{span}</span>
            <div
                class="track"
                title="Drag to choose a range; double-click for all"
                on:pointerdown=press
                on:pointermove=drag
                on:pointerup=move |_| anchor.set_value(None)
                on:dblclick=|_| fit_all()
            >
                {move || histogram(&bins.read())}
                <span class="brushed" style=edges></span>
            </div>
        </div>
    }
    .into_any()
}

const STEPS: [Time; 19] = [
    SECOND,
    2 * SECOND,
    5 * SECOND,
    10 * SECOND,
    30 * SECOND,
    MINUTE,
    2 * MINUTE,
    5 * MINUTE,
    10 * MINUTE,
    30 * MINUTE,
    HOUR,
    3 * HOUR,
    6 * HOUR,
    12 * HOUR,
    DAY,
    7 * DAY,
    30 * DAY,
    120 * DAY,
    730 * DAY,
];
const TICK_PIXELS: f64 = 84.0;

pub fn ticks(axis: &Axis, range: (Time, Time), width: f64) -> AnyView {
    let (place, count) = (axis.placer(range), axis.stretches.len());
    let mut marks = Vec::new();
    for (index, (stretch, capture)) in axis.stretches.iter().zip(&axis.captures).enumerate() {
        let (from, to) = (
            if index == 0 { range.0 } else { stretch.0.max(range.0) },
            if index + 1 == count { range.1 } else { stretch.1.min(range.1) },
        );
        let pixels = (place(stretch.0 + SECOND) - place(stretch.0)) * width / SECOND as f64;
        let step =
            STEPS.into_iter().find(|step| *step as f64 * pixels >= TICK_PIXELS).unwrap_or(STEPS[STEPS.len() - 1]);
        let relative = parts::is_relative(*capture);
        let zero = if relative { *capture } else { -parts::zone_offset(from) };
        let times = std::iter::successors(Some(from + (zero - from).rem_euclid(step)), |at| Some(at + step))
            .take_while(|at| *at <= to)
            .take(60);
        for (number, at) in times.filter(|at| !relative || at <= capture).enumerate() {
            let date = parts::date_text(at);
            let label = match () {
                () if relative && at == *capture => "capture".into(),
                () if relative => format!("−{}", time::age(capture - at)),
                () if step >= DAY => date.get(..10).unwrap_or("").into(),
                () if (number == 0 && count > 1) || step >= 3 * HOUR => date.get(5..16).unwrap_or("").into(),
                () => date.get(11..if step < MINUTE { 19 } else { 16 }).unwrap_or("").into(),
            };
            // A label that would run past the edge or into a break is left off.
            let room = (place(to) - place(at)) * width;
            let fits = room > label.chars().count() as f64 * 7.0;
            marks.push(("tick", format!("left: {}", percent(place(at))), if fits { label } else { String::new() }));
        }
        let next = axis.stretches.get(index + 1).filter(|next| stretch.1 < range.1 && next.0 > range.0);
        marks.extend(next.map(|next| {
            (
                "break",
                format!("left: {}; right: {}", percent(place(stretch.1)), percent(1.0 - place(next.0))),
                String::new(),
            )
        }));
    }
    view! {
        <div class="ruler" aria-hidden="true">
            {marks
                .into_iter()
                .map(|(class, style, label)| {
                    view! {
                        <span class=class style=style>
                            {label}
                        </span>
                    }
                })
                .collect_view()}
        </div>
    }
    .into_any()
}
