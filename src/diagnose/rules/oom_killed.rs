use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "oom-killed",
    explanation: "The kernel killed a container for using too much memory. The crash loop or the failed Job that follows is part of \
        this finding.",
    causes: &[],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let is_death = |sign: &Sign| sign.is_crash() || sign.is(&[EXITED, "OOMKilled"]) && sign.on_pod();
    for pod in case.having(is_death) {
        let container =
            Container::all(pod.root()).find(|container| container.last_end().text_at("reason") == "OOMKilled");
        if container.is_none() && !pod.status.ends_with("OOMKilled") {
            continue;
        }
        let container = container.unwrap_or_default();
        let own = |sign: &Sign| sign.container.is_none_or(|name| container.name.is_empty() || name == container.name);
        let Some(mut trouble) = case.take_from(pod, |sign| own(sign) && is_death(sign)) else { continue };
        case.absorb(&mut trouble, |sign| own(sign) && (sign.is_probe_failure() || sign.is(&[UNREADY, "Killing"])));
        let job = pod
            .owner()
            .map(|id| &dump[id])
            .filter(|owner| owner.is("Job"))
            .and_then(|job| case.take_from(job, |sign| sign.reason == "BackoffLimitExceeded"));
        let limit = match container.spec.at("resources.limits.memory").some() {
            Some(limit) => format!(" at its limit of {limit}"),
            None if container.spec.exists() => "; it has no limit, so the node itself ran short".into(),
            None => String::new(),
        };
        let restarts = pod
            .summary
            .as_ref()
            .filter(|summary| summary.restarts > 0)
            .map_or(String::new(), |summary| format!(" ({})", words::count(summary.restarts as usize, "restart")));
        let summary = format!("{} was killed for running out of memory{limit}{restarts}.", trouble.who(dump));
        let evidence = Evidence::of_object(dump, pod, "OOMKilled", "the container's last run ended in OOMKilled");
        let next = [command::logs(pod, &container, container.restarts() > 0), command::describe(pod)];
        case.report(Draft::new(trouble, summary).with(job).evidence(evidence).next(next));
    }
}
