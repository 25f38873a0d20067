use super::prelude::*;
use crate::model::quantity;
use crate::model::selector::Selector;

pub const RULE: Rule = Rule {
    name: "unschedulable",
    explanation: "No node takes a pod. The scheduler names the first test that each node fails, so the cause is the one that stopped \
        the nodes that got furthest; control-plane taints are set aside. Where the dump has the nodes, they are compared with the pod.",
    causes: &[
        ("cpu", "too little CPU is free"),
        ("memory", "too little memory is free"),
        ("other-resource", "too little of another resource, or too many pods"),
        ("taint", "the nodes that would fit have a taint that the pod does not tolerate"),
        ("cordon", "the nodes that would fit are cordoned"),
        ("node-selector", "no node has the labels in `nodeSelector`"),
        ("node-affinity", "no node meets the required node affinity"),
        ("pod-affinity", "no node has the pods that it must be near"),
        ("pod-anti-affinity", "every node has a pod that it must avoid"),
        ("topology-spread", "a spread constraint cannot be met"),
        ("host-port", "its host port is taken on every node"),
        ("no-scheduler", "no scheduler has looked at it"),
    ],
    symptom: false,
    check,
};

/// The scheduler's words, old and new, in lower case, from the last of its tests to the first.
const TESTS: [(&[&str], &str, &str); 11] = [
    (
        &["pod anti-affinity rules", "pods anti-affinity rules"],
        "pod-anti-affinity",
        "its anti-affinity rules exclude every usable node",
    ),
    (
        &["pod affinity rules", "pod affinity/anti-affinity", "matchinterpodaffinity"],
        "pod-affinity",
        "no usable node has the pods that it must run beside",
    ),
    (&["topology spread"], "topology-spread", "its topology spread constraints cannot be met"),
    (
        &["volume node affinity", "persistentvolume's node affinity", "volume zone", "max volume count"],
        "",
        "its volumes cannot be used on the nodes that are left",
    ),
    (&["insufficient cpu"], "cpu", "no usable node has enough free CPU"),
    (&["insufficient memory"], "memory", "no usable node has enough free memory"),
    (&["insufficient ", "too many pods"], "other-resource", "no usable node has enough of a resource that it needs"),
    (&["free ports", "podfitshostports"], "host-port", "its host port is taken on every usable node"),
    (
        &["node affinity", "node selector", "matchnodeselector"],
        "labels",
        "no usable node has the labels that it asks for",
    ),
    (&["were unschedulable", "nodeunschedulable"], "cordon", "the nodes that could take it are cordoned"),
    (&["taint"], "taint", "it does not tolerate the taints of the nodes"),
];

fn check(case: &mut Case) {
    let dump = case.dump;
    for trouble in case.take(|sign| sign.on_pod() && sign.reason == "FailedScheduling") {
        let pod = trouble.object;
        let message = trouble
            .latest()
            .map(|sign| sign.message)
            .find(|message| !message.is_empty() && !message.contains("skip schedule"))
            .unwrap_or("");
        let message =
            message.split(" preemption:").next().unwrap_or("").trim_end_matches("no new claims to deallocate,").trim();
        let (cause, why, blocker) = explain(dump, pod, message, trouble.outcome.is_active());
        if blocker.is_some_and(|node| node.health.is_bad() && case.blame(pod, node)) {
            continue;
        }
        let summary = format!(
            "{} {} be scheduled{why}.{}",
            dump.workload(pod).title(),
            trouble.tense("cannot", "could not"),
            quoted(message)
        );
        case.report(
            Draft::new(trouble, summary)
                .cause(cause)
                .next([command::describe(pod), command::kubectl("", "describe nodes", &[])]),
        );
    }
    for pod in
        case.having(|sign| sign.reason == STARTING && sign.object.status == "Pending" && sign.object.node().is_none())
    {
        let scheduler = pod.at("spec.schedulerName").non_empty().filter(|name| *name != "default-scheduler");
        let young = dump.age(pod).is_some_and(|age| age < MINUTE / 2) && scheduler.is_none();
        if young
            || case.is_explained(pod)
            || !pod.at("spec.schedulingGates").is_empty()
            || pod.root().condition("PodScheduled").exists()
        {
            continue;
        }
        let Some(trouble) = case.take_from(pod, |sign| sign.reason == STARTING) else { continue };
        let (cause, why) = match scheduler {
            _ if pod.form < Form::Described => {
                (None, "is Pending, likely because no node takes it. This form does not tell why".into())
            }
            Some(name) => (
                Some("no-scheduler"),
                format!("is Pending with no word from its scheduler {name}, which is likely not running"),
            ),
            None => (
                Some("no-scheduler"),
                "is Pending with no word from any scheduler, so likely none is running or it names another".into(),
            ),
        };
        let summary = format!("{} {why}.", dump.workload(pod).title());
        case.report(Draft::new(trouble, summary).cause(cause).next([command::describe(pod)]));
    }
}

