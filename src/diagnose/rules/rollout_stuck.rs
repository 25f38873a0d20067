use super::prelude::*;
use crate::diagnose::templates::LASTING;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "rollout-stuck",
    explanation: "A workload is past its progress deadline or short of pods, and no other rule can say why, mostly because its pods \
        are not in the dump. Where one can, the rollout is part of that finding.",
    causes: &[],
    symptom: true,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    for workload in LASTING.into_iter().flat_map(|kind| dump.stated(kind)).filter(|workload| workload.health.is_bad()) {
        let progress = workload.root().condition("Progressing");
        let overdue = progress.get("status").is_false();
        let pods = dump.pods_of(workload);
        // A table names no owners, so pods that look like this workload's may be what is explained.
        let lookalike = || {
            dump.stated(kinds::POD).any(|pod| {
                pod.namespace == workload.namespace
                    && pod.owner().is_none()
                    && pod::name_stem(&pod.name).trim_end_matches(|it: char| it.is_ascii_digit() || it == '-')
                        == &*workload.name
                    && case.is_explained(pod)
            })
        };
        if case.is_explained(workload) || (pods.is_empty() && dump.objects.len() < 50_000 && lookalike()) {
            continue;
        }
        let (ready, wanted) = health::replicas(workload.kind.id(), workload.root()).unwrap_or_default();
        let mut trouble = Trouble::seen(workload);
        case.absorb(&mut trouble, |sign| sign.reason == "FailedCreate");
        let moving = progress.text_at("reason") == "ReplicaSetUpdated"
            || dump.age(workload).is_some_and(|age| age < 5 * MINUTE)
            || pods.iter().any(|pod| pod.health == Health::Degraded);
        let state = if overdue { "is past its progress deadline, with" } else { "has" };
        let why = if trouble.message().is_empty() && pods.is_empty() {
            " Its pods are not in the dump, and will tell why.".into()
        } else {
            quoted(trouble.message())
        };
        let summary = format!(
            "{} {state} {ready} of {} ready.{why}",
            workload.title(),
            words::count(wanted.max(0) as usize, "pod")
        );
        let evidence = Evidence::of_object(
            dump,
            workload,
            if overdue { progress.text_at("reason") } else { "eplicas" },
            &format!("{ready} of {wanted} ready"),
        );
        let next = [command::describe(workload), command::kubectl(&workload.namespace, "get pods,events -o yaml", &[])];
        case.report(
            Draft::new(trouble, summary)
                .severity((moving && !overdue).then_some(Severity::Info))
                .evidence(evidence)
                .next(next),
        );
    }
}
