//! Lists, filters, the timeline, the map and the text viewer, on the demo.

use dumpscope::api::axis::Axis;
use dumpscope::api::view::{ChartQuery, List, ListQuery, MapQuery, Place, Scope, SeekTarget, Table, TextQuery, Tone};
use dumpscope::engine::Engine;
use dumpscope::kinds;
use dumpscope::model::health::Health;
use dumpscope::model::origin::Origin;
use dumpscope::screens::{detail, jump, map};

use crate::harness::*;

fn scope(filter: &str) -> Scope {
    Scope { filter: filter.into(), ..Scope::default() }
}

fn table(engine: &Engine, query: ListQuery) -> Table {
    engine.lists.table(&engine.analysis, &query, 0, 1000)
}

#[test]
fn the_filter_language() {
    let engine = open(&demo());
    let filtered = |list, filter| table(&engine, ListQuery { list, scope: scope(filter), ..ListQuery::default() });
    let cases = [
        (List::Pods, "CART", 2),
        (List::Pods, "cart -4xjqq", 1),
        (List::Pods, "/^(cart|search)-/", 4),
        (List::Pods, "ns:kube-* node:worker-3", 1),
        (List::Pods, "ns:store", 0),
        (List::Pods, "status:crashloop ns:storefront -name:cart", 2),
        (List::Pods, "app=cart", 2),
        (List::Pods, "app in (cart, search),pod-template-hash", 4),
        (List::Pods, "ns:monitoring app!=grafana !pod-template-hash", 3),
        (List::Events, "\"key GATEWAY_URL\"", 1),
        (List::Events, "reason:unhealthy kind:pod", 3),
        (List::Events, "type:warning status:recovered", 4),
        (List::Resources, "kind:pvc", 4),
        (List::Search, "backup.example.com/snapshot", 1),
        (List::Search, "fieldsV1", 0),
    ];
    cases.into_iter().for_each(|(list, filter, count)| {
        assert_eq!((filtered(list, filter).matching, filtered(list, filter).hint), (count, String::new()), "{filter}")
    });
    for (filter, hint) in [
        ("/(/", "not valid"),
        ("\"open", "not closed"),
        ("staus:x", "`status:`"),
        ("ns:", "needs a value"),
        ("a=b=c", "not a label selector"),
    ] {
        assert!(filtered(List::Pods, filter).hint.contains(hint), "{filter}");
    }
}

#[test]
fn lists_put_trouble_first_and_sort_and_group() {
    let engine = open(&demo());
    let pods = |sort: &str, group: &str| {
        table(&engine, ListQuery { sort: sort.into(), group: group.into(), ..ListQuery::default() })
    };
    assert_eq!(pods("", "").rows[0].cells[3].health, Some(Health::Broken));
    assert!(pods("Name", "").rows.is_sorted_by_key(|row| row.cells[0].text.clone()));
    assert!(pods("-Restarts", "").rows.is_sorted_by_key(|row| -row.cells[4].text.parse::<i32>().unwrap_or(0)));
    assert_eq!(pods("", "node").rows.iter().filter(|row| row.key.is_empty()).count(), 5);
    let evicted = pods("", "").rows.into_iter().find(|row| row.cells[3].text == "Evicted").unwrap();
    assert_eq!(evicted.cells[3].health, Some(Health::Recovered));
    let nodes = table(&engine, ListQuery { list: List::Nodes, sort: "Name".into(), ..ListQuery::default() });
    assert_eq!(super::cluster::cells(&nodes, "CPU requests")[0], "0.05 of 1.92 (3%)");
}

#[test]
fn objects_are_found_by_name_uid_address_and_image() {
    let engine = open(&demo());
    for text in [
        "storefront/cart-79dbdddffd-4x",
        "770673c6-bc27",
        engine
            .analysis
            .dump
            .find_named(kinds::POD, "storefront", "cart-79dbdddffd-4xjqq")
            .unwrap()
            .at("status.podIP")
            .text(),
    ] {
        assert_eq!(jump::suggestions(&engine.analysis, text)[0].object.text, "cart-79dbdddffd-4xjqq", "{text}");
    }
    assert_eq!(
        jump::suggestions(&engine.analysis, "reviews:1.6.O")[0].object.link.as_deref(),
        Some("Deployment/storefront/reviews")
    );
}

