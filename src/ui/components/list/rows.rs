//! The rows of a list that are in view.

use leptos::prelude::*;

use super::ListState;
use crate::api::view::{Cell, Row, Style};
use crate::ui::app::app;
use crate::ui::components::cells;

const INDENT_PIXELS: usize = 16;
/// A longer text may be cut off, and so is repeated as a tooltip.
const LONGEST_WITHOUT_TOOLTIP: usize = 14;
/// ARIA counts from 1, and the headings come first.
const FIRST_ARIA_ROW: usize = 2;

pub fn activate(row: &Row) {
    if row.open.is_some() {
        app().router.toggle(&row.key);
    } else if !is_group_heading(row) {
        app().router.select(&row.key);
    }
}

fn is_group_heading(row: &Row) -> bool {
    row.key.is_empty()
}

/// A row is drawn anew only when this changes.
#[derive(PartialEq, Eq, Hash)]
struct RowIdentity {
    index: usize,
    key: String,
    open: Option<bool>,
    text: String,
}

fn identity((index, row): &(usize, Row)) -> RowIdentity {
    // An empty cell counts too, or a column that is added would shift the cells of a row that has no value in it.
    let text = row.cells.iter().flat_map(|cell| [cell.text.as_str(), "\n"]).collect();
    RowIdentity { index: *index, key: row.key.clone(), open: row.open, text }
}

pub fn rows(state: ListState) -> AnyView {
    let numbered = move || state.table.with(|table| Vec::from_iter((table.offset..).zip(table.rows.clone())));
    view! { <For each=move || numbered().unwrap_or_default() key=identity children=move |(index, own)| row(state, index, own) /> }
        .into_any()
}

fn row(state: ListState, index: usize, row: Row) -> AnyView {
    let ListState { cursor, selection, .. } = state;
    let cells = row_cells(state, &row);
    let class = row_class(&row);
    let key = row.key.clone();
    let is_former = row.former;
    let on_click = move |_| {
        cursor.set(Some(index));
        activate(&row);
    };
    view! {
        <div
            role="row"
            id=format!("row-{index}")
            class=class
            class:former=is_former
            class:cursor=move || cursor.get() == Some(index)
            aria-rowindex=index + FIRST_ARIA_ROW
            aria-selected=move || (!key.is_empty() && *selection.read() == key).to_string()
            on:click=on_click
        >
            {cells}
        </div>
    }
    .into_any()
}

fn row_class(row: &Row) -> &'static str {
    match row.open {
        Some(true) => "row folder open",
        Some(false) => "row folder",
        None if is_group_heading(row) => "row heading",
        None if row.inferred => "row inferred",
        None => "row",
    }
}

fn row_cells(state: ListState, row: &Row) -> Vec<AnyView> {
    let columns = state.columns.read_untracked();
    let mut cells = Vec::new();
    for (position, cell) in row.cells.iter().enumerate() {
        let column = columns.as_ref().and_then(|columns| columns.get(position));
        let style = match column {
            Some(column) if !is_group_heading(row) => column.style,
            _ => Style::Text,
        };
        cells.push(grid_cell(cell, style, if position == 0 { row.depth } else { 0 }));
    }
    cells
}

fn grid_cell(cell: &Cell, style: Style, depth: usize) -> AnyView {
    let content = if style == Style::Name { cells::name(&cell.text) } else { cells::cell(cell.clone()) };
    let indent = (depth > 0).then(|| format!("margin-left: {}px", depth * INDENT_PIXELS));
    let tooltip = (style != Style::Name && cell.text.len() > LONGEST_WITHOUT_TOOLTIP).then(|| cell.text.clone());
    view! {
        <div role="gridcell" class:number=style == Style::Number style=indent title=tooltip>
            {content}
        </div>
    }
    .into_any()
}
