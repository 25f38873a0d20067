//! Whether an object was stopped, paused or suspended on purpose. Operators have no one way to say so.

use crate::model::form::PRINTED;
use crate::model::tree::Value;

/// A field that puts an object to rest where it has this value.
struct Switch {
    field: &'static str,
    value: &'static str,
    word: &'static str,
}

const fn switch(field: &'static str, value: &'static str, word: &'static str) -> Switch {
    Switch { field, value, word }
}

const SPEC_SWITCHES: &[Switch] = &[
    switch("suspend", "true", "Suspended"),
    switch("suspended", "true", "Suspended"),
    switch("paused", "true", "Paused"),
    switch("pause", "true", "Paused"),
    switch("stopped", "true", "Stopped"),
    switch("shutdown", "true", "Stopped"),
    switch("replicas", "0", "Scaled to 0"),
    // KubeVirt.
    switch("running", "false", "Stopped"),
    switch("runStrategy", "Halted", "Stopped"),
    // Hive.
    switch("powerState", "Hibernating", "Hibernating"),
];

/// Annotations, by what follows their prefix, that put an object to rest unless they are turned off.
const RESTING_ANNOTATIONS: &[&str] = &[
    // Crossplane, Cluster API and KEDA.
    "paused",
    "paused-replicas",
    // Strimzi.
    "pause-reconciliation",
    // CloudNativePG.
    "hibernation",
    // Kubeflow.
    "kubeflow-resource-stopped",
];

/// Words for rest, as a phase, as a condition's type, or at the end of its reason.
const RESTING_WORDS: &[&str] =
    &["Paused", "Suspended", "Halted", "Hibernated", "Hibernating", "Cancelled", "Canceled", "Stopped"];

/// The autoscaler's reason where its target was scaled to 0, the kubelet's for a pod that is done, and Tekton's for
/// runs that a user ended.
const INTENDED_REASONS: &[&str] =
    &["ScalingDisabled", "PodCompleted", "Stopped", "StoppedRunFinally", "CancelledRunFinally"];

/// Whether the reason of a false condition says that someone wanted it so.
pub fn is_intended(reason: &str) -> bool {
    // A crash, too, leaves something stopped: `ContainerStopped`.
    let ends_in_rest = !reason.ends_with("Stopped") && RESTING_WORDS.iter().any(|word| reason.ends_with(word));
    ends_in_rest || INTENDED_REASONS.contains(&reason)
}

/// The word for how an object rests, if it does.
pub fn resting(object: Value<'_>) -> Option<&str> {
    let spec = object.get("spec");
    if let Some(switch) = SPEC_SWITCHES.iter().find(|switch| spec.get(switch.field).text() == switch.value) {
        return Some(switch.word);
    }
    if object.each("metadata.annotations").any(is_resting_annotation) {
        return Some("Paused");
    }
    let status = object.get("status");
    for condition in status.each("conditions") {
        let name = condition.text_at("type");
        if condition.get("status").is_true() && (RESTING_WORDS.contains(&name) || name == "ReconciliationPaused") {
            // KubeVirt also pauses a machine whose disk fails: `PausedIOError`.
            return (!condition.text_at("reason").contains("Error")).then_some(name);
        }
    }
    let columns = object.get(PRINTED).get("columns");
    if columns.get("SUSPENDED").is_true() {
        return Some("Suspended");
    }
    if columns.get("PAUSED").is_true() {
        return Some("Paused");
    }
    let phases = [
        status.get("printableStatus"),
        status.get("phase"),
        status.get("state"),
        columns.get("STATUS"),
        columns.get("PHASE"),
        columns.get("STATE"),
    ];
    phases.into_iter().map(Value::text).find(|phase| RESTING_WORDS.contains(phase))
}

fn is_resting_annotation(annotation: Value) -> bool {
    let key = annotation.key();
    let name = key.rsplit_once('/').map_or(key, |(_, name)| name);
    RESTING_ANNOTATIONS.contains(&name) && !matches!(annotation.text(), "false" | "off")
}
