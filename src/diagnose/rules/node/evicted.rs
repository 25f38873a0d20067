use rustc_hash::FxHashSet;

use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "evicted",
    explanation: "The cluster took a pod away: the kubelet evicted it, refused to admit it or stopped it at a shutdown, \
        or the scheduler preempted it. It is recovered where a healthy pod has taken its place. An eviction that was \
        asked for, as in a drain, is `info`, and an autoscaler's routine eviction is no finding.",
    causes: &[REJECTED, PREEMPTED],
    role: Role::Root,
    claims: |sign| removal(sign).map(|_| Fit::Reason),
    check,
};

const REJECTED: Cause = Cause::new("rejected", "the kubelet refused to admit it");
const PREEMPTED: Cause = Cause::new("preempted", "it made room for a pod of higher priority");

/// The reasons of the kubelet's admit handlers (pkg/kubelet/lifecycle, sysctl and cm), beside `OutOf` and a resource.
const REJECTIONS: [&str; 17] = [
    "AppArmor",
    "InitContainerRestartPolicyForbidden",
    "InvalidNodeInfo",
    "NodeAffinity",
    "NodeName",
    "NodePorts",
    "PodFeatureUnsupported",
    "PodLevelResourcesNotSupported",
    "PodOSNotSupported",
    "PodOSSelectorNodeLabelDoesNotMatch",
    "SMTAlignmentError",
    "SupplementalGroupsPolicyNotSupported",
    "SysctlForbidden",
    "TaintToleration",
    "TopologyAffinityError",
    "UnexpectedAdmissionError",
    "VolumeAttachmentLimitExceeded",
];

#[derive(Clone, Copy, PartialEq)]
enum Removal {
    Evicted,
    Rejected,
    Preempted,
    Stopped,
    /// Through the Eviction API, which someone called on purpose.
    Drained,
    /// By a controller, for a taint of its node or for the node's loss.
    Deleted,
}

fn removal(sign: &Sign) -> Option<Removal> {
    if sign.shows(Lapse::Disrupted) {
        return Some(match sign.field.text_at("reason") {
            "PreemptionByScheduler" | "PreemptionByKubeScheduler" => Removal::Preempted,
            "EvictionByEvictionAPI" => Removal::Drained,
            "TerminationByKubelet" => Removal::Stopped,
            _ => Removal::Deleted,
        });
    }
    match sign.reason {
        _ if !sign.on_pod() => None,
        "Preempted" | "Preempting" => Some(Removal::Preempted),
        "Evicted" => Some(Removal::Evicted),
        "Shutdown" | "NodeShutdown" => Some(Removal::Stopped),
        "Terminated" if sign.says(&["node shutdown"]) => Some(Removal::Stopped),
        reason if reason.starts_with("OutOf") || REJECTIONS.contains(&reason) => Some(Removal::Rejected),
        _ => sign.message.starts_with("Pod was rejected").then_some(Removal::Rejected),
    }
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut told_nodes = FxHashSet::default();
    let mut drafts = Vec::new();
    for mut trouble in case.troubles() {
        let pod = trouble.object;
        let Some(removal) = trouble.latest().find_map(removal) else { continue };
        if let Some(proof) = case.successor(pod) {
            trouble.outcome = Outcome::Recovered(proof);
        }
        case.add_effects(&mut trouble, |sign| sign.reason == "ExceededGracePeriod");
        let node = pod.node().map(|id| &case.dump[id]);
        // Pressure that is over is told with the first eviction that it caused.
        let pressure = node
            .filter(|node| removal == Removal::Evicted && !node.health.is_bad() && told_nodes.insert(node.id))
            .and_then(|node| past_pressure(case, node, trouble.outcome));
        let message = quoted(trouble.message());
        let draft = Draft::new(trouble, headline(pod, node, removal)).details(message).victims(pressure).subject(pod);
        let draft = match removal {
            Removal::Rejected => draft.cause(REJECTED),
            Removal::Preempted => draft.cause(PREEMPTED),
            Removal::Drained => draft.severity(Severity::Info),
            Removal::Deleted => draft.caused_by(node),
            Removal::Evicted | Removal::Stopped => draft,
        };
        drafts.push(draft.next([command::describe(pod), node.and_then(command::describe)]));
    }
    drafts
}

fn past_pressure<'a>(case: &Case<'a>, node: &Object, eviction: Outcome<'a>) -> Option<Trouble<'a>> {
    let pressure = case.select(node, Sign::is_memory_or_disk_pressure)?;
    Some(if node.health.is_good() && eviction.is_active() { pressure } else { pressure.with_outcome(eviction) })
}

fn headline(pod: &Object, node: Option<&Object>, removal: Removal) -> String {
    let (what, preposition) = match removal {
        Removal::Evicted => ("evicted", "from"),
        Removal::Rejected => ("refused by the kubelet", "on"),
        Removal::Preempted => ("preempted by a pod of higher priority", "on"),
        Removal::Stopped => ("stopped by the kubelet", "on"),
        Removal::Drained => ("evicted on request", "from"),
        Removal::Deleted => ("removed", "from"),
    };
    let place = node.map_or(String::new(), |node| format!(" {preposition} {}", node.name));
    format!("{} was {what}{place}", pod.title())
}
