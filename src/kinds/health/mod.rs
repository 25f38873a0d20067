//! How an object is doing by its own status, before any rule has spoken.

pub(super) mod conditions;
mod intent;

pub use conditions::is_failing;
pub use intent::is_intended;

use super::pod::PodSummary;
use super::{Kind, KindId, catalog};
use crate::model::health::Health;
use crate::model::tree::Value;

/// An object's health, and the word for it.
pub(super) struct Standing {
    health: Health,
    word: String,
}

impl Standing {
    pub(super) fn new(health: Health, word: impl Into<String>) -> Self {
        Self { health, word: word.into() }
    }
}

/// A workload's pods, or a Job's completions.
#[derive(Clone, Copy)]
pub(super) struct Replicas {
    pub ready: i64,
    pub wanted: i64,
}

/// Kubernetes' own, then Argo's, then Velero's.
const FAILED_PHASES: [&str; 5] = ["Failed", "Lost", "Error", "PartiallyFailed", "FailedValidation"];

/// Conditions that say that all is well where they hold.
const SIGNS_OF_HEALTH: [&str; 6] = ["Ready", "Available", "Established", "Updated", "Programmed", "Accepted"];

pub fn of_pod(pod: Value, summary: &PodSummary) -> Health {
    let is_unready = pod.condition("Ready").get("status").is_false();
    match summary.status.as_str() {
        "Completed" | "Succeeded" | "ExitCode:0" if pod.text_at("status.phase") != "Failed" => Health::Done,
        "Running" if summary.ready == summary.total && !is_unready => Health::Healthy,
        "" => Health::Unknown,
        "Running" | "NotReady" | "Terminating" => Health::Degraded,
        _ if summary.is_starting() => Health::Degraded,
        _ => Health::Broken,
    }
}

/// The health of anything but a pod, and the word for it.
pub fn of_object(kind: KindId, object: Value) -> (Health, String) {
    let standing = (catalog::describing(kind).standing)(object);
    (standing.health, standing.word)
}

/// Ready and wanted replicas of a workload.
pub fn replicas(kind: KindId, workload: Value) -> Option<(i64, i64)> {
    let replicas = (catalog::describing(kind).replicas)(workload)?;
    Some((replicas.ready, replicas.wanted))
}

/// The conditions of an object that report trouble, nested ones included.
pub fn failing_conditions<'a>(kind: &Kind, object: Value<'a>) -> Vec<Value<'a>> {
    (kind.description().failing_conditions)(object)
}

/// Judges an object by what every kind may have: conditions and a phase.
pub(super) fn by_conditions(object: Value) -> Standing {
    if let Some(condition) = conditions::failing(object).first() {
        return of_failing(*condition);
    }
    let phase = object.text_at("status.phase");
    if FAILED_PHASES.contains(&phase) {
        return Standing::new(Health::Broken, phase);
    }
    if let Some(word) = intent::resting(object) {
        return Standing::new(Health::Done, word);
    }
    match phase {
        "Pending" | "Terminating" => return Standing::new(Health::Degraded, phase),
        "Bound" | "Active" | "Available" | "Succeeded" | "Running" => return Standing::new(Health::Healthy, phase),
        _ => {}
    }
    if conditions::holds(object, "Succeeded") {
        return Standing::new(Health::Done, "Succeeded");
    }
    let all = conditions::all(object);
    for name in SIGNS_OF_HEALTH {
        if all.iter().any(|condition| condition.text_at("type") == name && condition.get("status").is_true()) {
            return Standing::new(Health::Healthy, name);
        }
    }
    Standing::new(Health::Unknown, phase)
}

fn of_failing(condition: Value) -> Standing {
    match condition.text_at("type") {
        "Succeeded" => Standing::new(Health::Broken, "Failed"),
        name if condition.get("status").is_true() => Standing::new(Health::Degraded, name),
        name => Standing::new(Health::Degraded, format!("Not {name}")),
    }
}

/// The replicas of a kind that is no workload of ours. It may count them under any name, so a missing count is no zero.
pub(super) fn stated_replicas(object: Value) -> Option<Replicas> {
    let ready = object.at("status.readyReplicas").or(object.at("status.availableReplicas"));
    Some(Replicas { ready: ready.integer()?, wanted: object.at("spec.replicas").integer()? })
}
