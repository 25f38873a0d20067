//! The names and values in a dump that identify its site, each with its class.

use std::collections::BTreeMap;
use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashSet;

use crate::kinds;
use crate::kinds::pod::{self, Container};
use crate::link::{Dump, Object};
use crate::model::pattern::pattern;
use crate::model::tree::{Tag, Value};
use crate::privacy::secrets;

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

/// Texts, each with its class.
pub type Found = BTreeMap<String, &'static str>;

fn add(found: &mut Found, class: &'static str, text: &str) {
    if text.len() >= 2 && !found.contains_key(text) {
        found.insert(text.into(), class);
    }
}

pub fn collect(dump: &Dump, found: &mut Found) {
    let kept = kept_words(dump);
    nodes(dump, found);
    registries(dump, found);
    dump.objects.iter().for_each(|object| hosts(object, &kept, found));
    values(dump, &mut |class, value| {
        let is_telling = |line: &&str| {
            line.len() >= 4
                && !kept.contains(line)
                && !COMMON.contains(&line.to_lowercase().as_str())
                && line.parse::<u16>().is_err()
                && line.parse::<IpAddr>().is_err()
        };
        for line in value.lines().map(str::trim).filter(is_telling) {
            // A summary quotes a value with its white space squeezed, and a comparison may quote it as JSON.
            let escaped = serde_json::Value::from(line).to_string();
            let squeezed = line.split_whitespace().collect::<Vec<_>>().join(" ");
            [line, &squeezed, &escaped[1..escaped.len() - 1]].into_iter().for_each(|text| add(found, class, text));
        }
    });
}

/// What a report is useless without: names, and the cluster's version.
fn kept_words(dump: &Dump) -> FxHashSet<&str> {
    let names = dump.objects.iter().flat_map(|object| {
        let containers = Container::all(object.root()).map(|container| container.name);
        [&*object.name, &object.namespace, &object.kind.name].into_iter().chain(containers)
    });
    names.chain(dump.all(kinds::CLUSTER_VERSION).map(|version| version.at("status.desired.version").text())).collect()
}

fn nodes(dump: &Dump, found: &mut Found) {
    for node in dump.all(kinds::NODE) {
        let named = node.root().each("status.addresses").filter(|address| !address.text_at("type").ends_with("IP"));
        let short = node.name.split('.').next().filter(|short| short.parse::<u8>().is_err());
        let names = [&*node.name].into_iter().chain(named.map(|address| address.text_at("address"))).chain(short);
        names.for_each(|name| add(found, "node", name));
    }
    for object in &dump.objects {
        for labels in [object.at("metadata.labels"), pod::spec(object.root()).get("nodeSelector")] {
            add(found, "node", labels.get("kubernetes.io/hostname").text());
        }
    }
    dump.events.iter().filter_map(|event| event.node()).for_each(|name| add(found, "node", name));
}

fn is_private(host: &str) -> bool {
    !is_public(host) && host != "localhost" && host.parse::<IpAddr>().is_err()
}

fn registries(dump: &Dump, found: &mut Found) {
    let stated =
        dump.objects.iter().flat_map(|object| Container::all(object.root()).map(|container| container.image()));
    let images = stated.chain(dump.events.iter().filter_map(|event| event.image()));
    let hosts = images.filter_map(|image| Some(image.split_once('/')?.0)).filter(|host| host.contains(['.', ':']));
    let hosts = hosts.filter_map(|host| host.split(':').next()).filter(|host| is_private(host));
    hosts.for_each(|host| add(found, "registry", host));
}

fn hosts(object: &Object, kept: &FxHashSet<&str>, found: &mut Found) {
    for field in object.at("spec").descendants().chain(object.at("status").descendants()) {
        let needs_dot = match field.key() {
            "host" | "hosts" | "hostname" | "externalName" => true,
            "hostnames" | "server" | "infrastructureName" => false,
            _ => continue,
        };
        let is_host = |host: &&str| host.contains('.') || (!needs_dot && host.len() >= 4 && !kept.contains(host));
        let hosts = field.children().chain([field]).map(Value::text).filter(is_host).filter(|host| is_private(host));
        hosts.for_each(|host| add(found, "host", host.trim_start_matches("*.")));
    }
}

/// Whether a key, a flag or a header is named like one that holds a credential.
fn names_credential(name: &str) -> bool {
    pattern!(r"(?i-u)(password|passwd|pwd|pass|secret|token|credentials?|authorization|cookie|(api|access|private|secret)[_.-]?key)$").is_match(name)
}

/// Environment values, Secret values, and whatever else is named like a credential.
fn values(dump: &Dump, visit: &mut dyn FnMut(&'static str, &str)) {
    for secret in dump.files.iter().flat_map(|file| &file.records).filter_map(|record| record.secret.as_ref()) {
        for value in secrets::secret_values(secret.root(), true) {
            let decoded = STANDARD.decode(value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            [value].into_iter().chain(decoded.as_deref()).for_each(|value| visit("token", value));
        }
    }
    for object in &dump.objects {
        dump.environment(object).into_iter().for_each(|(_, value)| visit("value", value));
        let mut before = "";
        for field in object.root().descendants() {
            let follows_flag = field.key().is_empty() && before.starts_with('-') && names_credential(before);
            let is_named = field.tag() == Tag::String && names_credential(field.key());
            if (follows_flag && !field.text().starts_with('-')) || (is_named && field.text() != secrets::HIDDEN) {
                visit("token", field.text());
            }
            let headers = field.children().filter(|_| field.key() == "httpHeaders");
            let headers = headers.filter(|header| names_credential(header.text_at("name")));
            headers.for_each(|header| visit("token", header.text_at("value")));
            before = field.text();
        }
    }
}
