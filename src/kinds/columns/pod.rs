//! The columns of pods and nodes.

use itertools::Itertools;

use super::printer::*;
use crate::kinds::pod::Container;
use crate::model::form::Form;
use crate::model::time;

pub(super) const FAMILY: Family = &[(kinds::POD, POD), (kinds::NODE, NODE)];

const POD: &[Printer] = &[
    NAME,
    computed("Ready", |pod| pod.summary.map_or(Cell::Unknown, |summary| owned(summary.ready_text()))),
    computed("Status", status),
    computed("Restarts", restarts),
    AGE,
    text("IP", "status.podIP", NONE).wide(),
    text("Node", "spec.nodeName", NONE).wide(),
    text("Nominated Node", "status.nominatedNodeName", NONE).wide(),
    computed("Readiness Gates", readiness_gates).wide(),
];

fn status<'a>(pod: &Subject<'a>) -> Cell<'a> {
    let Some(summary) = pod.summary else { return Cell::Unknown };
    let older = summary.status_until_1_34.filter(|_| matches!(pod.minor_version, Some(..=34)));
    Cell::Text(older.unwrap_or(&summary.status).into())
}

/// `9 (4m6s ago)`.
fn restarts<'a>(pod: &Subject<'a>) -> Cell<'a> {
    let Some(summary) = pod.summary.filter(|summary| summary.known_restarts().is_some()) else { return Cell::Unknown };
    let is_initialized =
        !summary.status.starts_with("Init:") || pod.root.condition("Initialized").get("status").is_true();
    let counted = Container::all(pod.root).filter(|container| match container.init {
        true => !is_initialized || container.is_sidecar(),
        false => is_initialized,
    });
    let last = counted.filter_map(|container| container.status.at("lastState.terminated.finishedAt").time()).max();
    let computed = last.zip(pod.now).map(|(last, now)| time::age(now - last));
    match pod.printed("restartAge").non_empty().or(computed.as_deref()) {
        Some(age) if summary.restarts > 0 => owned(format!("{} ({age} ago)", summary.restarts)),
        _ => owned(summary.restarts.to_string()),
    }
}

fn readiness_gates<'a>(pod: &Subject<'a>) -> Cell<'a> {
    let gates = pod.root.each("spec.readinessGates");
    let open = gates.clone().filter(|gate| pod.root.condition(gate.text_at("conditionType")).get("status").is_true());
    match gates.count() {
        0 => Cell::Unset(NONE),
        all => owned(format!("{}/{all}", open.count())),
    }
}

const NODE: &[Printer] = &[
    NAME,
    computed("Status", node_status),
    computed("Roles", roles),
    AGE,
    text("Version", "status.nodeInfo.kubeletVersion", ""),
    computed("Internal-IP", |node| address(node, "InternalIP")).wide(),
    computed("External-IP", |node| address(node, "ExternalIP")).wide(),
    text("OS-Image", "status.nodeInfo.osImage", UNKNOWN).wide(),
    text("Kernel-Version", "status.nodeInfo.kernelVersion", UNKNOWN).wide(),
    text("Container-Runtime", "status.nodeInfo.containerRuntimeVersion", UNKNOWN).wide(),
];

fn node_status<'a>(node: &Subject<'a>) -> Cell<'a> {
    let readiness = match node.root.condition("Ready").get("status") {
        status if status.is_true() => "Ready",
        status if status.exists() => "NotReady",
        _ if node.form < Form::Described => return Cell::Unknown,
        _ => "Unknown",
    };
    let cordon = if node.at("spec.unschedulable").is_true() { ",SchedulingDisabled" } else { "" };
    owned(format!("{readiness}{cordon}"))
}

fn roles<'a>(node: &Subject<'a>) -> Cell<'a> {
    let role = |label: Value<'a>| match label.key() {
        "kubernetes.io/role" => Some(label.text()),
        key => key.strip_prefix("node-role.kubernetes.io/"),
    };
    let roles = node.root.each("metadata.labels").filter_map(role).filter(|role| !role.is_empty());
    or_unset(roles.sorted().dedup().join(","), NONE)
}

fn address<'a>(node: &Subject<'a>, address_type: &str) -> Cell<'a> {
    field(node.at("status.addresses").find("type", address_type).get("address"), NONE)
}
