//! Small made-up objects, and short ways to ask the screens about them.

use dumpscope::api::view::{ChartQuery, Detail, Lane, List, ListQuery, Scope, Table};
use dumpscope::engine::Engine;
use dumpscope::screens::detail;

use crate::harness::*;

/// A time of day, such as `10:05`, on the day of the capture.
pub fn at(clock: &str) -> String {
    format!("2026-03-01T{clock}:00Z")
}

pub fn object(api_version: &str, kind: &str, name: &str) -> Json {
    let metadata =
        json!({ "name": name, "namespace": "mill", "uid": format!("{kind}-{name}"), "creationTimestamp": at("09:00") });
    json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata })
}

/// A ready pod on the node `n1` that requests half a CPU.
pub fn pod(name: &str) -> Json {
    let mut pod = object("v1", "Pod", name);
    pod["metadata"]["labels"] = json!({ "app": name });
    pod["spec"] = json!({ "nodeName": "n1", "containers": [{ "name": "app", "image": "app:1", "resources": { "requests": { "cpu": "500m" } } }] });
    pod["status"] = json!({
        "phase": "Running",
        "conditions": [{ "type": "Ready", "status": "True" }],
        "containerStatuses": [{ "name": "app", "ready": true, "restartCount": 0, "state": { "running": { "startedAt": at("09:01") } } }],
    });
    pod
}

/// The same pod, made anew at a later time.
pub fn successor(pod: &Json, clock: &str) -> Json {
    let mut next = pod.clone();
    next["metadata"]["uid"] = format!("made-at-{clock}").into();
    next["metadata"]["creationTimestamp"] = at(clock).into();
    next["status"]["containerStatuses"][0]["state"]["running"]["startedAt"] = at(clock).into();
    next
}

pub fn service(name: &str, app: &str) -> Json {
    let mut service = object("v1", "Service", name);
    service["spec"] = json!({ "selector": { "app": app }, "ports": [{ "port": 80, "targetPort": 8080 }] });
    service
}

pub fn event(about: &Json, reason: &str, clock: &str, message: &str) -> Json {
    let metadata = &about["metadata"];
    let mut event = object("v1", "Event", &format!("{}.{reason}.{clock}.{message}", text(&metadata["name"])));
    event["involvedObject"] =
        json!({ "kind": about["kind"], "namespace": "mill", "name": metadata["name"], "uid": metadata["uid"] });
    event["type"] = if reason == "BackOff" { "Warning" } else { "Normal" }.into();
    event["reason"] = reason.into();
    event["message"] = message.into();
    event["firstTimestamp"] = at(clock).into();
    event["lastTimestamp"] = at(clock).into();
    event
}

pub fn listing(objects: &[Json]) -> String {
    serde_json::to_string_pretty(&json!({ "apiVersion": "v1", "kind": "List", "items": objects })).unwrap()
}

pub fn cluster(objects: &[Json]) -> Engine {
    open(&[("all.json", listing(objects))])
}

pub fn query(list: List, filter: &str) -> ListQuery {
    ListQuery { list, scope: Scope { filter: filter.into(), ..Scope::default() }, ..ListQuery::default() }
}

pub fn rows(engine: &Engine, list: List, filter: &str) -> Table {
    engine.lists.table(&engine.analysis, &query(list, filter), 0, 1000)
}

/// The texts under one title, leaving out headings.
pub fn cells<'a>(table: &'a Table, title: &str) -> Vec<&'a str> {
    let column = table.columns.iter().position(|column| column.title == title).unwrap();
    table.rows.iter().filter(|row| !row.key.is_empty()).map(|row| row.cells[column].text.as_str()).collect()
}

pub fn panel(engine: &Engine, key: &str) -> Detail {
    detail::detail(&engine.analysis, key).unwrap_or_else(|| panic!("no {key}"))
}

pub fn lanes(engine: &Engine, toggled: &[&str]) -> Vec<Lane> {
    let toggled = toggled.iter().map(|id| id.to_string()).collect();
    engine.timeline.chart(&engine.analysis, &ChartQuery { width: 1000, toggled, ..ChartQuery::default() }, 0, 100).lanes
}
