use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::addresses::{holds_address, hosts};
use crate::diagnose::complaints::Failure;
use crate::diagnose::quotas::FullQuotas;
use crate::diagnose::rules::prelude::*;
use crate::diagnose::spelling::ObjectNames;

pub const RULE: Rule = Rule {
    name: "unknown-address",
    explanation: "A container's environment, its own or from a ConfigMap, names an in-cluster service that a complete \
        list lacks, or a port that the service does not have. A bare host name may resolve outside the cluster, so it \
        is `info` unless a service has nearly that name or the pod is failing.",
    causes: &[],
    role: Role::Suspicion,
    claims: no_signs,
    check,
};

/// How the schemes start after which a host name follows. After any other, such as `kubernetes`, `s3` or `unix`, comes
/// something else.
const NETWORK_SCHEMES: [&str; 24] = [
    "amqp",
    "clickhouse",
    "dns",
    "ftp",
    "grpc",
    "http",
    "jdbc",
    "kafka",
    "ldap",
    "mariadb",
    "memcache",
    "mongodb",
    "mqtt",
    "mysql",
    "nats",
    "plaintext",
    "postgres",
    "redis",
    "smtp",
    "sqlserver",
    "tcp",
    "thrift",
    "udp",
    "ws",
];

struct Address<'a> {
    variable: &'a str,
    host: &'a str,
    /// Empty where none is given.
    port: &'a str,
}

fn address<'a>(variable: &'a str, value: &'a str) -> Option<Address<'a>> {
    if !holds_address(variable) && !value.contains("://") && !value.contains(".svc") {
        return None;
    }
    let [scheme, host, port] =
        groups(pattern!(r"^([\w:+]+://)?(?:[^@/\s]+@)?([a-z][a-z0-9.-]*)(?::(\d{2,5}))?(?:$|[/?,;])"), value)?;
    let scheme = scheme.to_ascii_lowercase();
    let has_host =
        scheme.is_empty() || host.contains(".svc") || NETWORK_SCHEMES.iter().any(|known| scheme.starts_with(known));
    (has_host && !matches!(host, "localhost" | "true" | "false" | "none" | "auto")).then_some(Address {
        variable,
        host,
        port,
    })
}

struct Fault {
    words: String,
    severity: Severity,
}

struct Services<'a> {
    dump: &'a Dump,
    names: ObjectNames<'a>,
    quotas: FullQuotas<'a>,
    /// One service of each namespace that has any.
    samples: FxHashMap<&'a str, &'a Object>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let samples = dump.stated(kinds::SERVICE).map(|service| (&*service.namespace, service)).collect();
    let mut services = Services { dump, names: ObjectNames::new(dump), quotas: FullQuotas::new(dump), samples };
    let mut checked = FxHashSet::default();
    let mut drafts = Vec::new();
    for pod in dump.stated(kinds::POD).filter(|pod| pod.health != Health::Done) {
        let template = pod.owner().filter(|owner| dump[*owner].kind.is_workload()).unwrap_or(pod.id);
        if !checked.insert(template) {
            continue;
        }
        let addresses = dump
            .environment(pod)
            .into_iter()
            .filter_map(|(variable, value)| address(variable, value))
            .chain(awaited(case, pod));
        let faults = addresses.filter_map(|address| Some((services.fault(pod, &address)?, address)));
        if let Some((fault, address)) = faults.min_by_key(|(fault, _)| fault.severity) {
            drafts.push(with_symptoms(case, pod, &address, draft(dump, pod, &address, &fault)));
        }
    }
    drafts
}

/// The hosts in the command of an init container that has not finished: those that its log cannot resolve, and those
/// that it asks a tool about.
fn awaited<'a>(case: &Case<'a>, pod: &'a Object) -> Vec<Address<'a>> {
    let waiting =
        Container::all(pod.root()).filter(|container| container.init && container.status.at("state.running").exists());
    let mut addresses = Vec::new();
    for container in waiting.filter(|container| !container.is_sidecar() && pod.health.is_bad()) {
        for script in container.spec.each("command").chain(container.spec.each("args")).map(Value::text) {
            let asked = pattern!(
                r"\b(?:nc(?: -\w+(?: \d+)?)*|nslookup|getent hosts|ping(?: -\w+(?: \d+)?)*|pg_isready -h|redis-cli -h) ([a-z][a-z0-9.-]*)"
            );
            let asked = groups(asked, script).map(|[host]| host);
            let is_awaited = |host: &&str| Some(*host) == asked || unresolved(case, pod, host).is_some();
            let names = hosts(script).map(|host| host.name).filter(is_awaited);
            addresses.extend(names.map(|host| Address { variable: "an init container", host, port: "" }));
        }
    }
    addresses
}

