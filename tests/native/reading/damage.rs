//! What is cut or past a limit says so, and what is intact is not called damaged.

use crate::harness::*;

fn status(report: &Json) -> &str {
    text(&report["files"][0]["status"])
}

const POD: &str = "apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: \"2026-03-01T10:00:00Z\"
  name: web
  resourceVersion: \"7\"
  uid: 6a1f
spec:
  containers:
  - image: nginx
    name: app
  nodeName: worker
status:
  hostIP: 192.0.2.1
  phase: Running
";

#[test]
fn a_pod_that_is_cut_before_its_status_ends() {
    assert_eq!(status(&read(POD)), "read");
    for cut in POD.find("  name: web").unwrap()..POD.find("Running").unwrap() {
        assert!(matches!(status(&read(&POD[..cut])), "partial" | "failed"), "{}", &POD[..cut]);
    }
    let before_status = &POD[..POD.find("status:").unwrap()];
    for form in
        [before_status.to_owned(), collapse(before_status), format!("$ kubectl get po web -o yaml\n{before_status}")]
    {
        let report = read(&form);
        assert_eq!(report["counts"]["Pod"], 1);
        assert!(notes(&report).contains("cut short"), "{form}");
    }
    assert_eq!(read(&POD[..POD.find("ker").unwrap()])["pods"][0]["node"], Json::Null);
}

#[test]
fn another_kind_that_is_cut_before_its_status() {
    let served = |kind: &str| {
        format!("apiVersion: v1\nkind: {kind}\nmetadata:\n  name: a\n  resourceVersion: \"7\"\n  uid: 6a1f\n")
    };
    assert_eq!(status(&read(served("Service"))), "partial");
    assert_eq!(status(&read(served("ServiceAccount"))), "read");
}

#[test]
fn a_manifest_has_no_status_to_lose() {
    let manifest =
        "apiVersion: v1\nkind: Pod\nmetadata:\n  creationTimestamp: null\n  name: web\nspec:\n  containers: []\n";
    assert_eq!(status(&read(manifest)), "read");
}

#[test]
fn what_never_has_a_name_is_not_damaged() {
    let list = |kind: &str| format!("apiVersion: v1\nitems:\n- metadata: {{}}\n  versions: []\nkind: {kind}List\n");
    assert_eq!(status(&read(list("APIGroupDiscovery"))), "read");
    assert_eq!(status(&read(list("Pod"))), "failed");
    let review = "apiVersion: authentication.k8s.io/v1\nkind: SelfSubjectReview\nmetadata: {}\nstatus: {}\n";
    assert_eq!(status(&read(review)), "skipped");
}

#[test]
fn the_last_words_of_a_cluster_info_dump_are_understood() {
    let report = read("{\"kind\":\"NodeList\",\"items\":[]}\nCluster info dumped to standard output\n");
    assert_eq!(notes(&report), "[]");
}

#[test]
fn an_object_just_past_the_size_limit_is_left_out() {
    let value = "x".repeat(dumpscope::model::limits::OBJECT_BYTES + 1);
    let map = |name: &str, value: &str| {
        format!(r#"{{"kind":"ConfigMap","metadata":{{"name":"{name}"}},"data":{{"a":"{value}"}}}}"#)
    };
    // The window doubles, so an earlier object decides how much is in view.
    let (before, large, after) = (map("before", &value[..5000]), map("large", &value), map("after", ""));
    for text in [
        format!(r#"{{"items":[{before},{large},{after}],"kind":"List"}}"#),
        format!("items:\n- {before}\n- {large}\n- {after}\nkind: List\n"),
    ] {
        let report = read(text);
        assert_eq!(report["counts"]["ConfigMap"], 2);
        assert!(notes(&report).contains("larger than the limit of 32 MiB"));
    }
}

#[test]
fn an_object_keeps_any_number_of_top_level_keys() {
    let keys: String = (0..3000).map(|index| format!("key{index}: {index}\n")).collect();
    let engine = open(&[("x", format!("apiVersion: example.com/v1\nkind: Widget\n{keys}metadata:\n  name: w\n"))]);
    assert_eq!(exported(&engine)[0]["key2999"], 2999);
}

#[test]
fn a_search_that_stops_at_foreign_documents_says_so() {
    let lines = |count| "{\"kind\":\"tick\"}\n".repeat(count);
    assert!(notes(&read(lines(21))).contains("in 20 documents of JSON, so the rest was not searched"));
    assert!(!notes(&read(lines(20))).contains("not searched"));
}

#[test]
fn too_many_prefixes_are_told() {
    let table = |job: usize| {
        let prefix = format!("[{}]", "j".repeat(job));
        format!(
            "{prefix} NAME   READY   STATUS    RESTARTS   AGE\n{prefix} p{job:<5} 1/1     Running   0          5m\n\n"
        )
    };
    let report = read((1..=201).map(table).collect::<String>());
    assert!(report["counts"]["Pod"].as_u64() >= Some(200));
    assert!(notes(&report).contains("the limit of 200 different prefixes"), "{}", notes(&report));
}
