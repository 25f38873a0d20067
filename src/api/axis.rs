//! The time axis. Long gaps between sources are cut out of it, so a position is not simply a time.

use serde::{Deserialize, Serialize};

use crate::model::time::{MINUTE, Time};

/// The share of the axis that a break takes.
const BREAK: f64 = 0.04;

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
        let longest_gap = spans.iter().map(|(start, end)| end - start).fold(0, Time::saturating_add).max(10 * MINUTE);
        let mut axis = Self::default();
        for (start, end) in spans {
            match axis.stretches.last_mut() {
                Some(last) if start - last.1 <= longest_gap && (last.1 > 0) == (end > 0) => last.1 = last.1.max(end),
                _ => axis.stretches.push((start, end)),
            }
        }
        axis.captures = axis.stretches.iter().map(|stretch| stretch.1).collect();
        for (start, end) in &mut axis.stretches {
            let margin = ((*end - *start) / 40).max((MINUTE - (*end - *start)) / 2);
            (*start, *end) = (*start - margin, *end + margin);
        }
        axis
    }

    /// The corners of the line that maps times to positions from 0 to 1, and the length of a millisecond on it.
    fn corners(&self) -> (Vec<(f64, f64)>, f64) {
        let total: f64 = self.stretches.iter().map(|(start, end)| (end - start) as f64).sum();
        let gap = BREAK.min(0.5 / self.stretches.len().max(1) as f64);
        let scale = (1.0 - gap * self.stretches.len().saturating_sub(1) as f64) / total.max(1.0);
        let mut position = 0.0;
        let corners = self.stretches.iter().flat_map(|(start, end)| {
            let (from, to) = (position, position + (end - start) as f64 * scale);
            position = to + gap;
            [(*start as f64, from), (*end as f64, to)]
        });
        (corners.collect(), scale)
    }

    /// A function from times to positions, in which the view's range runs from 0 to 1.
    pub fn placer(&self, (start, end): (Time, Time)) -> impl Fn(Time) -> f64 + use<> {
        let (corners, scale) = self.corners();
        let (from, to) = (follow(&corners, scale, start as f64), follow(&corners, scale, end as f64));
        move |time| (follow(&corners, scale, time as f64) - from) / (to - from).max(f64::EPSILON)
    }

    /// The inverse of [`Self::placer`].
    pub fn timer(&self, (start, end): (Time, Time)) -> impl Fn(f64) -> Time + use<> {
        let (corners, scale) = self.corners();
        let (from, to) = (follow(&corners, scale, start as f64), follow(&corners, scale, end as f64));
        let inverse: Vec<_> = corners.into_iter().map(|(time, position)| (position, time)).collect();
        move |place| follow(&inverse, 1.0 / scale, from + place * (to - from)).round().clamp(-1e15, 1e15) as Time
    }

    pub fn whole(&self) -> (Time, Time) {
        (self.stretches.first().map_or(0, |first| first.0), self.stretches.last().map_or(MINUTE, |last| last.1))
    }

    /// The capture time that a time on the axis counts back from.
    pub fn capture(&self, time: Time) -> Time {
        let index = self.stretches.iter().position(|stretch| time <= stretch.1);
        index.and_then(|index| self.captures.get(index)).or(self.captures.last()).copied().unwrap_or(0)
    }
}

/// Follows a line through its corners, and on past its ends at `slope`.
fn follow(corners: &[(f64, f64)], slope: f64, x: f64) -> f64 {
    let next = corners.partition_point(|corner| corner.0 < x);
    match (next.checked_sub(1).and_then(|index| corners.get(index)), corners.get(next)) {
        (Some(left), Some(right)) => left.1 + (x - left.0) / (right.0 - left.0) * (right.1 - left.1),
        (Some(end), None) | (None, Some(end)) => end.1 + (x - end.0) * slope,
        (None, None) => x / MINUTE as f64,
    }
}
