//! A described pod, or a workload's pod template.

use serde_json::{Value as Json, json};

use super::described::{METADATA, Mapping, Printout, apply, field, mapped};
use super::entries::{self, DATE, LONG_TEXT, NUMBER, PAIRS, TEXT};
use super::fields::{number, set};
use super::outline::Entry;
use super::table::{after_slash, before_slash};
use super::{container, volume};
use crate::model::pattern::{groups, pattern};

/// What a pod and a template both print.
pub const SPEC: Mapping = &[
    field("Priority", "spec.priority", NUMBER),
    field("Priority Class Name", "spec.priorityClassName", TEXT),
    field("PriorityClassName", "spec.priorityClassName", TEXT),
    field("Runtime Class Name", "spec.runtimeClassName", TEXT),
    field("Service Account", "spec.serviceAccountName", TEXT),
    field("SeccompProfile", "spec.securityContext.seccompProfile.type", TEXT),
    field("Resources", "spec.resources", |entry| mapped(container::RESOURCES, entry.body)),
    field("Init Containers", "spec.initContainers", container::specs),
    field("Containers", "spec.containers", container::specs),
    field("Ephemeral Containers", "spec.ephemeralContainers", container::specs),
    field("Readiness Gates", "spec.readinessGates", readiness_gates),
    field("Volumes", "spec.volumes", |entry| entry.body.entries().map(named_volume).collect()),
    field("Node-Selectors", "spec.nodeSelector", PAIRS),
    field("Tolerations", "spec.tolerations", |entry| entry.lines().map(entries::toleration).collect()),
    field("Topology Spread Constraints", "spec.topologySpreadConstraints", spread_constraints),
];

/// What only a pod prints.
const STATE: Mapping = &[
    field("Node", "spec.nodeName", |entry| entry.non_empty().map(before_slash).filter(|name| !name.is_empty()).into()),
    field("Node", "status.hostIP", |entry| Some(after_slash(entry.value)).filter(|address| !address.is_empty()).into()),
    field("Start Time", "status.startTime", DATE),
    field("Status", "status.phase", |entry| entry.non_empty().filter(|phase| !phase.starts_with("Terminating")).into()),
    field("Termination Grace Period", "metadata.deletionGracePeriodSeconds", NUMBER),
    field("Reason", "status.reason", TEXT),
    field("Message", "status.message", LONG_TEXT),
    field("IP", "status.podIP", TEXT),
    field("IPs", "status.podIPs", |entry| entry.body.entries().map(|address| json!({ "ip": address.value })).collect()),
    field("NominatedNodeName", "status.nominatedNodeName", TEXT),
    field("Init Containers", "status.initContainerStatuses", container::statuses),
    field("Containers", "status.containerStatuses", container::statuses),
    field("Conditions", "status.conditions", entries::conditions),
    field("QoS Class", "status.qosClass", TEXT),
];

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

pub fn fill_state(printout: &Printout, pod: &mut Json) {
    apply(STATE, printout.entries, pod);
    mark_sidecars(pod);
}

pub fn template(entry: Entry) -> Json {
    let mut template = mapped(SPEC, entry.body);
    apply(METADATA, entry.body, &mut template);
    template
}

/// `describe` does not print an init container's restart policy. But only a sidecar has probes, is ready while it
/// runs, or lets a later container start before it has finished.
fn mark_sidecars(pod: &mut Json) {
    let list = |pointer| pod.pointer(pointer).and_then(Json::as_array).cloned().unwrap_or_default();
    let mut specs = list("/spec/initContainers");
    let mut statuses = list("/status/initContainerStatuses");
    if specs.is_empty() || specs.len() != statuses.len() {
        return;
    }
    let is_initialized = list("/status/conditions")
        .iter()
        .any(|condition| condition["type"] == "Initialized" && condition["status"] == "True");
    let mut next_has_started = false;
    for (spec, status) in specs.iter_mut().zip(&mut statuses).rev() {
        let is_running = status["state"]["running"].is_object();
        let was_passed = status["ready"] == true || next_has_started;
        let has_probe = PROBES.iter().any(|probe| spec.get(probe).is_some());
        let restarts_late = is_initialized && status["state"]["waiting"]["reason"] == "CrashLoopBackOff";
        next_has_started = status["state"]["waiting"].is_null();
        if has_probe || restarts_late || (is_running && was_passed) {
            set(spec, "restartPolicy", "Always");
            set(status, "started", is_running && (is_initialized || was_passed));
        }
    }
    set(pod, "spec.initContainers", specs);
    set(pod, "status.initContainerStatuses", statuses);
}

fn readiness_gates(entry: Entry) -> Json {
    entry.body.table().map(|row| json!({ "conditionType": row.first() })).collect()
}

fn spread_constraints(entry: Entry) -> Json {
    let constraint = |line| {
        let [key, action, skew] = groups(pattern!(r"^(\S+):(\w+) when max skew (\d+)"), line)?;
        Some(json!({ "topologyKey": key, "whenUnsatisfiable": action, "maxSkew": number(skew) }))
    };
    entry.lines().filter_map(constraint).collect()
}

fn named_volume(entry: Entry) -> Json {
    let mut volume = volume::source(entry.body);
    set(&mut volume, "name", entry.key);
    volume
}
