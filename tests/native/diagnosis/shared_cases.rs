//! The small cases of the corpus, each against its `expect`.

use crate::corpus::corpus;
use crate::harness::*;

fn fits(finding: &Json, wanted: &Json) -> bool {
    let summary = text(&finding["summary"]).to_lowercase();
    let words = wanted["summary_has"].as_array().into_iter().flatten();
    ["rule", "cause", "subject"].iter().all(|key| wanted.get(key).is_none_or(|value| *value == finding[key]))
        && wanted.get("not_rule").is_none_or(|rule| *rule != finding["rule"])
        && wanted.get("not_cause").is_none_or(|cause| *cause != finding["cause"])
        && words.into_iter().all(|word| summary.contains(&text(word).to_lowercase()))
}

fn meets(report: &Json, key: &str, wanted: &Json) -> bool {
    let findings = items(&report["findings"]);
    let fields = || wanted.as_object().unwrap().iter();
    match key {
        "counts" => fields().all(|(kind, count)| report["counts"][kind].as_u64().unwrap_or(0) == *count),
        "pod" => items(&report["pods"]).iter().any(|pod| fields().all(|(field, value)| pod[field] == *value)),
        "logs" => items(&report["logs"]).len() == *wanted,
        "no_alarm" => findings.iter().all(|finding| finding["state"] != "active" || finding["severity"] == "info"),
        "finding" if wanted["first"] == true => findings.first().is_some_and(|finding| fits(finding, wanted)),
        "finding" => findings.iter().any(|finding| fits(finding, wanted)),
        _ => panic!("{key} is no known expectation"),
    }
}

fn check(folder: &str) {
    let folder = corpus(folder);
    let cases: Json = std::fs::read_to_string(folder.join("cases.json")).unwrap().parse().unwrap();
    assert!(!items(&cases).is_empty());
    let mut wrong = Vec::new();
    for case in items(&cases) {
        let paths: Vec<_> = items(&case["paths"]).iter().map(|path| folder.join(text(path))).collect();
        let report = report(&open_paths(&paths));
        for (key, wanted) in case["expect"].as_object().unwrap() {
            if !meets(&report, key, wanted) {
                wrong.push(format!("{}: {key} is not {wanted}", case["id"]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn we_agree_with_kubernetes_and_its_collectors() {
    check("cases/upstream");
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_shapes_of_public_bug_reports_are_answered() {
    check("cases/pastes");
}
