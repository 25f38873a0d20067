//! Maps the described entries of each kind but pods.

use serde_json::{Value as Json, json};

use super::layout::{Entry, Section, is_nothing};
use super::mapping::{self, AMOUNTS, DATE, FLAG, Mapping, NUMBER, PAIRS, SELECTOR, TEXT, figure, mapped};
use super::pod;
use crate::model::pattern::{between, groups, pattern};
use crate::read::fields::{access_modes, claim_reference, number, number_or_name, push, set};

const WORKLOAD: Mapping = &[
    ("Selector", "spec.selector", SELECTOR),
    ("Pod Template", "spec.template", pod::template),
    ("Conditions", "status.conditions", mapping::conditions),
    ("Replicas", "spec.replicas", |entry| figure(entry, "desired")),
    ("Replicas", "status.replicas", |entry| {
        figure(entry, if entry.value.contains("total") { "total" } else { "current" })
    }),
    ("Replicas", "status.updatedReplicas", |entry| figure(entry, "updated")),
    ("Replicas", "status.availableReplicas", |entry| figure(entry, "available")),
    ("Replicas", "^.noReadyCount", |entry| (!entry.value.contains("available")).then_some(true).into()),
    ("StrategyType", "spec.strategy.type", TEXT),
    ("MinReadySeconds", "spec.minReadySeconds", NUMBER),
    ("NewReplicaSet", "^.newReplicaSet", |entry| entry.non_empty().and_then(|text| text.split(' ').next()).into()),
    ("Update Strategy", "spec.updateStrategy.type", TEXT),
    ("Desired Number of Nodes Scheduled", "status.desiredNumberScheduled", NUMBER),
    ("Current Number of Nodes Scheduled", "status.currentNumberScheduled", NUMBER),
    ("Number of Nodes Scheduled with Up-to-date Pods", "status.updatedNumberScheduled", NUMBER),
    ("Number of Nodes Scheduled with Available Pods", "status.numberAvailable", NUMBER),
    ("Parallelism", "spec.parallelism", NUMBER),
    ("Completions", "spec.completions", NUMBER),
    ("Backoff Limit", "spec.backoffLimit", NUMBER),
    ("Active Deadline Seconds", "spec.activeDeadlineSeconds", NUMBER),
    ("Suspend", "spec.suspend", FLAG),
    ("Start Time", "status.startTime", DATE),
    ("Completed At", "status.completionTime", DATE),
    ("Pods Statuses", "status.active", |entry| {
        figure(entry, if entry.value.contains("Active") { "Active" } else { "Running" })
    }),
    ("Pods Statuses", "status.succeeded", |entry| figure(entry, "Succeeded")),
    ("Pods Statuses", "status.failed", |entry| figure(entry, "Failed")),
];

const CRON_JOB: Mapping = &[
    ("Schedule", "spec.schedule", TEXT),
    ("Concurrency Policy", "spec.concurrencyPolicy", TEXT),
    ("Suspend", "spec.suspend", FLAG),
    ("Pod Template", "spec.jobTemplate.spec.template", pod::template),
    ("Last Schedule Time", "status.lastScheduleTime", DATE),
];

const SERVICE: Mapping = &[
    ("Selector", "spec.selector", PAIRS),
    ("Type", "spec.type", TEXT),
    ("IP", "spec.clusterIP", TEXT),
    ("External Name", "spec.externalName", TEXT),
    ("LoadBalancer Ingress", "^.externalIP", TEXT),
    ("Session Affinity", "spec.sessionAffinity", TEXT),
    ("Endpoints", "^.endpoints", TEXT),
];

const NODE: Mapping = &[
    ("Roles", "^.roles", TEXT),
    ("Taints", "spec.taints", |entry| entry.lines().map(pod::toleration).collect()),
    ("Unschedulable", "spec.unschedulable", FLAG),
    ("Lease", "^.leaseRenewed", |entry| entry.body.value("RenewTime").map(mapping::date).into()),
    ("Conditions", "status.conditions", mapping::conditions),
    ("Addresses", "status.addresses", |entry| {
        entry.body.entries().map(|it| json!({ "type": it.key, "address": it.value })).collect()
    }),
    ("Capacity", "status.capacity", AMOUNTS),
    ("Allocatable", "status.allocatable", AMOUNTS),
    ("System Info", "status.nodeInfo", |entry| mapped(NODE_INFO, entry.body)),
    ("PodCIDR", "spec.podCIDR", TEXT),
    ("ProviderID", "spec.providerID", TEXT),
    ("Allocated resources", "^.requested", |entry| {
        entry.body.table().filter_map(|row| Some((*row.first()?, *row.get(1)?))).collect()
    }),
];

