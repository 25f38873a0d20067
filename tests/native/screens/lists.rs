//! What lists print, on screen and as CSV.

use dumpscope::api::view::{List, ListQuery, Section};

use super::cluster::*;
use crate::harness::*;

#[test]
fn conditions_without_a_type_are_named_by_what_they_have() {
    let mut gadget = object("example.com/v1", "Gadget", "g");
    gadget["status"] = json!({ "conditions": [
        { "phase": "Installing" }, { "phase": "Installing" }, { "message": "nameless" }, "Warm", { "type": "Oiled", "status": "True" },
    ] });
    assert_eq!(cells(&rows(&cluster(&[gadget]), List::Resources, ""), "Conditions"), ["Installing, Warm, Oiled=True"]);
}

#[test]
fn the_csv_of_sources_holds_every_file_by_its_path() {
    let files: Vec<_> =
        (0..70).map(|number| (format!("a/{}/{}/{number}.txt", number % 2, number % 5), "hello")).collect();
    let engine = open(&files);
    assert!(rows(&engine, List::Files, "").length < 20);
    let csv = engine.lists.csv(&engine.analysis, &query(List::Files, ""));
    assert_eq!(csv.lines().count(), 1 + files.len());
    assert!(files.iter().all(|(path, _)| csv.contains(&format!("\n\"{path}\","))));
}

#[test]
fn csv_keeps_a_long_message_whole_and_passes_no_control_codes() {
    let long = "x".repeat(3000);
    let engine = cluster(&[event(&pod("saw"), "Sung", "09:00", &format!("\u{1b}[2J\u{9b}\u{202e}{long}"))]);
    let csv = engine.lists.csv(&engine.analysis, &query(List::Events, ""));
    assert!(csv.contains(&format!("\"\u{fffd}[2J\u{fffd}\u{fffd}{long}\"")), "{csv}");
}

#[test]
fn the_panel_shows_the_columns_of_an_unknown_kinds_table() {
    let engine =
        open(&[("x", "$ kubectl get gadgets -n mill\nNAME   TEETH   GRADE   AGE\ng1     48      fine    5m\n")]);
    let key = rows(&engine, List::Resources, "name:g1").rows.remove(0).key;
    let printed = panel(&engine, &key).sections.into_iter().find(|section| section.title == "As printed").unwrap();
    let mut pairs: Vec<String> = printed.rows.iter().map(|row| format!("{}={}", row[0].text, row[1].text)).collect();
    pairs.sort();
    assert_eq!(pairs, ["GRADE=fine", "TEETH=48"]);
}

#[test]
fn the_panel_shows_a_failing_condition_that_is_nested() {
    let mut route = object("gateway.networking.k8s.io/v1", "HTTPRoute", "door");
    route["status"] =
        json!({ "parents": [{ "conditions": [{ "type": "Accepted", "status": "False", "reason": "NotAllowed" }] }] });
    let sections = panel(&cluster(&[route]), "HTTPRoute/mill/door").sections;
    let conditions = sections.iter().find(|section| section.title == "Conditions").unwrap();
    assert_eq!([0, 1, 3].map(|column| conditions.rows[0][column].text.as_str()), ["Accepted", "False", "NotAllowed"]);
}

fn node(name: &str, role: &str, zone: &str) -> Json {
    let labels = json!({ format!("node-role.kubernetes.io/{role}"): "", "topology.kubernetes.io/zone": zone });
    let status = json!({ "allocatable": { "cpu": "4", "memory": "8Gi" }, "conditions": [{ "type": "Ready", "status": "True" }] });
    json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": name, "labels": labels }, "status": status })
}

fn headings(engine: &dumpscope::engine::Engine, list: List, group: &str) -> Vec<String> {
    let table = engine.lists.table(&engine.analysis, &ListQuery { group: group.into(), ..query(list, "") }, 0, 1000);
    assert!(table.groups.contains(&group.into()), "{:?}", table.groups);
    let headings = table.rows.iter().filter(|row| row.key.is_empty());
    headings.map(|row| format!("{} {}", row.cells[0].text, row.cells[1].text)).collect()
}

#[test]
fn nodes_show_their_roles_and_limits_and_can_be_grouped() {
    let mut saw = pod("saw");
    saw["spec"]["containers"][0]["resources"]["limits"] = json!({ "memory": "12Gi" });
    let engine =
        cluster(&[node("n1", "worker", "east"), node("n2", "worker", "west"), node("n3", "infra", "west"), saw]);
    let table = rows(&engine, List::Nodes, "");
    assert_eq!(cells(&table, "Roles"), ["worker", "worker", "infra"]);
    assert_eq!(cells(&table, "Memory limits"), ["12 GiB of 8 GiB (150%)", "? of 8 GiB", "? of 8 GiB"]);
    assert_eq!(cells(&table, "CPU limits")[0], "0 of 4 (0%)");
    assert_eq!(headings(&engine, List::Nodes, "role"), ["worker 2", "infra 1"]);
    assert_eq!(headings(&engine, List::Nodes, "zone"), ["east 1", "west 2"]);
}

#[test]
fn a_described_node_tells_its_limits_without_its_pods() {
    let described = "Name:  n1\nRoles:  worker\nAllocatable:\n  cpu:  4\nAllocated resources:\n  \
        Resource  Requests   Limits\n  --------  --------   ------\n  cpu       1 (25%)    3 (75%)\nEvents:  <none>\n";
    let table = rows(&open(&[("x", described)]), List::Nodes, "");
    assert_eq!(
        (cells(&table, "CPU requests"), cells(&table, "CPU limits")),
        (vec!["1 of 4 (25%)"], vec!["3 of 4 (75%)"])
    );
}

