//! Whole findings, reports and exports of the fixtures, so that any change of result is reviewed as a diff.
//! `INSTA_UPDATE=always cargo test --test native snapshots` writes them anew.

use dumpscope::api::choices::Redaction;
use dumpscope::api::view::Format;
use dumpscope::diagnose::all_rules;

use crate::harness::*;

const FORMS: [&str; 7] = [
    "configmaps.kyaml",
    "describe-kinds.txt",
    "describe-pods.txt",
    "events-table.txt",
    "pods-table.txt",
    "pods.json",
    "pods.yaml",
];

fn assert_snapshot(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root().join("tests/snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

#[test]
fn the_findings_of_each_rule_case() {
    for rule in all_rules() {
        let mut snapshot = String::new();
        for (heading, body) in cases(&fixture(&format!("rules/{}.txt", rule.name))) {
            let report = read(format!("{body}\n"));
            snapshot += &format!("### {heading}\n{}\n", serde_yaml::to_string(&report["findings"]).unwrap());
        }
        assert_snapshot("rules", rule.name, &snapshot);
    }
}

#[test]
fn the_report_and_the_export_of_each_form() {
    for name in FORMS {
        let engine = open(&[(name, fixture(&format!("forms/{name}")))]);
        assert_snapshot("reports", name, &engine.report(Format::Json, Redaction::Off).unwrap());
        assert_snapshot("exports", name, &exported_text(&engine, Format::Yaml, false));
    }
}

#[test]
fn the_report_of_the_demo_as_prose() {
    let engine = open(&demo());
    assert_snapshot("reports", "demo.txt", &engine.report(Format::Text, Redaction::Off).unwrap());
    assert_snapshot("reports", "demo.md", &engine.report(Format::Markdown, Redaction::Off).unwrap());
    assert_snapshot("reports", "demo-redacted.txt", &engine.report(Format::Text, Redaction::On).unwrap());
}
