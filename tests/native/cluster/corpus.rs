use std::collections::BTreeSet;

use dumpscope::model::time;

use super::screen::{part, rows};
use super::*;
use crate::corpus::{AWS, GCP, corpus};

/// The few files that the screen's parts on etcd, alerts and machines need.
fn platform_files(name: &str) -> Files {
    let wanted =
        ["/etcd/etcd/logs/", "/etcd_info/", "/monitoring/", "/machines/", "/apps/deployments.yaml", "/timestamp"];
    let mut files = untar_gz(&std::fs::read(corpus(&format!("public/{name}/{name}.tar.gz"))).unwrap());
    files.retain(|(path, _)| wanted.iter().any(|part| path.contains(part)));
    files
}

fn sorted(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    itertools::sorted(lines).collect()
}

fn assert_facts(name: &str, report: &Json) -> Engine {
    let facts: Json = std::fs::read_to_string(corpus(&format!("public/{name}/facts.json"))).unwrap().parse().unwrap();
    let engine = open(&platform_files(name));
    let cluster = &report["cluster"];
    // The gather's window ends with its image's run, and `oc` notes its own end a little later.
    let end = time::parse(&format!("{}Z", text(&facts["gather_window_utc"][1]).replace(' ', "T"))).unwrap();
    assert!((0..time::MINUTE).contains(&(time::parse(text(&report["captured"])).unwrap() - end)));
    assert_eq!(cluster["topology"], facts["topology"]["controlPlaneTopology"]);
    for (key, fact) in [("version", "openshift_version"), ("platform", "platform"), ("network", "network_type")] {
        assert_eq!(cluster[key], facts[fact]);
    }
    assert_eq!(cluster["update"]["operators_updated"], facts["cluster_operators"]["count"]);
    let progressing = items(&cluster["operators"]).iter().filter(|operator| operator["progressing"] == true);
    assert_eq!(progressing.map(|it| it["name"].clone()).collect::<Json>(), facts["cluster_operators"]["progressing"]);
    assert_eq!(column(&cluster["pools"], "name"), ["master", "worker"]);
    for pool in items(&cluster["pools"]) {
        let fact = &facts["pools"][text(&pool["name"])];
        assert_eq!(
            [&pool["machines"], &pool["ready"], &pool["paused"]],
            [&fact["total"], &fact["ready"], &fact["paused"]]
        );
    }
    assert_eq!(items(&cluster["etcd"]["members"]).len(), 3);
    for member in items(&cluster["etcd"]["members"]) {
        assert_eq!(member["db_bytes"], facts["etcd"]["db_bytes"][text(&member["name"])]["size"]);
        assert_eq!(member["leader"], member["name"] == facts["etcd"]["leader"][0]);
    }
    assert_eq!(cluster["etcd"]["alarms"], json!([]));
    assert_eq!(cluster["etcd"]["slow_applies"], facts["etcd"]["slow_apply_lines"]["total"]);
    assert_eq!(rows(&engine, "Elections in etcd").len(), items(&facts["etcd"]["leaders_by_term_in_logs"]).len());
    for state in ["firing", "pending"] {
        let own = items(&cluster["alerts"]).iter().filter(|alert| alert["state"] == state);
        assert_eq!(
            sorted(own.map(|it| format!("{} {} {}", it["name"], it["severity"], &text(&it["since"])[..19]))),
            sorted(items(&facts["alerts"][state]).iter().map(|it| format!(
                "{} {} {}",
                it["name"],
                it["severity"],
                &text(&it["activeAt"])[..19]
            ))),
        );
    }
    assert_eq!(cluster["pending_csrs"], facts["csrs"]["pending"]);
    let is_in_config_map =
        |it: &&Json| items(&it["holders"]).iter().any(|holder| text(holder).starts_with("ConfigMap/"));
    let certificates: Vec<&Json> = items(&cluster["certificates"]).iter().filter(is_in_config_map).collect();
    let expected = &facts["configmap_certificates"];
    assert_eq!(certificates.len(), expected["distinct"].as_u64().unwrap() as usize, "{}", cluster["notes"]);
    assert_eq!(
        [&certificates[0]["subject"], &certificates[0]["not_after"]],
        [&expected["earliest"]["subject"], &expected["earliest"]["notAfter"]]
    );
    assert_eq!(cluster["notes"], json!([]));
    let rules: BTreeSet<&str> = column(&report["findings"], "rule").into_iter().collect();
    for rule in ["alert-firing", "csr-pending", "certificate-expired", "certificate-expiring", "update-stalled"] {
        assert!(!rules.contains(rule), "{rule}");
    }
    assert_eq!(alarms(report), [""; 0]);
    engine
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_aws_must_gather_gives_its_facts() {
    let engine = assert_facts("must-gather-aws", &AWS);
    let chart = part(&engine, "Slow applies in etcd").chart;
    assert_eq!(chart.iter().find(|pillar| pillar.height == 1.0).unwrap().text, "584 in 60s");
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_gcp_must_gather_gives_its_facts() {
    let engine = assert_facts("must-gather-gcp", &GCP);
    assert_eq!(rows(&engine, "Machines").len(), 6);
    assert!(rows(&engine, "Alerts").iter().any(|row| row.contains("|Deployment metrics-server|")));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn upgrades_agree_with_oc() {
    let lost = "node-not-ready Node//ip-10-0-12-74.ec2.internal";
    let stalled = "update-stalled MachineConfigPool//worker";
    let unready = "node-not-ready Node//build0-gstfj-ci-tests-worker-b-d9vz2";
    for (case, update, faults) in [
        ("not-upgrading", json!(["completed", null, "4.14.1"]), vec![]),
        ("just-begun", json!(["progressing", "4.14.1", "4.15.0-ec.2"]), vec![]),
        ("paused-pool", json!(["progressing", "4.14.0", "4.14.1"]), vec![stalled]),
        ("stalled-on-lost-master", json!(["stalled", "4.14.0-rc.3", "4.14.1"]), vec![lost]),
        ("drain-blocked", json!(["stalled", "4.16.0-ec.2", "4.16.0-ec.3"]), vec![unready, stalled]),
    ] {
        let engine = open_paths(&[corpus(&format!("public/upgrades/{case}"))]);
        let report = report(&engine);
        let own = &report["cluster"]["update"];
        assert_eq!(json!([own["state"], own["from"], own["to"]]), update, "{case}");
        assert_eq!(sorted(alarms(&report)), faults, "{case}");
        let printed = std::fs::read_to_string(corpus(&format!("public/upgrades/{case}.expected.txt"))).unwrap();
        if let Some((_, counts)) =
            printed.lines().find(|line| line.starts_with("Completion:")).and_then(|line| line.split_once('('))
        {
            let counts = counts.trim_end_matches(')').replace(" operators", "");
            assert!(rows(&engine, "Update").contains(&format!("Operators|{counts}")), "{case}");
        }
        if case == "drain-blocked" {
            assert!(rows(&engine, "Update").iter().any(|row| row.ends_with("12 draining, 7 degraded")));
        }
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn insights_has_one_critical_alert_and_the_depot_one_expired_certificate() {
    let of_rule = |path: &str, rule: &str| {
        let mut alarms = alarms(&report(&open_paths(&[corpus(path)])));
        alarms.retain(|alarm| alarm.starts_with(rule));
        alarms
    };
    assert_eq!(
        of_rule("public/insights-sample/insights-sample.tar.gz", "alert"),
        ["alert-firing Alert//ClusterVersionOperatorDown"]
    );
    assert_eq!(of_rule("lab/depot/yaml", "certificate"), ["certificate-expired Secret/partners/carrier-portal-tls"]);
}
