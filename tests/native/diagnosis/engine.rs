//! How drafts become findings.

use dumpscope::diagnose::{all_rules, diagnose_with};

use crate::harness::*;

fn list(objects: impl IntoIterator<Item = Json>) -> String {
    json!({ "kind": "List", "items": objects.into_iter().collect::<Json>() }).to_string()
}

fn object(kind: &str, name: &str, mut fields: Json) -> Json {
    fields["kind"] = json!(kind);
    fields["metadata"]["name"] = json!(name);
    fields["metadata"]["namespace"] = json!("a");
    fields
}

fn running_pod(name: &str, app: &str) -> Json {
    let status = json!({ "phase": "Running", "containerStatuses": [{ "name": "c", "ready": true, "state": { "running": {} } }] });
    object(
        "Pod",
        name,
        json!({ "metadata": { "labels": { "app": app } }, "spec": { "containers": [{ "name": "c" }] }, "status": status }),
    )
}

#[test]
fn the_order_of_the_rules_changes_nothing() {
    let engine = open(&demo());
    let findings = |rules: &[_]| format!("{:?}", diagnose_with(&engine.analysis.dump, rules));
    let mut rules = all_rules();
    let expected = findings(&rules);
    assert!(expected.contains("node-not-ready"));
    rules.reverse();
    assert_eq!(findings(&rules), expected);
    rules.rotate_left(11);
    assert_eq!(findings(&rules), expected);
}

#[test]
fn neither_the_engine_nor_a_rule_names_another_rule() {
    let rules = all_rules();
    for (path, text) in sources(&root().join("src")) {
        for rule in &rules {
            let module = rule.name.replace('-', "_");
            let is_its_own = path.ends_with(&format!("/{module}.rs"));
            assert!(is_its_own || !text.contains(&format!("{module}::")), "{path} uses {module}");
            assert!(is_its_own || !text.contains(&format!("== \"{}\"", rule.name)), "{path} asks for {}", rule.name);
        }
    }
}

#[test]
fn what_follows_from_a_fault_is_its_consequence() {
    let report = report(&open(&demo()));
    let cart =
        items(&report["findings"]).iter().find(|finding| finding["subject"] == "Deployment/storefront/cart").unwrap();
    assert_eq!(
        cart["headline"],
        "Container cart of Deployment storefront/cart keeps crashing: exit code 1, 12 restarts."
    );
    assert!(text(&cart["summary"]).starts_with(text(&cart["headline"])));
    assert!(text(&cart["since"]).starts_with("2026-12-25T"));
    assert_eq!(column(&cart["consequences"], "rule"), ["rollout-stuck", "service-no-backends"]);
    assert_eq!(column(&cart["consequences"], "subject"), ["Deployment/storefront/cart", "Service/storefront/cart"]);
}

#[test]
fn a_misspelt_selector_is_found_behind_thousands_of_pods() {
    let crowd = (0..6000).map(|number| running_pod(&format!("api-{number}"), "api"));
    let services = [("api", "api"), ("jobs", "wroker")]
        .map(|(name, app)| object("Service", name, json!({ "spec": { "selector": { "app": app } } })));
    let others = [running_pod("zz-1", "worker"), object("Endpoints", "jobs", json!({}))];
    let report = read(list(crowd.chain(services).chain(others)));
    assert_eq!(column(&report["findings"], "severity"), ["warning"]);
    assert!(text(&report["findings"][0]["summary"]).contains("Pod zz-1 has app=worker"));
}

#[test]
fn the_name_that_was_meant_is_found_among_thousands() {
    for (wanted, meant) in
        [("paymnets-api", "payments-api"), ("checkout-frontend-v", "checkout-frontend-v2"), ("DB_main", "db-main")]
    {
        let crowd = (0..3000).map(|number| object("Service", &format!("service-{number}"), json!({})));
        let route = object("Ingress", "in", json!({ "spec": { "defaultBackend": { "service": { "name": wanted } } } }));
        let report = read(list(crowd.chain([object("Service", meant, json!({})), route])));
        assert!(text(&report["findings"][0]["summary"]).contains(&format!("There is {meant},")), "{wanted}");
    }
}

#[test]
fn every_one_of_many_reasons_keeps_its_warning() {
    let rows: String = (0..80).map(|number| format!("1m Warning Odd{number} widget/w it is odd\n")).collect();
    let engine = open(&[("x", format!("LAST SEEN TYPE REASON OBJECT MESSAGE\n{rows}"))]);
    assert_eq!(engine.analysis.findings.iter().map(|finding| finding.events.len()).sum::<usize>(), 80);
}

#[test]
fn a_dump_with_a_failed_file_gets_no_all_clear() {
    let healthy = list([running_pod("web", "web")]);
    assert!(text(&read(&healthy)["verdict"]).starts_with("Nothing in this dump shows a fault."));
    let report = report(&open(&[("pods.json", healthy.as_bytes()), ("more.json", &healthy.as_bytes()[..60])]));
    assert!(text(&report["verdict"]).starts_with("1 file could not be read whole, so a fault may be hidden"));
}

#[test]
fn neither_a_limit_on_the_search_nor_a_lost_file_ends_in_an_all_clear() {
    let healthy = list([running_pod("web", "web")]);
    let verdict =
        |name: &str, bytes: &[u8]| report(&open(&[("pods.json", healthy.as_bytes()), (name, bytes)]))["verdict"].take();
    let long_text = "word ".repeat(2 << 20) + &healthy;
    assert!(text(&verdict("more", long_text.as_bytes())).starts_with("1 file could be searched only in part"));
    for name in ["nodes.yaml", "dump.tar.gz.002"] {
        assert!(text(&verdict(name, &[0; 300])).starts_with("1 file could not be read whole"), "{name}");
    }
}

#[test]
fn a_completed_container_hides_a_failed_one_only_in_the_column_of_an_older_release() {
    let ended = |name: &str, code: u8, reason: &str| json!({ "name": name, "state": { "terminated": { "exitCode": code, "reason": reason } } });
    let status =
        json!({ "phase": "Failed", "containerStatuses": [ended("a", 0, "Completed"), ended("b", 3, "Error")] });
    let pod =
        object("Pod", "p", json!({ "spec": { "containers": [{ "name": "a" }, { "name": "b" }] }, "status": status }));
    for (version, printed) in [("v1.34.3", "Completed"), ("v1.35.0", "Error"), ("", "Error")] {
        let node = json!({ "kind": "Node", "metadata": { "name": "n" }, "status": { "nodeInfo": { "kubeletVersion": version } } });
        let report = read(list([pod.clone(), node]));
        assert_eq!(report["pods"][0]["status"], printed, "{version}");
        assert_eq!(column(&report["findings"], "rule"), ["container-failed"]);
    }
}
