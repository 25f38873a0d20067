//! A finding under way, as a rule hands it to its case.

use super::finding::{Evidence, Severity};
use super::trouble::Trouble;
use crate::link::Object;

pub struct Draft<'a> {
    pub(super) troubles: Vec<Trouble<'a>>,
    pub(super) summary: String,
    pub(super) cause: Option<&'static str>,
    pub(super) subject: Option<&'a Object>,
    pub(super) severity: Option<Severity>,
    pub(super) scope: Option<String>,
    pub(super) symptom: bool,
    pub(super) evidence: Vec<Evidence>,
    pub(super) next: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(trouble: Trouble<'a>, summary: String) -> Self {
        Self {
            troubles: vec![trouble],
            summary,
            cause: None,
            subject: None,
            severity: None,
            scope: None,
            symptom: false,
            evidence: Vec::new(),
            next: Vec::new(),
        }
    }

    pub fn cause(self, cause: impl Into<Option<&'static str>>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// Without this, it is the workload of the first trouble's object.
    pub fn subject(self, subject: &'a Object) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Without this, it is critical where a workload or a service is left with nothing that works, and else a warning.
    pub fn severity(self, severity: impl Into<Option<Severity>>) -> Self {
        Self { severity: severity.into(), ..self }
    }

    /// Without this, findings of a rule are one where they have one subject.
    pub fn scope(self, scope: String) -> Self {
        Self { scope: Some(scope), ..self }
    }

    pub fn symptom(self, symptom: bool) -> Self {
        Self { symptom, ..self }
    }

    pub fn with(mut self, troubles: impl IntoIterator<Item = Trouble<'a>>) -> Self {
        self.troubles.extend(troubles);
        self
    }

    pub fn evidence(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub fn next(mut self, commands: impl IntoIterator<Item = Option<String>>) -> Self {
        self.next.extend(commands.into_iter().flatten());
        self
    }
}
