//! What changed just before a fault, and a workload's revisions in the panel and on the timeline.

use dumpscope::api::choices::Redaction;
use dumpscope::api::view::{ChartQuery, Format};
use dumpscope::model::time;
use dumpscope::screens::detail::detail;

use super::scene::*;
use crate::harness::*;

fn owner(kind: &str, name: &str) -> Json {
    json!([{ "kind": kind, "name": name }])
}

fn with_mode(mode: &str) -> Json {
    json!({ "name": "app", "image": "web:1", "env": [{ "name": "MODE", "value": mode }] })
}

/// A revision of the Deployment `web`, with one pod where it has a status.
fn revision<'s>(scene: &'s mut Scene, number: u8, began: &str, container: Json, status: Option<Json>) -> &'s mut Json {
    let name = format!("web-{number}");
    if let Some(status) = status {
        scene.pod(&format!("{name}-x"), status)["metadata"]["ownerReferences"] = owner("ReplicaSet", &name);
    }
    let annotations = json!({ "deployment.kubernetes.io/revision": number.to_string() });
    let template =
        json!({ "metadata": { "labels": { "pod-template-hash": name } }, "spec": { "containers": [container] } });
    let metadata = json!({ "annotations": annotations, "ownerReferences": owner("Deployment", "web") });
    let set = scene.add("ReplicaSet", &name, json!({ "metadata": metadata, "spec": { "template": template } }));
    set["metadata"]["creationTimestamp"] = json!(at(began));
    set
}

/// The old revision works, and the new one crashes.
fn rollout(old: Json, new: Json) -> Scene {
    let mut scene = Scene::default();
    revision(&mut scene, 1, "08:00:00", old, Some(running()));
    revision(&mut scene, 2, "10:30:00", new, Some(crashing("Error")));
    scene
}

fn changed_path(scene: &Scene) -> Option<String> {
    let finding = scene.only_finding();
    let is_undone = items(&finding["next"]).iter().any(|command| text(command).contains("rollout undo"));
    assert_eq!(is_undone, !finding["change"].is_null());
    Some(finding["change"]["path"].as_str()?.replace("spec.template.spec.containers[app].", ""))
}

#[test]
fn a_finding_names_the_field_its_values_and_the_way_back() {
    let scene = rollout(with_mode("fast"), with_mode("quick"));
    let finding = scene.only_finding();
    let path = "spec.template.spec.containers[app].env[MODE].value";
    assert_eq!(
        finding["change"],
        json!({ "object": "Deployment/a/web", "path": path, "before": "fast", "after": "quick" })
    );
    assert_eq!(finding["next"][0], "kubectl -n a rollout undo deployment/web --to-revision=1");
    assert!(text(&finding["summary"]).ends_with("The field env[MODE].value went from “fast” to “quick”."), "{finding}");
    let engine = open(&scene.files());
    assert!(engine.report(Format::Text, Redaction::Off).unwrap().contains(&format!("{path}: fast → quick")));
    assert!(engine.report(Format::Markdown, Redaction::Off).unwrap().contains(&format!("`{path}`: `fast` → `quick`")));
}

#[test]
fn no_change_is_blamed_where_the_old_revision_fails_too() {
    let mut scene = Scene::default();
    revision(&mut scene, 1, "08:00:00", with_mode("fast"), Some(crashing("Error")));
    revision(&mut scene, 2, "10:55:00", with_mode("quick"), Some(crashing("Error")));
    assert_eq!(changed_path(&scene), None);
}

#[test]
fn nor_where_a_pod_of_the_new_revision_works() {
    let mut scene = rollout(with_mode("fast"), with_mode("quick"));
    scene.pod("web-2-y", running())["metadata"]["ownerReferences"] = owner("ReplicaSet", "web-2");
    assert_eq!(changed_path(&scene), None);
}

#[test]
fn without_old_pods_the_fault_must_follow_the_rollout_closely() {
    let replaced = |began| {
        let mut scene = Scene::default();
        revision(&mut scene, 1, "08:00:00", with_mode("fast"), None);
        revision(&mut scene, 2, began, with_mode("quick"), Some(crashing("Error")));
        scene.warning("Pod", "web-2-x", "BackOff", "Back-off restarting failed container");
        scene
    };
    assert_eq!(changed_path(&replaced("10:55:00")).unwrap(), "env[MODE].value");
    assert_eq!(changed_path(&replaced("09:00:00")), None);

    let mut failed_before = replaced("10:55:00");
    failed_before.pod("web-1-x", crashing("Error"))["metadata"] = json!({
        "name": "web-1-x", "namespace": "a", "deletionTimestamp": at("11:00:00"), "ownerReferences": owner("ReplicaSet", "web-1")
    });
    failed_before.warning("Pod", "web-1-x", "BackOff", "Back-off restarting failed container");
    assert!(failed_before.findings().iter().all(|finding| finding["change"].is_null()));
}

