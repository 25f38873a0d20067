//! The shapes in which output is pasted, and the fields that `describe` gives.

use dumpscope::kinds;

use crate::harness::*;

/// A case's heading ends with what it must give: references with a pod's status, or a number of events and their object.
#[test]
fn every_shape_gives_its_objects_and_no_others() {
    for (heading, body) in cases(&fixture("pastes.txt")) {
        let engine = open(&[("x", format!("{body}\n"))]);
        let (report, expected) = (report(&engine), heading.split_once("=>").unwrap().1.trim());
        assert!(!matches!(text(&report["files"][0]["status"]), "partial" | "failed"), "{heading}: {}", report["files"]);
        if let Some((count, about)) = expected.split_once(" events on ") {
            assert_eq!(column(&report["events"], "about"), vec![about; count.parse().unwrap()], "{heading}");
            continue;
        }
        let dump = &engine.analysis.dump;
        let stated = dump.objects.iter().filter(|object| !object.is_inferred());
        let mut found: Vec<String> = stated
            .map(|object| {
                format!("{} {}", dump.reference(object), if object.is(kinds::POD) { &object.status } else { "" })
                    .trim()
                    .into()
            })
            .collect();
        let mut wanted: Vec<&str> = expected.split("; ").filter(|part| !part.is_empty()).collect();
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted, "{heading}");
    }
}

#[test]
fn lines_that_were_not_understood_are_counted_and_can_be_viewed() {
    let text = "Hello,\nNAME READY STATUS RESTARTS AGE\nweb 1/1 Running 0 5m\n\nthanks\nand bye\n";
    let engine = open(&[("x", text)]);
    assert!(notes(&report(&engine)).contains("Line 1: 3 lines were not understood"));
    let unread: Vec<&str> = engine.analysis.dump.files[0]
        .unread
        .iter()
        .map(|range| &text[range.start as usize..range.end as usize])
        .collect();
    assert_eq!(unread, ["Hello,", "thanks\nand bye"]);
}

#[test]
fn a_described_pod_has_the_fields_of_its_yaml() {
    let find = |name: &str, form: &str| {
        exported(&open(&[("x", fixture(form))]))
            .into_iter()
            .find(|object| text(&object["metadata"]["name"]).starts_with(name))
            .unwrap()
    };
    let paths = [
        "/metadata/labels",
        "/spec/nodeName",
        "/spec/containers/0/image",
        "/spec/containers/0/ports",
        "/spec/containers/0/resources",
        "/spec/containers/0/volumeMounts",
        "/spec/containers/0/env/0/valueFrom/configMapKeyRef/key",
        "/spec/tolerations",
        "/status/phase",
        "/status/podIP",
        "/status/containerStatuses/0/restartCount",
        "/status/containerStatuses/0/state/waiting/reason",
        "/status/containerStatuses/0/lastState/terminated/finishedAt",
    ];
    let pods = ["cart", "refunds", "grafana"]
        .map(|name| (name, find(name, "forms/describe-pods.txt"), find(name, "forms/pods.yaml")));
    for path in paths {
        assert!(pods.iter().any(|(_, _, whole)| whole.pointer(path).is_some()), "no pod has {path}");
        for (name, described, whole) in &pods {
            assert_eq!(described.pointer(path), whole.pointer(path), "{name} {path}");
        }
    }
}

