//! Takes text that is not in a file.

use leptos::html::Textarea;
use leptos::prelude::*;

use crate::ui::app::close_dialog;
use crate::ui::intake;

#[component]
pub fn Paste() -> impl IntoView {
    let node = NodeRef::<Textarea>::new();
    let read = move |_| {
        if let Some(area) = node.get_untracked() {
            intake::add_text(&area.value());
        }
        close_dialog();
    };
    view! {
        <textarea
            node_ref=node
            aria-label="Text to read"
            rows="14"
            spellcheck="false"
            placeholder="Output of kubectl or oc, a terminal transcript, or a whole ticket"
        ></textarea>
        <p class="actions">
            <button type="button" class="primary" on:click=read>
                "Read it"
            </button>
        </p>
    }
}
