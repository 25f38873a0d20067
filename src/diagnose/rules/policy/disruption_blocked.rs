use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::labels::LabelIndex;
use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;
use crate::model::selector::Selector;

pub const RULE: Rule = Rule {
    name: "disruption-blocked",
    explanation: "A PodDisruptionBudget allows no eviction, and guards a pod on a cordoned node, so that node cannot be \
        drained. It is `info` in the first minutes after the cordon, and where the node still has pods that a drain \
        would have evicted. A budget that allows nothing, with no cordoned node, is no finding.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

/// In a drain that goes well, a budget is exhausted while an evicted pod's replacement starts.
const PATIENCE: Time = 5 * MINUTE;
const CORDON_TAINT: &str = "node.kubernetes.io/unschedulable";

/// A budget that allows no eviction, with the pods that it selects.
struct Exhausted<'a> {
    budget: &'a Object,
    pods: Vec<&'a Object>,
}

/// A cordoned node.
struct Cordon<'a> {
    node: &'a Object,
    since: Option<Moment>,
    /// Whether all that is left on it would also be left by a drain.
    looks_drained: bool,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let nodes: Vec<&Object> = dump.stated(kinds::NODE).filter(|node| is_cordoned_and_up(node)).collect();
    if nodes.is_empty() {
        return Vec::new();
    }
    let budgets = exhausted_budgets(dump);
    let guarded: FxHashSet<ObjectId> = budgets.iter().flat_map(|budget| &budget.pods).map(|pod| pod.id).collect();
    let cordons: FxHashMap<ObjectId, Cordon> =
        nodes.into_iter().map(|node| (node.id, cordon(dump, node, &guarded))).collect();
    let mut drafts = Vec::new();
    for exhausted in &budgets {
        let mut held_by_node = BTreeMap::<ObjectId, Vec<&Object>>::new();
        for pod in exhausted.pods.iter().filter(|pod| must_leave(dump, pod) && is_held(pod, exhausted.budget)) {
            if let Some(node) = pod.node().filter(|node| cordons.contains_key(node)) {
                held_by_node.entry(node).or_default().push(pod);
            }
        }
        for (node, held) in held_by_node {
            drafts.push(draft(dump, exhausted, &cordons[&node], &held));
        }
    }
    drafts
}

/// A node that is down has a worse fault.
fn is_cordoned_and_up(node: &Object) -> bool {
    let readiness = node.root().condition("Ready").get("status");
    node.at("spec.unschedulable").is_true() && (readiness.is_true() || !readiness.exists())
}

fn exhausted_budgets(dump: &Dump) -> Vec<Exhausted<'_>> {
    let mut by_label = LabelIndex::default();
    let mut by_namespace = FxHashMap::<&str, Vec<&Object>>::default();
    for pod in dump.stated(kinds::POD) {
        let Some(labels) = pod.labels() else { continue };
        by_label.add(pod, labels);
        by_namespace.entry(&pod.namespace).or_default().push(pod);
    }
    let mut exhausted = Vec::new();
    for budget in dump.stated(kinds::POD_DISRUPTION_BUDGET) {
        let fields = budget.at("spec.selector");
        if !fields.exists() || budget.at("status.disruptionsAllowed").integer() != Some(0) {
            continue;
        }
        let candidates = if fields.get("matchLabels").is_empty() {
            by_namespace.get(&*budget.namespace).map_or(&[][..], Vec::as_slice)
        } else {
            by_label.candidates(&budget.namespace, fields.each("matchLabels"))
        };
        let selector = Selector::from_fields(fields);
        let pods = candidates.iter().copied().filter(|pod| selector.matches(pod.at("metadata.labels"))).collect();
        exhausted.push(Exhausted { budget, pods });
    }
    exhausted
}

fn cordon<'a>(dump: &'a Dump, node: &'a Object, guarded: &FxHashSet<ObjectId>) -> Cordon<'a> {
    let tainted = node.at("spec.taints").find("key", CORDON_TAINT).get("timeAdded").time().map(Moment::exact);
    let announced = || dump.events_of(node).rfind(|event| event.reason() == "NodeNotSchedulable")?.last;
    let mut pods = node.linked_from(Relation::RunsOn).map(|id| &dump[id]).filter(|pod| pod.is(kinds::POD));
    let looks_drained = pods.all(|pod| guarded.contains(&pod.id) || !must_leave(dump, pod) || may_return(pod));
    Cordon { node, since: tainted.or_else(announced), looks_drained }
}

/// Whether a drain has yet to evict it.
fn must_leave(dump: &Dump, pod: &Object) -> bool {
    let belongs_to_node =
        pod.owner().is_some_and(|owner| dump[owner].is(kinds::DAEMON_SET) || dump[owner].is(kinds::NODE))
            || pod.at("metadata.annotations").get("kubernetes.io/config.mirror").exists();
    let is_over = pod.former || pod.health == Health::Done || outcome::has_ended(pod) || pod::is_deleted(pod.root());
    !pod.is_inferred() && !belongs_to_node && !is_over
}

/// Whether the scheduler may put it on a cordoned node.
fn may_return(pod: &Object) -> bool {
    pod.root().each("spec.tolerations").any(|toleration| {
        matches!(toleration.text_at("key"), "" | CORDON_TAINT) && toleration.text_at("effect") != "NoExecute"
    })
}

/// Whether the eviction API refuses a pod whose budget is exhausted.
fn is_held(pod: &Object, budget: &Object) -> bool {
    if pod.at("status.phase").text() == "Pending" {
        return false;
    }
    if !pod.health.is_bad() {
        return true;
    }
    let is_short = budget.at("status.currentHealthy").integer() < budget.at("status.desiredHealthy").integer();
    is_short && budget.at("spec.unhealthyPodEvictionPolicy").text() != "AlwaysAllow"
}

fn draft<'a>(dump: &'a Dump, exhausted: &Exhausted<'a>, cordon: &Cordon<'a>, held: &[&Object]) -> Draft<'a> {
    let (budget, node) = (exhausted.budget, cordon.node);
    let waited = cordon.since.map(|since| dump.ago(since, node.file));
    let is_stuck = cordon.looks_drained && waited.is_none_or(|waited| waited >= PATIENCE);
    let verb = if is_stuck { "likely blocks the" } else { "would block a" };
    let headline = format!("{} allows no eviction, and {verb} drain of {}", budget.title(), node.mention());
    let state = waited.map_or("is cordoned".into(), |waited| format!("has been cordoned for {}", time::age(waited)));
    let remains = format!("The node {state}, and still runs {}", words::list(held.iter().map(|pod| &pod.name)));
    let count = |path| budget.at(path).integer();
    let (needed, expected) = (count("status.desiredHealthy"), count("status.expectedPods"));
    let sum = needed.zip(expected).zip(count("status.currentHealthy")).map(|((needed, expected), healthy)| {
        format!("The budget needs {needed} of its pods to be healthy, and {healthy} of {expected} are")
    });
    // Where the budget leaves room, the pods that are down have used it up.
    let down = exhausted.pods.iter().copied().filter(|pod| needed < expected && pod.health.is_bad());
    Draft::new(Trouble::seen(budget), headline)
        .details([remains])
        .details(sum)
        .severity(if is_stuck { Severity::Warning } else { Severity::Info })
        .since(cordon.since)
        .victims([Trouble::seen(node)])
        .evidence([
            Evidence::field(budget, budget.at("status.disruptionsAllowed"), "it allows no disruption"),
            Evidence::field(node, node.at("spec.unschedulable"), "it is cordoned"),
        ])
        .caused_by(down)
        .next([command::on(budget, "edit {} {}")])
}
