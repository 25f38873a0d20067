//! Services, and the routes that lead to them.

use crate::kinds::SECRET;
use crate::kinds::description::Description;
use crate::kinds::reference::{Backend, Reference, Relation};
use crate::model::tree::Value;

pub const FAMILY: &[Description] = &[
    Description { short_names: &["svc"], ..Description::namespaced("v1", "Service") },
    Description { short_names: &["ep"], ..Description::namespaced("v1", "Endpoints") },
    Description::namespaced("discovery.k8s.io/v1", "EndpointSlice"),
    Description {
        short_names: &["ing"],
        references: of_ingress,
        backends: ingress_backends,
        ..Description::namespaced("networking.k8s.io/v1", "Ingress")
    },
    Description::cluster_wide("networking.k8s.io/v1", "IngressClass"),
    Description { short_names: &["netpol"], ..Description::namespaced("networking.k8s.io/v1", "NetworkPolicy") },
    Description { backends: route_backends, ..Description::namespaced("route.openshift.io/v1", "Route") },
    Description {
        backends: http_route_backends,
        ..Description::namespaced("gateway.networking.k8s.io/v1", "HTTPRoute")
    },
];

fn of_ingress(ingress: Value<'_>) -> Vec<Reference<'_>> {
    ingress.each("spec.tls").map(|tls| Reference::new(Relation::Uses, SECRET, tls.text_at("secretName"))).collect()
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

fn route_backends(route: Value<'_>) -> Vec<Backend<'_>> {
    let targets = [route.at("spec.to")].into_iter().chain(route.each("spec.alternateBackends")).filter(is_service);
    targets.filter_map(|target| Backend::new("", target.get("name"), route.at("spec.port.targetPort"))).collect()
}

fn http_route_backends(route: Value<'_>) -> Vec<Backend<'_>> {
    let targets = route.each("spec.rules").flat_map(|rule| rule.each("backendRefs")).filter(is_service);
    targets
        .filter_map(|target| Backend::new(target.text_at("namespace"), target.get("name"), target.get("port")))
        .collect()
}

fn is_service(target: &Value) -> bool {
    matches!(target.text_at("kind"), "" | "Service")
}