#[test]
fn workloads_can_be_grouped() {
    let workload = |kind, name| object("apps/v1", kind, name);
    let engine = cluster(&[workload("Deployment", "a"), workload("Deployment", "b"), workload("DaemonSet", "c")]);
    let mut by_kind = headings(&engine, List::Workloads, "kind");
    by_kind.sort();
    assert_eq!(by_kind, ["DaemonSet 1", "Deployment 2"]);
    assert_eq!(headings(&engine, List::Workloads, "namespace"), ["mill 3"]);
}

#[test]
fn a_binding_shows_its_role_its_subjects_and_what_they_may_do() {
    let mut role = object("rbac.authorization.k8s.io/v1", "Role", "sawyer");
    role["rules"] = json!([{ "apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get", "list"] }]);
    let mut binding = object("rbac.authorization.k8s.io/v1", "RoleBinding", "sawyers");
    binding["roleRef"] = json!({ "kind": "Role", "name": "sawyer" });
    binding["subjects"] =
        json!([{ "kind": "ServiceAccount", "name": "saw", "namespace": "mill" }, { "kind": "Group", "name": "crew" }]);
    let engine = cluster(&[role, binding]);
    let sections = panel(&engine, "RoleBinding/mill/sawyers").sections;
    let lines = |title: &str| {
        let section: &Section = sections.iter().find(|section| section.title == title).unwrap();
        section
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join("|"))
            .collect::<Vec<_>>()
    };
    let role = &sections[0].rows.iter().find(|row| row[0].text == "Role").unwrap()[1];
    assert_eq!((&*role.text, role.link.as_deref()), ("Role sawyer", Some("Role/mill/sawyer")));
    assert_eq!(lines("Subjects"), ["ServiceAccount saw|mill", "Group crew|"]);
    assert_eq!(lines("Rules"), ["deployments|apps|get, list"]);
    let table = rows(&engine, List::Resources, "kind:RoleBinding");
    assert_eq!((cells(&table, "Role"), cells(&table, "Groups")), (vec!["Role/sawyer"], vec!["crew"]));
}

#[test]
fn sources_says_why_a_file_is_rebuilt() {
    let engine = open(&[("a.txt", collapse(&fixture("forms/pods.yaml")))]);
    let table = rows(&engine, List::Files, "");
    assert_eq!(cells(&table, "Status"), ["rebuilt"]);
    assert!(cells(&table, "Notes")[0].starts_with("The YAML had lost its line breaks"));
    let notes = panel(&engine, &table.rows[0].key).sections.pop().unwrap();
    assert!(notes.rows[0][0].text.starts_with("The YAML had lost its line breaks"));
}

#[test]
fn inferred_objects_are_counted_apart() {
    let engine = cluster(&[pod("saw"), event(&pod("gone"), "Killing", "09:30", "Stopping container app")]);
    let table = rows(&engine, List::Pods, "gone");
    assert_eq!((table.matching, table.matching_inferred, table.total, table.total_inferred), (1, 1, 2, 1));
    let (lists, analysis) = (&engine.lists, &engine.analysis);
    assert_eq!((lists.count(analysis, List::Pods), lists.inferred(analysis, List::Pods)), (1, 1));
}

#[test]
fn new_columns_follow_the_released_ones_in_csv() {
    let engine = cluster(&[pod("saw"), service("gate", "saw"), node("n1", "worker", "east")]);
    let lines = |list| engine.lists.csv(&engine.analysis, &query(list, "")).replace(['"', '\u{feff}'], "");
    let pods = lines(List::Pods);
    assert!(
        pods.starts_with(
            "Name,Namespace,Ready,Status,Restarts,Age,Finding,Node,IP,Last reason\r\nsaw,mill,'1/1,Running,0,"
        ),
        "{pods}"
    );
    let services = lines(List::Services);
    let titles = "Name,Namespace,Type,Ports,Pods,Finding,Selector,Cluster IP,External IP,Age,Route";
    assert!(services.starts_with(&format!("{titles}\r\ngate,mill,,80/TCP → 8080,1/1 ready,,app=saw,")), "{services}");
    let nodes = lines(List::Nodes);
    let titles = "Name,Status,Pods,CPU requests,Memory requests,Conditions,Taints,Finding,Version,Roles,";
    assert!(nodes.starts_with(titles) && nodes.contains("n1,Ready,1,0.5 of 4 (12%),"), "{nodes}");
}

#[test]
fn a_row_is_located_under_its_order_and_inside_closed_folders() {
    let locate = |engine: &dumpscope::engine::Engine, query: ListQuery, key: &str| {
        engine.lists.table(&engine.analysis, &ListQuery { locate: key.into(), ..query }, 0, 0).located
    };
    let engine = cluster(&[pod("axe"), pod("file"), pod("saw")]);
    let falling = ListQuery { sort: "-Name".into(), ..query(List::Pods, "") };
    assert_eq!(locate(&engine, falling, "Pod/mill/axe").unwrap().position, 2);
    assert_eq!(locate(&engine, query(List::Pods, "saw"), "Pod/mill/axe"), None);

    let files: Vec<_> = (0..70).map(|number| (format!("a/{}/{}/{number}.txt", number % 2, number % 5), "hi")).collect();
    let engine = open(&files);
    let key = rows(&engine, List::Files, "/69.txt").rows.remove(0).key;
    let place = locate(&engine, query(List::Files, ""), &key).unwrap();
    assert_eq!(place.toggle, ["a/1/4/"]);
    let opened = ListQuery { toggled: place.toggle, ..query(List::Files, "") };
    assert_eq!(engine.lists.table(&engine.analysis, &opened, place.position, 1).rows[0].key, key);
}
