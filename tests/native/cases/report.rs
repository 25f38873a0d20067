//! The one-page report.

use dumpscope::api::choices::Redaction;
use dumpscope::api::view::Format;

use super::*;

fn markdown(engine: &Engine, case: &Case) -> String {
    engine.short_report(case, Format::Markdown, Redaction::Off).unwrap()
}

#[test]
fn it_has_the_verdict_the_cause_and_each_pin_with_its_file_and_line() {
    let engine = mill();
    insta::assert_snapshot!(markdown(&engine, &mill_case(&engine)));
}

#[test]
fn it_stays_one_page_and_counts_what_it_leaves_out() {
    let engine = open(&[("demo.tar.gz", std::fs::read(root().join("public/demo.tar.gz")).unwrap())]);
    let short = markdown(&engine, &Case::default());
    assert!(short.len() < 5000 && short.lines().count() < 60, "{short}");
    assert!(short.contains("- Chain: ") && short.contains(" → "), "{short}");
    let faults = engine.analysis.findings.iter().filter(|finding| finding.is_fault()).count();
    assert!(short.contains(&format!("The full report has {} more active faults", faults - 3)), "{short}");

    let last_fault = &engine.analysis.findings[faults - 1];
    let pinned = markdown(&engine, &case_of(&engine, &[(PinTarget::Finding(faults - 1), "")]));
    let first_cause = pinned.lines().find(|line| line.starts_with("### ")).unwrap();
    assert!(first_cause.contains(&*engine.analysis.dump[last_fault.subject].name), "{pinned}");
}

#[test]
fn a_dump_and_a_note_stay_text() {
    let engine = open(&[("gather/pods.yaml", PODS), (LOG_PATH, "```\n<img src=x>\r# owned\n")]);
    let report = markdown(&engine, &case_of(&engine, &[(log_rows(&engine, 0, 1), "<b>\n# [a](b)")]));
    assert!(
        report.contains("Note: &lt;b&gt;\n\\#&#8288; \\[a\\](b)\n\n    ```\n    <img src=x> # owned\n"),
        "{report}"
    );
}

#[test]
fn redaction_reaches_pins_and_notes() {
    let engine = open(&[("planted.yaml", fixture("planted.yaml"))]);
    let pod = "Pod/a/etcd-markednode-7";
    let targets = [(first_event(&engine), "see 203.0.113.9"), (field(&engine, pod, "marked env"), "on markednode-7")];
    let case = Case { title: "markednode-7 is down".into(), ..case_of(&engine, &targets) };
    assert!(markdown(&engine, &case).contains("value: marked env value"));
    let redacted = engine.short_report(&case, Format::Markdown, Redaction::On).unwrap();
    assert!(redacted.contains("Note: see redacted-ip-"), "{redacted}");
    assert!(!redacted.contains("marked") && !redacted.contains("203.0.113"), "{redacted}");
}
