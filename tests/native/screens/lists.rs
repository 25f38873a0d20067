//! What lists print, on screen and as CSV.

use dumpscope::api::view::List;
use dumpscope::screens::compare;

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
fn a_comparison_names_an_object_without_a_namespace_with_one_slash() {
    let node = |zone: &str| {
        cluster(&[
            json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "n1", "labels": { "zone": zone } } }),
        ])
    };
    let comparison = compare::view(&node("a").analysis, &node("b").analysis, false);
    assert_eq!(comparison.groups[0].changes[0].reference, "Node/n1");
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
