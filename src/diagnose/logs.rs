//! A container's log, as rules read it: by its digest.

use itertools::Itertools;

use super::evidence::Evidence;
use super::wording::QUOTE_CHARACTERS;
use crate::link::{AttachedLog, Dump, LogId, Object};
use crate::logs::digest::Digest;
use crate::logs::pattern::Masker;
use crate::logs::record::{Record, Spot};
use crate::logs::stamp::{Calendar, Stamp};
use crate::model::origin::Origin;
use crate::model::pattern::pattern;
use crate::model::time::{Moment, Time};
use crate::model::words;

pub struct ContainerLog<'a> {
    pub attached: &'a AttachedLog,
    pub digest: &'a Digest,
    pub id: LogId,
    origin: Origin,
    calendar: Calendar,
    /// That of its pod, where that is dated.
    capture: Option<Time>,
}

/// What a record says: the innermost cause of its stack trace, or else its message with its error.
pub fn statement(record: &Record) -> String {
    let message = record.message.text();
    if is_told_by_last_line(record) {
        let last_line = record.last_line.text();
        return if message.ends_with(':') { format!("{message} {last_line}") } else { last_line.into_owned() };
    }
    if record.cause.is_empty() && !message.is_empty() && !record.error.is_empty() {
        return format!("{message}: {}", record.error.text());
    }
    record.innermost().into_owned()
}

/// Whether the first line only leads up to the last, as a heading or a progress meter does.
fn is_told_by_last_line(record: &Record) -> bool {
    if record.last_line.is_empty() || !record.cause.is_empty() || !record.error.is_empty() {
        return false;
    }
    let message = record.message.text();
    message.ends_with(':') || (has_words_of_failure(&record.last_line.text()) && !has_words_of_failure(&message))
}

pub fn has_words_of_failure(text: &str) -> bool {
    let failure = pattern!(
        r"(?i)error|exception|fail|denied|refused|cannot|can't|could not|unable|not found|not set|undefined|missing|invalid|no such|already in use"
    );
    failure.is_match(text)
}

/// The last records and the last errors, latest first.
pub fn latest_records(digest: &Digest) -> impl Iterator<Item = &Record> + Clone {
    let first_kept = digest.last_records.first().map_or(0, |record| record.start.offset);
    let earlier_errors = digest.last_errors.iter().rev().filter(move |error| error.start.offset < first_kept);
    digest.last_records.iter().rev().chain(earlier_errors)
}

impl<'a> ContainerLog<'a> {
    /// The logs of a pod's last two runs that hold anything, best first.
    pub fn all(dump: &'a Dump, pod: &Object) -> Vec<Self> {
        let capture = dump.clocks.get(pod.file).and_then(|clock| clock.capture).filter(|capture| capture.is_dated());
        let capture = capture.map(Moment::earliest);
        let mut logs = Vec::new();
        for id in pod.logs.iter().copied() {
            let (attached, log) = dump.log(id);
            if !attached.rotated && (!attached.history || pod.former) && log.digest.lines > 0 {
                let calendar = log.digest.calendar(capture);
                logs.push(Self { attached, digest: &log.digest, id, origin: log.origin, calendar, capture });
            }
        }
        logs.into_iter()
            .unique_by(|log| (&log.attached.container, log.attached.previous, log.attached.holds_last_exit))
            .collect()
    }

    pub fn latest_records(&self) -> impl Iterator<Item = &'a Record> + Clone + use<'a> {
        latest_records(self.digest)
    }

    /// Whether it holds more than kubectl's or the kubelet's refusal to give it.
    pub fn has_words(&self) -> bool {
        let refusal = pattern!(
            r"^\s*(unable to retrieve container logs|Error from server|previous terminated|Request log error|container .* is waiting to start)"
        );
        self.latest_records()
            .any(|record| !record.innermost().trim().is_empty() && !refusal.is_match(&record.message.text()))
    }

    pub fn time(&self, stamp: Stamp) -> Option<Time> {
        self.calendar.time(stamp)
    }

    pub fn end(&self) -> Option<Time> {
        self.time(self.digest.span?.last)
    }

    /// The capture, or the log's own end where that is later or the capture is unknown.
    pub fn now(&self) -> Option<Time> {
        self.capture.max(self.end())
    }

    pub fn before_end(&self, record: &Record) -> Option<Time> {
        Some(self.end()? - self.time(record.stamp?)?)
    }

    pub fn before_capture(&self, record: &Record) -> Option<Time> {
        Some(self.now()? - self.time(record.stamp?)?)
    }

    /// How often the log has a record like this warning or error, and since when.
    pub fn repeats(&self, record: &Record) -> (u64, Option<Moment>) {
        let mut masker = Masker::default();
        let pattern = masker.pattern(record);
        match self.digest.patterns.listed.iter().find(|counted| *counted.pattern == *pattern) {
            Some(counted) => {
                (counted.count, counted.detail.span.and_then(|span| self.time(span.first)).map(Moment::exact))
            }
            None => (
                self.latest_records().filter(|other| other.message.bytes() == record.message.bytes()).count() as u64,
                None,
            ),
        }
    }

    /// The line of the record's innermost cause.
    pub fn evidence(&self, record: &Record) -> Evidence {
        if is_told_by_last_line(record) {
            return self.evidence_at(record.last_line_at, record.end, &statement(record));
        }
        let spot = record.innermost_at();
        let end =
            if record.lines == 1 { record.end } else { record.end.min(spot.offset + record.innermost().len() as u64) };
        self.evidence_at(spot, end, &statement(record))
    }

    pub fn evidence_at(&self, start: Spot, end: u64, text: &str) -> Evidence {
        Evidence::LogLine {
            log: self.id,
            origin: Origin { start: self.origin.start + start.offset, end: self.origin.start + end, ..self.origin },
            number: start.line,
            text: words::shorten(text, QUOTE_CHARACTERS),
        }
    }
}
