//! Pods that had one name in turn keep their own events and start-up.

use dumpscope::engine::Engine;
use dumpscope::kinds;
use dumpscope::model::time::SECOND;

use super::objects::*;
use crate::harness::*;

/// The reasons of each pod's events, with the present pod last.
fn lives(engine: &Engine) -> Vec<Vec<&str>> {
    let dump = &engine.analysis.dump;
    let mut pods: Vec<_> = dump.all(kinds::POD).collect();
    pods.sort_by_key(|pod| (!pod.former, dump.events_of(pod).next().map(|event| event.last)));
    assert_eq!(pods.iter().filter(|pod| !pod.former).count(), 1);
    pods.into_iter().map(|pod| reasons(dump, pod)).collect()
}

/// Each step of the present pod's start, with its seconds.
fn startup(engine: &Engine) -> Vec<(&str, i64)> {
    let dump = &engine.analysis.dump;
    let spans = dump.startup(dump.stated(kinds::POD).next().unwrap());
    spans.iter().map(|span| (span.step.name(), span.length / SECOND)).collect()
}

fn table(rows: &[&str]) -> String {
    let row = |row: &&str| {
        let [age, reason, message] = row.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
        format!("mill        {age:<12}Normal   {reason:<19}pod/db-0   {message}\n")
    };
    "NAMESPACE   LAST SEEN   TYPE     REASON             OBJECT     MESSAGE\n".to_owned()
        + &rows.iter().map(row).collect::<String>()
}

const ASSIGNED: &str = "Scheduled Successfully assigned mill/db-0 to oak";

#[test]
fn a_static_pods_events_go_by_its_config_hash() {
    let [old_hash, new_hash] = ["a", "b"].map(|digit| digit.repeat(32));
    let mut mirror = pod("proxy-oak", "mirror", "11:00:00");
    mirror["metadata"]["annotations"] = json!({ "kubernetes.io/config.mirror": new_hash });
    mirror["status"]["conditions"][0]["lastTransitionTime"] = at("11:00:09").into();
    mirror["status"]["conditions"][1]["lastTransitionTime"] = at("09:00:00").into();
    mirror["status"]["containerStatuses"][0]["state"]["running"]["startedAt"] = at("11:00:05").into();
    let events = [
        event("proxy-oak", &old_hash, "09:00:02", "Pulled Container image present"),
        event("proxy-oak", &old_hash, "11:00:01", "Killing Stopping container app"),
        event("proxy-oak", &new_hash, "11:00:02", "Created Created container app"),
    ];
    let engine = open(&[("x", list([mirror].into_iter().chain(events.clone())))]);
    assert_eq!(lives(&engine), [vec!["Pulled", "Killing"], vec!["Created"]]);
    assert_eq!(startup(&engine), [("network", 2), ("start", 3), ("ready", 4)]);

    let row = "NAMESPACE   NAME        READY   STATUS    RESTARTS   AGE\nmill        proxy-oak   1/1     Running   0          5m\n";
    for files in [vec![("events", list(events.clone()))], vec![("events", list(events)), ("pods", row.into())]] {
        assert_eq!(lives(&open(&files)), [vec!["Pulled", "Killing"], vec!["Created"]]);
    }
}

#[test]
fn events_without_a_uid_go_by_the_pods_creation() {
    let events = [
        event("db-0", "", "09:00:00", "Pulled Container image present"),
        event("db-0", "", "10:59:58", "Killing Stopping container app"),
        event("db-0", "", "11:00:00", ASSIGNED),
    ];
    let engine = open(&[("x", list([pod("db-0", "new", "11:00:00")].into_iter().chain(events)))]);
    assert_eq!(lives(&engine), [vec!["Pulled", "Killing"], vec!["Scheduled"]]);
}

#[test]
fn a_node_whose_clock_lags_makes_no_earlier_pod() {
    let events =
        [event("db-0", "", "10:59:30", "Started Started container app"), event("db-0", "", "11:00:00", ASSIGNED)];
    let engine = open(&[("x", list([pod("db-0", "new", "11:00:00")].into_iter().chain(events)))]);
    assert_eq!(lives(&engine), [["Started", "Scheduled"]]);
}

#[test]
fn a_table_starts_a_new_pod_at_each_scheduling() {
    let (first, second) = (format!("50m {ASSIGNED}"), format!("10m {ASSIGNED}"));
    let rows = table(&[
        &first,
        "50m Started up",
        "12m Killing Stopping container app",
        "11m FailedScheduling full",
        &second,
        "10m Pulled done",
    ]);
    let expected = [["Scheduled", "Started", "Killing"], ["FailedScheduling", "Scheduled", "Pulled"]];
    assert_eq!(lives(&open(&[("events", &rows)])), expected);

    // The older row must not be taken for the scheduling that the pod's status dates.
    let mut present = pod("db-0", "new", "11:00:00");
    present["metadata"]["creationTimestamp"] = at("10:59:00").into();
    present["status"]["startTime"] = at("11:00:00").into();
    let engine = open(&[("events", rows), ("pod", present.to_string())]);
    assert!(text(&report(&engine)["facts"]["captured"]).contains("11:10:00"));
    assert_eq!(lives(&engine).last().unwrap().iter().filter(|reason| **reason == "Scheduled").count(), 1);
}

#[test]
fn any_number_of_incarnations_stay_apart_and_the_last_seen_is_the_latest() {
    let started = |minute: u32| {
        event("db-0", &format!("u{minute}"), &format!("{:02}:{:02}:00", minute / 60, minute % 60), "Started up")
    };
    let engine = open(&[("x", list((0..700).rev().map(started)))]);
    assert_eq!(lives(&engine), vec![["Started"]; 700]);
    assert_eq!(&*engine.analysis.dump.find_named(kinds::POD, "mill", "db-0").unwrap().uid, "u699");
}

#[test]
fn only_an_unbroken_wait_for_readiness_is_start_up() {
    let wait = |ready: &str, failures: &[Json]| {
        let mut pod = pod("db-0", "u", "11:00:00");
        pod["spec"]["containers"][0]["readinessProbe"] = json!({ "periodSeconds": 10 });
        pod["status"]["conditions"][0]["lastTransitionTime"] = at(ready).into();
        let started = event("db-0", "u", "11:00:00", "Started Started container app");
        let engine = open(&[("x", list([&[pod, started], failures].concat()))]);
        startup(&engine).into_iter().find(|(step, _)| *step == "ready").map(|(_, seconds)| seconds)
    };
    let failed = |time| event("db-0", "u", time, "Unhealthy Readiness probe failed: refused");
    assert_eq!(wait("11:00:10", &[]), Some(10));
    assert_eq!(wait("11:08:00", &[repeated(failed("11:00:10"), 47, "11:07:50")]), Some(480));
    assert_eq!(wait("11:08:00", &[repeated(failed("11:07:30"), 3, "11:07:50")]), None);
    assert_eq!(wait("11:08:00", &[repeated(failed("11:00:10"), 4, "11:07:50")]), None);
    assert_eq!(wait("11:08:00", &[]), None);
}
