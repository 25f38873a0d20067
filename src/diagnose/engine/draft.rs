//! A finding as a rule emits it, with what it may follow from.

use std::ops::RangeInclusive;

use super::trouble::Trouble;
use crate::diagnose::command::Command;
use crate::diagnose::evidence::Evidence;
use crate::diagnose::finding::Severity;
use crate::diagnose::rule::Cause;
use crate::diagnose::signs::{Sign, SignId};
use crate::link::{Object, ObjectId};
use crate::model::sentence::Sentence;
use crate::model::time::{Moment, Time};

/// A "caused by" edge. It leads to whichever finding explains the object or the sign, if one does.
#[derive(Clone, Copy)]
pub(super) enum Edge {
    Object(ObjectId),
    Sign(SignId),
}

/// How much a finding tells, most first. It ranks findings before their severity does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Cause,
    Symptom,
    /// Nothing is seen to suffer from it, or the dump does not tell why it is so.
    Vague,
}

/// What a draft may merely repeat.
pub(super) struct Echo {
    /// Who says it again: `the alert KubeJobFailed`.
    pub witness: String,
    pub objects: Vec<ObjectId>,
}

pub struct Draft<'a> {
    /// What the headline is about.
    pub(super) trouble: Trouble<'a>,
    /// Other objects that suffer from the same.
    pub(super) victims: Vec<Trouble<'a>>,
    pub(super) headline: Sentence,
    pub(super) details: Vec<Sentence>,
    pub(super) cause: Option<Cause>,
    pub(super) subject: Option<&'a Object>,
    pub(super) severity: Option<Severity>,
    pub(super) scope: Option<String>,
    pub(super) since: Option<Moment>,
    pub(super) evidence: Vec<Evidence>,
    pub(super) next: Vec<Command>,
    pub(super) caused_by: Vec<Edge>,
    pub(super) as_effect: Option<Sentence>,
    pub(super) remark: Option<Sentence>,
    pub(super) echo: Option<Echo>,
    pub(super) standing: Standing,
    pub(super) period: Option<RangeInclusive<Time>>,
    pub(super) is_incident: bool,
    pub(super) is_excused: bool,
}

impl<'a> Draft<'a> {
    pub fn new(trouble: Trouble<'a>, headline: impl Into<Sentence>) -> Self {
        Self {
            trouble,
            victims: Vec::new(),
            headline: headline.into(),
            details: Vec::new(),
            cause: None,
            subject: None,
            severity: None,
            scope: None,
            since: None,
            evidence: Vec::new(),
            next: Vec::new(),
            caused_by: Vec::new(),
            as_effect: None,
            remark: None,
            echo: None,
            standing: Standing::Cause,
            period: None,
            is_incident: false,
            is_excused: false,
        }
    }

    /// Further sentences, such as an `Option` of one.
    pub fn details<S: Into<Sentence>>(mut self, details: impl IntoIterator<Item = S>) -> Self {
        self.details.extend(details.into_iter().map(Into::into));
        self
    }

    pub fn cause(self, cause: impl Into<Option<Cause>>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// Without this, it is the workload of the trouble's object.
    pub fn subject(self, subject: &'a Object) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Without this, it is critical where a workload or a service is left with nothing that works, and else a warning.
    pub fn severity(self, severity: impl Into<Option<Severity>>) -> Self {
        Self { severity: severity.into(), ..self }
    }

    /// Drafts of one rule and scope become one finding. Without this, the scope is the subject.
    pub fn scope(self, scope: impl Into<Option<String>>) -> Self {
        Self { scope: scope.into(), ..self }
    }

    /// Without this, it is when the first sign showed.
    pub fn since(self, since: Option<Moment>) -> Self {
        Self { since, ..self }
    }

    pub fn victims(mut self, victims: impl IntoIterator<Item = Trouble<'a>>) -> Self {
        self.victims.extend(victims);
        self
    }

    pub fn evidence(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// Commands to run, unless the dump holds their output. One that could not be made safe is `None`.
    pub fn next(mut self, commands: impl IntoIterator<Item = Option<Command>>) -> Self {
        self.next.extend(commands.into_iter().flatten());
        self
    }

    /// Folds the draft into the finding that explains the present trouble of one of these objects, the first such.
    pub fn caused_by(mut self, objects: impl IntoIterator<Item = &'a Object>) -> Self {
        self.caused_by.extend(objects.into_iter().map(|object| Edge::Object(object.id)));
        self
    }

    /// Folds the draft into the finding that explains one of these signs.
    pub fn follows(mut self, signs: impl IntoIterator<Item = &'a Sign<'a>>) -> Self {
        self.caused_by.extend(signs.into_iter().map(|sign| Edge::Sign(sign.id)));
        self
    }

    /// What a finding on the same subject says of the draft, once that is folded into it.
    pub fn told_as_effect(self, sentence: Option<String>) -> Self {
        Self { as_effect: sentence.map(Into::into), ..self }
    }

    /// What a finding on any subject says of the draft, once that is folded into it.
    pub fn remark(self, sentence: String) -> Self {
        Self { remark: Some(sentence.into()), ..self }
    }

    /// Makes the draft mere evidence for the first active finding about one of these objects. Where there is none, it
    /// is a finding only if it is a fault.
    pub fn repeats(self, witness: String, objects: Vec<&'a Object>) -> Self {
        Self { echo: Some(Echo { witness, objects: objects.iter().map(|object| object.id).collect() }), ..self }
    }

    /// Ranks it with the symptoms, though its rule finds roots.
    pub fn symptom(self) -> Self {
        Self { standing: Standing::Symptom, ..self }
    }

    /// Ranks it below the findings that tell why.
    pub fn vague(self) -> Self {
        Self { standing: Standing::Vague, ..self }
    }

    /// Makes it a mere note, where there is a sentence that says why it needs nobody.
    pub fn excused(self, excuse: Option<impl Into<Sentence>>) -> Self {
        match excuse {
            Some(excuse) if self.trouble.is_active() => {
                Self { is_excused: true, ..self.details([excuse]).severity(Severity::Info) }
            }
            _ => self,
        }
    }

    /// It takes in whatever began and ended within this time, and is no finding without that.
    pub fn gathers(self, period: RangeInclusive<Time>) -> Self {
        Self { period: Some(period), ..self }
    }

    /// It hit many unrelated things at once, and its headline counts them.
    pub fn incident(self) -> Self {
        Self { is_incident: true, ..self }
    }
}
