//! What kind of cluster it is: version, distribution, platform, topology and network.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Cluster;
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::Object;
use crate::model::version::minor;

const ROLE_PREFIX: &str = "node-role.kubernetes.io/";

/// What distributions add to the kubelet's version.
const VERSION_MARKS: [(&str, &str); 6] = [
    ("-eks-", "Amazon EKS"),
    ("-gke.", "Google GKE"),
    ("+k3s", "k3s"),
    ("+rke2", "RKE2"),
    ("+k0s", "k0s"),
    ("+vmware", "VMware Tanzu"),
];
/// Labels that they put on every node.
const NODE_LABELS: [(&str, &str); 4] = [
    ("node.openshift.io/os_id", "OpenShift"),
    ("kubernetes.azure.com/cluster", "Azure AKS"),
    ("minikube.k8s.io/name", "minikube"),
    ("microk8s.io/cluster", "MicroK8s"),
];
/// The schemes of a node's `providerID`, with OpenShift's name for the platform.
const PROVIDERS: [(&str, &str); 8] = [
    ("aws", "AWS"),
    ("gce", "GCP"),
    ("azure", "Azure"),
    ("openstack", "OpenStack"),
    ("vsphere", "VSphere"),
    ("digitalocean", "DigitalOcean"),
    ("hcloud", "Hetzner"),
    ("kind", "kind"),
];
/// The starts of the names of network plugins' pods.
const NETWORK_PODS: [(&str, &str); 10] = [
    ("ovnkube-", "OVNKubernetes"),
    ("cilium-", "Cilium"),
    ("canal-", "Canal"),
    ("rke2-canal-", "Canal"),
    ("calico-node-", "Calico"),
    ("kube-flannel-", "Flannel"),
    ("antrea-agent-", "Antrea"),
    ("weave-net-", "Weave Net"),
    ("aws-node-", "Amazon VPC CNI"),
    ("kindnet-", "kindnet"),
];

/// How many minor versions a kubelet may be behind the API server, by Kubernetes' skew policy since 1.28.
const ALLOWED_SKEW: u32 = 3;

/// As `kubectl get nodes` prints them, such as `control-plane,master`. Empty where it has none.
pub fn roles(node: &Object) -> String {
    let labels = node.at("metadata.labels");
    let by_key = labels.children().filter_map(|label| label.key().strip_prefix(ROLE_PREFIX));
    let roles = by_key.chain(labels.get("kubernetes.io/role").non_empty()).sorted().dedup().join(",");
    let printed = node.printed("columns").get("ROLES").non_empty().filter(|roles| *roles != "<none>");
    if roles.is_empty() { printed.unwrap_or("").into() } else { roles }
}

pub fn is_control_plane(node: &Object) -> bool {
    roles(node).split(',').any(|role| matches!(role, "master" | "control-plane"))
}

fn kubelet_version(node: &Object) -> Option<&str> {
    node.at("status.nodeInfo.kubeletVersion").non_empty()
}

impl<'a> Cluster<'a> {
    /// OpenShift's, or else that of Kubernetes. During an update it is the one being installed.
    pub fn version_name(&self) -> Option<&'a str> {
        let openshift = self.version.and_then(|version| {
            version.at("status.desired.version").or(version.printed("columns").get("VERSION")).non_empty()
        });
        openshift.or_else(|| self.server_version())
    }

    /// The API server's, as the collector noted it or its image tells, or else a control plane node's, or any node's.
    pub fn server_version(&self) -> Option<&'a str> {
        let dump = self.dump;
        let files = dump.files.iter().enumerate().filter(|(number, _)| self.has_file(*number));
        let noted = files.filter_map(|(_, file)| file.collected.as_ref()?.cluster_version.as_deref()).max();
        let by_image = || {
            let servers = dump.stated(kinds::POD).filter(|pod| pod.name.starts_with("kube-apiserver-"));
            let containers = servers.filter(|pod| self.has_file(pod.file)).flat_map(|pod| Container::all(pod.root()));
            let tags = containers.filter_map(|container| Some(container.image().split_once("/kube-apiserver:")?.1));
            tags.max_by_key(|tag| (minor(tag), *tag))
        };
        let by_node = || {
            let nodes = self.objects(kinds::NODE).into_iter();
            let versions = nodes.filter_map(|node| Some((is_control_plane(node), kubelet_version(node)?)));
            versions.max_by_key(|(leads, version)| (*leads, minor(version), *version)).map(|(_, version)| version)
        };
        noted.or_else(by_image).or_else(by_node)
    }

    pub fn distribution(&self) -> Option<&'static str> {
        if self.version.is_some() || self.holds(kinds::CLUSTER_OPERATOR) {
            return Some("OpenShift");
        }
        let version = self.server_version()?;
        let nodes = self.objects(kinds::NODE);
        let has_label = |label: &str| nodes.iter().any(|node| node.at("metadata.labels").get(label).exists());
        let by_version = VERSION_MARKS.iter().find(|(mark, _)| version.contains(mark));
        let known = by_version.or_else(|| NODE_LABELS.iter().find(|(label, _)| has_label(label)));
        Some(known.map_or("Kubernetes", |(_, name)| name))
    }

    pub fn platform(&self) -> Option<&'a str> {
        let stated = self.objects(kinds::INFRASTRUCTURE).into_iter().find_map(|infrastructure| {
            infrastructure.at("status.platformStatus.type").or(infrastructure.at("status.platform")).non_empty()
        });
        stated.or_else(|| {
            let nodes = self.objects(kinds::NODE);
            let (scheme, _) = nodes.into_iter().find_map(|node| node.at("spec.providerID").text().split_once("://"))?;
            PROVIDERS.iter().find(|(known, _)| *known == scheme).map(|(_, name)| *name)
        })
    }

    /// OpenShift's word for the control plane: `HighlyAvailable`, `SingleReplica`, `External`.
    pub fn topology(&self) -> Option<&'a str> {
        self.objects(kinds::INFRASTRUCTURE)
            .into_iter()
            .find_map(|own| own.at("status.controlPlaneTopology").non_empty())
    }

    pub fn network(&self) -> Option<&'a str> {
        let stated = self
            .objects(kinds::NETWORK)
            .into_iter()
            .find_map(|network| network.at("status.networkType").or(network.at("spec.networkType")).non_empty());
        stated.or_else(|| {
            let pods = self.dump.stated(kinds::POD).filter(|pod| self.has_file(pod.file));
            let plugins = pods.filter_map(|pod| NETWORK_PODS.iter().position(|(start, _)| pod.name.starts_with(start)));
            plugins.min().map(|plugin| NETWORK_PODS[plugin].1)
        })
    }

    /// The number of nodes that run each version of the kubelet.
    pub fn kubelet_versions(&self) -> BTreeMap<&'a str, usize> {
        let mut versions = BTreeMap::new();
        for version in self.objects(kinds::NODE).into_iter().filter_map(kubelet_version) {
            *versions.entry(version).or_default() += 1;
        }
        versions
    }

    /// The kubelet versions that are newer than the API server, or further behind it than Kubernetes supports.
    pub fn unsupported_kubelets(&self) -> Vec<&'a str> {
        let Some(server) = self.server_version().and_then(minor) else { return Vec::new() };
        let is_outside = |version: &&str| minor(version).is_some_and(|own| own > server || server - own > ALLOWED_SKEW);
        self.kubelet_versions().into_keys().filter(is_outside).collect()
    }
}