#[test]
fn a_pod_lists_its_secondary_networks() {
    let status = r#"[{"name":"ovn","interface":"eth0","ips":["10.0.0.1"],"default":true},{"name":"a/storage","interface":"net1","ips":["192.0.2.1"]}]"#;
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "p", "annotations": { "k8s.v1.cni.cncf.io/network-status": status } } });
    let detail = detail::detail(&open(&[("x", pod.to_string())]).analysis, "Pod//p").unwrap();
    let networks = detail.sections.iter().find(|section| section.title == "Networks").unwrap();
    assert_eq!(
        networks.rows[1].iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>(),
        ["a/storage", "net1", "192.0.2.1", "secondary"]
    );
}

#[test]
fn the_timeline_nests_lanes_and_paints_only_lasting_trouble_red() {
    let engine = open(&demo());
    let chart = |filter, by_node| {
        engine.timeline.chart(
            &engine.analysis,
            &ChartQuery { scope: scope(filter), by_node, width: 1000, ..ChartQuery::default() },
            0,
            100,
        )
    };
    let lanes = chart("name:cart", false).lanes;
    assert_eq!(
        lanes.iter().map(|lane| (lane.kind.as_str(), lane.depth)).collect::<Vec<_>>(),
        [("Namespace", 0), ("Deployment", 1), ("Pod", 2), ("Pod", 2)]
    );
    let (last, earlier) = lanes[2].bars.split_last().unwrap();
    assert_eq!((last.state.as_str(), last.health), ("back-off", Health::Broken));
    assert_eq!(earlier.iter().find(|bar| bar.state == "back-off").unwrap().health, Health::Broken);
    assert!(lanes[2].marks.iter().any(|mark| mark.repeated && mark.count == 180));
    assert_eq!(chart("name:cart", true).lanes[0].kind, "Node");
    let recovered = chart("log-shipper", false).lanes;
    let bars: Vec<_> = recovered.iter().flat_map(|lane| &lane.bars).map(|bar| bar.health).collect();
    let marks: Vec<_> = recovered.iter().flat_map(|lane| &lane.marks).map(|mark| mark.health).collect();
    assert!(bars.contains(&Health::Healthy) && marks.contains(&Health::Recovered), "{bars:?} {marks:?}");
    assert!(bars.iter().chain(&marks).all(|health| !health.is_bad()), "{bars:?} {marks:?}");
}

#[test]
fn a_lanes_marks_follow_the_pixels_and_uncertain_times_are_marked() {
    let rows: String =
        (0..5000).map(|index| format!("{}m Normal Pulled pod/p image {index}\n", 10 + index % 160)).collect();
    let engine = open(&[("x", format!("LAST SEEN TYPE REASON OBJECT MESSAGE\n{rows}"))]);
    let chart = engine.timeline.chart(&engine.analysis, &ChartQuery { width: 140, ..ChartQuery::default() }, 0, 10);
    assert!((8..=12).contains(&chart.lanes[1].marks.len()) && chart.lanes[1].marks.iter().all(|mark| mark.uncertain));
    assert_eq!(chart.histogram.iter().map(|bin| bin.normal).sum::<u32>(), 5000);
}

#[test]
fn a_long_gap_breaks_the_axis() {
    let (hour, year) = (3_600_000, 31_536_000_000);
    let axis =
        Axis::new(vec![(year, year + hour), (2 * year, 2 * year + hour), (year + hour, year + 2 * hour), (-hour, 0)]);
    assert_eq!(axis.stretches.len(), 3);
    let (place, time_at) = (axis.placer(axis.whole()), axis.timer(axis.whole()));
    assert!(place(2 * year) - place(year + 2 * hour) < 0.1);
    assert_eq!(time_at(place(year + 1234)), year + 1234);
}

