use crate::diagnose::rules::prelude::*;
use crate::link::{LostNode, lost_nodes};
use crate::model::sentence::Sentence;

pub const RULE: Rule = Rule {
    name: "node-not-ready",
    explanation: "A node's Ready condition is not true, or events or cluster operators say so. Its pods may still print Running, because \
        nothing updates them. They, their workloads and the services left empty are all part of this one finding.",
    causes: &[KUBELET, RUNTIME, NETWORK],
    role: Role::Root,
    claims: |sign| sign.is(&["NodeNotReady", "NodeLost"]).then_some(Fit::Reason),
    check,
};

const KUBELET: Cause = Cause::new("kubelet", "the kubelet stopped posting the node's status");
const RUNTIME: Cause = Cause::new("runtime", "the container runtime is down or does not answer");
const NETWORK: Cause = Cause::new("network", "the network plugin is not ready");

/// The kubelet's words in the Ready condition (pkg/kubelet/runtime.go), in lower case.
const KUBELET_WORDS: [(&[&str], Cause, &str); 2] = [
    (
        &["runtime is down", "pleg", "runtime status check", "runtime not ready"],
        RUNTIME,
        "its container runtime is not healthy",
    ),
    (&["network", "cni"], NETWORK, "its network plugin is not ready"),
];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts: Vec<Draft> = dump.all(kinds::NODE).filter_map(|node| of_node(case, node)).collect();
    for trouble in case.troubles().filter(|trouble| !trouble.object.is(kinds::NODE) && trouble.object.node().is_none())
    {
        let headline = format!("The node of {} {} not ready", trouble.object.mention(), trouble.tense("is", "was"));
        let scope = format!("unnamed node {}", dump.cluster_of(trouble.object.file));
        let draft = Draft::new(trouble, headline).details(["The dump does not name that node"]);
        drafts.push(draft.scope(scope).next([command::kubectl("", "get nodes -o wide", &[])]));
    }
    drafts
}

fn of_node<'a>(case: &Case<'a>, node: &'a Object) -> Option<Draft<'a>> {
    let dump = case.dump;
    let pods: Vec<&Object> = node.linked_from(Relation::RunsOn).map(|id| &dump[id]).collect();
    let own = case.trouble(node);
    let mut lost: Vec<Trouble> = pods.iter().filter_map(|pod| case.trouble(pod)).collect();
    let blame = blame(dump, node);
    let outcome = if blame.is_some() { Outcome::Active } else { outcome(node, &pods, own.as_ref().or(lost.first()))? };
    if !outcome.is_active() {
        lost.retain(Trouble::has_events);
        if lost.is_empty() && own.is_none() {
            return None;
        }
    }
    let blames_plugin = kubelet_words(node).is_some_and(|(_, cause, _)| *cause == NETWORK);
    let plugins: Vec<&Object> = case.providers.network_plugins(Some(node.id)).filter(|_| blames_plugin).collect();
    let mut trouble = own.unwrap_or(Trouble::seen(node)).with_outcome(outcome);
    if outcome.is_active() {
        case.add_effects(&mut trouble, |_| true);
        for pod in
            pods.into_iter().filter(|pod| should_run(dump, pod) && plugins.iter().all(|plugin| plugin.id != pod.id))
        {
            lost.push(case.select(pod, follows_from_lost_node).unwrap_or(Trouble::seen(pod)));
        }
    }
    let next = [
        command::describe(node),
        command::kubectl("", "get pods -A -o wide --field-selector spec.nodeName={}", &[&node.name]),
    ];
    let victims = lost.into_iter().map(|pod| pod.with_outcome(outcome));
    let draft = match blame {
        Some((operator, lost)) => draft_by_operator(trouble, operator, &lost),
        None => draft(trouble),
    };
    Some(draft.victims(victims).severity(Severity::Critical).caused_by(plugins).next(next))
}

/// What an operator says of a node whose own status the dump lacks.
fn blame<'a>(dump: &'a Dump, node: &Object) -> Option<(&'a Object, LostNode<'a>)> {
    let mut operators = node.linked_from(Relation::Blames).map(|id| &dump[id]).filter(|_| node.is_inferred());
    operators
        .find_map(|operator| Some((operator, lost_nodes(operator).into_iter().find(|lost| *lost.name == *node.name)?)))
}

