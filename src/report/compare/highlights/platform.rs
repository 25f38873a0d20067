//! The facts of a cluster's version, platform, nodes, operators and storage.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Asked, Fact};
use crate::cluster::identity;
use crate::kinds;
use crate::link::Object;
use crate::model::health::Health;
use crate::model::quantity;
use crate::report::compare::NOT_THERE;

const NODE_SOFTWARE: [(&str, &str); 4] = [
    ("Kubelet", "status.nodeInfo.kubeletVersion"),
    ("Container runtime", "status.nodeInfo.containerRuntimeVersion"),
    ("Operating system", "status.nodeInfo.osImage"),
    ("Kernel", "status.nodeInfo.kernelVersion"),
];
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const DEFAULT_CLASS: &str = "storageclass.kubernetes.io/is-default-class";
const GIBIBYTE: f64 = (1u64 << 30) as f64;

fn known<const N: usize>(facts: [(&str, Option<&str>); N]) -> Vec<Fact> {
    facts.into_iter().filter_map(|(name, value)| Some(Fact::new(name, value?))).collect()
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).join(", ")
}

pub fn versions(Asked { cluster, .. }: &Asked) -> Vec<Fact> {
    let openshift = cluster.version.and_then(|_| cluster.version_name());
    known([("OpenShift", openshift), ("Kubernetes", cluster.server_version())])
}

pub fn node_software(asked: &Asked) -> Vec<Fact> {
    let nodes = asked.cluster.objects(kinds::NODE);
    let of_all = |path| joined(nodes.iter().map(|node| node.at(path).text()).sorted().dedup());
    let facts = NODE_SOFTWARE.into_iter().map(|(name, path)| Fact::new(name, of_all(path)));
    facts.filter(|fact| !fact.value.is_empty()).collect()
}

pub fn platform(Asked { cluster, .. }: &Asked) -> Vec<Fact> {
    known([
        ("Distribution", cluster.distribution()),
        ("Infrastructure", cluster.platform()),
        ("Control plane", cluster.topology()),
        ("Network", cluster.network()),
    ])
}

/// Under a name such as `Worker nodes`.
fn nodes_by_role<'a>(asked: &Asked<'a>) -> BTreeMap<&'static str, Vec<&'a Object>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for node in asked.cluster.objects(kinds::NODE) {
        // Releases differ in what they call the control plane's role.
        let name = if identity::is_control_plane(node) { "Control plane nodes" } else { "Worker nodes" };
        groups.entry(name).or_default().push(node);
    }
    groups
}

pub fn node_counts(asked: &Asked) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (name, nodes) in nodes_by_role(asked) {
        facts.push(match nodes.iter().filter(|node| node.health == Health::Broken).count() {
            0 => Fact::new(name, nodes.len().to_string()),
            not_ready => Fact::new(name, format!("{}, {not_ready} not ready", nodes.len())),
        });
    }
    facts
}

pub fn node_sizes(asked: &Asked) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (name, nodes) in nodes_by_role(asked) {
        let sizes: Option<Vec<String>> = nodes.into_iter().map(size).collect();
        facts.extend(sizes.map(|sizes| Fact::new(format!("{name}, size"), sizes.iter().sorted().dedup().join("; "))));
    }
    facts
}

/// Machines of one type differ by a few pages of memory, so that is rounded.
fn size(node: &Object) -> Option<String> {
    let amount = |resource| quantity::parse(node.at("status.capacity").get(resource).text());
    let size = format!("{} CPU, {:.0} GiB", amount("cpu")?, amount("memory")? / GIBIBYTE);
    let architecture = node.at("status.nodeInfo.architecture").text();
    Some(joined([node.at("metadata.labels").get(INSTANCE_TYPE).text(), &size, architecture]))
}

pub fn node_states(asked: &Asked) -> Vec<Fact> {
    if asked.relation.is_apart() {
        return Vec::new();
    }
    asked.cluster.objects(kinds::NODE).into_iter().map(|node| Fact::of(node, node.status.clone())).collect()
}

pub fn operators(asked: &Asked) -> Vec<Fact> {
    let mut facts = Vec::new();
    for operator in asked.cluster.operators() {
        let state = operator.state().map_or("", |(state, _)| state.name());
        facts.push(Fact::of(operator.object, joined([state, operator.version().unwrap_or("")])));
    }
    facts
}

pub fn installed_operators(asked: &Asked) -> Vec<Fact> {
    let mut facts = Vec::new();
    for version in asked.cluster.installed().into_iter().filter_map(|installed| installed.version) {
        // Its name ends in its version, as in `etcdoperator.v0.9.4`.
        let package = version.name.split('.').next().unwrap_or_default();
        let value = joined([version.at("status.phase").text(), version.at("spec.version").text()]);
        facts.push(Fact { name: format!("Operator {}/{package}", version.namespace), ..Fact::of(version, value) });
    }
    facts
}

pub fn storage_classes(asked: &Asked) -> Vec<Fact> {
    let fact = |class: &Object| Fact::of(class, class.at("provisioner").text().into());
    asked.cluster.objects(kinds::STORAGE_CLASS).into_iter().map(fact).collect()
}

pub fn default_class(asked: &Asked) -> Vec<Fact> {
    let classes = asked.cluster.objects(kinds::STORAGE_CLASS);
    let annotations: Option<Vec<_>> = classes.iter().map(|class| class.known("metadata.annotations")).collect();
    let Some(annotations) = annotations.filter(|all| !all.is_empty()) else { return Vec::new() };
    let defaults = classes.iter().zip(annotations).filter(|(_, own)| own.get(DEFAULT_CLASS).text() == "true");
    let names = joined(defaults.map(|(class, _)| &*class.name));
    vec![Fact::new("Default class", if names.is_empty() { NOT_THERE } else { &names })]
}

pub fn storage_drivers(asked: &Asked) -> Vec<Fact> {
    asked.cluster.objects(kinds::CSI_DRIVER).into_iter().map(|driver| Fact::of(driver, "installed".into())).collect()
}

pub fn claims(asked: &Asked) -> Vec<Fact> {
    let fields = ["status.phase", "status.capacity.storage", "spec.storageClassName"];
    let fact = |claim: &Object| Fact::of(claim, joined(fields.map(|path| claim.at(path).text())));
    asked.cluster.objects(kinds::PERSISTENT_VOLUME_CLAIM).into_iter().map(fact).collect()
}
