//! Each rule against its fixtures, and the generated rule reference.

use dumpscope::diagnose::all_rules;

use crate::harness::*;

/// A case's heading ends with the dump's only finding (`CAUSE STATE SEVERITY SUBJECT`, with `-` for no cause), or with
/// `other RULE` where another rule must explain it, or with `nothing`.
#[test]
fn every_rule_fires_and_holds_back_as_its_fixtures_say() {
    let mut wrong = Vec::new();
    for rule in all_rules() {
        let text = fixture(&format!("rules/{}.txt", rule.name));
        let mut seen = Vec::new();
        for (heading, body) in cases(&text) {
            let expected = heading.split_once("=> ").unwrap().1;
            let report = read(format!("{body}\n"));
            let found = items(&report["findings"]).iter().map(|finding| match self::text(&finding["rule"]) {
                name if name != rule.name => format!("other {name}"),
                _ => {
                    ["cause", "state", "severity", "subject"].map(|key| finding[key].as_str().unwrap_or("-")).join(" ")
                }
            });
            let found = Some(found.collect::<Vec<_>>().join(" + "))
                .filter(|found| !found.is_empty())
                .unwrap_or("nothing".into());
            if found != expected || report["files"][0]["notes"] != json!([]) {
                wrong.push(format!("{}: {heading}, but gave {found} {}", rule.name, notes(&report)));
            }
            assert!(
                items(&report["findings"]).iter().all(|finding| !items(&finding["evidence"]).is_empty()),
                "{heading}"
            );
            seen.push(expected.split(' ').next().unwrap());
        }
        // A failed Job is job-failed's, which shares its causes with container-failed.
        let causes = rule
            .causes
            .iter()
            .map(|cause| cause.name)
            .filter(|cause| (rule.name, *cause) != ("container-failed", "backoff-limit"))
            // It takes a hundred lines of a log, which the cluster's own tests make.
            .filter(|cause| (rule.name, *cause) != ("etcd-unhealthy", "slow"));
        causes
            .chain(["nothing"])
            .for_each(|case| assert!(seen.contains(&case), "{} has no fixture for {case}", rule.name));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn replicas_that_fail_alike_are_one_finding_and_no_warning_is_lost() {
    let engine = open(&demo());
    let (dump, findings) = (&engine.analysis.dump, &engine.analysis.findings);
    assert_eq!(
        findings
            .iter()
            .filter(|finding| dump.reference(&dump[finding.subject]) == "Deployment/storefront/cart")
            .count(),
        1
    );
    for event in dump.events.iter().filter(|event| event.warning) {
        assert_eq!(
            findings.iter().filter(|finding| finding.events.contains(&event.id)).count(),
            1,
            "{}",
            event.message()
        );
    }
    assert!(findings.is_sorted_by_key(|finding| finding.state));
    assert_eq!(findings[0].rule.name, "node-not-ready");
    let rows = read(
        "NAME READY STATUS RESTARTS AGE\nweb-5d9f8b7c6-x2k4q 0/1 CrashLoopBackOff 9 5m\nweb-5d9f8b7c6-z7n8p 0/1 CrashLoopBackOff 9 5m\n",
    );
    assert_eq!(items(&rows["findings"]).len(), 1);
}

#[test]
fn a_finding_quotes_the_log_and_its_evidence_is_the_users_own_text() {
    let files = demo();
    let report = report(&open(&files));
    let finding =
        items(&report["findings"]).iter().find(|finding| finding["subject"] == "Deployment/storefront/cart").unwrap();
    assert!(text(&finding["summary"]).contains("SESSION_STORE is not set"));
    let quote = |evidence: &Json| {
        let (_, bytes) = files.iter().find(|(path, _)| evidence["file"] == path.as_str()).unwrap();
        String::from_utf8_lossy(
            &bytes[evidence["start"].as_u64().unwrap() as usize..evidence["end"].as_u64().unwrap() as usize],
        )
        .into_owned()
    };
    let quotes: Vec<String> = items(&finding["evidence"]).iter().map(quote).collect();
    assert!(
        quotes[0].ends_with("FATAL required setting SESSION_STORE is not set\n")
            && quotes[1].contains("CrashLoopBackOff"),
        "{quotes:?}"
    );
}

/// The summaries of the findings on a list of objects, each given as its kind, its name and its other fields.
fn summaries(objects: &[(&str, &str, Json)]) -> Vec<String> {
    let object = |(kind, name, fields): &(&str, &str, Json)| {
        let mut object = fields.clone();
        (object["kind"], object["metadata"]["name"], object["metadata"]["namespace"]) =
            (json!(kind), json!(name), json!("a"));
        object
    };
    let report = read(json!({ "kind": "List", "items": objects.iter().map(object).collect::<Json>() }).to_string());
    column(&report["findings"], "summary").into_iter().map(Into::into).collect()
}

fn failing_pod(statuses: Json) -> Json {
    let containers: Json = items(&statuses).iter().map(|status| json!({ "name": status["name"] })).collect();
    json!({ "spec": { "containers": containers, "nodeName": "n" }, "status": { "phase": "Running", "containerStatuses": statuses } })
}

#[test]
fn each_killed_container_is_told_with_its_own_restarts_and_its_pods_limit() {
    let status = |name: &str, restarts: u8, state: Json| json!({ "name": name, "ready": name == "side", "restartCount": restarts, "state": state, "lastState": { "terminated": { "reason": "OOMKilled" } } });
    let mut pod = failing_pod(json!([
        status("side", 1, json!({ "running": {} })),
        status("app", 7, json!({ "waiting": { "reason": "CrashLoopBackOff" } }))
    ]));
    pod["spec"]["resources"]["limits"]["memory"] = json!("64Mi");
    assert_eq!(
        summaries(&[("Pod", "p", pod)]),
        ["Container app of Pod a/p was killed for running out of memory at its pod's limit of 64Mi (7 restarts)."]
    );
}

#[test]
fn a_name_or_a_programs_own_words_are_no_cause() {
    let message =
        r#"pull image "r.x/unauthorized-page:1": Head "https://r.x/v2/unauthorized-page/manifests/1": no such host"#;
    let pulling =
        failing_pod(json!([{ "name": "c", "state": { "waiting": { "reason": "ErrImagePull", "message": message } } }]));
    assert!(summaries(&[("Pod", "p", pulling)])[0].contains("the registry cannot be reached"));
    let crashing = failing_pod(json!([{ "name": "c", "state": { "waiting": { "reason": "CrashLoopBackOff" } },
        "lastState": { "terminated": { "exitCode": 101, "message": "internal error: entered unreachable code" } } }]));
    assert!(!summaries(&[("Pod", "p", crashing)])[0].contains("cannot reach"));
}

#[test]
fn an_amount_that_is_large_or_unknown_fills_no_quota() {
    let quota = |hard: &str| {
        summaries(&[(
            "ResourceQuota",
            "q",
            json!({ "status": { "hard": { "storage": hard }, "used": { "storage": "1Gi" } } }),
        )])
        .len()
    };
    assert_eq!(["1Gi", "1Ei", "?"].map(quota), [1, 0, 0]);
}

#[test]
fn a_dual_stack_service_counts_each_pod_once() {
    let slice = |family: &str| json!({ "metadata": { "labels": { "kubernetes.io/service-name": "s" } }, "addressType": family, "endpoints": [{ "conditions": { "ready": false } }] });
    let service = json!({ "spec": { "selector": { "app": "s" } } });
    let found = summaries(&[
        ("Service", "s", service),
        ("EndpointSlice", "s-4", slice("IPv4")),
        ("EndpointSlice", "s-6", slice("IPv6")),
    ]);
    assert!(found[0].contains("its only pod "), "{found:?}");
}

#[test]
fn every_static_pod_of_a_node_has_its_addresses_checked() {
    let pod = |host: &str| json!({ "metadata": { "ownerReferences": [{ "kind": "Node", "name": "n" }] }, "spec": { "containers": [{ "name": "c", "env": [{ "name": "DB_HOST", "value": host }] }] } });
    let found = summaries(&[("Service", "db", json!({})), ("Pod", "a", pod("db")), ("Pod", "b", pod("gone.a.svc"))]);
    assert!(found[0].contains("no Service gone"), "{found:?}");
}
