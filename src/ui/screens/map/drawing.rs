//! The map as a drawing: boxes in columns, and lines between them.

use leptos::prelude::*;

use crate::api::view::{Map, MapBox, MapEdge};
use crate::ui::app::app;
use crate::ui::components::cells::{health_class, name};

const COLUMNS: [&str; 6] = ["Routes", "Services", "Workloads", "Pods", "Configuration and storage", "Nodes"];
const NODE_COLUMN: usize = COLUMNS.len() - 1;

// In pixels. The style sheet gives a box the same size.
const BOX_WIDTH: usize = 164;
const BOX_HEIGHT: usize = 42;
const COLUMN_GAP: usize = 40;
const COLUMN_STEP: usize = BOX_WIDTH + COLUMN_GAP;
const ROW_STEP: usize = 52;
const HEADINGS_HEIGHT: usize = 30;
const CROSS_SIZE: usize = 8;
const CROSS_DISTANCE: usize = 6;
const ARROW_INSET: usize = 9;
const ARROW_BEND: usize = 30;
const ARROW_HEAD: usize = 8;

struct Point {
    x: usize,
    y: usize,
}

struct Layout {
    /// Those that hold a box. The others take no room.
    columns: Vec<usize>,
    rows: usize,
    node_rows: usize,
}

impl Layout {
    fn of(boxes: &[MapBox]) -> Self {
        let columns = (0..COLUMNS.len()).filter(|column| boxes.iter().any(|own| own.column == *column)).collect();
        let mut layout = Self { columns, rows: 1, node_rows: 1 };
        for map_box in boxes {
            layout.rows = layout.rows.max(map_box.row + 1);
            if map_box.column == NODE_COLUMN {
                layout.node_rows = layout.node_rows.max(map_box.row + 1);
            }
        }
        layout
    }

    fn left_of(&self, column: usize) -> usize {
        self.columns.iter().position(|used| *used == column).unwrap_or(0) * COLUMN_STEP
    }

    fn corner(&self, map_box: &MapBox) -> Point {
        let top = if map_box.column == NODE_COLUMN {
            // The few nodes are spread over the height, which keeps the lines to them apart.
            let band = self.rows * ROW_STEP / self.node_rows;
            map_box.row * band + (band - ROW_STEP) / 2
        } else {
            map_box.row * ROW_STEP
        };
        Point { x: self.left_of(map_box.column), y: HEADINGS_HEIGHT + top }
    }

    fn size_style(&self) -> String {
        let width = (self.columns.len() * COLUMN_STEP).saturating_sub(COLUMN_GAP);
        format!("width: {width}px; height: {}px", HEADINGS_HEIGHT + self.rows * ROW_STEP)
    }
}

/// The index of the box under the pointer, whose lines are lit.
type Hovered = RwSignal<Option<usize>>;

pub fn drawing(map: &Map) -> AnyView {
    let layout = Layout::of(&map.boxes);
    let hovered = Hovered::default();
    let lines = map.edges.iter().filter_map(|edge| line(map, edge, &layout, hovered)).collect_view();
    let heading = |&column: &usize| {
        view! {
            <span class="column" style=format!("left: {}px", layout.left_of(column))>
                {COLUMNS[column]}
            </span>
        }
    };
    let boxes = map.boxes.iter().enumerate().map(|(index, own)| box_view(index, own, &layout, hovered)).collect_view();
    view! {
        <div class="drawing" style=layout.size_style()>
            <svg aria-hidden="true">{lines}</svg>
            {layout.columns.iter().map(heading).collect_view()}
            {boxes}
        </div>
    }
    .into_any()
}

fn line(map: &Map, edge: &MapEdge, layout: &Layout, hovered: Hovered) -> Option<AnyView> {
    let MapEdge { from, to, broken, inferred, is_dependency, .. } = *edge;
    let from_corner = layout.corner(map.boxes.get(from)?);
    let to_corner = layout.corner(map.boxes.get(to)?);
    let (path, mark) = if is_dependency {
        arrow(&from_corner, &to_corner)
    } else {
        let start = Point { x: from_corner.x + BOX_WIDTH, y: from_corner.y + BOX_HEIGHT / 2 };
        let end = Point { x: to_corner.x, y: to_corner.y + BOX_HEIGHT / 2 };
        (curve(&start, &end), if broken { cross(&start) } else { String::new() })
    };
    let is_lit = move || hovered.get().is_some_and(|index| index == from || index == to);
    let line = view! {
        <g class:dependency=is_dependency class:broken=broken class:inferred=inferred class:lit=is_lit>
            <path d=path />
            <path class="mark" d=mark />
        </g>
    };
    Some(line.into_any())
}

/// A dependency's line and its head. It leaves and enters by the sides that face each other, off their middles.
fn arrow(from: &Point, to: &Point) -> (String, String) {
    let (start_y, end_y) = (from.y + BOX_HEIGHT - ARROW_INSET, to.y + ARROW_INSET);
    let (start_x, start_turn) = match from.x + BOX_WIDTH {
        _ if to.x < from.x => (from.x, from.x - ARROW_BEND),
        right => (right, right + ARROW_BEND),
    };
    let (end_x, end_turn, barb) = match to.x + BOX_WIDTH {
        right if to.x <= from.x => (right, right + ARROW_BEND, right + ARROW_HEAD),
        _ => (to.x, to.x - ARROW_BEND, to.x - ARROW_HEAD),
    };
    let path = format!("M{start_x} {start_y}C{start_turn} {start_y} {end_turn} {end_y} {end_x} {end_y}");
    (path, format!("M{barb} {}L{end_x} {end_y}L{barb} {}", end_y - ARROW_HEAD / 2, end_y + ARROW_HEAD / 2))
}

/// A long line runs level first, and turns only in the last gap.
fn curve(start: &Point, end: &Point) -> String {
    let turn = end.x.saturating_sub(COLUMN_GAP).max(start.x);
    let middle = (turn + end.x) / 2;
    format!("M{} {}H{turn}C{middle} {} {middle} {} {} {}", start.x, start.y, start.y, end.y, end.x, end.y)
}

fn cross(start: &Point) -> String {
    let size = CROSS_SIZE;
    format!("M{} {}l{size} {size}m0 -{size}l-{size} {size}", start.x + CROSS_DISTANCE, start.y - size / 2)
}

fn box_view(index: usize, map_box: &MapBox, layout: &Layout, hovered: Hovered) -> AnyView {
    let Point { x, y } = layout.corner(map_box);
    let key = map_box.key.clone();
    view! {
        <button
            type="button"
            class=format!("box {}", map_box.health.name())
            class:inferred=map_box.inferred
            style=format!("left: {x}px; top: {y}px")
            on:click=move |_| app().router.select(&key)
            on:pointerenter=move |_| hovered.set(Some(index))
            on:pointerleave=move |_| hovered.update(|index| *index = None)
        >
            <span class=health_class(map_box.health)>{map_box.kind.clone()}</span>
            {name(&map_box.name)}
        </button>
    }
    .into_any()
}
