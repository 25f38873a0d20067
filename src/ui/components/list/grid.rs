//! The scrolled part of a list, and the keys that move through its rows.

use std::cell::Cell;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::headings::headings;
use super::rows::{activate, rows};
use super::{ListState, noun};
use crate::api::view::{List, PinTarget, Row};
use crate::ui::app::app;
use crate::ui::{browser, case};

/// The nouns are ASCII, which spares the page Unicode's tables of capitals.
fn label(list: List) -> String {
    let (initial, rest) = noun(list).split_at(1);
    format!("{}{rest}s", initial.to_ascii_uppercase())
}

pub fn grid(state: ListState) -> AnyView {
    let ListState { list, table, columns, widths, length, scroller, cursor, .. } = state;
    let offset = table.part(|table| table.offset);
    let last_key = Cell::new(String::new());
    view! {
        <div
            class="grid"
            role="grid"
            tabindex="0"
            data-primary
            aria-label=label(list)
            aria-rowcount=move || length.get().map(|length| length + 1)
            aria-activedescendant=move || cursor.get().map(|index| format!("row-{index}"))
            style=move || widths.tracks()
            node_ref=scroller.node
            on:scroll=move |_| scroller.on_scroll()
            on:keydown=move |event| on_key(state, &event, &last_key.replace(event.key()))
        >
            <div class="row head" role=move || columns.read().as_ref().is_some_and(|all| !all.is_empty()).then_some("row")>
                {headings(state)}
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

fn on_key(state: ListState, event: &KeyboardEvent, last_key: &str) {
    let is_on_grid = event.target() == state.scroller.node.get_untracked().map(Into::into);
    // After `g`, a letter names a screen.
    if browser::has_modifier(event) || !is_on_grid || last_key == "g" {
        return;
    }
    if let Some(index) = state.scroller.move_cursor(state.cursor, &event.key()) {
        event.prevent_default();
        if let Some(row) = state.row_at(index) {
            let_panel_follow(&row);
        }
        return;
    }
    let Some(row) = state.cursor.get_untracked().and_then(|index| state.row_at(index)) else { return };
    match event.key().as_str() {
        "Enter" => activate(&row),
        "p" if state.list != List::Files && !row.key.is_empty() => case::pin(PinTarget::Item(row.key)),
        _ => return,
    }
    event.prevent_default();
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
