//! The steps by which traffic reaches a service's pods, and which of them is broken. A step is red or amber only where
//! the diagnosis sees harm, and one that the dump does not show is never called broken.

use itertools::Itertools;

use super::map::routes;
use crate::kinds::columns::{self, Cell};
use crate::kinds::pod;
use crate::link::{Object, ObjectId, PortFit, Relation, port_fit};
use crate::model::health::Health;
use crate::model::tree::Value;
use crate::model::words;
use crate::query::{Analysis, Item};

/// The rules that judge a port which is legal and likely wrong, and an address that is overdue.
const PORT_RULE: &str = "service-port";
const BALANCER_RULE: &str = "load-balancer-pending";

#[derive(Default)]
pub struct Step {
    pub name: String,
    /// Its hosts, its name in the service, or its pods.
    pub detail: String,
    /// What is wrong, in a few words. Empty where the name says it, or nothing is.
    pub fault: String,
    /// `None` where it is only stated, and neither well nor broken.
    pub health: Option<Health>,
    pub object: Option<ObjectId>,
}

impl Step {
    fn new(name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { name: name.into(), detail: detail.into(), ..Self::default() }
    }

    fn with(self, health: Health) -> Self {
        Self { health: Some(health), ..self }
    }

    fn failing(self, fault: impl Into<String>, health: Health) -> Self {
        Self { fault: fault.into(), ..self.with(health) }
    }

    pub fn in_words(&self) -> String {
        let detail = if self.detail.is_empty() { String::new() } else { format!(" ({})", self.detail) };
        let fault = if self.fault.is_empty() { String::new() } else { format!(": {}", self.fault) };
        format!("{}{detail}{fault}", self.name)
    }
}

/// How bad a flaw in an object is: as bad as the object is doing, and a mere remark where that is well.
fn harm(analysis: &Analysis, object: &Object) -> Health {
    Some(analysis.health(object)).filter(|health| health.is_bad()).unwrap_or_default()
}

fn is_faulted_by(analysis: &Analysis, service: &Object, rule: &str) -> bool {
    analysis.finding_of(Item::Object(service.id)).is_some_and(|found| found.is_fault() && found.rule_name() == rule)
}

/// Of the service itself and of all its steps.
pub fn worst_health(analysis: &Analysis, service: &Object) -> Health {
    let steps =
        entrances(analysis, service).into_iter().chain(ports(analysis, service)).chain(endpoints(analysis, service));
    steps.filter_map(|step| step.health).filter(|health| health.is_bad()).fold(harm(analysis, service), Health::max)
}

/// The routes that lead to a service, and its load balancer.
pub fn entrances(analysis: &Analysis, service: &Object) -> Vec<Step> {
    let routes = service.linked_from(Relation::RoutesTo).unique().map(|id| &analysis.dump[id]);
    let steps = routes.filter(|route| !route.former).map(|route| route_step(analysis, route, service));
    steps.chain(balancer(analysis, service)).collect()
}

fn route_step(analysis: &Analysis, route: &Object, service: &Object) -> Step {
    let root = route.root();
    let of_rules = root.each("spec.rules").map(|rule| rule.get("host"));
    let hosts = [root.at("spec.host")].into_iter().chain(of_rules).chain(root.each("spec.hostnames"));
    let hosts = words::list(hosts.filter_map(Value::non_empty).unique());
    let step = Step { object: Some(route.id), ..Step::new(format!("{} {}", route.kind.name, route.name), hosts) };
    let backends = route.kind.backends(root);
    let mut wanted = backends.iter().filter(|backend| backend.service == &*service.name).map(|backend| backend.port);
    if let Some(port) = wanted.find(|port| routes::lacks_port(route, service, *port)) {
        return step.failing(format!("no port {}", port.text()), harm(analysis, route));
    }
    // A route whose service is missing says so too, and that is the next step's fault.
    if route.health.is_bad() && !service.is_inferred() {
        return step.failing(&route.status, harm(analysis, route));
    }
    step
}

fn balancer(analysis: &Analysis, service: &Object) -> Option<Step> {
    if service.at("spec.type").text() != "LoadBalancer" {
        return None;
    }
    Some(match columns::external_addresses(&analysis.kubectl_subject(Item::Object(service.id))) {
        _ if is_faulted_by(analysis, service, BALANCER_RULE) => {
            Step::new("no address", "its load balancer has none").with(harm(analysis, service))
        }
        Cell::Text(addresses) => Step::new(addresses, "load balancer"),
        _ => Step::new("load balancer", "no address is known").with(Health::Unknown),
    })
}

/// `80/TCP → 8080`.
pub fn port_text(port: Value) -> String {
    let own = format!("{}/{}", port.text_at("port"), pod::protocol(port));
    match port.get("targetPort").non_empty() {
        Some(target) => format!("{own} → {target}"),
        None => own,
    }
}

