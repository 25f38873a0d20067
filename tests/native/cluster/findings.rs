use std::collections::BTreeSet;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;

use super::*;

const NO_SPACE: &str = r#"{"alarms":[{"memberID":13518803987065864190,"alarm":1}]}"#;

#[test]
fn an_alarm_a_critical_alert_and_pending_requests_are_three_faults() {
    let request = |number: u8| {
        json!({ "kind": "CertificateSigningRequest", "metadata": { "name": format!("csr-{number:02}"), "creationTimestamp": "2026-03-01T10:10:00Z" },
            "spec": { "signerName": "kubernetes.io/kubelet-serving", "username": "system:node:m1" } })
    };
    let requests = json!({ "kind": "List", "items": (0..13).map(request).collect::<Json>() }).to_string();
    let alert = firing(
        json!({ "alertname": "etcdNoLeader", "severity": "critical", "namespace": "openshift-etcd", "pod": "etcd-m1" }),
    );
    let report = report(&gather(&[(ALARMS, NO_SPACE), (RULES, &alert), ("requests.json", &requests)]));
    assert_eq!(
        alarms(&report),
        [
            "etcd-unhealthy ClusterOperator//etcd",
            "alert-firing Pod/openshift-etcd/etcd-m1",
            "csr-pending CertificateSigningRequest//csr-00"
        ]
    );
    let [alarm, alert, pending] = [0, 1, 2].map(|place| &report["findings"][place]);
    assert_eq!(alarm["headline"], "etcd has raised the alarm NOSPACE on m2.");
    let [start, end] = ["start", "end"].map(|key| alarm["evidence"][0][key].as_u64().unwrap() as usize);
    assert_eq!(&NO_SPACE[start..end], r#"{"memberID":13518803987065864190,"alarm":1}"#);
    assert_eq!(alert["since"], "2026-03-01T10:30:00Z");
    assert_eq!(pending["headline"], "13 certificate signing requests are pending.");
    assert_eq!(items(&report["cluster"]["pending_csrs"]).len(), 13);
}

#[test]
fn an_alert_that_repeats_a_finding_is_its_evidence() {
    let pod = json!({ "kind": "Pod", "metadata": { "name": "web", "namespace": "a" }, "spec": { "containers": [{ "name": "c" }] },
        "status": { "phase": "Running", "containerStatuses": [{ "name": "c", "state": { "waiting": { "reason": "CrashLoopBackOff" } } }] } });
    for severity in ["warning", "critical"] {
        let alert =
            firing(json!({ "alertname": "KubePodCrashLooping", "severity": severity, "namespace": "a", "pod": "web" }));
        let report = report(&gather(&[("pod.json", &pod.to_string()), (RULES, &alert)]));
        assert_eq!(column(&report["findings"], "rule"), ["crash-loop"]);
        assert!(column(&report["findings"][0]["evidence"], "text").contains(&"Alert KubePodCrashLooping is firing"));
        assert!(text(&report["findings"][0]["summary"]).contains("the alert KubePodCrashLooping"));
    }
    let alert = firing(json!({ "alertname": "etcdDatabaseQuotaLowSpace", "severity": "critical" }));
    assert_eq!(
        alarms(&report(&gather(&[(ALARMS, NO_SPACE), (RULES, &alert)]))),
        ["etcd-unhealthy ClusterOperator//etcd"]
    );
}

#[test]
fn slow_applies_are_an_alarm_only_while_they_last() {
    for (minute, state) in [("10:55", "active"), ("10:05", "past")] {
        let line =
            format!("2026-03-01T{minute}:00.0Z {{\"level\":\"warn\",\"msg\":\"apply request took too long\"}}\n");
        let report = report(&gather(&[(ETCD_LOG, &line.repeat(120))]));
        let finding = items(&report["findings"]).iter().find(|finding| finding["cause"] == "slow").unwrap();
        assert_eq!((text(&finding["state"]), &report["cluster"]["etcd"]["slow_applies"]), (state, &json!(120)));
        assert_eq!(alarms(&report).len(), usize::from(state == "active"));
    }
}

#[test]
fn a_member_on_a_lost_node_is_part_of_the_nodes_finding() {
    let node =
        "{apiVersion: v1, kind: Node, metadata: {name: m2}, status: {conditions: [{type: Ready, status: Unknown}]}}";
    let health = r#"[{"endpoint":"https://10.0.0.2:2379","health":false,"took":"5s"}]"#;
    let report = report(&gather(&[
        ("m2.yaml", &serde_yaml::from_str::<Json>(node).unwrap().to_string()),
        ("etcd_info/endpoint_health.json", health),
    ]));
    assert_eq!(alarms(&report), ["node-not-ready Node//m2"]);
    assert!(text(&report["findings"][0]["summary"]).contains("has lost its quorum"));
}

#[test]
fn a_client_that_dies_of_an_expired_certificate_is_part_of_its_finding() {
    let secret = json!({ "kind": "Secret", "metadata": { "name": "tls", "namespace": "a" }, "data": { "tls.crt": STANDARD.encode(certificate("expired")) } });
    let ingress = json!({ "kind": "Ingress", "metadata": { "name": "shop", "namespace": "a" }, "spec": { "tls": [{ "secretName": "tls", "hosts": ["shop.example.com"] }] } });
    let pod = json!({ "kind": "Pod", "metadata": { "name": "client", "namespace": "a" }, "spec": { "containers": [{ "name": "c" }] },
        "status": { "phase": "Running", "containerStatuses": [{ "name": "c", "state": { "waiting": { "reason": "CrashLoopBackOff" } } }] } });
    let objects = json!({ "kind": "List", "items": [secret, ingress, pod] }).to_string();
    let alarms_over = |host: &str| {
        let log = format!(
            "2026-03-01T10:59:00Z ERROR Get https://{host}/: x509: certificate has expired or is not yet valid"
        );
        alarms(&report(&gather(&[
            ("namespaces/a/all.json", &objects),
            ("namespaces/a/pods/client/c/c/logs/current.log", &log),
        ])))
    };
    assert_eq!(alarms_over("shop.example.com"), ["certificate-expired Secret/a/tls"]);
    assert_eq!(alarms_over("other.example.org").len(), 2);
}

/// A heading has the only finding, the subjects of its consequences, and words of its summary.
#[test]
fn a_chain_is_one_finding_at_its_bottom() {
    let text = fixture("cluster/chains.txt");
    for (heading, body) in cases(&text) {
        let (_, expected, words) = heading.split(" => ").collect_tuple().unwrap();
        let report = read(format!("{body}\n"));
        let finding = &report["findings"][0];
        let consequences: BTreeSet<&str> = column(&finding["consequences"], "subject").into_iter().collect();
        let found = format!("{} + {}", alarms(&report).join(", "), consequences.iter().join(" "));
        assert_eq!(found, expected, "{heading}");
        assert!(self::text(&finding["summary"]).contains(words), "{}", finding["summary"]);
    }
}

#[test]
fn an_operator_ranks_below_one_that_it_needs_and_a_silent_one_is_reported() {
    let report = read(
        "NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\n\
         console   4.14.6    False       True          False      21m\n\
         etcd      4.14.6    True        True          True       48m\n\
         storage   4.14.6    Unknown     Unknown       Unknown    48m\n",
    );
    assert_eq!(
        column(&report["findings"], "headline"),
        [
            "ClusterOperator etcd is Degraded.",
            "ClusterOperator storage has reported no status.",
            "ClusterOperator console is not Available."
        ]
    );
}
