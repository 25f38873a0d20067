//! The overview as a picture: its chain, its proof and its strip. And the chosen object, on the screens that share it.

use dumpscope::api::view::{ChartQuery, FindingView, List, ListQuery, Overview, Scope, Tiles};
use dumpscope::engine::Engine;
use dumpscope::model::health::Health;
use dumpscope::model::time;
use dumpscope::screens::overview;

use super::cluster::*;
use crate::harness::*;

fn depot() -> Engine {
    open_paths(&[root().join("public/demo.tar.gz")])
}

fn page(engine: &Engine, namespace: &str) -> Overview {
    let scope = Scope { namespace: namespace.into(), ..Scope::default() };
    overview::overview(&engine.analysis, &engine.timeline, &scope, 30)
}

fn fault<'a>(page: &'a Overview, subject: &str) -> &'a FindingView {
    page.groups[0].0.iter().find(|finding| finding.subject.text.ends_with(subject)).unwrap()
}

fn names(tiles: &Tiles) -> String {
    let mut names: Vec<String> = tiles.shown.iter().map(|tile| format!("{} {}", tile.kind, tile.name.text)).collect();
    names.sort();
    names.join(", ")
}

#[test]
fn a_chain_runs_from_the_root_through_its_service_to_the_clients() {
    let page = page(&depot(), "");
    let database = fault(&page, "orders-db");
    assert_eq!(
        database.chain.iter().map(names).collect::<Vec<_>>(),
        [
            "StatefulSet orders-db",
            "Pod orders-db-0",
            "Service orders-db",
            "Deployment orders-api, Deployment orders-web",
            "Service orders-api, Service orders-web",
            "Ingress orders-web",
        ]
    );
    assert_eq!(database.chain[2].shown[0].note, "no healthy pod");
    assert_eq!(database.spread, "5 pods, 3 services");
    assert_eq!(database.details, [], "the chain shows how far it spreads");
}

#[test]
fn proof_is_shown_in_place_and_once() {
    let page = page(&depot(), "");
    let proofs = &fault(&page, "orders-db").proofs;
    assert!(proofs[0].excerpt.ends_with("lastState.terminated.reason: OOMKilled"), "{}", proofs[0].excerpt);
    let lines: Vec<_> = proofs.iter().filter(|proof| proof.excerpt.contains("cannot open the database")).collect();
    assert_eq!(lines.len(), 1);
    assert_eq!(lines[0].source, "previous.log, and 1 more alike");

    let invoicer = fault(&page, "invoicer");
    assert!(invoicer.proofs.iter().any(|proof| proof.excerpt.contains("No enum constant")));
    assert!(invoicer.details.iter().all(|detail| !detail.to_string().contains("No enum constant")));
    assert!(invoicer.gist.to_string().ends_with("HALF_UP → HALF-EVEN"));
}

#[test]
fn the_verdict_quotes_no_finding_and_a_filter_counts_what_it_hides() {
    let engine = depot();
    let (whole, orders) = (page(&engine, ""), page(&engine, "orders"));
    assert!(whole.verdict.starts_with("11 faults are active") && whole.verdict.len() < 50, "{}", whole.verdict);
    assert_eq!((whole.hidden, orders.hidden), (0, engine.analysis.findings.len() - 1));
    assert_eq!(whole.cluster[0].text, "6 nodes ready");
}

#[test]
fn the_strip_has_changes_beginnings_and_rates() {
    let strip = page(&depot(), "billing").strip;
    let titles: Vec<&str> = strip.beginnings.iter().map(|(title, _)| title.as_str()).collect();
    assert_eq!(titles, ["Changes", "Faults began"]);
    assert!(strip.beginnings[1].1[0].label.starts_with("#5 +"));
    let (change, fault) = (&strip.beginnings[0].1[0], &strip.beginnings[1].1[0]);
    assert!(change.text.contains("Revision 2 of Deployment billing/invoicer"), "{}", change.text);
    assert!(change.time <= fault.time && fault.finding.is_some());
    assert!(strip.events.total > 0 && strip.log_errors.total > 0);
}

#[test]
fn a_mark_stands_where_the_fault_that_it_names_began() {
    let page = page(&depot(), "");
    let marks = &page.strip.beginnings[1].1;
    assert!(marks.iter().any(|mark| mark.label.contains('+')));
    for mark in marks {
        assert_eq!(Some(mark.time), page.groups[0].0[mark.finding.unwrap()].since.map(|since| since.at));
    }
}

