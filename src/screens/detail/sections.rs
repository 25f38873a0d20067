//! The summary tab of an object, by its kind.

use serde_json::Value as Json;

use super::MOST_ROWS;
use crate::api::view::{Cell, Section};
use crate::kinds;
use crate::kinds::health;
use crate::kinds::pod::{self, Container};
use crate::link::{Object, PortFit, Relation, port_fit};
use crate::model::health::Health;
use crate::model::time::{self, Moment};
use crate::model::tree::{Tag, Value};
use crate::model::words;
use crate::query::Analysis;

/// Names and values. One without a value is left out.
pub fn facts<'a>(title: &str, facts: impl IntoIterator<Item = (&'a str, Cell)>) -> Section {
    let known = facts.into_iter().filter(|(_, cell)| !cell.text.is_empty() || cell.when.is_some());
    Section {
        title: title.into(),
        columns: Vec::new(),
        rows: known.take(MOST_ROWS).map(|(name, cell)| vec![Cell::of(name), cell]).collect(),
    }
}

fn table(title: &str, columns: &[&str], rows: impl Iterator<Item = Vec<Cell>>) -> Section {
    Section {
        title: title.into(),
        columns: columns.iter().map(|name| (*name).into()).collect(),
        rows: rows.take(MOST_ROWS).collect(),
    }
}

/// Any value on one line.
fn brief(value: Value) -> String {
    let parts = || value.children().take(50);
    match value.tag() {
        Tag::Map => parts().map(|entry| format!("{}={}", entry.key(), brief(entry))).collect::<Vec<_>>().join(", "),
        Tag::List => parts().map(brief).collect::<Vec<_>>().join(" "),
        _ => words::shorten(value.text(), 400),
    }
}

fn entries(title: &str, map: Value) -> Section {
    facts(
        title,
        map.children().map(|entry| {
            (entry.key(), Cell::of(Some(brief(entry)).filter(|text| !text.is_empty()).unwrap_or("(empty)".into())))
        }),
    )
}

/// Fields that are worth a line wherever an object has them.
const FIELDS: [(&str, &str); 23] = [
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
    ("Allocatable", "status.allocatable"),
    ("Holder", "spec.holderIdentity"),
    ("Finalizers", "metadata.finalizers"),
];

