//! Takes text that is not in a file.

use leptos::html::Textarea;
use leptos::prelude::*;

use crate::ui::app::close_dialog;
use crate::ui::intake;

#[component]
pub fn Paste() -> impl IntoView {
    let node = NodeRef::<Textarea>::new();
    let read = move |_| {
        if let Some(text) = node.get_untracked().map(|area| area.value()).filter(|text| !text.trim().is_empty()) {
            intake::add_text(&text);
        }
        close_dialog();
    };
    view! {
        <textarea
            node_ref=node
            aria-label="Text to read"
            prop:value=intake::take_pasted()
            rows="14"
            spellcheck="false"
            placeholder="Output of kubectl or oc, a few lines of it, an error message, a log, or a whole ticket"
        ></textarea>
        <p class="actions">
            <button type="button" class="primary" on:click=read>
                "Read it"
            </button>
        </p>
    }
}
