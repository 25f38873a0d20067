//! Reads the scheduler's message. It counts the nodes by the first filter that each fails, so the cause is the filter
//! that stopped the nodes which got furthest.

use crate::diagnose::rules::prelude::*;

/// The scheduler's filters, in the order in which it runs them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Filter {
    NodeState,
    Taint,
    /// It runs before the taints, but a cordon says more than the taints that every cluster has.
    Cordon,
    Labels,
    HostPort,
    Resources,
    VolumeLimit,
    VolumeSpace,
    VolumeZone,
    TopologySpread,
    PodAffinity,
    PodAntiAffinity,
    Devices,
    /// A plugin or an extender that we do not know. They run last.
    Unknown,
}

/// The words of the plugins (pkg/scheduler/framework/plugins) and of the predicates before them, in lower case. The
/// first that fits wins.
const FILTERS: [(&[&str], Filter); 13] = [
    (&["pod anti-affinity rules", "pods anti-affinity rules"], Filter::PodAntiAffinity),
    (&["pod affinity rules", "pod affinity/anti-affinity", "matchinterpodaffinity"], Filter::PodAffinity),
    (&["topology spread"], Filter::TopologySpread),
    (
        &["volume node affinity", "persistentvolume's node affinity", "volume zone", "volumezoneconflict"],
        Filter::VolumeZone,
    ),
    (&["max volume count", "maxvolumecount", "no available disk", "readwriteoncepod"], Filter::VolumeLimit),
    (&["enough free storage"], Filter::VolumeSpace),
    (&["cannot allocate all claims", "resourceclaim"], Filter::Devices),
    (&["insufficient ", "too many pods"], Filter::Resources),
    (&["free ports", "podfitshostports"], Filter::HostPort),
    (&["node affinity", "node selector", "matchnodeselector", "[nodeaffinity]", "requested node name"], Filter::Labels),
    (&["were unschedulable", "nodeunschedulable"], Filter::Cordon),
    (&["taint"], Filter::Taint),
    (&["were not ready", "nodenotready", " pressure", "out of disk", "network unavailable"], Filter::NodeState),
];

const CONTROL_PLANE_TAINTS: [&str; 2] = ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

/// Why some nodes do not take the pod.
pub struct Refusal {
    pub filter: Filter,
    pub nodes: u32,
    /// In lower case.
    pub words: String,
}

impl Refusal {
    /// The resource that is short, if it names one.
    pub fn resource(&self) -> Option<&str> {
        self.words.split_once("insufficient ")?.1.split([' ', ',']).next().map(|name| name.trim_end_matches('.'))
    }
}

/// Without what the plugins say that run once all filters have failed.
pub fn filter_part(message: &str) -> &str {
    const AFTERWORDS: [&str; 3] = [" preemption:", " no new claims to deallocate", " still not schedulable"];
    let end = AFTERWORDS.iter().filter_map(|afterword| message.find(afterword)).min();
    message[..end.unwrap_or(message.len())].trim()
}

/// Of the nodes that got furthest, what stopped the most.
pub fn deciding_refusal(message: &str) -> Option<Refusal> {
    let refusals = refusals(&message.to_ascii_lowercase());
    // Of resources that as many nodes lack, an extended one is the scarcer, and then CPU is named first.
    let scarcity = |refusal: &Refusal| match refusal.resource() {
        Some("memory") => 0,
        Some("cpu") => 1,
        _ => 2,
    };
    // Every cluster keeps its control plane to itself, so that says least.
    let is_telling = |refusal: &Refusal| !contains_any(&refusal.words, &CONTROL_PLANE_TAINTS);
    refusals.into_iter().max_by_key(|refusal| (is_telling(refusal), refusal.filter, refusal.nodes, scarcity(refusal)))
}

/// Reads `0/4 nodes are available: 1 reason, 3 other reason.`, and the older `…predicates: Reason (1), Other (3)`.
fn refusals(message: &str) -> Vec<Refusal> {
    let list =
        message.split_once("available: ").or(message.split_once("predicates:")).map_or(message, |(_, list)| list);
    let mut items: Vec<String> = Vec::new();
    for part in list.split(", ") {
        match items.last_mut() {
            // Before 1.24, a taint's item went on after a comma.
            Some(item) if part.starts_with("that ") => item.push_str(part),
            _ => items.push(part.into()),
        }
    }
    let refusal = |words: String| {
        let filter = FILTERS.iter().find(|(phrases, _)| contains_any(&words, phrases)).map(|(_, filter)| *filter);
        let nodes =
            groups(pattern!(r"^(\d+) |\((\d+)\)\.?$"), &words).and_then(|[new, old]| [new, old].concat().parse().ok());
        // Words that count no nodes and name no filter are no refusal.
        Some(Refusal { filter: filter.or(nodes.map(|_| Filter::Unknown))?, nodes: nodes.unwrap_or(0), words })
    };
    items.into_iter().filter_map(refusal).collect()
}
