use rustc_hash::FxHashSet;

use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-address",
    explanation: "A container's environment, its own or from a ConfigMap, names an in-cluster service that a complete list lacks, or a \
        port that the service does not have. A bare host name may resolve outside the cluster, so it is `info` unless a service has \
        nearly that name or the pod is failing.",
    causes: &[],
    symptom: false,
    check,
};

/// The host and the port, if any, of a value that is an address.
fn address<'a>(name: &str, value: &'a str) -> Option<(&'a str, &'a str)> {
    let is_host = ["HOST", "HOSTNAME", "ADDR", "ADDRESS", "SERVER", "ENDPOINT", "URL", "BROKER", "BROKERS"]
        .iter()
        .any(|word| name.to_ascii_uppercase().ends_with(word));
    if !is_host && !value.contains("://") && !value.contains(".svc") {
        return None;
    }
    let [scheme, host, port] =
        groups(pattern!(r"^([\w:+]+://)?(?:[^@/\s]+@)?([a-z][a-z0-9.-]*)(?::(\d{2,5}))?(?:$|[/?,;])"), value)?;
    let is_network =
        !["unix", "file", "s3", "gs", "sqlite", "secret", "vault"].iter().any(|local| scheme.starts_with(local));
    (is_network && !matches!(host, "localhost" | "true" | "false" | "none" | "auto")).then_some((host, port))
}

fn fault(dump: &Dump, pod: &Object, host: &str, port: &str) -> Option<(String, bool)> {
    let labels: Vec<&str> = host.trim_end_matches('.').trim_end_matches(".cluster.local").split('.').collect();
    let (name, namespace, qualified) = match labels[..] {
        [name, namespace, "svc"] | [_, name, namespace, "svc"] => (name, namespace, true),
        [name, namespace] if !matches!(namespace, "io" | "com" | "dev" | "app" | "local") => (name, namespace, true),
        [name] => (name, &*pod.namespace, false),
        _ => return None,
    };
    if let Some(service) = dump.find_named(kinds::SERVICE, namespace, name).filter(|service| !service.is_inferred()) {
        let ports = service.root().each("spec.ports").map(|port| port.text_at("port"));
        let proxied = service.at("spec.clusterIP").non_empty().is_some_and(|address| address != "None");
        let missing = proxied && !port.is_empty() && !ports.clone().any(|own| own == port);
        return missing.then(|| (format!("Service {name} has no port {port}, only {}", words::list(ports)), true));
    }
    let own_names =
        pod.root().each("spec.hostAliases").flat_map(|alias| alias.each("hostnames")).any(|alias| alias.text() == host)
            || *pod.name == *name;
    let services = dump.stated(kinds::SERVICE).filter(|service| &*service.namespace == namespace);
    if own_names
        || !services
            .clone()
            .next()
            .is_some_and(|service| dump.covers(kinds::SERVICE, service) && dump.same_source(service.file, pod.file))
    {
        return None;
    }
    let meant = near_miss(name, services.map(|service| &*service.name));
    let hint = meant.map_or(String::new(), |name| format!(" ({name} does)"));
    Some((
        format!("likely no Service {name} exists in {namespace}{hint}"),
        qualified || meant.is_some() || pod.health.is_bad(),
    ))
}

fn check(case: &mut Case) {
    let dump = case.dump;
    let mut owners = FxHashSet::default();
    for pod in dump.stated(kinds::POD).filter(|pod| {
        pod.health != Health::Done
            && owners.insert(pod.owner().filter(|owner| dump[*owner].kind.is_workload()).unwrap_or(pod.id))
    }) {
        let faults = dump.environment(pod).into_iter().filter_map(|(name, value)| {
            let (host, port) = address(name, value)?;
            Some((name, host, fault(dump, pod, host, port)?))
        });
        if let Some((name, host, (fault, sure))) = faults.max_by_key(|(.., (_, sure))| *sure) {
            let summary = format!("{} has {name} pointing at {host}, but {fault}.", dump.workload(pod).title());
            let evidence = Evidence::of_object(dump, pod, name, &format!("{name} names {host}"));
            let draft = Draft::new(Trouble::seen(pod), summary)
                .severity(if sure { Severity::Warning } else { Severity::Info })
                .evidence(evidence);
            case.report(draft.next([command::kubectl(&pod.namespace, "get services", &[])]));
        }
    }
}
