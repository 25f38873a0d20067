//! What needs nobody raises no alarm, and takes little room.

use dumpscope::model::health::Health;

use super::scene::*;
use crate::corpus::{AWS, GCP};
use crate::harness::*;

#[test]
fn left_over_warnings_on_healthy_pods_are_one_note() {
    let mut scene = Scene::default();
    for (pod, reason) in [("a", "Odd"), ("b", "Strange"), ("c", "Odd")] {
        scene.pod(pod, running());
        scene.warning("Pod", pod, reason, "it is so");
    }
    let finding = scene.only_finding();
    assert_eq!(finding["headline"], "3 warnings came that no rule explains: Odd and Strange.");
    assert_eq!((text(&finding["severity"]), items(&finding["affected"]).len()), ("info", 3));
}

const CROWDED: &str = "0/1 nodes are available: 1 node(s) didn't match pod anti-affinity rules.";

/// Its new pod was made at this time, and finds no node.
fn rollout(created: &str) -> Scene {
    let mut scene = Scene::default();
    scene.add(
        "Deployment",
        "web",
        json!({ "spec": { "replicas": 2 }, "status": { "replicas": 2, "readyReplicas": 1 } }),
    );
    for revision in ["old", "new"] {
        let owners = json!([{ "kind": "Deployment", "name": "web", "controller": true }]);
        scene.add("ReplicaSet", &format!("web-{revision}"), json!({ "metadata": { "ownerReferences": owners } }));
        let pod = scene.pod(&format!("web-{revision}-x"), running());
        pod["metadata"]["ownerReferences"] =
            json!([{ "kind": "ReplicaSet", "name": format!("web-{revision}"), "controller": true }]);
        if revision == "new" {
            let unscheduled =
                json!({ "type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": CROWDED });
            pod["status"] = json!({ "phase": "Pending", "conditions": [unscheduled] });
            pod["spec"]["nodeName"] = Json::Null;
            pod["metadata"]["creationTimestamp"] = json!(at(created));
        }
    }
    scene
}

#[test]
fn a_rollout_is_a_note_in_its_first_minutes_and_an_alarm_later() {
    let findings = |created: &str| {
        let finding = rollout(created).only_finding();
        format!("{} {}", text(&finding["rule"]), text(&finding["severity"]))
    };
    assert_eq!(["10:58:00", "10:30:00"].map(findings), ["unschedulable info", "unschedulable warning"]);
}

#[test]
fn a_warning_that_a_replica_got_past_is_recovered_beside_a_note_too() {
    let mut scene = rollout("10:58:00");
    for pod in ["web-old-x", "web-new-x"] {
        scene.warning("Pod", pod, "FailedScheduling", CROWDED);
    }
    assert_eq!(scene.only_finding()["severity"], "info");
    let analysis = open(&scene.files()).analysis;
    let health = |pod: &str| {
        let event = analysis.dump.events.iter().find(|event| &*analysis.dump[event.about].name == pod);
        analysis.event_health(event.unwrap())
    };
    assert_eq!(["web-old-x", "web-new-x"].map(health), [Health::Recovered, Health::Degraded]);
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn working_clusters_get_few_findings_and_their_restarts_a_trigger() {
    for (report, most_warnings) in [(&*AWS, 0), (&*GCP, 3)] {
        let findings = items(&report["findings"]);
        let count = |severity: &str| findings.iter().filter(|finding| finding["severity"] == severity).count();
        assert!(findings.len() <= 40, "{:#?}", column(&report["findings"], "headline"));
        assert!(count("critical") == 0 && count("warning") <= most_warnings, "{}", report["verdict"]);
        assert!(text(&report["verdict"]).starts_with("Nothing in this dump is broken"), "{}", report["verdict"]);
        let burst = findings.iter().find(|finding| finding["rule"] == "restart-burst").unwrap();
        assert!(text(&burst["summary"]).contains("lost leader election"), "{burst}");
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_logs_of_an_older_bundle_are_not_listed_as_current() {
    let is_operators = |log: &&Json| log["container"] == "etcd-operator" && log["previous"] == false;
    assert_eq!(items(&GCP["logs"]).iter().filter(is_operators).count(), 1);
}

#[test]
fn an_old_event_row_is_active_whichever_of_its_ages_comes_first() {
    for ages in ["6s   5h", "5h   6s"] {
        for reason in ["BackOff", "Backoff"] {
            let row = format!(
                "{ages}   914   web   Pod   {reason}   {{kubelet n1}}   Back-off restarting failed container\n"
            );
            let report = report(&open(&[("paste", row)]));
            assert_eq!(column(&report["findings"], "state"), ["active"], "{ages} {reason}");
        }
    }
}
