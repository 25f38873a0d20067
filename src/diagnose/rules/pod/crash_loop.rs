use rustc_hash::FxHashMap;

use super::last_words::{self, *};
use crate::diagnose::change::revisions;
use crate::diagnose::excerpt::Excerpt;
use crate::diagnose::rules::prelude::*;
use crate::diagnose::signs::acts_as_sidecar;
use crate::link::ObjectId;

pub const RULE: Rule = Rule {
    name: "crash-loop",
    explanation: "A container keeps exiting and the kubelet restarts it, for another reason than its memory limit or a \
        probe. The cause is read from the runtime's message, or from the innermost cause at the end of the container's log.",
    causes: &[
        INIT_CONTAINER,
        START_ERROR,
        PERMISSION_DENIED,
        PORT_IN_USE,
        DEPENDENCY_UNREACHABLE,
        LOGIN_REFUSED,
        DNS,
        TLS,
        WRONG_PLATFORM,
        MISSING_FILE,
        PANIC,
    ],
    role: Role::Root,
    claims,
    check,
};

const INIT_CONTAINER: Cause = Cause::new("init-container", "it is an init container, so the pod never starts");

const START_REASONS: [&str; 3] = ["RunContainerError", "StartError", "ContainerCannotRun"];

/// The words of containerd, CRI-O, Docker and runc.
const START_FAILURES: [&str; 6] = [
    "OCI runtime",
    "failed to start container",
    "failed to create containerd task",
    "starting container process",
    "start container process",
    "executable file",
];

/// A shell's exit codes for a command that it cannot run or find.
const CANNOT_RUN: [i64; 2] = [126, 127];

fn is_start_error(sign: &Sign) -> bool {
    sign.is(&START_REASONS) || (sign.is(&["Failed", "CreateContainerError"]) && sign.says(&START_FAILURES))
}

fn claims(sign: &Sign) -> Option<Fit> {
    if sign.is_crash() {
        return Some(Fit::Reason);
    }
    if !sign.on_pod() || outcome::has_ended(sign.object) {
        return None;
    }
    if is_start_error(sign) {
        return Some(Fit::Message);
    }
    (sign.shows(Lapse::Exited) && restarts_on_failure(sign.dump, sign.object)).then_some(Fit::Reason)
}

fn restarts_on_failure(dump: &Dump, pod: &Object) -> bool {
    if let Some(policy) = pod.at("spec.restartPolicy").non_empty() {
        return policy != "Never";
    }
    let has_restarted = pod.summary.as_ref().is_some_and(|summary| summary.restarts > 0);
    has_restarted || pod.owner().is_some_and(|owner| dump[owner].kind.is_workload() && !dump[owner].is(kinds::JOB))
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut images = HealthyImages::default();
    let mut drafts = Vec::new();
    for mut trouble in case.troubles() {
        let (pod, container) = (trouble.object, trouble.container());
        case.add_effects(&mut trouble, |sign| sign.shows(Lapse::Unready) || sign.reason == "FailedPostStartHook");
        let draft = match start_error(&trouble, &container) {
            Some(message) => cannot_start(dump, trouble, message),
            None => crashes(case, trouble),
        };
        let next = [command::logs(pod, &container, Run::Previous), command::describe(pod)];
        drafts.push(draft.details(images.difference(dump, pod, &container)).next(next));
    }
    drafts
}

/// That it is an init container outweighs any other cause.
fn cause(trouble: &Trouble, otherwise: Option<Cause>) -> Option<Cause> {
    let (pod, container) = (trouble.object, trouble.container());
    let is_init = container.init
        || pod.status.starts_with("Init:")
        || trouble.has(|sign| sign.event.is_some_and(|event| event.is_about_init_container()));
    if is_init && !acts_as_sidecar(pod, &container) { Some(INIT_CONTAINER) } else { otherwise }
}

fn start_error<'a>(trouble: &Trouble<'a>, container: &Container<'a>) -> Option<&'a str> {
    let end = container.last_end();
    let in_status = START_REASONS.contains(&end.text_at("reason")).then(|| end.text_at("message"));
    trouble.latest().find(|sign| is_start_error(sign)).map(|sign| sign.message).or(in_status)
}

