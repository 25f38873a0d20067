//! Which service an address in a log or in a pod's configuration means.

use rustc_hash::FxHashMap;

use super::complaints::Failure;
use crate::kinds::{self, pod::Container};
use crate::link::{Dump, Object, Relation};

pub const DNS_PORT: i64 = 53;

#[derive(Clone, Copy)]
pub struct Endpoint<'a> {
    pub service: &'a Object,
    pub port: Option<i64>,
}

/// A word that may be a host name or an IP address.
pub struct Host<'t> {
    pub name: &'t str,
    pub port: Option<i64>,
    /// Whether what stands around it shows it to be a host: a scheme, a port or quotes.
    pub is_marked: bool,
}

pub fn hosts(text: &str) -> impl Iterator<Item = Host<'_>> {
    let is_of_host = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '.' | '_');
    let mut start = 0;
    text.split_inclusive(move |letter| !is_of_host(letter)).filter_map(move |piece| {
        let before = &text[..start];
        start += piece.len();
        let word = piece.trim_end_matches(|letter| !is_of_host(letter));
        let after = &text[before.len() + word.len()..];
        let port = after
            .strip_prefix(':')
            .and_then(|rest| rest.split(|letter| !is_of_host(letter)).next()?.trim_end_matches('.').parse().ok());
        let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'', '\\']);
        let is_introduced = ["://", "@", "host=", "lookup "].iter().any(|opening| before.ends_with(opening));
        let is_marked = port.is_some() || is_quoted || is_introduced || word.len() == text.len();
        (!word.is_empty()).then(|| Host { name: word.trim_end_matches('.'), port, is_marked })
    })
}

/// Whether a line says `host:port`. A time of day and a place in source code look alike, and are left out.
pub fn names_remote_port(line: &str) -> bool {
    const SOURCE_FILES: [&str; 8] = [".go", ".py", ".js", ".ts", ".java", ".rb", ".rs", ".cs"];
    let is_address = |host: Host| {
        host.port.is_some() && host.name.contains('.') && !SOURCE_FILES.iter().any(|ending| host.name.ends_with(ending))
    };
    hosts(line).any(is_address)
}

/// The name and the namespace of the service that a host name would mean, asked for from `namespace`.
pub fn service_name<'t>(host: &'t str, namespace: &'t str) -> Option<(&'t str, &'t str)> {
    let labels: Vec<&str> = host.trim_end_matches('.').split('.').collect();
    match labels[..] {
        [name, namespace, "svc", ..] | [_, name, namespace, "svc", ..] | [name, namespace] => Some((name, namespace)),
        [name] => Some((name, namespace)),
        _ => None,
    }
}

pub struct Directory<'a> {
    dump: &'a Dump,
    /// Services by their own IP addresses, and by those of their pods.
    by_address: FxHashMap<&'a str, Vec<&'a Object>>,
    by_pod_address: FxHashMap<&'a str, Vec<&'a Object>>,
}

impl<'a> Directory<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut directory = Self { dump, by_address: FxHashMap::default(), by_pod_address: FxHashMap::default() };
        for service in dump.stated(kinds::SERVICE) {
            if let Some(address) = service.at("spec.clusterIP").non_empty().filter(|address| *address != "None") {
                directory.by_address.entry(address).or_default().push(service);
                continue;
            }
            // Only the clients of a headless service ever see its pods' addresses.
            for pod in service
                .linked(Relation::Selects)
                .map(|id| &dump[id])
                .filter(|pod| !pod.at("spec.hostNetwork").is_true())
            {
                directory.by_pod_address.entry(pod.at("status.podIP").text()).or_default().push(service);
            }
        }
        directory
    }

    /// The service that a client means by a host. Its own services are none that it depends on.
    fn endpoint(&self, client: &Object, host: &Host) -> Option<Endpoint<'a>> {
        let by_address = self.by_address.get(host.name).or(self.by_pod_address.get(host.name));
        let service = match by_address {
            Some(services) => {
                services.iter().copied().find(|service| self.dump.same_source(service.file, client.file))?
            }
            None if host.is_marked || host.name.contains('.') => self.by_name(client, host.name)?,
            None => return None,
        };
        let is_own = client.linked_from(Relation::Selects).any(|own| own == service.id);
        (!is_own).then_some(Endpoint { service, port: host.port })
    }

    fn by_name(&self, client: &Object, host: &str) -> Option<&'a Object> {
        let find = |(name, namespace): (&str, &str)| {
            self.dump
                .find_named(kinds::SERVICE, namespace, name)
                .filter(|service| !service.is_inferred() && !service.former)
        };
        // `db-0.db` is a pod of a headless service beside the client.
        let of_member = || {
            find((host.split_once('.')?.1, &client.namespace))
                .filter(|service| service.at("spec.clusterIP").text() == "None")
        };
        service_name(host, &client.namespace).and_then(find).or_else(of_member)
    }

    /// The service that a line of a pod's log is about.
    pub fn named_in_log(&self, pod: &Object, line: &str, failure: Option<Failure>) -> Option<Endpoint<'a>> {
        // A failed look-up names both the resolver and the host, and is about one of them.
        let is_about_resolver = failure == Some(Failure::ResolverSilent);
        let endpoints = hosts(line).filter_map(|host| self.endpoint(pod, &host));
        endpoints
            .filter(|endpoint| (endpoint.port == Some(DNS_PORT)) == is_about_resolver)
            .min_by_key(|endpoint| endpoint.port.is_none())
    }

    /// The services that a pod's environment, commands and mounted ConfigMaps name.
    pub fn configured(&self, pod: &'a Object) -> Vec<Endpoint<'a>> {
        let mut endpoints: Vec<Endpoint> = Vec::new();
        for (text, may_be_bare) in self.settings(pod) {
            if is_certificate_bundle(text) {
                continue;
            }
            for host in
                hosts(text).filter(|host| may_be_bare || host.name.len() < text.len() || host.name.contains('.'))
            {
                let new = self
                    .endpoint(pod, &host)
                    .filter(|new| endpoints.iter().all(|known| known.service.id != new.service.id));
                endpoints.extend(new);
            }
        }
        endpoints
    }

    /// Each with whether a bare word, as its whole value, is a host.
    fn settings(&self, pod: &'a Object) -> Vec<(&'a str, bool)> {
        let environment = self.dump.environment(pod).into_iter();
        let mut settings: Vec<_> = environment.map(|(variable, value)| (value, holds_address(variable))).collect();
        for container in Container::all(pod.root()) {
            settings.extend(
                container.spec.each("command").chain(container.spec.each("args")).map(|word| (word.text(), false)),
            );
        }
        for name in pod.root().each("spec.volumes").filter_map(|volume| volume.at("configMap.name").non_empty()) {
            let files = self.dump.find_named(kinds::CONFIG_MAP, &pod.namespace, name).map(|map| map.at("data"));
            settings.extend(files.unwrap_or_default().children().map(|file| (file.text(), holds_address(file.key()))));
        }
        settings
    }
}

/// Nearly every pod mounts one, of up to 200 KB, and none names a service.
fn is_certificate_bundle(text: &str) -> bool {
    text.trim_ascii_end().ends_with("-----END CERTIFICATE-----") && text.starts_with(['-', '#'])
}

/// Whether a setting's name says that its value is an address.
pub fn holds_address(name: &str) -> bool {
    const ENDINGS: [&str; 9] =
        ["HOST", "HOSTNAME", "ADDR", "ADDRESS", "SERVER", "ENDPOINT", "URL", "BROKER", "BROKERS"];
    let name = name.to_ascii_uppercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}
