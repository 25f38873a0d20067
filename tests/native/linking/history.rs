//! An older source adds history, and never speaks for now.

use dumpscope::engine::Engine;
use dumpscope::kinds;
use dumpscope::model::time::{self, HOUR};

use super::objects::*;
use crate::harness::*;

fn oak() -> Json {
    node("oak", "node-1")
}

fn present_pods(engine: &Engine) -> Vec<String> {
    let mut pods: Vec<String> =
        engine.analysis.dump.stated(kinds::POD).map(|pod| format!("{} {}", pod.name, pod.uid)).collect();
    pods.sort();
    pods
}

fn active_findings(engine: &Engine) -> usize {
    column(&report(engine)["findings"], "state").into_iter().filter(|state| *state == "active").count()
}

fn insights(name: &str, pods: &[Json], events: &[(&str, &str)]) -> Vec<(String, String)> {
    let root = format!("new/image/insights-data/insights-2026-03-01-{name}");
    let mut files = Vec::new();
    for pod in pods {
        let metadata = &pod["metadata"];
        files.push((
            format!("{root}/config/pod/{}/{}.json", text(&metadata["namespace"]), text(&metadata["name"])),
            pod.to_string(),
        ));
    }
    let compact = |(time, message): &(&str, &str)| json!({ "namespace": "mill", "lastTimestamp": at(time), "reason": "Pulled", "message": message, "type": "Normal" });
    files.push((
        format!("{root}/events/mill.json"),
        json!({ "items": Json::from_iter(events.iter().map(compact)) }).to_string(),
    ));
    files
}

#[test]
fn of_two_gathers_the_newer_speaks_for_now() {
    let service = json!({ "apiVersion": "v1", "kind": "Service", "metadata": { "name": "saw", "namespace": "mill" },
        "spec": { "selector": { "app": "saw" } } });
    let back_off = event("saw-a", "a", "08:59:00", "BackOff Back-off restarting failed container");
    let old_pods = vec![crashing(pod("saw-a", "a", "08:00:00")), pod("db-0", "old", "08:00:00")];
    let new_pods = vec![pod("saw-b", "b", "10:00:00"), pod("db-0", "new", "10:00:00")];
    let mut files = gather("monday", "09:00:00", oak(), old_pods, vec![back_off.clone()]);
    files.extend(gather("later", "12:00:00", oak(), new_pods, vec![back_off]));
    files.push(("later/image/namespaces/mill/core/services.yaml".into(), list([service])));
    let engine = open(&files);
    let (dump, report) = (&engine.analysis.dump, report(&engine));
    assert_eq!(present_pods(&engine), ["db-0 new", "saw-b b"]);
    assert_eq!(report["services"][0]["pods"], json!(["Pod/mill/db-0", "Pod/mill/saw-b"]));
    assert_eq!((dump.is_history(0), dump.is_history(4)), (true, false));
    assert_eq!(dump.captured().map(time::format), Some(at("12:00:00")));
    assert_eq!(report["facts"]["captured"], "2026-03-01 12:00:00 UTC");
    assert_eq!(report["facts"]["holds"], "2 pods, 1 service, 1 event, 1 node");
    assert_eq!(report["facts"]["history"], "1 older bundle (must-gather), with 2 objects not counted as present");
    assert_eq!(dump.ago(dump.events[0].last.unwrap(), 0) / HOUR, 3);
    assert_eq!(active_findings(&engine), 0);
}

#[test]
fn a_list_that_is_empty_by_now_shows_its_objects_gone() {
    let old = gather("old", "09:00:00", oak(), vec![pod("saw-a", "a", "08:00:00")], vec![]);
    assert_eq!(present_pods(&open(&[old, gather("new", "12:00:00", oak(), vec![], vec![])].concat())), [""; 0]);
}

#[test]
fn an_older_gather_of_another_namespace_keeps_its_pods() {
    let mut elsewhere = pod("oven", "o", "08:00:00");
    elsewhere["metadata"]["namespace"] = "bakery".into();
    let mut files = gather("old", "09:00:00", oak(), vec![crashing(pod("saw-a", "a", "08:00:00"))], vec![]);
    let newer = gather("new", "09:10:00", oak(), vec![elsewhere], vec![]);
    files.extend(newer.into_iter().map(|(path, text)| (path.replace("mill", "bakery"), text)));
    let engine = open(&files);
    assert_eq!(present_pods(&engine), ["oven o", "saw-a a"]);
    assert_eq!(active_findings(&engine), 1);
}

#[test]
fn another_clusters_gather_is_no_history() {
    for other_node in [node("oak", "node-2"), node("elm", "node-2")] {
        let one = gather("one", "09:00:00", oak(), vec![pod("db-0", "a", "08:00:00")], vec![]);
        let other = gather("other", "12:00:00", other_node, vec![pod("db-0", "b", "08:30:00")], vec![]);
        let engine = open(&[one, other].concat());
        assert_eq!(present_pods(&engine), ["db-0 a", "db-0 b"]);
        assert_eq!(report(&engine)["facts"]["captured"], "2026-03-01 12:00:00 UTC (the latest of 2 separate captures)");
    }
}

