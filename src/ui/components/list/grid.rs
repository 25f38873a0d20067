//! The scrolled part of a list: its headings, and the keys that move through its rows.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::columns::remove_button;
use super::rows::{activate, rows};
use super::{ListState, noun};
use crate::api::view::{Column, List, Row, Style};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::browser;

pub fn grid(state: ListState) -> AnyView {
    let ListState { list, table, columns, length, scroller, cursor, .. } = state;
    let offset = table.part(|table| table.offset);
    let headings = move || columns.get().into_iter().flatten().map(|column| heading(column, list)).collect_view();
    view! {
        <div
            class="grid"
            role="grid"
            tabindex="0"
            data-primary
            aria-label=format!("{}s", words::capitalize(noun(list)))
            aria-rowcount=move || length.get().map(|length| length + 1)
            aria-activedescendant=move || cursor.get().map(|index| format!("row-{index}"))
            style=move || column_widths(columns.read().as_deref().unwrap_or_default())
            node_ref=scroller.node
            on:scroll=move |_| scroller.on_scroll()
            on:keydown=move |event| on_key(state, &event)
        >
            <div class="row head" role=move || columns.read().as_ref().is_some_and(|all| !all.is_empty()).then_some("row")>
                {headings}
            </div>
            <div class="rows" role="rowgroup" style:height=move || scroller.height()>
                <div role="presentation" style:transform=move || scroller.transform(offset.get().unwrap_or(0))>
                    {rows(state)}
                </div>
            </div>
        </div>
    }
    .into_any()
}

fn column_widths(columns: &[Column]) -> String {
    let mut tracks = String::new();
    let mut total = 0;
    for Column { width, grows, .. } in columns {
        tracks += &if *grows { format!(" minmax({width}px, {width}fr)") } else { format!(" {width}px") };
        total += usize::from(*width);
    }
    format!("--columns:{tracks}; --width: {total}px")
}

fn on_key(state: ListState, event: &KeyboardEvent) {
    let is_on_grid = event.target() == state.scroller.node.get_untracked().map(Into::into);
    if browser::has_modifier(event) || !is_on_grid {
        return;
    }
    if let Some(index) = state.scroller.move_cursor(state.cursor, &event.key()) {
        event.prevent_default();
        if let Some(row) = row_at(state, index) {
            let_panel_follow(&row);
        }
    } else if event.key() == "Enter" {
        event.prevent_default();
        if let Some(row) = state.cursor.get_untracked().and_then(|index| row_at(state, index)) {
            activate(&row);
        }
    }
}

fn row_at(state: ListState, index: usize) -> Option<Row> {
    state.table.with_untracked(|table| table.rows.get(index.checked_sub(table.offset)?).cloned())?
}

/// While the panel is open, it shows the row under the cursor.
fn let_panel_follow(row: &Row) {
    let router = app().router;
    let is_item = row.open.is_none() && !row.key.is_empty();
    if is_item && router.with_untracked(|route| !route.selection.is_empty()) {
        router.adjust(|route| {
            route.selection.clone_from(&row.key);
            route.pick = None;
        });
    }
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Direction {
    None,
    Ascending,
    Descending,
}

impl Direction {
    fn of(column: &str, sort: &str) -> Self {
        if sort == column {
            Self::Ascending
        } else if sort.strip_prefix('-') == Some(column) {
            Self::Descending
        } else {
            Self::None
        }
    }
}

fn sort_next_way(column: &str) {
    app().router.go(|route| {
        route.sort = match Direction::of(column, &route.sort) {
            Direction::None => column.into(),
            Direction::Ascending => format!("-{column}"),
            Direction::Descending => String::new(),
        };
    });
}

fn heading(column: Column, list: List) -> AnyView {
    let title = StoredValue::new(column.title.clone());
    let direction = move || <&str>::from(app().router.with(|route| Direction::of(&title.read_value(), &route.sort)));
    let remove = column.is_added.then(|| remove_button(column.title.clone()));
    let tooltip = column.is_added.then(|| column.title.clone());
    // Files stand in a tree, which has only one order.
    let content = if list == List::Files {
        column.title.into_any()
    } else {
        view! {
            <button type="button" on:click=move |_| sort_next_way(&title.get_value())>
                {column.title}
            </button>
        }
        .into_any()
    };
    view! {
        <div role="columnheader" class:number=column.style == Style::Number aria-sort=direction title=tooltip>
            {content}
            {remove}
        </div>
    }
    .into_any()
}
