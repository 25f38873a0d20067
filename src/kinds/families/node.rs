//! Nodes.

use super::vocabulary::*;
use crate::kinds::printed::table::is_placeholder;

pub(super) const FAMILY: &[Description] = &[NODE];

const NODE: Description = Description {
    short_names: &["no"],
    standing,
    failing_conditions,
    telltale_fields: &[&["status.nodeInfo"]],
    table: TableForm {
        signatures: &[
            Signature::including(&["STATUS", "ROLES", "VERSION"]),
            Signature::only(&["STATUS", "AGE", "VERSION"]).likely(),
            // Until 1.5.
            Signature::only(&["STATUS", "AGE"]).possible(),
            Signature::only(&["LABELS", "STATUS"]).possible(),
        ],
        columns: COLUMNS,
        layouts: &[Layout {
            columns: "NAME STATUS ROLES AGE VERSION",
            wide: &["INTERNAL-IP EXTERNAL-IP OS-IMAGE KERNEL-VERSION CONTAINER-RUNTIME"],
            recognition: Recognition::Always,
        }],
        finish: fill_readiness,
    },
    described: DescribedForm {
        signatures: &[keys(&["Roles"]), keys(&["Role", "CreationTimestamp"]), keys(&["System Info"])],
        mapping: ENTRIES,
        ..DescribedForm::PLAIN
    },
    ..Description::cluster_wide("v1", "Node")
};

const COLUMNS: &[Column] = &[
    column(
        "STATUS",
        Content::Word(|word| ["Ready", "NotReady", "Unknown"].iter().any(|known| word.starts_with(known))),
    ),
    column("ROLES", ANY_WORD).fills("^.roles", text),
    column("VERSION", ANY_WORD).fills("status.nodeInfo.kubeletVersion", text),
    column("INTERNAL-IP", ADDRESS).fills("status.addresses", |cell| json!([{ "type": "InternalIP", "address": cell }])),
    column("OS-IMAGE", Content::Phrase).fills("status.nodeInfo.osImage", text),
    // Since 1.36 the architecture follows in brackets.
    column("KERNEL-VERSION", KERNEL).fills("status.nodeInfo.kernelVersion", |cell| fields::first_word(cell).into()),
    column("KERNEL-VERSION", KERNEL).fills("status.nodeInfo.architecture", |cell| between(cell, " (", ")").into()),
    column("CONTAINER-RUNTIME", Content::Word(|word| word.contains("://") || is_placeholder(word)))
        .fills("status.nodeInfo.containerRuntimeVersion", text),
];

const KERNEL: Content =
    Content::Word(|word| word.starts_with(|first: char| first.is_ascii_digit()) || is_placeholder(word));

const ENTRIES: Mapping = &[
    field("Roles", "^.roles", TEXT),
    field("Taints", "spec.taints", |entry| entry.lines().map(entries::toleration).collect()),
    field("Unschedulable", "spec.unschedulable", FLAG),
    field("Lease", "^.leaseRenewed", |entry| entry.body.value("RenewTime").map(entries::date).into()),
    field("Conditions", "status.conditions", entries::conditions),
    field("Addresses", "status.addresses", addresses),
    field("Capacity", "status.capacity", AMOUNTS),
    field("Allocatable", "status.allocatable", AMOUNTS),
    field("System Info", "status.nodeInfo", |entry| mapped(SYSTEM_INFO, entry.body)),
    field("PodCIDR", "spec.podCIDR", TEXT),
    field("ProviderID", "spec.providerID", TEXT),
    field("Allocated resources", "^.requested", requested),
    field("Allocated resources", "^.limited", limited),
];

const SYSTEM_INFO: Mapping = &[
    field("Kernel Version", "kernelVersion", TEXT),
    field("OS Image", "osImage", TEXT),
    field("Operating System", "operatingSystem", TEXT),
    field("Architecture", "architecture", TEXT),
    field("Container Runtime Version", "containerRuntimeVersion", TEXT),
    field("Kubelet Version", "kubeletVersion", TEXT),
];

fn standing(node: Value) -> Standing {
    if !node.condition("Ready").exists() {
        return health::by_conditions(node);
    }
    let cordon = if node.at("spec.unschedulable").is_true() { ",SchedulingDisabled" } else { "" };
    if !conditions::holds(node, "Ready") {
        return Standing::new(Health::Broken, format!("NotReady{cordon}"));
    }
    let health = if failing_conditions(node).is_empty() { Health::Healthy } else { Health::Degraded };
    Standing::new(health, format!("Ready{cordon}"))
}

fn failing_conditions(node: Value) -> Vec<Value> {
    let is_failing = |condition: &Value| {
        let name = condition.text_at("type");
        let status = condition.get("status");
        let is_silent = name == "Ready" && status.text() == "Unknown";
        // Monitoring agents report on each part of a node: `KernelReady`, `StorageReady`.
        let has_unready_part = name.ends_with("Ready") && !name.ends_with("NotReady") && status.is_false();
        is_silent || has_unready_part || health::is_failing(*condition)
    };
    node.each("status.conditions").filter(is_failing).collect()
}

fn fill_readiness(cells: &Cells, node: &mut Json) {
    let Some(status) = cells.get("STATUS") else { return };
    // NotReady is printed for both False and Unknown.
    fields::add_condition(node, "Ready", if status.starts_with("Ready") { "True" } else { "False" });
    if status.contains("SchedulingDisabled") {
        set(node, "spec.unschedulable", true);
    }
}

fn addresses(entry: Entry) -> Json {
    entry.body.entries().map(|address| json!({ "type": address.key, "address": address.value })).collect()
}

fn requested(entry: Entry) -> Json {
    let mut requested = serde_json::Map::new();
    for row in entry.body.table() {
        if let [resource, amount, ..] = row[..] {
            requested.insert(resource.into(), amount.into());
        }
    }
    requested.into()
}

/// A row reads `cpu  950m (47%)  2 (100%)`, or for a resource that has no shares `example.com/gpu  1  1`.
fn limited(entry: Entry) -> Json {
    let mut limited = serde_json::Map::new();
    for row in entry.body.table() {
        if let [resource, _, _, amount, _] | [resource, _, amount] = row[..] {
            limited.insert(resource.into(), amount.into());
        }
    }
    limited.into()
}