pub fn of(analysis: &Analysis, object: &Object) -> Vec<Section> {
    let (dump, root) = (&analysis.dump, object.root());
    let link = |other: Option<&Object>| other.map(|other| analysis.titled_link(other)).unwrap_or_default();
    let replicas = health::replicas(object.kind.id(), root).map(|(ready, wanted)| format!("{ready}/{wanted}"));
    let selector = root.at("spec.selector");
    let own = [
        (
            "Ready",
            Cell::of(object.summary.as_ref().map(|summary| summary.ready_text()).or(replicas).unwrap_or_default()),
        ),
        ("Restarts", Cell::of(object.summary.as_ref().map(|summary| summary.restarts.to_string()).unwrap_or_default())),
        ("Node", object.node().map(|node| analysis.link(&dump[node])).unwrap_or_default()),
        (
            "Owner",
            link(
                Some(dump.workload(object)).filter(|workload| workload.id != object.id).or(dump.owners(object).next()),
            ),
        ),
        ("Created", analysis.when_cell(dump.created(object), object.file)),
        ("Selector", Cell::of(brief(selector.get("matchLabels").or(selector)))),
        ("Images", Cell::of(brief(object.printed("images")))),
    ];
    let stated = FIELDS.iter().map(|(name, path)| (*name, Cell::of(brief(root.at(path)))));
    let mut sections = vec![facts("", own.into_iter().chain(stated).chain([("UID", Cell::of(&*object.uid))]))];
    sections.push(service_paths(analysis, object));
    sections.extend(Container::all(root).take(50).map(|container| of_container(analysis, object, container)));
    let condition = |condition: Value| {
        let bad = health::is_failing(condition) && analysis.health(object).is_bad();
        let status = Cell { health: bad.then_some(Health::Degraded), ..Cell::of(condition.text_at("status")) };
        let why = [condition.text_at("reason"), condition.text_at("message")]
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(": ");
        vec![
            Cell::of(condition.text_at("type")),
            status,
            analysis.when_cell(condition.get("lastTransitionTime").time().map(Moment::exact), object.file),
            Cell::of(words::shorten(&why, 600)),
        ]
    };
    let quota = root.each("status.hard").map(|hard| {
        vec![Cell::of(hard.key()), Cell::of(root.at("status.used").get(hard.key()).text()), Cell::of(hard.text())]
    });
    let taints = root
        .each("spec.taints")
        .map(|taint| ["key", "value", "effect"].map(|field| Cell::of(taint.text_at(field))).into());
    sections.extend([
        table("Conditions", &["Type", "Status", "Since", "Reason"], root.each("status.conditions").map(condition)),
        table("Taints", &["Key", "Value", "Effect"], taints),
        table("Quota", &["Resource", "Used", "Hard"], quota),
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

fn volume(volume: Value) -> Vec<Cell> {
    let source = volume.children().find(|field| field.key() != "name").unwrap_or_default();
    let name = ["secretName", "name", "claimName", "path"]
        .iter()
        .find_map(|field| source.get(field).non_empty())
        .unwrap_or("");
    vec![Cell::of(volume.text_at("name")), Cell::of(format!("{} {name}", source.key()))]
}

fn state(state: Value) -> String {
    let [started, finished] = ["startedAt", "finishedAt"].map(|key| state.get(key).time());
    let parts = [
        Some(state.key().to_owned()),
        state.get("reason").non_empty().map(Into::into),
        state.get("exitCode").non_empty().map(|code| format!("exit code {code}")),
        started
            .zip(finished)
            .map(|(started, finished)| format!("after {}", time::duration((finished - started).max(0)))),
        state.get("message").non_empty().map(|message| words::shorten(message, 400)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn of_container(analysis: &Analysis, pod: &Object, container: Container) -> Section {
    let (spec, now) = (container.spec, container.status.get("state").first());
    let health = match (now.key(), now.get("exitCode").integer()) {
        (_, Some(0)) => Health::Done,
        ("running", _) if container.status.get("ready").is_true() => Health::Healthy,
        _ => analysis.health(pod).max(Health::Recovered),
    };
    let probe = |name: &str| {
        let probe = spec.get(name);
        let action = probe.children().find(|field| field.tag() == Tag::Map);
        let figure = |key: &str, default: i64| probe.get(key).integer().unwrap_or(default);
        let timing = format!(
            "every {} s, timeout {} s, after {} s",
            figure("periodSeconds", 10),
            figure("timeoutSeconds", 1),
            figure("initialDelaySeconds", 0)
        );
        Cell::of(action.map(|action| format!("{} {}; {timing}", action.key(), brief(action))).unwrap_or_default())
    };
    let port = |port: Value| {
        format!("{}/{} {}", port.text_at("containerPort"), pod::protocol(port), port.text_at("name")).trim().to_owned()
    };
    let variable = |it: Value| {
        format!(
            "{}={}",
            it.text_at("name"),
            if it.get("valueFrom").exists() {
                format!("({})", brief(it.get("valueFrom").first()))
            } else {
                brief(it.get("value"))
            }
        )
    };
    let when = |value: Value| analysis.when_cell(value.time().map(Moment::exact), pod.file);
    let title = format!(
        "{} {}",
        if container.is_sidecar() {
            "Sidecar"
        } else if container.init {
            "Init container"
        } else {
            "Container"
        },
        container.name
    );
    facts(
        &title,
        [
            ("State", Cell::of(state(now)).with(health)),
            ("Started", when(now.get("startedAt"))),
            ("Last state", Cell::of(state(container.status.get("lastState").first()))),
            ("Last ended", when(container.last_end().get("finishedAt"))),
            ("Restarts", Cell::of(container.status.text_at("restartCount"))),
            ("Image", Cell::of(container.image())),
            ("Command", Cell::of(format!("{} {}", brief(spec.get("command")), brief(spec.get("args"))).trim())),
            ("Ports", Cell::of(spec.each("ports").map(port).collect::<Vec<_>>().join(", "))),
            ("Requests", Cell::of(brief(spec.at("resources.requests")))),
            ("Limits", Cell::of(brief(spec.at("resources.limits")))),
            ("Startup", probe("startupProbe")),
            ("Liveness", probe("livenessProbe")),
            ("Readiness", probe("readinessProbe")),
            ("Environment", Cell::of(spec.each("env").take(100).map(variable).collect::<Vec<_>>().join("\n"))),
        ],
    )
}

/// Multus lists every interface of a pod, secondary ones included, in an annotation.
fn networks(pod: &Object) -> Section {
    let annotations = pod.at("metadata.annotations");
    let status =
        annotations.get("k8s.v1.cni.cncf.io/network-status").or(annotations.get("k8s.v1.cni.cncf.io/networks-status"));
    let networks: Vec<Json> = serde_json::from_str(status.text()).unwrap_or_default();
    let row = |network: &Json| {
        let addresses =
            network["ips"].as_array().into_iter().flatten().filter_map(Json::as_str).collect::<Vec<_>>().join(", ");
        let role = if network["default"] == true { "default" } else { "secondary" };
        [network["name"].as_str().unwrap_or(""), network["interface"].as_str().unwrap_or(""), &addresses, role]
            .map(Cell::of)
            .into()
    };
    table("Networks", &["Name", "Interface", "Addresses", "Role"], networks.iter().map(row))
}

/// From each port to its target port, and on to each pod.
fn service_paths(analysis: &Analysis, service: &Object) -> Section {
    let dump = &analysis.dump;
    let pods: Vec<&Object> = service.linked(Relation::Selects).map(|id| &dump[id]).collect();
    let nowhere = match dump.selected(service) {
        Some(_) if service.at("spec.selector").is_empty() => "no selector",
        Some(_) => "no pod matches",
        None => "pods not in this dump",
    };
    let rows = service.root().each("spec.ports").filter(|_| service.is(kinds::SERVICE)).flat_map(|port| {
        let start = [
            format!("{}/{} {}", port.text_at("port"), pod::protocol(port), port.text_at("name")),
            port.text_at("targetPort").into(),
        ];
        let to_pod = move |pod: &&Object| {
            let ready =
                Cell::of(if pod.health == Health::Healthy { "ready" } else { "not ready" }).with(analysis.health(pod));
            let reached = match port_fit(port, pod) {
                PortFit::Declared(number) => Cell::of(number.to_string()),
                PortFit::Undeclared(number) => Cell::of(format!("{number} (undeclared)")),
                PortFit::OtherProtocol(number) => Cell::of(format!("{number} (other protocol)")).with(Health::Degraded),
                PortFit::UnknownName => Cell::of("no such port").with(Health::Broken),
                PortFit::Unknown => Cell::default(),
            };
            [Cell { health: None, ..analysis.link(pod) }, reached, ready]
        };
        let ends = pods
            .iter()
            .map(to_pod)
            .chain(pods.is_empty().then(|| [Cell::of(nowhere), Cell::default(), Cell::default()]));
        ends.map(move |end| start.iter().map(Cell::of).chain(end).collect())
    });
    table("Ports to pods", &["Port", "Target", "Pod", "Pod port", "Readiness"], rows)
}
