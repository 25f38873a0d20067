//! What a filter finds in a list, and how a list is sorted.

use dumpscope::api::view::{List, ListQuery, Scope, Shape};
use dumpscope::engine::Engine;

use super::cluster::*;
use super::pods::figure;
use crate::harness::*;

fn node(name: &str, ready: &str, version: &str) -> Json {
    let status =
        json!({ "nodeInfo": { "kubeletVersion": version }, "conditions": [{ "type": "Ready", "status": ready }] });
    json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": name }, "status": status })
}

fn names(engine: &Engine, list: List, filter: &str) -> String {
    let table = rows(engine, list, filter);
    assert_eq!(table.hint, "", "{filter}");
    cells(&table, if list == List::Files { "File" } else { "Name" }).join(" ")
}

#[test]
fn a_status_does_not_find_its_opposite() {
    let mut short = object("apps/v1", "Deployment", "short");
    (short["spec"], short["status"]) = (json!({ "replicas": 1 }), json!({ "replicas": 1 }));
    let engine = cluster(&[node("n1", "True", "v1"), node("down", "False", "v1"), short, pod("saw")]);
    let found = ["status:Ready", "status:NotReady", "-status:ready"].map(|filter| names(&engine, List::Nodes, filter));
    assert_eq!(found, ["n1", "down", "down"]);
    assert_eq!(names(&engine, List::Workloads, "status:unavailable"), "short");
    assert_eq!(names(&engine, List::Workloads, "status:available"), "");
    assert_eq!(names(&engine, List::Pods, "status:ready"), "saw");
}

#[test]
fn a_status_finds_the_phase_but_a_crash_loop_is_not_running() {
    let mut evicted = pod("evicted");
    evicted["status"] = json!({ "phase": "Failed", "reason": "Evicted" });
    let mut looping = pod("looping");
    looping["status"]["containerStatuses"][0]["state"] = json!({ "waiting": { "reason": "CrashLoopBackOff" } });
    let engine = cluster(&[evicted, looping, pod("saw")]);
    let found = ["status:failed", "status:running", "status:backoff"].map(|filter| names(&engine, List::Pods, filter));
    assert_eq!(found, ["evicted", "saw", "looping"]);
}

#[test]
fn words_find_what_any_column_shows_and_the_key_of_a_label() {
    let mut tainted = node("tainted", "True", "v1.31.2");
    tainted["spec"] = json!({ "taints": [{ "key": "gpu", "effect": "NoSchedule" }] });
    let mut canary = pod("axe");
    canary["metadata"]["labels"]["canary"] = "".into();
    let engine = cluster(&[tainted, node("n1", "True", "v1.30.0"), canary, pod("saw"), service("gate", "saw")]);
    assert_eq!(
        ["NoSchedule", "v1.31", "-v1.31"].map(|word| names(&engine, List::Nodes, word)),
        ["tainted", "tainted", "n1"]
    );
    assert_eq!(["canary", "!canary", "canar"].map(|word| names(&engine, List::Pods, word)), ["axe", "saw", ""]);
    assert_eq!(names(&engine, List::Services, "8080"), "gate");

    let events = rows(&open(&demo()), List::Events, "recovered");
    assert_eq!(cells(&events, "Type"), ["Warning, recovered"; 4]);
}

#[test]
fn search_takes_a_kind_alone_and_marks_its_match() {
    let engine = cluster(&[pod("saw"), event(&pod("saw"), "Sung", "09:10", "a long song")]);
    let kinds = |filter: &str| cells(&rows(&engine, List::Search, filter), "Kind").join(" ");
    assert_eq!([kinds("kind:Pod"), kinds("kind:Event"), kinds("saw")], ["Pod", "Event", "Pod Event"]);
    assert_eq!(cells(&rows(&engine, List::Search, "saw"), "Match"), ["name: saw", "involvedObject.name: saw"]);
    let table = rows(&engine, List::Search, "LONG");
    let pieces: Vec<_> = figure(&table, 0, "Match").unwrap().pieces.iter().map(|it| (it.shape, &*it.text)).collect();
    assert!(pieces.contains(&(Shape::Match, "long")), "{pieces:?}");
}

#[test]
fn sources_finds_damaged_files_and_takes_a_minus() {
    let pods = fixture("forms/pods.yaml");
    let engine = open(&[("cut.json", &listing(&[pod("saw"), pod("axe")])[..1500]), ("read.yaml", &pods[..])]);
    let found =
        ["damaged", "-damaged", "status:damaged", "status:json"].map(|filter| names(&engine, List::Files, filter));
    assert_eq!(found, ["cut.json", "read.yaml", "cut.json", ""]);
}

#[test]
fn a_namespace_holds_its_events_about_nodes() {
    let mut rebooted = event(&node("n1", "True", "v1"), "Rebooted", "09:00", "It was");
    rebooted["involvedObject"] = json!({ "kind": "Node", "name": "n1" });
    rebooted["metadata"]["namespace"] = "default".into();
    let engine = cluster(&[rebooted, event(&pod("saw"), "Sung", "09:10", "la")]);
    let scope = Scope { namespace: "default".into(), filter: String::new() };
    let table = engine.lists.table(&engine.analysis, &ListQuery { scope, ..query(List::Events, "") }, 0, 10);
    assert_eq!((cells(&table, "Reason"), cells(&table, "Namespace")), (vec!["Rebooted"], vec!["default"]));
    assert_eq!(cells(&rows(&engine, List::Events, "ns:default"), "Reason"), ["Rebooted"]);
}

#[test]
fn addresses_sort_by_their_numbers_and_blanks_come_last_either_way() {
    let addressed = |(name, address): (&str, &str)| {
        let mut pod = pod(name);
        pod["status"]["podIP"] = address.into();
        pod
    };
    let engine =
        cluster(&[("a", ""), ("b", "10.0.0.10"), ("c", "10.0.0.9"), ("d", "9.1.1.1"), ("e", "fd00::a")].map(addressed));
    let sorted = |sort: &str| {
        let query = ListQuery { sort: sort.into(), ..query(List::Pods, "") };
        cells(&engine.lists.table(&engine.analysis, &query, 0, 10), "Name").concat()
    };
    assert_eq!([sorted("IP"), sorted("-IP")], ["dcbea", "ebcda"]);
}