#[test]
fn the_way_back_skips_a_revision_that_never_worked() {
    let mut scene = Scene::default();
    revision(&mut scene, 1, "08:00:00", with_mode("fast"), Some(running()));
    revision(&mut scene, 2, "10:00:00", with_mode("quick"), None);
    revision(&mut scene, 3, "10:30:00", with_mode("rapid"), Some(crashing("Error")));
    let finding = scene.only_finding();
    assert!(text(&finding["next"][0]).ends_with("=1") && finding["change"]["before"] == "fast", "{finding}");
}

#[test]
fn of_several_fields_the_one_that_fits_the_trouble_is_named() {
    let container = |version: &str, memory: &str| {
        let variables = json!([{ "name": "ALPHA", "value": version }, { "name": "ZONE", "value": version }]);
        json!({ "name": "app", "image": version, "env": variables, "resources": { "limits": { "memory": memory } } })
    };
    let failing_with = |status| {
        let mut scene = Scene::default();
        revision(&mut scene, 1, "08:00:00", container("1", "1Gi"), Some(running()));
        revision(&mut scene, 2, "10:30:00", container("2", "8Mi"), Some(status));
        scene
    };
    let pulling = json!({ "ready": false, "state": { "waiting": { "reason": "ErrImagePull" } } });
    assert_eq!(changed_path(&failing_with(pulling)).unwrap(), "image");
    assert_eq!(changed_path(&failing_with(crashing("OOMKilled"))).unwrap(), "resources.limits.memory");
    let mut logged = failing_with(crashing("Error"));
    logged.log("web-2-x", "previous", "FATAL bad setting ZONE\n");
    assert_eq!(changed_path(&logged).unwrap(), "env[ZONE].value");
}

#[test]
fn a_change_that_cannot_cause_the_trouble_is_not_blamed() {
    let troubles = [
        ("Pod", "web-2-x", "FailedCreatePodSandBox", "no IP addresses available in range set"),
        ("Pod", "web-2-x", "FailedMount", "MountVolume.SetUp failed for volume \"v\" : timed out"),
        ("ReplicaSet", "web-2", "FailedCreate", "failed calling webhook \"w.example.com\": EOF"),
    ];
    for (kind, name, reason, message) in troubles {
        let mut scene = Scene::default();
        revision(&mut scene, 1, "08:00:00", with_mode("fast"), Some(running()));
        revision(&mut scene, 2, "10:30:00", with_mode("quick"), (kind == "Pod").then(creating));
        scene.warning(kind, name, reason, message);
        assert_eq!(changed_path(&scene), None, "{reason}");
    }
}

#[test]
fn a_mere_restart_points_at_what_the_pods_read() {
    let mut scene = Scene::default();
    revision(&mut scene, 1, "08:00:00", with_mode("fast"), Some(running()));
    let restarted = revision(&mut scene, 2, "10:30:00", with_mode("fast"), Some(crashing("Error")));
    restarted["spec"]["template"]["metadata"]["annotations"]["kubectl.kubernetes.io/restartedAt"] =
        json!(at("10:30:00"));
    assert_eq!(changed_path(&scene), None);
    assert!(text(&scene.only_finding()["summary"]).contains("changes only annotations"));
}

#[test]
fn a_credential_in_a_template_is_never_shown() {
    let settings: [fn(&str) -> Json; 5] = [
        |value| json!({ "env": [{ "name": "DB_PASSWORD", "value": value }] }),
        |value| json!({ "env": [{ "name": "DB", "value": format!("postgres://me:{value}@example.com/x") }] }),
        |value| json!({ "args": [format!("--api-token={value}")] }),
        |value| json!({ "args": ["--password", value] }),
        |value| json!({ "command": ["sh", "-c", format!("PGPASSWORD={value} psql")] }),
    ];
    for setting in settings {
        let container = |mut fields: Json| {
            fields["name"] = json!("app");
            fields
        };
        for old in [setting("hunter2old"), json!({})] {
            let scene = rollout(container(old), container(setting("hunter2new")));
            assert!(changed_path(&scene).is_some());
            let engine = open(&scene.files());
            let revisions = detail(&engine.analysis, "Deployment/a/web").unwrap().revisions;
            let shown = json!([scene.findings(), revisions]).to_string();
            assert!(!shown.contains("hunter2") && shown.contains("(hidden)"), "{shown}");
        }
    }
}

/// The StatefulSet `db`, whose second revision crashes.
fn stateful_pods() -> Scene {
    let mut scene = Scene::default();
    for (name, revision, status) in [("db-0", "db-aaa", running()), ("db-1", "db-bbb", crashing("Error"))] {
        let metadata = &mut scene.pod(name, status)["metadata"];
        metadata["ownerReferences"] = owner("StatefulSet", "db");
        metadata["labels"]["controller-revision-hash"] = json!(revision);
    }
    scene
}

