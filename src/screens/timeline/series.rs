//! Events in the order of time, so that those of any slice of the view can be looked up.

use crate::api::axis::Axis;
use crate::api::view::Bin;
use crate::link::{Event, EventId};
use crate::model::time::Time;
use crate::query::Analysis;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// The event's last time.
    pub at: Time,
    pub event: EventId,
}

#[derive(Default)]
pub struct Series {
    normal: Vec<Point>,
    /// Warnings that are over, and those that still count.
    over: Vec<Point>,
    active: Vec<Point>,
}

/// The part of a series that lies in one stretch of time.
#[derive(Clone, Copy, Default)]
pub struct Slice<'a> {
    pub normal: &'a [Point],
    pub over: &'a [Point],
    pub active: &'a [Point],
}

impl Series {
    pub fn new<'a>(analysis: &Analysis, events: impl Iterator<Item = &'a Event>) -> Self {
        let mut series = Self::default();
        for event in events {
            let Some(last) = event.last else { continue };
            let point = Point { at: last.middle(), event: event.id };
            if !event.warning {
                series.normal.push(point);
            } else if analysis.event_health(event).is_bad() {
                series.active.push(point);
            } else {
                series.over.push(point);
            }
        }
        series.normal.sort();
        series.over.sort();
        series.active.sort();
        series
    }

    pub fn whole(&self) -> Slice<'_> {
        Slice { normal: &self.normal, over: &self.over, active: &self.active }
    }

    /// Cuts a range of the axis into `count` slices of equal width.
    pub fn slices<'a>(
        &'a self,
        axis: &Axis,
        range: (Time, Time),
        count: usize,
    ) -> impl Iterator<Item = Slice<'a>> + use<'a> {
        let time_at = axis.timer(range);
        (0..count).map(move |index| {
            self.between(time_at(index as f64 / count as f64), time_at((index + 1) as f64 / count as f64))
        })
    }

    pub fn between(&self, start: Time, end: Time) -> Slice<'_> {
        let end = end.max(start);
        Slice {
            normal: between(&self.normal, start, end),
            over: between(&self.over, start, end),
            active: between(&self.active, start, end),
        }
    }
}

fn between(points: &[Point], start: Time, end: Time) -> &[Point] {
    &points[points.partition_point(|point| point.at < start)..points.partition_point(|point| point.at < end)]
}

impl<'a> Slice<'a> {
    pub fn worst_first(self) -> [&'a [Point]; 3] {
        [self.active, self.over, self.normal]
    }

    pub fn count(self) -> usize {
        self.normal.len() + self.over.len() + self.active.len()
    }

    pub fn first_time(self) -> Option<Time> {
        self.worst_first().into_iter().filter_map(|points| Some(points.first()?.at)).min()
    }

    pub fn bin(self) -> Bin {
        Bin { normal: self.normal.len() as u32, over: self.over.len() as u32, active: self.active.len() as u32 }
    }
}
