use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;

pub const RULE: Rule = Rule {
    name: "sandbox-failed",
    explanation: "The runtime cannot create a pod's sandbox, which is nearly always the network plugin's doing. Where \
        several workloads fail so on one node, or the node has run out of pod addresses, the node is the subject.",
    causes: &[ADDRESS_EXHAUSTED],
    role: Role::Root,
    claims: |sign| (sign.on_pod() && sign.is(&REASONS)).then_some(Fit::Reason),
    check,
};

const ADDRESS_EXHAUSTED: Cause = Cause::new("address-exhausted", "the network plugin has no address left to give");

const REASONS: [&str; 4] =
    ["FailedCreatePodSandBox", "NetworkNotReady", "FailedCreatePodContainer", "FailedPodSandBoxStatus"];

/// In lower case: host-local, the AWS and Azure plugins, Calico, Cilium, OVN and Whereabouts.
const NO_ADDRESS: [&str; 9] = [
    "no ip addresses available",
    "no addresses left",
    "failed to assign an ip address",
    "no available addresses",
    "no ips available",
    "no more free affine blocks",
    "range is full",
    "all cidr ranges are exhausted",
    "could not allocate ip in range",
];

/// The runtime wraps the plugin's own words in layers of ids. Of a longer message, only the last layers are quoted.
const LONG_MESSAGE: usize = 200;
const INNERMOST_LAYERS: usize = 3;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut workloads_on = FxHashMap::<Option<ObjectId>, FxHashSet<ObjectId>>::default();
    for trouble in case.troubles().filter(Trouble::is_active) {
        workloads_on.entry(trouble.object.node()).or_default().insert(dump.workload(trouble.object).id);
    }
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let (pod, message) = (trouble.object, trouble.message());
        let is_exhausted = contains_any(&message.to_ascii_lowercase(), &NO_ADDRESS);
        let is_shared = workloads_on.get(&pod.node()).is_some_and(|workloads| workloads.len() > 1);
        let node = pod.node().map(|id| &dump[id]);
        let blamed_node = node.filter(|_| trouble.is_active() && (is_shared || is_exhausted));
        let who = blamed_node.map_or_else(|| dump.workload(pod).title(), |node| format!("Pods on {}", node.mention()));
        let mut headline = format!("{who} {} get a pod sandbox", trouble.tense("cannot", "could not"));
        if is_exhausted {
            headline += &format!(": no pod address {} left", trouble.tense("is", "was"));
        }
        let detail = if message.contains("network is not ready") {
            Some(format!("The node's network plugin {} not ready", trouble.tense("is", "was")))
        } else {
            quoted(innermost(message))
        };
        let draft = Draft::new(trouble, headline)
            .details(detail)
            .cause(is_exhausted.then_some(ADDRESS_EXHAUSTED))
            .caused_by(case.providers.network_plugins(pod.node()).filter(|_| !is_exhausted))
            .subject(blamed_node.unwrap_or(dump.workload(pod)));
        drafts.push(draft.next([command::describe(pod), node.and_then(command::describe)]));
    }
    drafts
}

fn innermost(message: &str) -> &str {
    match message.rmatch_indices(": ").nth(INNERMOST_LAYERS - 1) {
        Some((at, separator)) if message.len() > LONG_MESSAGE => &message[at + separator.len()..],
        _ => message,
    }
}
