//! A described pod, or a workload's pod template.

use serde_json::{Value as Json, json};

use super::container;
use super::layout::{Entry, Section};
use super::mapping::{self, DATE, FLAG, LONG_TEXT, METADATA, Mapping, NUMBER, PAIRS, TEXT, apply, mapped};
use crate::model::pattern::{between, groups, pattern};
use crate::read::fields::{number, push, set};

const SPEC: Mapping = &[
    ("Priority", "spec.priority", NUMBER),
    ("Priority Class Name", "spec.priorityClassName", TEXT),
    ("PriorityClassName", "spec.priorityClassName", TEXT),
    ("Runtime Class Name", "spec.runtimeClassName", TEXT),
    ("Service Account", "spec.serviceAccountName", TEXT),
    ("SeccompProfile", "spec.securityContext.seccompProfile.type", TEXT),
    ("Init Containers", "spec.initContainers", |entry| entry.body.entries().map(container::spec).collect()),
    ("Containers", "spec.containers", |entry| entry.body.entries().map(container::spec).collect()),
    ("Ephemeral Containers", "spec.ephemeralContainers", |entry| entry.body.entries().map(container::spec).collect()),
    ("Readiness Gates", "spec.readinessGates", |entry| {
        entry.body.table().map(|row| json!({ "conditionType": row.first() })).collect()
    }),
    ("Volumes", "spec.volumes", |entry| entry.body.entries().map(volume).collect()),
    ("Node-Selectors", "spec.nodeSelector", PAIRS),
    ("Tolerations", "spec.tolerations", |entry| entry.lines().map(toleration).collect()),
    ("Topology Spread Constraints", "spec.topologySpreadConstraints", |entry| {
        entry.lines().filter_map(spread).collect()
    }),
];

const POD: Mapping = &[
    ("Node", "spec.nodeName", |entry| address_part(entry, 0)),
    ("Node", "status.hostIP", |entry| address_part(entry, 1)),
    ("Start Time", "status.startTime", DATE),
    ("Status", "status.phase", |entry| entry.non_empty().filter(|phase| !phase.starts_with("Terminating")).into()),
    ("Status", "^.terminating", |entry| {
        entry.value.starts_with("Terminating").then(|| between(entry.value, "(lasts ", ")").unwrap_or("")).into()
    }),
    ("Termination Grace Period", "metadata.deletionGracePeriodSeconds", NUMBER),
    ("Reason", "status.reason", TEXT),
    ("Message", "status.message", LONG_TEXT),
    ("IP", "status.podIP", TEXT),
    ("IPs", "status.podIPs", |entry| entry.body.entries().map(|address| json!({ "ip": address.value })).collect()),
    ("NominatedNodeName", "status.nominatedNodeName", TEXT),
    ("Init Containers", "status.initContainerStatuses", |entry| {
        entry.body.entries().filter_map(container::status).collect()
    }),
    ("Containers", "status.containerStatuses", |entry| entry.body.entries().filter_map(container::status).collect()),
    ("Conditions", "status.conditions", mapping::conditions),
    ("QoS Class", "status.qosClass", TEXT),
];

pub fn fill(section: Section, pod: &mut Json) {
    apply(SPEC, section, pod);
    apply(POD, section, pod);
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
    let statuses = pod["status"]["initContainerStatuses"].as_array().cloned().unwrap_or_default();
    let specs = pod["spec"]["initContainers"].as_array().map_or(0, Vec::len);
    let initialized = pod["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|it| it["type"] == "Initialized" && it["status"] == "True");
    for (index, status) in statuses.iter().enumerate().filter(|_| specs == statuses.len()) {
        let running = status["state"]["running"].is_object();
        let spec = &mut pod["spec"]["initContainers"][index];
        let probed = ["livenessProbe", "readinessProbe", "startupProbe"].iter().any(|probe| spec.get(probe).is_some());
        let passed = statuses.get(index + 1).is_some_and(|next| next["state"]["waiting"].is_null());
        let backs_off = initialized && status["state"]["waiting"]["reason"] == "CrashLoopBackOff";
        if probed || backs_off || (running && (status["ready"] == true || passed)) {
            spec["restartPolicy"] = "Always".into();
            pod["status"]["initContainerStatuses"][index]["started"] =
                (running && (initialized || passed || status["ready"] == true)).into();
        }
    }
}

/// One side of `node/address`.
fn address_part(entry: Entry, index: usize) -> Json {
    entry.non_empty().and_then(|text| text.split('/').nth(index)).filter(|part| !part.is_empty()).into()
}

/// `key=value:Effect op=Exists for 300s`, which is also the form of a node's taint.
pub fn toleration(line: &str) -> Json {
    let layout = pattern!(r"^([^\s=:]*?)(?:=([^\s:]*))?(?::(\w+))?(?:(?:^| )op=(\w+))?(?: for (\d+)s)?$");
    let [key, value, effect, operator, seconds] = match line.strip_prefix("op=") {
        Some(operator) => ["", "", "", operator.split(' ').next().unwrap_or(""), ""],
        None => groups(layout, line).unwrap_or([line, "", "", "", ""]),
    };
    let texts = [("key", key), ("value", value), ("effect", effect), ("operator", operator)];
    let mut toleration: Json = texts.into_iter().filter(|(_, text)| !text.is_empty()).collect();
    set(&mut toleration, "tolerationSeconds", number(seconds));
    toleration
}

fn spread(line: &str) -> Option<Json> {
    let [key, action, skew] = groups(pattern!(r"^(\S+):(\w+) when max skew (\d+)"), line)?;
    Some(json!({ "topologyKey": key, "whenUnsatisfiable": action, "maxSkew": number(skew) }))
}

fn volume(entry: Entry) -> Json {
    let mut volume = volume_source(entry.body);
    volume["name"] = entry.key.into();
    volume
}

pub fn volume_source(section: Section) -> Json {
    const SOURCE: Mapping = &[
        ("SecretName", "secretName", TEXT),
        ("Name", "name", TEXT),
        ("Optional", "optional", FLAG),
        ("ClaimName", "claimName", TEXT),
        ("ReadOnly", "readOnly", FLAG),
        ("Path", "path", TEXT),
        ("Server", "server", TEXT),
        ("Medium", "medium", TEXT),
        ("SizeLimit", "sizeLimit", TEXT),
        ("Driver", "driver", TEXT),
        ("VolumeHandle", "volumeHandle", TEXT),
    ];
    let name = section.value("Type").and_then(|text| text.split(' ').next()).unwrap_or("");
    let field = match name {
        "" => return json!({}),
        "Projected" => return json!({ "projected": projected(section) }),
        "LocalVolume" => "local",
        "EphemeralVolume" => return json!({ "ephemeral": {} }),
        _ => crate::model::field::like(name).unwrap_or(name),
    };
    json!({ field: mapped(SOURCE, section) })
}

fn projected(section: Section) -> Json {
    let (mut projected, mut entries) = (json!({}), section.entries().peekable());
    while let Some(entry) = entries.next() {
        let optional = entries
            .peek()
            .is_some_and(|next| next.key.contains("Optional") && !matches!(next.value, "false" | "<nil>"));
        let source = match entry.key {
            "ConfigMapName" => json!({ "configMap": { "name": entry.value, "optional": optional } }),
            "SecretName" => json!({ "secret": { "name": entry.value, "optional": optional } }),
            "TokenExpirationSeconds" => json!({ "serviceAccountToken": { "expirationSeconds": number(entry.value) } }),
            "DownwardAPI" => json!({ "downwardAPI": {} }),
            _ => continue,
        };
        push(&mut projected, "sources", source);
    }
    projected
}
