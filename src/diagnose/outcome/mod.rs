//! Whether a sign still holds. A warning followed by success is recovered, and an old one with no sign either way is past.

mod flapping;
mod judge;
mod pod_event;
mod succession;

pub use flapping::FLAPPING_RESTARTS;
pub use judge::Judge;
pub use succession::Succession;

use super::evidence::Evidence;
use super::finding::State;
use crate::link::{Dump, Event, Object};
use crate::model::time::{MINUTE, Time};

/// What happened within this time before capture may still be going on.
pub const RECENT: Time = 15 * MINUTE;

#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    Active,
    /// Recent, but its object is healthy or gone.
    Harmless,
    Recovered(Proof<'a>),
    Past,
}

/// What shows that a trouble is over.
#[derive(Clone, Copy)]
pub enum Proof<'a> {
    Event(&'a Event),
    /// The status of this object, which may be the one that replaced it.
    Status(&'a Object),
}

impl Outcome<'_> {
    pub fn state(self) -> State {
        match self {
            Self::Active | Self::Harmless => State::Active,
            Self::Recovered(_) => State::Recovered,
            Self::Past => State::Past,
        }
    }

    /// Lower where it matters more.
    pub fn rank(self) -> u8 {
        match self {
            Self::Active => 0,
            Self::Harmless => 1,
            Self::Recovered(_) => 2,
            Self::Past => 3,
        }
    }

    pub fn is_active(self) -> bool {
        matches!(self, Self::Active)
    }

    pub fn is_recovered(self) -> bool {
        matches!(self, Self::Recovered(_))
    }
}

impl Proof<'_> {
    pub fn evidence(self) -> Evidence {
        match self {
            Self::Event(event) => Evidence::event(event),
            Self::Status(object) if object.status.is_empty() => Evidence::status(object, "it is well at capture"),
            Self::Status(object) => Evidence::status(object, format!("it is {} at capture", object.status)),
        }
    }
}

/// How long before capture an event was last seen.
pub fn ago(dump: &Dump, event: &Event) -> Option<Time> {
    Some(dump.ago(event.last?, event.file()))
}

/// Whether a pod has failed for good.
pub fn has_ended(pod: &Object) -> bool {
    const FINAL_STATUSES: [&str; 4] = ["Error", "Evicted", "OOMKilled", "ContainerStatusUnknown"];
    match (pod.at("status.phase").non_empty(), &pod.summary) {
        (Some(phase), _) => phase == "Failed",
        (None, Some(row)) => row.restarts == 0 && FINAL_STATUSES.contains(&row.reason()),
        (None, None) => false,
    }
}
