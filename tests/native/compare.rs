//! Two dumps compared.

use dumpscope::query::view::Format;

use crate::harness::*;

fn diff(before: &Files, after: &Files, noise: bool) -> Json {
    open(before).diff(&open(after), Format::Json, noise, false).unwrap().parse().unwrap()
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
