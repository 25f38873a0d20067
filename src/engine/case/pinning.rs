//! Makes a pin of what the user points at.

use itertools::Itertools;

use super::{Found, MOST_LINES, quoted};
use crate::api::view::{PinTarget, Place, TextQuery};
use crate::diagnose::Evidence;
use crate::engine::Engine;
use crate::link::{Event, Object};
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::model::time::{Moment, Time};
use crate::model::words;
use crate::query::Item;
use crate::report::case::pin::{Anchor, Pinned, Stamp};

const NOT_THERE: &str = "Nothing was pinned: the open dump does not hold this, or its text cannot be read again.";

impl Engine {
    /// The record of the target's pin, which is one of `records` where it is pinned already. Fails with a sentence.
    pub fn pin(&self, target: &PinTarget, records: &[String]) -> Result<String, String> {
        let new = self.found_at(target)?.pinned;
        let is_same = |record: &&String| {
            let old = Pinned::read(record);
            self.find_again(&old).is_ok_and(|found| found.pinned == new && old.quote == new.quote)
        };
        match records.iter().find(is_same) {
            Some(record) => Ok(record.clone()),
            None => new.record().map_err(|error| error.to_string()),
        }
    }

    fn found_at(&self, target: &PinTarget) -> Result<Found, String> {
        let found = match target {
            PinTarget::Finding(rank) => self.found_finding(*rank),
            PinTarget::Item(key) => self.analysis.find(key).map(|item| match item {
                Item::Object(id) => self.found_object(&self.analysis.dump[id]),
                Item::Event(id) => self.found_event(&self.analysis.dump[id]),
            }),
            PinTarget::Field { yaml, line } => self.found_shown_field(yaml, *line),
            PinTarget::Line(place) => self.found_focus(place),
            PinTarget::Rows { query, first, last } => return self.found_rows(query, *first, *last),
            PinTarget::Range(from, to) => Some(self.found_range(*from, *to)),
        };
        found.ok_or_else(|| NOT_THERE.into())
    }

    fn found_focus(&self, place: &Place) -> Option<Found> {
        let file = self.resolve(place).ok()?.text.file;
        self.found_lines(file, self.line_at(file, place.focus?.0)?, 1)
    }

    fn found_rows(&self, query: &TextQuery, first: usize, last: usize) -> Result<Found, String> {
        let file = self.resolve(&query.place).map_err(|_| NOT_THERE)?.text.file;
        let text = self.open_text(query).map_err(|_| NOT_THERE)?;
        let line_of = |row| text.line_start(row).and_then(|offset| self.line_at(file, offset)).ok_or(NOT_THERE);
        let (first, last) = (line_of(first.min(last))?, line_of(first.max(last))?);
        let count = (last - first + 1) as usize;
        if count > MOST_LINES {
            let count = words::grouped(count as u64);
            return Err(format!("Nothing was pinned: a pin holds at most {MOST_LINES} lines, and these are {count}."));
        }
        self.found_lines(file, first, count).ok_or_else(|| NOT_THERE.into())
    }

    pub(super) fn line_at(&self, file: usize, offset: u64) -> Option<u64> {
        self.texts.get(file)?.line_at(offset)
    }

    /// Gives it the file and the line of a record, or of one field of that.
    pub(super) fn sourced(&self, found: Found, record: Option<Origin>, field: Option<FieldPath>) -> Found {
        let Some(record) = record else { return found };
        let field = field.unwrap_or_default();
        let start = self.locate(record, &field).map_or(record.start, |line| line.start);
        let place =
            Place { focus: Some((record.start, record.end)), field: Some(field), ..self.analysis.place(record) };
        let pinned = Pinned { file: Some(place.file.clone()), line: self.line_at(record.file, start), ..found.pinned };
        Found { pinned, place: Some(place), ..found }
    }

    pub(super) fn found_finding(&self, rank: usize) -> Option<Found> {
        let (finding, dump) = (self.analysis.findings.get(rank)?, &self.analysis.dump);
        let subject = &dump[finding.subject];
        let place = self.analysis.finding_view(rank).proofs.into_iter().next().map(|proof| proof.place);
        let evidence = self.reported_finding(rank).evidence.into_iter().next();
        let shown = evidence.as_ref().map(|evidence| format!("\n{}", evidence.text)).unwrap_or_default();
        let pinned = Pinned {
            anchor: Anchor::Finding {
                rule: finding.rule_name().into(),
                cause: finding.cause_name().map(Into::into),
                subject: dump.reference(subject),
            },
            title: format!("{}: {} on {}", words::capitalize(finding.label()), finding.name(), subject.mention()),
            quote: quoted(&format!("{}.{shown}", finding.headline)),
            file: place.as_ref().map(|place| place.file.clone()),
            line: evidence.and_then(|evidence| evidence.line),
            ..Pinned::default()
        };
        Some(Found {
            pinned: pinned.at(finding.since.or(finding.broke)),
            key: Some(self.analysis.key(Item::Object(subject.id))),
            place,
            target: Some(PinTarget::Finding(rank)),
        })
    }

    pub(super) fn found_object(&self, object: &Object) -> Found {
        let key = self.analysis.key(Item::Object(object.id));
        let pinned = Pinned {
            anchor: Anchor::Object { object: key.clone() },
            title: object.title(),
            quote: quoted(self.analysis.status(object)),
            ..Pinned::default()
        };
        let found = Found { pinned, key: Some(key.clone()), place: None, target: Some(PinTarget::Item(key)) };
        self.sourced(found, self.analysis.dump.origin(object), None)
    }

    pub(super) fn found_event(&self, event: &Event) -> Found {
        let dump = &self.analysis.dump;
        let (about, key) = (&dump[event.about], self.analysis.key(Item::Event(event.id)));
        let pinned = Pinned {
            anchor: Anchor::Event {
                about: dump.reference(about),
                reason: event.reason().into(),
                name: event.root().text_at("metadata.name").into(),
            },
            title: format!("Event {}{} on {}", event.reason(), event.repeats(" ", ""), about.mention()),
            quote: quoted(event.message()),
            ..Pinned::default()
        };
        let target = Some(PinTarget::Item(key.clone()));
        let found = Found { pinned: pinned.at(event.last), key: Some(key), place: None, target };
        let evidence = Evidence::Event(event.id);
        self.sourced(found, evidence.origin(dump), evidence.path(dump))
    }

    pub(super) fn found_range(&self, from: Time, to: Time) -> Found {
        let touches = |event: &&Event| {
            event.last.is_some_and(|last| last.at >= from && event.first.unwrap_or(last).earliest() <= to)
        };
        let events: Vec<&Event> = self.analysis.dump.events.iter().filter(touches).collect();
        let reasons = events.iter().filter(|event| event.warning).map(|event| event.reason()).counts();
        let commonest = reasons.into_iter().sorted_by_key(|(reason, count)| (std::cmp::Reverse(*count), *reason));
        let mut quote = format!("{} in the dump at that time.", words::count(events.len(), "event"));
        if commonest.len() > 0 {
            quote +=
                &format!(" Warnings: {}.", words::list(commonest.map(|(reason, count)| format!("{count} {reason}"))));
        }
        let anchor = Anchor::Range { from: Stamp::of(from), to: Stamp::of(to) };
        let pinned = Pinned { anchor, title: "Time range".into(), quote, ..Pinned::default() };
        let target = Some(PinTarget::Range(from, to));
        Found { pinned: pinned.at(Some(Moment::exact(from))), target, ..Found::default() }
    }
}
