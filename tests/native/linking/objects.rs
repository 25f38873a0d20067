//! Small objects of one namespace and one day, for the linker's tests.

use dumpscope::link::{Dump, Object};

use crate::harness::*;

pub fn at(time: &str) -> String {
    format!("2026-03-01T{time}Z")
}

pub fn list(items: impl IntoIterator<Item = Json>) -> String {
    json!({ "apiVersion": "v1", "kind": "List", "items": Json::from_iter(items) }).to_string()
}

pub fn node(name: &str, uid: &str) -> Json {
    json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": name, "uid": uid } })
}

/// A pod that runs and is ready from the moment of its creation.
pub fn pod(name: &str, uid: &str, created: &str) -> Json {
    let created = at(created);
    let container =
        json!({ "name": "app", "ready": true, "restartCount": 0, "state": { "running": { "startedAt": created } } });
    let holds = |condition: &str| json!({ "type": condition, "status": "True", "lastTransitionTime": created });
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": { "name": name, "namespace": "mill", "uid": uid, "creationTimestamp": created, "labels": { "app": "saw" } },
        "spec": { "nodeName": "oak", "containers": [{ "name": "app", "image": "saw:1" }] },
        "status": { "phase": "Running", "conditions": [holds("Ready"), holds("PodScheduled")], "containerStatuses": [container] },
    })
}

pub fn crashing(mut pod: Json) -> Json {
    let waiting = json!({ "waiting": { "reason": "CrashLoopBackOff" } });
    pod["status"]["containerStatuses"] =
        json!([{ "name": "app", "ready": false, "restartCount": 7, "state": waiting }]);
    pod["status"]["conditions"][0]["status"] = "False".into();
    pod
}

/// `words` are a reason, a space and a message.
pub fn event(pod: &str, uid: &str, time: &str, words: &str) -> Json {
    let (reason, message) = words.split_once(' ').unwrap();
    let is_warning = ["Unhealthy", "BackOff", "FailedMount", "Failed"].contains(&reason);
    json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": { "name": format!("{pod}.{reason}.{time}"), "namespace": "mill" },
        "involvedObject": { "kind": "Pod", "name": pod, "namespace": "mill", "uid": uid },
        "type": if is_warning { "Warning" } else { "Normal" },
        "reason": reason,
        "message": message,
        "count": 1,
        "firstTimestamp": at(time),
        "lastTimestamp": at(time),
    })
}

pub fn repeated(mut event: Json, count: u32, until: &str) -> Json {
    event["count"] = count.into();
    event["lastTimestamp"] = at(until).into();
    event
}

/// The files of a must-gather that ended at `time`.
pub fn gather(root: &str, time: &str, node: Json, pods: Vec<Json>, events: Vec<Json>) -> Vec<(String, String)> {
    let files = [
        ("timestamp", format!("2026-03-01 {time}.5 +0000 UTC m=+90.1\n")),
        ("image/cluster-scoped-resources/core/nodes/node.yaml", node.to_string()),
        ("image/namespaces/mill/core/pods.yaml", list(pods)),
        ("image/namespaces/mill/core/events.yaml", list(events)),
    ];
    files.map(|(path, text)| (format!("{root}/{path}"), text)).into()
}

pub fn reasons<'a>(dump: &'a Dump, object: &'a Object) -> Vec<&'a str> {
    dump.events_of(object).map(|event| event.reason()).collect()
}
