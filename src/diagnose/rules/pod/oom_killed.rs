use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "oom-killed",
    explanation: "The kernel killed a container for using too much memory, perhaps before its program could start. The \
        crash loop or the failed Job that follows is part of this finding.",
    causes: &[],
    role: Role::Root,
    claims: |sign| (sign.is_death_for_memory() || is_killed_at_start(sign)).then_some(Fit::Culprit),
    check,
};

/// The words of runc and crun, for a limit that does not even hold the runtime's own process.
fn is_killed_at_start(sign: &Sign) -> bool {
    sign.on_pod() && sign.says(&["container init was OOM-killed", "memory limit could be too low"])
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let killed = Container::all(trouble.object.root())
            .filter(|container| container.last_end().text_at("reason") == "OOMKilled");
        // One that is down is told first, and takes the signs that name no container.
        let first = killed.min_by_key(|container| container.status.at("state.running").exists());
        let unnamed = first.map_or(trouble.container().name, |container| container.name);
        let mut by_container = trouble.split_by(|sign| sign.container.unwrap_or(unnamed));
        by_container.sort_by_key(|(name, _)| *name != unnamed);
        drafts.extend(by_container.into_iter().map(|(_, trouble)| draft(case, trouble)));
    }
    drafts
}

fn draft<'a>(case: &Case<'a>, mut trouble: Trouble<'a>) -> Draft<'a> {
    let (dump, pod, container) = (case.dump, trouble.object, trouble.container());
    let at_start = trouble.has(is_killed_at_start);
    case.add_effects(&mut trouble, |sign| {
        let is_effect = sign.is_probe_failure() || sign.shows(Lapse::Unready) || sign.reason == "Killing";
        sign.concerns(&container) && (is_effect || (at_start && sign.is_death()))
    });
    let of_pod = pod.summary.as_ref().map_or(0, |summary| summary.restarts);
    let restarts = if container.status.exists() { container.restarts() } else { of_pod };
    let headline = format!(
        "{} was killed for running out of memory{}{}",
        trouble.who(dump),
        limit(pod, &container),
        wording::in_brackets(wording::restarts(restarts))
    );
    let job = pod.owner().map(|id| &dump[id]).filter(|owner| owner.is(kinds::JOB));
    let failed_job = job.and_then(|job| case.select(job, |sign| sign.reason == "BackoffLimitExceeded"));
    let reason = container.last_end().get("reason");
    let evidence = (reason.text() == "OOMKilled")
        .then(|| Evidence::field(pod, reason, "the container's last run ended in OOMKilled"));
    let run = if container.restarts() > 0 { Run::Previous } else { Run::Current };
    Draft::new(trouble, headline)
        .details(
            at_start.then_some("The limit is too low even to start it: a quantity may lack its unit, or say m for Mi"),
        )
        .victims(failed_job)
        .evidence(evidence)
        .next([command::logs(pod, &container, run).filter(|_| !at_start), command::describe(pod)])
}

fn limit(pod: &Object, container: &Container) -> String {
    let memory_limit = |spec: Value<'_>| spec.at("resources.limits.memory").non_empty().map(str::to_owned);
    if let Some(limit) = memory_limit(container.spec) {
        format!(" at its limit of {limit}")
    } else if let Some(limit) = memory_limit(pod.at("spec")) {
        format!(" at its pod's limit of {limit}")
    } else if container.spec.exists() && pod.form >= Form::Described {
        "; it has no limit, so likely the node itself ran short".into()
    } else {
        String::new()
    }
}
