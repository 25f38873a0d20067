//! The pods behind what every pod takes for granted: the network plugin, storage drivers and the cluster's DNS.

use rustc_hash::FxHashMap;

use super::addresses::DNS_PORT;
use crate::kinds::{self, pod::Container};
use crate::link::{Dump, Object, ObjectId};
use crate::model::pattern::contains_any;

/// The folders of a node in which a network plugin puts its configuration and its programs.
const PLUGIN_FOLDERS: [&str; 2] = ["/cni/net.d", "/cni/bin"];

/// Only providers that fail are listed, since only they can explain anything.
pub struct Providers<'a> {
    dump: &'a Dump,
    /// By their node.
    network_plugins: FxHashMap<ObjectId, Vec<&'a Object>>,
    /// By their node and their driver's name.
    node_drivers: FxHashMap<(ObjectId, &'a str), Vec<&'a Object>>,
    /// The pods that make and attach volumes.
    driver_controllers: Vec<&'a Object>,
    /// For each driver's name, the workloads that run it on the nodes.
    node_driver_workloads: FxHashMap<&'a str, &'a Object>,
    resolvers: Vec<&'a Object>,
}

fn host_paths(pod: &Object) -> impl Iterator<Item = &str> {
    pod.root().each("spec.volumes").filter_map(|volume| volume.at("hostPath.path").non_empty())
}

/// The kubelet finds a driver's socket in `plugins/NAME`.
fn driver_of(host_path: &str) -> Option<&str> {
    host_path.split_once("/plugins/")?.1.split('/').next().filter(|name| name.contains('.'))
}

fn is_cluster_dns(service: &Object) -> bool {
    let serves_dns = service.root().each("spec.ports").any(|port| port.get("port").integer() == Some(DNS_PORT));
    // The label of CoreDNS and kube-dns wherever they are installed as the cluster's resolver, and that of OpenShift.
    let labels = service.at("metadata.labels");
    serves_dns
        && (labels.get("k8s-app").text() == "kube-dns" || labels.get("dns.operator.openshift.io/owning-dns").exists())
}

impl<'a> Providers<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut providers = Self {
            dump,
            network_plugins: FxHashMap::default(),
            node_drivers: FxHashMap::default(),
            driver_controllers: Vec::new(),
            node_driver_workloads: FxHashMap::default(),
            resolvers: dump.stated(kinds::SERVICE).filter(|service| is_cluster_dns(service)).collect(),
        };
        for daemon_set in dump.stated(kinds::DAEMON_SET) {
            let volumes = daemon_set.root().each("spec.template.spec.volumes");
            for driver in volumes.filter_map(|volume| driver_of(volume.text_at("hostPath.path"))) {
                providers.node_driver_workloads.insert(driver, daemon_set);
            }
        }
        for pod in dump.stated(kinds::POD).filter(|pod| pod.health.is_bad()) {
            providers.add(pod);
        }
        providers
    }

    fn add(&mut self, pod: &'a Object) {
        // The sidecars of kubernetes-csi, and provisioners that stand alone.
        let is_sidecar = |container: Container| {
            let image = container.image();
            image.contains("provisioner") || (image.contains("csi") && image.contains("-attacher"))
        };
        if Container::all(pod.root()).any(is_sidecar) {
            self.driver_controllers.push(pod);
        }
        let Some(node) = pod.node() else { return };
        if host_paths(pod).any(|path| contains_any(path, &PLUGIN_FOLDERS)) {
            self.network_plugins.entry(node).or_default().push(pod);
        }
        for driver in host_paths(pod).filter_map(driver_of) {
            self.node_drivers.entry((node, driver)).or_default().push(pod);
        }
    }

    pub fn network_plugins(&self, node: Option<ObjectId>) -> impl Iterator<Item = &'a Object> {
        node.and_then(|node| self.network_plugins.get(&node)).into_iter().flatten().copied()
    }

    /// The pods that mount a driver's volumes on a node.
    pub fn node_drivers(&self, node: Option<ObjectId>, driver: &'a str) -> impl Iterator<Item = &'a Object> {
        node.and_then(|node| self.node_drivers.get(&(node, driver))).into_iter().flatten().copied()
    }

    /// The pods that make and attach a driver's volumes: they name it, or run the same image as its pods on the nodes.
    pub fn driver_controllers(&self, driver: &str) -> Vec<&'a Object> {
        let on_nodes = self.node_driver_workloads.get(driver).into_iter();
        let containers = on_nodes.flat_map(|workload| workload.root().each("spec.template.spec.containers"));
        let mut images: Vec<&str> = containers.map(|container| container.text_at("image")).collect();
        // All drivers run these.
        images.retain(|image| !contains_any(image, &["livenessprobe", "registrar", "rbac-proxy"]));
        let runs_driver = |container: Container| {
            let settings =
                container.spec.each("args").chain(container.spec.each("env").map(|variable| variable.get("value")));
            images.contains(&container.image()) || settings.into_iter().any(|setting| setting.text().contains(driver))
        };
        self.driver_controllers.iter().copied().filter(|pod| Container::all(pod.root()).any(runs_driver)).collect()
    }

    /// The services that answer a pod's look-ups. A pod in its node's network asks the node's resolver.
    pub fn resolvers(&self, pod: &Object) -> Vec<&'a Object> {
        let policy = pod.at("spec.dnsPolicy").text();
        let asks_cluster = policy == "ClusterFirstWithHostNet"
            || (matches!(policy, "" | "ClusterFirst") && !pod.at("spec.hostNetwork").is_true());
        let is_near = |service: &&Object| asks_cluster && self.dump.same_source(service.file, pod.file);
        self.resolvers.iter().copied().filter(is_near).collect()
    }
}
