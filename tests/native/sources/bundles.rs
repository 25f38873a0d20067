//! Each collector's layout, built around pods of the lab cluster.

use crate::harness::*;

const POD: &str = "cart-79dbdddffd-4xjqq";

/// Checks the collector's name, the capture time, and that `log` is the cart container's. `{}` stands for the pod.
fn check(collector: &str, log: &str, previous: bool, others: &[(&str, &str)], captured: Option<&str>) {
    let mut files = vec![
        (log.replace("{}", POD), "FATAL no luck\n".to_owned()),
        ("anywhere/pods".to_owned(), fixture("forms/pods.yaml")),
    ];
    files.extend(others.iter().map(|(path, text)| (path.to_string(), text.to_string())));
    let files: Vec<_> = files.into_iter().map(|(path, text)| (format!("deep/root/{path}"), text)).collect();
    let report = read(tar(&files));
    assert_eq!(
        report["logs"],
        json!([{ "pod": format!("Pod/storefront/{POD}"), "container": "cart", "previous": previous, "bytes": 14 }]),
        "{log}"
    );
    assert_eq!(text(&report["facts"]["collector"]), collector, "{log}");
    // A rotated part does not hold the end of a run.
    assert_eq!(report["findings"].to_string().contains("no luck"), !log.contains("/rotated/"), "{log}");
    captured.into_iter().for_each(|captured| assert_eq!(report["facts"]["captured"], captured, "{log}"));
}

const CAPTURED: Option<&str> = Some("2026-12-25 12:00:05 UTC");

#[test]
fn must_gather() {
    let stamp = ("timestamp", "2026-12-25 12:59:00.1 +0100 CET m=+1.6\n2026-12-25 13:00:05.6 +0100 CET m=+66.3\n");
    check(
        "must-gather",
        "image/namespaces/storefront/pods/{}/cart/cart/logs/previous.insecure.log",
        true,
        &[stamp],
        CAPTURED,
    );
    check(
        "must-gather",
        "image/namespaces/storefront/pods/{}/cart/cart/logs/rotated/0.log.20261225-110000.gz",
        false,
        &[],
        None,
    );
}

#[test]
fn openstack_must_gather() {
    check("openstack-must-gather", "namespaces/storefront/pods/{}/logs/cart-previous.log", true, &[], None);
    let report = report(&open(&[(
        "namespaces/openstack/events.log",
        "LAST SEEN   TYPE     REASON   OBJECT   MESSAGE\n5m          Normal   Pulled   pod/a    done\n",
    )]));
    assert_eq!(report["events"][0]["about"], "Pod/openstack/a");
}

#[test]
fn openshift_ci() {
    check("OpenShift CI artifacts", "pods/storefront_{}_cart_previous.log.gz", true, &[], None);
}

#[test]
fn cluster_info_dump() {
    check(
        "cluster-info dump",
        "storefront/{}/logs.txt",
        false,
        &[("storefront/replication-controllers.json", "{\"kind\":\"ReplicationControllerList\",\"items\":[]}")],
        None,
    );
    let section = |pod: &str, log: &str| format!("==== START logs for container c of pod n/{pod} ====\n{log}");
    let list = "{\n    \"kind\": \"PodList\",\n    \"apiVersion\": \"v1\",\n    \"items\": [{\"metadata\": {\"name\": \"a\", \"namespace\": \"n\"}}]\n}\n";
    let stream = [
        list,
        &section("a", "{\"level\": \"info\"}==== END logs for container c of pod n/a ====\n"),
        &section("b", "no end\n"),
        &section("c", "cut"),
    ]
    .concat();
    let report = read(stream);
    assert_eq!(items(&report["logs"]).iter().map(|log| log["bytes"].as_u64().unwrap()).collect::<Vec<_>>(), [17, 7, 3]);
    assert_eq!(
        items(&report["pods"]).iter().map(|pod| pod["inferred"] == true).collect::<Vec<_>>(),
        [false, true, true]
    );
}

