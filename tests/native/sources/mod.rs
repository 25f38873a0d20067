//! Archives, collectors and limits.

mod archives;
mod bundles;
mod damage;
pub mod failures;
mod limits;
mod logs;
mod names;
mod sharing;

use crate::harness::{Json, json};

/// A pod in the namespace `mill` whose containers all have this status.
fn pod_with(name: &str, containers: &[&str], status: &Json) -> Json {
    let mut statuses = Vec::new();
    for container in containers {
        let mut status = status.clone();
        status["name"] = json!(container);
        statuses.push(status);
    }
    let specs: Vec<Json> = containers.iter().map(|name| json!({ "name": name, "image": "mill:1" })).collect();
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": name, "namespace": "mill", "uid": format!("uid-of-{name}"),
            "creationTimestamp": "2026-03-01T08:00:00Z",
        },
        "spec": { "containers": specs },
        "status": { "phase": "Running", "containerStatuses": statuses },
    })
}

/// The JSON of a running pod that has restarted twice.
fn pod(name: &str, containers: &[&str]) -> String {
    let status = json!({
        "ready": true, "restartCount": 2, "containerID": "containerd://cc22",
        "state": { "running": { "startedAt": "2026-03-01T09:00:00Z" } },
        "lastState": { "terminated": { "exitCode": 1, "containerID": "containerd://bb11" } },
    });
    pod_with(name, containers, &status).to_string()
}
