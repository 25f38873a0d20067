//! The ticks above the lanes, and the breaks where a gap is cut out of the axis.

use std::ops::Range;

use leptos::prelude::*;

use super::percent;
use crate::api::axis::Axis;
use crate::model::time::{self, DAY, HOUR, MINUTE, SECOND, Time};
use crate::ui::components::times::{date_text, is_relative, zone_offset};

/// The times between ticks, as a unit and its multiples.
const STEPS: [(Time, &[Time]); 4] =
    [(SECOND, &[1, 2, 5, 10, 30]), (MINUTE, &[1, 2, 5, 10, 30]), (HOUR, &[1, 3, 6, 12]), (DAY, &[1, 7, 30, 120, 730])];
/// Beyond the table a step is as long as it must be, but never so long that a sum of times overflows.
const LONGEST_STEP: Time = 1 << 55;
const LEAST_TICK_PIXELS: f64 = 84.0;
const CHARACTER_PIXELS: f64 = 7.0;
/// From this step on, a label tells the day too.
const STEP_WITH_DAY: Time = 3 * HOUR;

// The parts of `2026-12-25 11:58:57`.
const DATE: Range<usize> = 0..10;
const DAY_AND_MINUTE: Range<usize> = 5..16;
const TO_THE_MINUTE: Range<usize> = 11..16;
const TO_THE_SECOND: Range<usize> = 11..19;

/// The part in view of one stretch of the axis.
struct Section {
    from: Time,
    to: Time,
    capture: Time,
    step: Time,
    /// Whether other stretches are on the axis, so that its day cannot be taken for granted.
    has_neighbours: bool,
}

pub fn ruler(axis: &Axis, range: (Time, Time), width: f64) -> AnyView {
    let position = axis.placer(range);
    let (view_start, view_end) = range;
    let mut marks = Vec::new();
    for (index, (&(start, end), &capture)) in axis.stretches.iter().zip(&axis.captures).enumerate() {
        let next = axis.stretches.get(index + 1);
        let pixels_a_second = (position(start + SECOND) - position(start)) * width;
        let section = Section {
            from: if index == 0 { view_start } else { start.max(view_start) },
            to: if next.is_none() { view_end } else { end.min(view_end) },
            capture,
            step: step(pixels_a_second),
            has_neighbours: axis.stretches.len() > 1,
        };
        for (at, label) in section.ticks() {
            // A label that would run past the edge or into a break is left off.
            let room = (position(section.to) - position(at)) * width;
            let fits = room > label.chars().count() as f64 * CHARACTER_PIXELS;
            marks.push(mark("tick", format!("left: {}", percent(position(at))), fits.then_some(label)));
        }
        if let Some(&(next_start, _)) = next.filter(|(next_start, _)| end < view_end && *next_start > view_start) {
            let style = format!("left: {}; right: {}", percent(position(end)), percent(1.0 - position(next_start)));
            marks.push(mark("break", style, None));
        }
    }
    view! {
        <div class="ruler" aria-hidden="true">
            {marks}
        </div>
    }
    .into_any()
}

fn mark(class: &'static str, style: String, label: Option<String>) -> impl IntoView {
    view! {
        <span class=class style=style>
            {label}
        </span>
    }
}

/// The shortest that leaves room for a label.
fn step(pixels_a_second: f64) -> Time {
    let least = LEAST_TICK_PIXELS / pixels_a_second.max(f64::EPSILON) * SECOND as f64;
    let mut steps = STEPS.iter().flat_map(|(unit, multiples)| multiples.iter().map(move |multiple| multiple * unit));
    steps.find(|step| *step as f64 >= least).unwrap_or((least as Time).min(LONGEST_STEP))
}

impl Section {
    /// Each time with its label.
    fn ticks(&self) -> Vec<(Time, String)> {
        let counts_back = is_relative(self.capture);
        let origin = if counts_back { self.capture } else { -zone_offset(self.from) };
        let last = if counts_back { self.to.min(self.capture) } else { self.to };
        let mut ticks = Vec::new();
        let mut at = self.from + (origin - self.from).rem_euclid(self.step);
        while at <= last {
            let label = if counts_back { self.label_before_capture(at) } else { self.dated_label(at, ticks.len()) };
            ticks.push((at, label));
            at += self.step;
        }
        ticks
    }

    fn label_before_capture(&self, at: Time) -> String {
        if at == self.capture { "capture".into() } else { format!("−{}", time::age(self.capture - at)) }
    }

    fn dated_label(&self, at: Time, earlier_ticks: usize) -> String {
        let part = if self.step >= DAY {
            DATE
        } else if self.step >= STEP_WITH_DAY || (earlier_ticks == 0 && self.has_neighbours) {
            DAY_AND_MINUTE
        } else if self.step >= MINUTE {
            TO_THE_MINUTE
        } else {
            TO_THE_SECOND
        };
        date_text(at).get(part).unwrap_or_default().into()
    }
}
