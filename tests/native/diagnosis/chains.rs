//! A fault takes in what fails because of it, and nothing that merely fails beside it.

use dumpscope::api::view::MapQuery;
use dumpscope::screens::map::map;

use super::scene::*;
use crate::harness::*;

fn subjects(scene: &Scene) -> Vec<String> {
    let mut subjects: Vec<String> = scene.findings().iter().map(|finding| text(&finding["subject"]).into()).collect();
    subjects.sort();
    subjects
}

fn three_tiers() -> Scene {
    let mut scene = Scene::default();
    scene.pod("db", crashing("OOMKilled"));
    scene.service("db", "10.0.0.1", 5432);
    scene.pod("api", crashing("Error"));
    scene.service("api", "10.0.0.2", 80);
    scene.log("api", "previous", "dial tcp 10.0.0.1:5432: connect: connection refused\n");
    scene.pod("web", unready())["spec"]["containers"][0]["env"] = json!([{ "name": "API_URL", "value": "http://api" }]);
    scene.warning("Pod", "web", "Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503");
    scene.log("web", "current", format!("{} ERROR upstream: connect ECONNREFUSED\n", at("10:59:50")));
    scene
}

#[test]
fn a_database_its_api_and_the_web_tier_are_one_finding() {
    let finding = three_tiers().only_finding();
    assert_eq!((text(&finding["rule"]), text(&finding["subject"])), ("oom-killed", "Pod/a/db"));
    assert_eq!(finding["affected"], json!(["Pod/a/api", "Pod/a/db", "Pod/a/web", "Service/a/api", "Service/a/db"]));
    assert!(column(&finding["evidence"], "text").iter().any(|text| text.contains("10.0.0.1:5432")));
}

#[test]
fn the_map_draws_who_depends_on_whom() {
    let engine = open(&three_tiers().files());
    let drawn = map(&engine.analysis, &MapQuery::default());
    let name = |position: usize| format!("{} {}", drawn.boxes[position].kind, drawn.boxes[position].name);
    let dependencies = drawn.edges.iter().filter(|edge| edge.is_dependency);
    let sentences: Vec<String> =
        dependencies.map(|edge| format!("{} {} {}", name(edge.from), edge.phrase, name(edge.to))).collect();
    assert!(sentences.contains(&"Pod api fails to use Service db".to_owned()), "{sentences:?}");
    assert!(sentences.contains(&"Pod web is set up to call Service api".to_owned()), "{sentences:?}");
}

#[test]
fn failing_at_the_same_time_joins_nothing() {
    for last_words in ["panic: the index is out of range", "dial tcp 192.0.2.7:443: connect: connection refused"] {
        let mut scene = Scene::default();
        scene.pod("db", crashing("OOMKilled"));
        scene.service("db", "10.0.0.1", 5432);
        scene.pod("api", crashing("Error"))["spec"]["containers"][0]["env"] =
            json!([{ "name": "DB_HOST", "value": "db" }]);
        scene.log("api", "previous", last_words);
        assert_eq!(subjects(&scene), ["Pod/a/api", "Pod/a/db"], "{last_words}");
    }
}

#[test]
fn a_cycle_of_dependencies_ends_in_one_finding() {
    let mut scene = Scene::default();
    for (name, own, other) in [("left", 1, 2), ("right", 2, 1)] {
        scene.pod(name, crashing("Error"));
        scene.service(name, &format!("10.0.0.{own}"), 80);
        scene.log(name, "previous", format!("dial tcp 10.0.0.{other}:80: connect: connection refused"));
    }
    assert_eq!(items(&scene.only_finding()["affected"]).len(), 4);
}

#[test]
fn failed_look_ups_lead_to_the_clusters_resolver() {
    for last_words in [
        "Error: getaddrinfo EAI_AGAIN example.org",
        "lookup example.org on 10.0.0.10:53: read udp 10.1.0.4:4->10.0.0.10:53: i/o timeout",
    ] {
        let mut scene = Scene::default();
        scene.pod("dns", crashing("Error"));
        scene.service("dns", "10.0.0.10", 53)["metadata"]["labels"] = json!({ "k8s-app": "kube-dns" });
        scene.pod("api", crashing("Error"));
        scene.log("api", "previous", last_words);
        assert_eq!(subjects(&scene), ["Pod/a/dns"], "{last_words}");
    }
}

