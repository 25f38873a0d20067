//! The routes that lead to services.

use super::vocabulary::*;

pub(super) const FAMILY: &[Description] = &[INGRESS, INGRESS_CLASS, ROUTE, HTTP_ROUTE];

const INGRESS: Description = Description {
    short_names: &["ing"],
    references: tls_secrets,
    backends: ingress_backends,
    telltale_fields: &[&["spec.rules", "status.loadBalancer"]],
    table: TableForm {
        signatures: &[Signature::including(&["HOSTS", "ADDRESS", "PORTS"])],
        columns: &[
            column("CLASS", ANY_WORD).fills("spec.ingressClassName", text),
            column("HOSTS", Content::List),
            column("PORTS", Content::List),
        ],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Default backend"]), keys(&["Rules"])],
        mapping: &[
            field("Ingress Class", "spec.ingressClassName", TEXT),
            field("Default backend", "spec.defaultBackend", default_backend),
            field("Rules", "spec.rules", described_rules),
            field("Rules", "^.backendErrors", backend_errors),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("networking.k8s.io/v1", "Ingress")
};

fn tls_secrets(ingress: Value<'_>) -> Vec<Reference<'_>> {
    let names = ingress.each("spec.tls").map(|tls| tls.text_at("secretName"));
    names.map(|name| Reference::new(Relation::Uses, kinds::SECRET, name)).collect()
}

fn ingress_backends(ingress: Value<'_>) -> Vec<Backend<'_>> {
    let paths = ingress.each("spec.rules").flat_map(|rule| rule.each("http.paths"));
    let defaults = [ingress.at("spec.defaultBackend"), ingress.at("spec.backend")];
    let mut backends = Vec::new();
    for target in paths.map(|path| path.get("backend")).chain(defaults) {
        let port = target.at("service.port").first().or(target.get("servicePort"));
        // The AWS load balancer controller takes this port for a pointer to an annotation, and no service is meant.
        if port.text() != "use-annotation" {
            backends.extend(Backend::new("", target.at("service.name").or(target.get("serviceName")), port));
        }
    }
    backends
}

/// `web:80 (10.0.0.1:8080)`, anywhere in a line.
fn described_backend(line: &str) -> Option<Json> {
    let [name, port] = groups(pattern!(r"(?:^|\s)([a-z0-9][a-z0-9-]*):([\w-]+)(?: +\(|$)"), line)?;
    let port = match number(port) {
        Json::Null => json!({ "name": port }),
        port_number => json!({ "number": port_number }),
    };
    Some(json!({ "service": { "name": name, "port": port } }))
}

fn default_backend(entry: Entry) -> Json {
    // Older versions print this name where the Ingress has none.
    if entry.value.starts_with("default-http-backend") {
        return Json::Null;
    }
    described_backend(entry.value).into()
}

/// A line names a host, or one path of the host above it.
fn described_rules(entry: Entry) -> Json {
    let mut rules = Vec::new();
    for line in entry.body.table_lines() {
        let first = fields::first_word(line);
        match (described_backend(line), rules.last_mut()) {
            (Some(backend), Some(rule)) => {
                let path = first.starts_with('/').then_some(first);
                push(rule, "http.paths", json!({ "path": path, "backend": backend }));
            }
            _ => rules.push(json!({ "host": first })),
        }
    }
    rules.into()
}

fn backend_errors(entry: Entry) -> Json {
    entry.lines().filter_map(|line| between(line, "<error: ", ">")).collect()
}

const INGRESS_CLASS: Description = Description {
    table: TableForm {
        signatures: &[Signature::only(&["CONTROLLER", "PARAMETERS", "AGE"]).likely()],
        columns: &[column("CONTROLLER", ANY_WORD).fills("spec.controller", text), column("PARAMETERS", ANY_WORD)],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Controller"]).provided(|printout| !printout.entries.has("Namespace"))],
        mapping: &[field("Controller", "spec.controller", TEXT)],
        ..DescribedForm::PLAIN
    },
    ..Description::cluster_wide("networking.k8s.io/v1", "IngressClass")
};

const ROUTE: Description = Description {
    backends: route_backends,
    standing: route_standing,
    failing_conditions: refusals,
    table: TableForm {
        signatures: &[Signature::including(&["HOST/PORT", "SERVICES"])],
        columns: &[
            column("HOST/PORT", ANY_WORD),
            column("PATH", OPTIONAL_WORD),
            column("SERVICES", ANY_WORD).fills("spec.to", first_service),
            column("PORT", ANY_WORD).fills("spec.port.targetPort", target_port),
            column("TERMINATION", OPTIONAL_WORD),
            column("WILDCARD", ANY_WORD),
        ],
        finish: fill_host,
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Requested Host"])],
        mapping: &[
            field("Requested Host", "spec.host", TEXT),
            field("Service", "spec.to", |entry| first_service(entry.value)),
        ],
        ending: Ending::Unmarked,
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("route.openshift.io/v1", "Route")
};

fn route_backends(route: Value<'_>) -> Vec<Backend<'_>> {
    let port = route.at("spec.port.targetPort");
    let targets = [route.at("spec.to")].into_iter().chain(route.each("spec.alternateBackends"));
    targets.filter(is_service).filter_map(|target| Backend::new("", target.get("name"), port)).collect()
}

/// The conditions of the routers that have refused a Route, where no other has admitted it.
fn refusals(route: Value) -> Vec<Value> {
    let mut answers = conditions::within(route.at("status.ingress"));
    answers.retain(|condition| condition.text_at("type") == "Admitted");
    if answers.iter().all(|answer| answer.get("status").is_false()) { answers } else { Vec::new() }
}

fn route_standing(route: Value) -> Standing {
    if refusals(route).is_empty() {
        health::by_conditions(route)
    } else {
        Standing::new(Health::Degraded, "Not Admitted")
    }
}

/// Where no router has admitted a Route, `oc` prints the reason in place of the host.
fn fill_host(cells: &Cells, route: &mut Json) {
    match cells.get("HOST/PORT") {
        Some(reason) if pattern!(r"^([A-Z][a-z]*){2,}$").is_match(reason) => {
            let refusal = json!({ "type": "Admitted", "status": "False", "reason": reason });
            push(route, "status.ingress", json!({ "conditions": [refusal] }));
        }
        host => set(route, "spec.host", host),
    }
}

/// Of `web(75%),canary(25%)`.
fn first_service(text: &str) -> Json {
    json!({ "kind": "Service", "name": text.split(['(', ',']).next() })
}

fn target_port(cell: &str) -> Json {
    if cell == "<all>" { Json::Null } else { number_or_name(cell) }
}

const HTTP_ROUTE: Description = Description {
    backends: http_route_backends,
    table: TableForm { signatures: &[Signature::only(&["HOSTNAMES", "AGE"]).possible()], ..TableForm::PLAIN },
    ..Description::namespaced("gateway.networking.k8s.io/v1", "HTTPRoute")
};

fn http_route_backends(route: Value<'_>) -> Vec<Backend<'_>> {
    let mut backends = Vec::new();
    for target in route.each("spec.rules").flat_map(|rule| rule.each("backendRefs")).filter(is_service) {
        backends.extend(Backend::new(target.text_at("namespace"), target.get("name"), target.get("port")));
    }
    backends
}

fn is_service(target: &Value) -> bool {
    matches!(target.text_at("kind"), "" | "Service")
}
