use super::scheduling::message::{self, Filter, Refusal};
use super::scheduling::*;
use crate::diagnose::harmless::Rollouts;
use crate::diagnose::rules::prelude::*;
use crate::model::quantity;

pub const RULE: Rule = Rule {
    name: "unschedulable",
    explanation: "No node takes a pod. The scheduler names the first test that each node fails, so the cause is the one \
        that stopped the nodes that got furthest; control-plane taints are set aside, and so is what an autoscaler \
        adds. Where the dump has the nodes, they are compared with the pod.",
    causes: &[
        CPU,
        MEMORY,
        OTHER_RESOURCE,
        TAINT,
        CORDON,
        NODE_SELECTOR,
        NODE_AFFINITY,
        POD_AFFINITY,
        POD_ANTI_AFFINITY,
        TOPOLOGY_SPREAD,
        HOST_PORT,
        VOLUME_ZONE,
        NO_SCHEDULER,
    ],
    role: Role::Root,
    claims: |sign| (sign.on_pod() && sign.reason == "FailedScheduling").then_some(Fit::Reason),
    check,
};

const NO_SCHEDULER: Cause = Cause::new("no-scheduler", "no scheduler has looked at it");

/// A scheduler looks at a new pod within this time.
const SCHEDULER_DELAY: Time = MINUTE / 2;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let nodes_by_cluster = nodes::by_cluster(dump);
    let mut rollouts = Rollouts::default();
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let pod = trouble.object;
        // The nodes of today say nothing of a failure that is over.
        let nodes = nodes_by_cluster.get(&dump.cluster_of(pod.file)).filter(|_| trouble.is_active());
        let messages = || trouble.latest().filter(|sign| !sign.message.is_empty() && !sign.says(&["skip schedule"]));
        let of_scheduler = messages().find(|sign| !is_autoscalers(sign)).map(|sign| message::filter_part(sign.message));
        let explanation = explain(dump, pod, of_scheduler.unwrap_or(""), nodes.map_or(&[], Vec::as_slice));
        let quote = quoted(of_scheduler.or(messages().next().map(|sign| sign.message)).unwrap_or(""));
        let mut headline =
            format!("{} {} be scheduled", dump.workload(pod).title(), trouble.tense("cannot", "could not"));
        if let Some(why) = explanation.why {
            headline += &format!(": {why}");
        }
        let draft = Draft::new(trouble, headline).details(explanation.detail).details(quote).cause(explanation.cause);
        let next =
            [command::describe(pod), command::listing(kinds::NODE, pod, command::kubectl("", "describe nodes", &[]))];
        // These pass by themselves once an old pod has made room.
        let waits_for_room =
            matches!(explanation.cause, Some(POD_ANTI_AFFINITY | HOST_PORT | TOPOLOGY_SPREAD | CPU | MEMORY));
        let excuse = rollouts.excuse(dump, pod).filter(|_| waits_for_room);
        drafts.push(draft.excused(excuse).caused_by(explanation.blocker).next(next));
    }
    let is_unplaced =
        |sign: &Sign| sign.shows(Lapse::NotStarted) && sign.object.status == "Pending" && sign.object.node().is_none();
    for pod in case.objects_with(is_unplaced).into_iter().filter(|pod| case.trouble(pod).is_none()) {
        drafts.extend(case.select(pod, is_unplaced).and_then(|trouble| never_considered(dump, trouble)));
    }
    drafts
}

/// Karpenter uses the scheduler's reason to say why no new node would help.
fn is_autoscalers(sign: &Sign) -> bool {
    let source = sign.event.map_or("", |event| event.source());
    contains_any(source, &["karpenter", "autoscaler", "eks-auto-mode"])
        || sign.message.starts_with("Failed to schedule pod")
}

fn never_considered<'a>(dump: &'a Dump, trouble: Trouble<'a>) -> Option<Draft<'a>> {
    let pod = trouble.object;
    let scheduler = pod.at("spec.schedulerName").non_empty().filter(|name| *name != "default-scheduler");
    let is_young = scheduler.is_none() && dump.age(pod).is_some_and(|age| age < SCHEDULER_DELAY);
    if is_young || !pod.at("spec.schedulingGates").is_empty() || pod.root().condition("PodScheduled").exists() {
        return None;
    }
    let pending = format!("{} is Pending", trouble.whose_pod(dump));
    let draft = match scheduler {
        _ if pod.form < Form::Described => Draft::new(trouble, format!("{pending}, likely because no node takes it"))
            .details(["This form does not tell why"])
            .vague(),
        Some(name) => Draft::new(
            trouble,
            format!("{pending} with no word from its scheduler {name}, which is likely not running"),
        )
        .cause(NO_SCHEDULER),
        None => Draft::new(
            trouble,
            format!("{pending} with no word from any scheduler, so likely none is running or it names another"),
        )
        .cause(NO_SCHEDULER),
    };
    Some(draft.caused_by([pod]).next([command::describe(pod)]))
}

