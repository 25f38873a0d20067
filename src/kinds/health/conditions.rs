//! Which conditions report trouble. One whose direction cannot be told from its type reports none.

use super::intent;
use crate::model::form::PRINTED;
use crate::model::pattern::contains_any;
use crate::model::time::{Age, MINUTE, Time};
use crate::model::tree::{Tag, Value};

const BAD_WHEN_FALSE: &[&str] = &[
    "Ready",
    "Available",
    "Healthy",
    "Synced",
    "Reconciled",
    // Tekton and Knative, for whatever runs to an end.
    "Succeeded",
    // CustomResourceDefinition.
    "Established",
    "NamesAccepted",
    // Gateway API.
    "Accepted",
    "Programmed",
    "ResolvedRefs",
    // HorizontalPodAutoscaler.
    "AbleToScale",
    "ScalingActive",
];

const BAD_WHEN_TRUE_ENDINGS: &[&str] = &[
    "Degraded",
    "Failed",
    "Failing",
    "Failure",
    "Error",
    "Pressure",
    "Unavailable",
    "Unhealthy",
    "Stalled",
    // Gateway API.
    "Conflicted",
    // node-problem-detector, and the monitors that cloud providers add to it.
    "Problem",
    "Deadlock",
    "ReadonlyFilesystem",
    "ReadOnlyRootFileSystem",
    "XfsShutdown",
    "ErrorFatal",
    // The kubelet, until 1.12.
    "OutOfDisk",
];

/// node-problem-detector: `FrequentKubeletRestart`, `CorruptDockerOverlay2`.
const BAD_WHEN_TRUE_STARTS: &[&str] = &["Frequent", "Corrupt"];

/// Lists under `status` whose items each have conditions that speak for the present: the Gateway API's. Other such
/// lists, like Tekton's `retriesStatus`, are history.
const NESTING_LISTS: [&str; 3] = ["parents", "listeners", "ancestors"];

/// Whether a condition, taken by itself, reports trouble.
pub fn is_failing(condition: Value) -> bool {
    let name = condition.text_at("type");
    let status = condition.get("status");
    // Argo CD's conditions have no status: they are there while they hold.
    if status.is_true() || (!status.exists() && name.ends_with("Error")) {
        return is_bad_when_true(name);
    }
    if !status.is_false() {
        return false;
    }
    let reason = condition.text_at("reason");
    // `Progressing=False` is how many kinds rest. Only this reason makes it a stuck rollout.
    let is_stuck = name == "Progressing" && reason == "ProgressDeadlineExceeded";
    is_stuck || (BAD_WHEN_FALSE.contains(&name) && !intent::is_intended(reason))
}

fn is_bad_when_true(name: &str) -> bool {
    // Strimzi's `NotReady`.
    if name.strip_prefix("Not").is_some_and(|opposite| BAD_WHEN_FALSE.contains(&opposite)) {
        return true;
    }
    let is_negated = name.starts_with("No") && !name.starts_with("Node");
    !is_negated
        && (BAD_WHEN_TRUE_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || BAD_WHEN_TRUE_STARTS.iter().any(|start| name.starts_with(start)))
}

pub fn holds(object: Value, name: &str) -> bool {
    object.condition(name).get("status").is_true()
}

/// An object's own conditions, and then the nested ones.
pub fn all(object: Value) -> Vec<Value> {
    let status = object.get("status");
    let mut conditions: Vec<Value> = status.each("conditions").collect();
    for list in NESTING_LISTS {
        conditions.extend(within(status.get(list)));
    }
    conditions
}

/// The conditions of each item of a list.
pub fn within(list: Value) -> Vec<Value> {
    // `describe` prints a list of one item as it prints a mapping.
    if list.tag() == Tag::Map {
        return list.each("conditions").collect();
    }
    list.children().flat_map(|item| item.each("conditions")).collect()
}

/// How long an object may take to find out whether it is ready.
const PATIENCE: Time = 10 * MINUTE;

/// Knative and those who follow it leave `Ready` unknown for as long as they wait. A row's age tells how long that may
/// have been, and a row or a fragment may say what went wrong. Flux does so during each round, and says that.
fn is_never_ready(condition: Value, object: Value) -> bool {
    if condition.text_at("type") != "Ready" || condition.text_at("status") != "Unknown" {
        return false;
    }
    let message = condition.text_at("message");
    let is_old = Age::parse(object.get(PRINTED).text_at("age")).is_some_and(|age| age.least >= PATIENCE);
    let names_fault = [message, condition.text_at("reason")].iter().any(|text| contains_any(text, &FAULT_WORDS));
    let is_picked_out = !object.at("metadata.uid").exists() && !object.at("spec").exists();
    (is_old || (names_fault && is_picked_out)) && !contains_any(message, &["in progress", "Running '"])
}

const FAULT_WORDS: [&str; 5] = ["error", "Error", "failed", "Failed", "Missing"];

/// The conditions that report trouble. An object that was told to rest need not be ready, but it may still be degraded.
pub fn failing(object: Value) -> Vec<Value> {
    let mut failing = all(object);
    failing.retain(|condition| is_failing(*condition) || is_never_ready(*condition, object));
    if !failing.is_empty() && intent::resting(object).is_some() {
        failing.retain(|condition| condition.get("status").is_true());
    }
    failing
}
