//! Tells labels from taints and cordons by the nodes themselves, since the scheduler reports only one for each.

use rustc_hash::FxHashMap;

use super::{CORDON, Explanation, NODE_AFFINITY, NODE_SELECTOR, TAINT};
use crate::diagnose::rules::prelude::*;
use crate::diagnose::spelling::near_miss;
use crate::model::selector::Selector;

/// The prefix of the taints that Kubernetes sets for a node's state.
const STATE_TAINT: &str = "node.kubernetes.io/";

/// The nodes whose labels and taints the dump tells, by their cluster.
pub fn by_cluster(dump: &Dump) -> FxHashMap<usize, Vec<&Object>> {
    let mut nodes = FxHashMap::<_, Vec<_>>::default();
    for node in dump.stated(kinds::NODE).filter(|node| node.form >= Form::Described) {
        nodes.entry(dump.cluster_of(node.file)).or_default().push(node);
    }
    nodes
}

fn affinity_terms(pod: &Object) -> Value<'_> {
    pod.at("spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms")
}

fn meets(node: &Object, term: Value) -> bool {
    let fits_name = |field: Value| {
        let is_listed = field.each("values").any(|name| name.text() == &*node.name);
        is_listed == (field.text_at("operator") == "In")
    };
    term.each("matchFields").all(fits_name) && Selector::from_fields(term).matches(node.at("metadata.labels"))
}

fn selected<'a>(pod: &Object, nodes: &[&'a Object]) -> Vec<&'a Object> {
    let selector = Selector::from_map(pod.at("spec.nodeSelector"));
    nodes.iter().copied().filter(|node| selector.matches(node.at("metadata.labels"))).collect()
}

/// The nodes that have the labels which the pod asks for.
pub fn with_wanted_labels<'a>(pod: &Object, nodes: &[&'a Object]) -> Vec<&'a Object> {
    let terms = affinity_terms(pod);
    let mut fitting = selected(pod, nodes);
    fitting.retain(|node| terms.is_empty() || terms.children().any(|term| meets(node, term)));
    fitting
}

/// For a pod whose labels no node has.
pub fn missing_labels<'a>(pod: &Object, nodes: &[&Object]) -> Explanation<'a> {
    if !selected(pod, nodes).is_empty() {
        let expressions = affinity_terms(pod).children().flat_map(|term| term.each("matchExpressions"));
        let keys = words::list(expressions.map(|expression| expression.text_at("key")));
        return Explanation::new(NODE_AFFINITY, format!("no node meets its node affinity on {keys}"));
    }
    let selector = pod.at("spec.nodeSelector");
    let meant = selector.children().find_map(|label| {
        let values = nodes.iter().filter_map(|node| node.at("metadata.labels").get(label.key()).non_empty());
        Some(format!("{}={} exists", label.key(), near_miss(label.text(), values)?))
    });
    Explanation::new(
        NODE_SELECTOR,
        format!("no node has {}{}", words::list(selector.pairs()), wording::in_brackets(meant)),
    )
}

fn tolerates(pod: &Object, taint: Value) -> bool {
    let covers = |toleration: Value| {
        let is_same = |field: &str| toleration.text_at(field) == taint.text_at(field);
        let is_same_or_any = |field: &str| toleration.text_at(field).is_empty() || is_same(field);
        let fits_key = match toleration.text_at("operator") {
            "Exists" => is_same_or_any("key"),
            _ => is_same("key") && is_same("value"),
        };
        fits_key && is_same_or_any("effect")
    };
    taint.text_at("effect") == "PreferNoSchedule" || pod.root().each("spec.tolerations").any(covers)
}

/// The most telling taint, where each of these nodes has one that keeps the pod off.
pub fn taint_on_all<'a>(pod: &Object, nodes: &[&'a Object]) -> Option<Explanation<'a>> {
    let mut barriers = Vec::new();
    for node in nodes.iter().copied() {
        barriers.push((node, node.root().each("spec.taints").find(|taint| !tolerates(pod, *taint))?));
    }
    // A node that the pod could never use says the least, and a taint that someone chose says the most.
    let (node, taint) = barriers.into_iter().max_by_key(|(node, taint)| {
        let key = taint.text_at("key");
        (!key.starts_with("node-role."), node.health.is_good(), !key.starts_with(STATE_TAINT))
    })?;
    let (key, effect) = (taint.text_at("key"), taint.text_at("effect"));
    if key == "node.kubernetes.io/unschedulable" {
        return Some(Explanation::new(CORDON, format!("{}, which could take it, is cordoned", node.name)));
    }
    let why = format!("{} could take it, but has the taint {key}:{effect}, which it does not tolerate", node.name);
    let blocker = Some(node).filter(|node| key.starts_with(STATE_TAINT) && node.health.is_bad());
    Some(Explanation { blocker, ..Explanation::new(TAINT, why) })
}
