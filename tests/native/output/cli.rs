//! The command line's contract.

use crate::harness::*;

#[test]
fn the_report_has_the_same_bytes_each_time() {
    let (status, out, errors) = run("report --format json tests/fixtures/released/demo.tar.gz", b"");
    assert_eq!((status, errors.as_str()), (0, ""));
    assert_eq!(out, run("report --format json tests/fixtures/released/demo.tar.gz", b"").1);
}

#[test]
fn files_folders_and_standard_input_make_one_dump() {
    let (status, out, _) =
        run("report --format json tests/fixtures/forms -", &gzip(demo_file("nodes.yaml").as_bytes()));
    let report: Json = out.parse().unwrap();
    assert_eq!((status, &report["counts"]["Pod"], &report["counts"]["Node"]), (0, &json!(3), &json!(4)));
}

#[test]
fn nothing_read_is_status_2_with_the_cause_and_a_failed_file_gets_a_line() {
    let (status, out, errors) = run("report - no-such-file", b"");
    assert_eq!((status, out.as_str()), (2, ""));
    assert!(
        errors.contains("-: The file is empty") && errors.contains("no-such-file: It cannot be opened"),
        "{errors}"
    );
    let (status, _, errors) =
        run("report tests/fixtures/forms/pods.yaml -", &fixture("forms/pods.json").as_bytes()[..20_000]);
    assert_eq!((status, errors.lines().count()), (0, 1));
    assert!(errors.contains("cut short"), "{errors}");
}

#[test]
fn export_gives_each_object_whole() {
    let (_, out, _) = run("export --format json tests/fixtures/forms/pods.json", b"");
    assert_eq!(out.parse::<Json>().unwrap()["items"], fixture("forms/pods.json").parse::<Json>().unwrap()["items"]);
    let secret = b"apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\ndata:\n  key: aHVudGVyMg==\n";
    assert!(
        !run("export -", secret).1.contains("aHVudGVyMg==")
            && run("export --show-secrets -", secret).1.contains("aHVudGVyMg==")
    );
}

#[test]
fn diff_and_redact_are_wired_up() {
    let (status, out, _) = run(
        "diff --format json tests/fixtures/forms/pods.yaml -",
        fixture("forms/pods.yaml").replace("cart:3.4.0", "cart:3.5.0").as_bytes(),
    );
    assert_eq!(
        (status, &out.parse::<Json>().unwrap()["changed"][0]["fields"][0]["path"]),
        (0, &json!("spec.containers[cart].image"))
    );
    assert!(
        run("report tests/fixtures/released/demo.tar.gz", b"").1.contains("worker-3")
            && !run("report --redact --format markdown tests/fixtures/released/demo.tar.gz", b"")
                .1
                .contains("worker-3")
    );
}

#[test]
fn fail_on_gives_status_1_for_an_active_finding_of_that_severity() {
    let statuses = |conditions: Json| {
        let node = json!({ "kind": "Node", "metadata": { "name": "n" }, "status": { "conditions": conditions } });
        ["", " --fail-on warning", " --fail-on critical"].map(|flag| {
            let (status, out, _) = run(&format!("report{flag} -"), node.to_string().as_bytes());
            assert!(out.starts_with("Dump report"), "{out}");
            status
        })
    };
    let condition = |name: &str, status: &str| json!({ "type": name, "status": status });
    assert_eq!(statuses(json!([condition("Ready", "True")])), [0, 0, 0]);
    assert_eq!(statuses(json!([condition("Ready", "True"), condition("DiskPressure", "True")])), [0, 1, 0]);
    assert_eq!(statuses(json!([condition("Ready", "Unknown")])), [0, 1, 1]);
    assert_eq!(run("report --fail-on warning -", b"").0, 2);
}

#[test]
fn the_report_tells_the_capture_time_where_the_dump_does() {
    let event = "kind: Event\nmetadata:\n  name: e\ninvolvedObject:\n  kind: Pod\n  name: p\nlastTimestamp: \"2026-03-04T05:06:07Z\"\n";
    assert_eq!(read(event)["captured"], "2026-03-04T05:06:07Z");
    assert_eq!(
        read("NAME  READY  STATUS  RESTARTS  AGE\nweb  1/1  Running  0  9h\n").get("captured"),
        Some(&Json::Null)
    );
}

#[test]
fn a_failure_that_is_not_the_dumps_is_told_once() {
    let missing: String = (0..30).map(|index| format!(" gone-{index}")).collect();
    let (status, _, errors) = run(&format!("report tests/fixtures/forms/pods.yaml{missing}"), b"");
    assert_eq!((status, errors.lines().count()), (0, 1), "{errors}");
    assert!(errors.contains("gone-0 and 29 other files: It cannot be opened"), "{errors}");
}
