//! The Summary tab of an object.

use itertools::Itertools;
use serde_json::Value as Json;

use super::section::{entries, facts, one_line, table};
use super::{access, container, ports, related};
use crate::api::view::{Cell, Section};
use crate::cluster::identity;
use crate::kinds::pod::{Container, PodSummary};
use crate::kinds::{self, health};
use crate::link::Object;
use crate::model::health::Health;
use crate::model::time::Moment;
use crate::model::tree::Value;
use crate::model::{quantity, words};
use crate::query::Analysis;
use crate::screens::node_load::{CPU_LIMITS, CPU_REQUESTS, MEMORY_LIMITS, MEMORY_REQUESTS};

/// Any further containers are only named.
const MOST_CONTAINERS: usize = 50;
const CONDITION_LENGTH: usize = 600;

/// The annotation in which Multus lists every interface of a pod, and its older spelling.
const NETWORK_STATUS: &str = "k8s.v1.cni.cncf.io/network-status";
const OLD_NETWORK_STATUS: &str = "k8s.v1.cni.cncf.io/networks-status";

/// Fields that are worth a line wherever an object has them.
const FIELDS: [(&str, &str); 22] = [
    ("Reason", "status.reason"),
    ("Message", "status.message"),
    ("IP", "status.podIP"),
    ("QoS class", "status.qosClass"),
    ("Service account", "spec.serviceAccountName"),
    ("Node selector", "spec.nodeSelector"),
    ("Type", "spec.type"),
    ("Type", "type"),
    ("Cluster IP", "spec.clusterIP"),
    ("External name", "spec.externalName"),
    ("Load balancer", "status.loadBalancer.ingress"),
    ("Host", "spec.host"),
    ("Schedule", "spec.schedule"),
    ("Storage class", "spec.storageClassName"),
    ("Access modes", "spec.accessModes"),
    ("Requests", "spec.resources.requests"),
    ("Capacity", "spec.capacity"),
    ("Provisioner", "provisioner"),
    ("Kubelet", "status.nodeInfo.kubeletVersion"),
    ("Runtime", "status.nodeInfo.containerRuntimeVersion"),
    ("Holder", "spec.holderIdentity"),
    ("Finalizers", "metadata.finalizers"),
];

pub fn sections(analysis: &Analysis, object: &Object) -> Vec<Section> {
    let root = object.root();
    let mut sections = vec![main_facts(analysis, object)];
    if object.is(kinds::SERVICE) {
        sections.extend([ports::entrances(analysis, object), ports::section(analysis, object)]);
    }
    let mut containers = Container::all(root);
    for container in containers.by_ref().take(MOST_CONTAINERS) {
        sections.push(container::section(analysis, object, container));
    }
    sections.extend([
        facts("More containers", containers.map(|container| (container.name, Cell::of("see the YAML tab")))),
        allocatable(analysis, object),
        access::subjects(analysis, object),
        access::rules(analysis, object),
        conditions(analysis, object),
        table("Taints", &["Key", "Value", "Effect"], root.each("spec.taints").map(taint)),
    ]);
    sections.extend(related::users(analysis, object));
    sections.extend([
        quota(root.get("status")),
        networks(object),
        table("Volumes", &["Name", "Source"], root.each("spec.volumes").map(volume)),
        entries("Data", root.get("data")),
        entries("As printed", object.printed("columns")),
        entries("Labels", root.at("metadata.labels")),
        entries("Annotations", root.at("metadata.annotations")),
    ]);
    sections.retain(|section| !section.rows.is_empty());
    sections
}

fn main_facts(analysis: &Analysis, object: &Object) -> Section {
    let dump = &analysis.dump;
    let summary = object.summary.as_ref();
    let restarts = summary.and_then(PodSummary::known_restarts);
    let replicas = health::replicas(object.kind.id(), object.root()).map(|(ready, wanted)| format!("{ready}/{wanted}"));
    let workload = dump.workload(object);
    let owner = if workload.id == object.id { dump.owners(object).next() } else { Some(workload) };
    let selector = object.at("spec.selector");
    let mut all = vec![
        ("Status back then", Cell::of(if object.former { &object.status } else { "" })),
        ("Ready", Cell::of(summary.map(|summary| summary.ready_text()).or(replicas).unwrap_or_default())),
        ("Restarts", Cell::of(restarts.map(|count| count.to_string()).unwrap_or_default())),
        ("Node", object.node().map(|node| analysis.link(&dump[node])).unwrap_or_default()),
        ("Owner", owner.map(|owner| analysis.titled_link(owner)).unwrap_or_default()),
        ("Role", access::role(analysis, object)),
        ("Roles", Cell::of(if object.is(kinds::NODE) { identity::roles(object) } else { String::new() })),
        ("Created", analysis.when_cell(dump.created(object), object.file)),
        ("Selector", Cell::of(one_line(selector.get("matchLabels").or(selector)))),
        ("Images", Cell::of(one_line(object.printed("images")))),
    ];
    all.extend(FIELDS.map(|(name, path)| (name, Cell::of(one_line(object.at(path))))));
    all.push(("UID", Cell::of(&*object.uid)));
    facts("", all)
}

