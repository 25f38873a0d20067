//! A case in this dump, for the Case screen and for the one-page report.

use itertools::Itertools;

use super::Found;
use crate::api::choices::Redaction;
use crate::api::view::{Case, CasePage, Cell, Format, PinTarget, PinView, Section, When};
use crate::engine::Engine;
use crate::model::time::{self, DAY, Moment, SECOND};
use crate::model::words;
use crate::privacy::redact::Redactor;
use crate::report::case::brief::{Brief, BriefPin, LEADING_FAULTS};
use crate::report::case::pin::{Anchor, Pinned};
use crate::report::facts::facts;
use crate::report::prose;
use crate::report::verdict::verdict;

/// How much of a value that differs in this dump is told.
const DIFFERING_CHARACTERS: usize = 300;
/// A time that may be off by more than this is marked.
const UNMARKED_SLACK: time::Time = 2 * SECOND;

/// A pin, with as much as this dump tells of it.
struct Entry<'a> {
    record: &'a str,
    found: Found,
    is_placed: bool,
    remark: String,
}

impl Engine {
    /// In the order of time. Ages, which have no date, follow dates, and what has no time comes last.
    fn entries<'a>(&self, records: &'a [String]) -> Vec<Entry<'a>> {
        let order = |entry: &Entry| match entry.found.pinned.moment() {
            Some(moment) => (false, moment.at <= DAY, moment.middle()),
            None => (true, true, 0),
        };
        records.iter().map(|record| self.entry(record)).sorted_by_key(order).collect()
    }

    /// A note speaks of what stood there when it was written, so the quote stays that.
    fn entry<'a>(&self, record: &'a str) -> Entry<'a> {
        let pinned = Pinned::read(record);
        let mut found = match self.find_again(&pinned) {
            Ok(found) => found,
            Err(reason) => {
                let reason = if self.analysis.dump.files.is_empty() { "no dump is open" } else { reason };
                let found = Found { pinned, ..Found::default() };
                return Entry { record, found, is_placed: false, remark: format!("Not placed: {reason}.") };
            }
        };
        let mut remark = String::new();
        // The quotes of the others are our own words, which change with a release.
        let quotes_dump = !matches!(pinned.anchor, Anchor::Finding { .. } | Anchor::Range { .. });
        if quotes_dump && found.pinned.quote != pinned.quote {
            remark = format!("In this dump it reads: {}", words::shorten(&found.pinned.quote, DIFFERING_CHARACTERS));
            found.pinned.quote = pinned.quote;
        }
        Entry { record, found, is_placed: true, remark }
    }

    /// The ranks of the faults that the page tells, pinned ones first, and the other findings counted in words.
    fn leading_faults(&self, entries: &[Entry]) -> (Vec<usize>, String) {
        let findings = &self.analysis.findings;
        let mut ranks = findings.iter().positions(|finding| finding.is_fault()).collect_vec();
        ranks.sort_by_key(|rank| !entries.iter().any(|entry| entry.found.target == Some(PinTarget::Finding(*rank))));
        let lesser = findings.len() - ranks.len();
        let more = ranks.split_off(ranks.len().min(LEADING_FAULTS)).len();
        let counts = [(more, "more active fault"), (lesser, "minor or bygone finding")];
        let others = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| words::count(count, noun));
        (ranks, words::list(others))
    }

    pub fn case_page(&self, records: &[String]) -> CasePage {
        let entries = self.entries(records);
        let unplaced = entries.iter().filter(|entry| !entry.is_placed).count();
        let cause_chains = self.cause_chains(&entries);
        let pins = entries.into_iter().map(|entry| self.pin_view(entry)).collect();
        if self.analysis.dump.files.is_empty() {
            return CasePage { pins, ..CasePage::default() };
        }
        let hint = match unplaced {
            0 => String::new(),
            _ => {
                format!("{} could not be placed in this dump. Each is kept, and marked.", words::count(unplaced, "pin"))
            }
        };
        let (verdict, health) = verdict(&self.analysis);
        let rows = facts(&self.analysis.dump).into_iter().map(|(name, value)| vec![Cell::of(name), Cell::of(value)]);
        let mut sections = vec![Section { rows: rows.collect(), ..Section::default() }, cause_chains];
        sections.retain(|section| !section.rows.is_empty());
        CasePage { verdict, health, sections, pins, hint }
    }

    fn cause_chains(&self, entries: &[Entry]) -> Section {
        let (ranks, others) = self.leading_faults(entries);
        let mut rows = Vec::new();
        for finding in ranks.into_iter().map(|rank| &self.analysis.findings[rank]) {
            let subject = self.analysis.titled_link(&self.analysis.dump[finding.subject]).with(finding.health());
            let mut story = format!("{}.", finding.headline);
            if finding.chain.len() > 1 {
                story += &format!("\n{}", finding.chain.join(" → "));
            }
            rows.push(vec![subject, Cell::of(story)]);
        }
        if !rows.is_empty() && !others.is_empty() {
            rows.push(vec![Cell::default(), Cell::of(format!("The overview has {others}."))]);
        }
        Section { title: "Cause chain".into(), rows, ..Section::default() }
    }

    fn pin_view(&self, Entry { record, found, remark, .. }: Entry) -> PinView {
        let Found { pinned, key, place, target } = found;
        let time = |Moment { at, slack }| {
            let capture = self.analysis.dump.captured().filter(|_| at > DAY).unwrap_or_default();
            Cell { when: Some(When { at, slack, ago: (capture - at).max(0) }), ..Cell::default() }
        };
        PinView {
            record: record.into(),
            mark: target.as_ref().map(PinTarget::mark).unwrap_or_default(),
            times: pinned.moments().into_iter().map(time).collect(),
            source: pinned.file.iter().cloned().chain(pinned.lines()).join(", "),
            title: Cell { link: key, ..Cell::of(pinned.title) },
            quote: pinned.quote,
            place,
            range: if let Some(PinTarget::Range(from, to)) = target { Some((from, to)) } else { None },
            remark,
        }
    }

    pub fn short_report(&self, case: &Case, format: Format, redaction: Redaction) -> serde_json::Result<String> {
        let records = case.records();
        let entries = self.entries(&records);
        let (ranks, others) = self.leading_faults(&entries);
        let pin = |Entry { record, found: Found { pinned, .. }, remark, .. }| BriefPin {
            time: pinned.moments().into_iter().map(in_words).join(" to "),
            lines: pinned.lines(),
            title: pinned.title,
            quote: pinned.quote,
            file: pinned.file,
            remark,
            note: case.note(record).into(),
        };
        let mut brief = Brief {
            title: case.title.clone(),
            verdict: verdict(&self.analysis).0,
            facts: facts(&self.analysis.dump),
            notes: case.notes.clone(),
            faults: ranks.into_iter().map(|rank| self.reported_finding(rank)).collect(),
            others,
            pins: entries.into_iter().map(pin).collect(),
        };
        if redaction == Redaction::On {
            brief = Redactor::new(&[&self.analysis.dump]).apply(&brief)?;
        }
        Ok(prose::brief(&brief, format))
    }
}

fn in_words(moment: Moment) -> String {
    let about = if moment.slack > UNMARKED_SLACK { "about " } else { "" };
    if moment.at > DAY {
        format!("{about}{} UTC", time::plain(moment.middle()))
    } else {
        format!("{about}{} before capture", time::age(-moment.at))
    }
}
