//! What leads a comparison, its symmetry, long values, log patterns and the filter.

use std::path::PathBuf;

use dumpscope::api::choices::{Noise, Redaction};
use dumpscope::api::view::{Format, Stretch};
use dumpscope::report::compare::marks;
use proptest::prelude::*;

use super::{diff, edited, object};
use crate::harness::*;

pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("DUMPSCOPE_CORPUS").unwrap()).join(path)
}

fn highlighted(diff: &Json) -> Vec<String> {
    let mut rows = Vec::new();
    for topic in items(&diff["highlights"]) {
        for row in topic["differences"].as_array().into_iter().flatten() {
            let [name, before, after] = ["name", "before", "after"].map(|key| text(&row[key]));
            rows.push(format!("{}: {name}: {before} → {after}", text(&topic["topic"])));
        }
    }
    rows
}

fn as_text(before: &Files, after: &Files, redaction: Redaction) -> String {
    open(before).diff(&open(after), Format::Text, Noise::Hidden, redaction).unwrap()
}

#[test]
fn what_an_engineer_asks_comes_first() {
    let later = edited(|text| text.replace("cart:3.4.0", "cart:3.5.0").replace("containerd://", "cri-o://"));
    let diff = diff(&demo(), &later, false);
    let topics = ["version", "platform", "nodes", "operators", "storage", "images", "replicas"];
    assert_eq!(column(&diff["highlights"], "topic"), topics);
    assert_eq!(
        [&diff["highlights"][2]["differences"], &diff["highlights"][3]["differences"]],
        [&json!([]), &Json::Null]
    );
    let rows = highlighted(&diff);
    assert!(rows[0].starts_with("version: Container runtime: containerd://"), "{rows:?}");
    let image = "registry.example.com/shop/cart";
    assert_eq!(rows[1..], [format!("images: Deployment storefront/cart [cart]: {image}:3.4.0 → {image}:3.5.0")]);
    assert_eq!(column(&diff["kinds"], "kind"), ["Deployment", "Node", "Pod", "ReplicaSet"]);
    let written = as_text(&demo(), &later, Redaction::Off);
    assert!(written.find("Container runtime").unwrap() < written.find("Deployment: 1 changed").unwrap(), "{written}");
}

fn assert_is_symmetric(forwards: &Json, backwards: &Json) {
    let counts = |diff: &Json, outcomes: [&str; 5]| outcomes.map(|outcome| items(&diff["findings"][outcome]).len());
    assert_eq!(
        counts(forwards, ["new", "resolved", "persisting", "unconfirmed_before", "unconfirmed_after"]),
        counts(backwards, ["resolved", "new", "persisting", "unconfirmed_after", "unconfirmed_before"]),
    );
}

