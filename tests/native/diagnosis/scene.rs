//! A small must-gather of one namespace, put together object by object.

use crate::harness::*;

/// The capture is at 11:00.
const DAY: &str = "2026-03-01";

#[derive(Default)]
pub struct Scene {
    objects: Vec<Json>,
    logs: Vec<(String, String)>,
}

pub fn at(time: &str) -> String {
    format!("{DAY}T{time}Z")
}

pub fn running() -> Json {
    json!({ "ready": true, "restartCount": 0, "state": { "running": { "startedAt": at("08:00:00") } } })
}

pub fn unready() -> Json {
    json!({ "ready": false, "restartCount": 0, "state": { "running": { "startedAt": at("08:00:00") } } })
}

pub fn creating() -> Json {
    json!({ "ready": false, "restartCount": 0, "state": { "waiting": { "reason": "ContainerCreating" } } })
}

pub fn crashing(reason: &str) -> Json {
    let end = json!({ "exitCode": 1, "reason": reason, "startedAt": at("10:58:00"), "finishedAt": at("10:58:05") });
    json!({ "ready": false, "restartCount": 9, "state": { "waiting": { "reason": "CrashLoopBackOff" } }, "lastState": { "terminated": end } })
}

impl Scene {
    pub fn add(&mut self, kind: &str, name: &str, mut fields: Json) -> &mut Json {
        fields["kind"] = json!(kind);
        fields["metadata"]["name"] = json!(name);
        fields["metadata"]["creationTimestamp"] = json!(at("08:00:00"));
        if !["Node", "ClusterOperator", "APIService"].contains(&kind) {
            fields["metadata"]["namespace"] = json!("a");
        }
        self.objects.push(fields);
        self.objects.last_mut().unwrap()
    }

    /// With one container, `app`.
    pub fn pod(&mut self, name: &str, mut status: Json) -> &mut Json {
        status["name"] = json!("app");
        let phase = if status["state"]["waiting"]["reason"] == "ContainerCreating" { "Pending" } else { "Running" };
        let spec = json!({ "nodeName": "n1", "containers": [{ "name": "app", "image": name }] });
        let status = json!({ "phase": phase, "containerStatuses": [status] });
        self.add("Pod", name, json!({ "metadata": { "labels": { "app": name } }, "spec": spec, "status": status }))
    }

    /// It selects the pod of its name.
    pub fn service(&mut self, name: &str, address: &str, port: u16) -> &mut Json {
        let spec = json!({ "clusterIP": address, "selector": { "app": name }, "ports": [{ "port": port }] });
        self.add("Service", name, json!({ "spec": spec }))
    }

    pub fn warning(&mut self, kind: &str, name: &str, reason: &str, message: &str) {
        let about = json!({ "kind": kind, "namespace": "a", "name": name });
        let event = json!({ "involvedObject": about, "type": "Warning", "reason": reason, "message": message, "lastTimestamp": at("10:59:30") });
        self.add("Event", &format!("{name}.{reason}"), event);
    }

    /// `run` is `current` or `previous`.
    pub fn log(&mut self, pod: &str, run: &str, text: impl Into<String>) {
        self.logs.push((format!("namespaces/a/pods/{pod}/app/app/logs/{run}.log"), text.into()));
    }

    pub fn forget_logs(&mut self) {
        self.logs.clear();
    }

    pub fn files(&self) -> Vec<(String, String)> {
        let objects = json!({ "kind": "List", "items": self.objects }).to_string();
        let mut files = vec![
            ("namespaces/a/all.json".to_owned(), objects),
            ("timestamp".into(), format!("{DAY} 11:00:00.0 +0000 UTC m=+0.1\n")),
        ];
        files.extend(self.logs.iter().cloned());
        files
    }

    pub fn findings(&self) -> Vec<Json> {
        items(&report(&open(&self.files()))["findings"]).to_vec()
    }

    pub fn only_finding(&self) -> Json {
        let mut findings = self.findings();
        assert_eq!(findings.len(), 1, "{findings:#?}");
        findings.remove(0)
    }
}
