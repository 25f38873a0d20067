//! Jumps to an object by its name, uid, address or image.

use leptos::prelude::*;
use web_sys::{Event, KeyboardEvent};

use crate::api::questions::GetSuggestions;
use crate::api::view::{Cell, Suggestion};
use crate::ui::app::{app, close_dialog};
use crate::ui::browser;
use crate::ui::components::cells::cell;
use crate::ui::components::messages::failure;
use crate::ui::connection::Following;

const PROMPT: &str = "Name, uid, IP address or image";

#[derive(Clone, Copy)]
struct Chooser {
    text: RwSignal<String>,
    suggestions: Following<GetSuggestions>,
    cursor: RwSignal<usize>,
    /// Enter waits for the answer to all that a fast typist has typed.
    is_entered: RwSignal<bool>,
}

impl Chooser {
    fn new() -> Self {
        let text = RwSignal::<String>::default();
        let suggestions = Following::new(move || GetSuggestions { text: text.get() });
        let chooser = Self { text, suggestions, cursor: RwSignal::default(), is_entered: RwSignal::default() };
        Effect::new(move || chooser.open_once_entered());
        chooser
    }

    fn open_once_entered(self) {
        if self.is_entered.get()
            && let Some(suggestions) = self.suggestions.current()
        {
            self.is_entered.set(false);
            if let Some(suggestion) = suggestions.get(self.cursor.get_untracked()) {
                open(suggestion);
            }
        }
    }

    fn count(self) -> usize {
        self.suggestions.with(Vec::len).unwrap_or(0)
    }

    fn on_input(self, event: &Event) {
        self.cursor.set(0);
        self.is_entered.set(false);
        self.text.set(event_target_value(event));
    }

    fn on_key(self, event: &KeyboardEvent) {
        let count = untrack(|| self.count()).max(1);
        match event.key().as_str() {
            "ArrowDown" => self.cursor.update(|cursor| *cursor = (*cursor + 1) % count),
            "ArrowUp" => self.cursor.update(|cursor| *cursor = (*cursor + count - 1) % count),
            "Enter" => self.is_entered.set(true),
            _ => return,
        }
        event.prevent_default();
        if let Some(option) = browser::element(&format!("#{}", option_id(self.cursor.get_untracked()))) {
            option.scroll_into_view_with_bool(false);
        }
    }
}

fn option_id(index: usize) -> String {
    format!("option-{index}")
}

fn open(suggestion: &Suggestion) {
    if let Some(key) = &suggestion.object.link {
        app().router.select(key);
    }
    close_dialog();
}

#[component]
pub fn Jump() -> impl IntoView {
    let chooser = Chooser::new();
    let Chooser { text, suggestions, cursor, .. } = chooser;
    let has_any = move || chooser.count() > 0;
    let found_nothing = move || !text.read().is_empty() && suggestions.current().is_some_and(|found| found.is_empty());
    let options = move || {
        let numbered = suggestions.get().into_iter().flatten().enumerate();
        numbered.map(|(index, suggestion)| option(index, suggestion, cursor)).collect_view()
    };
    view! {
        <input
            type="text"
            role="combobox"
            aria-label=PROMPT
            placeholder=PROMPT
            spellcheck="false"
            aria-controls="options"
            aria-expanded=move || has_any().to_string()
            aria-activedescendant=move || has_any().then(|| option_id(cursor.get()))
            on:keydown=move |event| chooser.on_key(&event)
            on:input=move |event| chooser.on_input(&event)
        />
        <ul id="options" class="options" role="listbox" aria-label="Objects" tabindex="0" hidden=move || !has_any()>
            {options}
        </ul>
        {failure(suggestions)}
        <p class="quiet" hidden=move || !found_nothing()>
            "No object has that name, uid, address or image. The Search screen looks in every field."
        </p>
    }
}

fn option(index: usize, suggestion: Suggestion, cursor: RwSignal<usize>) -> AnyView {
    let Suggestion { object, kind, context, .. } = suggestion.clone();
    view! {
        <li
            role="option"
            id=option_id(index)
            aria-selected=move || (cursor.get() == index).to_string()
            on:click=move |_| open(&suggestion)
        >
            {cell(Cell { link: None, ..object })}
            <span class="quiet">{kind}</span>
            <span class="gap"></span>
            <span class="quiet">{context}</span>
        </li>
    }
    .into_any()
}
