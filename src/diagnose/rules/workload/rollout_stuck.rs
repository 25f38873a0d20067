use rustc_hash::FxHashMap;

use crate::diagnose::labels::LASTING_WORKLOADS;
use crate::diagnose::logs::{ContainerLog, statement};
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "rollout-stuck",
    explanation: "A workload is past its progress deadline or short of pods, and no other rule can say why, mostly \
        because its pods are not in the dump. Where one can, the rollout is part of that finding. A StatefulSet whose \
        pod waits for members that OrderedReady does not create is a fault of its own.",
    causes: &[ORDERED_READY],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

const ORDERED_READY: Cause = Cause::new("ordered-ready", "a StatefulSet makes no next pod until this one is ready");

/// In lower case, how clustered servers say that they wait for one another.
const WAITING_FOR_PEERS: [&str; 9] =
    ["quorum", "peer", "member", "elect", "leader", "voter", "master not discovered", "other nodes", "seed"];

/// Only so many of a log's last records tell what it waits for.
const LAST_RECORDS: usize = 5;

/// A workload younger than this is still coming up.
const FIRST_MINUTES: Time = 5 * MINUTE;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let namesakes = troubled_pods_without_owner(dump);
    let mut drafts = Vec::new();
    for workload in LASTING_WORKLOADS.into_iter().flat_map(|kind| dump.stated(kind)) {
        let holding = holding_pod(dump, workload);
        if workload.health.is_bad() || holding.is_some() {
            let pods = namesakes.get(&(&*workload.namespace, &*workload.name)).into_iter().flatten().copied();
            let draft = match holding {
                Some(pod) => ordered(case, workload, pod),
                None => draft(case, workload),
            };
            drafts.push(draft.caused_by([workload]).caused_by(pods));
        }
    }
    drafts
}

/// By namespace, and by the workload that their names suggest. A table names no owners.
fn troubled_pods_without_owner(dump: &Dump) -> FxHashMap<(&str, &str), Vec<&Object>> {
    let mut pods = FxHashMap::<_, Vec<_>>::default();
    for pod in dump.stated(kinds::POD).filter(|pod| pod.owner().is_none() && pod.form < Form::Described) {
        let stem = pod::name_stem(&pod.name).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '-');
        pods.entry((&*pod.namespace, stem)).or_default().push(pod);
    }
    pods
}

/// The pod of a StatefulSet that is not ready, and so keeps the next ones from being made. `describe` does not print
/// the policy, but only OrderedReady stops at such a pod.
fn holding_pod<'a>(dump: &'a Dump, set: &'a Object) -> Option<&'a Object> {
    let count = |path| set.at(path).integer();
    let is_short = count("status.replicas").zip(count("spec.replicas")).is_some_and(|(made, wanted)| made < wanted);
    if !set.is(kinds::STATEFUL_SET) || !is_short || set.at("spec.podManagementPolicy").text() == "Parallel" {
        return None;
    }
    let is_unready = |pod: &&Object| !pod.former && pod.health.is_bad() && !pod::is_deleted(pod.root());
    dump.pods_of(set).into_iter().find(is_unready).filter(|pod| dump.age(pod).is_none_or(|age| age >= FIRST_MINUTES))
}

