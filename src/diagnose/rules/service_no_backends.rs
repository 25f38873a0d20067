use super::prelude::*;
use crate::diagnose::templates::Templates;

pub const RULE: Rule = Rule {
    name: "service-no-backends",
    explanation: "A service has no ready pod behind it, and no other finding says why. Pods that are merely not in the dump are no \
        evidence; the service's own endpoints are.",
    causes: &[
        ("not-ready", "it has pods, but none is ready"),
        ("scaled-to-zero", "the workload that it selects has no replicas"),
    ],
    symptom: true,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let templates = Templates::new(dump);
    for service in dump
        .stated(kinds::SERVICE)
        .filter(|service| !service.at("spec.selector").is_empty() && service.at("spec.type").text() != "ExternalName")
    {
        let (pods, backends) = (dump.selected(service), dump.backends(service));
        let serving = backends.is_some_and(|backends| backends.ready > 0)
            || pods.iter().flatten().any(|pod| matches!(pod.health, Health::Healthy | Health::Unknown));
        if serving || case.is_explained(service) || service.at("spec.publishNotReadyAddresses").is_true() {
            continue;
        }
        let workload = templates.behind(service);
        if workload.is_some_and(|workload| case.blame(service, workload)) {
            continue;
        }
        let unready = pods
            .iter()
            .flatten()
            .filter(|pod| pod.health.is_bad())
            .count()
            .max(backends.map_or(0, |backends| backends.unready));
        let (cause, severity, why) = match workload {
            Some(workload) if workload.status == "Scaled to 0" && workload.is(kinds::DAEMON_SET) => {
                (None, Severity::Info, format!("{} runs on no node", workload.title()))
            }
            Some(workload) if workload.status == "Scaled to 0" => {
                (Some("scaled-to-zero"), Severity::Warning, format!("{} is scaled to zero", workload.title()))
            }
            _ if unready > 0 => {
                (Some("not-ready"), Severity::Warning, format!("none of its {} is ready", words::count(unready, "pod")))
            }
            _ if backends.is_some() && pods.is_none() => (
                None,
                Severity::Warning,
                "it has no endpoints. The dump lacks the pods' labels, which would tell why".into(),
            ),
            _ => continue,
        };
        let summary = format!("{} reaches no pod: {why}.", service.title());
        let witnesses = workload.into_iter().chain(service.linked(Relation::HasEndpoints).map(|id| &dump[id]).take(1));
        let evidence = witnesses.filter_map(|object| Evidence::of_object(dump, object, "eplicas", "nothing is ready"));
        case.report(
            Draft::new(Trouble::seen(service), summary)
                .cause(cause)
                .severity(severity)
                .evidence(evidence)
                .next([command::describe(service)]),
        );
    }
}
