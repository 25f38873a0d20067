//! A bar lasts only as long as the dump shows its state to have lasted.

use dumpscope::api::view::ChartQuery;
use dumpscope::engine::Engine;
use dumpscope::model::time;

use super::cluster::*;
use crate::harness::*;

/// Each bar of the lane with this name, as `state 09:00-09:05`.
fn bars(engine: &Engine, name: &str) -> Vec<String> {
    let range = (time::parse(&at("08:00")).unwrap(), time::parse(&at("12:00")).unwrap());
    let query = ChartQuery { width: 1000, range: Some(range), ..ChartQuery::default() };
    let chart = engine.timeline.chart(&engine.analysis, &query, 0, 100);
    let time_at = chart.axis.timer(range);
    let clock = |position: f32| time::format(time_at(position.into()) + time::SECOND)[11..16].to_owned();
    let lane = chart.lanes.iter().find(|lane| lane.name == name).unwrap_or_else(|| panic!("no lane {name}"));
    lane.bars.iter().map(|bar| format!("{} {}-{}", bar.state, clock(bar.from), clock(bar.to))).collect()
}

/// Something that happened at 11:00, which makes that the capture.
fn last_word() -> Json {
    event(&object("v1", "ConfigMap", "clock"), "Ticked", "11:00", "tick")
}

fn back_off(pod: &Json) -> Json {
    let mut event = event(pod, "BackOff", "09:10", "Back-off restarting failed container");
    event["count"] = 20.into();
    event["lastTimestamp"] = at("09:30").into();
    event
}

#[test]
fn a_back_off_ends_where_its_events_do() {
    let saw = pod("saw");
    let started = event(&saw, "Started", "09:01", "Started container app");
    let silent = cluster(&[started.clone(), back_off(&saw), last_word()]);
    assert_eq!(bars(&silent, "saw"), ["running 09:01-09:10", "back-off 09:10-09:30"]);
    let stopped =
        cluster(&[started, back_off(&saw), event(&saw, "Killing", "10:30", "Stopping container app"), last_word()]);
    assert_eq!(bars(&stopped, "saw"), ["running 09:01-09:10", "back-off 09:10-09:30"]);
}

#[test]
fn a_back_off_that_the_status_confirms_lasts_until_capture() {
    let mut saw = pod("saw");
    saw["status"]["containerStatuses"][0]["state"] = json!({ "waiting": { "reason": "CrashLoopBackOff" } });
    let engine = cluster(&[back_off(&saw), saw, last_word()]);
    assert_eq!(bars(&engine, "saw"), ["pending 09:00-09:10", "back-off 09:10-11:00"]);
}

#[test]
fn incarnations_of_one_name_keep_their_own_bars() {
    let saw = pod("saw");
    let engine = cluster(&[event(&saw, "Sung", "09:40", "la"), successor(&saw, "10:00"), saw, last_word()]);
    assert_eq!(bars(&engine, "saw (earlier)"), ["pending 09:00-09:01", "running 09:01-09:40"]);
    assert_eq!(bars(&engine, "saw"), ["pending 10:00-10:00", "running 10:00-11:00"]);
}