#[test]
fn swapping_the_dumps_swaps_the_outcomes() {
    let active =
        |files: &Files| column(&report(&open(files))["findings"], "state").iter().filter(|it| **it == "active").count();
    let deleted = |clock: &str| {
        let metadata = json!({ "name": "x", "namespace": "a", "deletionTimestamp": "2026-03-01T10:00:00Z" });
        let condition =
            json!({ "type": "Ready", "status": "True", "lastTransitionTime": format!("2026-03-01T{clock}:00Z") });
        object("Pod", json!({ "metadata": metadata, "status": { "phase": "Running", "conditions": [condition] } }))
    };
    assert_eq!([active(&deleted("10:00")), active(&deleted("11:00"))], [0, 1]);
    let one = |name: &str| vec![("x".to_owned(), fixture(&format!("forms/{name}")).into())];
    for (before, after) in [(deleted("10:00"), deleted("11:00")), (demo(), one("pods-table.txt"))] {
        let (forwards, backwards) = (diff(&before, &after, false), diff(&after, &before, false));
        assert_is_symmetric(&forwards, &backwards);
        assert!(items(&forwards["findings"]["persisting"]).len() <= active(&before).min(active(&after)));
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_shop_and_its_later_state_in_both_directions() {
    let diff = |before: &str, after: &str| -> Json {
        let [before, after] = [before, after].map(|path| open_paths(&[corpus(&format!("lab/{path}"))]));
        before.diff(&after, Format::Json, Noise::Hidden, Redaction::Off).unwrap().parse().unwrap()
    };
    let (forwards, backwards) = (diff("shop/yaml", "shop-later/yaml"), diff("shop-later/yaml", "shop/yaml"));
    assert_is_symmetric(&forwards, &backwards);
    assert_eq!(column(&backwards["findings"]["resolved"], "rule"), ["image-pull"]);
    assert!(
        highlighted(&forwards).contains(&"replicas: Deployment storefront/web: 4 of 4 ready → 6 of 6 ready".into())
    );
    assert!(text(&backwards["notes"][0]).contains("captured first"));
    for form in ["table", "describe"] {
        assert_eq!(highlighted(&diff("shop/yaml", &format!("shop/{form}"))), [""; 0], "{form}");
    }
}

#[test]
fn a_long_value_shows_where_it_differs_and_every_field_is_listed() {
    let map = |value: &str| {
        let mut data: Json = (0..40).map(|key| (format!("key-{key}"), json!(value))).collect();
        data["list"] = format!("{0} size={value} {0}", "the same words ".repeat(40)).into();
        object("ConfigMap", json!({ "data": data }))
    };
    let written = as_text(&map("small"), &map("large"), Redaction::Off);
    let line = written.lines().find(|line| line.contains("data.list")).unwrap();
    assert!(line.contains("size=[-small-] the") && line.contains("size={+large+} the") && line.len() < 250, "{line}");
    assert_eq!(written.matches(": small → large").count(), 40);
}

#[test]
fn a_value_is_redacted_before_it_is_cut() {
    let map = |mark: &str| {
        let line = format!("{} password={}{mark}", "word ".repeat(50), "zq".repeat(60));
        object("ConfigMap", json!({ "data": { "line": line } }))
    };
    assert!(as_text(&map("a"), &map("b"), Redaction::Off).contains("zqzq"));
    assert!(!as_text(&map("a"), &map("b"), Redaction::On).contains("zq"));
}

#[test]
fn only_patterns_that_the_earlier_logs_could_have_shown_are_new() {
    let dump = |logs: &[(&str, &str)]| {
        let pod = |name| json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "namespace": "a" } });
        let mut files: Files = vec![(
            "d/a/pods.json".into(),
            json!({ "kind": "List", "items": [pod("api"), pod("db")] }).to_string().into(),
        )];
        for (pod, log) in logs {
            files.push((format!("d/namespaces/a/pods/{pod}/c/c/logs/current.log"), log.as_bytes().into()));
        }
        files
    };
    let line = |level: &str, message: &str| format!("2026-03-01T10:00:00Z {level} {message}\n");
    let later = [
        line("ERROR", "retry 7 failed"),
        line("WARN", "cache is cold"),
        line("ERROR", "disk 1 is full"),
        line("ERROR", "disk 2 is full"),
    ];
    let before = dump(&[("api", &line("ERROR", "retry 3 failed"))]);
    let after = dump(&[("api", &later.concat()), ("db", &line("ERROR", "always said so"))]);
    let diff = diff(&before, &after, false);
    let new = &diff["new_log_patterns"];
    assert_eq!(column(new, "pattern"), ["disk <*> is full", "cache is cold"]);
    assert_eq!(
        json!([new[0]["count"], new[0]["sources"][0]["pod"], new[0]["sources"][0]["line"]]),
        json!([2, "Pod/a/api", 3])
    );
    assert!(diff["notes"].to_string().contains("1 log that the earlier dump did not collect"));
    assert!(as_text(&before, &after, Redaction::Off).contains("Error disk <*> is full"));
    assert_eq!(super::diff(&dump(&[]), &after, false)["new_log_patterns"], Json::Null);
}

#[test]
fn the_command_filters_and_says_so() {
    let later = fixture("forms/pods.yaml").replace("cart:3.4.0", "cart:3.5.0");
    let changed = |flags: &str| {
        let (_, out, _) =
            run(&format!("diff --format json {flags} tests/fixtures/forms/pods.yaml -"), later.as_bytes());
        let diff: Json = out.parse().unwrap();
        (items(&diff["changed"]).len(), diff["notes"].to_string().contains("The filter hides"))
    };
    assert_eq!([changed("--filter 3.5.0").0, changed("-n storefront").0], [1, 1]);
    assert_eq!([changed("--filter -image"), changed("-n elsewhere")], [(0, true); 2]);
}

proptest! {
    #[test]
    fn marks_lose_nothing_and_leave_the_same_on_both_sides(before in "[abé \n=]{0,60}", after in "[abé \n=]{0,60}") {
        let [old, new] = marks::marked(&before, &after);
        let whole = |stretches: &[Stretch]| stretches.iter().map(|own| &*own.text).collect::<String>();
        let equal = |stretches: Vec<Stretch>| stretches.into_iter().filter(|own| !own.differs).collect::<Vec<_>>();
        prop_assert_eq!((whole(&old), whole(&new)), (before, after));
        prop_assert_eq!(equal(old), equal(new));
    }
}