fn explain<'a>(dump: &Dump, pod: &Object, message: &str, nodes: &[&'a Object]) -> Explanation<'a> {
    let refusal = message::deciding_refusal(message);
    let filter = refusal.as_ref().map(|refusal| refusal.filter);
    if filter.is_none_or(|filter| filter <= Filter::Labels) && pod.form >= Form::Described && !nodes.is_empty() {
        let fitting = nodes::with_wanted_labels(pod, nodes);
        if fitting.is_empty() && matches!(filter, None | Some(Filter::Labels)) {
            return nodes::missing_labels(pod, nodes);
        }
        if let Some(explanation) = nodes::taint_on_all(pod, &fitting) {
            return explanation;
        }
    }
    let Some(refusal) = refusal else { return Explanation::default() };
    match refusal.filter {
        Filter::NodeState | Filter::Unknown => Explanation::default(),
        Filter::Taint => Explanation::new(TAINT, "it does not tolerate the taints of the nodes"),
        Filter::Cordon => Explanation::new(CORDON, "the nodes that could take it are cordoned"),
        Filter::Labels => unmatched_labels(pod, message),
        Filter::HostPort => Explanation::new(HOST_PORT, "its host port is taken on every usable node"),
        Filter::Resources => shortage(pod, &refusal, nodes),
        Filter::VolumeLimit => Explanation::new(None, "its volumes cannot be used on the nodes that are left"),
        Filter::VolumeSpace => Explanation::new(None, "no usable node has enough free storage for its volumes"),
        Filter::VolumeZone => {
            let why = "its volume cannot be reached from the nodes that are left";
            Explanation { detail: volume_place(dump, pod), ..Explanation::new(VOLUME_ZONE, why) }
        }
        Filter::TopologySpread => Explanation::new(TOPOLOGY_SPREAD, "its topology spread constraints cannot be met"),
        Filter::PodAffinity => Explanation::new(POD_AFFINITY, "no usable node has the pods that it must run beside"),
        Filter::PodAntiAffinity => {
            Explanation::new(POD_ANTI_AFFINITY, "its anti-affinity rules exclude every usable node")
        }
        Filter::Devices => Explanation::new(OTHER_RESOURCE, "no usable node has the devices that it claims"),
    }
}

/// The scheduler has one message for `nodeSelector` and node affinity.
fn unmatched_labels<'a>(pod: &Object, message: &str) -> Explanation<'a> {
    let selector = pod.at("spec.nodeSelector");
    if selector.children().any(|label| message.contains(&format!("taint {{{}: {}}}", label.key(), label.text()))) {
        return Explanation::new(TAINT, "the nodes that it selects have a taint that it does not tolerate");
    }
    if !selector.is_empty() && !pod.at("spec.affinity.nodeAffinity").exists() {
        return Explanation::new(NODE_SELECTOR, format!("no usable node has {}", words::list(selector.pairs())));
    }
    let has_affinity_alone = pod.form >= Form::Described && selector.is_empty();
    Explanation::new(has_affinity_alone.then_some(NODE_AFFINITY), "no usable node has the labels that it asks for")
}

fn shortage<'a>(pod: &Object, refusal: &Refusal, nodes: &[&Object]) -> Explanation<'a> {
    let Some(resource) = refusal.resource() else {
        return Explanation::new(OTHER_RESOURCE, "no usable node has room for another pod");
    };
    let (cause, noun) = match resource {
        "cpu" => (CPU, "CPU"),
        "memory" => (MEMORY, "memory"),
        other => (OTHER_RESOURCE, other),
    };
    let wanted = pod::request(pod.root(), resource);
    let offers = nodes.iter().filter_map(|node| quantity::parse(node.at("status.allocatable").get(resource).text()));
    let mut detail = format!("It requests {}", quantity::format(resource, wanted));
    if let Some(largest) = offers.reduce(f64::max).filter(|largest| *largest < wanted) {
        detail += &format!(", and the largest node offers {}", quantity::format(resource, largest));
    }
    let why = format!("no usable node has enough free {noun}");
    Explanation { detail: (wanted > 0.0).then_some(detail), ..Explanation::new(cause, why) }
}

/// Where the volume of one of the pod's claims must be used.
fn volume_place(dump: &Dump, pod: &Object) -> Option<String> {
    for claim in pod.linked(Relation::Uses).map(|id| &dump[id]) {
        for volume in claim.linked(Relation::BoundTo).map(|id| &dump[id]) {
            let terms = volume.root().each("spec.nodeAffinity.required.nodeSelectorTerms");
            if let Some(place) = terms.flat_map(|term| term.each("matchExpressions")).next() {
                let values = words::list(place.each("values").map(Value::text));
                let key = place.text_at("key");
                let pin = pod.at("spec.nodeSelector").get(key).non_empty();
                let pin = pin.map_or(String::new(), |own| format!(", and the pod is pinned to {own}"));
                return Some(format!("The volume of its claim {} needs {key} {values}{pin}", claim.name));
            }
        }
    }
    None
}