#[test]
fn the_map_folds_replicas_and_draws_broken_links_broken() {
    let engine = open(&demo());
    let map = map::map(&engine.analysis, &MapQuery { scope: scope("ns:storefront"), ..MapQuery::default() });
    let broken: Vec<_> = map
        .edges
        .iter()
        .filter(|edge| edge.broken)
        .map(|edge| (map.boxes[edge.from].name.as_str(), map.boxes[edge.to].name.as_str()))
        .collect();
    assert!(
        broken.contains(&("promo", "promo-frontend")) && broken.contains(&("wishlist", "no pod matches")),
        "{broken:?}"
    );
    assert!(map.boxes.iter().any(|item| item.kind == "4 pods"));
    let around = map::map(
        &engine.analysis,
        &MapQuery { centre: "ConfigMap/payments/refunds-config".into(), ..MapQuery::default() },
    );
    assert_eq!(
        around.boxes.iter().map(|item| item.kind.as_str()).collect::<Vec<_>>(),
        ["Deployment", "1 pod", "Node", "ConfigMap"]
    );
}

#[test]
fn a_log_can_be_paged_filtered_and_sought() {
    let line = |number: usize| {
        format!(
            "2026-01-01T10:{:02}:{:02}Z {} \x1b[32mstep\x1b[0m {number}\x07\n",
            number / 60,
            number % 60,
            if number == 700 { "ERROR" } else { "INFO" }
        )
    };
    let engine = open(&[("app.log", (0..1000).map(line).collect::<String>())]);
    let place = Place { text: Origin { file: 0, start: 0, end: u64::MAX }, is_log: true, ..Place::default() };
    let view = |pattern: &str, only_matches| {
        engine
            .open_text(&TextQuery {
                place: place.clone(),
                pattern: pattern.into(),
                only_matches,
                whole_lines: true,
                ..TextQuery::default()
            })
            .ok()
            .unwrap()
    };
    let row = &view("", false).page(700, 1).rows[0];
    assert_eq!((row.number, row.tone), (701, Tone::Error));
    let spans: Vec<_> = row.spans.iter().map(|span| (span.class.as_str(), span.text.as_str())).collect();
    assert_eq!(spans, [("stamp", "2026-01-01T10:11:40Z"), ("", " ERROR "), ("green", "step"), ("", " 700\u{fffd}")]);
    let at = dumpscope::model::time::parse("2026-01-01T10:05:00Z").unwrap();
    assert_eq!(
        [SeekTarget::FirstError, SeekTarget::Time(at)].map(|target| view("", false).seek(target)),
        [Some(700), Some(300)]
    );
    let targets = [SeekTarget::NextMatch(101), SeekTarget::PreviousMatch(100), SeekTarget::NextMatch(901)];
    assert_eq!(targets.map(|target| view(r"/ \d00/", false).seek(target)), [Some(200), Some(900), Some(100)]);
    assert_eq!(view(r"/ \d00/", true).page(7, 10).rows.iter().map(|row| row.number).collect::<Vec<_>>(), [801, 901]);
}

#[test]
fn the_rehearsal_reads_and_diagnoses_both_forms() {
    let mut rehearsal = dumpscope::engine::rehearsal::Rehearsal::new(20);
    let reports = [(); 4].map(|()| report(&rehearsal.round()));
    assert!(items(&reports[1]["logs"]).len() > 20, "the second round reads an archive with logs");
    for (report, format) in [(&reports[0], "yaml"), (&reports[2], "json"), (&reports[3], "yaml")] {
        assert_eq!((text(&report["files"][0]["format"]), text(&report["files"][0]["status"])), (format, "read"));
        assert_eq!((&report["counts"]["Pod"], &report["counts"]["Event"]), (&json!(20), &json!(66)));
        assert!(!items(&report["findings"]).is_empty());
    }
}
