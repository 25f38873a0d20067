use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use dumpscope::api::choices::Redaction;
use dumpscope::api::view::Format;

use super::*;

#[test]
fn a_must_gather_gives_every_field() {
    let report = report(&gather(&[]));
    assert_eq!(
        report["cluster"],
        json!({
            "version": "4.15.1", "distribution": "OpenShift", "platform": "AWS", "topology": "HighlyAvailable",
            "network": "OVNKubernetes",
            "update": { "state": "completed", "from": null, "to": "4.15.1", "operators_updated": 1 },
            "operators": [{ "name": "etcd", "version": "4.15.1", "available": true, "progressing": false, "degraded": false }],
            "pools": [{ "name": "master", "machines": 3, "ready": 3, "updated": 3, "degraded": 0, "paused": false }],
            "etcd": {
                // The two ids are one float.
                "members": [
                    { "name": "m1", "leader": true, "healthy": true, "db_bytes": 2048, "db_bytes_in_use": 1024 },
                    { "name": "m2", "leader": false, "healthy": true, "db_bytes": 4096, "db_bytes_in_use": null },
                ],
                "alarms": [], "slow_applies": 1,
            },
            "alerts": [{ "name": "Watchdog", "severity": "none", "state": "firing", "since": "2026-03-01T09:20:00Z", "about": null }],
            "pending_csrs": [], "certificates": [], "not_collected": [], "notes": [],
        })
    );
    assert_eq!(report["verdict"], "Nothing in this dump shows a fault.");
}

#[test]
fn what_was_not_collected_is_null_and_the_all_clear_says_so() {
    let report = read("NAME READY STATUS RESTARTS AGE\nweb 1/1 Running 0 5m\n");
    for (key, value) in report["cluster"].as_object().unwrap() {
        assert!(value.is_null() || ["not_collected", "notes"].contains(&key.as_str()), "{key}: {value}");
    }
    assert_eq!(
        report["verdict"],
        "Nothing in this dump shows a fault. Not collected, and so not checked: events, logs, nodes, etcd, alerts, \
         certificate requests, certificates."
    );
}

