//! Jumps to an object by its name, uid, address or image.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::close;
use crate::api::protocol::Request;
use crate::api::view::{Cell, Suggestion};
use crate::ui::dump::query;
use crate::ui::{app, browser, parts};

pub fn jump() -> AnyView {
    let (text, cursor, entered) = (RwSignal::new(String::new()), RwSignal::new(0), RwSignal::new(false));
    let found = query::<Vec<Suggestion>>(move || Some(Request::Suggest(text.get())));
    let open = |suggestion: &Suggestion| {
        app().route.select(suggestion.object.link.as_deref().unwrap_or(""));
        close();
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let count = found.with_untracked(|found| found.as_ref().map_or(0, Vec::len)).max(1);
        match event.key().as_str() {
            "ArrowDown" => cursor.update(|cursor| *cursor = (*cursor + 1) % count),
            "ArrowUp" => cursor.update(|cursor| *cursor = (*cursor + count - 1) % count),
            // The list on screen may be for fewer letters than a fast typist has typed.
            "Enter" if !entered.get_untracked() => spawn_local(async move {
                entered.set(true);
                let (request, index) = (Request::Suggest(text.get_untracked()), cursor.get_untracked());
                let latest = app().dump.ask(&request).await.data::<Vec<Suggestion>>().unwrap_or_default();
                entered.try_set(false);
                latest.get(index).into_iter().for_each(open);
            }),
            _ => return,
        }
        event.prevent_default();
        browser::element(&format!("#option-{}", cursor.get_untracked()))
            .iter()
            .for_each(|option| option.scroll_into_view_with_bool(false));
    };
    let option = move |(index, suggestion): (usize, Suggestion)| {
        let Suggestion { object, kind, context } = suggestion.clone();
        view! {
            <li
                role="option"
                id=format!("option-{index}")
                aria-selected=move || (cursor.get() == index).to_string()
                on:click=move |_| open(&suggestion)
            >
                {parts::cell(Cell { link: None, ..object })}
                <span class="quiet">{kind}</span>
                <span class="gap"></span>
                <span class="quiet">{context}</span>
            </li>
        }
    };
    let any = move || found.with(|found| found.as_ref().is_some_and(|found| !found.is_empty()));
    view! {
        <input
            type="text"
            role="combobox"
            aria-label="Name, uid, IP address or image"
            placeholder="Name, uid, IP address or image"
            spellcheck="false"
            aria-controls="options"
            aria-expanded=move || any().to_string()
            aria-activedescendant=move || any().then(|| format!("option-{}", cursor.get()))
            on:keydown=on_key
            on:input=move |event| {
                cursor.set(0);
                text.set(event_target_value(&event))
            }
        />
        <ul id="options" class="options" role="listbox" aria-label="Objects" tabindex="0" hidden=move || !any()>
            {move || found.get().map(|found| found.into_iter().enumerate().map(option).collect_view())}
        </ul>
        <p class="quiet" hidden=move || any() || text.read().is_empty()>
            "No object has that name, uid, address or image. The Search screen looks in every field."
        </p>
    }
    .into_any()
}
