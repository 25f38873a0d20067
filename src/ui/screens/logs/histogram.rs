//! The records over time. A drag across it chooses a range, which the histogram then spans.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::PointerEvent;

use crate::api::view::LogHistogram;
use crate::model::time::Time;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::controls::button;
use crate::ui::components::histogram::bars;
use crate::ui::components::stream::LogStream;
use crate::ui::components::times::{exact_time_text, short_time_text};

/// The axis is labelled at so many even places.
const LABELS: usize = 6;

#[component]
pub fn Histogram(stream: LogStream) -> impl IntoView {
    let answer = stream.survey.part(|survey| survey.histogram.clone());
    let histogram = Memo::new(move |_| answer.get().unwrap_or_default());
    let capture = move || stream.survey.with_untracked(|survey| survey.capture).unwrap_or_default();
    let track = NodeRef::<Div>::new();
    // The bin under the pointer, and the one on which it was pressed.
    let (pointed, pressed) = (RwSignal::new(None::<usize>), RwSignal::new(None::<usize>));
    let brushed = Memo::new(move |_| {
        let bin = pointed.get()?;
        let other = pressed.get().unwrap_or(bin);
        Some((bin.min(other), bin.max(other) + 1))
    });
    let point = move |event: &PointerEvent| pointed.set(bin_at(track, event, histogram.read_untracked().all.len()));
    let on_press = move |event: PointerEvent| {
        point(&event);
        pressed.set(pointed.get_untracked());
        browser::capture_pointer(&event);
    };
    let on_release = move |_| {
        let range =
            untrack(|| times_of(&histogram.read(), brushed.get()?)).filter(|_| pressed.get_untracked().is_some());
        pressed.set(None);
        if range.is_some() {
            app().router.go(|route| route.range = range);
        }
    };
    let edges = move || {
        let ((first, end), bins) = (brushed.get()?, histogram.read().all.len().max(1) as f64);
        Some(format!("left: {}%; right: {}%", first as f64 / bins * 100.0, 100.0 - end as f64 / bins * 100.0))
    };
    view! {
        <div class="log-histogram" hidden=move || histogram.read().edges.is_empty()>
            <p class="toolbar">
                <span class="quiet time">{move || caption(&histogram.read(), brushed.get(), capture())}</span>
                <span class="gap"></span>
                {range_buttons()}
            </p>
            <div
                class="track"
                node_ref=track
                on:pointerdown=on_press
                on:pointermove=move |event| point(&event)
                on:pointerup=on_release
                on:pointerleave=move |_| pointed.set(None)
            >
                {move || drawing(&histogram.read())}
                <span class="brushed" hidden=move || brushed.get().is_none() style=edges></span>
            </div>
            <p class="axis quiet time">{move || axis(&histogram.read().edges, capture())}</p>
        </div>
    }
}

fn bin_at(track: NodeRef<Div>, event: &PointerEvent, bins: usize) -> Option<usize> {
    let frame = track.get_untracked()?.get_bounding_client_rect();
    let share = (f64::from(event.client_x()) - frame.left()) / frame.width();
    Some(((share * bins as f64) as usize).min(bins.checked_sub(1)?))
}

/// The first and the last time in the bins from `first` up to `end`.
fn times_of(histogram: &LogHistogram, (first, end): (usize, usize)) -> Option<(Time, Time)> {
    let from = *histogram.edges.get(first)?;
    Some((from, from.max(histogram.edges.get(end)? - 1)))
}

fn caption(histogram: &LogHistogram, brushed: Option<(usize, usize)>, capture: Time) -> Option<String> {
    let (first, end) = brushed.unwrap_or((0, histogram.all.len()));
    let (from, to) = times_of(histogram, (first, end))?;
    let sum = |counts: &[u32]| counts.iter().take(end).skip(first).map(|count| *count as usize).sum::<usize>();
    let (errors, grave) = (sum(&histogram.errors), sum(&histogram.warnings));
    Some(format!(
        "{} to {}: {} and {} in {}",
        exact_time_text(from, capture),
        exact_time_text(to, capture),
        words::count(errors, "error"),
        words::count(grave - errors, "warning"),
        words::count(sum(&histogram.all), "record"),
    ))
}

fn drawing(histogram: &LogHistogram) -> AnyView {
    let layers = [("normal", &histogram.all[..]), ("warning", &histogram.warnings), ("error", &histogram.errors)];
    bars(
        &layers,
        "Records over time. Drag across it, or type since: and until: in the filter, to choose a range".into(),
    )
}

fn axis(edges: &[Time], capture: Time) -> AnyView {
    let span = edges.last().zip(edges.first()).map_or(0, |(last, first)| last - first);
    let labelled = edges.iter().step_by((edges.len() / LABELS).max(1)).take(LABELS);
    labelled.map(|at| view! { <span>{short_time_text(*at, span, capture)}</span> }).collect_view().into_any()
}

fn range_buttons() -> AnyView {
    let router = app().router;
    // Each end moves by so many lengths of the range.
    let moved = move |start: Time, end: Time| {
        router.go(|route| {
            route.range = route.range.map(|(from, to)| (from + start * (to - from + 1), to + end * (to - from + 1)))
        });
    };
    view! {
        <span class="choice" hidden=move || router.with(|route| route.range.is_none())>
            {button("Earlier", move || moved(-1, -1))}
            {button("Later", move || moved(1, 1))}
            {button("Wider", move || moved(-1, 1))}
            {button("All times", move || router.go(|route| route.range = None))}
        </span>
    }
    .into_any()
}
