//! What new versions of `describe` print, and the kinds that it prints without events.

use super::*;

const POD: &str = "\
Name:         queue-0
Namespace:    mail
Node:         n1/192.0.2.1
Placement Group:  blue
Status:       Running
IP:           10.0.0.7
Resources:
  Limits:
    memory:  1Gi
Containers:
  relay:
    Image:          relay:3
    Warm Start:     yes
    State:          Running
    Ready:          True
    Restart Count:  2
    Stop Signal:    SIGUSR1
    Liveness:       tcp-socket :25 delay=5s timeout=2s period=7s successThreshold=1 failureThreshold=4 grace=9s
    Environment:    <none>
    Mounts:         <none>
Tolerations:  <none>
Events:
  Type     Reason     Age  From     Message
  ----     ------     ---  ----     -------
  Warning  Unhealthy  4s   kubelet  spec.initContainers{proxy}: Startup probe failed: refused
  Warning  Invalid    3s   checker  spec.replicas: Invalid value
";

#[test]
fn new_entries_of_a_pod_are_read_or_leave_their_neighbours_whole() {
    for description in [POD, &collapse(POD)] {
        let engine = open_text(description);
        let pod = named(&engine, "queue-0");
        let container = pod.at("spec.containers").first();
        let values = [
            pod.at("status.hostIP"),
            pod.at("status.podIP"),
            pod.at("spec.resources.limits.memory"),
            pod.at("status.containerStatuses").first().get("restartCount"),
            container.get("image"),
            container.at("livenessProbe.tcpSocket.port"),
            container.at("livenessProbe.failureThreshold"),
        ];
        assert_eq!(values.map(|value| value.text()), ["192.0.2.1", "10.0.0.7", "1Gi", "2", "relay:3", "25", "4"]);
    }
}

#[test]
fn the_field_path_before_a_message_names_the_container() {
    let objects = exported(&open_text(POD));
    let event = |reason: &str| objects.iter().find(|object| object["reason"] == reason).unwrap();
    assert_eq!(event("Unhealthy")["message"], "Startup probe failed: refused");
    assert_eq!(event("Unhealthy")["involvedObject"]["fieldPath"], "spec.initContainers{proxy}");
    assert_eq!(event("Invalid")["message"], "spec.replicas: Invalid value");
}

#[test]
fn a_replication_controller_is_told_from_a_replica_set() {
    let description = |labels: &str, events: &str| {
        format!(
            "Name: a-1\nNamespace: b\nSelector: app=a\nLabels: {labels}\nReplicas: 1 current / 1 desired\nEvents:{events}\n"
        )
    };
    let by_controller = "\n  Normal  SuccessfulCreate  4m  replication-controller  Created pod: a-1-x";
    let cases = [
        (description("app=a", " <none>"), "ReplicaSet"),
        (description("app=a", by_controller), "ReplicationController"),
        (description("openshift.io/deployment-config.name=a", " <none>"), "ReplicationController"),
        (format!("$ kubectl describe rc\n{}", description("app=a", " <none>")), "ReplicationController"),
    ];
    for (text, kind) in cases {
        assert_eq!(&*named(&open_text(&text), "a-1").kind.name, kind, "{text}");
    }
}

#[test]
fn a_volume_tells_how_long_it_has_been_terminating() {
    let engine = open_text("Name: disk\nStatus: Terminating (lasts 5h)\nReclaim Policy: Delete\nEvents: <none>\n");
    assert_eq!(named(&engine, "disk").printed("terminating").text(), "5h");
}

#[test]
fn kinds_that_are_described_without_events_are_whole() {
    let descriptions = [
        (
            "NetworkPolicy",
            "Name: a\nNamespace: b\nCreated on: 2026-01-05 10:00:00 +0000 UTC\nSpec:\n  Policy Types: Ingress",
        ),
        ("RoleBinding", "Name: a\nLabels: <none>\nRole:\n  Kind: Role\n  Name: r\nSubjects:\n  Kind Name\n  User jo"),
        ("ClusterRole", "Name: a\nLabels: <none>\nPolicyRule:\n  Resources Verbs\n  pods [get]"),
        (
            "LimitRange",
            "Name: a\nNamespace: b\nType  Resource  Min  Max  Default Request  Default Limit  Ratio\nPod  cpu  -  2",
        ),
    ];
    for (kind, description) in descriptions {
        let report = read(format!("{description}\n"));
        assert_eq!((&report["counts"], &report["files"][0]["status"]), (&json!({ kind: 1 }), &json!("read")));
    }
}

#[test]
fn the_last_description_is_cut_only_where_the_others_have_events() {
    let service = |name: &str| format!("Name: {name}\nNamespace: b\nSelector: app=a\nType: ClusterIP\n");
    let without_events = format!("{}\n\n{}", service("one"), service("two"));
    assert_eq!(outcome(&open_text(&without_events)).0, "read");
    let cut = format!("{}Events: <none>\n\n\n{}", service("one"), service("two"));
    assert_eq!(outcome(&open_text(&cut)).0, "partial");
}

#[test]
fn a_condition_keeps_its_cells_where_some_are_missing() {
    let engine = open_text(
        "\
Name:    old
Status:  Terminating
Conditions:
  Type       Status  LastTransitionTime               Reason      Message
  Remaining  True    Mon, 05 Jan 2026 10:00:00 +0000  SomeRemain  two pods
  Resizing   True    Mon, 05 Jan 2026 10:00:00 +0000              Waiting for a pod
",
    );
    let cells = |name| {
        let condition = named(&engine, "old").root().condition(name);
        ["lastTransitionTime", "reason", "message"].map(|field| condition.text_at(field))
    };
    assert_eq!(cells("Remaining"), ["2026-01-05T10:00:00Z", "SomeRemain", "two pods"]);
    assert_eq!(cells("Resizing"), ["2026-01-05T10:00:00Z", "", "Waiting for a pod"]);
}
