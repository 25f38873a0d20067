//! A row of a `get` table becomes as much of an object as its columns tell.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::cells::Cells;
use crate::kinds::Kind;
use crate::model::pattern::{between, groups, pattern};
use crate::read::Hint;
use crate::read::fields::{
    self, access_modes, claim_reference, condition, label_selector, number, number_or_name, pairs, push, set,
};

type Convert = fn(&str) -> Json;
const TEXT: Convert = |text| text.into();

/// Kind (empty for any workload), column, path and conversion.
const COLUMNS: &[(&str, &str, &str, Convert)] = &[
    ("Pod", "READY", "^.ready", TEXT),
    ("Pod", "STATUS", "^.status", TEXT),
    ("Pod", "RESTARTS", "^.restarts", |text| number(text.split(' ').next().unwrap_or(""))),
    ("Pod", "RESTARTS", "^.restartAge", |text| between(text, "(", " ago").into()),
    ("Pod", "IP", "status.podIP", TEXT),
    ("Pod", "NODE", "spec.nodeName", |text| text.split('/').next().into()),
    ("Service", "TYPE", "spec.type", TEXT),
    ("Service", "CLUSTER-IP", "spec.clusterIP", TEXT),
    ("Service", "EXTERNAL-IP", "^.externalIP", TEXT),
    ("Service", "PORT(S)", "spec.ports", service_ports),
    ("Endpoints", "ENDPOINTS", "^.endpoints", TEXT),
    ("EndpointSlice", "ADDRESSTYPE", "addressType", TEXT),
    ("Node", "VERSION", "status.nodeInfo.kubeletVersion", TEXT),
    ("Node", "OS-IMAGE", "status.nodeInfo.osImage", TEXT),
    ("Node", "KERNEL-VERSION", "status.nodeInfo.kernelVersion", TEXT),
    ("Node", "CONTAINER-RUNTIME", "status.nodeInfo.containerRuntimeVersion", TEXT),
    ("Node", "INTERNAL-IP", "status.addresses", |text| json!([{ "type": "InternalIP", "address": text }])),
    ("Node", "ROLES", "^.roles", TEXT),
    ("DaemonSet", "DESIRED", "status.desiredNumberScheduled", number),
    ("DaemonSet", "CURRENT", "status.currentNumberScheduled", number),
    ("DaemonSet", "READY", "status.numberReady", number),
    ("DaemonSet", "UP-TO-DATE", "status.updatedNumberScheduled", number),
    ("DaemonSet", "AVAILABLE", "status.numberAvailable", number),
    ("Job", "COMPLETIONS", "status.succeeded", |text| number(side(text, 0))),
    ("Job", "COMPLETIONS", "spec.completions", |text| number(side(text, 1))),
    ("Job", "DESIRED", "spec.completions", number),
    ("Job", "SUCCESSFUL", "status.succeeded", number),
    ("Job", "STATUS", "^.status", TEXT),
    ("CronJob", "SCHEDULE", "spec.schedule", TEXT),
    ("CronJob", "SUSPEND", "spec.suspend", |text| (text == "True").into()),
    ("", "DESIRED", "spec.replicas", number),
    ("", "CURRENT", "status.replicas", number),
    ("", "READY", "status.readyReplicas", |text| number(side(text, 0))),
    ("", "READY", "spec.replicas", |text| number(side(text, 1))),
    ("", "UP-TO-DATE", "status.updatedReplicas", number),
    ("", "AVAILABLE", "status.availableReplicas", number),
    ("", "SELECTOR", "spec.selector", label_selector),
    ("PersistentVolumeClaim", "STATUS", "status.phase", TEXT),
    ("PersistentVolumeClaim", "VOLUME", "spec.volumeName", TEXT),
    ("PersistentVolumeClaim", "CAPACITY", "status.capacity.storage", TEXT),
    ("PersistentVolumeClaim", "ACCESSMODES", "status.accessModes", access_modes),
    ("PersistentVolumeClaim", "STORAGECLASS", "spec.storageClassName", TEXT),
    ("PersistentVolume", "STATUS", "status.phase", TEXT),
    ("PersistentVolume", "CAPACITY", "spec.capacity.storage", TEXT),
    ("PersistentVolume", "ACCESSMODES", "spec.accessModes", access_modes),
    ("PersistentVolume", "RECLAIMPOLICY", "spec.persistentVolumeReclaimPolicy", TEXT),
    ("PersistentVolume", "CLAIM", "spec.claimRef", claim_reference),
    ("PersistentVolume", "STORAGECLASS", "spec.storageClassName", TEXT),
    ("StorageClass", "PROVISIONER", "provisioner", TEXT),
    ("StorageClass", "RECLAIMPOLICY", "reclaimPolicy", TEXT),
    ("StorageClass", "VOLUMEBINDINGMODE", "volumeBindingMode", TEXT),
    ("Ingress", "CLASS", "spec.ingressClassName", TEXT),
    ("Route", "HOST/PORT", "spec.host", TEXT),
    ("Route", "SERVICES", "spec.to", |text| json!({ "kind": "Service", "name": text.split(['(', ',']).next() })),
    ("Route", "PORT", "spec.port.targetPort", |text| if text == "<all>" { Json::Null } else { number_or_name(text) }),
    ("Namespace", "STATUS", "status.phase", TEXT),
    ("Secret", "TYPE", "type", TEXT),
    ("Lease", "HOLDER", "spec.holderIdentity", TEXT),
    ("ClusterServiceVersion", "PHASE", "status.phase", TEXT),
    (
        "HorizontalPodAutoscaler",
        "REFERENCE",
        "spec.scaleTargetRef",
        |text| json!({ "kind": side(text, 0), "name": side(text, 1) }),
    ),
];

