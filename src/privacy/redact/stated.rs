//! The names and values that a dump states, and that identify its site.

use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;

use super::credential_words::Credential;
use super::known::{self, Known};
use super::span::Class;
use super::{credential_words, credentials, hosts, introduced, tokens};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Dump, Object};
use crate::model::pattern::{groups, pattern};
use crate::model::tree::{Tag, Value};
use crate::privacy::secrets;

/// A shorter value would be found all over a report by chance.
const SHORTEST_VALUE: usize = 4;
/// A longer line of a Secret is a packed file, and no setting with a password in it.
const LONGEST_SETTING: usize = 4096;
/// Kinds whose objects are named after their node.
const NODE_NAMESAKES: [&str; 5] = ["CSINode", "CiliumNode", "Machine", "BareMetalHost", "NodeMetrics"];

pub fn collect(dumps: &[&Dump]) -> Known {
    let mut known = Known::default();
    for dump in dumps {
        keep_names(dump, &mut known);
    }
    for dump in dumps {
        add_names(dump, &mut known);
        for (value, _) in spelled_credentials(dump) {
            add_credential(value, &mut known);
        }
        add_environment(dump, &mut known);
        add_secrets(dump, &mut known);
    }
    known
}

/// The names alone, without any value.
pub fn names(dump: &Dump) -> Known {
    let mut known = Known::default();
    keep_names(dump, &mut known);
    add_names(dump, &mut known);
    known
}

fn add_names(dump: &Dump, known: &mut Known) {
    for object in &dump.objects {
        add_object(object, known);
    }
    add_events(dump, known);
}

/// The credentials that objects spell out in a field, a header or an argument.
pub fn spelled_credentials(dump: &Dump) -> Vec<(&str, Credential)> {
    let mut found = Vec::new();
    for field in dump.objects.iter().flat_map(|object| object.root().descendants()) {
        match field.key() {
            "" => {}
            "args" | "command" => found.extend(credentials_in_arguments(field)),
            "httpHeaders" => {
                for header in field.children() {
                    let credential = credential_words::named_by(header.text_at("name"));
                    found.extend(credential.map(|credential| (header.text_at("value"), credential)));
                }
            }
            key if matches!(field.tag(), Tag::String | Tag::Number) => {
                found.extend(credential_words::named_by(key).map(|credential| (field.text(), credential)));
            }
            _ => {}
        }
    }
    found
}

fn keep_names(dump: &Dump, known: &mut Known) {
    for object in &dump.objects {
        for name in [&*object.name, &object.namespace, &object.kind.name] {
            known.keep(name);
        }
        for container in Container::all(object.root()) {
            known.keep(container.name);
        }
    }
    for version in dump.all(kinds::CLUSTER_VERSION) {
        known.keep(version.at("status.desired.version").text());
    }
}

fn add_object(object: &Object, known: &mut Known) {
    let is_node_lease = &*object.namespace == "kube-node-lease" && &*object.kind.name == "Lease";
    if object.is(kinds::NODE) || is_node_lease || NODE_NAMESAKES.contains(&&*object.kind.name) {
        add_node(&object.name, known);
        for address in object.root().each("status.addresses") {
            add_node(address.text_at("address"), known);
        }
    }
    for container in Container::all(object.root()) {
        add_registry(container.image(), known);
    }
    for field in object.root().descendants() {
        add_field(field, known);
    }
}

fn add_environment(dump: &Dump, known: &mut Known) {
    for (name, value) in dump.objects.iter().flat_map(|object| dump.environment(object)).unique() {
        match credential_words::named_by(name) {
            Some(_) => add_credential(value, known),
            None => add_value(Class::Value, value, known),
        }
    }
}

fn add_events(dump: &Dump, known: &mut Known) {
    for event in &dump.events {
        add_node(event.node().unwrap_or_default(), known);
        add_registry(event.image().unwrap_or_default(), known);
    }
    for message in dump.events.iter().map(|event| event.message()).unique() {
        introduced::learn(message, known);
    }
}

/// The value of a field whose key says what it is.
fn add_field(field: Value, known: &mut Known) {
    let text = field.text();
    match field.key() {
        "" => {}
        "nodeName" | "nominatedNodeName" | "kubernetes.io/hostname" | "volume.kubernetes.io/selected-node" => {
            add_node(text, known);
        }
        "host" | "hosts" | "hostname" | "externalName" | "dnsNames" | "domain" => {
            for host in texts(field).filter(|host| host.contains('.')) {
                add_host(host, known);
            }
        }
        "hostnames" | "server" => {
            for host in texts(field).filter(|host| host.len() >= SHORTEST_VALUE) {
                add_host(host, known);
            }
        }
        "baseDomain" => add_host(text, known),
        "infrastructureName" => add_infrastructure(text, known),
        "clusterName"
        | "clusterID"
        | "cluster-name"
        | "cluster.x-k8s.io/cluster-name"
        | "alpha.eksctl.io/cluster-name"
        | "kubernetes.azure.com/cluster"
        | "machine.openshift.io/cluster-api-cluster" => {
            add_name(Class::Cluster, text, known);
        }
        "accountID"
        | "accountId"
        | "projectID"
        | "projectId"
        | "tenantID"
        | "tenantId"
        | "subscriptionID"
        | "subscriptionId"
        | "resourceGroup"
        | "resourceGroupName"
        | "networkResourceGroupName" => {
            add_name(Class::Account, text, known);
        }
        "providerID" | "volumeHandle" | "eks.amazonaws.com/role-arn" => introduced::learn(text, known),
        _ => {}
    }
}

/// The text of a scalar, or those of a list's items.
fn texts(field: Value<'_>) -> impl Iterator<Item = &str> {
    field.children().filter(move |_| field.tag() == Tag::List).chain([field]).filter_map(Value::non_empty)
}