#[test]
fn a_repeated_warning_is_spread_over_its_span() {
    let mut back_off = event(&pod("saw"), "BackOff", "09:00", "Back-off restarting failed container");
    back_off["count"] = 60.into();
    back_off["lastTimestamp"] = at("09:30").into();
    let rate = page(&cluster(&[back_off, event(&pod("saw"), "Sung", "10:00", "la")]), "").strip.events;
    assert_eq!((rate.title.as_str(), rate.total), ("Warnings", 60));
    assert!(rate.all[10] > 0 && rate.all[10] == rate.all[50] && rate.all[70] == 0, "{:?}", rate.all);
}

#[test]
fn inferred_pods_are_counted_apart_and_empty_screens_are_named() {
    let engine = cluster(&[pod("saw"), event(&pod("gone"), "Sung", "10:00", "la")]);
    let summary = overview::summary(&engine.analysis, &engine.lists);
    assert!(summary.counts.contains(&(List::Pods, 1, 1)));
    assert_eq!(summary.empty_screens, ["cluster", "logs"]);
    assert_eq!(page(&engine, "").namespaces[0].1.iter().map(|(_, count)| count).sum::<usize>(), 1);
}

#[test]
fn each_file_of_a_small_dump_says_what_it_shows() {
    let engine = open(&[("a", listing(&[pod("saw")])), ("b", listing(&[event(&pod("saw"), "Sung", "10:00", "la")]))]);
    let told: Vec<String> = page(&engine, "").files.iter().map(|file| file.sentences[0].to_string()).collect();
    assert_eq!(told, ["1 pod, Running, with 1 ready and 0 restarts", "1 event on 1 object, and no warning"]);
}

#[test]
fn a_chosen_service_keeps_the_lanes_and_events_of_its_pods() {
    let (saw, axe) = (pod("saw"), pod("axe"));
    let events = [event(&saw, "Sawn", "10:00", "la"), event(&axe, "Hewn", "10:00", "la")];
    let engine = cluster(&[&[saw, axe, service("gate", "saw")][..], &events].concat());
    let around = String::from("Service/mill/gate");
    let query = ChartQuery { width: 900, around: around.clone(), ..ChartQuery::default() };
    let lanes = engine.timeline.chart(&engine.analysis, &query, 0, 10).lanes;
    assert_eq!(lanes.iter().map(|lane| lane.name.as_str()).collect::<Vec<_>>(), ["mill", "saw"]);
    let query = ListQuery { list: List::Events, around, ..ListQuery::default() };
    assert_eq!(cells(&engine.lists.table(&engine.analysis, &query, 0, 10), "Reason"), ["Sawn"]);
}

#[test]
fn a_list_of_a_range_shows_no_time_outside_it() {
    let repeated = |reason, first, last: &str| {
        let mut event = event(&pod("saw"), reason, first, "la");
        (event["count"], event["lastTimestamp"]) = (9.into(), at(last).into());
        event
    };
    let engine = cluster(&[repeated("Began", "09:30", "11:00"), repeated("Passed", "09:00", "11:00")]);
    let clock = |clock| time::parse(&at(clock)).unwrap();
    let query = ListQuery { list: List::Events, range: Some((clock("09:20"), clock("09:40"))), ..ListQuery::default() };
    let rows = engine.lists.table(&engine.analysis, &query, 0, 10).rows;
    assert_eq!(rows[0].cells[0].when.map(|when| when.at), Some(clock("09:30")));
    assert_eq!((rows[1].cells[0].when, rows[1].cells[0].text.as_str()), (None, "throughout"));
}

#[test]
fn a_workload_that_still_serves_is_not_red() {
    let lanes = lanes(&depot(), &[]);
    let health = |name| lanes.iter().find(|lane| lane.name == name).unwrap().health;
    assert_eq!((health("invoicer"), health("orders-db")), (Health::Degraded, Health::Broken));
}

#[test]
fn no_two_marks_of_a_lane_overlap() {
    let saw = pod("saw");
    let events: Vec<Json> = (0..60).map(|minute| event(&saw, "Sung", &format!("09:{minute:02}"), "la")).collect();
    let engine = cluster(&events);
    for width in [130, 410, 1000] {
        let chart = engine.timeline.chart(&engine.analysis, &ChartQuery { width, ..ChartQuery::default() }, 0, 10);
        let marks = &chart.lanes[1].marks;
        assert!(marks.len() > 5 && marks.windows(2).all(|pair| (pair[1].at - pair[0].at) * width as f32 > 11.9));
    }
}
