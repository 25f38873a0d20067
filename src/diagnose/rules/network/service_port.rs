use itertools::Itertools;

use crate::diagnose::rules::prelude::*;
use crate::link::{PortFit, port_fit};

pub const RULE: Rule = Rule {
    name: "service-port",
    explanation: "A service's target port does not fit the pods that it selects. A number that no container declares \
        is legal, so it is no finding unless the pod declares another port that no service reaches.",
    causes: &[NUMBER, NAME, PROTOCOL],
    role: Role::Root,
    claims: no_signs,
    check,
};

const NUMBER: Cause = Cause::new("number", "no container declares the number");
const NAME: Cause = Cause::new("name", "no container has a port of that name, so the service has no endpoints for it");
const PROTOCOL: Cause = Cause::new("protocol", "the container declares the port with another protocol");

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for service in dump.stated(kinds::SERVICE) {
        let running = service.linked(Relation::Selects).map(|id| &dump[id]).filter(|pod| pod.health != Health::Done);
        // The pods of one owner have the same ports.
        let pods: Vec<&Object> = running.unique_by(|pod| pod.owner().unwrap_or(pod.id)).collect();
        let Some(pod) = pods.first().copied() else { continue };
        let fits_none = |port: &Value| pods.iter().all(|pod| !matches!(port_fit(*port, pod), PortFit::Declared(_)));
        let misfits: Vec<Value> = service.root().each("spec.ports").filter(fits_none).collect();
        if misfits.is_empty() {
            continue;
        }
        let pair = Pair { dump, service, pod, misfits: misfits.len(), unreached: unreached_ports(dump, pod) };
        for port in misfits {
            drafts.extend(
                pair.judge(port).map(|fault| pair.draft(port, fault).excused(case.operators.vouch_for(dump, service))),
            );
        }
    }
    drafts
}

fn declared_ports(pod: &Object) -> impl Iterator<Item = Value<'_>> {
    Container::all(pod.root()).flat_map(|container| container.spec.each("ports"))
}

/// The numbers that a pod declares, and to which no service sends anything. A port that is only probed is no such
/// port: many programs answer probes on one that serves nothing else.
fn unreached_ports(dump: &Dump, pod: &Object) -> Vec<i64> {
    let mut numbers: Vec<i64> = declared_ports(pod).filter_map(|port| port.get("containerPort").integer()).collect();
    for port in pod.linked_from(Relation::Selects).flat_map(|service| dump[service].root().each("spec.ports")) {
        if let PortFit::Declared(reached) = port_fit(port, pod) {
            numbers.retain(|number| *number != reached);
        }
    }
    numbers.into_iter().sorted().dedup().collect()
}

/// Whether a pod's arguments, environment or probes mention the port, which shows that it knows of it.
fn mentions(pod: &Object, number: i64) -> bool {
    let fields = Container::all(pod.root()).flat_map(|container| container.spec.children());
    let mut values = fields.filter(|field| field.key() != "resources").flat_map(Value::descendants);
    values.any(|value| {
        let mut numbers = value.text().split(|letter: char| !letter.is_ascii_digit());
        !value.key().ends_with("Seconds") && numbers.any(|digits| digits.parse() == Ok(number))
    })
}

/// A service with ports that fit none of its pods, and one of those pods.
struct Pair<'a> {
    dump: &'a Dump,
    service: &'a Object,
    pod: &'a Object,
    misfits: usize,
    unreached: Vec<i64>,
}

struct Fault {
    cause: Cause,
    severity: Severity,
    /// The end of the headline.
    why: String,
}

impl<'a> Pair<'a> {
    fn has_one_port(&self) -> bool {
        self.service.root().each("spec.ports").nth(1).is_none()
    }

    fn judge(&self, port: Value) -> Option<Fault> {
        match port_fit(port, self.pod) {
            PortFit::UnknownName => {
                let names = words::list(declared_ports(self.pod).filter_map(|port| port.get("name").non_empty()));
                let why = match names.as_str() {
                    "" => "but its pods have no named port".into(),
                    names => format!("but its pods name their ports {names}"),
                };
                Some(self.wrong_name(why))
            }
            PortFit::Unknown if self.lacks_endpoints_for(port) => {
                Some(self.wrong_name("which its pods likely lack: they are ready, yet it has no endpoints".into()))
            }
            PortFit::OtherProtocol(_) => {
                let why = format!("as {}, but its pods declare that port with another protocol", pod::protocol(port));
                Some(Fault { cause: PROTOCOL, severity: Severity::Warning, why })
            }
            PortFit::Undeclared(number) => self.undeclared(number),
            PortFit::Unknown | PortFit::Declared(_) => None,
        }
    }

    /// Ready pods that are not among the endpoints show a wrong name even where the form prints no port names.
    fn lacks_endpoints_for(&self, port: Value) -> bool {
        let target = port.get("targetPort");
        let is_name = target.non_empty().is_some() && target.integer().is_none();
        let is_unlisted = self.dump.backends(self.service).is_some_and(|backends| backends.ready == 0);
        is_name && self.has_one_port() && self.pod.health == Health::Healthy && is_unlisted
    }

    fn wrong_name(&self, why: String) -> Fault {
        let severity = if self.has_one_port() {
            Severity::Critical
        } else if self.unreached.is_empty() {
            // Beside ports that work, this is mostly a chart's default, such as one for metrics that are off.
            Severity::Info
        } else {
            Severity::Warning
        };
        Fault { cause: NAME, severity, why }
    }

    fn undeclared(&self, number: i64) -> Option<Fault> {
        if mentions(self.pod, number) || self.service.at("spec.clusterIP").text() == "None" {
            return None;
        }
        // Where several ports are undeclared, the pod simply does not declare its ports.
        if self.misfits > 1 || self.unreached.is_empty() {
            return None;
        }
        let why = format!(
            "which is likely wrong: its pods serve on {}",
            words::list(self.unreached.iter().map(i64::to_string))
        );
        Some(Fault { cause: NUMBER, severity: Severity::Warning, why })
    }

    fn draft(&self, port: Value, fault: Fault) -> Draft<'a> {
        let (service, target) = (self.service, port.get("targetPort"));
        let headline = format!(
            "{} sends port {} to the target port {}, {}",
            service.title(),
            port.text_at("port"),
            target.text(),
            fault.why
        );
        let declared = declared_ports(self.pod).next().map(|port| port.get("containerPort"));
        let evidence = [
            Evidence::field(service, target, format!("the target port is {}", target.text())),
            Evidence::field(self.pod, declared.unwrap_or(self.pod.at("spec.containers")), "its ports"),
        ];
        Draft::new(Trouble::seen(service), headline)
            .cause(fault.cause)
            .severity(fault.severity)
            .evidence(evidence)
            .next([command::describe(service)])
    }
}
