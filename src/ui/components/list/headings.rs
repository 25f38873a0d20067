//! The headings of a list, which sort it and size its columns.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, PointerEvent};

use super::ListState;
use super::columns::remove_button;
use super::widths::Widths;
use crate::api::view::{Column, List, Style};
use crate::ui::app::app;
use crate::ui::browser;

/// In pixels.
const KEY_STEP: i32 = 16;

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

pub fn headings(state: ListState) -> AnyView {
    let numbered = move || state.columns.get().into_iter().flatten().enumerate();
    (move || numbered().map(|(position, column)| heading(state, position, column)).collect_view()).into_any()
}

fn heading(state: ListState, position: usize, column: Column) -> AnyView {
    let title = StoredValue::new(column.title.clone());
    let direction = move || <&str>::from(app().router.with(|route| Direction::of(&title.read_value(), &route.sort)));
    let remove = column.is_added.then(|| remove_button(column.title.clone()));
    let tooltip = if column.help.is_empty() { column.title.clone() } else { column.help };
    // Files stand in a tree, which has only one order.
    let content = if state.list == List::Files {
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
        <div
            role="columnheader"
            class:number=column.style == Style::Number
            aria-sort=direction
            title=tooltip
            hidden=move || state.widths.of(position) == 0
        >
            {content}
            {remove}
            {edge(state.widths, position)}
        </div>
    }
    .into_any()
}

/// A column's right edge, which a drag or the arrow keys move.
fn edge(widths: Widths, position: usize) -> AnyView {
    let width = move || i32::from(untrack(|| widths.of(position)));
    // Where the column began when it was grabbed.
    let left = StoredValue::new(None::<i32>);
    let on_down = move |event: PointerEvent| {
        browser::capture_pointer(&event);
        left.set_value(Some(event.client_x() - width()));
    };
    let on_move = move |event: PointerEvent| match left.get_value() {
        Some(left) if browser::is_dragging(&event) => widths.resize(position, event.client_x() - left),
        _ => left.set_value(None),
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" => widths.resize(position, width() - KEY_STEP),
            "ArrowRight" => widths.resize(position, width() + KEY_STEP),
            "Enter" => widths.fit_to_content(position),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <span
            class="edge"
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label="Resize the column"
            aria-valuenow=move || widths.of(position)
            aria-valuemax=move || widths.room()
            title="Drag or use the arrow keys to resize. Double-click or press Enter to fit."
            on:pointerdown=on_down
            on:pointermove=on_move
            on:dblclick=move |_| widths.fit_to_content(position)
            on:keydown=on_key
        ></span>
    }
    .into_any()
}
