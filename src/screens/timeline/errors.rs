//! How many errors a lane's logs have in each minute.

use std::collections::BTreeMap;

use super::Viewport;
use crate::api::view::{ErrorRate, When};
use crate::kinds;
use crate::link::{Dump, ObjectId};
use crate::logs::level::Level;
use crate::model::time::{self, MINUTE, Time};
use crate::model::words;
use crate::read::file::Log;

/// A bar is at its full height at this many errors a minute. The scale is the same on every lane.
const FULL_RATE: f64 = 1000.0;

/// Numbers of errors by the start and the end of their span, which is a minute unless a log is very long.
#[derive(Default)]
pub struct Errors(BTreeMap<(Time, Time), u64>);

impl Errors {
    /// Of the pods' logs, or of one container's, and of the journals that are a node's alone.
    pub fn of(dump: &Dump, members: &[ObjectId], container: Option<&str>) -> Self {
        let mut errors = Self::default();
        for object in members.iter().map(|id| &dump[*id]) {
            for (attached, log) in object.logs.iter().map(|id| dump.log(*id)) {
                if container.is_none_or(|name| name == attached.container) {
                    errors.add(dump, log);
                }
            }
            if object.is(kinds::NODE) {
                for (_, log) in dump.log_ids().map(|id| dump.log(id)).filter(|(_, log)| log.clues.node == *object.name)
                {
                    errors.add(dump, log);
                }
            }
        }
        errors
    }

    fn add(&mut self, dump: &Dump, log: &Log) {
        let capture = dump.clocks.get(log.origin.file).and_then(|clock| clock.capture);
        let calendar = log.digest.calendar(capture.filter(|capture| capture.is_dated()).map(|capture| capture.at));
        let minutes = &log.digest.minutes;
        for bucket in minutes.buckets() {
            let count = bucket.counts.reaching(Level::Error);
            if let Some(start) = calendar.time(bucket.start).filter(|_| count > 0) {
                *self.0.entry((start, start + minutes.width())).or_default() += count;
            }
        }
    }

    /// Spans that start in one column are joined.
    pub fn in_view(&self, viewport: &Viewport) -> Vec<ErrorRate> {
        let column = |time: Time| ((viewport.position)(time).max(0.0) * viewport.columns as f64) as usize;
        let mut joined: Vec<(Time, Time, u64)> = Vec::new();
        for (&(start, end), &count) in &self.0 {
            match joined.last_mut() {
                _ if end <= viewport.range.0 || start >= viewport.range.1 => {}
                Some(last) if column(last.0) == column(start) => *last = (last.0, last.1.max(end), last.2 + count),
                _ => joined.push((start, end, count)),
            }
        }
        joined.into_iter().map(|(start, end, count)| rate(start, end, count, viewport)).collect()
    }
}

fn rate(start: Time, end: Time, count: u64, viewport: &Viewport) -> ErrorRate {
    let in_a_minute = count as f64 * MINUTE as f64 / (end - start) as f64;
    ErrorRate {
        from: (viewport.position)(start) as f32,
        to: (viewport.position)(end) as f32,
        height: (in_a_minute.ln_1p() / FULL_RATE.ln_1p()).min(1.0) as f32,
        text: format!("{} logged in {}", words::count(count as usize, "error"), time::age(end - start)),
        start: When { at: start, slack: 0, ago: (viewport.axis.capture(start) - start).max(0) },
    }
}