/// A comparison shows an argument by itself, without the flag before it.
fn credentials_in_arguments(arguments: Value<'_>) -> impl Iterator<Item = (&str, Credential)> {
    arguments.children().map(Value::text).tuple_windows().filter_map(|(flag, argument)| {
        if matches!(flag, "-u" | "--user") && argument.contains(':') {
            return Some((argument, Credential::Password));
        }
        let is_pair = flag.starts_with('-') && !flag.contains('=') && !argument.starts_with('-');
        Some((argument, is_pair.then(|| credential_words::named_by(flag))??))
    })
}

fn add_name(class: Class, name: &str, known: &mut Known) {
    if name.len() >= SHORTEST_VALUE {
        known.add_if_telling(class, name);
    }
}

fn add_node(name: &str, known: &mut Known) {
    if name.parse::<IpAddr>().is_ok() {
        return;
    }
    known.add(Class::Node, name);
    let short = name.split('.').next().unwrap_or(name);
    known.add(Class::Node, short);
    add_parent_domain(name, known);
    // Installers name a node after its cluster and its role.
    if let Some([cluster]) = groups(pattern!(r"^(.+?)-(?:master|worker|control-plane|infra)(?:-|[0-9]*$)"), short) {
        add_name(Class::Cluster, cluster, known);
    }
}

/// OpenShift adds a random suffix to the cluster's name.
fn add_infrastructure(name: &str, known: &mut Known) {
    known.add(Class::Cluster, name);
    if let Some((cluster, _)) = name.rsplit_once('-')
        && !known::is_common(cluster)
    {
        known.add(Class::Cluster, cluster);
    }
}

fn add_host(host: &str, known: &mut Known) {
    let host = host.trim_start_matches("*.");
    let is_name = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_'));
    if !is_name || !hosts::is_private(host) {
        return;
    }
    // An Ingress or a Certificate is often named after its host.
    if host.contains('.') {
        known.add(Class::Host, host);
        add_parent_domain(host, known);
    } else {
        known.add_if_telling(Class::Host, host);
    }
}

/// It gives away the site in the names of other hosts too.
fn add_parent_domain(host: &str, known: &mut Known) {
    if let Some((_, parent)) = host.split_once('.')
        && parent.contains('.')
        && hosts::is_private(host)
        && hosts::is_private(parent)
    {
        known.add(Class::Host, parent);
    }
}

fn add_registry(image: &str, known: &mut Known) {
    let Some((registry, _)) = image.split_once('/') else { return };
    let host = registry.split(':').next().unwrap_or(registry);
    if registry.contains(['.', ':']) && hosts::is_private(host) {
        known.add(Class::Registry, host);
        // A must-gather's folder is named after its image in this spelling.
        known.add(Class::Registry, &host.replace('.', "-"));
    }
}

fn add_secrets(dump: &Dump, known: &mut Known) {
    for record in dump.files.iter().flat_map(|file| &file.records) {
        let Some(tree) = &record.secret else { continue };
        for field in secrets::data_fields(tree.root(), secrets::Holder::of(record)) {
            let decoded = STANDARD.decode(field.text()).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            for value in [field.text()].into_iter().chain(decoded.as_deref()) {
                match credential_words::named_by(field.key()) {
                    Some(_) => add_credential(value, known),
                    None => add_value(Class::Token, value, known),
                }
            }
        }
    }
}

/// Unlike another value, it counts even where it looks like a port's number.
fn add_credential(value: &str, known: &mut Known) {
    if value.parse::<u16>().is_ok() {
        add_name(Class::Token, value, known);
    } else if value != secrets::HIDDEN {
        add_value(Class::Token, value, known);
    }
}

fn add_value(class: Class, value: &str, known: &mut Known) {
    for line in value.lines().map(str::trim) {
        // What is found by its shape anyway need not be remembered, and that is most of all certificates and keys.
        let has_shape = tokens::is_opaque(line) || line.parse::<IpAddr>().is_ok();
        if line.len() < SHORTEST_VALUE || has_shape || line.parse::<u16>().is_ok() {
            continue;
        }
        known.add_if_telling(class, line);
        if line.len() <= LONGEST_SETTING {
            add_spellings(class, line, known);
            add_inner_credentials(line, known);
        }
    }
}

/// A summary quotes a value with its white space squeezed, and a comparison may quote it as JSON.
fn add_spellings(class: Class, line: &str, known: &mut Known) {
    if memchr::memchr2(b' ', b'\t', line.as_bytes()).is_some() {
        known.add(class, &line.split_whitespace().join(" "));
    }
    if memchr::memchr3(b'"', b'\\', b'\t', line.as_bytes()).is_some() {
        let quoted = serde_json::Value::from(line).to_string();
        known.add(class, &quoted[1..quoted.len() - 1]);
    }
}

/// A program may print the password of a connection string or a configuration file by itself.
fn add_inner_credentials(line: &str, known: &mut Known) {
    for credential in inner_credentials(line, known) {
        add_name(Class::Token, credential, known);
    }
}

pub fn inner_credentials<'a>(line: &'a str, known: &Known) -> Vec<&'a str> {
    // At the end of a line, `=` is the padding of base64.
    if line.len() > LONGEST_SETTING || memchr::memchr2(b':', b'=', line.trim_end_matches('=').as_bytes()).is_none() {
        return Vec::new();
    }
    let mut spans = Vec::new();
    credentials::find(line, known, &mut spans);
    let passwords = tokens::logins(line).into_iter().filter_map(|login| Some(line[login].split_once(':')?.1));
    spans.into_iter().map(|span| &line[span.range]).chain(passwords).collect()
}
