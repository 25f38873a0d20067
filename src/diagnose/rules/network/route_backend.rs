use crate::diagnose::rules::prelude::*;
use crate::diagnose::spelling::ObjectNames;
use crate::kinds::reference::Backend;

pub const RULE: Rule = Rule {
    name: "route-backend",
    explanation: "An Ingress, Route or HTTPRoute sends traffic to a service that a complete list lacks or that \
        `describe` says is not found, or to a port that the service does not have.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut names = ObjectNames::new(dump);
    let mut drafts = Vec::new();
    for route in [kinds::INGRESS, kinds::ROUTE, kinds::HTTP_ROUTE].into_iter().flat_map(|kind| dump.stated(kind)) {
        let backends = route.kind.backends(route.root());
        if let Some(draft) = backends.iter().find_map(|backend| of_backend(dump, route, backend, &mut names)) {
            let next = [
                command::listing(kinds::SERVICE, route, command::kubectl(&route.namespace, "get services", &[])),
                command::describe(route),
            ];
            drafts.push(draft.subject(route).next(next));
        }
    }
    drafts
}

fn of_backend<'a>(
    dump: &'a Dump,
    route: &'a Object,
    backend: &Backend,
    names: &mut ObjectNames<'a>,
) -> Option<Draft<'a>> {
    let namespace = if backend.namespace.is_empty() { &route.namespace } else { backend.namespace };
    let service = dump.find_named(kinds::SERVICE, namespace, backend.service)?;
    let draft = |target: String, field: Value| {
        let evidence = Evidence::field(route, field, format!("its backend is {}", service.name));
        Draft::new(Trouble::seen(route), format!("{} sends traffic to {target}", route.title())).evidence([evidence])
    };
    let certainty = Certainty::stated_if(service.is_inferred() && says_not_found(route, service));
    if certainty == Certainty::Stated || dump.is_absent(service) {
        let is_its_name =
            |field: &Value| matches!(field.key(), "name" | "serviceName") && field.text() == backend.service;
        let field = route.at("spec").descendants().find(is_its_name).unwrap_or_default();
        let meant = names.meant(kinds::SERVICE, &service.namespace, &service.name).map(wording::likely_meant);
        return Some(
            draft(format!("Service {}, which {}does not exist", service.name, certainty.hedge()), field)
                .details(meant)
                .caused_by([service]),
        );
    }
    let offered = other_ports(route, service, backend.port)?;
    Some(draft(format!("port {} of Service {}, which has {offered}", backend.port.text(), service.name), backend.port))
}

fn says_not_found(route: &Object, service: &Object) -> bool {
    let mut conditions = route.root().each("status.parents").flat_map(|parent| parent.each("conditions"));
    let not_found = format!("\"{}\" not found", service.name);
    conditions.any(|condition| condition.text_at("reason") == "BackendNotFound")
        || route.printed("backendErrors").children().any(|error| error.text().contains(&not_found))
}

/// The service's ports in words, where the wanted one is surely not among them.
fn other_ports(route: &Object, service: &Object, wanted: Value) -> Option<String> {
    let field = match wanted.integer() {
        None => "name",
        // A Route names the endpoint's port, so its number is the service's target port.
        Some(_) if route.is(kinds::ROUTE) => "targetPort",
        Some(_) => "port",
    };
    let offered: Vec<Value> = service.root().each("spec.ports").map(|port| port.get(field)).collect();
    let may_be_named = field == "targetPort" && offered.iter().any(|port| port.integer().is_none());
    let is_comparable =
        wanted.non_empty().is_some() && service.form > Form::Cut && !offered.is_empty() && !may_be_named;
    (is_comparable && offered.iter().all(|port| port.text() != wanted.text()))
        .then(|| words::list(offered.iter().map(|port| port.non_empty().unwrap_or("one without a name"))))
}
