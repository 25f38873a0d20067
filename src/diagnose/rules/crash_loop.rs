use rustc_hash::FxHashMap;

use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "crash-loop",
    explanation: "A container keeps exiting and the kubelet restarts it, for another reason than its memory limit or a probe. The \
        cause is read from the runtime's message, or from the end of the container's log.",
    causes: &[
        ("init-container", "it is an init container, so the pod never starts"),
        ("start-error", "the runtime cannot start the process at all"),
        ("permission-denied", "it may not open a file or a port"),
        ("port-in-use", "its port is taken"),
        ("dependency-unreachable", "it cannot reach something that it needs"),
        ("login-refused", "something that it needs refuses its credentials"),
    ],
    symptom: false,
    check,
};

/// In lower case. The first that fits wins: a database's "access denied" is about a login and not about a file.
const IN_LOG: [(&[&str], &str, &str); 5] = [
    (
        &["exec format error", "command not found", "executable file not found"],
        "start-error",
        "its command cannot be run",
    ),
    (&["address already in use", "eaddrinuse", "address in use"], "port-in-use", "its port is taken"),
    (
        &[
            "authentication failed",
            "access denied for user",
            "login failed",
            "invalid password",
            "wrongpass",
            "noauth",
            "access_refused",
            "login was refused",
            "invalid credentials",
            "bad credentials",
            "unauthorized",
            "auth failed",
        ],
        "login-refused",
        "its credentials are refused",
    ),
    (
        &["permission denied", "operation not permitted", "read-only file system", "eacces", "accessdeniedexception"],
        "permission-denied",
        "it lacks a permission",
    ),
    (
        &[
            "connection refused",
            "econnrefused",
            "no such host",
            "enotfound",
            "could not connect",
            "cannot connect",
            "can't connect",
            "unable to connect",
            "failed to connect",
            "unknownhost",
            "name or service not known",
            "could not resolve",
            "could not translate host",
            "name resolution",
            "no route to host",
            "i/o timeout",
            "connection timed out",
            "host not found",
            "bad address",
            "unreachable",
        ],
        "dependency-unreachable",
        "it cannot reach something that it needs",
    ),
];

const START_REASONS: [&str; 3] = ["RunContainerError", "StartError", "ContainerCannotRun"];

fn is_start_error(sign: &Sign) -> bool {
    let phrases = [
        "OCI runtime",
        "failed to start container",
        "failed to create containerd task",
        "starting container process",
        "start container process",
        "executable file",
    ];
    sign.on_pod() && (sign.is(&START_REASONS) || (sign.is(&["Failed", "CreateContainerError"]) && sign.says(&phrases)))
}

fn check(case: &mut Case) {
    let dump = case.dump;
    let mut healthy = FxHashMap::default();
    let will_restart = |sign: &Sign| {
        sign.on_pod()
            && sign.reason == EXITED
            && !outcome::has_ended(sign.object)
            && restarts_on_failure(dump, sign.object)
    };
    for mut trouble in case.take(|sign| {
        sign.is_crash() || will_restart(sign) || (is_start_error(sign) && !outcome::has_ended(sign.object))
    }) {
        let (pod, mut container) = (trouble.object, trouble.container());
        case.absorb(&mut trouble, |sign| sign.is_probe_failure() || sign.is(&[UNREADY, "FailedPostStartHook"]));
        container.init |= pod.status.starts_with("Init:")
            || trouble.signs.iter().any(|sign| sign.event.is_some_and(|event| event.is_about_init_container()));
        let end = container.last_end();
        let start_error = trouble.latest().find(|sign| is_start_error(sign)).map(|sign| sign.message);
        let start_error =
            start_error.or(START_REASONS.contains(&end.text_at("reason")).then(|| end.text_at("message")));
        let excerpt = excerpt::of(dump, pod, &container).filter(|_| start_error.is_none());
        // Rust and Go say this of their own code.
        let ending = excerpt
            .as_ref()
            .map(|excerpt| excerpt.ending.replace("unreachable code", "").replace("panic: unreachable", ""));
        let in_log = ending.and_then(|ending| IN_LOG.iter().find(|(phrases, ..)| contains_any(&ending, phrases)));
        let cause = match () {
            () if container.init && !container.is_sidecar() => Some("init-container"),
            () if start_error.is_some()
                || (in_log.is_none() && matches!(end.get("exitCode").integer(), Some(126 | 127))) =>
            {
                Some("start-error")
            }
            () => in_log.map(|(_, cause, _)| *cause),
        };
        let restarts =
            Some(container.restarts().max(
                pod.summary.as_ref().filter(|_| !container.status.exists()).map_or(0, |summary| summary.restarts),
            ))
            .filter(|count| *count > 0);
        let facts = end
            .exists()
            .then(|| sign::ending(end))
            .into_iter()
            .chain(restarts.map(|count| words::count(count as usize, "restart")))
            .collect::<Vec<_>>();
        let facts = if facts.is_empty() { String::new() } else { format!(": {}", facts.join(", ")) };
        let (verb, why) = match start_error {
            Some(message) => (
                trouble.tense("cannot be started", "could not be started"),
                quoted(message.rsplit("container process").next().unwrap_or("").trim_start_matches([':', ' '])),
            ),
            None if !trouble.outcome.is_active() && excerpt.is_none() => ("crashed", String::new()),
            None => {
                let likely = in_log.map_or(String::new(), |(.., why)| format!(" Likely {why}."));
                (
                    if end.get("exitCode").integer() == Some(0) {
                        trouble.tense("keeps exiting", "exited")
                    } else {
                        trouble.tense("keeps crashing", "crashed")
                    },
                    excerpt::sentence(excerpt.as_ref()) + &likely,
                )
            }
        };
        let replicas: &mut Vec<&Object> = healthy.entry(dump.workload(pod).id).or_insert_with(|| {
            dump.pods_of(dump.workload(pod))
                .into_iter()
                .filter(|other| other.health == Health::Healthy)
                .take(20)
                .collect()
        });
        // A table shows a running pod's restarts, and not how its containers ended.
        let hedge =
            if pod.form == Form::Row && pod.health.is_good() && trouble.outcome.is_active() { "likely " } else { "" };
        let summary =
            format!("{} {hedge}{verb}{facts}.{why}{}", trouble.who(dump), changed_image(replicas, &container));
        let draft = Draft::new(trouble, summary)
            .cause(cause)
            .symptom(cause == Some("dependency-unreachable"))
            .evidence(excerpt.and_then(|excerpt| excerpt.evidence));
        case.report(draft.next([command::logs(pod, &container, true), command::describe(pod)]));
    }
}

fn restarts_on_failure(dump: &Dump, pod: &Object) -> bool {
    let has_restarted = pod.summary.as_ref().is_some_and(|summary| summary.restarts > 0);
    let long_lived = pod.owner().is_some_and(|owner| dump[owner].kind.is_workload() && !dump[owner].is(kinds::JOB));
    pod.at("spec.restartPolicy").non_empty().map_or(has_restarted || long_lived, |policy| policy != "Never")
}

/// Where healthy replicas run another image, the image is the first suspect.
fn changed_image(healthy: &[&Object], container: &Container) -> String {
    let others = healthy
        .iter()
        .flat_map(|other| Container::all(other.root()))
        .filter(|other| other.name == container.name)
        .map(|other| other.image());
    match others.collect::<Vec<_>>() {
        images if images.is_empty() || images.contains(&container.image()) => String::new(),
        images => format!(" It runs {}, while the healthy pods run {}.", container.image(), images[0]),
    }
}
