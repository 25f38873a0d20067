use super::prelude::*;
use crate::link::StartupStep;

pub const RULE: Rule = Rule {
    name: "slow-start",
    explanation: "One step of a pod's start took over a minute with no Warning to explain it, or a pod has been starting for over two \
        minutes and still is.",
    causes: &[
        ("image-pull", "pulling the image"),
        ("scheduling", "waiting for a node"),
        ("network", "setting up the sandbox and its network"),
        ("mount", "attaching and mounting volumes"),
    ],
    symptom: true,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    for trouble in case.take(|sign| sign.reason == STARTING) {
        let pod = trouble.object;
        let pulling = dump.events_of(pod).next_back().filter(|event| event.reason() == "Pulling");
        let Some(waited) = pulling
            .and_then(|event| outcome::ago(dump, event))
            .or(dump.age(pod))
            .filter(|waited| *waited >= 2 * MINUTE && !case.is_explained(pod))
        else {
            continue;
        };
        let running = Container::all(pod.root())
            .find(|container| container.init && container.status.at("state.running").exists());
        let (cause, what) = match (pulling, running) {
            (Some(event), _) => (Some("image-pull"), format!(", pulling {}", event.image().unwrap_or("its image"))),
            (_, Some(init)) => (None, format!(": the init container {} has not finished", init.name)),
            _ if pod.status == "SchedulingGated" => (Some("scheduling"), ", held by a scheduling gate".into()),
            _ => (None, ", and the dump does not tell why".into()),
        };
        let summary = format!("{} has been in {} for {}{what}.", pod.title(), pod.status, time::age(waited));
        let next = [running.and_then(|init| command::logs(pod, &init, false)), command::describe(pod)];
        case.report(
            Draft::new(trouble, summary)
                .cause(cause)
                .severity(Severity::Warning)
                .evidence(pulling.map(|event| Evidence::of_event(dump, event)))
                .next(next),
        );
    }
    // Without events, only the status can time a start, and it cannot tell a slow pull from a slow network.
    for pod in dump.all(kinds::POD).filter(|pod| !pod.events.is_empty() && !pod.health.is_bad()) {
        let warned = dump.events_of(pod).any(|event| event.warning);
        let cause = |step: StartupStep| match step {
            StartupStep::Pull => Some(("image-pull", "to pull its image")),
            StartupStep::Scheduling if !warned => Some(("scheduling", "to be scheduled")),
            StartupStep::Network if !warned && dump.events_of(pod).any(|event| event.reason() == "Scheduled") => {
                Some(("network", "to get its sandbox and network"))
            }
            StartupStep::Mounts if !warned => Some(("mount", "to get its volumes")),
            _ => None,
        };
        let slow = dump
            .startup(pod)
            .into_iter()
            .filter(|phase| phase.length - phase.slack > MINUTE)
            .filter_map(|phase| Some((phase, cause(phase.step)?)));
        let Some((phase, (cause, what))) = slow.max_by_key(|(phase, _)| phase.length) else { continue };
        let started = dump.events_of(pod).find(|event| event.reason() == "Started");
        let proof = if pod.health.is_good() { Some(Proof::Status(pod)) } else { started.map(Proof::Event) };
        let summary = format!("{} took {} {what}.", pod.title(), time::duration(phase.length));
        let trouble = Trouble { outcome: proof.map_or(Outcome::Harmless, Outcome::Recovered), ..Trouble::seen(pod) };
        case.report(
            Draft::new(trouble, summary)
                .cause(cause)
                .evidence(phase.event.map(|event| Evidence::of_event(dump, event))),
        );
    }
}
