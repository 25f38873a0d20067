//! The names and values in a dump that identify its site, each with its class.

use std::collections::BTreeMap;

use base64::Engine;
use rustc_hash::FxHashSet;

use crate::link::Dump;
use crate::model::pod::Container;
use crate::model::tree::Value;
use crate::query::mask;

/// Registries and API groups that say nothing about whose cluster this is.
const PUBLIC: [&str; 13] = [
    "docker.io",
    "quay.io",
    "ghcr.io",
    "gcr.io",
    "k8s.io",
    "kubernetes.io",
    "openshift.io",
    "redhat.io",
    "redhat.com",
    "coreos.com",
    "cncf.io",
    "public.ecr.aws",
    "mcr.microsoft.com",
];
/// Environment values too common to be anyone's, whose replacement would garble every sentence.
const COMMON: [&str; 12] =
    ["true", "false", "info", "debug", "error", "warn", "none", "null", "default", "enabled", "disabled", "container"];
pub fn is_public(host: &str) -> bool {
    PUBLIC.iter().any(|public| host.strip_suffix(public).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
}

pub fn collect(dump: &Dump, found: &mut BTreeMap<String, &'static str>) {
    let names: FxHashSet<&str> = dump
        .objects
        .iter()
        .flat_map(|object| {
            [&*object.name, &object.namespace, &object.kind.name]
                .into_iter()
                .chain(Container::all(object.root()).map(|it| it.name))
        })
        .collect();
    let mut add = |class, text: &str| {
        found.extend((text.len() >= 2 && !found.contains_key(text)).then(|| (text.to_owned(), class)))
    };
    for node in dump.all("Node") {
        let addresses = node
            .root()
            .each("status.addresses")
            .filter(|address| !address.text_at("type").ends_with("IP"))
            .map(|address| address.text_at("address"));
        let short = node.name.split('.').next().filter(|short| short.parse::<u8>().is_err());
        [&*node.name, node.at("metadata.labels").get("kubernetes.io/hostname").text()]
            .into_iter()
            .chain(addresses)
            .chain(short)
            .for_each(|name| add("node", name));
    }
    dump.events.iter().filter_map(|event| event.node()).for_each(|name| add("node", name));
    let pulled = dump.events.iter().filter_map(|event| event.image());
    let images = dump
        .objects
        .iter()
        .flat_map(|object| Container::all(object.root()).map(|container| container.image()))
        .chain(pulled);
    let registries = images
        .filter_map(|image| Some(image.split_once('/')?.0))
        .filter(|host| host.contains(['.', ':']))
        .filter_map(|host| host.split(':').next());
    registries
        .filter(|host| !is_public(host) && *host != "localhost" && host.parse::<std::net::Ipv4Addr>().is_err())
        .for_each(|host| add("registry", host));
    let mut values: Vec<(&'static str, String)> = Vec::new();
    for object in &dump.objects {
        let is_host = |field: &Value| {
            matches!(field.key(), "host" | "hostname" | "externalName" | "server" | "hosts" | "hostnames")
        };
        let hosts = object
            .at("spec")
            .descendants()
            .chain(object.at("status").descendants())
            .filter(is_host)
            .flat_map(|field| field.children().chain([field]));
        hosts
            .map(Value::text)
            .filter(|host| host.contains('.') && !is_public(host) && host.parse::<std::net::Ipv4Addr>().is_err())
            .for_each(|host| add("host", host.trim_start_matches("*.")));
        for container in Container::all(object.root()) {
            let map = |reference: Value| {
                dump.find_named("ConfigMap", &object.namespace, reference.text_at("name"))
                    .map(|map| map.at("data"))
                    .unwrap_or_default()
            };
            let keyed = container
                .spec
                .each("env")
                .map(|it| it.at("valueFrom.configMapKeyRef"))
                .filter(|it| it.exists())
                .map(|it| map(it).get(it.text_at("key")));
            let whole = container.spec.each("envFrom").flat_map(|source| map(source.get("configMapRef")).children());
            values.extend(
                container
                    .spec
                    .each("env")
                    .map(|variable| variable.get("value"))
                    .chain(keyed)
                    .chain(whole)
                    .map(|value| ("value", value.text().into())),
            );
        }
    }
    for record in dump.files.iter().flat_map(|file| &file.records) {
        for value in record.secret.iter().flat_map(|secret| mask::secret_values(secret.root(), true)) {
            let decoded = base64::engine::general_purpose::STANDARD
                .decode(value)
                .ok()
                .and_then(|bytes| String::from_utf8(bytes).ok());
            values.extend([value.to_owned()].into_iter().chain(decoded).map(|value| ("token", value)));
        }
    }
    let is_telling = |line: &&str| {
        line.len() >= 4
            && !names.contains(line)
            && !COMMON.contains(&line.to_lowercase().as_str())
            && line.parse::<u16>().is_err()
            && line.parse::<std::net::IpAddr>().is_err()
    };
    for (class, value) in &values {
        // A summary quotes a value with its white space squeezed.
        value
            .lines()
            .map(str::trim)
            .filter(is_telling)
            .flat_map(|line| [line.to_owned(), line.split_whitespace().collect::<Vec<_>>().join(" ")])
            .for_each(|line| add(class, &line));
    }
}
