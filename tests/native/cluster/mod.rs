//! The platform: what is read of it, its findings, and its screen.

mod corpus;
mod findings;
mod reading;
mod screen;

use dumpscope::engine::Engine;

use crate::harness::*;

const ALARMS: &str = "etcd_info/alarm_list.json";
const RULES: &str = "monitoring/prometheus/rules.json";
const ETCD_LOG: &str = "namespaces/openshift-etcd/pods/etcd-m1/etcd/etcd/logs/current.log";

/// A small must-gather in which all is well, captured on 2026-03-01 at 11:00, with some files replaced or added.
fn gather(changes: &[(&str, &str)]) -> Engine {
    let text = fixture("cluster/gather.txt");
    let kept = cases(&text).into_iter().filter(|(path, _)| changes.iter().all(|(changed, _)| changed != path));
    let files = kept.chain(changes.iter().copied()).map(|(path, body)| (format!("gather/{path}"), format!("{body}\n")));
    open(&files.collect::<Vec<_>>())
}

/// In PEM. Their keys were never kept.
fn certificate(name: &str) -> String {
    let text = fixture("cluster/certificates.txt");
    format!("{}\n", cases(&text).into_iter().find(|(heading, _)| *heading == name).unwrap().1.trim())
}

fn firing(labels: Json) -> String {
    let alert = json!({ "labels": labels, "state": "firing", "activeAt": "2026-03-01T10:30:00Z" });
    json!({ "status": "success", "data": { "groups": [{ "rules": [{ "alerts": [alert] }] }] } }).to_string()
}

/// The active warnings and worse, as `rule subject`.
fn alarms(report: &Json) -> Vec<String> {
    let faults = items(&report["findings"]).iter().filter(|it| it["state"] == "active" && it["severity"] != "info");
    faults.map(|finding| format!("{} {}", text(&finding["rule"]), text(&finding["subject"]))).collect()
}
