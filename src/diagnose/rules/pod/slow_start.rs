use crate::diagnose::rules::prelude::*;
use crate::link::StartupStep;

pub const RULE: Rule = Rule {
    name: "slow-start",
    explanation: "One step of a pod's start took over a minute with no Warning to explain it, or a pod has been \
        starting for over two minutes and still is.",
    causes: &[IMAGE_PULL, SCHEDULING, NETWORK, MOUNT],
    role: Role::Symptom,
    claims: |sign| sign.shows(Lapse::NotStarted).then_some(Fit::Broad),
    check,
};

const IMAGE_PULL: Cause = Cause::new("image-pull", "pulling the image");
const SCHEDULING: Cause = Cause::new("scheduling", "waiting for a node");
const NETWORK: Cause = Cause::new("network", "setting up the sandbox and its network");
const MOUNT: Cause = Cause::new("mount", "attaching and mounting volumes");

const SLOW_STEP: Time = MINUTE;
const SLOW_START: Time = 2 * MINUTE;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts: Vec<Draft> = case.troubles().filter_map(|trouble| still_starting(case, trouble)).collect();
    // Without events, only the status can time a start, and it cannot tell a slow pull from a slow network.
    for pod in dump.all(kinds::POD).filter(|pod| !pod.events.is_empty() && !pod.health.is_bad()) {
        drafts.extend(started_slowly(dump, pod));
    }
    drafts
}

fn still_starting<'a>(case: &Case<'a>, trouble: Trouble<'a>) -> Option<Draft<'a>> {
    let (dump, pod) = (case.dump, trouble.object);
    let pulling = dump.events_of(pod).next_back().filter(|event| event.reason() == "Pulling");
    let waited =
        pulling.and_then(|event| outcome::ago(dump, event)).or(dump.age(pod)).filter(|waited| *waited >= SLOW_START)?;
    let init =
        Container::all(pod.root()).find(|container| container.init && container.status.at("state.running").exists());
    let (cause, why) = match (pulling, init) {
        (Some(event), _) => (Some(IMAGE_PULL), format!(", pulling {}", event.image().unwrap_or("its image"))),
        (_, Some(init)) => (None, format!(": the init container {} has not finished", init.name)),
        _ if pod.status == "SchedulingGated" => (Some(SCHEDULING), ", held by a scheduling gate".into()),
        _ => (None, ", and the dump does not tell why".into()),
    };
    let draft =
        Draft::new(trouble, format!("{} has been in {} for {}{why}", pod.title(), pod.status, time::age(waited)))
            .cause(cause)
            .severity(Severity::Warning)
            .evidence(pulling.map(Evidence::event))
            .caused_by([pod])
            .caused_by(case.failing_dependencies(pod));
    let draft = if cause.is_none() && init.is_none() { draft.vague() } else { draft };
    Some(draft.next([init.and_then(|init| command::logs(pod, &init, Run::Current)), command::describe(pod)]))
}

fn started_slowly<'a>(dump: &'a Dump, pod: &'a Object) -> Option<Draft<'a>> {
    if was_soon_ready(pod) {
        return None;
    }
    let mut spans = dump.startup(pod);
    spans.retain(|span| span.length - span.slack > SLOW_STEP);
    let unexplained = spans.into_iter().filter_map(|span| Some((span, unexplained_step(dump, pod, span.step)?)));
    let (span, (cause, purpose)) = unexplained.max_by_key(|(span, _)| span.length)?;
    let started = dump.events_of(pod).find(|event| event.reason() == "Started");
    let proof = if pod.health.is_good() { Some(Proof::Status(pod)) } else { started.map(Proof::Event) };
    let trouble = Trouble::seen(pod).with_outcome(proof.map_or(Outcome::Harmless, Outcome::Recovered));
    let draft = Draft::new(trouble, format!("{} took {} {purpose}", pod.title(), time::duration(span.length)));
    Some(draft.cause(cause).since(Some(Moment::exact(span.start))).evidence(span.event.map(Evidence::event)))
}

/// Settles nearly every pod without timing its steps. A static pod's mirror may be created long after it started.
fn was_soon_ready(pod: &Object) -> bool {
    let ready = pod.root().condition("Ready");
    let times = pod.at("metadata.creationTimestamp").time().zip(ready.get("lastTransitionTime").time());
    let is_soon = times.is_some_and(|(created, ready)| (0..=SLOW_STEP).contains(&(ready - created)));
    is_soon && ready.get("status").is_true() && !pod.is_static_pod()
}

/// The cause and the words for a step, unless a warning may account for its length.
fn unexplained_step(dump: &Dump, pod: &Object, step: StartupStep) -> Option<(Cause, &'static str)> {
    match step {
        StartupStep::Pull => Some((IMAGE_PULL, "to pull its image")),
        _ if dump.events_of(pod).any(|event| event.warning) => None,
        StartupStep::Scheduling => Some((SCHEDULING, "to be scheduled")),
        StartupStep::Network if dump.events_of(pod).any(|event| event.reason() == "Scheduled") => {
            Some((NETWORK, "to get its sandbox and network"))
        }
        StartupStep::Mounts => Some((MOUNT, "to get its volumes")),
        _ => None,
    }
}
