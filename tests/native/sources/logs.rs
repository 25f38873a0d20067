//! Each log is attached once, to its container and its run.

use dumpscope::engine::Engine;
use dumpscope::kinds;

use super::{pod, pod_with};
use crate::harness::*;

/// The logs of the pod `saw-0`, best first, each as its container, its marks and its last word.
fn logs_of_saw(engine: &Engine) -> Vec<String> {
    let dump = &engine.analysis.dump;
    let mut described = Vec::new();
    for id in &dump.find_named(kinds::POD, "mill", "saw-0").unwrap().logs {
        let (attached, log) = dump.log(*id);
        let marks = [(attached.previous, "previous"), (attached.rotated, "rotated"), (attached.history, "history")];
        let tail = String::from_utf8_lossy(&log.tail);
        let mut words = vec![attached.container.as_str()];
        words.extend(marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark));
        words.extend(tail.split_whitespace().last());
        described.push(words.join(" "));
    }
    described
}

fn beside_pod(pod: &str, files: &[(&str, &str)]) -> Engine {
    let mut files: Vec<_> = files.iter().map(|(path, text)| (format!("root/{path}"), text.to_string())).collect();
    files.push(("root/pod.json".into(), pod.into()));
    open(&[("x", gzip(&tar(&files)))])
}

fn attached(files: &[(&str, &str)]) -> Vec<String> {
    logs_of_saw(&beside_pod(&pod("saw-0", &["blade", "blade-guard"]), files))
}

fn cri(minute: u32, word: &str) -> String {
    format!("2026-03-01T09:{minute:02}:00.5Z stdout F {word}\n")
}

#[test]
fn each_collector_tells_the_container_and_the_run() {
    let layouts = [
        ["logs/mill/saw-0/blade-guard.log", "logs/mill/saw-0/blade-guard.log.1"],
        ["logs-saw-0-blade-guard-20260301-093000.log", "logs-saw-0-blade-guard-20260301-093000-prev.log"],
        ["k3s/podlogs/mill_saw-0_9f/blade-guard/2.log", "k3s/podlogs/mill_saw-0_9f/blade-guard/1.log"],
        ["k8s/podlogs/k8s_blade-guard_saw-0_mill_9f_2", "k8s/podlogs/k8s_blade-guard_saw-0_mill_9f_1"],
        ["n/containers/saw-0_mill_blade-guard-cc22.log", "n/containers/saw-0_mill_blade-guard-bb11.log"],
        ["mine/saw-0/blade-guard.log", "mine/saw-0/blade-guard-previous.log"],
    ];
    for [current, previous] in layouts {
        let found = attached(&[(previous, "old\n"), (current, "new\n")]);
        assert_eq!(found, ["blade-guard new", "blade-guard previous old"], "{current}");
    }
    for path in [
        "podlogs/mill/saw-0/logs/blade-guard.txt",
        "proxies/mill/saw-0/blade-guard.log",
        "sos_commands/kubernetes/cluster-info/mill/podlogs/saw-0/kubectl_--namespace_mill_logs_saw-0_-c_blade-guard",
    ] {
        assert_eq!(attached(&[(path, "new\n")]), ["blade-guard new"], "{path}");
    }
    let openshift = "sos_commands/openshift/namespaces/mill/podlogs/oc_logs_--namespace_mill_saw-0_-p";
    assert_eq!(logs_of_saw(&beside_pod(&pod("saw-0", &["blade"]), &[(openshift, "old\n")])), ["blade previous old"]);
}

#[test]
fn a_collectors_mark_vouches_for_a_pod_that_the_dump_lacks() {
    let engine = open(&[("b/bundleGenerationError.log", ""), ("b/logs/mill/saw-0/blade.log", "")]);
    assert_eq!(logs_of_saw(&engine), ["blade"]);
}

#[test]
fn a_log_that_quotes_kubectl_adds_no_objects() {
    let log =
        cri(1, "a").repeat(4) + "NAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          5m\n";
    let engine = beside_pod(&pod("saw-0", &["blade"]), &[("logs/mill/saw-0/blade.log", &log)]);
    assert_eq!((logs_of_saw(&engine), &report(&engine)["counts"]["Pod"]), (vec!["blade 5m".to_owned()], &json!(1)));
}

#[test]
fn istio_puts_two_runs_in_one_file() {
    let log = format!("{}\n\n========= Previous log =========\n\nold\nend", "new\n".repeat(100_000));
    let engine = beside_pod(&pod("saw-0", &["discovery"]), &[("istio/mill/saw-0/discovery.log", &log)]);
    assert_eq!(logs_of_saw(&engine), ["discovery new", "discovery previous end"]);
    let dump = &engine.analysis.dump;
    assert_eq!(dump.log_ids().map(|id| dump.log(id).1.lines).collect::<Vec<_>>(), [100_002, 3]);
    for (_, log) in dump.log_ids().map(|id| dump.log(id)) {
        assert_eq!(log.digest.bytes, log.origin.end - log.origin.start);
    }
}

#[test]
fn a_nodes_logs_count_once_and_only_the_latest_run_is_current() {
    let found = attached(&[
        ("n/pods/mill_saw-0_uid-of-an-earlier-pod/blade/9.log", &cri(1, "gone")),
        ("n/pods/mill_saw-0_uid-of-saw-0/blade/1.log", &cri(2, "old")),
        ("n/pods/mill_saw-0_uid-of-saw-0/blade/2.log.20260301-090300", &cri(3, "part")),
        ("n/pods/mill_saw-0_uid-of-saw-0/blade/2.log", &cri(4, "new")),
        ("n/containers/saw-0_mill_blade-bb11.log", &cri(2, "old")),
        ("n/containers/saw-0_mill_blade-cc22.log", &(cri(4, "new") + &cri(5, "newer"))),
    ]);
    assert_eq!(found, ["blade new", "blade previous old", "blade previous gone", "blade rotated part"]);
}

