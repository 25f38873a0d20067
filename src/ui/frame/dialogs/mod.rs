//! The modal dialog, and the simplest of its contents.

mod help;
mod jump;
mod share;

use leptos::prelude::*;

use crate::ui::{Dialog, app, files, parts};

fn close() {
    app().dialog.set(None);
}

#[component]
pub fn Dialogs() -> impl IntoView {
    move || {
        let (title, content) = match app().dialog.get()? {
            Dialog::Paste => ("Paste text", paste()),
            Dialog::Jump => ("Jump to an object", jump::jump()),
            Dialog::Help => ("Keys and filters", help::help()),
            Dialog::Share(what) => ("Hand over", share::share(what)),
        };
        let node = NodeRef::<leptos::html::Dialog>::new();
        let opener = document().active_element().map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>);
        Effect::new(move || node.get().iter().for_each(|dialog| drop(dialog.show_modal())));
        let opener = StoredValue::new_local(opener);
        on_cleanup(move || {
            opener
                .try_get_value()
                .flatten()
                .into_iter()
                .for_each(|opener| request_animation_frame(move || drop(opener.focus())))
        });
        Some(view! {
            <dialog
                node_ref=node
                aria-label=title
                on:close=|_: web_sys::Event| close()
                on:click=move |event| {
                    if event.target() == node.get_untracked().map(Into::into) {
                        close()
                    }
                }
            >
                <div class="dialog">
                    {content}<header>
                        <h2>{title}</h2>
                        {parts::button("Close", close)}
                    </header>
                </div>
            </dialog>
        })
    }
}

fn paste() -> AnyView {
    let node = NodeRef::<leptos::html::Textarea>::new();
    let open = move |_| {
        node.get_untracked().iter().for_each(|area| files::add_text(&area.value()));
        close();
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
            <button type="button" class="primary" on:click=open>
                "Read it"
            </button>
        </p>
    }
    .into_any()
}
