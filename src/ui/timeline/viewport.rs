//! The time range in view, and the gestures and keys that change it.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use crate::api::axis::Axis;
use crate::api::protocol::Request;
use crate::api::view::Detail;
use crate::model::time::{DAY, SECOND, Time};
use crate::ui::scroller::Scroller;
use crate::ui::{app, toast};

/// A press that moves further than this many pixels is a drag and not a click.
const DRAG_PIXELS: i32 = 4;

thread_local! {
    static SHOWN: Cell<Option<Viewport>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Viewport {
    pub axis: Memo<Axis>,
    scroller: Scroller,
    label_width: Memo<f64>,
    width: Memo<f64>,
    /// Each pointer that is down, and where it last was.
    pointers: StoredValue<Vec<(i32, i32, i32)>>,
    travelled: StoredValue<i32>,
}

pub fn set_range((from, to): (Time, Time)) {
    app().route.adjust(&[("from", &from.to_string()), ("to", &to.to_string())]);
}

pub fn fit_all() {
    app().route.set(&[("from", ""), ("to", "")]);
}

pub fn fit_selection() {
    let request = Request::Detail(untrack(|| app().route.get("sel")));
    spawn_local(async move {
        match app().dump.ask(&request).await.data::<Option<Detail>>().flatten().and_then(|detail| detail.span) {
            Some(span) => set_range(span),
            None => toast("Select something that has events first."),
        }
    });
}

/// Whether the timeline is on screen and the key is one of its own.
pub fn on_key(key: &str) -> bool {
    let Some(viewport) = SHOWN.get().filter(|viewport| !viewport.pointers.is_disposed()) else { return false };
    match key.to_ascii_lowercase().as_str() {
        "w" | "+" => viewport.zoom(0.5, 0.7),
        "s" | "-" => viewport.zoom(0.5, 1.0 / 0.7),
        "a" => viewport.show(-0.15, 0.85),
        "d" => viewport.show(0.15, 1.15),
        "f" => fit_selection(),
        "0" => fit_all(),
        _ => return false,
    }
    true
}

impl Viewport {
    pub fn new(axis: Memo<Axis>, scroller: Scroller, label_width: Memo<f64>, width: Memo<f64>) -> Self {
        let viewport = Self {
            axis,
            scroller,
            label_width,
            width,
            pointers: StoredValue::default(),
            travelled: StoredValue::default(),
        };
        SHOWN.set(Some(viewport));
        viewport
    }

    pub fn range(self) -> (Time, Time) {
        app().route.range().filter(|(from, to)| from < to).unwrap_or_else(|| self.axis.read().whole())
    }

    /// Brings into view what now lies between two places.
    fn show(self, from: f64, to: f64) {
        let time_at = untrack(|| self.axis.read().timer(self.range()));
        let (start, end) = (time_at(from), time_at(to));
        if end - start >= 2 * SECOND && (to - from <= 1.0001 || end - start < 3650 * DAY) {
            set_range((start, end));
        }
    }

    fn zoom(self, around: f64, factor: f64) {
        self.show(around - around * factor, around + (1.0 - around) * factor);
    }

    /// Where a pointer is across the tracks, from 0 to 1. It is negative over the labels.
    pub fn place(self, event: &MouseEvent) -> f64 {
        let left = self.scroller.node.get_untracked().map_or(0.0, |element| element.get_bounding_client_rect().left());
        (f64::from(event.client_x()) - left - self.label_width.get_untracked()) / self.width.get_untracked()
    }

    /// Over the labels the wheel scrolls the lanes, and over the tracks it zooms. A trackpad's pinch comes with Ctrl.
    pub fn on_wheel(self, event: &WheelEvent) {
        let place = self.place(event);
        if place < 0.0 {
            return;
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        if event.shift_key() || event.delta_x().abs() > event.delta_y().abs() {
            let shift = (event.delta_x() + event.delta_y()) * unit / self.width.get_untracked();
            self.show(shift, 1.0 + shift);
        } else {
            self.zoom(
                place,
                (event.delta_y() * unit * if event.ctrl_key() { 0.01 } else { 0.002 }).clamp(-1.0, 1.0).exp(),
            );
        }
    }

    pub fn on_press(self, event: &PointerEvent) {
        self.travelled.set_value(0);
        if (0.0..=1.0).contains(&self.place(event)) && event.button() == 0 {
            self.pointers
                .update_value(|pointers| pointers.push((event.pointer_id(), event.client_x(), event.client_y())));
        }
    }

    pub fn on_move(self, event: &PointerEvent) {
        let mut pointers = self.pointers.get_value();
        let Some(index) = pointers.iter().position(|pointer| pointer.0 == event.pointer_id()) else { return };
        if event.buttons() == 0 {
            return self.on_release(event);
        }
        let (_, x, y) =
            std::mem::replace(&mut pointers[index], (event.pointer_id(), event.client_x(), event.client_y()));
        let (across, down) = (event.client_x() - x, event.client_y() - y);
        self.travelled.update_value(|travelled| *travelled += across.abs() + down.abs());
        match (pointers.get(usize::from(index == 0)).filter(|_| pointers.len() > 1), self.scroller.node.get_untracked())
        {
            (Some((_, other, _)), _) => {
                let held = self.place(event) + f64::from(other - event.client_x()) / self.width.get_untracked();
                self.zoom(
                    held,
                    f64::from((x - other).abs().max(10)) / f64::from((event.client_x() - other).abs().max(10)),
                );
            }
            (None, Some(element)) if self.was_dragged() => {
                drop(element.set_pointer_capture(event.pointer_id()));
                element.set_scroll_top(element.scroll_top() - down);
                let shift = -f64::from(across) / self.width.get_untracked();
                self.show(shift, 1.0 + shift);
            }
            _ => {}
        }
        self.pointers.set_value(pointers);
    }

    pub fn on_release(self, event: &PointerEvent) {
        self.pointers.update_value(|pointers| pointers.retain(|pointer| pointer.0 != event.pointer_id()));
    }

    pub fn was_dragged(self) -> bool {
        self.travelled.get_value() > DRAG_PIXELS
    }
}
