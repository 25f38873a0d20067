//! The pins in the order of time, and the boxes in which notes are written.

use leptos::prelude::*;

use super::state;
use crate::api::route::ScreenName;
use crate::api::view::{Case, PinView};
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::cells::cell;
use crate::ui::components::controls::button;

type Edit = Box<dyn Fn(&mut Case, String)>;

/// The paragraph below the box has the same text. It gives the box its height, and is what prints.
fn text_box(class: &'static str, label: &'static str, text: Memo<String>, edit: Edit) -> AnyView {
    view! {
        <div class=class>
            <p aria-hidden="true">{text}</p>
            <textarea
                aria-label=label
                placeholder=label
                rows="1"
                prop:value=text
                on:input=move |event| edit(&mut state().case.write(), event_target_value(&event))
            ></textarea>
        </div>
    }
    .into_any()
}

pub fn note_box(record: String) -> AnyView {
    let own = record.clone();
    let edit = move |case: &mut Case, text| {
        if let Some(pin) = case.pins.iter_mut().find(|pin| pin.record == record) {
            pin.note = text;
        }
    };
    text_box("written", "Note", Memo::new(move |_| state().case.read().note(&own).to_owned()), Box::new(edit))
}

/// The case's title, and what is said of it as a whole.
pub fn case_notes() -> AnyView {
    let case = state().case;
    let title = Memo::new(move |_| case.read().title.clone());
    let notes = Memo::new(move |_| case.read().notes.clone());
    [
        text_box("written title", "Title of the case", title, Box::new(|case, text| case.title = text)),
        text_box("written", "Summary, and what is still open", notes, Box::new(|case, text| case.notes = text)),
    ]
    .into_any()
}

pub fn remove_button(record: String) -> AnyView {
    button("Remove pin", move || {
        let state = state();
        let mut case = state.case.write();
        if let Some(position) = case.pins.iter().position(|pin| pin.record == record) {
            state.removed.write().push(case.pins.remove(position));
        }
        state.noting.set(None);
        browser::focus_screen();
    })
}

pub fn pin_list() -> AnyView {
    let state = state();
    let pins = Memo::new(move |_| {
        let mut pins = state.page.with(|page| page.pins.clone()).unwrap_or_default();
        let case = state.case.read();
        pins.retain(|shown| case.pins.iter().any(|pin| pin.record == shown.record));
        pins
    });
    let restore = move || {
        let pins = Vec::from_iter(state.removed.write().pop());
        state.case.write().add_pins(pins);
    };
    view! {
        <p class="undo" hidden=move || state.removed.read().is_empty()>{button("Undo the removal", restore)}</p>
        <ol class="pins">{move || pins.get().into_iter().map(|pin| untrack(|| item(pin))).collect_view()}</ol>
    }
    .into_any()
}

fn item(pin: PinView) -> AnyView {
    let router = app().router;
    let source = match pin.place {
        Some(place) => link_button(pin.source, Box::new(move || router.open_text(&place))),
        None => pin.source.into_any(),
    };
    let title = match pin.range {
        Some(range) => link_button(
            pin.title.text,
            Box::new(move || router.show(ScreenName::TIMELINE, |route| route.range = Some(range))),
        ),
        None => cell(pin.title),
    };
    let times: Vec<AnyView> = pin.times.into_iter().map(cell).collect();
    let is_as_pinned = pin.remark.is_empty();
    view! {
        <li>
            <p class="when">{times}</p>
            <article>
                <header>
                    <h3>{title}</h3>
                    {remove_button(pin.record.clone())}
                </header>
                <p class="hint" hidden=is_as_pinned>{pin.remark}</p>
                <pre>{pin.quote}</pre>
                <p class="source">{source}</p>
                {note_box(pin.record)}
            </article>
        </li>
    }
    .into_any()
}

pub fn link_button(text: String, action: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" class="link" on:click=move |_| action()>
            {text}
        </button>
    }
    .into_any()
}
