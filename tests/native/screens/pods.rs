//! A pod's row: its containers, its restarts and its last reason.

use dumpscope::api::view::{Figure, List, Shape, Table};
use dumpscope::model::health::Health;

use super::cluster::*;
use crate::harness::*;

pub fn figure<'a>(table: &'a Table, row: usize, title: &str) -> Option<&'a Figure> {
    let column = table.columns.iter().position(|column| column.title == title).unwrap();
    table.rows[row].figures.iter().find(|(position, _)| *position == column).map(|(_, figure)| figure)
}

fn marks(figure: &Figure) -> Vec<(Shape, Health)> {
    figure.pieces.iter().filter_map(|piece| Some((piece.shape, piece.health?))).collect()
}

fn extents(figure: &Figure, shape: Shape) -> Vec<(u8, u8)> {
    figure.pieces.iter().filter(|piece| piece.shape == shape).filter_map(|piece| piece.extent).collect()
}

/// Its `app` was last started at 09:50, and killed at 09:55. Beside it run a ready and an unready container.
fn crashing() -> Json {
    let mut pod = pod("saw");
    pod["spec"]["initContainers"] = json!([{ "name": "oil" }]);
    pod["spec"]["containers"] = json!([{ "name": "app" }, { "name": "proxy" }, { "name": "meter" }]);
    let running = json!({ "running": { "startedAt": at("09:01") } });
    let killed = json!({ "reason": "OOMKilled", "exitCode": 137, "startedAt": at("09:50"), "finishedAt": at("09:55") });
    pod["status"] = json!({
        "phase": "Running",
        "conditions": [{ "type": "Ready", "status": "False" }],
        "initContainerStatuses": [
            { "name": "oil", "restartCount": 0, "state": { "terminated": { "reason": "Completed", "exitCode": 0 } } },
        ],
        "containerStatuses": [
            { "name": "app", "ready": false, "restartCount": 7, "state": { "waiting": { "reason": "CrashLoopBackOff" } }, "lastState": { "terminated": killed } },
            { "name": "proxy", "ready": true, "restartCount": 0, "state": running },
            { "name": "meter", "ready": false, "restartCount": 0, "state": running },
        ],
    });
    pod
}

#[test]
fn each_container_has_a_mark_and_init_containers_stand_apart() {
    let table = rows(&cluster(&[crashing()]), List::Pods, "");
    let drawn = figure(&table, 0, "Ready").unwrap();
    let expected = [
        (Shape::InitContainer, Health::Done),
        (Shape::Unit, Health::Broken),
        (Shape::Unit, Health::Healthy),
        (Shape::Unit, Health::Degraded),
    ];
    assert_eq!(marks(drawn), expected);
    assert_eq!((&*drawn.pieces[0].text, drawn.pieces[2].shape), ("1/3", Shape::Divider));
    assert_eq!(drawn.pieces[3].label, "Container app: waiting, CrashLoopBackOff");
}

#[test]
fn of_very_many_containers_the_worst_are_marked_and_the_rest_counted() {
    let mut pod = crashing();
    let containers = pod["spec"]["containers"].as_array_mut().unwrap();
    containers.splice(0..0, (0..20).map(|number| json!({ "name": format!("c{number}") })));
    let table = rows(&cluster(&[pod]), List::Pods, "");
    let drawn = figure(&table, 0, "Ready").unwrap();
    assert_eq!((marks(drawn)[1].1, &*drawn.pieces.last().unwrap().text), (Health::Broken, "+15"));
}

#[test]
fn only_the_restarts_that_the_dump_dates_are_drawn() {
    let mut back_off = event(&crashing(), "BackOff", "10:00", "Back-off restarting failed container app in pod saw");
    back_off["firstTimestamp"] = at("09:20").into();
    let table = rows(&cluster(&[crashing(), back_off]), List::Pods, "");
    let drawn = figure(&table, 0, "Restarts").unwrap();
    assert_eq!(
        drawn.description,
        "7 restarts. The dump dates 1 of them: 10m before capture. It backed off between 40m and 0s before capture."
    );
    let [line, band, tick] = [Shape::Line, Shape::Band, Shape::Tick].map(|shape| extents(drawn, shape));
    assert_eq!((line, band, tick), (vec![(55, 100)], vec![(60, 100)], vec![(74, 74)]));
    assert_eq!(cells(&table, "Last reason"), ["OOMKilled (137)"]);
    assert_eq!(figure(&table, 0, "Last reason").unwrap().pieces[1].text, " 5m ago");
}

#[test]
fn a_row_tells_its_restarts_only_where_it_has_that_column() {
    let with = "NAME  READY  STATUS   RESTARTS     AGE\nsaw   1/2    Running  3 (4m ago)   2h\n";
    let table = rows(&open(&[("x", with)]), List::Pods, "");
    assert_eq!(
        figure(&table, 0, "Restarts").unwrap().description,
        "3 restarts. The dump dates 1 of them: 4m before capture."
    );
    assert_eq!(
        marks(figure(&table, 0, "Ready").unwrap()),
        [(Shape::Unit, Health::Healthy), (Shape::Unit, Health::Degraded)]
    );

    let without = "$ kubectl get pods\nNAME  READY  STATUS            AGE\nsaw   0/1    CrashLoopBackOff  2h\n";
    let engine = open(&[("x", without)]);
    let table = rows(&engine, List::Pods, "");
    assert_eq!((cells(&table, "Status"), cells(&table, "Restarts")), (vec!["CrashLoopBackOff"], vec![""]));
    assert_eq!(figure(&table, 0, "Restarts"), None);
    assert_eq!(report(&engine)["pods"][0]["restarts"], Json::Null);
    assert!(panel(&engine, &table.rows[0].key).sections[0].rows.iter().all(|row| row[0].text != "Restarts"));
}

#[test]
fn events_alone_prove_a_least_number_of_restarts() {
    let mut again = event(&pod("saw"), "Started", "10:00", "Started container app");
    (again["count"], again["firstTimestamp"]) = (3.into(), at("09:00").into());
    let once = |container: &str| event(&pod("axe"), "Started", "09:00", &format!("Started container {container}"));
    let table = rows(&cluster(&[again, once("app"), once("proxy")]), List::Pods, "");
    assert_eq!((cells(&table, "Name"), cells(&table, "Restarts")), (vec!["axe", "saw"], vec!["", ""]));
    assert_eq!(figure(&table, 0, "Restarts"), None);
    let drawn = figure(&table, 1, "Restarts").unwrap();
    assert_eq!((&*drawn.pieces[0].text, extents(drawn, Shape::Tick).len()), ("≥2", 1));
}

#[test]
fn a_running_pod_does_not_show_the_trouble_that_it_got_past() {
    let mut refused = event(&pod("saw"), "FailedScheduling", "09:00", "0/1 nodes are available: 1 Insufficient cpu.");
    refused["type"] = "Warning".into();
    let engine = cluster(&[pod("saw"), refused, event(&pod("saw"), "Pulled", "10:00", "Pulled")]);
    assert_eq!(column(&report(&engine)["findings"], "rule"), ["unschedulable"]);
    let table = rows(&engine, List::Pods, "");
    assert_eq!((cells(&table, "Finding"), cells(&table, "Last reason")), (vec![""], vec![""]));
    assert_eq!(rows(&engine, List::Pods, "unschedulable").matching, 0);
    assert_eq!(rows(&engine, List::Pods, "status:recovered").matching, 1);
}
