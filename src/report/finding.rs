//! A finding as reports give it. Its field names are a public contract.

use serde::{Deserialize, Serialize};

use crate::diagnose::{self, Severity, State};
use crate::link::{Dump, ObjectId};
use crate::model::time;

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub cause: Option<String>,
    pub severity: Severity,
    pub state: State,
    pub subject: String,
    pub affected: Vec<String>,
    pub headline: String,
    pub summary: String,
    pub since: Option<String>,
    pub change: Option<Change>,
    pub chain: Vec<String>,
    pub consequences: Vec<Consequence>,
    pub evidence: Vec<Evidence>,
    pub answers: Vec<Answer>,
    pub next: Vec<String>,
}

/// Where the dump holds what a command would otherwise be needed for.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    pub file: String,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub object: String,
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Consequence {
    pub rule: String,
    pub subject: String,
}

#[derive(Serialize, Deserialize)]
pub struct Evidence {
    pub file: String,
    /// The bytes of the whole record, or of the log's line.
    pub start: u64,
    pub end: u64,
    /// The line that proves it, from 1.
    pub line: Option<u64>,
    pub text: String,
}

/// Where not even the kind of an event's object is known, its namespace is the nearest thing that has a name.
fn reference(dump: &Dump, id: ObjectId) -> String {
    let object = &dump[id];
    let is_only_placed = object.kind.name.is_empty() && object.name.is_empty() && !object.namespace.is_empty();
    if is_only_placed { format!("Namespace//{}", object.namespace) } else { dump.reference(object) }
}

impl Answer {
    fn new(dump: &Dump, answer: diagnose::Answer) -> Option<Self> {
        let origin = match answer {
            diagnose::Answer::Object(object) => dump.origin(&dump[object])?,
            diagnose::Answer::Log(log) => dump.log(log).1.origin,
        };
        Some(Self { text: answer.text(dump), file: dump.files[origin.file].path.clone() })
    }
}

impl Finding {
    /// Without the lines of its evidence, which only the files can tell.
    pub fn new(dump: &Dump, finding: &diagnose::Finding) -> Self {
        Self::with_lines(dump, finding, &|_| None)
    }

    pub fn with_lines(
        dump: &Dump,
        finding: &diagnose::Finding,
        line_of: &dyn Fn(&diagnose::Evidence) -> Option<u64>,
    ) -> Self {
        let mut affected: Vec<String> = finding.affected.iter().map(|id| reference(dump, *id)).collect();
        affected.sort();
        affected.dedup();
        let consequence = |folded: &diagnose::Consequence| Consequence {
            rule: folded.rule.name.into(),
            subject: reference(dump, folded.subject),
        };
        let evidence = |evidence: &diagnose::Evidence| {
            let origin = evidence.origin(dump)?;
            let file = dump.files[origin.file].path.clone();
            Some(Evidence {
                file,
                start: origin.start,
                end: origin.end,
                line: line_of(evidence),
                text: evidence.text(dump),
            })
        };
        Self {
            rule: finding.rule.name.into(),
            cause: finding.cause_name().map(Into::into),
            severity: finding.severity,
            state: finding.state,
            subject: reference(dump, finding.subject),
            affected,
            headline: format!("{}.", finding.headline),
            summary: finding.summary(),
            since: finding.since.filter(|since| since.is_dated()).map(|since| time::format(since.middle())),
            change: finding.change.clone().map(|change| Change {
                object: reference(dump, change.object),
                path: change.field.path.to_string(),
                before: change.field.before,
                after: change.field.after,
            }),
            chain: finding.chain.clone(),
            consequences: finding.consequences.iter().map(consequence).collect(),
            evidence: finding.evidence.iter().filter_map(evidence).collect(),
            answers: finding.answers.iter().filter_map(|answer| Answer::new(dump, *answer)).collect(),
            next: finding.next.clone(),
        }
    }
}