/// One side of `a/b`.
fn side(text: &str, index: usize) -> &str {
    text.split(['/', ' ']).nth(index).unwrap_or("")
}

fn service_ports(text: &str) -> Json {
    let port = |text| {
        let [port, node_port, protocol] = groups(pattern!(r"^(\d+)(?::(\d+))?/(\w+)$"), text)?;
        let mut port = json!({ "port": number(port), "protocol": protocol });
        set(&mut port, "nodePort", number(node_port));
        Some(port)
    };
    text.split(',').filter_map(port).collect()
}

pub fn from_row(cells: &Cells, kind: Option<&Rc<Kind>>, hint: &Hint) -> Option<(Rc<Kind>, Json)> {
    let printed_name = cells.get("NAME")?.split(' ').next()?;
    let (kind, name) = match (printed_name.split_once('/'), kind) {
        (Some((word, name)), _) if word.contains('.') || Kind::from_word(word).is_some() => {
            (Kind::from_any_word(word), name)
        }
        (_, kind) => (kind?.clone(), printed_name),
    };
    let mut object = fields::object(&kind, cells.get("NAMESPACE").or(hint.namespace.as_deref()), name);
    let known = kind.well_known();
    let replicated = kind.is_workload() && !matches!(known, "DaemonSet" | "Job" | "CronJob");
    for (_, column, path, convert) in
        COLUMNS.iter().filter(|entry| if entry.0.is_empty() { replicated } else { entry.0 == known })
    {
        set(&mut object, path, cells.get(column).map(convert));
    }
    set(&mut object, "^.age", cells.get("AGE"));
    set(&mut object, "metadata.labels", cells.printed("LABELS").map(pairs));
    if let Some((names, images)) = cells.get("CONTAINERS").zip(cells.get("IMAGES")).filter(|_| known != "CronJob") {
        let containers =
            names.split(',').zip(images.split(',')).map(|(name, image)| json!({ "name": name, "image": image }));
        set(&mut object, "spec.template.spec.containers", containers.collect::<Json>());
    }
    let status = cells.get("STATUS").unwrap_or("");
    match known {
        "Pod" => return Some((kind, object)),
        "Service" => set(&mut object, "spec.selector", cells.printed("SELECTOR").map(pairs)),
        "Node" if !status.is_empty() => {
            // NotReady is printed for both False and Unknown.
            condition(&mut object, "Ready", if status.starts_with("Ready") { "True" } else { "False" });
            set(&mut object, "spec.unschedulable", status.contains("SchedulingDisabled").then_some(true));
        }
        "Job" if matches!(status, "Complete" | "Failed") => condition(&mut object, status, "True"),
        "ResourceQuota" => quota(&mut object, cells),
        _ if replicated => {
            set(&mut object, "^.noReadyCount", cells.get("READY").or(cells.get("AVAILABLE")).is_none().then_some(true))
        }
        _ => conditions(&mut object, cells),
    }
    let others = cells.0.iter().filter(|(column, _)| !matches!(*column, "NAME" | "NAMESPACE" | "AGE" | "LABELS"));
    set(&mut object, "^.columns", others.copied().collect::<Json>());
    Some((kind, object))
}

/// Operators print their conditions as columns of `True` and `False`.
fn conditions(object: &mut Json, cells: &Cells) {
    for name in ["Ready", "Available", "Progressing", "Degraded", "Updated", "Updating", "Synced", "Healthy"] {
        if let Some(status @ ("True" | "False" | "Unknown")) = cells.get(&name.to_ascii_uppercase()) {
            let mut condition = json!({ "type": name, "status": status });
            set(&mut condition, "message", cells.get("MESSAGE"));
            push(object, "status.conditions", condition);
        }
    }
}

fn quota(object: &mut Json, cells: &Cells) {
    let entries =
        ["REQUEST", "LIMIT"].into_iter().filter_map(|column| cells.get(column)).flat_map(|text| text.split(", "));
    let amounts: Vec<_> = entries.filter_map(|entry| entry.split_once(": ")).collect();
    for (index, path) in ["status.used", "status.hard"].into_iter().enumerate() {
        set(object, path, amounts.iter().map(|(resource, amount)| (*resource, side(amount, index))).collect::<Json>());
    }
}
