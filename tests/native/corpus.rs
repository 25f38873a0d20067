//! Real dumps against their right answers. These run where `DUMPSCOPE_CORPUS` names the folder that holds them, and
//! `scripts/test` then passes `--include-ignored`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use dumpscope::api::choices::{Noise, Redaction};
use dumpscope::api::view::Format;

use crate::harness::*;
use crate::output::compare::assert_no_change;
use crate::reading::properties::assert_parsers_agree;

pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DUMPSCOPE_CORPUS").expect("DUMPSCOPE_CORPUS names the corpus")).join(path)
}

fn of(path: &str) -> Json {
    report(&open_paths(&[corpus(path)]))
}

/// The reports of the must-gathers, which take long enough to be made only once.
pub static AWS: LazyLock<Json> = LazyLock::new(|| of("public/must-gather-aws/must-gather-aws.tar.gz"));
pub static GCP: LazyLock<Json> = LazyLock::new(|| of("public/must-gather-gcp/must-gather-gcp.tar.gz"));

fn listed(path: &str) -> Vec<PathBuf> {
    let paths: BTreeSet<_> = std::fs::read_dir(corpus(path)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.into_iter().collect()
}

fn truth(path: &str) -> Json {
    std::fs::read_to_string(corpus(path).join("truth.json")).unwrap().parse().unwrap()
}

fn findings(report: &Json) -> Vec<String> {
    items(&report["findings"])
        .iter()
        .map(|it| format!("{} {} {}", text(&it["rule"]), it["cause"].as_str().unwrap_or("-"), text(&it["state"])))
        .collect()
}

fn tally(list: &Json, wanted: impl Fn(&Json) -> bool) -> usize {
    items(list).iter().filter(|item| wanted(item)).count()
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_samples_give_their_facts_alone_and_together() {
    let [pods, services, events, table, described] =
        ["pods", "services", "events", "events-table", "describe-pod"].map(|name| of(&format!("samples/{name}.txt")));
    assert_eq!(
        tally(&pods["pods"], |pod| json!([pod["ready"], pod["status"], pod["restarts"], items(&pod["owners"]).len()])
            == json!(["1/1", "Running", 0, 2])),
        2
    );
    assert_eq!(
        (
            tally(&services["services"], |it| it["type"] == "ClusterIP"),
            tally(&services["services"], |it| it["pods"].is_null())
        ),
        (15, 16)
    );
    assert!(findings(&pods).is_empty() && findings(&services).is_empty());

    let occurrences: u64 = items(&events["events"]).iter().map(|event| event["count"].as_u64().unwrap()).sum();
    assert_eq!(
        (&events["counts"], tally(&events["events"], |it| it["type"] == "Warning"), occurrences),
        (&json!({ "Event": 59 }), 6, 125)
    );
    assert_eq!(
        (text(&events["events"][0]["last"]), text(&events["events"][58]["last"])),
        ("2026-07-16T17:12:48Z", "2026-07-16T17:24:16Z")
    );
    assert_eq!(
        (items(&events["pods"]).len(), tally(&events["pods"], |pod| text(&pod["owners"][0]).starts_with("DaemonSet"))),
        (8, 6)
    );
    assert_eq!(findings(&events), ["mount-failed - recovered", "sandbox-failed - recovered"]);

    let objects: BTreeSet<_> = column(&table["events"], "about").into_iter().collect();
    assert_eq!(
        (items(&table["events"]).len(), tally(&table["events"], |it| it["type"] == "Warning"), objects.len()),
        (301, 8, 61)
    );
    assert_eq!([0, 1, 2].map(|owners| tally(&table["pods"], |pod| items(&pod["owners"]).len() == owners)), [12, 7, 7]);
    assert_eq!(
        (findings(&table), items(&table["findings"][0]["affected"]).len()),
        (vec!["restart-burst - recovered".to_owned()], 7)
    );

    assert_eq!(findings(&described), ["container-failed - active"]);
    assert!(
        text(&described["findings"][0]["summary"]).contains("exit code 2 after 54 s")
            && text(&described["facts"]["captured"]).contains("11:34")
    );

    let all = report(&open_paths(&listed("samples").into_iter().filter(|path| path.is_file()).collect::<Vec<_>>()));
    for list in ["pods", "services", "events"] {
        let entries = |report: &Json| items(&report[list]).iter().map(Json::to_string).collect::<Vec<_>>();
        let mut apart = [&pods, &services, &events, &table, &described].map(entries).concat();
        let mut together = entries(&all);
        apart.sort();
        together.sort();
        assert_eq!(together, apart);
    }
    assert_eq!(findings(&all).len(), 4);
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_collapsed_samples_come_back_whole() {
    for name in ["pods", "services", "events"] {
        let yaml = exported_text(&open_paths(&[corpus(&format!("samples/{name}.txt"))]), Format::Yaml, true);
        let expected = std::fs::read_to_string(corpus(&format!("samples/expected/{name}.yaml"))).unwrap();
        let [found, expected] =
            [yaml, expected].map(|text| squeezed(&serde_yaml::from_str::<Json>(&text).unwrap()["items"]));
        assert!(found == expected, "{name}");
    }
}

/// `exact` is for the forms that carry everything.
fn assert_matches_truth(name: &str, report: &Json, exact: bool) {
    let truth = truth("lab/shop");
    for (kind, count) in report["counts"].as_object().unwrap() {
        // `describe` leaves out the events whose object's uid or namespace is not its own.
        assert!(
            *count == truth["counts"][kind] || (kind == "Event" && name.contains("describe")),
            "{name}: {count} of {kind}"
        );
    }
    assert!(!exact || report["counts"] == truth["counts"], "{name}");
    for (reference, expected) in truth["pods"].as_object().unwrap() {
        let pod = by_ref(&report["pods"], reference);
        // `describe` prints no restart policy and no gates, and before 1.34 it hid the phase of a deleted pod.
        let untold = ["zoo/sidecar", "zoo/scheduling-gated", "zoo/deleted"].iter().any(|part| reference.contains(part))
            && name.contains("describe");
        assert!(
            untold
                || json!([pod["ready"], pod["status"], pod["restarts"]])
                    == json!([expected["ready"], expected["status"], expected["restart_count"]]),
            "{name}: {pod}"
        );
        assert!(pod["node"] == expected["node"] || (!exact && pod["node"].is_null()), "{name}: {pod}");
        assert!(
            pod["owners"] == expected["owners"]
                || (!exact && items(&expected["owners"]).starts_with(items(&pod["owners"]))),
            "{name}: {pod}"
        );
    }
    for service in items(&report["services"]).iter().filter(|service| exact || !service["pods"].is_null()) {
        assert_eq!(service["pods"], truth["services"][text(&service["ref"])]["selects"], "{name}");
    }
}

fn assert_finds_the_faults(name: &str, report: &Json, missable: usize) {
    let (truth, found) = (truth("lab/shop"), items(&report["findings"]));
    let is_found = |fault: &&Json| {
        let wanted = &fault["finding"];
        let fits = |it: &&Json| {
            it["subject"] == fault["root_cause"]
                && it["rule"] == wanted["rule"]
                && it["state"] == wanted["state"]
                && (wanted["cause"].is_null() || it["cause"] == wanted["cause"])
        };
        let covers = |it: &Json| items(&fault["affected"]).iter().all(|object| items(&it["affected"]).contains(object));
        matches!(found.iter().filter(fits).collect::<Vec<_>>()[..], [only] if covers(only))
    };
    let missed: Vec<_> =
        items(&truth["faults"]).iter().filter(|fault| !is_found(fault)).map(|fault| &fault["id"]).collect();
    assert!(missed.len() <= missable, "{name}: {missed:?}");
    for alarm in found.iter().filter(|it| {
        it["state"] == "active" && it["severity"] != "info" && !text(&it["subject"]).contains("status-zoo")
    }) {
        assert!(items(&truth["faults"]).iter().any(|fault| fault["root_cause"] == alarm["subject"]), "{name}: {alarm}");
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_lab_cluster_is_the_same_in_every_form() {
    for form in ["yaml", "json", "kyaml", "raw", ""] {
        let report = of(&format!("lab/shop/{form}"));
        assert_matches_truth(form, &report, true);
        assert_finds_the_faults(form, &report, 0);
    }
    let collapsed: Vec<_> = listed("lab/shop/yaml")
        .iter()
        .map(|path| (path.display().to_string(), collapse(&std::fs::read_to_string(path).unwrap())))
        .collect();
    assert_eq!(substance(&report(&open(&collapsed))), substance(&of("lab/shop/yaml")));
    let tables = ["pods", "pods.wide", "pods.labels", "pods.no-headers", "all", "all.wide"]
        .map(|name| format!("table/{name}.txt"));
    let older = ["kubectl-v1.25.3", "kubectl-v1.17.5"]
        .map(|version| ["describe", "table", "yaml"].map(|form| format!("{version}/{form}")));
    let others = [
        "describe",
        "table",
        "dump/directory",
        "dump/cluster-info-dump.txt",
        "mixed/all.yaml",
        "mixed/all.describe.txt",
    ]
    .map(String::from);
    for form in tables.iter().chain(older.iter().flatten()).chain(&others) {
        assert_matches_truth(form, &of(&format!("lab/shop/{form}")), false);
    }
    // kubectl 1.17 cannot describe today's ingresses.
    for (form, missable) in [("describe", 0), ("kubectl-v1.25.3/describe", 0), ("kubectl-v1.17.5/describe", 1)] {
        assert_finds_the_faults(form, &of(&format!("lab/shop/{form}")), missable);
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_four_changes_come_first() {
    let diff = |after: &str| {
        open_paths(&[corpus("lab/shop/yaml")])
            .diff(&open_paths(&[corpus(after)]), Format::Json, Noise::Hidden, Redaction::Off)
            .unwrap()
            .parse::<Json>()
            .unwrap()
    };
    assert_no_change(&diff("lab/shop/json"));
    for form in ["table", "describe", "mixed/all.yaml", "dump/directory", "yaml/services.yaml"] {
        let findings = diff(&format!("lab/shop/{form}"))["findings"].take();
        assert_eq!(
            [column(&findings["new"], "summary"), column(&findings["resolved"], "summary")],
            [[""; 0]; 2],
            "{form}"
        );
    }
    let (later, truth) = (diff("lab/shop-later/yaml"), truth("lab/shop-later"));
    assert_eq!(
        column(&later["groups"], "title")[..4].iter().collect::<BTreeSet<_>>(),
        column(&truth["changes"], "object").iter().collect()
    );
    assert_eq!((&later["added"], &later["removed"]), (&truth["diff"]["added"], &truth["diff"]["removed"]));
    assert_eq!(
        (column(&later["findings"]["new"], "rule"), column(&later["findings"]["resolved"], "rule")),
        (vec!["image-pull"], vec!["missing-reference"])
    );
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_public_bundles_give_their_counts() {
    let bundles = [
        ("must-gather-aws", [231, 78, 5373, 6, 55, 1329]),
        ("troubleshoot-k3s", [8, 4, 5, 1, 5, 19]),
        ("troubleshoot-broken-pods", [11, 0, 110, 0, 0, 0]),
        ("cluster-info-eks", [15, 2, 326, 3, 1, 22]),
        // Its twelfth log is a node's.
        ("insights-sample", [36, 0, 2, 2, 0, 11]),
    ];
    for (name, counts) in bundles {
        let report = of(&format!("public/{name}"));
        let found =
            ["Pod", "Service", "Event", "Node", "Deployment"].map(|kind| report["counts"][kind].as_u64().unwrap_or(0));
        assert_eq!([&found[..], &[items(&report["logs"]).len() as u64]].concat(), counts, "{name}");
    }
    assert!(notes(&of("public/cluster-info-1.9")).contains("Go's internal form"));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn a_must_gather_is_the_same_in_any_container() {
    let archive = std::fs::read(corpus("public/must-gather-aws/must-gather-aws.tar.gz")).unwrap();
    let (expected, files) = (read(&archive), untar_gz(&archive));
    for found in [report(&open(&files)), read(zip(&files))] {
        assert!((substance(&found), &found["logs"]) == (substance(&expected), &expected["logs"]));
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_fast_parser_agrees_on_every_yaml_file() {
    let packed = ["must-gather-aws", "troubleshoot-k3s"]
        .map(|name| untar_gz(&std::fs::read(corpus(&format!("public/{name}/{name}.tar.gz"))).unwrap()))
        .concat();
    let loose = ["lab/shop/yaml", "lab/shop-later/yaml", "lab/shop/kubectl-v1.17.5/yaml", "samples/expected"]
        .map(listed)
        .concat();
    let texts = packed
        .into_iter()
        .filter(|(path, _)| path.ends_with(".yaml"))
        .map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    let taken: Vec<bool> = texts
        .chain(loose.iter().map(|path| std::fs::read_to_string(path).unwrap()))
        .map(|text| assert_parsers_agree(text.trim_start_matches("---\n")))
        .collect();
    assert!(taken.iter().filter(|taken| **taken).count() * 10 > taken.len() * 9);
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_faults_that_the_public_dumps_are_named_after_are_found() {
    let broken = of("public/troubleshoot-broken-pods");
    let namespaces = [
        ("image-pull-fail", "image-pull"),
        ("oomkill-pod", "oom-killed"),
        ("pending-pod-resources", "unschedulable"),
        ("pending-node-affinity", "unschedulable"),
        ("container-creating-failed-mount", "mount-failed"),
        ("pod-crashloop-backoff", "crash-loop"),
        ("pod-init-crashloop-backoff", "crash-loop"),
    ];
    for (namespace, rule) in namespaces {
        assert_eq!(
            tally(&broken["findings"], |it| it["rule"] == rule
                && it["severity"] == "critical"
                && text(&it["subject"]).contains(&format!("/message-{namespace}/"))),
            1,
            "{namespace}"
        );
    }
    let incidents = [
        ("ask_holmes-02_what_is_wrong_with_pod", "oom-killed"),
        ("ask_holmes-09_crashpod", "crash-loop"),
        ("ask_holmes-13a_pending_node_selector_basic", "unschedulable node-selector"),
        ("ask_holmes-21_job_fail_curl_no_svc_account", "missing-reference service-account"),
        ("ask_holmes-24a_misconfigured_pvc_basic", "claim-unbound storage-class"),
        ("investigate-01_oom_kill", "oom-killed"),
        ("investigate-02_crashloop_backoff", "crash-loop init-container"),
        ("investigate-04_image_pull_backoff", "image-pull unauthorized"),
        ("investigate-05_crashpod", "crash-loop"),
        ("investigate-06_job_failure", "job-failed backoff-limit"),
        ("investigate-07_job_syntax_error", "job-failed backoff-limit"),
        ("investigate-10_KubeDeploymentReplicasMismatch", "unschedulable"),
        ("investigate-11_KubePodCrashLooping", "crash-loop"),
        ("investigate-12_KubePodNotReady", "unschedulable other-resource"),
        ("workload_health-01_crashpod", "crash-loop"),
    ];
    for (folder, finding) in incidents {
        assert!(
            findings(&of(&format!("public/kubectl-text-new/{folder}"))).iter().any(|found| found.starts_with(finding)),
            "{folder}"
        );
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn all_kubectl_text_is_read_and_other_programs_tables_are_not() {
    let incidents = listed("public/kubectl-text-new")
        .into_iter()
        .filter(|path| path.is_dir())
        .flat_map(|folder| listed(folder.to_str().unwrap()));
    let (kubectl, kops) = (regex::Regex::new(r#"(?m)^[\s"]*(Name:|NAME +(READY|TYPE|DESIRED|SECRETS|CLUSTER-IP|STATUS +(AGE|ROLES|VOL|COMP))|NAMESPACE +NAME|LAST SEEN|apiVersion:)|\d/\d .* \d+[smhd](\d+[smh])?\b"#).unwrap(), "NEEDUPDATE");
    for path in incidents
        .chain(["get", "describe"].into_iter().flat_map(|folder| listed(&format!("public/kubectl-text-old/{folder}"))))
    {
        let content = std::fs::read_to_string(&path).unwrap();
        let file = &read(&content)["files"][0];
        assert_eq!(
            file["objects"] != 0 && file["format"] != "messages",
            kubectl.is_match(&content) && !content.contains(kops),
            "{}: {file}",
            path.display()
        );
        assert!(!matches!(text(&file["status"]), "partial" | "failed"), "{}: {file}", path.display());
    }
}