#[test]
fn an_old_bundle_inside_a_gather_adds_only_the_events_without_a_twin() {
    let events = vec![
        event("saw-b", "b", "10:00:00", "Pulled once"),
        repeated(event("saw-b", "b", "10:01:00", "Pulled often"), 9, "11:30:00"),
    ];
    let mut uncollected = crashing(pod("oven", "o", "08:00:00"));
    uncollected["metadata"]["namespace"] = "bakery".into();
    let pods = [uncollected, pod("saw-b", "earlier", "08:00:00")];
    let mut files = gather("new", "12:00:00", oak(), vec![pod("saw-b", "b", "10:00:00")], events);
    let in_both = [("10:00:00", "once"), ("09:00:00", "once"), ("09:30:00", "expired")];
    files.extend(insights("100500", &pods, &[&in_both[..], &[("10:04:00", "often"), ("10:03:00", "again")]].concat()));
    files.extend(insights("101000", &pods, &[&in_both[..], &[("10:09:00", "often"), ("10:08:00", "again")]].concat()));
    let engine = open(&files);
    let report = report(&engine);
    assert_eq!(column(&report["events"], "message"), ["once", "expired", "once", "again", "often"]);
    assert_eq!(present_pods(&engine), ["saw-b b"]);
    assert_eq!(
        (text(&report["facts"]["collector"]), text(&report["facts"]["captured"])),
        ("must-gather", "2026-03-01 12:00:00 UTC")
    );
    assert_eq!(active_findings(&engine), 0);
}

#[test]
fn a_newer_row_tells_the_state_and_an_older_manifest_the_rest() {
    let mut files = gather("old", "09:00:00", oak(), vec![crashing(pod("saw-a", "a", "08:00:00"))], vec![]);
    files.extend(gather("new", "12:00:00", oak(), vec![], vec![]));
    let table = "NAME    READY   STATUS    RESTARTS   AGE\nsaw-a   1/1     Running   7          4h\n";
    files.push(("new/image/namespaces/mill/pods.log".into(), table.into()));
    let pod = &report(&open(&files))["pods"][0];
    assert_eq!(json!([pod["status"], pod["node"]]), json!(["Running", "oak"]));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn a_real_gather_with_insights_inside_shows_its_own_present() {
    let corpus = std::path::PathBuf::from(std::env::var_os("DUMPSCOPE_CORPUS").unwrap());
    let engine = open_paths(&[corpus.join("public/must-gather-gcp/must-gather-gcp.tar.gz")]);
    let dump = &engine.analysis.dump;
    assert_eq!(dump.captured().map(time::format).unwrap(), "2024-10-24T14:45:15Z");
    assert_eq!(dump.stated(kinds::POD).count(), 314);
    assert_eq!(dump.events.iter().filter(|event| !dump.is_history(event.file())).count(), 9251);
    assert_eq!(dump.events.len(), 9251 + 3);

    let on_master: Vec<_> = dump.stated(kinds::POD).filter(|pod| dump.node_name(pod).ends_with("master-2")).collect();
    let running = on_master.iter().filter(|pod| !matches!(pod.at("status.phase").text(), "Succeeded" | "Failed"));
    let cpu: f64 = running.map(|pod| kinds::pod::request(pod.root(), "cpu")).sum();
    assert_eq!((on_master.len(), (cpu * 1000.0).round()), (72, 1965.0));

    let members: Vec<_> = dump.stated(kinds::POD).filter(|pod| pod.name.starts_with("etcd-ci")).collect();
    assert_eq!(members.len(), 3);
    for member in members {
        let spans = dump.startup(member);
        let ready = spans.last().unwrap();
        let took = ready.start + ready.length - spans[0].start;
        assert!(ready.step.name() == "ready" && took <= 45 * time::SECOND, "{}: {took}", member.name);
    }
}

#[test]
fn the_stream_has_an_older_gathers_lines_only_where_the_newer_lacks_them() {
    let lines = |times: &[&str]| times.iter().map(|time| format!("{} sawing\n", at(time))).collect::<String>();
    let streamed_bytes = |older: &str, newer: &str| {
        let mut files = Vec::new();
        for (root, time, log) in [("old", "09:00:00", older), ("new", "12:00:00", newer)] {
            files.extend(gather(root, time, oak(), vec![pod("saw-a", "a", "08:00:00")], vec![]));
            files.push((format!("{root}/image/namespaces/mill/pods/saw-a/app/app/logs/current.log"), log.to_owned()));
        }
        let stream = open(&files).log_stream(&|_| false);
        stream.logs.iter().map(|log| log.digest.bytes as usize).sum::<usize>()
    };
    let (older, whole) = (lines(&["08:10:00", "08:20:00"]), lines(&["08:10:00", "08:20:00", "11:00:00"]));
    assert_eq!(streamed_bytes(&older, &whole), whole.len());
    let rotated_since = lines(&["11:00:00"]);
    assert_eq!(streamed_bytes(&older, &rotated_since), older.len() + rotated_since.len());
}