#[test]
fn troubleshoot() {
    let log = "support-bundle-2026-12-25T13_00_05/cluster-resources/pods/logs/storefront/{}/cart-previous.log";
    check("troubleshoot.sh", log, true, &[], Some("2026-12-25 13:00:05 (zone unknown)"));
    let report = report(&open(&[
        ("cluster-resources/configmaps/a.json", r#"[{"metadata":{"name":"c"}}]"#),
        ("cluster-info/cluster_version.json", r#"{"info":{"gitVersion": "v1.30.1"}}"#),
    ]));
    assert_eq!((&report["counts"]["ConfigMap"], &report["facts"]["version"]), (&json!(1), &json!("v1.30.1")));
}

#[test]
fn insights() {
    check(
        "OpenShift Insights",
        "insights-2026-12-25-120005/config/pod/storefront/logs/{}/cart_previous.log",
        true,
        &[],
        Some("2026-12-25 12:00:05 (zone unknown)"),
    );
    let events = r#"{"items":[{"namespace":"a","lastTimestamp":"2026-12-25T11:00:00Z","reason":"Odd","message":"m","type":"Warning"}]}"#;
    let report = report(&open(&[("config/node/n.json", r#"{"metadata":{"name":"n"}}"#), ("events/a.json", events)]));
    assert_eq!(
        (&report["counts"], &report["events"][0]["about"], &report["findings"][0]["subject"]),
        (&json!({ "Event": 1, "Node": 1 }), &Json::Null, &json!("Namespace//a"))
    );
}

#[test]
fn rancher() {
    check(
        "Rancher",
        "rke2/podlogs/storefront-{}-previous",
        true,
        &[("systeminfo/date", "Fri Dec 25 12:00:05 UTC 2026\n")],
        CAPTURED,
    );
}

#[test]
fn sosreport() {
    let manifest = (
        "sos_reports/manifest.json",
        r#"{"start_time": "2026-12-25 11:59:00.1+00:00", "end_time": "2026-12-25 12:00:05.2+00:00"}"#,
    );
    check(
        "sosreport",
        "sos_commands/kubernetes/pods/kubectl_--namespace_storefront_logs_{}",
        false,
        &[manifest],
        CAPTURED,
    );
}

#[test]
fn support_bundle_kit() {
    let root = "supportbundle_7e_2026-12-25T12-00-05Z";
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: c\nspec:\n  volumeName: \"null\"\n";
    let claims = format!("{root}/yamls/namespaced/a/v1/persistentvolumeclaims.yaml");
    let log = format!("{root}/logs/storefront/{{}}/cart.log.1");
    check("support-bundle-kit", &log, true, &[(&claims, claim)], None);
    let engine = open(&[(claims, claim)]);
    assert_eq!(text(&exported(&engine)[0]["spec"]["volumeName"]), "");
    assert_eq!(report(&engine)["facts"]["captured"], "2026-12-25 12:00:05 UTC");
}

#[test]
fn sonobuoy() {
    check("Sonobuoy", "podlogs/storefront/{}/logs/cart.txt", false, &[], None);
}

#[test]
fn crust_gather() {
    check(
        "crust-gather",
        "namespaces/storefront/v1/pod/{}/cart/previous.log",
        true,
        &[("collected.timestamp", "[\"2026-12-25T12:00:05.1Z\"]")],
        CAPTURED,
    );
}

#[test]
fn a_nodes_own_logs() {
    check("node logs", "var/log/pods/storefront_{}_770673c6/cart/12.log", false, &[], None);
    check("node logs", "var/log/pods/storefront_{}_770673c6/cart/11.log", true, &[], None);
}

#[test]
fn a_loose_log_finds_its_pod_by_name_or_by_command() {
    check("", "{}-previous.log", true, &[], None);
    let report = read(format!("$ kubectl logs -n storefront {POD} -c cart -p\nFATAL no luck\n$ ls\n"));
    assert_eq!(
        report["logs"],
        json!([{ "pod": format!("Pod/storefront/{POD}"), "container": "cart", "previous": true, "bytes": 14 }])
    );
    assert_eq!(read("2026-12-25T11:00:00Z INFO up\n")["logs"][0]["pod"], Json::Null);
}
