//! The wheel, drags and pinches over the lanes.

use leptos::prelude::*;
use web_sys::{PointerEvent, WheelEvent};

use super::viewport::Viewport;

/// A press that moves further than this is a drag and not a click.
const DRAG_PIXELS: i32 = 4;
/// For a wheel that counts in lines.
const LINE_PIXELS: f64 = 30.0;
/// As a logarithm of the factor.
const LARGEST_ZOOM_STEP: f64 = 1.0;
/// By how much a pixel of the wheel zooms, as a natural logarithm.
const WHEEL_ZOOM: f64 = 0.002;
const TRACKPAD_PINCH_ZOOM: f64 = 0.01;
/// Fingers closer than this would zoom wildly.
const CLOSEST_FINGERS_PIXELS: i32 = 10;
const MAIN_BUTTON: i16 = 0;

#[derive(Clone, Copy)]
struct Pointer {
    id: i32,
    x: i32,
    y: i32,
}

impl Pointer {
    fn of(event: &PointerEvent) -> Self {
        Self { id: event.pointer_id(), x: event.client_x(), y: event.client_y() }
    }
}

#[derive(Clone, Copy)]
pub struct Gestures {
    viewport: Viewport,
    /// Each pointer that is down, where it last was.
    pointers: StoredValue<Vec<Pointer>>,
    /// In pixels, since the last press.
    travelled: StoredValue<i32>,
}

impl Gestures {
    pub fn new(viewport: Viewport) -> Self {
        Self { viewport, pointers: StoredValue::default(), travelled: StoredValue::default() }
    }

    pub fn was_drag(self) -> bool {
        self.travelled.get_value() > DRAG_PIXELS
    }

    /// Over the labels the wheel scrolls the lanes, and over the tracks it zooms.
    pub fn on_wheel(self, event: &WheelEvent) {
        let position = self.viewport.track_fraction_at(event);
        if position < 0.0 {
            return;
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { LINE_PIXELS };
        let across = event.delta_x() * unit;
        let down = event.delta_y() * unit;
        if event.shift_key() || across.abs() > down.abs() {
            let pixels = if across.abs() > down.abs() { across } else { down };
            self.viewport.pan(self.viewport.fraction_of_width(pixels));
        } else {
            // A trackpad's pinch comes as the wheel with Ctrl.
            let rate = if event.ctrl_key() { TRACKPAD_PINCH_ZOOM } else { WHEEL_ZOOM };
            self.viewport.zoom(position, (down * rate).clamp(-LARGEST_ZOOM_STEP, LARGEST_ZOOM_STEP).exp());
        }
    }

    pub fn on_press(self, event: &PointerEvent) {
        self.travelled.set_value(0);
        if event.button() == MAIN_BUTTON && (0.0..=1.0).contains(&self.viewport.track_fraction_at(event)) {
            self.pointers.write_value().push(Pointer::of(event));
        }
    }

    pub fn on_release(self, event: &PointerEvent) {
        self.pointers.write_value().retain(|pointer| pointer.id != event.pointer_id());
    }

    pub fn on_move(self, event: &PointerEvent) {
        if event.buttons() == 0 {
            return self.on_release(event);
        }
        let now = Pointer::of(event);
        let Some(before) = self.replace_pointer(now) else { return };
        *self.travelled.write_value() += (now.x - before.x).abs() + (now.y - before.y).abs();
        let other = self.pointers.read_value().iter().find(|pointer| pointer.id != now.id).copied();
        match other {
            Some(other) => self.pinch(event, before, other),
            None if self.was_drag() => self.drag(before, now),
            None => {}
        }
    }

    /// Gives where it was before, if it is down.
    fn replace_pointer(self, now: Pointer) -> Option<Pointer> {
        let mut pointers = self.pointers.write_value();
        let known = pointers.iter_mut().find(|pointer| pointer.id == now.id)?;
        Some(std::mem::replace(known, now))
    }

    /// The time under the other finger stays there.
    fn pinch(self, event: &PointerEvent, before: Pointer, other: Pointer) {
        let distance = |x: i32| f64::from((x - other.x).abs().max(CLOSEST_FINGERS_PIXELS));
        let anchor = self.viewport.track_fraction_at(event)
            + self.viewport.fraction_of_width(f64::from(other.x - event.client_x()));
        self.viewport.zoom(anchor, distance(before.x) / distance(event.client_x()));
    }

    fn drag(self, before: Pointer, now: Pointer) {
        let Some(lanes) = self.viewport.scroller.node.get_untracked() else { return };
        // Only now, since a captured pointer clicks on no lane.
        let _ = lanes.set_pointer_capture(now.id);
        lanes.set_scroll_top(lanes.scroll_top() + before.y - now.y);
        self.viewport.pan(self.viewport.fraction_of_width(f64::from(before.x - now.x)));
    }
}
