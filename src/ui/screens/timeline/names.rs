//! The width of the column of names, which a drag or the arrow keys change.

use std::cell::Cell;

use leptos::prelude::*;
use web_sys::{KeyboardEvent, PointerEvent};

use crate::ui::browser;
use crate::ui::components::scroller::Scroller;

/// Its share of the timeline until the user chooses, and the most that this gives in pixels.
const USUAL_SHARE: f64 = 0.34;
const USUAL_WIDEST: f64 = 520.0;
const NARROWEST: f64 = 150.0;
const NARROWEST_REST: f64 = 160.0;
const KEY_STEP: f64 = 40.0;

thread_local! {
    /// It outlasts the screen.
    static LAST_CHOSEN: Cell<Option<f64>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub struct NameColumn {
    pub width: Memo<f64>,
    chosen: RwSignal<Option<f64>>,
    scroller: Scroller,
}

impl NameColumn {
    pub fn new(scroller: Scroller) -> Self {
        let chosen = RwSignal::new(LAST_CHOSEN.get());
        let width = Memo::new(move |_| {
            let room = scroller.size.get().width;
            let wanted = chosen.get().unwrap_or((room * USUAL_SHARE).min(USUAL_WIDEST));
            wanted.min(room - NARROWEST_REST).max(NARROWEST).round()
        });
        Self { width, chosen, scroller }
    }

    fn choose(self, width: Option<f64>) {
        LAST_CHOSEN.set(width);
        self.chosen.set(width);
    }

    pub fn grip(self) -> AnyView {
        let on_key = move |event: KeyboardEvent| match event.key().as_str() {
            "ArrowLeft" => self.choose(Some(self.width.get_untracked() - KEY_STEP)),
            "ArrowRight" => self.choose(Some(self.width.get_untracked() + KEY_STEP)),
            _ => {}
        };
        let on_move = move |event: PointerEvent| {
            if let Some(lanes) = self.scroller.node.get_untracked().filter(|_| browser::is_dragging(&event)) {
                self.choose(Some(f64::from(event.client_x()) - lanes.get_bounding_client_rect().left()));
            }
        };
        view! {
            <div
                class="names-grip"
                role="separator"
                tabindex="0"
                aria-orientation="vertical"
                aria-label="Width of the name column"
                aria-valuenow=move || self.width.get() as i32
                on:keydown=on_key
                on:pointerdown=|event| browser::capture_pointer(&event)
                on:pointermove=on_move
                on:dblclick=move |_| self.choose(None)
            ></div>
        }
        .into_any()
    }
}
