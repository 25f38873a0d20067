//! The words of text reports.

use dumpscope::api::choices::Redaction;
use dumpscope::api::view::Format;
use dumpscope::diagnose::{Severity, State};
use dumpscope::report::json::Report;
use dumpscope::report::prose;

use crate::harness::*;

#[test]
fn notes_stand_apart_from_faults_and_a_node_has_no_empty_namespace() {
    let mut report: Report = serde_json::from_value(report(&open(&demo()))).unwrap();
    report.findings.sort_by_key(|finding| !finding.subject.starts_with("Node//"));
    report.findings.truncate(3);
    for (finding, severity) in report.findings.iter_mut().zip([Severity::Critical, Severity::Info, Severity::Info]) {
        (finding.state, finding.severity) = (State::Active, severity);
    }
    let text = prose::report(&report, Format::Text).unwrap();
    assert!(text.contains("\nActive (1)\n") && text.contains("\nNotes (2)\n"), "{text}");
    assert!(text.contains(" on Node/worker-") && !text.contains("Node//"), "{text}");
}

#[test]
fn many_files_of_one_fate_are_counted() {
    let files: Vec<(String, &[u8])> =
        (0..40).map(|index| (format!("{index}.gz"), &b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xff\xff"[..])).collect();
    let text = open(&files).report(Format::Text, Redaction::Off).unwrap();
    assert_eq!(text.matches(": failed").count(), 13, "{text}");
    assert!(text.contains("28 more files, named in the JSON report"), "{text}");
}

#[test]
fn evidence_names_its_line() {
    let node = "kind: Node\nmetadata:\n  name: n\nstatus:\n  conditions:\n  - {type: Ready, status: Unknown}\n";
    let text = open(&[("node.yaml", node)]).report(Format::Text, Redaction::Off).unwrap();
    assert!(text.contains("(node.yaml, line 6)"), "{text}");
}