/// A condition's type. Some kinds keep other things under `conditions`: a ClusterServiceVersion has the phases that it
/// went through.
pub fn condition_name(condition: Value<'_>) -> Option<&str> {
    ["type", "phase", "reason"].into_iter().find_map(|key| condition.get(key).non_empty()).or(condition.non_empty())
}

fn conditions(analysis: &Analysis, object: &Object) -> Section {
    let is_in_trouble = analysis.health(object).is_bad();
    let row = |condition: Value| {
        let health = (is_in_trouble && health::is_failing(condition)).then_some(Health::Degraded);
        let since = condition.get("lastTransitionTime").time().map(Moment::exact);
        let why = ["reason", "message"].into_iter().filter_map(|key| condition.get(key).non_empty()).join(": ");
        vec![
            Cell::of(condition_name(condition).unwrap_or("")),
            Cell { health, ..Cell::of(condition.text_at("status")) },
            analysis.when_cell(since, object.file),
            Cell::of(words::shorten(&why, CONDITION_LENGTH)),
        ]
    };
    let own = object.at("status.conditions");
    // A route keeps its conditions under each of its parents. Those that fail tell why it is in trouble.
    let failing = health::failing_conditions(&object.kind, object.root());
    let nested = failing.into_iter().filter(|condition| !own.encloses(*condition));
    table("Conditions", &["Type", "Status", "Since"], own.children().chain(nested).map(row))
}

/// What a node offers, beside what its pods ask for.
fn allocatable(analysis: &Analysis, node: &Object) -> Section {
    let row = |offered: Value| {
        let loads = match offered.key() {
            "cpu" => vec![CPU_REQUESTS, CPU_LIMITS],
            "memory" => vec![MEMORY_REQUESTS, MEMORY_LIMITS],
            _ => Vec::new(),
        };
        let amount = quantity::parse(offered.text()).map(|amount| quantity::format(offered.key(), amount));
        let mut cells = vec![Cell::of(offered.key()), Cell::of(amount.unwrap_or_else(|| offered.text().into()))];
        cells.extend(loads.into_iter().map(|load| Cell::of(load.amount(&analysis.dump, node).unwrap_or_default())));
        cells
    };
    let offers = node.root().each("status.allocatable").filter(|offered| offered.text() != "0");
    table("Resources", &["Resource", "Allocatable", "Requests", "Limits"], offers.map(row))
}

fn taint(taint: Value) -> Vec<Cell> {
    ["key", "value", "effect"].map(|field| Cell::of(taint.text_at(field))).into()
}

fn quota(status: Value) -> Section {
    let row = |hard: Value| [hard.key(), status.get("used").get(hard.key()).text(), hard.text()].map(Cell::of).into();
    table("Quota", &["Resource", "Used", "Hard"], status.each("hard").map(row))
}

fn volume(volume: Value) -> Vec<Cell> {
    let source = volume.children().find(|field| field.key() != "name").unwrap_or_default();
    let name = ["secretName", "name", "claimName", "path"].into_iter().find_map(|key| source.get(key).non_empty());
    vec![Cell::of(volume.text_at("name")), Cell::of(format!("{} {}", source.key(), name.unwrap_or("")))]
}

fn networks(pod: &Object) -> Section {
    let annotations = pod.at("metadata.annotations");
    let status = annotations.get(NETWORK_STATUS).or(annotations.get(OLD_NETWORK_STATUS));
    let networks: Vec<Json> = serde_json::from_str(status.text()).unwrap_or_default();
    let row = |network: &Json| {
        let name = network["name"].as_str().unwrap_or("");
        let interface = network["interface"].as_str().unwrap_or("");
        let addresses = network["ips"].as_array().into_iter().flatten().filter_map(Json::as_str).join(", ");
        let role = if network["default"] == true { "default" } else { "secondary" };
        [name, interface, &addresses, role].map(Cell::of).into()
    };
    table("Networks", &["Name", "Interface", "Addresses", "Role"], networks.iter().map(row))
}