#[test]
fn a_failing_network_plugin_explains_the_pods_of_its_own_node() {
    let mut scene = Scene::default();
    scene.pod("plugin", crashing("Error"))["spec"]["volumes"] =
        json!([{ "name": "v", "hostPath": { "path": "/etc/cni/net.d" } }]);
    for (name, node) in [("near", "n1"), ("far", "n2")] {
        scene.pod(name, creating())["spec"]["nodeName"] = json!(node);
        scene.warning("Pod", name, "FailedCreatePodSandBox", "plugin failed (add): connection refused");
    }
    assert_eq!(subjects(&scene), ["Pod/a/far", "Pod/a/plugin"]);

    let ready = json!({ "type": "Ready", "status": "False", "message": "container runtime network not ready: cni plugin not initialized" });
    scene.add("Node", "n1", json!({ "status": { "conditions": [ready] } }));
    assert_eq!(subjects(&scene), ["Pod/a/far", "Pod/a/plugin"]);
}

#[test]
fn a_failing_storage_driver_explains_its_own_volumes() {
    let mut scene = Scene::default();
    let socket = json!({ "name": "v", "hostPath": { "path": "/var/lib/kubelet/plugins/disk.example.org/" } });
    scene.pod("driver", crashing("Error"))["spec"]["volumes"] = json!([socket]);
    for (name, driver) in [("user", "disk.example.org"), ("other", "nfs.example.org")] {
        scene.pod(name, creating());
        let message = format!(
            "MountVolume.MountDevice failed for volume \"v\" : driver name {driver} not found in the list of registered CSI drivers"
        );
        scene.warning("Pod", name, "FailedMount", &message);
    }
    assert_eq!(subjects(&scene), ["Pod/a/driver", "Pod/a/other"]);
}

#[test]
fn next_steps_open_what_the_dump_holds_and_ask_for_the_rest() {
    let mut scene = Scene::default();
    scene.pod("api", crashing("Error"));
    scene.warning("Pod", "api", "BackOff", "Back-off restarting failed container app");
    assert_eq!(scene.only_finding()["next"], json!(["kubectl -n a logs api -c app --previous"]));
    scene.log("api", "previous", "no settings were given");
    let finding = scene.only_finding();
    assert_eq!(finding["next"], json!([]));
    assert_eq!(column(&finding["answers"], "text"), ["The previous log of app in api", "Pod a/api"]);
}

#[test]
fn a_service_without_pods_is_as_grave_as_its_use() {
    let severity = |change: &dyn Fn(&mut Scene)| {
        let mut scene = Scene::default();
        scene.pod("worker", running());
        scene.pod("bystander", running());
        scene.service("wroker", "10.0.0.1", 80);
        scene.add("Endpoints", "wroker", json!({}));
        change(&mut scene);
        let finding = scene.only_finding();
        assert!(!finding["next"].to_string().contains("get pods"), "the dump holds them");
        text(&finding["severity"]).to_owned()
    };
    assert_eq!(severity(&|_| {}), "warning");
    let client = |scene: &mut Scene| {
        scene.pod("client", running())["spec"]["containers"][0]["args"] = json!(["--upstream=http://wroker:80"]);
    };
    assert_eq!(severity(&client), "critical");
    let operator = |scene: &mut Scene| {
        let status = json!({ "conditions": [{ "type": "Available", "status": "True" }], "relatedObjects": [{ "resource": "namespaces", "name": "a" }] });
        scene.add("ClusterOperator", "work", json!({ "apiVersion": "config.openshift.io/v1", "status": status }));
    };
    assert_eq!(severity(&operator), "info");
}

#[test]
fn the_demo_shows_a_chain_and_errors_in_logs() {
    let report = report(&open_paths(&[root().join("public/demo.tar.gz")]));
    let findings = items(&report["findings"]);
    let chain = findings.iter().find(|finding| finding["subject"] == "StatefulSet/orders/orders-db").unwrap();
    assert!(items(&chain["affected"]).contains(&json!("Deployment/orders/orders-web")));
    assert!(findings.iter().any(|finding| finding["rule"] == "log-errors"));
}