/// The line in which a pod's log says that it cannot resolve a host.
fn unresolved<'a>(case: &Case<'a>, pod: &Object, host: &str) -> Option<&'a Evidence> {
    let mut complaints =
        case.complaints(pod).iter().filter(|complaint| complaint.failure == Some(Failure::NameUnknown));
    let names_it =
        |text: &str| hosts(text).any(|named| named.name == host && (named.is_marked || text.ends_with(host)));
    complaints.find(|complaint| names_it(&complaint.text)).map(|complaint| &complaint.evidence)
}

/// A pod that waits for the host is part of this finding. One that dies for it has a finding that tells more.
fn with_symptoms<'a>(case: &Case<'a>, pod: &'a Object, address: &Address, draft: Draft<'a>) -> Draft<'a> {
    let in_log = unresolved(case, pod, address.host);
    let is_awaited = awaited(case, pod).iter().any(|awaited| awaited.host == address.host);
    if in_log.is_none() && !is_awaited {
        return draft;
    }
    let draft = draft.evidence(in_log.cloned());
    let mut deaths = case.signs(pod).iter().filter(|sign| sign.is_death() && sign.outcome.is_active()).peekable();
    if deaths.peek().is_some() {
        return draft.follows(deaths);
    }
    let dump = case.dump;
    let replicas = pod.owner().map_or(vec![pod], |owner| dump.pods_of(&dump[owner]));
    draft
        .victims(replicas.into_iter().filter(|pod| pod.health.is_bad() && !pod.former).map(|pod| case.symptoms(pod)))
        .severity(None)
}

fn draft<'a>(dump: &'a Dump, pod: &'a Object, address: &Address, fault: &Fault) -> Draft<'a> {
    let Address { variable, host, .. } = address;
    let headline = format!("{} has {variable} pointing at {host}, but {}", dump.workload(pod).title(), fault.words);
    let mut settings = Container::all(pod.root()).map(|container| container.spec.get("env").find("name", variable));
    let setting = settings.find(|setting| setting.exists()).unwrap_or_default();
    Draft::new(Trouble::seen(pod), headline)
        .severity(fault.severity)
        .evidence([Evidence::field(
            pod,
            setting.get("value").or(setting.get("name")),
            format!("{variable} names {host}"),
        )])
        .next([command::listing(kinds::SERVICE, pod, command::kubectl(&pod.namespace, "get services", &[]))])
}

impl<'a> Services<'a> {
    fn fault(&mut self, pod: &'a Object, address: &Address<'a>) -> Option<Fault> {
        let host = address.host.trim_end_matches('.').trim_end_matches(".cluster.local");
        let (name, namespace) = match host.split('.').collect::<Vec<_>>()[..] {
            [name, namespace, "svc"] | [_, name, namespace, "svc"] => (name, namespace),
            [name, namespace] if !matches!(namespace, "io" | "com" | "dev" | "app" | "local") => (name, namespace),
            [name] => (name, &*pod.namespace),
            _ => return None,
        };
        if let Some(service) =
            self.dump.find_named(kinds::SERVICE, namespace, name).filter(|found| !found.is_inferred())
        {
            return wrong_port(service, address.port);
        }
        let mut aliases = pod.root().each("spec.hostAliases").flat_map(|alias| alias.each("hostnames"));
        let is_own_name = *pod.name == *name || aliases.any(|alias| alias.text() == address.host);
        let sample = self.samples.get(namespace)?;
        if is_own_name || !self.dump.covers(kinds::SERVICE, sample) || !self.dump.same_source(sample.file, pod.file) {
            return None;
        }
        let meant = self.names.meant(kinds::SERVICE, namespace, name);
        let is_sure = host.contains('.') || meant.is_some() || pod.health.is_bad();
        let refusal = || {
            Some(format!("{}, so it was likely refused", self.quotas.limiting(kinds::SERVICE, namespace)?.statement()))
        };
        let hint = wording::in_brackets(meant.map(|name| format!("{name} does")).or_else(refusal));
        Some(Fault {
            words: format!("likely no Service {name} exists in {namespace}{hint}"),
            severity: if is_sure { Severity::Warning } else { Severity::Info },
        })
    }
}

fn wrong_port(service: &Object, port: &str) -> Option<Fault> {
    let ports: Vec<&str> = service.root().each("spec.ports").map(|port| port.text_at("port")).collect();
    // A headless service only names its pods, so any port of theirs can be reached.
    let is_proxied = service.at("spec.clusterIP").non_empty().is_some_and(|address| address != "None");
    (is_proxied && !port.is_empty() && !ports.contains(&port)).then(|| Fault {
        words: format!("Service {} has no port {port}, only {}", service.name, words::list(&ports)),
        severity: Severity::Warning,
    })
}
