use super::prelude::*;
use crate::model::time::Age;

pub const RULE: Rule = Rule {
    name: "stuck-terminating",
    explanation: "An object is still there more than two minutes after it should have been deleted, or only a finalizer still \
        holds a pod. A table does not tell how long a pod has been terminating, so from a table alone this is `info`.",
    causes: &[],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let leaving =
        |object: &&Object| (object.status == "Terminating" || pod::is_deleted(object.root())) && !object.former;
    for object in dump.objects.iter().filter(leaving) {
        let due = object.at("metadata.deletionTimestamp").time().map(|at| dump.ago(Moment::exact(at), object.file));
        let overdue = due.or(Age::parse(object.printed("terminating").text()).map(|age| age.least));
        let finalizers: Vec<&str> = object.root().each("metadata.finalizers").map(Value::text).collect();
        let stopped = object.is(kinds::POD)
            && Container::all(object.root()).all(|container| container.status.at("state.terminated").exists());
        let held = stopped && finalizers.iter().any(|name| !name.contains("job-tracking"));
        if case.is_explained(object) || (overdue.is_some_and(|span| span < 2 * MINUTE) && !held) {
            continue;
        }
        let users: Vec<&str> = object
            .linked_from(Relation::Uses)
            .map(|id| &dump[id])
            .filter(|user| user.is(kinds::POD) && object.is(kinds::PERSISTENT_VOLUME_CLAIM))
            .map(|user| &*user.name)
            .collect();
        let remaining = object
            .root()
            .each("status.conditions")
            .find(|condition| object.is(kinds::NAMESPACE) && condition.get("status").is_true());
        let why = match () {
            () if !users.is_empty() => format!(" It is still used by {}.", words::list(users)),
            () if !finalizers.is_empty() => format!(" Nothing has removed the finalizer {}.", words::list(&finalizers)),
            () if remaining.is_some() => quoted(remaining.unwrap_or_default().text_at("message")),
            () if object.form.is_complete() => String::new(),
            () => " This form does not show finalizers, which are the usual cause.".into(),
        };
        let span = overdue
            .filter(|span| *span >= MINUTE)
            .map_or("is terminating".into(), |span| format!("has been terminating for {}", time::age(span)));
        let mut trouble = Trouble::seen(object);
        case.absorb(&mut trouble, |sign| {
            sign.is(&["FailedKillPod", "FailedPreStopHook", "ExceededGracePeriod"]) || sign.is_probe_failure()
        });
        let summary = format!("{} {span}.{why}{}", object.title(), quoted(trouble.message()));
        let evidence = Evidence::of_object(
            dump,
            object,
            finalizers.first().unwrap_or(&"Terminating"),
            "it is marked for deletion",
        );
        let severity = if overdue.is_some() { Severity::Warning } else { Severity::Info };
        case.report(
            Draft::new(trouble, summary)
                .subject(object)
                .severity(severity)
                .evidence(evidence)
                .next([command::get(object)]),
        );
    }
}
