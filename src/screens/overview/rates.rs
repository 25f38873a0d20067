//! How many warnings and logged errors each slice of the strip has.

use super::strip::Frame;
use crate::api::view::Rate;
use crate::link::Event;
use crate::logs::level::Level;
use crate::model::time::Time;

const SLICES: usize = 120;

/// For each slice, by how much its rate differs from that of the one before. A long span then costs no more than a
/// short one.
struct Steps(Vec<f64>);

impl Steps {
    fn new() -> Self {
        Self(vec![0.0; SLICES + 1])
    }

    /// Spreads a count evenly over a span, of which only the part on the strip counts.
    fn add(&mut self, frame: &Frame, (start, end): (Time, Time), count: f64) {
        let slice = |time| (frame.position(time) * SLICES as f64).floor();
        let (first, after) = (slice(start.min(end)), slice(end) + 1.0);
        let on_strip = |slice: f64| slice.clamp(0.0, SLICES as f64) as usize;
        self.0[on_strip(first)] += count / (after - first);
        self.0[on_strip(after)] -= count / (after - first);
    }

    fn rates(&self) -> impl Iterator<Item = f64> {
        self.0.iter().take(SLICES).scan(0.0, |rate, step| {
            *rate += step;
            Some(*rate)
        })
    }

    /// In hundredths, so that a warning which came now and then does not round to nothing.
    fn heights(&self) -> Vec<u32> {
        self.rates().map(|rate| (rate * 100.0).round() as u32).collect()
    }

    fn total(&self) -> u64 {
        self.rates().sum::<f64>().round() as u64
    }
}

/// A repeated event tells only its first and last time, so its count is spread between them.
pub fn of_events(frame: &Frame) -> Rate {
    let dump = &frame.analysis.dump;
    let events = || dump.events.iter().filter(|event| frame.holds(&dump[event.about]));
    let has_warnings = events().any(|event| event.warning);
    let (mut all, mut active) = (Steps::new(), Steps::new());
    for event in events().filter(|event| event.warning == has_warnings) {
        let Some(span) = span(event) else { continue };
        let count = event.count.unwrap_or(1).max(1) as f64;
        all.add(frame, span, count);
        if frame.analysis.event_health(event).is_bad() {
            active.add(frame, span, count);
        }
    }
    let title = if has_warnings { "Warnings" } else { "Events" };
    Rate { title: title.into(), total: all.total(), all: all.heights(), active: active.heights() }
}

fn span(event: &Event) -> Option<(Time, Time)> {
    let last = event.last?;
    let first = event.first.filter(|first| first.is_dated() == last.is_dated()).unwrap_or(last);
    Some((first.middle(), last.middle()))
}

pub fn of_log_errors(frame: &Frame) -> Rate {
    let dump = &frame.analysis.dump;
    let mut errors = Steps::new();
    for (attached, log) in dump.log_ids().map(|id| dump.log(id)) {
        let is_held = attached.pod.map_or(frame.namespace.is_empty(), |pod| frame.holds(&dump[pod]));
        // An older bundle repeats lines that the newer one has.
        if !is_held || attached.history {
            continue;
        }
        let capture = dump.clocks.get(log.origin.file).and_then(|clock| clock.capture);
        let calendar = log.digest.calendar(capture.filter(|capture| capture.is_dated()).map(|capture| capture.at));
        let minutes = &log.digest.minutes;
        for bucket in minutes.buckets() {
            let count = bucket.counts.reaching(Level::Error);
            if let Some(start) = calendar.time(bucket.start).filter(|_| count > 0) {
                let end = (start + minutes.width() - 1).min(frame.end.max(start));
                errors.add(frame, (start, end), count as f64);
            }
        }
    }
    Rate { title: "Log errors".into(), total: errors.total(), all: errors.heights(), active: Vec::new() }
}