#[test]
fn the_last_exit_of_a_waiting_container_is_in_its_latest_log() {
    let waiting = json!({ "restartCount": 2, "state": { "waiting": {} }, "lastState": { "terminated": {} } });
    let pods = [(pod_with("saw-0", &["blade"], &waiting).to_string(), 2), (pod("saw-0", &["blade"]), 1)];
    for (pod, attempt) in pods {
        let files = [("pods/mill_saw-0_9f/blade/1.log", "old\n"), ("pods/mill_saw-0_9f/blade/2.log", "new\n")];
        let engine = beside_pod(&pod, &files);
        let dump = &engine.analysis.dump;
        let exits = dump.log_ids().map(|id| dump.log(id)).filter(|(attached, _)| attached.holds_last_exit);
        assert_eq!(exits.map(|(_, log)| log.clues.attempt).collect::<Vec<_>>(), [Some(attempt)]);
    }
}

#[test]
fn an_error_in_place_of_a_log_is_no_log() {
    let refusal =
        "Error from server (BadRequest): previous terminated container \"blade\" in pod \"saw-0\" not found\n";
    let files = [
        ("cluster-resources/pods/logs/mill/saw-0/blade-logs-errors.log", "context deadline exceeded"),
        ("rke2/podlogs/mill-saw-0-previous", refusal),
        ("rke2/podlogs/mill-saw-0", "Error from server (Forbidden): the container ran kubectl\n"),
    ];
    let engine = beside_pod(&pod("saw-0", &["blade"]), &files);
    assert_eq!(logs_of_saw(&engine), ["blade kubectl"]);
    assert!(notes(&report(&engine)).contains("The collector could not get this log: context deadline exceeded"));
}

fn gather(time: &str, current: &str) -> Vec<u8> {
    tar(&[
        ("timestamp", format!("2026-03-01 {time} +0000 UTC m=+1\n")),
        ("namespaces/mill/core/pods.yaml", pod("saw-0", &["blade"])),
        ("namespaces/mill/pods/saw-0/blade/blade/logs/current.log", current.into()),
        ("namespaces/mill/pods/saw-0/blade/blade/logs/previous.log", "old\n".into()),
        ("host_service_logs/masters/crio_service.log", "host\n".into()),
    ])
}

#[test]
fn a_dump_given_twice_has_its_logs_once() {
    let archive = gather("09:30:00", "new\n");
    for second_name in ["a.tar", "copy.tar"] {
        let engine = open(&[("a.tar", &archive), (second_name, &archive)]);
        assert_eq!(logs_of_saw(&engine), ["blade new", "blade previous old"]);
        assert_eq!(engine.analysis.dump.logs.len(), 3);
    }
}

#[test]
fn short_logs_of_two_nodes_are_no_copies() {
    let engine = open(&[("node-a/kubelet.log", "started\n"), ("node-b/kubelet.log", "started\n")]);
    assert_eq!(engine.analysis.dump.logs.len(), 2);
}

#[test]
fn an_older_gathers_log_is_history_and_comes_last() {
    let (older, newer) = (("a.tar", gather("09:30:00", "stale\n")), ("b.tar", gather("12:00:00", "")));
    for files in [[older.clone(), newer.clone()], [newer, older]] {
        assert_eq!(logs_of_saw(&open(&files)), ["blade previous old", "blade", "blade history stale"]);
    }
}

#[test]
fn a_pod_opens_on_its_default_container() {
    let mut annotated: Json = pod("saw-0", &["oil", "blade"]).parse().unwrap();
    let files = [("logs/mill/saw-0/blade.log", "a\n"), ("logs/mill/saw-0/oil.log", "b\n")];
    assert_eq!(logs_of_saw(&beside_pod(&annotated.to_string(), &files)), ["oil b", "blade a"]);
    annotated["metadata"]["annotations"] = json!({ "kubectl.kubernetes.io/default-container": "blade" });
    assert_eq!(logs_of_saw(&beside_pod(&annotated.to_string(), &files)), ["blade a", "oil b"]);
}

#[test]
fn a_log_is_counted_digested_and_readable_however_it_arrives() {
    let log = "a line\n".repeat(90_000) + "no break";
    let section = format!(
        "==== START logs for container c of pod n/p ====\n{log}==== END logs for container c of pod n/p ====\n"
    );
    for (path, text) in [("pods/n_p_1/c/0.log", &log), ("loose.log", &log), ("dump", &section)] {
        for engine in [open(&[(path, text)]), open(&[("x", gzip(&tar(&[(path, text)])))])] {
            let dump = &engine.analysis.dump;
            let (_, found) = dump.log(dump.log_ids().next().unwrap());
            assert_eq!((found.lines, found.digest.lines), (90_001, 90_001), "{path}");
            assert!(engine.bytes(found.origin).ok().unwrap().to_vec().unwrap() == log.as_bytes(), "{path}");
        }
    }
}

#[test]
fn a_packed_log_in_which_the_readers_gave_up_is_kept_whole() {
    let log = "{\"level\":\"error\",\"msg\":\"blunt\"}\n".repeat(30_000);
    let engine = open(&[("saw.log.gz", gzip(log.as_bytes()))]);
    let found = &engine.analysis.dump.files[0].logs[0];
    assert_eq!(found.digest.lines, 30_000);
    assert!(engine.bytes(found.origin).ok().unwrap().to_vec().unwrap() == log.as_bytes());
}
