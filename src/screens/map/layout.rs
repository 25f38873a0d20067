//! Turns the grid into places and lines. Heights are pixels, and widths are units that stretch with the screen.

use strum::IntoEnumIterator;

use super::canvas::{Column, Square};
use crate::api::view::{MapBox, MapEdge, MapFrame};

const BOX_WIDTH: usize = 200;
/// The style sheet gives a box the same height.
const BOX_HEIGHT: usize = 42;
const COLUMN_GAP: usize = 44;
const ROW_HEIGHT: usize = 56;
const HEADING_HEIGHT: usize = 40;
/// Leaves room for the name of a fault above the first box.
const TOP_MARGIN: usize = 12;
/// The most pixels that a hundred units stretch to.
const MOST_STRETCH: usize = 150;
const CROSS_SIZE: usize = 8;
const CROSS_DISTANCE: usize = 6;
const ARROW_INSET: usize = 9;
const ARROW_BEND: usize = 32;
const ARROW_HEAD: usize = 8;

#[derive(Clone, Copy)]
struct Point {
    x: usize,
    y: usize,
}

fn title(column: Column) -> &'static str {
    match column {
        Column::Routes => "Routes",
        Column::Services => "Services",
        Column::Workloads => "Workloads",
        Column::Pods => "Pods",
        Column::Needs => "Needs",
    }
}

/// `squares` are those of the boxes. A column without any takes no room.
pub fn lay_out(squares: &[Square], boxes: &mut [MapBox], edges: &mut [MapEdge]) -> MapFrame {
    let columns: Vec<Column> =
        Column::iter().filter(|own| squares.iter().any(|square| square.column == Some(*own))).collect();
    let left = |column| columns.iter().position(|used| Some(*used) == column).unwrap_or(0) * (BOX_WIDTH + COLUMN_GAP);
    let width = left(columns.last().copied()) + BOX_WIDTH;
    let across = |x: usize| {
        let [left, box_width] = [x, BOX_WIDTH].map(|units| 100.0 * units as f64 / width as f64);
        format!("left: {left:.3}%; width: {box_width:.3}%")
    };
    let (tops, height) = row_tops(squares);
    let corners: Vec<Point> =
        squares.iter().map(|square| Point { x: left(square.column), y: tops[square.row] }).collect();
    for (map_box, Point { x, y }) in boxes.iter_mut().zip(&corners) {
        map_box.style = if map_box.is_heading { format!("top: {y}px") } else { format!("top: {y}px; {}", across(*x)) };
    }
    for edge in edges {
        let (from, to) = (corners[edge.from], corners[edge.to]);
        (edge.line, edge.mark) = if edge.is_dependency { arrow(from, to) } else { curve(from, to) };
        if !edge.is_dependency && !edge.broken {
            edge.mark.clear();
        }
    }
    MapFrame {
        columns: columns.iter().map(|column| (title(*column).into(), across(left(Some(*column))))).collect(),
        style: format!("--height: {height}px; max-width: {}px", width * MOST_STRETCH / 100),
        view_box: format!("0 0 {width} {height}"),
    }
}

/// The top of each row, and the bottom of the last.
fn row_tops(squares: &[Square]) -> (Vec<usize>, usize) {
    let mut heights = vec![ROW_HEIGHT; squares.iter().map(|square| square.row + 1).max().unwrap_or(0)];
    for heading in squares.iter().filter(|square| square.column.is_none()) {
        heights[heading.row] = HEADING_HEIGHT;
    }
    let (mut tops, mut bottom) = (Vec::new(), TOP_MARGIN);
    for height in heights {
        tops.push(bottom);
        bottom += height;
    }
    (tops, bottom)
}

/// A dependency's line and its head. It leaves and enters by the sides that face each other, off their middles.
fn arrow(from: Point, to: Point) -> (String, String) {
    let (start_y, end_y) = (from.y + BOX_HEIGHT - ARROW_INSET, to.y + ARROW_INSET);
    let (start_x, start_turn) = match from.x + BOX_WIDTH {
        _ if to.x < from.x => (from.x, from.x - ARROW_BEND),
        right => (right, right + ARROW_BEND),
    };
    let (end_x, end_turn, barb) = match to.x + BOX_WIDTH {
        right if to.x <= from.x => (right, right + ARROW_BEND, right + ARROW_HEAD),
        _ => (to.x, to.x - ARROW_BEND, to.x - ARROW_HEAD),
    };
    let line = format!("M{start_x} {start_y}C{start_turn} {start_y} {end_turn} {end_y} {end_x} {end_y}");
    (line, format!("M{barb} {}L{end_x} {end_y}L{barb} {}", end_y - ARROW_HEAD / 2, end_y + ARROW_HEAD / 2))
}

/// A link's line, and the cross that marks it as broken. A long line runs level first, and turns in the last gap.
fn curve(from: Point, to: Point) -> (String, String) {
    let (start_x, start_y, end_y) = (from.x + BOX_WIDTH, from.y + BOX_HEIGHT / 2, to.y + BOX_HEIGHT / 2);
    let turn = to.x.saturating_sub(COLUMN_GAP).max(start_x);
    let middle = (turn + to.x) / 2;
    let line = format!("M{start_x} {start_y}H{turn}C{middle} {start_y} {middle} {end_y} {} {end_y}", to.x);
    let size = CROSS_SIZE;
    // Lines fan out from their start, so only their end tells which one is meant.
    let cross_x = to.x.saturating_sub(CROSS_DISTANCE + size);
    (line, format!("M{cross_x} {}l{size} {size}m0 -{size}l-{size} {size}", end_y - size / 2))
}
