//! What the diagnosis reports.

use serde::{Deserialize, Serialize};

use super::change::Change;
use super::evidence::Evidence;
use super::rule::{Cause, Rule};
use crate::link::{Dump, EventId, LogId, ObjectId};
use crate::model::health::Health;
use crate::model::sentence::Sentence;
use crate::model::time::Moment;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Critical,
    Warning,
    Info,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    Recovered,
    Past,
}

/// A finding that was folded into the one that causes it.
#[derive(Clone, Debug)]
pub struct Consequence {
    pub rule: &'static Rule,
    pub subject: ObjectId,
    pub headline: Sentence,
    /// Whether its subject suffers only through it, and is none that the cause's own words tell of.
    pub has_spread: bool,
}

/// Where the dump holds what an engineer would ask for next.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Answer {
    Object(ObjectId),
    Log(LogId),
}

impl Answer {
    pub fn text(self, dump: &Dump) -> String {
        match self {
            Self::Object(object) => dump[object].title(),
            Self::Log(log) => {
                let attached = dump.log(log).0;
                let run = if attached.previous { "previous log" } else { "log" };
                let pod = attached.pod.map_or("", |pod| dump[pod].display_name());
                match attached.container.as_str() {
                    "" => format!("The {run} of {pod}"),
                    container => format!("The {run} of {container} in {pod}"),
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub cause: Option<Cause>,
    pub severity: Severity,
    pub state: State,
    /// The object to fix.
    pub subject: ObjectId,
    pub affected: Vec<ObjectId>,
    pub headline: Sentence,
    pub details: Vec<Sentence>,
    /// The positions of the details that only tell how far it spreads, which a drawing can show in their place.
    pub spread_details: Vec<usize>,
    /// From cause to effect, as one step for each kind of object.
    pub chain: Vec<String>,
    pub consequences: Vec<Consequence>,
    pub evidence: Vec<Evidence>,
    pub answers: Vec<Answer>,
    /// Commands for what the dump lacks, or for the fix.
    pub next: Vec<String>,
    /// The events that it explains.
    pub events: Vec<EventId>,
    /// When the fault began.
    pub since: Option<Moment>,
    /// The change that came just before.
    pub change: Option<Change>,
    /// When it last struck.
    pub broke: Option<Moment>,
    /// Whether it hit many unrelated things at once, and so is worth a word even after it is over.
    pub is_incident: bool,
    /// Whether it says itself why it needs nobody.
    pub is_excused: bool,
}

impl Finding {
    /// Whether something needs an engineer at capture.
    pub fn is_fault(&self) -> bool {
        self.state == State::Active && self.severity != Severity::Info
    }

    pub fn quotes_log(&self) -> bool {
        self.evidence.iter().any(|evidence| matches!(evidence, Evidence::LogLine { .. }))
    }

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
        self.rule.name
    }

    pub fn cause_name(&self) -> Option<&'static str> {
        self.cause.map(|cause| cause.name)
    }

    /// `image-pull (not-found)`.
    pub fn name(&self) -> String {
        match self.cause {
            Some(cause) => format!("{} ({})", self.rule.name, cause.name),
            None => self.rule.name.into(),
        }
    }

    /// The whole text, with times in UTC.
    pub fn summary(&self) -> String {
        let mut summary = format!("{}.", self.headline);
        for detail in &self.details {
            summary += &format!(" {detail}.");
        }
        if let Some(change) = &self.change {
            summary += &format!(" {}.", change.sentence());
        }
        summary
    }
}
