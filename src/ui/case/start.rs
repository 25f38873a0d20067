//! Cases on the start screen: the one that waits for its dump, and those that the browser keeps.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::keeping::{self, Listed};
use super::pins::link_button;
use super::{case_notes, pin_list, state, toolbar};
use crate::model::words;
use crate::ui::components::controls::button;
use crate::ui::components::times::time_in_sentence;

#[component]
pub fn StartScreen() -> impl IntoView {
    let state = state();
    let kept = RwSignal::new_local(Vec::new());
    Effect::new(move || {
        state.kept_changes.track();
        spawn_local(async move {
            kept.try_set(keeping::listed().await);
        });
    });
    let is_waiting = Memo::new(move |_| !state.case.read().is_empty());
    view! {
        {move || is_waiting.get().then(|| untrack(waiting_case))}
        <section class="kept" hidden=move || kept.read().is_empty()>
            <h2>"Kept cases"</h2>
            <ul>{move || kept.read().iter().map(kept_case).collect_view()}</ul>
        </section>
    }
}

fn waiting_case() -> AnyView {
    let dump = state().case.read().dump.clone();
    let name = if dump.is_empty() { dump } else { format!(", {dump}") };
    view! {
        <section class="case waiting">
            <h2>{format!("This case waits for its dump{name}. Drop it on this page, packed in any way.")}</h2>
            {toolbar()}
            {case_notes()}
            {pin_list()}
        </section>
    }
    .into_any()
}

fn kept_case(kept: &Listed) -> AnyView {
    let id = StoredValue::new(kept.id());
    let reopen = move || spawn_local(keeping::reopen(id.get_value()));
    let lack = if kept.has_dump() { "" } else { ", without its dump" };
    let size = words::bytes(kept.bytes() as u64);
    view! {
        <li>
            {link_button(kept.title(), Box::new(reopen))}
            <span class="quiet">{format!("{size}{lack}, saved {}", time_in_sentence(kept.saved() as i64, None))}</span>
            {button("Open", reopen)}
            {button("Delete", move || keeping::delete(&id.get_value()))}
        </li>
    }
    .into_any()
}
