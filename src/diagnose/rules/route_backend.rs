use super::prelude::*;
use crate::kinds::reference::Backend;

pub const RULE: Rule = Rule {
    name: "route-backend",
    explanation: "An Ingress, Route or HTTPRoute sends traffic to a service that a complete list lacks or that `describe` says is \
        not found, or to a port that the service does not have.",
    causes: &[],
    symptom: false,
    check,
};

fn fault(dump: &Dump, route: &Object, backend: &Backend) -> Option<String> {
    let namespace = if backend.namespace.is_empty() { &route.namespace } else { backend.namespace };
    let service = dump.find_named(kinds::SERVICE, namespace, backend.service)?;
    let not_found = format!("\"{}\" not found", service.name);
    let unresolved = route
        .root()
        .each("status.parents")
        .flat_map(|parent| parent.each("conditions"))
        .any(|it| it.text_at("reason") == "BackendNotFound");
    let confirmed = service.is_inferred()
        && (unresolved || route.printed("backendErrors").children().any(|error| error.text().contains(&not_found)));
    if confirmed || dump.is_absent(service) {
        let others =
            dump.stated(kinds::SERVICE).filter(|other| other.namespace == service.namespace).map(|other| &*other.name);
        let meant = near_miss(&service.name, others)
            .map_or(String::new(), |name| format!(" There is {name}, which was likely meant."));
        return Some(format!(
            "Service {}, which {}does not exist.{meant}",
            service.name,
            if confirmed { "" } else { "likely " }
        ));
    }
    // A Route names the endpoint's port, so its number is the service's target port.
    let field = match (backend.port.integer(), route.is(kinds::ROUTE)) {
        (None, _) => "name",
        (_, true) => "targetPort",
        _ => "port",
    };
    let mut ports = service.root().each("spec.ports");
    let by_name = field == "targetPort" && ports.clone().any(|port| port.get(field).integer().is_none());
    let comparable = backend.port.non_empty().is_some()
        && service.form > Form::Cut
        && !service.at("spec.ports").is_empty()
        && !by_name;
    let offered = words::list(ports.clone().map(|port| port.get(field).non_empty().unwrap_or("one without a name")));
    (comparable && !ports.any(|port| port.text_at(field) == backend.port.text()))
        .then(|| format!("port {} of Service {}, which has {offered}.", backend.port.text(), service.name))
}

fn check(case: &mut Case) {
    let dump = case.dump;
    for route in [kinds::INGRESS, kinds::ROUTE, kinds::HTTP_ROUTE].into_iter().flat_map(|kind| dump.stated(kind)) {
        let found = route
            .kind
            .backends(route.root())
            .into_iter()
            .find_map(|backend| Some((backend.service, fault(dump, route, &backend)?)));
        if let Some((service, fault)) = found {
            let summary = format!("{} sends traffic to {fault}", route.title());
            let evidence = Evidence::of_object(dump, route, service, &format!("its backend is {service}"));
            let next = [command::kubectl(&route.namespace, "get services", &[]), command::describe(route)];
            case.report(Draft::new(Trouble::seen(route), summary).subject(route).evidence(evidence).next(next));
        }
    }
}
