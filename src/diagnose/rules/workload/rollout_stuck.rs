use rustc_hash::FxHashMap;

use crate::diagnose::labels::LASTING_WORKLOADS;
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "rollout-stuck",
    explanation: "A workload is past its progress deadline or short of pods, and no other rule can say why, mostly \
        because its pods are not in the dump. Where one can, the rollout is part of that finding.",
    causes: &[],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

/// A workload younger than this is still coming up.
const FIRST_MINUTES: Time = 5 * MINUTE;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let namesakes = troubled_pods_without_owner(dump);
    let mut drafts = Vec::new();
    for workload in LASTING_WORKLOADS.into_iter().flat_map(|kind| dump.stated(kind)) {
        if workload.health.is_bad() {
            let pods = namesakes.get(&(&*workload.namespace, &*workload.name)).into_iter().flatten().copied();
            drafts.push(draft(case, workload).caused_by([workload]).caused_by(pods));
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
    let headline =
        format!("{} {verb} {ready} of {} ready", workload.title(), words::count(wanted.max(0) as usize, "pod"));
    let remark = format!("{ready} of {wanted} ready");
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
        .next([command::describe(workload), command::kubectl(&workload.namespace, "get pods,events -o yaml", &[])])
}