#[test]
fn every_described_kind_has_the_fields_of_its_yaml() {
    let (described, whole) = (exported(&open(&[("x", fixture("forms/describe-kinds.txt"))])), exported(&open(&demo())));
    let fields = [
        ("Service", "/spec/ports /spec/selector /spec/type /spec/clusterIP"),
        ("EndpointSlice", "/ports/0/port /endpoints/0/conditions/ready /endpoints/0/targetRef/name"),
        ("Node", "/metadata/labels /status/allocatable /status/conditions /status/nodeInfo/kubeletVersion"),
        (
            "Deployment",
            "/spec/replicas /spec/selector /status/availableReplicas /status/conditions/1/reason /spec/template/spec/containers/0/image",
        ),
        ("ReplicaSet", "/spec/replicas /metadata/ownerReferences/0/name /spec/template/metadata/labels"),
        ("StatefulSet", "/spec/replicas /spec/selector"),
        ("DaemonSet", "/status/desiredNumberScheduled /status/numberAvailable /spec/template/spec/tolerations"),
        ("Job", "/spec/backoffLimit /status/failed /status/startTime"),
        ("CronJob", "/spec/schedule /spec/jobTemplate/spec/template/spec/containers/0/image"),
        ("PersistentVolumeClaim", "/spec/storageClassName /status/phase"),
        ("PersistentVolume", "/spec/capacity /spec/accessModes /spec/claimRef/name /spec/hostPath/path"),
        ("StorageClass", "/provisioner /volumeBindingMode"),
        ("Ingress", "/spec/rules/0/host /spec/rules/0/http/paths/0/backend /spec/rules/0/http/paths/1/backend"),
        ("ResourceQuota", "/status/hard /status/used"),
        ("ConfigMap", "/data"),
        ("Namespace", "/status/phase /metadata/labels"),
    ];
    for (kind, paths) in fields {
        let own = described.iter().find(|object| object["kind"] == kind).unwrap_or_else(|| panic!("no {kind}"));
        let twin = whole
            .iter()
            .find(|object| object["kind"] == kind && object["metadata"]["name"] == own["metadata"]["name"])
            .unwrap();
        for path in paths.split(' ') {
            assert!(twin.pointer(path).is_some(), "{kind} {path}");
            assert_eq!(own.pointer(path), twin.pointer(path), "{kind} {path}");
        }
    }
    let of_kind = |kind: &str| described.iter().find(|object| object["kind"] == kind).unwrap();
    assert!(
        items(&of_kind("Node")["spec"]["taints"])
            .iter()
            .any(|taint| taint["key"] == "spot" && taint["effect"].is_string())
    );
    assert_eq!(of_kind("ServiceAccount")["imagePullSecrets"][0]["name"], "registry-login");
    assert_eq!(of_kind("Endpoints")["metadata"]["name"], "invoices");
    assert!(described.iter().any(|object| object["involvedObject"]["name"] == "worker-1" && object["count"] == 1));
}

#[test]
fn a_termination_message_at_the_margin_does_not_end_its_container() {
    let text = fixture("forms/describe-pods.txt").replace(
        "      Exit Code:    1\n",
        "      Message:      first\nError: second\n\nthird\n      Exit Code:    1\n",
    );
    let (changed, clean) = (read(text), read(fixture("forms/describe-pods.txt")));
    assert_eq!(changed["pods"], clean["pods"]);
    assert!(changed["findings"].to_string().contains("Error: second"));
}

#[test]
fn files_that_hold_nothing_say_why_and_the_others_load() {
    let pods = fixture("forms/pods.yaml");
    let files: [(&str, &[u8]); 6] = [
        ("empty.yaml", b" \n"),
        ("picture.yaml", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"),
        ("notes.yaml", b"Dear team, hello.\n"),
        ("values.json", b"{\"kind\": 3, \"replicas\": 2}"),
        ("denied.yaml", b"Error from server (Forbidden): pods is forbidden\n"),
        ("image.png", pods.as_bytes()),
    ];
    let report = report(&open(&files));
    for (file, cause) in items(&report["files"]).iter().zip([
        "empty",
        "binary",
        "format is unknown",
        "no Kubernetes objects",
        "pods is forbidden",
    ]) {
        assert_eq!(file["status"], "skipped");
        assert!(file["notes"].to_string().contains(cause), "{file}");
    }
    assert_eq!(report["counts"]["Pod"], 3);
}

#[test]
fn one_bad_object_costs_that_object_alone() {
    for (name, old, new, line) in [
        ("pods.yaml", "    name: refunds-", "    name: [refunds-", "Line "),
        ("pods.json", "\"name\": \"refunds-d74c4b9fb-x", "\"name\" \"refunds", "Line "),
    ] {
        let report = read(fixture(&format!("forms/{name}")).replacen(old, new, 1));
        assert_eq!((&report["files"][0]["status"], &report["counts"]["Pod"]), (&json!("partial"), &json!(2)), "{name}");
        assert!(notes(&report).contains(line) && notes(&report).contains("is invalid"), "{}", notes(&report));
    }
}
