//! A described container: its spec and, in a pod, its status.

use serde_json::{Value as Json, json};

use super::described::{Mapping, field, mapped};
use super::entries::{AMOUNTS, DATE, FLAG, LONG_TEXT, NUMBER, TEXT};
use super::fields::{number, number_or_name, set, set_text};
use super::outline::Entry;
use super::table::before_slash;
use crate::model::pattern::{groups, pattern};

pub const RESOURCES: Mapping = &[field("Limits", "limits", AMOUNTS), field("Requests", "requests", AMOUNTS)];

const SPEC: Mapping = &[
    field("Image", "image", TEXT),
    field("Port", "ports", ports),
    field("Ports", "ports", ports),
    field("Command", "command", arguments),
    field("Args", "args", arguments),
    field("Limits", "resources.limits", AMOUNTS),
    field("Requests", "resources.requests", AMOUNTS),
    field("Liveness", "livenessProbe", probe),
    field("Readiness", "readinessProbe", probe),
    field("Startup", "startupProbe", probe),
    field("Environment", "env", environment),
    field("Environment Variables", "env", environment),
    field("Environment Variables from", "envFrom", environment_sources),
    field("Mounts", "volumeMounts", mounts),
    field("Volume Mounts", "volumeMounts", mounts),
];

const STATUS: Mapping = &[
    field("Container ID", "containerID", TEXT),
    field("Image", "image", TEXT),
    field("Image ID", "imageID", TEXT),
    field("State", "state", state),
    field("Last State", "lastState", state),
    field("Ready", "ready", FLAG),
    field("Restart Count", "restartCount", NUMBER),
];

const STATE: Mapping = &[
    field("Reason", "reason", reason),
    field("Message", "message", LONG_TEXT),
    field("Exit Code", "exitCode", NUMBER),
    field("Signal", "signal", NUMBER),
    field("Started", "startedAt", DATE),
    field("Finished", "finishedAt", DATE),
];

pub fn specs(containers: Entry) -> Json {
    containers.body.entries().map(spec).collect()
}

pub fn statuses(containers: Entry) -> Json {
    containers.body.entries().filter(|container| container.body.has("State")).map(status).collect()
}

fn spec(container: Entry) -> Json {
    let mut spec = mapped(SPEC, container.body);
    set(&mut spec, "name", container.key);
    let host_ports = container.body.value("Host Port").or_else(|| container.body.value("Host Ports"));
    if let (Some(Json::Array(ports)), Some(host_ports)) = (spec.get_mut("ports"), host_ports) {
        for (port, host_port) in ports.iter_mut().zip(host_ports.split(", ").map(before_slash)) {
            if host_port != "0" {
                set(port, "hostPort", number(host_port));
            }
        }
    }
    spec
}

fn status(container: Entry) -> Json {
    let mut status = mapped(STATUS, container.body);
    set(&mut status, "name", container.key);
    status
}

fn state(entry: Entry) -> Json {
    json!({ entry.value.to_ascii_lowercase(): mapped(STATE, entry.body) })
}

/// Until 1.1, the kubelet gave a sentence for why a container waits.
fn reason(entry: Entry) -> Json {
    entry.non_empty().map(|reason| if reason.starts_with("Image: ") { "ContainerCreating" } else { reason }).into()
}

fn ports(entry: Entry) -> Json {
    let Some(list) = entry.non_empty() else { return Json::Null };
    list.split(", ").filter_map(port).collect()
}

/// `8080/TCP (http)`.
fn port(text: &str) -> Option<Json> {
    let [container_port, protocol, name] = groups(pattern!(r"^(\d+)/(\w*)(?: \((\S+)\))?"), text)?;
    let mut port = json!({ "containerPort": number(container_port), "protocol": "TCP" });
    set_text(&mut port, "protocol", protocol);
    set_text(&mut port, "name", name);
    Some(port)
}

