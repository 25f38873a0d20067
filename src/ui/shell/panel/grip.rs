//! The panel's left edge, which a drag or the arrow keys move.

use leptos::html::Aside;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, PointerEvent};

use crate::ui::browser;

const NARROWEST_PANEL: i32 = 340;
const NARROWEST_REST: i32 = 320;
const KEY_STEP: i32 = 40;
/// What a screen reader is told until the user has chosen a width.
const USUAL_WIDTH: i32 = 560;

/// `width` is in pixels, and `None` until the user chooses one.
#[component]
pub fn Grip(panel: NodeRef<Aside>, width: RwSignal<Option<i32>>) -> impl IntoView {
    let resize = move |wanted: i32| {
        width.set(Some(wanted.min(browser::window_width() - NARROWEST_REST).max(NARROWEST_PANEL)));
    };
    let on_key = move |event: KeyboardEvent| {
        let Some(panel) = panel.get_untracked() else { return };
        match event.key().as_str() {
            "ArrowLeft" => resize(panel.offset_width() + KEY_STEP),
            "ArrowRight" => resize(panel.offset_width() - KEY_STEP),
            _ => {}
        }
    };
    let on_move = move |event: PointerEvent| {
        if browser::is_dragging(&event) {
            resize(browser::window_width() - event.client_x());
        }
    };
    view! {
        <div
            class="grip"
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label="Width of the panel"
            aria-valuenow=move || width.get().unwrap_or(USUAL_WIDTH)
            on:keydown=on_key
            on:pointerdown=|event| browser::capture_pointer(&event)
            on:pointermove=on_move
        ></div>
    }
}