/// Without what goes without saying: `80 → 8080`, `53/UDP`.
fn short_port_text(port: Value) -> String {
    let number = port.text_at("port");
    let mut text = match pod::protocol(port) {
        "TCP" => number.to_owned(),
        protocol => format!("{number}/{protocol}"),
    };
    if let Some(target) = port.get("targetPort").non_empty().filter(|target| *target != number) {
        text += &format!(" → {target}");
    }
    text
}

pub fn ports(analysis: &Analysis, service: &Object) -> Vec<Step> {
    let dump = &analysis.dump;
    if service.is_inferred() {
        return Vec::from_iter(missing_service(analysis, service));
    }
    let running = service.linked(Relation::Selects).map(|id| &dump[id]).filter(|pod| pod.health != Health::Done);
    // The pods of one owner have the same ports.
    let pods: Vec<&Object> = running.unique_by(|pod| pod.owner().unwrap_or(pod.id)).collect();
    let is_faulted = is_faulted_by(analysis, service, PORT_RULE);
    let health = if is_faulted { harm(analysis, service) } else { Health::Unknown };
    let step = |port: Value| {
        let step = Step::new(short_port_text(port), port.text_at("name"));
        let fits: Vec<PortFit> = pods.iter().map(|pod| port_fit(port, pod)).collect();
        match fits.first() {
            _ if fits.iter().any(|fit| matches!(fit, PortFit::Declared(_))) => step,
            Some(PortFit::UnknownName) => step.failing("no such port", health),
            Some(PortFit::OtherProtocol(_)) => step.failing("other protocol", health),
            Some(PortFit::Undeclared(_) | PortFit::Unknown) if is_faulted => step.failing("likely wrong", health),
            _ => step,
        }
    };
    service.root().each("spec.ports").map(step).collect()
}

fn missing_service(analysis: &Analysis, service: &Object) -> Option<Step> {
    let dump = &analysis.dump;
    let routes = service.linked_from(Relation::RoutesTo).map(|id| &dump[id]);
    let at_fault = routes.filter(|route| analysis.health(route).is_bad());
    let unreaching = at_fault.filter(|route| routes::unreached_services(dump, route).contains(&service.id));
    let health = unreaching.map(|route| harm(analysis, route)).max()?;
    Some(Step::new("no such service", "a route names it, and it is missing").with(health))
}

/// `None` where the path has ended before, or is of the past.
pub fn endpoints(analysis: &Analysis, service: &Object) -> Option<Step> {
    let dump = &analysis.dump;
    let unseen = |why: &str| Step::new("not in this dump", why).with(Health::Unknown);
    if service.former {
        return None;
    }
    if service.is_inferred() {
        return Some(match missing_service(analysis, service) {
            Some(_) => Step::new("no endpoints", "").with(Health::Unknown),
            None => unseen("something names the service, and the dump holds no record of it"),
        });
    }
    if let Some(host) = service.at("spec.externalName").non_empty() {
        return Some(Step::new(host, "an external name"));
    }
    let has_selector = !service.at("spec.selector").is_empty();
    Some(match (dump.selected(service), dump.backends(service)) {
        (Some(pods), _) if has_selector => of_pods(analysis, service, &pods),
        (_, Some(backends)) => {
            let step = Step::new(words::count(backends.ready, "endpoint"), format!("{} not ready", backends.unready));
            step.with(if backends.ready > 0 { Health::Healthy } else { harm(analysis, service) })
        }
        (Some(_), None) => Step::new("no selector", "the dump does not hold its endpoints").with(Health::Unknown),
        (None, None) => unseen("the dump does not show its pods or endpoints, so it may well have some"),
    })
}

fn of_pods(analysis: &Analysis, service: &Object, pods: &[&Object]) -> Step {
    if pods.is_empty() {
        let selector = service.at("spec.selector").pairs().join(",");
        return Step::new("no pod matches", selector).with(harm(analysis, service));
    }
    let (ready, unready): (Vec<&Object>, Vec<&Object>) = pods.iter().partition(|pod| pod.health == Health::Healthy);
    let worst = unready.iter().map(|pod| harm(analysis, pod)).max().unwrap_or_default();
    let health = match (ready.is_empty(), worst.is_bad()) {
        (true, _) => worst.max(harm(analysis, service)),
        (false, true) => Health::Degraded,
        (false, false) => Health::Healthy,
    };
    let told = if unready.is_empty() { &ready } else { &unready };
    let detail = words::list(told.iter().map(|pod| format!("{} is {}", pod.name, pod.status)));
    Step::new(format!("{}/{} ready", ready.len(), pods.len()), detail).with(health)
}