const NODE_INFO: Mapping = &[
    ("Kernel Version", "kernelVersion", TEXT),
    ("OS Image", "osImage", TEXT),
    ("Operating System", "operatingSystem", TEXT),
    ("Architecture", "architecture", TEXT),
    ("Container Runtime Version", "containerRuntimeVersion", TEXT),
    ("Kubelet Version", "kubeletVersion", TEXT),
];

const CLAIM: Mapping = &[
    ("StorageClass", "spec.storageClassName", TEXT),
    ("Status", "status.phase", |entry| entry.value.split(' ').next().into()),
    ("Volume", "spec.volumeName", TEXT),
    ("Capacity", "status.capacity.storage", TEXT),
    ("Access Modes", "status.accessModes", |entry| entry.non_empty().map(access_modes).into()),
    ("VolumeMode", "spec.volumeMode", TEXT),
];

const VOLUME: Mapping = &[
    ("Source", "spec", |entry| pod::volume_source(entry.body)),
    ("Status", "status.phase", |entry| entry.value.split(' ').next().into()),
];

const VOLUME_SPEC: Mapping = &[
    ("StorageClass", "spec.storageClassName", TEXT),
    ("Claim", "spec.claimRef", |entry| claim_reference(entry.value)),
    ("Reclaim Policy", "spec.persistentVolumeReclaimPolicy", TEXT),
    ("Access Modes", "spec.accessModes", |entry| access_modes(entry.value)),
    ("VolumeMode", "spec.volumeMode", TEXT),
    ("Capacity", "spec.capacity.storage", TEXT),
];

/// Kinds with a field or two each, none of whose keys collide.
const SMALL: Mapping = &[
    ("Provisioner", "provisioner", TEXT),
    ("ReclaimPolicy", "reclaimPolicy", TEXT),
    ("VolumeBindingMode", "volumeBindingMode", TEXT),
    ("IsDefaultClass", "^.default", FLAG),
    ("Image pull secrets", "imagePullSecrets", |entry| {
        entry.lines().map(|line| json!({ "name": line.split(' ').next() })).collect()
    }),
    ("Subsets", "subsets", subsets),
    ("Ingress Class", "spec.ingressClassName", TEXT),
    ("Default backend", "spec.defaultBackend", |entry| {
        backend(entry.value).filter(|_| !entry.value.starts_with("default-http-backend")).into()
    }),
    ("Rules", "spec.rules", ingress_rules),
    ("Rules", "^.backendErrors", |entry| entry.lines().filter_map(|line| between(line, "<error: ", ">")).collect()),
    ("Requested Host", "spec.host", TEXT),
    ("Service", "spec.to", |entry| json!({ "kind": "Service", "name": entry.value })),
    ("Reference", "spec.scaleTargetRef", |entry| {
        entry.value.split_once('/').map(|(kind, name)| json!({ "kind": kind, "name": name })).into()
    }),
    ("Conditions", "status.conditions", mapping::conditions),
    ("Status", "status.phase", TEXT),
    ("Type", "type", TEXT),
];

const SLICE: Mapping = &[
    ("AddressType", "addressType", TEXT),
    ("Ports", "ports", |entry| port_table(entry.body)),
    ("Endpoints", "endpoints", slice_endpoints),
];

pub fn fill(kind: &str, head: Section, rest: Section, object: &mut Json) {
    let mappings: &[Mapping] = match kind {
        "Pod" => return pod::fill(head, object),
        "Deployment" | "ReplicaSet" | "ReplicationController" | "StatefulSet" | "DaemonSet" | "Job" => &[WORKLOAD],
        "CronJob" => &[CRON_JOB],
        "Service" => &[SERVICE],
        "Node" => &[NODE],
        "PersistentVolumeClaim" => &[CLAIM],
        "PersistentVolume" => &[VOLUME, VOLUME_SPEC],
        "EndpointSlice" => &[SLICE],
        _ => &[SMALL],
    };
    mappings.iter().for_each(|fields| mapping::apply(fields, head, object));
    match kind {
        "Service" => service_ports(head, object),
        "ConfigMap" => set(object, "data", config_data(rest)),
        // Of a Secret, only sizes are printed, but for a service account's token.
        "Secret" => set(
            object,
            "data",
            rest.lines()
                .filter_map(|line| line.split_once(':'))
                .map(|(key, value)| (key, value.trim()))
                .collect::<Json>(),
        ),
        "ResourceQuota" => {
            for (column, path) in [(1, "status.used"), (2, "status.hard")] {
                set(
                    object,
                    path,
                    rest.table().filter_map(|row| Some((*row.first()?, *row.get(column)?))).collect::<Json>(),
                );
            }
        }
        _ => {}
    }
}

