//! What has been released, and so must keep working. Entries are added here, and never changed or removed.
//! The page's links are in `tests/browser/compatibility.test.mjs`.

use dumpscope::diagnose::all_rules;

use crate::harness::*;

const DUMP: &str = "tests/fixtures/released/demo.tar.gz";
const PODS: &str = "tests/fixtures/forms/pods.yaml";

/// Each rule with its causes.
const RELEASED_RULES: &[(&str, &str)] = &[
    ("admission-denied", "pod-security scc webhook"),
    ("claim-unbound", "storage-class capacity access-mode selector already-bound"),
    ("condition-failing", ""),
    ("container-config", ""),
    ("container-failed", "backoff-limit deadline"),
    ("crash-loop", "init-container start-error permission-denied port-in-use dependency-unreachable login-refused"),
    ("evicted", ""),
    ("image-pull", "not-found unauthorized registry-unreachable rate-limited wrong-platform invalid-name"),
    ("job-failed", "backoff-limit deadline"),
    ("liveness-probe", "wrong-port wrong-protocol too-early timeout bad-status"),
    ("missing-reference", "secret config-map key service-account claim"),
    ("mount-failed", ""),
    ("node-not-ready", "kubelet runtime network"),
    ("node-pressure", ""),
    ("oom-killed", ""),
    ("operator-degraded", ""),
    ("quota-exceeded", "cpu memory pods services storage"),
    ("readiness-probe", "wrong-port wrong-protocol too-early timeout bad-status"),
    ("restart-burst", ""),
    ("rollout-stuck", ""),
    ("route-backend", ""),
    ("sandbox-failed", ""),
    ("service-no-backends", "not-ready scaled-to-zero"),
    ("service-port", "number name protocol"),
    ("service-selector", ""),
    ("slow-start", "image-pull scheduling network mount"),
    ("startup-probe", "wrong-port wrong-protocol too-early timeout bad-status"),
    ("stuck-terminating", ""),
    ("unknown-address", ""),
    (
        "unschedulable",
        "cpu memory other-resource taint cordon node-selector node-affinity pod-affinity pod-anti-affinity topology-spread host-port no-scheduler",
    ),
    ("warning-events", ""),
];

/// Each part of the JSON report, as a JSON pointer, with its keys.
const RELEASED_REPORT: &[(&str, &str)] = &[
    ("", "version verdict facts files counts pods services events logs findings"),
    ("/facts", "version captured holds"),
    ("/files/0", "path format status objects notes"),
    ("/pods/0", "ref uid inferred ready status restarts node owners"),
    ("/services/0", "ref type pods"),
    ("/events/0", "about type reason message count first last age uncertainty_seconds"),
    ("/logs/0", "pod container previous bytes"),
    ("/findings/0", "rule cause severity state subject affected summary chain evidence next"),
    ("/findings/0/evidence/0", "file start end text"),
];

const RELEASED_DIFF: &[(&str, &str)] = &[
    ("", "version dumps findings added removed changed not_compared groups"),
    ("/findings", "new resolved persisting unconfirmed_before unconfirmed_after"),
    ("/findings/persisting/0", "rule cause severity state subject affected summary chain evidence next"),
    ("/changed/0", "ref fields"),
    ("/changed/0/fields/0", "path before after"),
    ("/groups/0", "title headline changes"),
    ("/groups/0/changes/0", "what reference fields"),
];

fn assert_has_keys(document: &Json, parts: &[(&str, &str)]) {
    for (pointer, keys) in parts {
        for key in keys.split(' ') {
            assert!(document.pointer(&format!("{pointer}/{key}")).is_some(), "{pointer}/{key} is gone");
        }
    }
    assert_eq!(document["version"], 1);
}

#[test]
fn every_command_and_flag_is_taken() {
    let commands = [
        (format!("report {PODS}"), "crash-loop"),
        (format!("report --format text --redact {PODS}"), "crash-loop"),
        (format!("report --format markdown {PODS}"), "# "),
        (format!("report --format json {PODS} {PODS}"), "\"findings\""),
        (format!("export {PODS}"), "kind: List"),
        (format!("export --format yaml --show-secrets {PODS}"), "kind: List"),
        (format!("export --format json {PODS}"), "\"kind\": \"List\""),
        (format!("diff {PODS} {PODS}"), "pods.yaml"),
        (format!("diff --format text --noise --redact {PODS} {PODS}"), "pods.yaml"),
        (format!("diff --format markdown {PODS} {PODS}"), "# "),
        (format!("diff --format json {PODS} {PODS}"), "\"changed\""),
        ("--version".into(), "dumpscope "),
        ("--help".into(), "report"),
    ];
    for (arguments, expected) in commands {
        let (status, out, errors) = run(&arguments, b"");
        assert_eq!(status, 0, "{arguments}: {errors}");
        assert!(out.contains(expected), "{arguments}: {out}");
    }
    assert_eq!(run("report -", b"").0, 2);
}

#[test]
fn every_field_of_the_report_is_there() {
    let (_, out, _) = run(&format!("report --format json {DUMP}"), b"");
    assert_has_keys(&out.parse().unwrap(), RELEASED_REPORT);
}

#[test]
fn every_field_of_the_diff_is_there() {
    let changed = fixture("forms/pods.yaml").replace("cart:3.4.0", "cart:3.5.0");
    let (_, out, _) = run(&format!("diff --format json {PODS} -"), changed.as_bytes());
    assert_has_keys(&out.parse().unwrap(), RELEASED_DIFF);
}

#[test]
fn every_rule_and_cause_keeps_its_name() {
    for (name, causes) in RELEASED_RULES {
        let rule = all_rules().into_iter().find(|rule| rule.name == *name).unwrap_or_else(|| panic!("{name} is gone"));
        for cause in causes.split_whitespace() {
            assert!(rule.causes.iter().any(|known| known.name == cause), "{name}/{cause} is gone");
        }
    }
}

#[test]
fn a_saved_export_opens_whole() {
    let objects = |report: &Json| json!([report["counts"], report["pods"]]);
    let expected = objects(&read(fixture("forms/pods.yaml")));
    for name in ["released/export-1.yaml", "released/export-1.json"] {
        assert_eq!(objects(&read(fixture(name))), expected, "{name}");
    }
}
