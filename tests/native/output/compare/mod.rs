//! Two dumps compared.

mod clusters;
mod matters;
mod page;

use dumpscope::api::choices::{Noise, Redaction};
use dumpscope::api::view::Format;

use crate::harness::*;

fn diff(before: &Files, after: &Files, noise: bool) -> Json {
    open(before).diff(&open(after), Format::Json, Noise::shown_if(noise), Redaction::Off).unwrap().parse().unwrap()
}

fn edited(change: impl Fn(&str) -> String) -> Files {
    demo().into_iter().map(|(path, bytes)| (change(&path), change(&String::from_utf8(bytes).unwrap()).into())).collect()
}

pub fn assert_no_change(diff: &Json) {
    assert_eq!(
        json!([diff["added"], diff["removed"], diff["changed"], diff["findings"]["new"], diff["findings"]["resolved"]]),
        json!([[], [], [], [], []])
    );
}

#[test]
fn a_fix_is_a_resolved_finding_and_a_changed_field() {
    let fixed = diff(&demo(), &edited(|text| text.replace("app: whishlist", "app: wishlist")), false);
    assert_eq!(column(&fixed["findings"]["resolved"], "rule"), ["service-selector"]);
    assert_eq!(
        fixed["changed"],
        json!([{ "ref": "Service/storefront/wishlist", "fields": [{ "path": "spec.selector.app", "before": "whishlist", "after": "wishlist" }] }])
    );
    assert!(items(&fixed["findings"]["persisting"]).len() > 15);
}

#[test]
fn noise_stays_out_unless_asked_for() {
    let later = edited(|text| {
        text.replace("\"2026-12-25T", "\"2027-12-25T").replace("resourceVersion: \"", "resourceVersion: \"9")
    });
    assert_no_change(&diff(&demo(), &later, false));
    assert!(diff(&demo(), &later, true)["changed"].to_string().contains("metadata.resourceVersion"));
}

#[test]
fn the_same_run_on_another_cluster_shows_no_change() {
    let uid = regex::Regex::new(r"\b[0-9a-f]{8}-([0-9a-f]{4}-)").unwrap();
    let elsewhere = edited(|text| {
        uid.replace_all(text, "aaaaaaaa-$1")
            .replace("-4xjqq", "-bbbbb")
            .replace("-x4nhw", "-ccccc")
            .replace("IP: 10.244.", "IP: 10.9.")
            .replace("ip: 10.244.", "ip: 10.9.")
    });
    assert_no_change(&diff(&demo(), &elsewhere, false));
}

#[test]
fn what_a_form_does_not_carry_is_no_change() {
    let one = |name: &str| vec![("x".to_owned(), fixture(&format!("forms/{name}")).into())];
    for form in ["pods.json", "describe-pods.txt", "pods-table.txt"] {
        let diff = diff(&one("pods.yaml"), &one(form), false);
        assert_eq!(json!([diff["added"], diff["removed"], diff["changed"]]), json!([[], [], []]), "{form}");
    }
    let pods_only = diff(&demo(), &vec![("x".into(), demo_file("pods.yaml").into())], false);
    assert_eq!(pods_only["removed"], json!([]));
    assert!(items(&pods_only["not_compared"]).contains(&json!("Service")));
}

fn object(kind: &str, fields: Json) -> Files {
    let mut object = json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": "x", "namespace": "a" } });
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    vec![("x".into(), object.to_string().into())]
}

#[test]
fn a_finding_is_not_resolved_by_a_dump_that_cannot_show_it() {
    let services = vec![("x".to_owned(), demo_file("services.yaml").into())];
    let (lost, gained) = (diff(&demo(), &services, false), diff(&services, &demo(), false));
    assert_eq!(json!([lost["findings"]["resolved"], gained["findings"]["new"]]), json!([[], []]));
    assert!(column(&lost["findings"]["unconfirmed_before"], "rule").contains(&"node-not-ready"));
    assert_eq!(lost["findings"]["unconfirmed_before"], gained["findings"]["unconfirmed_after"]);
}

#[test]
fn one_fault_in_two_forms_persists_and_its_end_shows_in_a_table() {
    let status = json!({ "name": "c", "restartCount": 5, "state": { "waiting": { "reason": "CrashLoopBackOff" } },
        "lastState": { "terminated": { "reason": "OOMKilled", "exitCode": 137 } } });
    let whole = object(
        "Pod",
        json!({ "spec": { "containers": [{ "name": "c" }] }, "status": { "phase": "Running", "containerStatuses": [status] } }),
    );
    let rules = |row: &str| {
        let table = format!("NAMESPACE  NAME  READY  STATUS  RESTARTS  AGE\na x {row} 5 9h\n");
        let findings = diff(&whole, &vec![("y".into(), table.into())], false)["findings"].take();
        ["new", "resolved", "persisting"].map(|group| column(&findings[group], "rule").concat())
    };
    assert_eq!(rules("0/1 CrashLoopBackOff"), ["", "", "crash-loop"]);
    assert_eq!(rules("1/1 Running"), ["", "oom-killed", ""]);
}

#[test]
fn data_named_like_noise_the_order_of_init_containers_and_one_item_of_a_list_are_changes() {
    let paths = |kind: &str, [before, after]: [Json; 2]| {
        column(&diff(&object(kind, before), &object(kind, after), false)["changed"][0]["fields"], "path").join(" ")
    };
    assert_eq!(paths("ConfigMap", ["0", "1"].map(|uid| json!({ "data": { "uid": uid } }))), "data.uid");
    let inits = |names: [&str; 2]| json!({ "spec": { "initContainers": names.map(|name| json!({ "name": name })) } });
    assert_eq!(paths("Pod", [["a", "b"], ["b", "a"]].map(inits)), "spec.initContainers (order)");
    let taints = |count| json!({ "spec": { "taints": (0..count).map(|key| json!({ "key": key })).collect::<Json>() } });
    assert_eq!(paths("Node", [9, 10].map(taints)), "spec.taints[]");
}

#[test]
fn a_long_list_is_matched_by_name() {
    let volumes = |first: usize| json!({ "spec": { "volumes": (first..3000).map(|name| json!({ "name": format!("v{name}") })).collect::<Json>() } });
    let changed = diff(&object("Pod", volumes(0)), &object("Pod", volumes(1)), false)["changed"].take();
    assert_eq!(column(&changed[0]["fields"], "path"), ["spec.volumes[v0]"]);
}

#[test]
fn a_headline_keeps_dotted_keys_and_counts_further_edits() {
    let map =
        |value: &str| object("ConfigMap", json!({ "data": { "a.b": value, "c": value, "d": value, "e": value } }));
    let groups = diff(&map("1"), &map("2"), false)["groups"].take();
    assert_eq!(groups[0]["headline"], "a.b 1 → 2; c 1 → 2; d 1 → 2; 1 more edit");
}
