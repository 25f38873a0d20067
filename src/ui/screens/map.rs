//! Draws the map: boxes in columns, and lines between them.

use leptos::prelude::*;

use crate::api::protocol::Request;
use crate::api::view::{Map, MapBox, MapEdge};
use crate::ui::dump::query;
use crate::ui::{app, parts};

const COLUMNS: [&str; 6] = ["Routes", "Services", "Workloads", "Pods", "Configuration and storage", "Nodes"];
const BOX_WIDTH: usize = 164;
const BOX_HEIGHT: usize = 42;
const COLUMN_STEP: usize = 204;
const ROW_STEP: usize = 52;
const TOP: usize = 30;

#[component]
pub fn MapView() -> impl IntoView {
    let route = app().route;
    let map = query::<Map>(move || Some(Request::Map { scope: route.scope(), centre: route.get("around") }));
    let as_text = Memo::new(move |_| route.get("view") == "text");
    view! {
        <div class="toolbar">
            <span class="count">{move || map.with(|map| map.as_ref().map(|map| map.title.clone()))}</span>
            <Show when=move || {
                route.has("around")
            }>{parts::button("Whole namespace", move || route.set(&[("around", "")]))}</Show>
            {parts::choice("view", &[("", "Drawing"), ("text", "As text")])}
            <span class="gap"></span>
            <span class="legend">
                <span class="key dashed">"inferred"</span>
                <span class="key severed">"broken"</span>
            </span>
        </div>
        {parts::hint(move || map.with(|map| map.as_ref().map(|map| map.note.clone()).unwrap_or_default()))}
        <div class="map" tabindex="0" data-primary role="group" aria-label="Map">
            {move || {
                map.get()
                    .map(|map| match () {
                        () if map.boxes.is_empty() => {
                            view! {
                                <p class="nothing">
                                    "There is no pod, workload or service to draw here. Choose another namespace above."
                                </p>
                            }
                                .into_any()
                        }
                        () if as_text.get() => sentences(&map),
                        () => drawing(map),
                    })
            }}
        </div>
    }
}

fn sentences(map: &Map) -> AnyView {
    let named = |item: &MapBox| {
        parts::link(item.key.clone(), format!("{} {} ({})", item.kind, item.name, item.health.name()).into_any())
    };
    let sentence = |edge: &MapEdge| {
        let note = [(edge.broken, " The link is broken."), (edge.inferred, " It is inferred.")]
            .map(|(holds, text)| if holds { text } else { "" })
            .concat();
        Some(view! {
            <li>
                {named(map.boxes.get(edge.from)?)}{format!(" {} ", edge.phrase)}{named(map.boxes.get(edge.to)?)}"."
                {note}
            </li>
        })
    };
    let alone = map
        .boxes
        .iter()
        .enumerate()
        .filter(|(index, _)| !map.edges.iter().any(|edge| edge.from == *index || edge.to == *index));
    view! {
        <ul class="sentences">
            {map.edges.iter().map(sentence).collect_view()}
            {alone.map(|(_, item)| view! { <li>{named(item)}" has no links."</li> }).collect_view()}
        </ul>
    }
    .into_any()
}

fn drawing(map: Map) -> AnyView {
    let used: Vec<usize> =
        (0..COLUMNS.len()).filter(|column| map.boxes.iter().any(|item| item.column == *column)).collect();
    let rows = |wanted: &dyn Fn(&MapBox) -> bool| {
        map.boxes.iter().filter(|item| wanted(item)).map(|item| item.row + 1).max().unwrap_or(1)
    };
    let (all_rows, node_rows) = (rows(&|_| true), rows(&|item| item.column == COLUMNS.len() - 1));
    // The few nodes are spread over the height, which keeps the lines to them apart.
    let corner = |item: &MapBox| {
        let row = if item.column == COLUMNS.len() - 1 {
            (2 * item.row + 1) * all_rows * ROW_STEP / (2 * node_rows) - ROW_STEP / 2
        } else {
            item.row * ROW_STEP
        };
        (used.iter().position(|column| *column == item.column).unwrap_or(0) * COLUMN_STEP, TOP + row)
    };
    let hovered = RwSignal::new(None);
    let edge = |edge: &MapEdge| {
        let ((left, top), (right, bottom)) = (corner(map.boxes.get(edge.from)?), corner(map.boxes.get(edge.to)?));
        let (left, top, bottom) = (left + BOX_WIDTH, top + BOX_HEIGHT / 2, bottom + BOX_HEIGHT / 2);
        // A long line runs level first, and turns only in the last gap.
        let turn = right.saturating_sub(COLUMN_STEP - BOX_WIDTH).max(left);
        let middle = (turn + right) / 2;
        let (from, to) = (edge.from, edge.to);
        let cross =
            edge.broken.then(|| view! { <path class="cross" d=format!("M{} {}l8 8m0 -8l-8 8", left + 6, top - 4) /> });
        Some(view! {
            <g
                class:broken=edge.broken
                class:inferred=edge.inferred
                class:lit=move || hovered.get().is_some_and(|index| index == from || index == to)
            >
                <path d=format!("M{left} {top}H{turn}C{middle} {top} {middle} {bottom} {right} {bottom}") />
                {cross}
            </g>
        })
    };
    let item = |(index, item): (usize, &MapBox)| {
        let ((left, top), key) = (corner(item), item.key.clone());
        view! {
            <button
                type="button"
                class=format!("box {}", item.health.name())
                class:inferred=item.inferred
                style=format!("left: {left}px; top: {top}px")
                on:click=move |_| app().route.select(&key)
                on:pointerenter=move |_| hovered.set(Some(index))
                on:pointerleave=move |_| hovered.update(|index| *index = None)
            >
                <span class=parts::health_class(item.health)>{item.kind.clone()}</span>
                {parts::name(&item.name)}
            </button>
        }
    };
    let heading = |(place, column): (usize, &usize)| {
        view! {
            <span class="column" style=format!("left: {}px", place * COLUMN_STEP)>
                {COLUMNS[*column]}
            </span>
        }
    };
    let size = format!(
        "width: {}px; height: {}px",
        used.len() * COLUMN_STEP - (COLUMN_STEP - BOX_WIDTH),
        TOP + all_rows * ROW_STEP
    );
    view! {
        <div class="drawing" style=size>
            <svg aria-hidden="true">{map.edges.iter().map(edge).collect_view()}</svg>
            {used.iter().enumerate().map(heading).collect_view()}
            {map.boxes.iter().enumerate().map(item).collect_view()}
        </div>
    }
    .into_any()
}
