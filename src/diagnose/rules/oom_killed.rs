use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "oom-killed",
    explanation: "The kernel killed a container for using too much memory. The crash loop or the failed Job that follows is part of \
        this finding.",
    causes: &[],
    symptom: false,
    check,
};

fn is_death(sign: &Sign) -> bool {
    sign.is_crash() || sign.is(&[EXITED, "OOMKilled"]) && sign.on_pod()
}

fn check(case: &mut Case) {
    for pod in case.having(is_death) {
        let mut killed: Vec<Container> = Container::all(pod.root())
            .filter(|container| container.last_end().text_at("reason") == "OOMKilled")
            .collect();
        // One that is down goes first, and takes the signs that name no container.
        killed.sort_by_cached_key(|container| container.status.at("state.running").exists());
        killed.extend((killed.is_empty() && pod.status.ends_with("OOMKilled")).then(Container::default));
        killed.into_iter().for_each(|container| report(case, pod, container));
    }
}

fn report<'a>(case: &mut Case<'a>, pod: &'a Object, container: Container) {
    let dump = case.dump;
    let own = |sign: &Sign| sign.container.is_none_or(|name| container.name.is_empty() || name == container.name);
    let Some(mut trouble) = case.take_from(pod, |sign| own(sign) && is_death(sign)) else { return };
    case.absorb(&mut trouble, |sign| own(sign) && (sign.is_probe_failure() || sign.is(&[UNREADY, "Killing"])));
    let job = pod
        .owner()
        .map(|id| &dump[id])
        .filter(|owner| owner.is(kinds::JOB))
        .and_then(|job| case.take_from(job, |sign| sign.reason == "BackoffLimitExceeded"));
    let limit = match [container.spec, pod.at("spec")].map(|spec| spec.at("resources.limits.memory").non_empty()) {
        [Some(limit), _] => format!(" at its limit of {limit}"),
        [_, Some(limit)] => format!(" at its pod's limit of {limit}"),
        _ if container.spec.exists() => "; it has no limit, so likely the node itself ran short".into(),
        _ => String::new(),
    };
    let of_pod = pod.summary.as_ref().map_or(0, |summary| summary.restarts);
    let restarts = match if container.status.exists() { container.restarts() } else { of_pod } {
        ..=0 => String::new(),
        count => format!(" ({})", words::count(count as usize, "restart")),
    };
    let summary = format!("{} was killed for running out of memory{limit}{restarts}.", trouble.who(dump));
    let evidence = Evidence::of_object(dump, pod, "OOMKilled", "the container's last run ended in OOMKilled");
    let next = [command::logs(pod, &container, container.restarts() > 0), command::describe(pod)];
    case.report(Draft::new(trouble, summary).with(job).evidence(evidence).next(next));
}
