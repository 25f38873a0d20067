//! Dumps of different clusters.

use super::diff;
use crate::harness::*;

fn object(api_version: &str, kind: &str, name: &str, fields: Json) -> Json {
    let mut object = json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name } });
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

fn listing(items: &[Json]) -> Files {
    vec![("x".into(), json!({ "kind": "List", "items": items }).to_string().into())]
}

fn node(name: &str, kubelet: &str) -> Json {
    object("v1", "Node", name, json!({ "status": { "nodeInfo": { "kubeletVersion": kubelet } } }))
}

fn namespace(uid: &str) -> Json {
    object("v1", "Namespace", "", json!({ "metadata": { "name": "kube-system", "uid": uid } }))
}

#[test]
fn the_surest_landmark_tells_whether_the_cluster_is_the_same() {
    let version =
        |id| object("config.openshift.io/v1", "ClusterVersion", "version", json!({ "spec": { "clusterID": id } }));
    let cases = [
        ([version("a"), namespace("1")], [version("b"), namespace("1")], "different"),
        ([node("n1", "v1"), namespace("1")], [node("n2", "v1"), namespace("1")], "same"),
        ([node("n1", "v1"), namespace("1")], [node("n1", "v1"), namespace("2")], "different"),
        ([node("n1", "v1"), namespace("")], [node("n2", "v1"), namespace("")], "likely-different"),
        ([node("n1", "v1"), namespace("")], [node("n1", "v2"), namespace("")], "unknown"),
    ];
    for (before, after, relation) in cases {
        assert_eq!(diff(&listing(&before), &listing(&after), false)["clusters"]["relation"], relation, "{after:?}");
    }
}

/// A cluster in which all that is its own bears a number, and whose one real setting is `mode`.
fn site(number: u8, mode: &str) -> Files {
    let own_node = format!("node-{number}");
    let inside = |name: &str| json!({ "name": name, "namespace": "kube-system" });
    let data = json!({
        "ca.crt": format!("-----BEGIN CERTIFICATE-----\nMII{number}\n-----END CERTIFICATE-----\n"),
        "leader": format!("https://{own_node}:2379 at 10.0.0.{number}"),
        "range": format!("10.{number}.0.0/16"),
        "mode": mode,
    });
    let etcd = json!({ "nodeName": own_node, "containers": [{ "name": "etcd", "image": "etcd:3" }] });
    let request = json!({ "name": format!("csr-bcdf{number}"), "generateName": "csr-" });
    listing(&[
        namespace(&number.to_string()),
        node(&own_node, &format!("v1.3{number}.0")),
        object("v1", "ConfigMap", "", json!({ "metadata": inside("settings"), "data": data })),
        object("v1", "ConfigMap", "", json!({ "metadata": inside(&format!("of-{own_node}")) })),
        object("v1", "Pod", "", json!({ "metadata": inside(&format!("etcd-{own_node}")), "spec": etcd })),
        object("certificates.k8s.io/v1", "CertificateSigningRequest", "", json!({ "metadata": request })),
    ])
}

#[test]
fn what_is_particular_to_each_cluster_is_noise_and_is_counted() {
    let (before, after) = (site(1, "fast"), site(2, "safe"));
    let quiet = diff(&before, &after, false);
    assert_eq!(json!([quiet["added"], quiet["removed"]]), json!([[], []]));
    assert_eq!(column(&quiet["changed"], "ref"), ["ConfigMap/kube-system/settings", "Node//node-2"]);
    assert_eq!(column(&quiet["changed"][0]["fields"], "path"), ["data.mode", "data.range"]);
    assert!(text(&quiet["notes"][0]).starts_with("Left out as noise: 4 objects and 2 fields"), "{}", quiet["notes"]);
    let noisy = diff(&before, &after, true);
    assert_eq!(items(&by_ref(&noisy["changed"], "ConfigMap/kube-system/settings")["fields"]).len(), 4);
    assert_eq!(noisy["added"], json!(["CertificateSigningRequest//csr-bcdf2", "ConfigMap/kube-system/of-node-2"]));
}

#[test]
fn unrelated_requests_of_one_cluster_are_not_paired() {
    let requests = |name: &str, user: &str| {
        let fields = json!({ "metadata": { "name": name, "generateName": "csr-" }, "spec": { "username": user } });
        listing(&[namespace("1"), object("certificates.k8s.io/v1", "CertificateSigningRequest", "", fields)])
    };
    let diff = diff(&requests("csr-bcdfg", "ann"), &requests("csr-hjklm", "bob"), false);
    assert_eq!([&diff["added"], &diff["removed"], &diff["changed"]].map(|list| items(list).len()), [1, 1, 0]);
}

#[test]
fn a_fault_of_another_cluster_is_not_resolved() {
    let pods = |uid: &str, name: &str| {
        let waiting =
            json!({ "name": "c", "restartCount": 5, "state": { "waiting": { "reason": "CrashLoopBackOff" } } });
        let fields = json!({ "metadata": { "name": name, "namespace": "a" }, "spec": { "containers": [{ "name": "c" }] },
            "status": { "phase": "Running", "containerStatuses": [waiting] } });
        listing(&[namespace(uid), object("v1", "Pod", "", fields)])
    };
    let subjects = |uid| {
        let findings = diff(&pods("1", "old"), &pods(uid, "young"), false)["findings"].take();
        ["new", "resolved", "only_before"].map(|outcome| column(&findings[outcome], "subject").concat())
    };
    assert_eq!(subjects("1"), ["Pod/a/young", "Pod/a/old", ""]);
    assert_eq!(subjects("2"), ["Pod/a/young", "", "Pod/a/old"]);
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn two_must_gathers_lead_with_what_sets_them_apart() {
    let [aws, gcp] = ["aws", "gcp"].map(|name| {
        let path = format!("public/must-gather-{name}/must-gather-{name}.tar.gz");
        vec![(path.clone(), std::fs::read(super::matters::corpus(&path)).unwrap())]
    });
    let diff = diff(&aws, &gcp, false);
    assert_eq!(json!([diff["clusters"]["relation"], diff["findings"]["resolved"]]), json!(["different", []]));
    let platform = &diff["highlights"][1]["differences"];
    assert!(
        items(platform).contains(&json!({ "name": "Infrastructure", "before": "AWS", "after": "GCP" })),
        "{platform}"
    );
    assert!(!column(&diff["kinds"], "kind").contains(&"APIRequestCount"));
    let paths = items(&diff["changed"]).iter().flat_map(|changed| column(&changed["fields"], "path"));
    assert!(paths.filter(|path| path.ends_with("ca.crt")).count() < 10);
}

#[test]
fn a_setting_between_two_certificates_is_no_noise() {
    let site = |number: usize, mode: &str| {
        let block = format!("-----BEGIN CERTIFICATE-----\nMII{number}\n-----END CERTIFICATE-----\n");
        let bundle = format!("# Root {number}\n{block}\n").repeat(number);
        let data = json!({ "bundle": bundle, "client": format!("ca: {block}mode: {mode}\ncertificate: {block}") });
        let metadata = json!({ "name": "settings", "namespace": "kube-system" });
        let settings = object("v1", "ConfigMap", "", json!({ "metadata": metadata, "data": data }));
        listing(&[namespace(&number.to_string()), settings])
    };
    assert_eq!(diff(&site(1, "fast"), &site(2, "fast"), false)["changed"], json!([]));
    let edited = diff(&site(1, "fast"), &site(2, "safe"), false);
    assert_eq!(column(&edited["changed"][0]["fields"], "path"), ["data.client"]);
}
