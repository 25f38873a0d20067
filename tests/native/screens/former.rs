//! What was gone at capture stays reachable, and counts nowhere as now.

use dumpscope::api::view::List;
use dumpscope::engine::Engine;
use dumpscope::model::health::Health;

use super::cluster::*;
use crate::harness::*;

fn node() -> Json {
    let status = json!({ "allocatable": { "cpu": "4" }, "conditions": [{ "type": "Ready", "status": "True" }] });
    json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "n1" }, "status": status })
}

fn with_a_replaced_pod() -> Engine {
    let mut finished = pod("sweep");
    finished["status"] = json!({ "phase": "Succeeded" });
    open(&[
        ("before.json", listing(&[node(), pod("saw")])),
        ("after.json", listing(&[node(), successor(&pod("saw"), "10:00"), finished])),
    ])
}

#[test]
fn a_replaced_pod_is_listed_apart_and_not_counted() {
    let engine = with_a_replaced_pod();
    let table = rows(&engine, List::Pods, "name:saw");
    assert_eq!((table.matching, table.total), (1, 2));
    assert_eq!(cells(&table, "Ready"), ["1/1", ""]);
    assert_eq!(table.rows[1].cells[0].text, "Earlier, gone at capture");
    assert_eq!(cells(&rows(&engine, List::Pods, "status:running"), "Status"), ["Running"]);
    let earlier = panel(&engine, &table.rows[2].key);
    assert!(earlier.status.text.starts_with("earlier, "), "{}", earlier.status.text);
    assert_eq!(earlier.status.health, Some(Health::Unknown));
}

#[test]
fn a_node_counts_its_present_pods_and_the_requests_of_the_unfinished() {
    let engine = with_a_replaced_pod();
    let table = rows(&engine, List::Nodes, "");
    assert_eq!((cells(&table, "Pods"), cells(&table, "CPU requests")), (vec!["2"], vec!["0.5 of 4 (12%)"]));
    let titles: Vec<String> = panel(&engine, "Node//n1").related.into_iter().map(|section| section.title).collect();
    assert_eq!(titles, ["Runs (2)", "Earlier: runs"]);
}

#[test]
fn the_requests_of_pods_in_a_table_are_unknown() {
    let pods = "NAME   READY   STATUS    RESTARTS   AGE   IP         NODE\nsaw    1/1     Running   0          5m    10.0.0.1   n1\n";
    let engine = open(&[("node.json", node().to_string()), ("pods.txt", pods.into())]);
    let table = rows(&engine, List::Nodes, "");
    assert_eq!((cells(&table, "Pods"), cells(&table, "CPU requests")), (vec!["1"], vec!["? of 4"]));
}

#[test]
fn a_log_of_an_older_bundle_is_never_called_current() {
    let older = "gather/insights-data/insights-2026-03-01-093000/config/pod/mill";
    let engine = open(&[
        ("gather/timestamp".to_owned(), "2026-03-01 11:00:00 +0000 UTC\n".to_owned()),
        ("gather/namespaces/mill/core/pods.yaml".into(), listing(&[pod("saw")])),
        ("gather/namespaces/mill/pods/saw/app/app/logs/current.log".into(), "blade is dull\n".into()),
        (format!("{older}/saw.json"), pod("saw").to_string()),
        (format!("{older}/logs/saw/app_current.log"), "blade is sharp and new\n".into()),
    ]);
    let titles: Vec<String> = panel(&engine, "Pod/mill/saw").logs.into_iter().map(|log| log.title).collect();
    assert_eq!(titles, ["app (current)", "app (older bundle of 2026-03-01 09:30:00 UTC)"]);
}
