//! A finding as reports give it. Its field names are a public contract.

use serde::{Deserialize, Serialize};

use crate::diagnose::{self, Severity, State};
use crate::link::{Dump, ObjectId};

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub cause: Option<String>,
    pub severity: Severity,
    pub state: State,
    pub subject: String,
    pub affected: Vec<String>,
    pub summary: String,
    pub chain: Vec<String>,
    pub evidence: Vec<Evidence>,
    pub next: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Evidence {
    pub file: String,
    pub start: u64,
    pub end: u64,
    pub text: String,
}

impl Finding {
    pub fn new(dump: &Dump, finding: &diagnose::Finding) -> Self {
        // Where not even the kind of an event's object is known, its namespace is the nearest thing that has a name.
        let reference = |id: &ObjectId| {
            if dump[*id].kind.name.is_empty() {
                format!("Namespace//{}", dump[*id].namespace)
            } else {
                dump.reference(&dump[*id])
            }
        };
        let evidence = |it: &diagnose::Evidence| Evidence {
            file: dump.files[it.origin.file].path.clone(),
            start: it.origin.start,
            end: it.origin.end,
            text: it.text.clone(),
        };
        let mut affected: Vec<String> = finding.affected.iter().map(reference).collect();
        affected.sort();
        affected.dedup();
        Self {
            rule: finding.rule.into(),
            cause: finding.cause.map(Into::into),
            severity: finding.severity,
            state: finding.state,
            subject: reference(&finding.subject),
            affected,
            summary: finding.summary.clone(),
            chain: finding.chain.clone(),
            evidence: finding.evidence.iter().map(evidence).collect(),
            next: finding.next.clone(),
        }
    }
}