fn draft_by_operator<'a>(trouble: Trouble<'a>, operator: &Object, lost: &LostNode) -> Draft<'a> {
    let mut headline = Sentence::from(format!("{} is not ready", trouble.object.title()));
    if let Some(since) = lost.since {
        headline = headline.text(" since ").time(since);
    }
    let message = lost.message.to_ascii_lowercase();
    let known = KUBELET_WORDS.iter().find(|(phrases, ..)| contains_any(&message, phrases));
    let silence = (lost.reason == "NodeStatusUnknown").then_some((KUBELET, "its kubelet stopped posting its status"));
    let known = silence.or(known.map(|(_, cause, why)| (*cause, *why)));
    if let Some((_, why)) = known {
        headline = headline.text(format!(": {why}"));
    }
    Draft::new(trouble, headline)
        .details([format!("{} says so, and the dump has no record of the node", operator.title())])
        .details(quoted(lost.message).filter(|_| silence.is_none()))
        .cause(known.map(|(cause, _)| cause))
        .since(lost.since.map(Moment::exact))
        .evidence([Evidence::field(
            operator,
            lost.condition.get("message"),
            format!("node {} is not ready", lost.name),
        )])
}

/// `None` where nothing says that the node was ever lost.
fn outcome<'a>(node: &'a Object, pods: &[&'a Object], first: Option<&Trouble<'a>>) -> Option<Outcome<'a>> {
    if node.health == Health::Broken && !node.former {
        return Some(Outcome::Active);
    }
    let outcome = first?.outcome;
    let is_back = (node.health != Health::Unknown && !node.former)
        || pods.iter().any(|pod| pod.health == Health::Healthy && pod.form > Form::Row && !pod.former);
    if !outcome.is_active() || !is_back {
        return Some(outcome);
    }
    let witness = pods.iter().copied().find(|pod| node.is_inferred() && pod.health.is_good());
    Some(Outcome::Recovered(Proof::Status(witness.unwrap_or(node))))
}

fn should_run(dump: &Dump, pod: &Object) -> bool {
    pod.is(kinds::POD) && pod.health != Health::Done && !outcome::has_ended(pod) && !pod.former && !dump.is_absent(pod)
}

fn follows_from_lost_node(sign: &Sign) -> bool {
    sign.is_probe_failure()
        || sign.shows(Lapse::Unready)
        || sign.shows(Lapse::NotStarted)
        || sign.shows(Lapse::GateClosed)
        || sign.is(&["NetworkNotReady", "FailedCreatePodSandBox", "FailedKillPod", "Unknown"])
}

fn kubelet_words(node: &Object) -> Option<&'static (&'static [&'static str], Cause, &'static str)> {
    let message = node.root().condition("Ready").text_at("message").to_ascii_lowercase();
    KUBELET_WORDS.iter().find(|(phrases, ..)| contains_any(&message, phrases))
}

fn draft(trouble: Trouble) -> Draft {
    let node = trouble.object;
    let is_only_logged = node.printed("deduced").is_true() && node.records.len() == 1;
    let is_deduced = (node.is_inferred() || is_only_logged) && trouble.signs.is_empty();
    let verb = trouble.tense(if is_deduced { "is likely" } else { "is" }, "was");
    let mut headline = Sentence::from(format!("{} {verb} not ready", node.title()));
    if !trouble.is_active() {
        return Draft::new(trouble, headline);
    }
    let ready = node.root().condition("Ready");
    let since = ready.get("lastTransitionTime").time();
    if let Some(since) = since {
        headline = headline.text(" since ").time(since);
    }
    let (status, message) = (ready.text_at("status"), ready.text_at("message"));
    let draft = match kubelet_words(node) {
        _ if status == "Unknown" => {
            Draft::new(trouble, headline.text(": its kubelet stopped posting its status")).cause(KUBELET)
        }
        Some((_, cause, why)) => {
            Draft::new(trouble, headline.text(format!(": {why}"))).cause(*cause).details(quoted(message))
        }
        None => Draft::new(trouble, headline).details(quoted(message)),
    };
    let evidence = Evidence::field(node, ready.get("status"), format!("Ready is {status}"));
    draft.since(since.map(Moment::exact)).evidence((node.health == Health::Broken).then_some(evidence))
}