/// One argument a line. A more indented line can only be a part of the argument above it.
fn arguments(entry: Entry) -> Json {
    let level = entry.body.rows.first().map_or(0, |row| row.indent);
    let mut arguments: Vec<String> = Vec::new();
    for row in entry.body.filled_rows() {
        match arguments.last_mut() {
            Some(last) if row.indent > level => {
                last.push('\n');
                last.push_str(&row.text_beyond(level));
            }
            _ => arguments.push(row.text.into()),
        }
    }
    arguments.into()
}

/// `http-get http://:80/ delay=0s timeout=1s period=10s #success=1 #failure=3`.
fn probe(entry: Entry) -> Json {
    let text = entry.text();
    let Some((action, settings)) = text.rfind(" delay=").map(|start| text.split_at(start)) else {
        return Json::Null;
    };
    let (method, target) = action.split_once(' ').unwrap_or((action, ""));
    let mut probe = probe_handler(method, target.trim_ascii());
    for (name, value) in settings.split_ascii_whitespace().filter_map(|setting| setting.split_once('=')) {
        let path = match name {
            "delay" => "initialDelaySeconds",
            "timeout" => "timeoutSeconds",
            "period" => "periodSeconds",
            "#success" | "successThreshold" => "successThreshold",
            "#failure" | "failureThreshold" => "failureThreshold",
            _ => continue,
        };
        set(&mut probe, path, number(value.trim_end_matches('s')));
    }
    probe
}

fn probe_handler(method: &str, target: &str) -> Json {
    let address = pattern!(r"^(?:(\w+)://)?.*?:([\w-]+)(/\S*)?(?: |$)");
    let [scheme, port, path] = groups(address, target).unwrap_or_default();
    let port = number_or_name(port);
    match method {
        "http-get" => json!({ "httpGet": { "scheme": scheme.to_ascii_uppercase(), "port": port, "path": path } }),
        "tcp-socket" => json!({ "tcpSocket": { "port": port } }),
        "grpc" => json!({ "grpc": { "port": port } }),
        "exec" => json!({ "exec": { "command": [target.trim_start_matches('[').trim_end_matches(']')] } }),
        _ => json!({}),
    }
}

fn environment(entry: Entry) -> Json {
    let variable = |variable: Entry| match variable_source(variable.value) {
        Some(source) => json!({ "name": variable.key, "valueFrom": source }),
        None => json!({ "name": variable.key, "value": variable.text() }),
    };
    entry.body.entries().map(variable).collect()
}

fn variable_source(value: &str) -> Option<Json> {
    let from_key = pattern!(r"^<set to the key '(.*)' (in secret|of config map) '(.*)'>(?: +Optional: (\w+))?");
    if let Some([key, holder, name, optional]) = groups(from_key, value) {
        let reference = if holder == "in secret" { "secretKeyRef" } else { "configMapKeyRef" };
        return Some(json!({ reference: { "key": key, "name": name, "optional": optional == "true" } }));
    }
    let [path] = groups(pattern!(r"^(?:\S+ )?\(v1:(\S+)\)$"), value)?;
    Some(json!({ "fieldRef": { "fieldPath": path } }))
}

fn environment_sources(entry: Entry) -> Json {
    let source = |line| {
        let [name, kind, optional] = groups(pattern!(r"^(\S+) +(Secret|ConfigMap)\b.*Optional: (\w+)"), line)?;
        let reference = if kind == "Secret" { "secretRef" } else { "configMapRef" };
        Some(json!({ reference: { "name": name, "optional": optional == "true" } }))
    };
    entry.body.lines().filter_map(source).collect()
}

fn mounts(entry: Entry) -> Json {
    entry.body.lines().filter_map(mount).collect()
}

/// `/data from cache (ro,path="a")`.
fn mount(line: &str) -> Option<Json> {
    let [path, name, mode, sub_path] = groups(pattern!(r#"^(.*) from (\S+) \((r[ow])(?:,path="(.*)")?"#), line)?;
    let mut mount = json!({ "mountPath": path, "name": name });
    if mode == "ro" {
        set(&mut mount, "readOnly", true);
    }
    set_text(&mut mount, "subPath", sub_path);
    Some(mount)
}
