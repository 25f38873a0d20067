//! The tooltip of a bar or a mark.

use leptos::prelude::*;
use web_sys::PointerEvent;

use crate::api::view::When;
use crate::ui::browser;
use crate::ui::components::times::time_text;

/// From the pointer, in pixels.
const DISTANCE_ACROSS: i32 = 12;
const DISTANCE_DOWN: i32 = 14;

#[derive(Clone)]
struct Content {
    x: i32,
    y: i32,
    when: When,
    text: String,
}

#[derive(Clone, Copy, Default)]
pub struct Tip(RwSignal<Option<Content>>);

impl Tip {
    pub fn show(self, event: &PointerEvent, when: When, text: &str) {
        self.0.set(Some(Content { x: event.client_x(), y: event.client_y(), when, text: text.into() }));
    }

    /// The pointer also leaves an element that is removed with the whole screen.
    pub fn hide(self) {
        self.0.try_set(None);
    }

    pub fn view(self) -> Option<AnyView> {
        let Content { x, y, when, text } = self.0.get()?;
        let window_width = browser::window_width();
        let side = if x > window_width / 2 {
            format!("right: {}px", window_width - x + DISTANCE_ACROSS)
        } else {
            format!("left: {}px", x + DISTANCE_ACROSS)
        };
        let tip = view! {
            <div class="tip" role="tooltip" style=format!("{side}; top: {}px", y + DISTANCE_DOWN)>
                <span class="quiet time">{time_text(when)}</span>
                "\n"
                {text}
            </div>
        };
        Some(tip.into_any())
    }
}
