//! Finds a pin's thing in a dump that may be packed otherwise, or be another. Between equals, nothing is guessed.

use itertools::Itertools;

use super::{Found, quoted};
use crate::engine::Engine;
use crate::link::{Event, Object, ObjectId};
use crate::model::time::{DAY, Time};
use crate::query::Item;
use crate::report::case::pin::{Anchor, Pinned};

impl Engine {
    /// Fails with the reason, as a clause.
    pub(super) fn find_again(&self, pinned: &Pinned) -> Result<Found, &'static str> {
        match &pinned.anchor {
            Anchor::Finding { rule, cause, subject } => {
                self.find_finding(pinned, rule, cause.as_deref(), subject).ok_or("this dump has no such finding")
            }
            Anchor::Object { object } => Ok(self.found_object(self.find_object(object)?)),
            Anchor::Field { object, path } => {
                self.found_field(self.find_object(object)?, path).ok_or("in this dump the object has no such field")
            }
            Anchor::Event { about, reason, name } => {
                let event = self.find_event(pinned, about, reason, name).ok_or("this dump has no such event")?;
                Ok(self.found_event(event))
            }
            Anchor::Lines { count, .. } => {
                self.find_lines(pinned, *count).ok_or("these lines were not found in this dump")
            }
            Anchor::Range { from, to } => {
                let range = from.time().zip(to.time()).filter(|(from, to)| self.tells_of(*from, *to));
                range.map(|(from, to)| self.found_range(from, to)).ok_or("this dump tells nothing of that time")
            }
            Anchor::Withheld => Err("it was left out when the dump was cleaned"),
            Anchor::Unknown => Err("this version of dumpscope cannot read this pin"),
        }
    }

    fn find_object(&self, key: &str) -> Result<&Object, &'static str> {
        match self.analysis.find(key) {
            Some(Item::Object(id)) => Ok(&self.analysis.dump[id]),
            _ => Err("this dump has no such object"),
        }
    }

    /// A later release may find a more exact cause, or fold the finding into the one that causes it.
    fn find_finding(&self, pinned: &Pinned, rule: &str, cause: Option<&str>, subject: &str) -> Option<Found> {
        let (findings, dump) = (&self.analysis.findings, &self.analysis.dump);
        let is_meant = |name: &str, id: ObjectId| name == rule && dump.reference(&dump[id]) == subject;
        let mut ranks =
            findings.iter().positions(|finding| is_meant(finding.rule_name(), finding.subject)).collect_vec();
        if ranks.is_empty() {
            ranks.extend(findings.iter().positions(|finding| {
                finding.consequences.iter().any(|folded| is_meant(folded.rule.name, folded.subject))
            }));
        }
        let candidates = ranks.into_iter().filter_map(|rank| Some((rank, self.found_finding(rank)?)));
        let closest = candidates.max_set_by_key(|(rank, found)| {
            let now = &found.pinned;
            (
                findings[*rank].cause_name() == cause,
                now.quote == pinned.quote,
                now.time == pinned.time,
                now.line == pinned.line,
            )
        });
        closest.into_iter().exactly_one().ok().map(|(_, found)| found)
    }

    fn find_event(&self, pinned: &Pinned, about: &str, reason: &str, name: &str) -> Option<&Event> {
        let dump = &self.analysis.dump;
        let likeness = |event: &&Event| {
            let has_name = !name.is_empty() && event.root().text_at("metadata.name") == name;
            (has_name, quoted(event.message()) == pinned.quote, event.last == pinned.moment())
        };
        let is_alike = |event: &&Event| event.reason() == reason && dump.reference(&dump[event.about]) == about;
        // Printed rows that say the same at the same time cannot be told apart, and any of them will do.
        let closest = dump.events.iter().filter(is_alike).max_by_key(likeness)?;
        let (has_name, has_message, _) = likeness(&closest);
        let is_named_otherwise = !name.is_empty() && closest.root().at("metadata.name").exists();
        (has_name || (has_message && !is_named_otherwise)).then_some(closest)
    }

    /// Whether a range touches the time from the first thing that the dump tells of to the last.
    fn tells_of(&self, from: Time, to: Time) -> bool {
        let dump = &self.analysis.dump;
        let of_events = dump.events.iter().flat_map(|event| [event.first, event.last]);
        let of_objects = dump.objects.iter().map(|object| dump.created(object));
        let mut times =
            of_events.chain(of_objects).flatten().flat_map(|moment| [moment.earliest(), moment.at]).collect_vec();
        times.extend(dump.captured());
        for (_, log) in dump.log_ids().map(|id| dump.log(id)) {
            let calendar = log.digest.calendar(dump.captured());
            times.extend(
                log.digest
                    .span
                    .iter()
                    .flat_map(|span| [span.first, span.last])
                    .filter_map(|stamp| calendar.time(stamp)),
            );
        }
        // Ages count back from a capture at 0, and share no time with dates.
        times.retain(|time| (*time > DAY) == (to > DAY));
        times.iter().any(|time| *time <= to) && (to <= DAY || times.iter().any(|time| *time >= from))
    }
}
