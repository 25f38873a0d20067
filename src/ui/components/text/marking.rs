//! Marking lines of a text, by pointer or by key, and pinning them.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::TextViewer;
use crate::api::view::PinTarget;
use crate::ui::{browser, case};

impl TextViewer {
    pub(super) fn marked(self) -> Option<RangeInclusive<usize>> {
        let current = self.current.get()?;
        let other_end = self.marked_from.get().unwrap_or(current);
        Some(current.min(other_end)..=current.max(other_end))
    }

    /// Must precede a move of the cursor. With Shift, the rows that it passes are marked.
    pub(super) fn prepare_move(self, with_shift: bool) {
        let from = self.marked_from.get_untracked().or(self.current.get_untracked());
        self.marked_from.set(from.filter(|_| with_shift));
    }

    /// The marked rows where this one is among them, and else itself.
    pub(super) fn pin_target(self, row: usize) -> PinTarget {
        let rows = untrack(|| self.marked()).filter(|rows| rows.contains(&row)).unwrap_or(row..=row);
        PinTarget::Rows { query: self.query.get_untracked(), first: *rows.start(), last: *rows.end() }
    }

    fn cursor_row(self) -> usize {
        untrack(|| self.current.get().unwrap_or_else(|| self.scroller.first_in_view()))
    }

    pub(super) fn pin_marked(self) {
        case::pin(self.pin_target(self.cursor_row()));
    }

    /// The arrows alone are left to scroll.
    pub(super) fn on_key(self, event: &KeyboardEvent) {
        let key = match event.key().as_str() {
            _ if browser::has_modifier(event) || case::follows_go() => return,
            "p" => {
                event.prevent_default();
                return self.pin_marked();
            }
            "j" | "J" => "j",
            "k" | "K" => "k",
            "ArrowDown" if event.shift_key() => "j",
            "ArrowUp" if event.shift_key() => "k",
            _ => return,
        };
        event.prevent_default();
        self.current.set(Some(self.cursor_row()));
        self.prepare_move(event.shift_key());
        self.scroller.move_cursor(self.current, key);
    }
}
