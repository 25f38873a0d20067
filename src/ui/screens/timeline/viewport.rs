//! The time range in view, and the keys that change it. A position runs from 0 to 1 across the tracks.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::MouseEvent;

use crate::api::axis::Axis;
use crate::api::questions::GetDetail;
use crate::model::time::{DAY, SECOND, Time};
use crate::ui::app::{app, toast};
use crate::ui::components::scroller::Scroller;

const SHORTEST_RANGE: Time = 2 * SECOND;
const LONGEST_RANGE: Time = 3650 * DAY;
const MIDDLE: f64 = 0.5;
/// What one press of a key keeps of the range, and the share by which one moves it.
const KEY_ZOOM: f64 = 0.7;
const KEY_PAN: f64 = 0.15;

thread_local! {
    static KEY_TAKER: Cell<Option<Viewport>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Viewport {
    pub axis: Memo<Axis>,
    pub scroller: Scroller,
    pub label_width: Memo<f64>,
    pub track_width: Memo<f64>,
}

impl Viewport {
    /// Until its component is gone.
    pub fn take_keys(self) {
        KEY_TAKER.set(Some(self));
    }

    pub fn range(self) -> (Time, Time) {
        match app().router.with(|route| route.range) {
            Some((from, to)) if from < to => (from, to),
            _ => self.axis.read().whole(),
        }
    }

    /// The times that now lie at two positions.
    fn range_between(self, from: f64, to: f64) -> (Time, Time) {
        let time_at = untrack(|| self.axis.read().timer(self.range()));
        (time_at(from), time_at(to))
    }

    pub fn pan(self, share: f64) {
        let (start, end) = self.range_between(share, 1.0 + share);
        if end - start >= SHORTEST_RANGE {
            set_range((start, end));
        }
    }

    /// Multiplies the length of the range, and keeps one position still.
    pub fn zoom(self, still: f64, factor: f64) {
        let (start, end) = self.range_between(still - still * factor, still + (1.0 - still) * factor);
        let is_too_long = factor > 1.0 && end - start >= LONGEST_RANGE;
        if end - start >= SHORTEST_RANGE && !is_too_long {
            set_range((start, end));
        }
    }

    /// Negative over the labels.
    pub fn track_fraction_at(self, event: &MouseEvent) -> f64 {
        let left = self.scroller.node.get_untracked().map_or(0.0, |element| element.get_bounding_client_rect().left());
        self.fraction_of_width(f64::from(event.client_x()) - left - self.label_width.get_untracked())
    }

    /// How much of the tracks' width a distance is.
    pub fn fraction_of_width(self, pixels: f64) -> f64 {
        pixels / self.track_width.get_untracked()
    }
}

pub fn set_range(range: (Time, Time)) {
    app().router.adjust(|route| route.range = Some(range));
}

pub fn fit_all() {
    app().router.go(|route| route.range = None);
}

pub fn fit_selection() {
    let question = || app().router.with_untracked(|route| GetDetail { key: route.selection.clone() });
    let asked = question();
    spawn_local(async move {
        let reply = app().connection.ask(&asked).await;
        if asked != question() {
            return;
        }
        match reply.map(|detail| detail?.span) {
            Ok(Some(span)) => set_range(span),
            Ok(None) => toast("Select something that has events first."),
            Err(unanswered) => toast(unanswered.sentence()),
        }
    });
}

pub fn on_key(key: &str) -> bool {
    let Some(viewport) = KEY_TAKER.get().filter(|viewport| !viewport.scroller.size.is_disposed()) else { return false };
    match key.to_ascii_lowercase().as_str() {
        "w" | "+" => viewport.zoom(MIDDLE, KEY_ZOOM),
        "s" | "-" => viewport.zoom(MIDDLE, 1.0 / KEY_ZOOM),
        "a" => viewport.pan(-KEY_PAN),
        "d" => viewport.pan(KEY_PAN),
        "f" => fit_selection(),
        "0" => fit_all(),
        _ => return false,
    }
    true
}