/// The cause, the words for it, and a node that would take the pod but for its state.
fn explain<'a>(
    dump: &'a Dump,
    pod: &Object,
    message: &str,
    active: bool,
) -> (Option<&'static str>, String, Option<&'a Object>) {
    let lower = message.to_ascii_lowercase();
    let nodes_short_of = |resource: &str| {
        lower
            .split_once(&format!(" insufficient {resource}"))
            .and_then(|(before, _)| before.rsplit(' ').next()?.parse::<u32>().ok())
    };
    let more_lack_memory = nodes_short_of("memory") > nodes_short_of("cpu");
    let stated = TESTS
        .iter()
        .find(|(phrases, cause, _)| contains_any(&lower, phrases) && !(*cause == "cpu" && more_lack_memory));
    let (cause, text) = stated.map_or(("", ""), |(_, cause, text)| (*cause, *text));
    let nodes: Vec<&Object> = dump
        .stated(kinds::NODE)
        .filter(|node| active && node.form >= Form::Described && dump.same_source(node.file, pod.file))
        .collect();
    if matches!(cause, "labels" | "cordon" | "taint" | "")
        && pod.form >= Form::Described
        && let Some(found) = compare(pod, &nodes, cause)
    {
        return found;
    }
    let selects = !pod.at("spec.nodeSelector").is_empty();
    let selected_is_tainted = pod
        .root()
        .each("spec.nodeSelector")
        .any(|label| lower.contains(&format!("taint {{{}: {}}}", label.key(), label.text()).to_ascii_lowercase()));
    let (cause, text) = match cause {
        "labels" if selected_is_tainted => {
            ("taint", "the nodes that it selects have a taint that it does not tolerate".into())
        }
        "labels" if selects && !pod.at("spec.affinity.nodeAffinity").exists() => {
            ("node-selector", format!("no usable node has {}", words::list(pod.at("spec.nodeSelector").pairs())))
        }
        "labels" => (if pod.form >= Form::Described && !selects { "node-affinity" } else { "" }, text.into()),
        "cpu" | "memory" => {
            let wanted = pod::request(pod.root(), cause);
            let largest = nodes
                .iter()
                .filter_map(|node| quantity::parse(node.at("status.allocatable").get(cause).text()))
                .reduce(f64::max);
            let asks =
                if wanted > 0.0 { format!(". It requests {}", quantity::format(cause, wanted)) } else { String::new() };
            let offers = largest.filter(|largest| *largest < wanted).map_or(String::new(), |largest| {
                format!(", and the largest node offers {}", quantity::format(cause, largest))
            });
            (cause, format!("{text}{asks}{offers}"))
        }
        _ => (cause, text.into()),
    };
    (Some(cause).filter(|cause| !cause.is_empty()), if text.is_empty() { text } else { format!(": {text}") }, None)
}

fn tolerates(pod: &Object, taint: Value) -> bool {
    let fits = |toleration: Value| {
        let same = |field: &str| toleration.text_at(field) == taint.text_at(field);
        let any = |field: &str| toleration.text_at(field).is_empty() || same(field);
        any("effect")
            && if toleration.text_at("operator") == "Exists" { any("key") } else { same("key") && same("value") }
    };
    taint.text_at("effect") == "PreferNoSchedule" || pod.root().each("spec.tolerations").any(fits)
}

/// Tells labels from taints and cordons by the nodes themselves, since the scheduler reports only one for each.
fn compare<'a>(
    pod: &Object,
    nodes: &[&'a Object],
    stated: &str,
) -> Option<(Option<&'static str>, String, Option<&'a Object>)> {
    let selector = Selector::from_map(pod.at("spec.nodeSelector"));
    let terms = pod.at("spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
    let meets = |node: &Object, term: Value| {
        let by_name = term.each("matchFields").all(|field| {
            field.each("values").any(|name| name.text() == &*node.name) == (field.text_at("operator") == "In")
        });
        by_name && Selector::from_fields(term).matches(node.at("metadata.labels"))
    };
    let selected: Vec<&Object> =
        nodes.iter().copied().filter(|node| selector.matches(node.at("metadata.labels"))).collect();
    let fitting: Vec<&Object> = selected
        .iter()
        .copied()
        .filter(|node| terms.is_empty() || terms.children().any(|term| meets(node, term)))
        .collect();
    if nodes.is_empty() || (fitting.is_empty() && !matches!(stated, "labels" | "")) {
        return None;
    }
    if selected.is_empty() {
        let values = |key: &'_ str| {
            nodes.iter().filter_map(|node| node.at("metadata.labels").get(key).non_empty()).collect::<Vec<_>>()
        };
        let meant = pod.root().each("spec.nodeSelector").find_map(|label| {
            Some(format!(" ({}={} exists)", label.key(), near_miss(label.text(), values(label.key()).into_iter())?))
        });
        return Some((
            Some("node-selector"),
            format!(": no node has {}{}", words::list(pod.at("spec.nodeSelector").pairs()), meant.unwrap_or_default()),
            None,
        ));
    }
    if fitting.is_empty() {
        let keys =
            terms.children().flat_map(|term| term.each("matchExpressions")).map(|expression| expression.text_at("key"));
        return Some((
            Some("node-affinity"),
            format!(": no node meets its node affinity on {}", words::list(keys)),
            None,
        ));
    }
    let barriers: Vec<(&Object, Value)> = fitting
        .iter()
        .filter_map(|node| Some((*node, node.root().each("spec.taints").find(|taint| !tolerates(pod, *taint))?)))
        .collect();
    // A node that the pod could never use says the least, and a taint that someone chose says the most.
    let telling = |(node, taint): &&(&Object, Value)| {
        (
            !taint.text_at("key").starts_with("node-role."),
            node.health.is_good(),
            !taint.text_at("key").starts_with("node.kubernetes.io/"),
        )
    };
    let (node, taint) = barriers.iter().max_by_key(telling).filter(|_| barriers.len() == fitting.len())?;
    Some(match taint.text_at("key") {
        "node.kubernetes.io/unschedulable" => {
            (Some("cordon"), format!(": {}, which could take it, is cordoned", node.name), None)
        }
        key => (
            Some("taint"),
            format!(
                ": {} could take it, but has the taint {key}:{}, which it does not tolerate",
                node.name,
                taint.text_at("effect")
            ),
            Some(*node).filter(|_| key.starts_with("node.kubernetes.io/")),
        ),
    })
}
