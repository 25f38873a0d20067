//! Evidence names the very line that proves it.

use dumpscope::model::origin::Origin;
use dumpscope::model::path::FieldPath;

use crate::harness::*;

/// The text from the place of a field of the pod `cart` to the end of its line.
fn located(text: &str, path: &str) -> String {
    let engine = open(&[("x", text)]);
    let dump = &engine.analysis.dump;
    let pod = dump.all(dumpscope::kinds::POD).find(|pod| pod.name.starts_with("cart")).unwrap();
    let origin: Origin = dump.origin(pod).unwrap();
    let line = engine.locate(origin, &FieldPath::parse(path).unwrap()).unwrap();
    text[line.start as usize..].lines().next().unwrap().trim().to_owned()
}

#[test]
fn a_field_is_found_in_every_form() {
    let (yaml, json, described) =
        (fixture("forms/pods.yaml"), fixture("forms/pods.json"), fixture("forms/describe-pods.txt"));
    let exit = "status.containerStatuses[0].lastState.terminated.exitCode";
    let ready = "status.containerStatuses[0].ready";
    let cases = [
        (yaml.clone(), exit, "exitCode: 1"),
        (yaml.clone(), ready, "ready: false"),
        (yaml.replace('\n', "\r\n"), ready, "ready: false"),
        (yaml.clone(), "spec.containers[0].ports[0].containerPort", "- containerPort: 8080"),
        (collapse(&yaml), exit, "exitCode: 1 "),
        (json.clone(), exit, "\"exitCode\": 1,"),
        (json.clone(), ready, "\"ready\": false,"),
        (json.parse::<Json>().unwrap().to_string(), ready, "\"ready\":false,"),
        (described.clone(), exit, "Exit Code:    1"),
        (described.clone(), "status.containerStatuses[0].state.waiting.reason", "Reason:       CrashLoopBackOff"),
    ];
    for (text, path, expected) in cases {
        let line = located(&text, path);
        assert!(line.starts_with(expected), "{path} is at {line:.80}");
    }
}

#[test]
fn a_like_word_in_managed_fields_or_in_a_text_is_not_the_field() {
    let yaml = "kind: Pod\nmetadata:\n  annotations:\n    note: |\n      status:\n        phase: Faked\n  managedFields:\n  \
        - fieldsV1:\n      f:status:\n        f:phase: {}\n  name: cart\n  labels: {a.b/c: one, d: two}\nstatus:\n  phase: Pending\n";
    assert_eq!(located(yaml, "status.phase"), "phase: Pending");
    assert_eq!(located(yaml, "metadata.labels[\"a.b/c\"]"), "labels: {a.b/c: one, d: two}");
    assert_eq!(located(yaml, "status.reason"), "status:");
}

#[test]
fn each_line_of_a_report_holds_what_its_evidence_says() {
    let files = demo();
    let report = report(&open(&files));
    let mut lines = Vec::new();
    for evidence in items(&report["findings"]).iter().flat_map(|finding| items(&finding["evidence"])) {
        let (_, bytes) = files.iter().find(|(path, _)| evidence["file"] == path.as_str()).unwrap();
        let number = evidence["line"].as_u64().unwrap() as usize;
        let line = String::from_utf8_lossy(bytes).lines().nth(number - 1).unwrap().trim().to_owned();
        assert!(!line.starts_with("f:"), "{evidence}");
        lines.push((text(&evidence["text"]), line));
    }
    let expected = [
        ("Ready is Unknown", "status: Unknown"),
        ("container cart is in CrashLoopBackOff", "reason: CrashLoopBackOff"),
        ("ended in OOMKilled", "reason: OOMKilled"),
        ("BackOff (×180) on cart", "message: Back-off restarting failed container cart"),
        ("Log: ", "SESSION_STORE is not set"),
        ("the target port is", "targetPort:"),
    ];
    for (said, shown) in expected {
        assert!(lines.iter().any(|(text, line)| text.contains(said) && line.contains(shown)), "{said}");
    }
}
