//! Pinning from any screen, and the bar in which a new pin gets its note.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlElement, KeyboardEvent, MouseEvent};

use super::pins::{note_box, remove_button};
use super::state;
use crate::api::questions::MakePin;
use crate::api::view::{Pin, PinTarget};
use crate::ui::app::{app, toast};
use crate::ui::browser;
use crate::ui::components::controls::button;

thread_local! {
    static LAST_KEY_WAS_GO: Cell<bool> = const { Cell::new(false) };
}

/// The window hears a key after the element that has the focus.
pub(super) fn watch_keys() {
    browser::listen("keydown", |event: &KeyboardEvent| {
        LAST_KEY_WAS_GO.set(event.key() == "g" && !browser::is_typing(event))
    });
}

/// After `g`, a letter leads to a screen, and must not also pin.
pub fn follows_go() -> bool {
    LAST_KEY_WAS_GO.get()
}

/// What is pinned already has its note opened again.
pub fn pin(target: PinTarget) {
    let state = state();
    let question = MakePin { target, records: state.case.read_untracked().records() };
    spawn_local(async move {
        match app().connection.ask(&question).await {
            Ok(record) => {
                state.case.write().add_pins(vec![Pin { record: record.clone(), note: String::new() }]);
                state.noting.set(Some(record));
            }
            Err(unanswered) => toast(unanswered.sentence()),
        }
    });
}

pub fn pin_button(target: impl Fn() -> PinTarget + Send + Sync + 'static) -> AnyView {
    fn boxed(target: Callback<(), PinTarget>) -> AnyView {
        let label = move || {
            let mark = target.run(()).mark();
            let is_pinned = state().page.with(|page| page.pins.iter().any(|pin| !mark.is_empty() && pin.mark == mark));
            if is_pinned == Some(true) && !state().case.read().pins.is_empty() { "Pinned" } else { "Pin" }
        };
        view! {
            <button type="button" title="Pin to the case, with a note" on:click=move |_| pin(untrack(|| target.run(())))>
                {label}
            </button>
        }
        .into_any()
    }
    boxed(Callback::new(move |()| target()))
}

/// Shows on pointing at a line. Where the keyboard has a key for it, `tabindex` is -1.
pub fn line_pin_button(tabindex: i8, target: Box<dyn Fn() -> PinTarget>) -> AnyView {
    let on_click = move |event: MouseEvent| {
        event.stop_propagation();
        pin(target());
    };
    view! { <button type="button" class="pin-line" aria-label="Pin" tabindex=tabindex on:click=on_click></button> }
        .into_any()
}

#[component]
pub fn NoteBar() -> impl IntoView {
    let noting = state().noting;
    let place = Memo::new(|_| (app().router.with(|route| route.screen.clone()), super::settled()));
    Effect::new(move || {
        place.with(|_| ());
        noting.set(None);
    });
    move || noting.get().map(|record| untrack(|| note_bar(record)))
}

fn note_bar(record: String) -> AnyView {
    let opener = StoredValue::new_local(document().active_element().map(JsCast::unchecked_into::<HtmlElement>));
    let close = move || {
        if !opener.get_value().is_some_and(|opener| opener.is_connected() && opener.focus().is_ok()) {
            browser::focus_screen();
        }
        state().noting.set(None);
    };
    let on_key = move |event: KeyboardEvent| {
        let is_done = event.key() == "Enter" && !event.shift_key() && browser::is_typing(&event);
        if (is_done || event.key() == "Escape") && !event.is_composing() {
            event.prevent_default();
            close();
        }
    };
    Effect::new(|_: Option<bool>| browser::focus(".note-bar textarea"));
    let own = record.clone();
    let title = move || {
        state().page.with(|page| page.pins.iter().find(|pin| pin.record == own).map(|pin| pin.title.text.clone()))?
    };
    view! {
        <section class="note-bar" aria-label="New pin" on:keydown=on_key>
            <p>
                <b>"Pinned "</b>
                {title}
            </p>
            {note_box(record.clone())}
            {button("Done", close)}
            {remove_button(record)}
        </section>
    }
    .into_any()
}
