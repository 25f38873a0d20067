//! The timeline screen: a histogram to brush, lanes to zoom and pan, and the events of the range in view.

mod lane;
mod ruler;
mod viewport;

use leptos::prelude::*;
pub use ruler::histogram;
use viewport::Viewport;
pub use viewport::on_key;

use super::dump::query;
use super::list::ListView;
use super::scroller::Scroller;
use super::{app, parts};
use crate::api::protocol::Request;
use crate::api::view::{Chart, ChartQuery, List};

const LANE_HEIGHT: f64 = 26.0;

#[component]
pub fn Timeline() -> impl IntoView {
    let pulls = Memo::new(|_| app().route.get("view") == "pulls");
    move || {
        let views = parts::choice("view", &[("", "Lanes"), ("pulls", "Image pulls")]);
        if pulls.get() {
            view! {
                <div class="toolbar">{views}</div>
                <ListView list=List::Pulls />
            }
            .into_any()
        } else {
            lanes(views)
        }
    }
}

fn lanes(views: AnyView) -> AnyView {
    let route = app().route;
    let (scroller, cursor, tip) =
        (Scroller::new(LANE_HEIGHT, 0.0), RwSignal::new(None::<usize>), RwSignal::new(None::<lane::Tip>));
    let label_width = Memo::new(move |_| (scroller.size.get().0 * 0.3).clamp(170.0, 330.0).round());
    let width = Memo::new(move |_| (scroller.size.get().0 - label_width.get()).max(100.0));
    let chart = query::<Chart>(move || {
        let query = ChartQuery {
            scope: route.scope(),
            by_node: route.get("by") == "node",
            toggled: route.toggled(),
            range: route.range(),
            width: width.get() as usize,
        };
        Some(Request::Chart { query, offset: scroller.window().0, limit: scroller.window().1 })
    });
    let length = Memo::new(move |_| chart.with(|chart| chart.as_ref().map(|chart| chart.length)));
    Effect::new(move || scroller.length.set(length.get().unwrap_or(0)));
    let viewport = Viewport::new(
        Memo::new(move |_| chart.with(|chart| chart.as_ref().map(|chart| chart.axis.clone()).unwrap_or_default())),
        scroller,
        label_width,
        width,
    );
    let bins =
        Memo::new(move |_| chart.with(|chart| chart.as_ref().map(|chart| chart.histogram.clone()).unwrap_or_default()));
    let drawn = Memo::new(move |_| chart.with(|chart| chart.as_ref().map(|chart| chart.range)));

    let on_key = move |event: web_sys::KeyboardEvent| {
        let lane = chart.with_untracked(|chart| {
            chart
                .as_ref()
                .and_then(|chart| chart.lanes.get(cursor.get_untracked()?.checked_sub(chart.offset)?).cloned())
        });
        match (event.key().as_str(), lane) {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            ("Enter", Some(lane)) if !lane.key.is_empty() => route.select(&lane.key),
            (key @ ("Enter" | "ArrowLeft" | "ArrowRight"), Some(lane))
                if key == "Enter" || lane.open == Some(key == "ArrowLeft") =>
            {
                route.toggle(&lane.id)
            }
            (key, _) => match scroller.moved(cursor.get_untracked(), key) {
                Some(index) => cursor.set(Some(index)),
                None => return,
            },
        }
        event.prevent_default();
    };
    let all_closed = move || route.toggled().iter().any(|id| id == "*");
    let selected = route.memo("sel");
    let offset = move || chart.with(|chart| chart.as_ref().map_or(0, |chart| chart.offset));
    let lanes = move || {
        chart.get().map(|chart| {
            (chart.offset..)
                .zip(chart.lanes)
                .map(|(index, own)| lane::view(index, own, cursor, selected, tip, viewport))
                .collect_view()
        })
    };
    view! {
        <div class="toolbar">
            {views} {parts::choice("by", &[("", "By workload"), ("node", "By node")])}
            {parts::switch(
                "Collapse all",
                all_closed,
                move || route.adjust(&[("fold", if untrack(all_closed) { "" } else { "*" })]),
            )} {parts::button("Fit all", viewport::fit_all)}
            <Show when=move || route.has("sel")>{parts::button("Fit selection", viewport::fit_selection)}</Show>
            <span class="gap"></span> {lane::legend()}
        </div>
        {parts::hint(move || chart.with(|chart| chart.as_ref().map(|chart| chart.hint.clone()).unwrap_or_default()))}
        <div class="timeline" style=move || format!("--label: {}px; --track: {}px", label_width.get(), width.get())>
            {ruler::brush(bins, viewport)}
            {move || drawn.get().map(|range| ruler::ticks(&viewport.axis.read(), range, width.get()))}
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
                on:wheel=move |event| viewport.on_wheel(&event)
                on:pointerdown=move |event| viewport.on_press(&event)
                on:pointermove=move |event| viewport.on_move(&event)
                on:pointerup=move |event| viewport.on_release(&event)
                on:pointercancel=move |event| viewport.on_release(&event)
                on:pointerleave=move |_| drop(tip.try_set(None))
            >
                {scroller.rows(offset, lanes.into_any())}
            </div>
            <Show when=move || length.get() == Some(0)>
                <p class="nothing">"There is no event and no pod to draw here."</p>
            </Show>
            {move || tip.get().map(lane::tip_view)}
        </div>
        <div class="in-range">
            <ListView list=List::Events range=Signal::derive(move || route.range()) />
        </div>
    }
    .into_any()
}
