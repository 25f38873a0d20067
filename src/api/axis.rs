//! The time axis. Long gaps between sources are cut out of it, so a position is not simply a time.

use serde::{Deserialize, Serialize};

use crate::model::time::{MINUTE, Time};

/// The share of the axis that one break takes, and that all breaks together may take.
const BREAK_SHARE: f64 = 0.04;
const ALL_BREAKS_SHARE: f64 = 0.5;

/// A gap up to this long is never cut out.
const SHORT_GAP: Time = 10 * MINUTE;

/// A stretch gets a margin on each side that fits into it this many times, or more to reach the least length.
const MARGINS_IN_A_STRETCH: Time = 40;
const LEAST_STRETCH: Time = MINUTE;

/// Some 30,000 years, which keeps the sums of a view that is dragged or zoomed far out from overflowing.
const FARTHEST_TIME: f64 = 1e15;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The stretches that hold data, in order. One that ends near 0 counts back from an undated capture.
    pub stretches: Vec<(Time, Time)>,
    /// The capture time of each stretch.
    pub captures: Vec<Time>,
}

impl Axis {
    /// Joins the spans of sources, unless the gap between them is longer than all of them together.
    pub fn new(mut spans: Vec<(Time, Time)>) -> Self {
        spans.sort();
        let longest_gap = spans.iter().map(|(start, end)| end - start).fold(0, Time::saturating_add).max(SHORT_GAP);
        let is_dated = |end: Time| end > 0;
        let mut joined: Vec<(Time, Time)> = Vec::new();
        for (start, end) in spans {
            match joined.last_mut() {
                Some((_, last_end)) if start - *last_end <= longest_gap && is_dated(*last_end) == is_dated(end) => {
                    *last_end = end.max(*last_end);
                }
                _ => joined.push((start, end)),
            }
        }
        let captures = joined.iter().map(|(_, end)| *end).collect();
        Self { stretches: joined.into_iter().map(with_margins).collect(), captures }
    }

    /// A function from times to positions, in which the view's range runs from 0 to 1.
    pub fn placer(&self, (start, end): (Time, Time)) -> impl Fn(Time) -> f64 + use<> {
        let line = self.line();
        let left = line.at(start as f64);
        let width = (line.at(end as f64) - left).max(f64::EPSILON);
        move |time| (line.at(time as f64) - left) / width
    }

    /// The inverse of [`Self::placer`].
    pub fn timer(&self, (start, end): (Time, Time)) -> impl Fn(f64) -> Time + use<> {
        let line = self.line();
        let left = line.at(start as f64);
        let width = line.at(end as f64) - left;
        let inverse = line.inverse();
        move |position| inverse.at(left + position * width).round().clamp(-FARTHEST_TIME, FARTHEST_TIME) as Time
    }

    pub fn whole(&self) -> (Time, Time) {
        match (self.stretches.first(), self.stretches.last()) {
            (Some((start, _)), Some((_, end))) => (*start, *end),
            _ => (0, LEAST_STRETCH),
        }
    }

    /// The capture time that a time on the axis counts back from.
    pub fn capture(&self, time: Time) -> Time {
        let stretch = self.stretches.iter().position(|(_, end)| time <= *end);
        stretch.and_then(|stretch| self.captures.get(stretch)).or(self.captures.last()).copied().unwrap_or(0)
    }

    /// The line that maps the times of the whole axis to positions from 0 to 1.
    fn line(&self) -> Polyline {
        if self.stretches.is_empty() {
            return Polyline { corners: Vec::new(), slope: 1.0 / LEAST_STRETCH as f64 };
        }
        let count = self.stretches.len() as f64;
        let total: f64 = self.stretches.iter().map(|(start, end)| (end - start) as f64).sum();
        let gap = BREAK_SHARE.min(ALL_BREAKS_SHARE / count);
        let slope = (1.0 - gap * (count - 1.0)) / total.max(1.0);
        let mut corners = Vec::new();
        let mut position = 0.0;
        for &(start, end) in &self.stretches {
            corners.push(Corner { x: start as f64, y: position });
            position += (end - start) as f64 * slope;
            corners.push(Corner { x: end as f64, y: position });
            position += gap;
        }
        Polyline { corners, slope }
    }
}

fn with_margins((start, end): (Time, Time)) -> (Time, Time) {
    let length = end - start;
    let margin = (length / MARGINS_IN_A_STRETCH).max((LEAST_STRETCH - length) / 2);
    (start - margin, end + margin)
}

struct Corner {
    x: f64,
    y: f64,
}

/// A rising line through its corners, which goes on past its ends at `slope`.
struct Polyline {
    corners: Vec<Corner>,
    slope: f64,
}

impl Polyline {
    fn at(&self, x: f64) -> f64 {
        let (before, after) = self.corners.split_at(self.corners.partition_point(|corner| corner.x < x));
        match (before.last(), after.first()) {
            (Some(left), Some(right)) => left.y + (x - left.x) / (right.x - left.x) * (right.y - left.y),
            (Some(end), None) | (None, Some(end)) => end.y + (x - end.x) * self.slope,
            (None, None) => x * self.slope,
        }
    }

    fn inverse(self) -> Self {
        let corners = self.corners.into_iter().map(|corner| Corner { x: corner.y, y: corner.x }).collect();
        Self { corners, slope: 1.0 / self.slope }
    }
}
