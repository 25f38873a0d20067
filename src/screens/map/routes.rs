//! Which links of an Ingress, Route or HTTPRoute are the broken ones.

use rustc_hash::FxHashSet;

use crate::kinds;
use crate::link::{Dump, Object, ObjectId};
use crate::model::form::Form;
use crate::model::tree::Value;

/// The services that a route at fault fails to reach: those that are missing, or lack the port that it names.
pub fn unreached_services(dump: &Dump, route: &Object) -> FxHashSet<ObjectId> {
    let mut unreached = FxHashSet::default();
    let mut unseen = FxHashSet::default();
    for backend in route.kind.backends(route.root()) {
        let namespace = if backend.namespace.is_empty() { &route.namespace } else { backend.namespace };
        let Some(service) = dump.find_named(kinds::SERVICE, namespace, backend.service) else { continue };
        if dump.is_absent(service)
            || is_described_as_missing(route, service)
            || lacks_port(route, service, backend.port)
        {
            unreached.insert(service.id);
        } else if service.is_inferred() {
            unseen.insert(service.id);
        }
    }
    // A route's status may say that a backend is missing, and not which.
    if unreached.is_empty() && unseen.len() == 1 { unseen } else { unreached }
}

/// `kubectl describe ingress` prints `<error: services "name" not found>` beside such a backend.
fn is_described_as_missing(route: &Object, service: &Object) -> bool {
    let not_found = format!("\"{}\" not found", service.name);
    service.is_inferred() && route.printed("backendErrors").children().any(|error| error.text().contains(&not_found))
}

pub fn lacks_port(route: &Object, service: &Object, wanted: Value) -> bool {
    let ports = service.at("spec.ports");
    if wanted.non_empty().is_none() || service.form <= Form::Cut || ports.is_empty() {
        return false;
    }
    let offers = |port: Value| match wanted.integer() {
        None => port.text_at("name") == wanted.text(),
        // A Route names the endpoint's port, which a named target port may well be.
        Some(number) if route.is(kinds::ROUTE) => port.get("targetPort").integer().is_none_or(|own| own == number),
        Some(number) => port.get("port").integer() == Some(number),
    };
    !ports.children().any(offers)
}
