//! What a rule reports.

use serde::{Deserialize, Serialize};

use crate::link::{Dump, Event, EventId, Object, ObjectId};
use crate::model::health::Health;
use crate::model::origin::Origin;
use crate::model::time::Moment;
use crate::model::words;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Critical,
    Warning,
    Info,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    Recovered,
    Past,
}

/// A place in the user's text, and what it shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub origin: Origin,
    /// Words by which the exact line inside the origin is found when someone opens it.
    pub needle: String,
    pub text: String,
}

impl Evidence {
    pub fn of_event(dump: &Dump, event: &Event) -> Self {
        let times = event.repeats(" (", ")");
        let text = format!(
            "{}{times} on {}: {}",
            event.reason(),
            dump[event.about].display_name(),
            words::shorten(event.message(), 300)
        );
        Self {
            origin: dump.record(event.record).origin,
            needle: event.message().split_whitespace().take(3).collect::<Vec<_>>().join(" "),
            text,
        }
    }

    pub fn of_object(dump: &Dump, object: &Object, needle: &str, text: &str) -> Option<Self> {
        Some(Self {
            origin: dump.origin(object)?,
            needle: needle.into(),
            text: format!("{} {}: {text}", object.kind.name, object.display_name()),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub cause: Option<&'static str>,
    pub severity: Severity,
    pub state: State,
    /// The object to fix.
    pub subject: ObjectId,
    pub affected: Vec<ObjectId>,
    pub summary: String,
    /// From cause to effect, as one step for each kind of object.
    pub chain: Vec<String>,
    pub evidence: Vec<Evidence>,
    pub next: Vec<String>,
    /// The events that it explains.
    pub events: Vec<EventId>,
    pub since: Option<Moment>,
    /// Whether it more likely follows from another fault than causes one.
    pub(super) symptom: bool,
    /// Findings of one rule are one fault where their scopes are equal.
    pub(super) scope: String,
}

impl Finding {
    /// Red means broken now, amber degraded, and grey over.
    pub fn health(&self) -> Health {
        match (self.state, self.severity) {
            (State::Active, Severity::Critical) => Health::Broken,
            (State::Active, Severity::Warning) => Health::Degraded,
            (State::Active, Severity::Info) => Health::Unknown,
            _ => Health::Recovered,
        }
    }

    /// One word for state and severity together.
    pub fn label(&self) -> &'static str {
        match (self.state, self.severity) {
            (State::Recovered, _) => "recovered",
            (State::Past, _) => "past",
            (_, Severity::Critical) => "critical",
            (_, Severity::Warning) => "warning",
            (_, Severity::Info) => "info",
        }
    }

    pub fn rule_name(&self) -> &'static str {
        self.rule
    }

    pub fn cause_name(&self) -> Option<&'static str> {
        self.cause
    }

    /// The whole text.
    pub fn summary(&self) -> String {
        self.summary.clone()
    }

    pub fn name(&self) -> String {
        self.cause.map_or(self.rule.into(), |cause| format!("{} ({cause})", self.rule))
    }
}