fn ordered<'a>(case: &Case<'a>, set: &'a Object, pod: &'a Object) -> Draft<'a> {
    let (made, wanted) = (set.at("status.replicas").text(), set.at("spec.replicas").text());
    let order = format!("OrderedReady creates no further pod until {} is ready", pod.name);
    let policy = set.at("spec.podManagementPolicy").or(set.at("status.replicas"));
    let draft = Draft::new(Trouble::seen(set), format!("{} has {made} of its {wanted} pods: {order}", set.title()))
        .cause(ORDERED_READY)
        .evidence([Evidence::field(set, policy, format!("it has made {made} of {wanted} pods"))])
        .told_as_effect(Some(order))
        .next([command::describe(pod)]);
    // Unless the pod waits for the others, its own fault is the finding.
    let only_waits = |sign: &Sign| sign.shows(Lapse::Unready) || sign.says(&["Readiness probe"]);
    let is_running = case.signs(pod).iter().all(|sign| only_waits(sign) || !sign.outcome.is_active());
    let Some((said, evidence)) = wait_for_peers(case.dump, pod).filter(|_| is_running) else { return draft };
    let said = words::shorten(&said, wording::QUOTE_CHARACTERS);
    draft
        .details([format!("That pod likely waits for those very members, as its log says: “{said}”")])
        .details(["With the podManagementPolicy Parallel, they would start together"])
        .evidence([evidence])
        .victims([case.symptoms(pod)])
}

fn wait_for_peers(dump: &Dump, pod: &Object) -> Option<(String, Evidence)> {
    for log in ContainerLog::all(dump, pod).into_iter().filter(|log| !log.attached.previous) {
        for record in log.latest_records().take(LAST_RECORDS) {
            let said = statement(record);
            if contains_any(&said.to_lowercase().replace("by peer", "").replace("select", ""), &WAITING_FOR_PEERS) {
                return Some((said, log.evidence(record)));
            }
        }
    }
    None
}

fn draft<'a>(case: &Case<'a>, workload: &'a Object) -> Draft<'a> {
    let dump = case.dump;
    let progress = workload.root().condition("Progressing");
    let is_overdue = progress.get("status").is_false();
    let mut pods = dump.pods_of(workload);
    pods.retain(|pod| !pod.former);
    let (ready, wanted) = health::replicas(workload.kind.id(), workload.root()).unwrap_or_default();
    let mut trouble = Trouble::seen(workload);
    case.add_effects(&mut trouble, |sign| sign.reason == "FailedCreate" && sign.message.is_empty());
    let is_moving = progress.text_at("reason") == "ReplicaSetUpdated"
        || dump.age(workload).is_some_and(|age| age < FIRST_MINUTES)
        || pods.iter().any(|pod| pod.health == Health::Degraded);
    let verb = if is_overdue { "is past its progress deadline, with" } else { "has" };
    // A fragment may hold the conditions without the counts.
    let lack = if is_overdue { "is past its progress deadline" } else { "is not available" };
    let (headline, remark) = if wanted == 0 && workload.form == Form::Fragment {
        (format!("{} {lack}", workload.title()), format!("it {lack}"))
    } else {
        let pods = words::count(wanted.max(0) as usize, "pod");
        (format!("{} {verb} {ready} of {pods} ready", workload.title()), format!("{ready} of {wanted} ready"))
    };
    let evidence = match workload.at("status.readyReplicas").or(workload.at("status.numberReady")) {
        _ if is_overdue => Evidence::field(workload, progress.get("reason"), remark),
        count => Evidence::field(workload, count.or(workload.at("spec.replicas")), remark),
    };
    let serving = pods.iter().filter(|pod| pod.health == Health::Healthy).count();
    let as_effect = (is_overdue && serving > 0).then(|| {
        let verb = if serving == 1 { "serves" } else { "serve" };
        format!("The rollout is stuck on this; {} still {verb}", words::count(serving, "pod"))
    });
    let refusal = case.signs(workload).iter().rfind(|sign| sign.reason == "FailedCreate" && sign.outcome.is_active());
    let no_pods = pods.is_empty().then(|| "Its pods are not in the dump, and will tell why".to_owned());
    Draft::new(trouble, headline)
        .details(refusal.and_then(|sign| quoted(sign.message)).or(no_pods))
        .severity((is_moving && !is_overdue).then_some(Severity::Info))
        .evidence([evidence])
        .told_as_effect(as_effect)
        .next([
            command::describe(workload),
            command::listing(
                kinds::POD,
                workload,
                command::kubectl(&workload.namespace, "get pods,events -o yaml", &[]),
            ),
        ])
}