/// `Container cart of Deployment shop/cart keeps crashing: exit code 1, 7 restarts`.
fn headline(dump: &Dump, trouble: &Trouble, verb: &str) -> String {
    let (pod, container) = (trouble.object, trouble.container());
    let of_pod = pod.summary.as_ref().map_or(0, |summary| summary.restarts);
    let restarts = if container.status.exists() { container.restarts() } else { of_pod };
    let end = container.last_end();
    let facts: Vec<String> =
        end.exists().then(|| wording::exit(end)).into_iter().chain(wording::restarts(restarts)).collect();
    // A table shows a running pod's restarts, and not how its containers ended.
    let is_deduced = pod.form == Form::Row && pod.health.is_good() && trouble.is_active();
    let headline = format!("{} {}{verb}", trouble.who(dump), Certainty::stated_if(!is_deduced).hedge());
    if facts.is_empty() { headline } else { format!("{headline}: {}", facts.join(", ")) }
}

fn cannot_start<'a>(dump: &Dump, trouble: Trouble<'a>, message: &str) -> Draft<'a> {
    let headline = headline(dump, &trouble, trouble.tense("cannot be started", "could not be started"));
    let innermost = message.rsplit("container process").next().unwrap_or("").trim_start_matches([':', ' ']);
    let wrong_platform = last_words::read_exactly(message).filter(|reading| reading.cause == WRONG_PLATFORM);
    let cause = cause(&trouble, Some(wrong_platform.map_or(START_ERROR, |reading| reading.cause)));
    Draft::new(trouble, headline)
        .details(quoted(innermost))
        .details(wrong_platform.map(|reading| format!("Likely {}", reading.likely)))
        .cause(cause)
}

fn crashes<'a>(case: &Case<'a>, trouble: Trouble<'a>) -> Draft<'a> {
    let (dump, pod, container) = (case.dump, trouble.object, trouble.container());
    let exit_code = container.last_end().get("exitCode").integer();
    let excerpt = Excerpt::of(dump, trouble.object, &container);
    let verb = if exit_code == Some(0) {
        trouble.tense("keeps exiting", "exited")
    } else {
        trouble.tense("keeps crashing", "crashed")
    };
    let headline = headline(dump, &trouble, verb);
    // Nobody needs to be sent for the log of a crash that is over.
    let quote = (trouble.is_active() || excerpt.is_some()).then(|| Excerpt::sentence(excerpt.as_ref()));
    let known = excerpt.as_ref().and_then(last_words::read);
    let by_exit_code = exit_code.is_some_and(|code| CANNOT_RUN.contains(&code)).then_some(START_ERROR);
    let cause = cause(&trouble, known.map(|words| words.cause).or(by_exit_code));
    let draft = Draft::new(trouble, headline)
        .details(quote)
        .details(known.map(|words| format!("Likely {}", words.likely)))
        .cause(cause)
        .evidence(excerpt.and_then(|excerpt| excerpt.evidence));
    match known.map(|reading| reading.cause) {
        Some(DEPENDENCY_UNREACHABLE | DNS) if cause == Some(INIT_CONTAINER) => {
            draft.caused_by(case.failing_dependencies(pod))
        }
        Some(DEPENDENCY_UNREACHABLE | DNS) => draft.symptom().caused_by(case.failing_dependencies(pod)),
        _ => draft,
    }
}

/// For each workload and container name, the images of its healthy pods.
#[derive(Default)]
struct HealthyImages<'a>(FxHashMap<(ObjectId, &'a str), Vec<&'a str>>);

impl<'a> HealthyImages<'a> {
    /// Where healthy replicas run another image, the image is the first suspect.
    fn difference(&mut self, dump: &'a Dump, pod: &'a Object, container: &Container<'a>) -> Option<String> {
        let workload = dump.workload(pod);
        let images = self.0.entry((workload.id, container.name)).or_insert_with(|| {
            // Revisions tell what changed, and more exactly.
            if revisions(dump, workload).iter().filter(|revision| revision.template.exists()).count() > 1 {
                return Vec::new();
            }
            let healthy =
                dump.pods_of(workload).into_iter().filter(|other| other.health == Health::Healthy && !other.former);
            let twins =
                healthy.flat_map(|other| Container::all(other.root())).filter(|other| other.name == container.name);
            let mut images: Vec<&str> = twins.map(|twin| twin.image()).collect();
            images.sort_unstable();
            images.dedup();
            images
        });
        let healthy = images.first().filter(|_| !images.contains(&container.image()))?;
        Some(format!("It runs {}, while the healthy pods run {healthy}", container.image()))
    }
}