#[test]
fn redaction_covers_a_value_that_only_an_old_revision_has() {
    let mut scene = stateful_pods();
    for (name, number, mode) in [("db-aaa", 1, "acme-north-7"), ("db-bbb", 2, "acme-south-9")] {
        let data = json!({ "spec": { "template": { "spec": { "containers": [with_mode(mode)] } } } });
        let metadata = json!({ "ownerReferences": owner("StatefulSet", "db") });
        scene.add("ControllerRevision", name, json!({ "metadata": metadata, "data": data, "revision": number }));
    }
    assert_eq!(scene.only_finding()["change"]["before"], "acme-north-7");
    assert!(!open(&scene.files()).report(Format::Json, Redaction::On).unwrap().contains("acme"));
}

#[test]
fn a_described_revision_keeps_its_containers_apart() {
    let described = |name: &str, number: u8, argument: &str| {
        format!(
            "Name:         {name}\nNamespace:    a\nAPI Version:  apps/v1\nData:\n  Spec:\n    Template:\n      Spec:\n        \
             Containers:\n          Image:  proxy:1\n          Name:   proxy\n          Args:\n            {argument}\n          \
             Image:  db:1\n          Name:   app\nKind:  ControllerRevision\nMetadata:\n  Owner References:\n    \
             Kind:  StatefulSet\n    Name:  db\nRevision:  {number}\nEvents:  <none>\n\n\n"
        )
    };
    let mut files = stateful_pods().files();
    files.push(("revisions.txt".into(), described("db-aaa", 1, "--tag=a: b") + &described("db-bbb", 2, "--tag=a: c")));
    let change = report(&open(&files))["findings"][0]["change"].take();
    assert_eq!([&change["path"], &change["after"]], ["spec.template.spec.containers[app].args[0]", "--tag=a: c"]);
}

#[test]
fn the_panel_shows_revisions_as_diffs_and_the_timeline_marks_them() {
    let mut scene = rollout(with_mode("fast"), with_mode("quick"));
    // A rollback has given the oldest ReplicaSet the newest number, and nothing dates that.
    revision(&mut scene, 3, "07:30:00", with_mode("slow"), None);
    let engine = open(&scene.files());
    let revisions = detail(&engine.analysis, "Deployment/a/web").unwrap().revisions;
    let shown: Json = revisions.iter().map(|view| json!([view.title, view.fields, view.undo.is_some()])).collect();
    let path = "containers[app].env[MODE].value";
    let wanted = json!([
        ["Revision 3", [[path, "quick", "slow"]], false],
        ["Revision 2", [[path, "fast", "quick"]], true],
        ["Revision 1", [], true]
    ]);
    assert_eq!(shown, wanted);

    let marks = |from: &str| {
        let range = time::parse(&at(from)).zip(time::parse(&at("11:00:00")));
        let chart = engine.timeline.chart(
            &engine.analysis,
            &ChartQuery { width: 1000, range, ..ChartQuery::default() },
            0,
            100,
        );
        chart.lanes.into_iter().flat_map(|lane| lane.rollouts).map(|mark| mark.text).collect::<Vec<_>>()
    };
    assert_eq!(marks("10:00:00"), ["Rollout of revision 2\nenv[MODE].value: fast → quick"]);
    assert_eq!(marks("07:00:00").len(), 2);
}

#[test]
fn a_described_rollout_is_dated_by_its_pods_only_where_their_ages_agree() {
    let events = |row: &str| {
        format!(
            "Events:\n  Type    Reason  Age   From  Message\n  ----    ------  ----  ----  -------\n  Normal  {row}\n"
        )
    };
    let pod = "Name:  web-2-x\nNamespace:  a\nStart Time:  Sun, 01 Mar 2026 10:30:00 +0000\nLabels:  pod-template-hash=2\n\
        Status:  Running\nControlled By:  ReplicaSet/web-2\nContainers:\n  app:\n    Image:  web:1\nTolerations:  <none>\n"
        .to_owned()
        + &events("Scheduled  30m  default-scheduler  Successfully assigned a/web-2-x to n1");
    let scaled = |age: &str| {
        let row = format!("ScalingReplicaSet  {age}  deployment-controller  Scaled up replica set web-2 from 0 to 1");
        let deployment = "Name:  web\nNamespace:  a\nStrategyType:  Recreate\n".to_owned() + &events(&row);
        let report = report(&open(&[("pods.txt", &pod), ("deployments.txt", &deployment)]));
        let event = items(&report["events"]).iter().find(|event| event["reason"] == "ScalingReplicaSet").unwrap();
        time::parse(text(&event["last"]))
            .map(|last| (last - time::parse(&at("10:30:00")).unwrap()).abs() <= time::MINUTE)
    };
    assert_eq!([scaled("30m"), scaled("50m")], [Some(true), None]);
}
