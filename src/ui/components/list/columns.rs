//! Choosing a list's columns: those of one kind, one's own, and which of them to show.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::KeyboardEvent;

use super::ListState;
use crate::api::questions::CheckPath;
use crate::api::route::Route;
use crate::ui::app::app;
use crate::ui::components::controls::{SelectOption, button, select, switch};

pub fn kind_picker(state: ListState) -> AnyView {
    let kinds = state.table.part(|table| table.kinds.clone());
    let chosen = state.table.part(|table| table.kind.clone());
    let choose = |filter: String| {
        app().router.go(|route| {
            route.scope.filter = filter;
            route.sort.clear();
        });
    };
    let picker = move || {
        let kinds = kinds.get().filter(|kinds| !kinds.is_empty())?;
        let options = kinds.into_iter().map(|(filter, label)| SelectOption::new(filter, label)).collect();
        Some(select("Kind", options, Signal::derive(move || chosen.get().unwrap_or_default()), choose))
    };
    picker.into_any()
}

/// Says how many columns are left out.
pub fn chooser_button(state: ListState, is_choosing: RwSignal<bool>) -> AnyView {
    let label = move || match state.widths.left_out() {
        0 => "Columns".to_owned(),
        left_out => format!("Columns +{left_out}"),
    };
    view! {
        <button
            type="button"
            title="Choose the columns. The number counts those that have content and are not shown."
            aria-expanded=move || is_choosing.get().to_string()
            on:click=move |_| is_choosing.update(|is_choosing| *is_choosing = !*is_choosing)
        >
            {label}
        </button>
    }
    .into_any()
}

pub fn chooser(state: ListState) -> AnyView {
    let widths = state.widths;
    let switches = move || {
        let mut switches = Vec::new();
        for (position, column) in state.columns.get().into_iter().flatten().enumerate() {
            switches.push(switch(column.title, move || widths.of(position) > 0, move || widths.toggle(position)));
        }
        switches
    };
    view! {
        <div class="toolbar chooser" role="group" aria-label="Shown columns">
            {switches}
            <span class="gap"></span>
            {button("Reset", move || widths.reset())}
        </div>
    }
    .into_any()
}

/// A path that cannot be read stays in the box, and `fault` says where it goes wrong.
pub fn path_box(fault: RwSignal<String>) -> AnyView {
    let typed = RwSignal::new(String::new());
    let on_key = move |event: KeyboardEvent| {
        let path = typed.get_untracked().trim().to_owned();
        if event.key() != "Enter" || path.is_empty() {
            return;
        }
        let app = app();
        spawn_local(async move {
            let answer = app.connection.ask(&CheckPath { path: path.clone() }).await;
            let found = answer.unwrap_or_else(|unanswered| Some(unanswered.sentence()));
            if found.is_none() {
                typed.try_set(String::new());
                app.router.go(|route| route.add_column(path));
            }
            fault.try_set(found.unwrap_or_default());
        });
    };
    view! {
        <input
            type="text"
            class="path"
            placeholder="Add a column: .spec.nodeName"
            aria-label="Add a column by its JSONPath"
            spellcheck="false"
            prop:value=typed
            on:input=move |event| {
                typed.set(event_target_value(&event));
                fault.set(String::new());
            }
            on:keydown=on_key
        />
    }
    .into_any()
}

pub fn remove_button(path: String) -> AnyView {
    let label = format!("Remove the column {path}");
    let remove = move |_| app().router.go(|route: &mut Route| route.remove_column(&path));
    view! {
        <button type="button" class="remove" aria-label=label on:click=remove>
            "×"
        </button>
    }
    .into_any()
}