#[test]
fn a_file_that_holds_something_else_costs_its_own_section() {
    for (content, note) in [
        ("Error from server (BadRequest): container etcdctl is not valid", "no valid JSON: Error from server"),
        (r#"{"status":"error","error":"not ready"}"#, "has another shape"),
        ("[1, 2]", "has another shape"),
        (r#"{"data":{"groups":[{"rules":"#, "cut short"),
    ] {
        let report = report(&gather(&[(ALARMS, content), (RULES, content)]));
        let cluster = &report["cluster"];
        assert_eq!((&cluster["etcd"]["alarms"], &cluster["alerts"]), (&Json::Null, &Json::Null), "{content}");
        assert_eq!(cluster["not_collected"], json!(["etcd's alarms", "alerts"]));
        assert_eq!(column(&cluster["etcd"]["members"], "name"), ["m1", "m2"]);
        assert_eq!(items(&cluster["notes"]).iter().filter(|own| text(own).contains(note)).count(), 2, "{cluster}");
        assert_ne!(report["verdict"], "Nothing in this dump shows a fault.");
    }
}

#[test]
fn a_warning_of_etcdctl_before_its_answer_is_passed() {
    let content = "{\"level\":\"warn\",\"msg\":\"retrying\"}\n{\"alarms\":[{\"memberID\":1,\"alarm\":2}]}";
    assert_eq!(report(&gather(&[(ALARMS, content)]))["cluster"]["etcd"]["alarms"], json!(["CORRUPT"]));
}

#[test]
fn insights_gives_its_alerts_once_and_its_requests() {
    let labels = json!({ "alertname": "TargetDown", "severity": "warning", "prometheus": "k8s" });
    let request =
        r#"{"TypeMeta": {}, "ObjectMeta": {"name": "csr-a"}, "Spec": {"Usages": []}, "Status": {"Conditions": null}}"#;
    let report = report(&open(&[
        ("config/alerts.json", json!([{ "labels": labels, "startsAt": "2026-03-01T10:00:00Z" }]).to_string()),
        ("config/silenced_alerts.json", "[]".into()),
        (
            "config/metrics",
            "# TYPE up untyped\nALERTS{alertname=\"TargetDown\",instance=\"\",severity=\"warning\"} 1\n".into(),
        ),
        ("config/certificatesigningrequests/csr-a.json", request.into()),
    ]));
    assert_eq!(column(&report["cluster"]["alerts"], "since"), ["2026-03-01T10:00:00Z"]);
    assert_eq!(report["cluster"]["pending_csrs"], json!(["CertificateSigningRequest//csr-a"]));
}

#[test]
fn each_certificate_is_listed_once_and_a_key_is_never_read() {
    let object = |kind: &str, name: &str, data: Json| json!({ "kind": kind, "metadata": { "name": name, "namespace": "a" }, "data": data });
    let broken = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    let secret = json!({ "tls.crt": STANDARD.encode(certificate("valid") + &certificate("root")), "tls.key": STANDARD.encode(certificate("expired")) });
    let objects = [
        object("ConfigMap", "bundle", json!({ "ca.crt": certificate("expired-root") + broken + &certificate("root") })),
        object("ConfigMap", "nested", json!({ "config.json": json!({ "ca": certificate("root") }).to_string() })),
        object("Secret", "tls", secret),
    ];
    let report =
        report(&gather(&[("namespaces/a/all.json", &json!({ "kind": "List", "items": objects }).to_string())]));
    let certificates = &report["cluster"]["certificates"];
    assert_eq!(column(certificates, "subject"), ["CN=Old Root", "CN=valid.example.com", "CN=Root"]);
    assert_eq!(
        (&certificates[0]["not_after"], &certificates[0]["expired"]),
        (&json!("2021-01-01T00:00:00Z"), &json!(true))
    );
    assert_eq!(certificates[2]["holders"], json!(["Secret/a/tls", "ConfigMap/a/bundle", "ConfigMap/a/nested"]));
    assert_eq!(
        report["cluster"]["notes"],
        json!(["ConfigMap a/bundle has a certificate in ca.crt that cannot be read."])
    );
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn plain_kubernetes_is_told_by_its_nodes_and_pods() {
    let node = json!({ "kind": "Node", "metadata": { "name": "n1" }, "spec": { "providerID": "aws:///us-east-1a/i-1" },
        "status": { "nodeInfo": { "kubeletVersion": "v1.31.2-eks-7f9249a" } } });
    let pod = json!({ "kind": "Pod", "metadata": { "name": "aws-node-x7k2p", "namespace": "kube-system" } });
    let report = read(json!({ "kind": "List", "items": [node, pod] }).to_string());
    let told = ["distribution", "version", "platform", "network"].map(|key| text(&report["cluster"][key]));
    assert_eq!(told, ["Amazon EKS", "v1.31.2-eks-7f9249a", "AWS", "Amazon VPC CNI"]);
}

#[test]
fn prose_has_a_line_for_each_subject_and_redaction_covers_it() {
    let engine = gather(&[]);
    let written = engine.report(Format::Text, Redaction::Off).unwrap();
    for line in [
        "Runs: OpenShift 4.15.1, platform AWS, topology HighlyAvailable, network OVNKubernetes",
        "Operators: 1 of 1 available",
        "Pools: master 3 of 3 ready",
        "etcd: 2 members, m1 leads, database of 4 KiB, no alarm, slow applies in its logs: 1",
        "Alerts: 1 firing (Watchdog)",
    ] {
        assert!(written.contains(line), "{line} in {written}");
    }
    let health = r#"[{"endpoint":"https://10.20.30.40:2379","health":false,"took":"5s"}]"#;
    let redacted = open(&[("x", health)]).report(Format::Json, Redaction::On).unwrap();
    assert!(redacted.contains("member-down") && !redacted.contains("10.20.30.40"), "{redacted}");
}
