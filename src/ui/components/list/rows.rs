//! The rows of a list that are in view.

use leptos::prelude::*;

use super::ListState;
use super::figure::figure;
use crate::api::view::{Cell, Column, Figure, Row, Style, When};
use crate::ui::app::app;
use crate::ui::components::cells;
use crate::ui::components::times::{is_relative, time_text};

const INDENT_PIXELS: usize = 16;
/// A longer text may be cut off, and so is repeated as a tooltip.
const LONGEST_WITHOUT_TOOLTIP: usize = 8;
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
    shown: Vec<bool>,
}

fn identity(index: usize, row: &Row, shown: Vec<bool>) -> RowIdentity {
    // An empty cell counts too, or a column that is added would shift the cells of a row that has no value in it.
    let mut text: String = row.cells.iter().flat_map(|cell| [cell.text.as_str(), "\n"]).collect();
    // Another search may mark other words of the same text.
    for piece in row.figures.iter().flat_map(|(_, figure)| &figure.pieces) {
        text += &piece.text;
        text.push('\n');
    }
    RowIdentity { index, key: row.key.clone(), open: row.open, text, shown }
}

pub fn rows(state: ListState) -> AnyView {
    let shown = state.widths.shown;
    let numbered = move || {
        shown.track();
        state.table.with(|table| Vec::from_iter((table.offset..).zip(table.rows.clone()))).unwrap_or_default()
    };
    let key = move |(index, row): &(usize, Row)| identity(*index, row, shown.get_untracked());
    view! { <For each=numbered key=key children=move |(index, own)| row(state, index, own) /> }.into_any()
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
    if is_group_heading(row) {
        return row
            .cells
            .iter()
            .map(|cell| view! { <div role="gridcell">{cell.text.clone()}</div> }.into_any())
            .collect();
    }
    let (columns, shown) = (state.columns.read_untracked(), state.widths.shown.read_untracked());
    let mut cells = Vec::new();
    for (position, (cell, column)) in row.cells.iter().zip(columns.iter().flatten()).enumerate() {
        let drawn = row.figures.iter().find(|(own, _)| *own == position).map(|(_, figure)| figure);
        let indent = if position == 0 { row.depth * INDENT_PIXELS } else { 0 };
        let (content, tooltip) = content(cell, drawn, column);
        let view = view! {
            <div
                role="gridcell"
                class=cell_class(column.style)
                style=(indent > 0).then(|| format!("margin-left: {indent}px"))
                title=tooltip
                hidden=shown.get(position) != Some(&true)
            >
                {content}
            </div>
        };
        cells.push(view.into_any());
    }
    cells
}

fn cell_class(style: Style) -> Option<&'static str> {
    match style {
        Style::Number => Some("number"),
        Style::Time => Some("when"),
        Style::Stage => Some("stage"),
        Style::Text | Style::Name => None,
    }
}

/// With its tooltip.
fn content(cell: &Cell, drawn: Option<&Figure>, column: &Column) -> (AnyView, Option<String>) {
    match (drawn, cell.when) {
        (Some(drawn), _) => (figure(drawn), Some(drawn.description.clone())),
        (_, Some(when)) => (time(when), None),
        _ if column.style == Style::Name => (cells::name_after(&cell.text, &column.shared_start), None),
        _ => (cells::cell(cell.clone()), (cell.text.len() > LONGEST_WITHOUT_TOOLTIP).then(|| cell.text.clone())),
    }
}

/// The day stands apart, so that a narrow column can leave it out.
fn time(when: When) -> AnyView {
    let parts = move || {
        let text = time_text(when);
        let day_start = text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0);
        let day_end = text.find(' ').filter(|_| !is_relative(when.at)).map_or(day_start, |space| space + 1);
        view! {
            <span class="time" title=text.clone()>
                {text[..day_start].to_owned()}
                <span class="day">{text[day_start..day_end].to_owned()}</span>
                {text[day_end..].to_owned()}
            </span>
        }
    };
    parts.into_any()
}
