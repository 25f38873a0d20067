//! OpenShift's cluster operators.

use super::Cluster;
use crate::kinds;
use crate::link::Object;
use crate::model::tree::Value;

/// What an operator's conditions come to, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum OperatorState {
    Unavailable,
    Degraded,
    Progressing,
    Available,
}

impl OperatorState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unavailable => "unavailable",
            Self::Degraded => "degraded",
            Self::Progressing => "progressing",
            Self::Available => "available",
        }
    }
}

/// The conditions, each with the status that gives its state.
pub const CONDITIONS: [(&str, bool, OperatorState); 4] = [
    ("Available", false, OperatorState::Unavailable),
    ("Degraded", true, OperatorState::Degraded),
    ("Progressing", true, OperatorState::Progressing),
    ("Available", true, OperatorState::Available),
];

#[derive(Clone, Copy)]
pub struct Operator<'a> {
    pub object: &'a Object,
}

/// `None` for `Unknown`, and where it is not there.
pub fn truth(status: Value) -> Option<bool> {
    (status.is_true() || status.is_false()).then(|| status.is_true())
}

impl<'a> Operator<'a> {
    pub fn version(self) -> Option<&'a str> {
        let stated = self.object.at("status.versions").find("name", "operator").get("version");
        stated.or(self.object.printed("columns").get("VERSION")).non_empty()
    }

    pub fn is(self, condition: &str) -> Option<bool> {
        truth(self.object.root().condition(condition).get("status"))
    }

    /// With the condition that decides it.
    pub fn state(self) -> Option<(OperatorState, Value<'a>)> {
        let (name, _, state) = CONDITIONS.into_iter().find(|(name, status, _)| self.is(name) == Some(*status))?;
        Some((state, self.object.root().condition(name)))
    }

    /// The namespaces that it lists as its own.
    pub fn namespaces(self) -> impl Iterator<Item = &'a str> {
        let related = self.object.root().each("status.relatedObjects");
        related.filter(|related| related.text_at("resource") == "namespaces").map(|related| related.text_at("name"))
    }
}

impl<'a> Cluster<'a> {
    pub fn operators(&self) -> Vec<Operator<'a>> {
        self.objects(kinds::CLUSTER_OPERATOR).into_iter().map(|object| Operator { object }).collect()
    }
}
