use crate::diagnose::labels::{Templates, selecting_services};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "service-no-backends",
    explanation: "A service has no ready pod behind it, and no other finding says why. Pods that are merely not in the \
        dump are no evidence; the service's own endpoints are.",
    causes: &[NOT_READY, SCALED_TO_ZERO],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

const NOT_READY: Cause = Cause::new("not-ready", "it has pods, but none is ready");
const SCALED_TO_ZERO: Cause = Cause::new("scaled-to-zero", "the workload that it selects has no replicas");

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let templates = Templates::new(case.dump);
    let mut drafts = Vec::new();
    for service in selecting_services(case.dump) {
        if let Some(draft) = of_service(case.dump, service, &templates) {
            drafts.push(draft.excused(case.operators.vouch_for(case.dump, service)));
        }
    }
    drafts
}

fn of_service<'a>(dump: &'a Dump, service: &'a Object, templates: &Templates<'a>) -> Option<Draft<'a>> {
    let (pods, backends) = (dump.selected(service), dump.backends(service));
    let is_served = backends.is_some_and(|backends| backends.ready > 0)
        || pods.iter().flatten().any(|pod| matches!(pod.health, Health::Healthy | Health::Unknown));
    if is_served || service.at("spec.publishNotReadyAddresses").is_true() {
        return None;
    }
    let workload = templates.behind(service);
    let unready_pods = pods.iter().flatten().filter(|pod| pod.health.is_bad()).count();
    let unready = unready_pods.max(backends.map_or(0, |backends| backends.unready));
    let draft = |why: &str| Draft::new(Trouble::seen(service), format!("{} reaches no pod: {why}", service.title()));
    let draft = match workload {
        Some(workload) if workload.health == Health::Done && workload.is(kinds::DAEMON_SET) => {
            draft(&format!("{} runs on no node", workload.mention())).severity(Severity::Info)
        }
        Some(workload) if workload.at("spec.replicas").integer() == Some(0) => {
            draft(&format!("{} is scaled to zero", workload.mention())).cause(SCALED_TO_ZERO)
        }
        _ if unready == 1 => draft("its only pod is not ready").cause(NOT_READY),
        _ if unready > 0 => draft(&format!("none of its {} is ready", words::count(unready, "pod"))).cause(NOT_READY),
        Some(workload) if workload.health == Health::Broken => draft(&format!("{} has none ready", workload.mention())),
        _ if backends.is_some() && pods.is_none() => {
            draft("it has no endpoints").details(["The dump lacks the pods' labels, which would tell why"])
        }
        _ => return None,
    };
    let replicas = workload.map(|workload| Evidence::field(workload, workload.at("spec.replicas"), "nothing is ready"));
    let endpoints = service.linked(Relation::HasEndpoints).next().map(|id| {
        let endpoints = &dump[id];
        Evidence::field(endpoints, endpoints.at("subsets").or(endpoints.at("endpoints")), "nothing is ready")
    });
    let draft = draft.evidence(replicas).evidence(endpoints).caused_by([service]).caused_by(workload);
    Some(draft.next([command::describe(service)]))
}
