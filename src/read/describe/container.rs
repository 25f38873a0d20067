//! A described container: its spec and, in a pod, its status.

use serde_json::{Value as Json, json};

use super::layout::Entry;
use super::mapping::{AMOUNTS, DATE, FLAG, LONG_TEXT, Mapping, NUMBER, TEXT, mapped};
use crate::model::pattern::{groups, pattern};
use crate::read::fields::{number, number_or_name, set};

const SPEC: Mapping = &[
    ("Image", "image", TEXT),
    ("Port", "ports", ports),
    ("Ports", "ports", ports),
    ("Command", "command", arguments),
    ("Args", "args", arguments),
    ("Limits", "resources.limits", AMOUNTS),
    ("Requests", "resources.requests", AMOUNTS),
    ("Liveness", "livenessProbe", probe),
    ("Readiness", "readinessProbe", probe),
    ("Startup", "startupProbe", probe),
    ("Environment", "env", environment),
    ("Environment Variables", "env", environment),
    ("Environment Variables from", "envFrom", environment_sources),
    ("Mounts", "volumeMounts", mounts),
    ("Volume Mounts", "volumeMounts", mounts),
];

const STATUS: Mapping = &[
    ("Container ID", "containerID", TEXT),
    ("Image", "image", TEXT),
    ("Image ID", "imageID", TEXT),
    ("State", "state", state),
    ("Last State", "lastState", state),
    ("Ready", "ready", FLAG),
    ("Restart Count", "restartCount", NUMBER),
];

const STATE: Mapping = &[
    ("Reason", "reason", TEXT),
    ("Message", "message", LONG_TEXT),
    ("Exit Code", "exitCode", NUMBER),
    ("Signal", "signal", NUMBER),
    ("Started", "startedAt", DATE),
    ("Finished", "finishedAt", DATE),
];

pub fn spec(container: Entry) -> Json {
    let mut spec = mapped(SPEC, container.body);
    spec["name"] = container.key.into();
    let host_ports = container.body.value("Host Port").or(container.body.value("Host Ports")).unwrap_or("").split(", ");
    for (port, host) in spec.get_mut("ports").and_then(Json::as_array_mut).into_iter().flatten().zip(host_ports) {
        set(port, "hostPort", host.split('/').next().filter(|number| *number != "0").map(number));
    }
    spec
}

pub fn status(container: Entry) -> Option<Json> {
    let mut status = container.body.has("State").then(|| mapped(STATUS, container.body))?;
    status["name"] = container.key.into();
    Some(status)
}

fn state(entry: Entry) -> Json {
    json!({ entry.value.to_ascii_lowercase(): mapped(STATE, entry.body) })
}

fn ports(entry: Entry) -> Json {
    let port = |text| {
        let [port, protocol, name] = groups(pattern!(r"^(\d+)/(\w*)(?: \((\S+)\))?"), text)?;
        let mut port =
            json!({ "containerPort": number(port), "protocol": if protocol.is_empty() { "TCP" } else { protocol } });
        set(&mut port, "name", Some(name).filter(|name| !name.is_empty()));
        Some(port)
    };
    entry.non_empty().map(|text| text.split(", ").filter_map(port).collect::<Json>()).into()
}

/// One argument a line. A more indented line can only be a part of the argument above it.
fn arguments(entry: Entry) -> Json {
    let level = entry.body.rows.first().map_or(0, |row| row.indent);
    let mut arguments: Vec<String> = Vec::new();
    for row in entry.body.rows.iter().filter(|row| !row.text.is_empty()) {
        match arguments.last_mut().filter(|_| row.indent > level) {
            Some(last) => *last += &format!("\n{}{}", " ".repeat(row.indent - level), row.text),
            None => arguments.push(row.text.into()),
        }
    }
    arguments.into()
}

fn probe(entry: Entry) -> Json {
    let layout = pattern!(r"(?s)^(\S+) (.*?) *delay=(\d+)s timeout=(\d+)s period=(\d+)s #success=(\d+) #failure=(\d+)");
    let text = entry.text();
    let Some([method, target, delay, timeout, period, success, failure]) = groups(layout, &text) else {
        return Json::Null;
    };
    let mut probe = json!({
        "initialDelaySeconds": number(delay), "timeoutSeconds": number(timeout), "periodSeconds": number(period),
        "successThreshold": number(success), "failureThreshold": number(failure),
    });
    let [scheme, port, path] =
        groups(pattern!(r"^(?:(\w+)://)?.*?:([\w-]+)(/\S*)?(?: |$)"), target).unwrap_or_default();
    match method {
        "http-get" => {
            probe["httpGet"] =
                json!({ "scheme": scheme.to_ascii_uppercase(), "port": number_or_name(port), "path": path })
        }
        "tcp-socket" => probe["tcpSocket"] = json!({ "port": number_or_name(port) }),
        "grpc" => probe["grpc"] = json!({ "port": number_or_name(port) }),
        "exec" => probe["exec"] = json!({ "command": [target.trim_start_matches('[').trim_end_matches(']')] }),
        _ => {}
    }
    probe
}

fn environment(entry: Entry) -> Json {
    let variable = |variable: Entry| {
        let keyed = pattern!(r"^<set to the key '(.*)' (in secret|of config map) '(.*)'>(?: +Optional: (\w+))?");
        let field = pattern!(r"^(?:\S+ )?\(v1:(\S+)\)$");
        let source = match (groups(keyed, variable.value), groups(field, variable.value)) {
            (Some([key, kind, name, optional]), _) => {
                let field = if kind == "in secret" { "secretKeyRef" } else { "configMapKeyRef" };
                json!({ field: { "key": key, "name": name, "optional": optional == "true" } })
            }
            (_, Some([path])) => json!({ "fieldRef": { "fieldPath": path } }),
            _ => return json!({ "name": variable.key, "value": variable.text() }),
        };
        json!({ "name": variable.key, "valueFrom": source })
    };
    entry.body.entries().map(variable).collect()
}

fn environment_sources(entry: Entry) -> Json {
    let source = |line| {
        let [name, kind, optional] = groups(pattern!(r"^(\S+) +(Secret|ConfigMap)\b.*Optional: (\w+)"), line)?;
        let field = if kind == "Secret" { "secretRef" } else { "configMapRef" };
        Some(json!({ field: { "name": name, "optional": optional == "true" } }))
    };
    entry.body.lines().filter_map(source).collect()
}

fn mounts(entry: Entry) -> Json {
    let mount = |line| {
        let [path, name, mode, sub_path] = groups(pattern!(r#"^(.*) from (\S+) \((r[ow])(?:,path="(.*)")?"#), line)?;
        let mut mount = json!({ "mountPath": path, "name": name });
        set(&mut mount, "readOnly", (mode == "ro").then_some(true));
        set(&mut mount, "subPath", Some(sub_path).filter(|path| !path.is_empty()));
        Some(mount)
    };
    entry.body.lines().filter_map(mount).collect()
}
