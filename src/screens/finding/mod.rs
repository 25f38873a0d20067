//! One finding, as the page shows it.

mod chain;
pub(super) mod proofs;

use crate::api::view::{Cell, FindingView, Proof};
use crate::diagnose::change::FieldChange;
use crate::diagnose::{Answer, Consequence, Finding, State};
use crate::kinds;
use crate::link::ObjectId;
use crate::model::sentence::Sentence;
use crate::model::words;
use crate::query::{Analysis, Item};

/// The page counts the rest.
const SHOWN_CONSEQUENCES: usize = 500;
/// How much of a changed value a closed finding shows.
const GIST_VALUE_LENGTH: usize = 60;

impl Analysis {
    pub fn finding_view(&self, index: usize) -> FindingView {
        let (finding, dump) = (&self.findings[index], &self.dump);
        let subject = &dump[finding.subject];
        let consequence = |folded: &Consequence| (self.titled_link(&dump[folded.subject]), folded.headline.clone());
        let (mut next_objects, mut next_logs) = (Vec::new(), Vec::new());
        for answer in finding.answers.iter().copied() {
            match answer {
                Answer::Object(object) => next_objects.push(self.titled_link(&dump[object])),
                Answer::Log(log) => next_logs.push((answer.text(dump), self.log_place(log))),
            }
        }
        let proofs = proofs::of(self, finding);
        FindingView {
            index,
            id: self.finding_id(finding),
            name: finding.name(),
            label: finding.label().into(),
            health: finding.health(),
            active: finding.state == State::Active,
            headline: finding.headline.clone(),
            gist: gist(finding),
            details: undrawn_details(finding).filter(|detail| !is_proven(detail, &proofs)).cloned().collect(),
            change: finding.change.as_ref().map(|change| changed_field(&change.field)),
            explanation: finding.rule.explanation.into(),
            subject: Cell { text: subject.title(), ..self.link(subject) },
            spread: chain::spread(dump, finding),
            chain: chain::of(self, finding),
            proofs,
            consequences: finding.consequences.iter().take(SHOWN_CONSEQUENCES).map(consequence).collect(),
            consequence_count: finding.consequences.len(),
            next_objects,
            next_logs,
            next: finding.next.clone(),
            since: finding.since.map(|moment| self.when(moment, subject.file)),
            broke: finding.broke.map(|moment| self.when(moment, subject.file)),
            capture: dump.clocks.get(subject.file).and_then(|clock| clock.capture).map(|capture| capture.at),
            lane: self.lane_of(finding),
        }
    }

    /// What names a finding in a link, however the dump was packed.
    fn finding_id(&self, finding: &Finding) -> String {
        let (cause, subject) = (finding.cause_name().unwrap_or(""), self.key(Item::Object(finding.subject)));
        format!("{}:{cause}:{}:{subject}", finding.rule_name(), finding.label())
    }

    /// A policy or a missing object has no lane, but what suffers from it has.
    fn lane_of(&self, finding: &Finding) -> String {
        let has_lane = |id: &&ObjectId| {
            let object = &self.dump[**id];
            object.is(kinds::POD) || object.is(kinds::NODE) || object.kind.is_workload() || !object.events.is_empty()
        };
        let shown = [&finding.subject].into_iter().chain(&finding.affected).find(has_lane);
        self.key(Item::Object(*shown.unwrap_or(&finding.subject)))
    }
}

fn undrawn_details(finding: &Finding) -> impl Iterator<Item = &Sentence> {
    let details = finding.details.iter().enumerate();
    details.filter(|(position, _)| !finding.spread_details.contains(position)).map(|(_, detail)| detail)
}

fn is_proven(detail: &Sentence, proofs: &[Proof]) -> bool {
    detail
        .bare_quotation()
        .is_some_and(|quoted| proofs.iter().any(|proof| proof.excerpt.contains(quoted) || proof.title.contains(quoted)))
}

fn gist(finding: &Finding) -> Sentence {
    let Some(change) = &finding.change else {
        // The row counts the pods, and the last word on its spread tells the most beyond that.
        let spread = finding.spread_details.last().and_then(|position| finding.details.get(*position));
        return undrawn_details(finding).next().or(spread).cloned().unwrap_or_default();
    };
    let (_, before, after) = changed_field(&change.field);
    let [before, after] = [before, after].map(|value| words::shorten(&value, GIST_VALUE_LENGTH));
    format!("Changed just before: {}, {before} → {after}", change.field.name()).into()
}

/// Every such field lies in the pod template, so its path starts there.
pub(super) fn changed_field(change: &FieldChange) -> (String, String, String) {
    let value = |value: &Option<String>| value.as_deref().unwrap_or(words::NOT_SET).to_owned();
    (change.path_in_template(), value(&change.before), value(&change.after))
}
