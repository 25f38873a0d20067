//! The objects that an object's fields name.

use super::pod::{self, Container};
use crate::model::tree::Value;

/// A config map, secret, claim or service account that a pod needs.
#[derive(Clone, Copy)]
pub struct Need<'a> {
    pub kind: &'static str,
    pub name: &'a str,
    /// The one key that it reads, if any.
    pub key: &'a str,
    pub optional: bool,
}

/// What a pod, or a workload's template, needs.
pub fn needs(object: Value) -> Vec<Need> {
    let spec = pod::spec(object);
    let mut found = Vec::new();
    let mut add = |kind, holder: Value<'_>, name| {
        found.extend(Value::non_empty(name).map(|name| (kind, name, holder.get("optional").is_true())));
    };
    for source in spec.each("volumes").flat_map(|volume| volume.each("projected.sources").chain([volume])) {
        add("ConfigMap", source.get("configMap"), source.at("configMap.name"));
        add("Secret", source.get("secret"), source.at("secret.secretName").or(source.at("secret.name")));
        add("PersistentVolumeClaim", source, source.at("persistentVolumeClaim.claimName"));
    }
    add("ServiceAccount", spec, spec.get("serviceAccountName"));
    for source in Container::all(object).flat_map(|container| container.spec.each("envFrom")) {
        add("ConfigMap", source.get("configMapRef"), source.at("configMapRef.name"));
        add("Secret", source.get("secretRef"), source.at("secretRef.name"));
    }
    // The kubelet pulls without a pull secret that it cannot find.
    found.extend(
        spec.each("imagePullSecrets").filter_map(|secret| Some(("Secret", secret.get("name").non_empty()?, true))),
    );
    let mut needs: Vec<Need> =
        found.into_iter().map(|(kind, name, optional)| Need { kind, name, key: "", optional }).collect();
    for source in Container::all(object)
        .flat_map(|container| container.spec.each("env"))
        .flat_map(|variable| variable.each("valueFrom"))
    {
        let kind = match source.key() {
            "configMapKeyRef" => "ConfigMap",
            "secretKeyRef" => "Secret",
            _ => continue,
        };
        needs.extend(source.get("name").non_empty().map(|name| Need {
            kind,
            name,
            key: source.text_at("key"),
            optional: source.get("optional").is_true(),
        }));
    }
    needs
}

/// A service that an Ingress, Route or HTTPRoute sends traffic to.
pub struct Backend<'a> {
    /// Empty for the route's own.
    pub namespace: &'a str,
    pub service: &'a str,
    /// A number or a name, or missing.
    pub port: Value<'a>,
}

pub fn backends<'a>(kind: &str, route: Value<'a>) -> Vec<Backend<'a>> {
    let spec = route.get("spec");
    let is_service = |target: &Value| matches!(target.text_at("kind"), "" | "Service");
    let backend =
        |service: Value<'a>, namespace, port| Some(Backend { namespace, service: service.non_empty()?, port });
    match kind {
        "Ingress" => {
            let paths = spec.each("rules").flat_map(|rule| rule.each("http.paths")).map(|path| path.get("backend"));
            let port = |target: Value<'a>| target.at("service.port").first().or(target.get("servicePort"));
            let targets = paths.chain([spec.get("defaultBackend"), spec.get("backend")]);
            // The AWS load balancer controller takes this port for a pointer to an annotation, and no service is meant.
            let targets = targets.filter(|target| port(*target).text() != "use-annotation");
            targets
                .filter_map(|target| backend(target.at("service.name").or(target.get("serviceName")), "", port(target)))
                .collect()
        }
        "Route" => {
            let targets = [spec.get("to")].into_iter().chain(spec.each("alternateBackends")).filter(is_service);
            targets.filter_map(|target| backend(target.get("name"), "", spec.at("port.targetPort"))).collect()
        }
        "HTTPRoute" => {
            let targets = spec.each("rules").flat_map(|rule| rule.each("backendRefs")).filter(is_service);
            targets
                .filter_map(|target| backend(target.get("name"), target.text_at("namespace"), target.get("port")))
                .collect()
        }
        _ => Vec::new(),
    }
}
