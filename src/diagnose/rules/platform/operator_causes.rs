//! What a failing cluster operator may be failing over, likeliest first.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cluster::identity::is_control_plane;
use crate::cluster::operators::Operator;
use crate::cluster::update::names_in;
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;
use crate::link::lost_nodes;

/// Each operator, with those that it cannot work without, the most basic first.
const DEPENDENCIES: [(&str, &[&str]); 8] = [
    ("kube-apiserver", &["etcd"]),
    ("kube-controller-manager", &["etcd", "kube-apiserver"]),
    ("kube-scheduler", &["etcd", "kube-apiserver"]),
    ("openshift-apiserver", &["etcd", "kube-apiserver", "network"]),
    ("ingress", &["kube-apiserver", "network"]),
    ("authentication", &["etcd", "kube-apiserver", "network", "dns", "ingress"]),
    ("console", &["etcd", "kube-apiserver", "network", "dns", "ingress", "authentication"]),
    ("monitoring", &["etcd", "kube-apiserver", "network", "dns"]),
];

/// How the authentication and console operators say that a route does not answer.
const ROUTE_FAILURES: [&str; 3] = ["OAuthServerRouteEndpointAccessible", "RouteHealth", "ReadyIngressNodes"];

/// How operators say that they are short of a replica, without naming its node.
const SHORTAGES: [&str; 7] = [
    "available replica",
    "requested instances are unavailable",
    "members are available",
    "not fault tolerant",
    "(awaiting ",
    "is not ready. status:",
    "Missing operand",
];
/// An operator is degraded only once it has failed for a while, and may notice a loss before the node controller does.
const EARLIEST_NOTICE: Time = -10 * MINUTE;
const LATEST_NOTICE: Time = 45 * MINUTE;

pub struct OperatorCauses<'a> {
    dump: &'a Dump,
    pods_by_namespace: FxHashMap<&'a str, Vec<&'a Object>>,
    /// The control plane nodes that are not ready, and since when.
    lost_masters: Vec<(&'a Object, Option<Time>)>,
}

impl<'a> OperatorCauses<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut pods_by_namespace = FxHashMap::<&str, Vec<&Object>>::default();
        for pod in dump.stated(kinds::POD).filter(|pod| pod.health != Health::Done) {
            pods_by_namespace.entry(&pod.namespace).or_default().push(pod);
        }
        let mut lost_masters = Vec::new();
        for node in dump.stated(kinds::NODE).filter(|node| node.health == Health::Broken && is_control_plane(node)) {
            lost_masters.push((node, node.root().condition("Ready").get("lastTransitionTime").time()));
        }
        for lost in dump.stated(kinds::CLUSTER_OPERATOR).flat_map(lost_nodes) {
            lost_masters.extend(dump.find_named(kinds::NODE, "", lost.name).map(|node| (node, lost.since)));
        }
        Self { dump, pods_by_namespace, lost_masters }
    }

    pub fn of(&self, operator: &'a Object) -> Vec<&'a Object> {
        let dump = self.dump;
        let failing = health::failing_conditions(&operator.kind, operator.root());
        let says = |phrases: &[&str]| failing.iter().any(|own| contains_any(own.text_at("message"), phrases));
        let words: Vec<&str> = failing.iter().flat_map(|condition| names_in(condition.text_at("message"))).collect();
        let named = |kind| words.iter().filter_map(move |word| dump.find_named(kind, "", word));

        let mut causes: Vec<&Object> = named(kinds::NODE).collect();
        causes.extend(named(kinds::MACHINE_CONFIG_POOL).filter(|_| says(&["pool", "Pool"])));
        let namespaces = Operator { object: operator }.namespaces();
        let pods = namespaces.filter_map(|namespace| self.pods_by_namespace.get(namespace)).flatten().copied();
        let mentioned: FxHashSet<&str> = words.iter().copied().collect();
        let (named_pods, other_pods): (Vec<&Object>, Vec<&Object>) =
            pods.partition(|pod| mentioned.contains(&*pod.name) || mentioned.contains(&*dump.workload(pod).name));
        causes.extend(named_pods);
        causes.extend(dump.find_named(kinds::CLUSTER_OPERATOR, "", "ingress").filter(|_| says(&ROUTE_FAILURES)));
        for shortage in failing.iter().filter(|condition| contains_any(condition.text_at("message"), &SHORTAGES)) {
            let noticed = shortage.get("lastTransitionTime").time();
            let fits = |lost: Option<Time>| {
                noticed
                    .zip(lost)
                    .is_none_or(|(noticed, lost)| (EARLIEST_NOTICE..=LATEST_NOTICE).contains(&(noticed - lost)))
            };
            causes.extend(self.lost_masters.iter().filter(|(_, since)| fits(*since)).map(|(node, _)| *node));
        }
        causes.extend(other_pods.into_iter().filter(|pod| pod.health.is_bad()));
        causes.push(operator);
        causes
    }

    /// The most basic of the operators that this one needs and that fail too.
    pub fn failing_dependency(&self, operator: &Object) -> Option<&'a Object> {
        let (_, needed) = DEPENDENCIES.iter().find(|(name, _)| *name == &*operator.name)?;
        let mut needed = needed.iter().filter_map(|name| self.dump.find_named(kinds::CLUSTER_OPERATOR, "", name));
        needed.find(|other| other.health.is_bad() && !other.former)
    }
}
