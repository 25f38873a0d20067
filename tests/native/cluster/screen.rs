use dumpscope::api::view::{Bar, ChartQuery, ClusterPart};
use dumpscope::model::health::Health;
use dumpscope::model::time;
use dumpscope::screens::cluster::page;

use super::*;

pub fn part(engine: &Engine, title: &str) -> ClusterPart {
    let parts = page(&engine.analysis, &[]).parts;
    parts.into_iter().find(|part| part.table.title == title).unwrap_or_else(|| panic!("no {title}"))
}

pub fn rows(engine: &Engine, title: &str) -> Vec<String> {
    let rows = part(engine, title).table.rows;
    rows.iter().map(|row| row.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("|")).collect()
}

fn titles(engine: &Engine) -> Vec<String> {
    page(&engine.analysis, &[]).parts.into_iter().map(|part| part.table.title).collect()
}

#[test]
fn a_part_shows_only_where_it_applies() {
    let engine = gather(&[]);
    assert_eq!(
        titles(&engine).join(", "),
        "Cluster, Capacity, Version history, Operators, Alerts, etcd, Slow applies in etcd, Elections in etcd, \
         Machine config pools, Certificate requests"
    );
    assert_eq!(rows(&engine, "Capacity"), ["master|1|1|4|1 (25%)|0 (0%)|16 GiB|0 B (0%)|4 GiB (25%)"]);
    assert_eq!(rows(&engine, "etcd")[0], "m1|healthy|leader|2 KiB|1 KiB (50%)");
    assert_eq!(rows(&engine, "Elections in etcd"), ["8|m1|", "7|m2|"]);

    let alarmed = gather(&[(ALARMS, r#"{"alarms":[{"memberID":1,"alarm":1}]}"#)]);
    assert_eq!(titles(&alarmed)[..2], ["Cluster", "etcd"]);

    let plain = open(&[(
        "x",
        "NAME STATUS ROLES AGE VERSION\nn1 Ready control-plane 5d v1.31.0\nn2 Ready <none> 5d v1.27.0\n",
    )]);
    assert_eq!(titles(&plain), ["Cluster", "Capacity"]);
    assert!(rows(&plain, "Cluster")[2].ends_with("skew from the API server: v1.27.0"));
}

#[test]
fn an_operators_history_is_the_same_here_and_on_the_timeline() {
    let engine = gather(&[]);
    let told = |bars: &[Bar]| -> Vec<(String, String, Health)> {
        bars.iter().map(|bar| (time::format(bar.start.at)[11..16].into(), bar.state.clone(), bar.health)).collect()
    };
    let expected = [
        ("09:10".into(), "available".into(), Health::Healthy),
        ("10:00".into(), "degraded".into(), Health::Recovered),
        ("10:20".into(), "available".into(), Health::Healthy),
    ];
    assert_eq!(told(&part(&engine, "Operators").bars[0]), expected);
    let range = ["09", "11"].map(|hour| time::parse(&format!("2026-03-01T{hour}:00:00Z")).unwrap()).into();
    let chart = engine.timeline.chart(
        &engine.analysis,
        &ChartQuery { width: 900, range: Some(range), ..ChartQuery::default() },
        0,
        50,
    );
    let lane = chart.lanes.iter().find(|lane| lane.kind == "ClusterOperator").unwrap();
    assert_eq!(told(&lane.bars)[1..], expected[1..]);
}

#[test]
fn an_installed_operator_is_one_row() {
    let text = fixture("cluster/chains.txt");
    let (_, body) = cases(&text).into_iter().find(|(heading, _)| heading.contains("InstallPlan")).unwrap();
    assert_eq!(
        rows(&open(&[("x", body)]), "Installed operators"),
        ["mesh.v2|a|catalog|UpgradePending|Failed|Pending|risk of data loss updating \"meshes.example.com\""]
    );
}

#[test]
fn a_long_part_says_that_it_has_more() {
    let alert = |number: u8| json!({ "labels": { "alertname": format!("A{number}") } });
    let engine = open(&[("x", (0..50).map(alert).collect::<Json>().to_string())]);
    let short = part(&engine, "Alerts");
    assert_eq!((short.table.rows.len(), short.toggle.as_str()), (40, "Show all 50"));
    assert_eq!(page(&engine.analysis, &["Alerts".into()]).parts[0].table.rows.len(), 50);
}
