//! The stretches of time that a dump's timeline covers.

use rustc_hash::FxHashMap;

use crate::api::axis::Axis;
use crate::kinds;
use crate::link::Dump;
use crate::model::time::{HOUR, Moment, Time};

/// How far the start of a repeated event may at least widen its cluster's span.
const LEAST_REACH: Time = HOUR;

/// Times that can share a span: those of one cluster, with dates apart from ages that no date anchors.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scale {
    cluster: usize,
    is_dated: bool,
}

impl Scale {
    fn of(dump: &Dump, moment: Moment, file: usize) -> Self {
        Self { cluster: dump.cluster_of(file), is_dated: moment.is_dated() }
    }
}

#[derive(Default)]
struct Spans(FxHashMap<Scale, (Time, Time)>);

impl Spans {
    /// Widens a span to hold a moment and the capture of its file.
    fn include(&mut self, dump: &Dump, moment: Moment, file: usize) {
        let capture = dump.clocks[file].capture.filter(|_| moment.is_dated()).map_or(0, |capture| capture.at);
        let latest = capture.max(moment.at);
        let (start, end) = self.0.entry(Scale::of(dump, moment, file)).or_insert((moment.at, latest));
        *start = moment.earliest().min(*start);
        *end = latest.max(*end);
    }
}

/// Each cluster spans its events, or without any the starts of its pods or the last changes of its operators, up to its capture.
pub fn of(dump: &Dump) -> Axis {
    let mut spans = Spans::default();
    for event in &dump.events {
        if let Some(last) = event.last {
            spans.include(dump, last, event.file());
        }
    }

    // One event that has repeated for weeks would squeeze all the others into a corner.
    let earliest_starts: FxHashMap<Scale, Time> =
        spans.0.iter().map(|(scale, (start, end))| (*scale, start - (end - start).max(LEAST_REACH))).collect();
    for event in &dump.events {
        let Some(first) = event.first else { continue };
        if earliest_starts.get(&Scale::of(dump, first, event.file())).is_some_and(|earliest| first.at >= *earliest) {
            spans.include(dump, first, event.file());
        }
    }

    for pod in dump.all(kinds::POD) {
        let cluster = dump.cluster_of(pod.file);
        let has_events =
            [true, false].into_iter().any(|is_dated| earliest_starts.contains_key(&Scale { cluster, is_dated }));
        if !has_events && let Some(created) = dump.created(pod) {
            spans.include(dump, created, pod.file);
        }
    }
    if spans.0.is_empty() {
        for operator in dump.stated(kinds::CLUSTER_OPERATOR) {
            let changes =
                operator.root().each("status.conditions").filter_map(|own| own.get("lastTransitionTime").time());
            if let Some(latest) = changes.max() {
                spans.include(dump, Moment::exact(latest), operator.file);
            }
        }
    }
    Axis::new(spans.0.into_values().collect())
}
