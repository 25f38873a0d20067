//! Above a text: finding in it, jumping through it, and saving it.

use leptos::prelude::*;
use web_sys::{Event, KeyboardEvent};

use super::TextViewer;
use crate::api::questions::WriteLog;
use crate::api::view::{SeekTarget, When};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::controls::{SelectOption, button, flag, select, switch};
use crate::ui::components::times::time_text;

const NO_MATCH: Option<&str> = Some("Nothing matches.");

impl TextViewer {
    fn find(self, pattern: String) {
        self.pattern.set(pattern);
        self.current.set(None);
        self.seek(SeekTarget::NextMatch(0), None);
    }

    fn next_match(self) {
        self.seek(SeekTarget::NextMatch(self.current.get_untracked().map_or(0, |row| row + 1)), NO_MATCH);
    }

    fn previous_match(self) {
        self.seek(SeekTarget::PreviousMatch(self.current.get_untracked().unwrap_or(0)), NO_MATCH);
    }

    /// Stays at the row that was last sought if that is in view, and else at the first that is.
    fn toggle_only_matches(self) {
        let own_row =
            |index: usize| self.text.with(|text| Some(text.rows.get(index.checked_sub(text.offset)?)?.row))?;
        let row = untrack(|| self.current.get().and_then(own_row).or_else(|| own_row(self.scroller.first_in_view())));
        self.only_matches.update(|only| *only = !*only);
        self.seek(SeekTarget::Row(row.unwrap_or(0)), None);
    }

    fn first_error(self) {
        self.seek(SeekTarget::FirstError, Some("No line looks like an error."));
    }

    fn go_to_end(self) {
        if let Some(length) = self.length.get_untracked() {
            self.go_to(length.saturating_sub(1));
        }
    }

    fn save(self) {
        let place = self.place();
        let title = self.text.with_untracked(|text| text.title.clone()).unwrap_or_else(|| place.title.clone());
        app().connection.save(WriteLog { place }, format!("{title}.log"));
    }
}

pub fn toolbar(viewer: TextViewer, moments: &[(String, When)]) -> AnyView {
    let is_log = viewer.place().is_log;
    let hides_secrets = viewer.text.part(|text| text.hides);
    view! {
        <div class="toolbar">
            {finder(viewer)}
            {flag("Wrap", viewer.scroller.is_uneven)}
            {is_log.then(|| flag("Whole lines", viewer.whole_lines))}
            {is_log.then(|| button("First error", move || viewer.first_error()))}
            {button("End", move || viewer.go_to_end())}
            {(!moments.is_empty()).then(|| moment_picker(viewer, moments))}
            {button("Pin lines", move || viewer.pin_marked())}
            {is_log.then(|| button("Save", move || viewer.save()))}
            <Show when=move || hides_secrets.get() == Some(true)>{flag("Reveal Secret values", viewer.reveal)}</Show>
        </div>
    }
    .into_any()
}

fn finder(viewer: TextViewer) -> AnyView {
    let matches = viewer.text.part(|text| text.matches);
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if event.shift_key() => viewer.previous_match(),
        "Enter" => viewer.next_match(),
        _ => {}
    };
    view! {
        <input
            type="search"
            placeholder="Find text or /regex/"
            aria-label="Find in this text"
            spellcheck="false"
            on:input=move |event: Event| viewer.find(event_target_value(&event))
            on:keydown=on_key
        />
        <Show when=move || !viewer.pattern.read().is_empty()>
            <span class="quiet" role="status">
                {move || matches.get().map(|count| words::count(count, "line"))}
            </span>
            {button("Previous", move || viewer.previous_match())}
            {button("Next", move || viewer.next_match())}
            {switch("Only matches", move || viewer.only_matches.get(), move || viewer.toggle_only_matches())}
        </Show>
    }
    .into_any()
}

fn moment_picker(viewer: TextViewer, moments: &[(String, When)]) -> AnyView {
    let mut options = vec![SelectOption::new("", "Go to an event…")];
    for (reason, when) in moments {
        options.push(SelectOption::new(when.at.to_string(), format!("{reason}, {}", time_text(*when))));
    }
    select("Go to an event's time", options, Signal::stored(String::new()), move |chosen| {
        if let Ok(at) = chosen.parse() {
            viewer.seek(SeekTarget::Time(at), Some("No line of this log is that late."));
        }
    })
}