fn service_ports(head: Section, service: &mut Json) {
    let mut ports: Vec<Json> = Vec::new();
    for entry in head.entries() {
        let Some([name, value, protocol]) = groups(pattern!(r"^(?:(\S+) +)?([\w-]+)/(\w+)$"), entry.value) else {
            continue;
        };
        match (entry.key, ports.last_mut()) {
            ("Port", _) => {
                let mut port = json!({ "port": number(value), "protocol": protocol });
                set(&mut port, "name", Some(name).filter(|name| !is_nothing(name)));
                ports.push(port);
            }
            ("TargetPort", Some(port)) => set(port, "targetPort", number_or_name(value)),
            ("NodePort", Some(port)) => set(port, "nodePort", number(value)),
            _ => {}
        }
    }
    set(service, "spec.ports", ports);
}

fn port_table(section: Section) -> Json {
    let port = |row: Vec<&str>| {
        let [name, number_text, protocol] = row[..] else { return None };
        let mut port = json!({ "port": number(number_text), "protocol": protocol });
        set(&mut port, "name", Some(name).filter(|name| !is_nothing(name)));
        Some(port)
    };
    section.table().filter_map(port).collect()
}

fn subsets(entry: Entry) -> Json {
    let mut subsets: Vec<Json> = Vec::new();
    for part in entry.body.entries() {
        let addresses: Json =
            part.non_empty().into_iter().flat_map(|text| text.split(',')).map(|ip| json!({ "ip": ip })).collect();
        match (part.key, subsets.last_mut()) {
            ("Addresses", _) => subsets.push(json!({ "addresses": addresses })),
            ("NotReadyAddresses", Some(subset)) => subset["notReadyAddresses"] = addresses,
            ("Ports", Some(subset)) => subset["ports"] = port_table(part.body),
            _ => {}
        }
    }
    subsets.into()
}

fn slice_endpoints(entry: Entry) -> Json {
    let endpoint = |endpoint: Entry| {
        let mut found = json!({ "addresses": endpoint.value.split(", ").collect::<Json>() });
        set(&mut found, "conditions.ready", endpoint.body.section("Conditions").get("Ready").map(FLAG));
        set(&mut found, "nodeName", endpoint.body.value("NodeName"));
        let target = endpoint.body.value("TargetRef").and_then(|text| text.split_once('/'));
        set(&mut found, "targetRef", target.map(|(kind, name)| json!({ "kind": kind, "name": name })));
        found
    };
    entry.body.entries().map(endpoint).collect()
}

fn backend(text: &str) -> Option<Json> {
    let [name, port] = groups(pattern!(r"(?:^|\s)([a-z0-9][a-z0-9-]*):([\w-]+)(?: +\(|$)"), text)?;
    let port = if number(port).is_null() { json!({ "name": port }) } else { json!({ "number": number(port) }) };
    Some(json!({ "service": { "name": name, "port": port } }))
}

fn ingress_rules(entry: Entry) -> Json {
    let mut rules: Vec<Json> = Vec::new();
    for line in entry.body.lines().skip(2) {
        match (backend(line), rules.last_mut()) {
            (Some(backend), Some(rule)) => {
                let path = line.split(' ').next().filter(|path| path.starts_with('/'));
                push(rule, "http.paths", json!({ "path": path, "backend": backend }));
            }
            _ => rules.push(json!({ "host": line.split(' ').next() })),
        }
    }
    rules.into()
}

/// Each key stands above a line of dashes, and its value runs to the next such key.
fn config_data(rest: Section) -> Json {
    let rows = &rest.rows[..rest.rows.iter().rposition(|row| row.text == "BinaryData").unwrap_or(rest.rows.len())];
    let is_key = |at: &usize| rows[*at].text.ends_with(':') && rows.get(at + 1).is_some_and(|row| row.text == "----");
    let starts: Vec<usize> = (0..rows.len()).filter(is_key).chain([rows.len()]).collect();
    let entry = |span: &[usize]| {
        let lines: Vec<String> =
            rows[span[0] + 2..span[1]].iter().map(|row| " ".repeat(row.indent) + row.text).collect();
        (rows[span[0]].text.trim_end_matches(':'), lines.join("\n").trim_end().to_owned())
    };
    starts.windows(2).map(entry).collect()
}
