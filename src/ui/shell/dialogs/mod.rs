//! The modal dialog, whatever it holds.

mod clean;
mod hand_over;
mod help;
mod jump;
mod paste;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, PointerEvent};

use crate::ui::app::{Dialog, app, close_dialog};
use crate::ui::components::controls::button;

#[component]
pub fn Dialogs() -> impl IntoView {
    move || {
        app().dialog.get().map(|dialog| match dialog {
            Dialog::Paste => modal("Paste text", view! { <paste::Paste /> }.into_any()),
            Dialog::Jump => modal("Jump to an object", view! { <jump::Jump /> }.into_any()),
            Dialog::Help => modal("Keys and filters", view! { <help::Help /> }.into_any()),
            Dialog::Clean => modal("Clean copy", view! { <clean::Clean /> }.into_any()),
            Dialog::HandOver(document) => modal("Hand over", view! { <hand_over::HandOver document /> }.into_any()),
        })
    }
}

fn modal(title: &'static str, content: AnyView) -> AnyView {
    let node = NodeRef::<html::Dialog>::new();
    Effect::new(move || {
        if let Some(dialog) = node.get() {
            let _ = dialog.show_modal();
        }
    });
    return_focus_afterwards();
    // A drag between the content and the backdrop also counts as a click on the backdrop, so both ends are watched.
    let is_on_backdrop = move |event: &PointerEvent| event.target() == node.get_untracked().map(Into::into);
    let stayed_on_backdrop = StoredValue::new(false);
    let on_press = move |event: PointerEvent| stayed_on_backdrop.set_value(is_on_backdrop(&event));
    let on_release =
        move |event: PointerEvent| stayed_on_backdrop.update_value(|stayed| *stayed &= is_on_backdrop(&event));
    let on_click = move |_| {
        if stayed_on_backdrop.try_update_value(std::mem::take) == Some(true) {
            close_dialog();
        }
    };
    // The header comes last, so that the content takes the focus. The style sheet puts it on top.
    view! {
        <dialog
            node_ref=node
            aria-label=title
            on:close=|_: Event| close_dialog()
            on:pointerdown=on_press
            on:pointerup=on_release
            on:click=on_click
        >
            <div class="dialog">
                {content}
                <header>
                    <h2>{title}</h2>
                    {button("Close", close_dialog)}
                </header>
            </div>
        </dialog>
    }
    .into_any()
}

fn return_focus_afterwards() {
    let opener = StoredValue::new_local(document().active_element().map(JsCast::unchecked_into::<HtmlElement>));
    on_cleanup(move || {
        if let Some(Some(opener)) = opener.try_get_value() {
            request_animation_frame(move || drop(opener.focus()));
        }
    });
}
