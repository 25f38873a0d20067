//! One finding, as the page shows it.

use crate::api::view::{Cell, FindingView, Place};
use crate::diagnose::change::FieldChange;
use crate::diagnose::{Answer, Consequence, Evidence, State};
use crate::model::origin::Origin;
use crate::model::words;
use crate::query::Analysis;

/// The page counts the rest.
const SHOWN_OBJECTS: usize = 24;
const SHOWN_CONSEQUENCES: usize = 500;

impl Analysis {
    pub fn finding_view(&self, index: usize) -> FindingView {
        let (finding, dump) = (&self.findings[index], &self.dump);
        let subject = &dump[finding.subject];
        let evidence = |evidence: &Evidence| Some((evidence.text(dump), self.evidence_place(evidence)?));
        let consequence = |folded: &Consequence| (self.titled_link(&dump[folded.subject]), folded.headline.clone());
        let (mut next_objects, mut next_logs) = (Vec::new(), Vec::new());
        for answer in finding.answers.iter().copied() {
            match answer {
                Answer::Object(object) => next_objects.push(self.titled_link(&dump[object])),
                Answer::Log(log) => next_logs.push((answer.text(dump), self.log_place(log))),
            }
        }
        FindingView {
            index,
            name: finding.name(),
            label: finding.label().into(),
            health: finding.health(),
            active: finding.state == State::Active,
            headline: finding.headline.clone(),
            details: finding.details.clone(),
            change: finding.change.as_ref().map(|change| changed_field(&change.field)),
            explanation: finding.rule.explanation.into(),
            subject: Cell { text: subject.title(), ..self.link(subject) },
            chain: finding.chain.clone(),
            affected: finding.affected.iter().take(SHOWN_OBJECTS).map(|id| self.titled_link(&dump[*id])).collect(),
            affected_count: finding.affected.len(),
            evidence: finding.evidence.iter().filter_map(evidence).collect(),
            consequences: finding.consequences.iter().take(SHOWN_CONSEQUENCES).map(consequence).collect(),
            consequence_count: finding.consequences.len(),
            next_objects,
            next_logs,
            next: finding.next.clone(),
            broke: finding.broke.map(|moment| self.when(moment, subject.file)),
        }
    }

    fn evidence_place(&self, evidence: &Evidence) -> Option<Place> {
        let origin = evidence.origin(&self.dump)?;
        let focus = Some((origin.start, origin.end));
        Some(match evidence {
            Evidence::LogLine { log, .. } => Place { focus, is_log: true, ..self.place(self.dump.log(*log).1.origin) },
            Evidence::Entry { .. } => {
                Place { focus, ..self.place(Origin { start: 0, end: self.dump.files[origin.file].length?, ..origin }) }
            }
            _ => Place { focus, field: Some(evidence.path(&self.dump).unwrap_or_default()), ..self.place(origin) },
        })
    }
}

/// Every such field lies in the pod template, so its path starts there.
pub(super) fn changed_field(change: &FieldChange) -> (String, String, String) {
    let value = |value: &Option<String>| value.as_deref().unwrap_or(words::NOT_SET).to_owned();
    (change.path_in_template(), value(&change.before), value(&change.after))
}
