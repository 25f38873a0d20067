use super::prelude::*;
use crate::link::{PortFit, port_fit};

pub const RULE: Rule = Rule {
    name: "service-port",
    explanation: "A service's target port does not fit the pods that it selects. A number that no container declares is legal, so it is \
        `info` unless the pod serves or is probed on another port that no service reaches.",
    causes: &[
        ("number", "no container declares the number"),
        ("name", "no container has a port of that name, so the service has no endpoints for it"),
        ("protocol", "the container declares the port with another protocol"),
    ],
    symptom: false,
    check,
};

/// The port numbers that a pod declares or is probed on.
fn served(pod: &Object) -> Vec<i64> {
    let numbers = Container::all(pod.root()).flat_map(|container| {
        let probes = ["readinessProbe", "livenessProbe", "startupProbe"]
            .into_iter()
            .flat_map(move |probe| container.spec.get(probe).children());
        container
            .spec
            .each("ports")
            .map(|port| port.get("containerPort"))
            .chain(probes.map(|action| action.get("port")))
            .filter_map(Value::integer)
    });
    let mut numbers: Vec<i64> = numbers.collect();
    numbers.sort();
    numbers.dedup();
    numbers
}

/// Whether a pod's arguments, environment or probes mention the port, which shows that it knows of it.
fn mentions(pod: &Object, number: i64) -> bool {
    let texts = Container::all(pod.root()).flat_map(|container| {
        container.spec.children().filter(|field| field.key() != "resources").flat_map(Value::descendants)
    });
    texts
        .filter(|value| !value.key().ends_with("Seconds"))
        .any(|value| value.text().split(|it: char| !it.is_ascii_digit()).any(|digits| digits.parse() == Ok(number)))
}

fn check(case: &mut Case) {
    let dump = case.dump;
    for service in dump.stated(kinds::SERVICE) {
        let pods: Vec<&Object> = service
            .linked(Relation::Selects)
            .map(|id| &dump[id])
            .filter(|pod| pod.health != Health::Done)
            .take(50)
            .collect();
        let Some(pod) = pods.first() else { continue };
        // Ready pods that are not among the endpoints show a wrong name even where the form prints no port names.
        let unlisted =
            pod.health == Health::Healthy && dump.backends(service).is_some_and(|backends| backends.ready == 0);
        let reached = |number: &i64| {
            let services = pod.linked_from(Relation::Selects).flat_map(|id| dump[id].root().each("spec.ports"));
            services.take(200).any(|port| port_fit(port, pod) == PortFit::Declared(*number))
        };
        let misfits = service
            .root()
            .each("spec.ports")
            .take(200)
            .filter(|port| pods.iter().all(|pod| !matches!(port_fit(*port, pod), PortFit::Declared(_))));
        // Where several ports are undeclared, the pod simply does not declare its ports.
        let only_misfit = misfits.clone().count() == 1;
        for port in misfits {
            let (target, ports) = (port.text_at("targetPort"), served(pod));
            let names = Container::all(pod.root())
                .flat_map(|container| container.spec.each("ports"))
                .filter_map(|port| port.get("name").non_empty())
                .collect::<Vec<_>>();
            let only_port = service.root().each("spec.ports").count() == 1;
            let (cause, severity, why) = match port_fit(port, pod) {
                PortFit::UnknownName if names.is_empty() => {
                    ("name", Severity::Warning, "but its pods have no named port".into())
                }
                PortFit::UnknownName => {
                    ("name", Severity::Warning, format!("but its pods name their ports {}", words::list(names)))
                }
                PortFit::Unknown
                    if unlisted && only_port && !target.is_empty() && port.get("targetPort").integer().is_none() =>
                {
                    (
                        "name",
                        Severity::Warning,
                        "which its pods likely lack: they are ready, yet it has no endpoints".into(),
                    )
                }
                PortFit::OtherProtocol(_) => (
                    "protocol",
                    Severity::Warning,
                    format!("as {}, but its pods declare that port with another protocol", pod::protocol(port)),
                ),
                PortFit::Undeclared(number)
                    if mentions(pod, number) || service.at("spec.clusterIP").text() == "None" =>
                {
                    continue;
                }
                PortFit::Undeclared(_) if only_misfit && !ports.iter().all(reached) => (
                    "number",
                    Severity::Warning,
                    format!(
                        "which is likely wrong: its pods serve on {}",
                        words::list(ports.iter().map(i64::to_string))
                    ),
                ),
                PortFit::Undeclared(_) => (
                    "number",
                    Severity::Info,
                    "which no container declares. That is legal, and works if the process listens there".into(),
                ),
                _ => continue,
            };
            let severity = match (cause, only_port) {
                ("name", true) => Severity::Critical,
                // A service with other ports that do work is mostly a chart's default, such as one for metrics that are off.
                ("name", false) if ports.iter().all(reached) => Severity::Info,
                _ => severity,
            };
            let summary =
                format!("{} sends port {} to the target port {target}, {why}.", service.title(), port.text_at("port"));
            let evidence = [
                Evidence::of_object(dump, service, "argetPort", &format!("the target port is {target}")),
                Evidence::of_object(dump, pod, "ort", "its ports"),
            ];
            case.report(
                Draft::new(Trouble::seen(service), summary)
                    .cause(cause)
                    .severity(severity)
                    .evidence(evidence.into_iter().flatten())
                    .next([command::describe(service)]),
            );
        }
    }
}
