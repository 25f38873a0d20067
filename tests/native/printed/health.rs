//! How each kind is judged by its own status.

use dumpscope::kinds::health::failing_conditions;
use dumpscope::model::health::Health;

use super::*;

/// The health and the status of the object named `it`, and the types of its failing conditions.
fn judged_text(text: &str) -> (Health, String, String) {
    let engine = open_text(text);
    let object = named(&engine, "it");
    let failing = failing_conditions(&object.kind, object.root());
    let types: Vec<&str> = failing.iter().map(|condition| condition.text_at("type")).collect();
    (object.health, object.status.clone(), types.join(" "))
}

fn judged(api_version: &str, kind: &str, spec: Json, status: Json) -> (Health, String, String) {
    let object = json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "it" }, "spec": spec, "status": status });
    judged_text(&object.to_string())
}

fn judged_custom(spec: Json, status: Json) -> (Health, String, String) {
    judged("example.com/v1", "Widget", spec, status)
}

fn expected(health: Health, status: &str, failing: &str) -> (Health, String, String) {
    (health, status.into(), failing.into())
}

/// From `Type=Status/Reason`, with spaces between them.
fn conditions(list: &str) -> Json {
    let condition = |text: &str| {
        let (name, rest) = text.split_once('=').unwrap();
        let (status, reason) = rest.split_once('/').unwrap_or((rest, ""));
        json!({ "type": name, "status": status, "reason": reason })
    };
    json!({ "conditions": list.split(' ').map(condition).collect::<Json>() })
}

#[test]
fn a_custom_kind_is_judged_by_its_conditions_and_not_by_its_replicas() {
    let cases = [
        ("Available=True Progressing=False", expected(Health::Healthy, "Available", "")),
        ("Ready=False/NoDatabase", expected(Health::Degraded, "Not Ready", "Ready")),
        ("Progressing=False/ProgressDeadlineExceeded", expected(Health::Degraded, "Not Progressing", "Progressing")),
        ("Succeeded=False/TimedOut", expected(Health::Broken, "Failed", "Succeeded")),
        ("Succeeded=True", expected(Health::Done, "Succeeded", "")),
        ("Succeeded=Unknown/Running", expected(Health::Unknown, "", "")),
        ("Succeeded=False/TaskRunCancelled", expected(Health::Unknown, "", "")),
        ("Ready=False/ContainerStopped", expected(Health::Degraded, "Not Ready", "Ready")),
    ];
    for (list, wanted) in cases {
        assert_eq!(judged_custom(json!({ "replicas": 2 }), conditions(list)), wanted, "{list}");
    }
}

#[test]
fn a_failed_phase_is_broken_whatever_was_put_to_rest() {
    let judgement = judged_custom(json!({ "suspend": true }), json!({ "phase": "PartiallyFailed" }));
    assert_eq!(judgement, expected(Health::Broken, "PartiallyFailed", ""));
}

#[test]
fn what_was_put_to_rest_need_not_be_ready_but_may_be_degraded() {
    let specs = [
        (json!({ "suspend": true }), "Suspended"),
        (json!({ "running": false }), "Stopped"),
        (json!({ "replicas": 0 }), "Scaled to 0"),
    ];
    for (spec, word) in specs {
        assert_eq!(judged_custom(spec, conditions("Ready=False")), expected(Health::Done, word, ""));
    }
    assert_eq!(judged_custom(json!({}), conditions("Ready=False Paused=True")), expected(Health::Done, "Paused", ""));
    let unready = expected(Health::Degraded, "Not Ready", "Ready");
    assert_eq!(judged_custom(json!({}), conditions("Ready=False Paused=True/PausedIOError")), unready);
    assert_eq!(judged_custom(json!({ "suspend": false }), conditions("Ready=False")), unready);
    assert_eq!(
        judged_custom(json!({ "paused": true }), conditions("Ready=False Degraded=True")),
        expected(Health::Degraded, "Degraded", "Degraded")
    );
    let row = "$ kubectl get vm\nNAME   AGE   STATUS    READY\nit     5d    Stopped   False\n";
    assert_eq!(judged_text(row), expected(Health::Done, "Stopped", ""));
}

#[test]
fn nested_conditions_count_unless_they_are_history() {
    let items = json!([conditions("Programmed=True"), conditions("ResolvedRefs=False Conflicted=True")]);
    for list in ["listeners", "parents", "ancestors"] {
        let wanted = expected(Health::Degraded, "Not ResolvedRefs", "ResolvedRefs Conflicted");
        assert_eq!(judged_custom(json!({}), json!({ list: items })), wanted);
    }
    assert_eq!(judged_custom(json!({}), json!({ "retriesStatus": items })), expected(Health::Unknown, "", ""));
    let described = "Name: it\nAPI Version: gateway.networking.k8s.io/v1\nKind: GRPCRoute\nStatus:\n  Parents:\n    \
        Conditions:\n      Status: False\n      Type: Accepted\nEvents: <none>\n";
    assert_eq!(judged_text(described), expected(Health::Degraded, "Not Accepted", "Accepted"));
}

#[test]
fn a_route_is_in_trouble_where_no_router_admits_it() {
    let route = |answers: Json| judged("route.openshift.io/v1", "Route", json!({}), json!({ "ingress": answers }));
    let refused = conditions("Admitted=False/HostAlreadyClaimed");
    assert_eq!(route(json!([refused])), expected(Health::Degraded, "Not Admitted", "Admitted"));
    assert_eq!(route(json!([refused, conditions("Admitted=True")])), expected(Health::Unknown, "", ""));
}

#[test]
fn a_node_is_degraded_by_the_problems_that_its_monitors_report() {
    let node = |list: &str| judged("v1", "Node", json!({}), conditions(&format!("Ready=True {list}")));
    for problem in ["KernelDeadlock", "FrequentContainerdRestart", "CorruptDockerOverlay2", "KubeletProblem"] {
        assert_eq!(node(&format!("{problem}=True")), expected(Health::Degraded, "Ready", problem));
    }
    assert_eq!(node("StorageReady=False"), expected(Health::Degraded, "Ready", "StorageReady"));
    assert_eq!(node("EtcdIsVoter=True KernelReady=True KernelDeadlock=False"), expected(Health::Healthy, "Ready", ""));
}

#[test]
fn a_job_that_has_given_up_is_broken_and_a_suspended_one_is_not() {
    let job = |spec, status| judged("batch/v1", "Job", spec, status);
    assert_eq!(job(json!({}), conditions("FailureTarget=True")).0, Health::Broken);
    assert_eq!(job(json!({ "suspend": true }), json!({})), expected(Health::Done, "Suspended", ""));
}

#[test]
fn a_container_that_completed_does_not_hide_one_that_failed() {
    let ended = |reason: &str, code: u8| json!({ "state": { "terminated": { "reason": reason, "exitCode": code } } });
    let running = json!({ "ready": true, "state": { "running": {} } });
    let statuses = json!([ended("Completed", 0), running, ended("OOMKilled", 137), ended("Error", 1)]);
    let status = json!({ "phase": "Running", "containerStatuses": statuses });
    assert_eq!(judged("v1", "Pod", json!({}), status).1, "OOMKilled");
}

#[test]
fn a_negated_condition_and_an_error_without_a_status_are_trouble() {
    assert_eq!(judged_custom(json!({}), conditions("NotReady=True")).0, Health::Degraded);
    assert_eq!(judged_custom(json!({}), json!({ "conditions": [{ "type": "ComparisonError" }] })).0, Health::Degraded);
    assert_eq!(judged_custom(json!({}), conditions("NotReady=False")).0, Health::Unknown);
}
