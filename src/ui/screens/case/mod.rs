//! The Case screen, which is also the one-page report: verdict, cause chain, and the pins in the order of time.

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::ui::case::{SCREEN_NAME, case_notes, pin_list, state, toolbar};
use crate::ui::components::cells::{health_class, section};
use crate::ui::components::messages::{failure, hint, nothing};

pub static SCREEN: Screen = Screen {
    name: SCREEN_NAME,
    title: "Case",
    key: "b",
    badge: Badge::None,
    filter_prompt: None,
    view: case_screen,
    on_key: no_keys,
};

const HOW_TO_PIN: &str =
    "Nothing is pinned yet. Use Pin on a finding, an event, a line of YAML or of a log, or a range of the timeline.";

fn case_screen() -> AnyView {
    let state = state();
    let diagnosis = move || {
        let page = state.page.get()?;
        let class = format!("case-verdict {}", health_class(page.health));
        let sections: Vec<AnyView> = page.sections.into_iter().map(section).collect();
        Some(view! { <p class=class>{page.verdict}</p> {sections} })
    };
    let previous_view = move || Some(state.previous_view.get()).filter(|view| view.starts_with("#/"));
    view! {
        {toolbar()}
        {failure(state.page)}
        <div class="case" tabindex="0" data-primary role="group" aria-label="Case">
            {case_notes()}
            {diagnosis}
            <h2>"Pinned evidence"</h2>
            {hint(move || state.page.with(|page| page.hint.clone()).filter(|_| !state.case.read().pins.is_empty()))}
            {move || state.case.read().pins.is_empty().then(|| nothing(HOW_TO_PIN))}
            {pin_list()}
            <a class="back" href=previous_view hidden=move || previous_view().is_none()>
                "Back to the last view"
            </a>
        </div>
    }
    .into_any()
}
