use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "container-failed",
    explanation: "A container ended with an error and is not being restarted, whether or not any Warning says so. It is recovered \
        where a later attempt succeeded.",
    causes: CAUSES,
    symptom: false,
    check,
};

pub const CAUSES: &[(&str, &str)] =
    &[("backoff-limit", "its Job used up its attempts"), ("deadline", "it ran past `activeDeadlineSeconds`")];

/// `ended with exit code 2 after 54 s. Its log says: …`.
pub fn how_it_died(dump: &Dump, trouble: &Trouble) -> (String, Option<Evidence>) {
    let container = trouble.container();
    let end = container.last_end();
    let ran = end
        .get("finishedAt")
        .time()
        .zip(end.get("startedAt").time())
        .map_or(String::new(), |(ended, started)| format!(" after {}", time::duration((ended - started).max(0))));
    let how = match trouble.object.status.as_str() {
        _ if end.exists() => format!("ended with {}{ran}.", sign::ending(end)),
        "" => "failed.".into(),
        status => format!("has the status {status}."),
    };
    let excerpt = excerpt::of(dump, trouble.object, &container);
    (how + &excerpt::sentence(excerpt.as_ref()), excerpt.and_then(|excerpt| excerpt.evidence))
}

fn check(case: &mut Case) {
    let dump = case.dump;
    // Whatever else a pod's own status gives as its reason for having failed belongs here too.
    let has_failed = |sign: &Sign| {
        sign.is(&[EXITED, "DeadlineExceeded"])
            || (sign.event.is_none() && sign.object.health == Health::Broken && !sign.is(&[UNREADY, STARTING]))
    };
    for mut trouble in case.take(|sign| sign.on_pod() && has_failed(sign)) {
        case.absorb(&mut trouble, |sign| sign.is_probe_failure());
        let (pod, container) = (trouble.object, trouble.container());
        let late = trouble.signs.iter().any(|sign| sign.reason == "DeadlineExceeded");
        let (how, evidence) =
            if late { ("was stopped at its deadline.".into(), None) } else { how_it_died(dump, &trouble) };
        let program = container
            .spec
            .get("command")
            .first()
            .or(container.spec.get("args").first())
            .non_empty()
            .filter(|word| !word.contains([' ', '=']) && !word.starts_with('-') && !word.ends_with("sh"));
        let summary =
            format!("{}{} {how}", trouble.who(dump), program.map_or(String::new(), |program| format!(" ({program})")));
        case.report(
            Draft::new(trouble, summary)
                .cause(late.then_some("deadline"))
                .evidence(evidence)
                .next([command::logs(pod, &container, false), command::describe(pod)]),
        );
    }
}
