//! The data of the Logs screen, of the search of logs and of the Journal tabs.

use std::rc::Rc;

use dumpscope::api::questions::GetLogRows;
use dumpscope::api::view::{ChartQuery, Level, LogQuery, LogRow, LogSurvey, Scope, Span, Tone};
use dumpscope::engine::Engine;
use dumpscope::model::time::{self, MINUTE, SECOND};
use dumpscope::screens::detail;
use dumpscope::screens::logs::Subject;
use dumpscope::source::bytes::{Input, Memory};

use super::at;
use crate::harness::{gzip, json, open, open_paths, tar};
use crate::sources::failures::{FullStore, load};

const START: &str = "2025-03-04T05:00:00Z";

const OVEN: &str = "\
2025-03-04T05:00:01Z INFO leader kiln-1 has lost its lease
2025-03-04T05:00:03Z ERROR glaze 17 ran
2025-03-04T05:00:05Z ERROR glaze 18 ran
2025-03-04T05:02:00Z INFO GET /healthz/live \x1b[31mcold\x1b[0m start
";
const WHEEL: &str = r#"{"ts":"2025-03-04T05:00:02Z","level":"warn","msg":"wobbling","error":"off centre","code":500}
{"ts":"2025-03-04T05:00:04Z","level":"info","msg":"leader elected, healthz ok"}
"#;
const JOURNAL: &str = "\
Mar 04 05:00:06 kiln-1 kubelet[8]: E0304 05:00:06.000000 8 a.go:1] \"Probe failed\" pod=\"kiln/oven-0\"
Mar 04 05:00:07 kiln-1 kubelet[8]: I0304 05:00:07.000000 8 a.go:1] \"Started\" pod=\"kiln/oven-01\"
Mar 04 05:00:08 kiln-2 kubelet[8]: I0304 05:00:08.000000 8 a.go:2] swept up
";

pub fn log_path(pod: &str) -> String {
    format!("gather/namespaces/kiln/pods/{pod}/app/app/logs/current.log")
}

fn kiln() -> Engine {
    let pod = |name: &str, node: &str, owner: &str| {
        let owners = json!([{"apiVersion": "apps/v1", "kind": "StatefulSet", "name": owner, "controller": true}]);
        let metadata = json!({"name": name, "namespace": "kiln", "labels": {"app": owner}, "ownerReferences": owners});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": node, "containers": [{"name": "app"}]}})
    };
    let event = json!({
        "apiVersion": "v1", "kind": "Event", "metadata": {"name": "crack", "namespace": "kiln"},
        "involvedObject": {"kind": "Pod", "namespace": "kiln", "name": "oven-0"},
        "type": "Warning", "reason": "Cracked", "message": "a pot broke", "lastTimestamp": "2025-03-04T05:00:03Z"
    });
    let items = [pod("oven-0", "kiln-1.example", "oven"), pod("wheel-0", "kiln-2.example", "wheel"), event];
    let files = [
        ("gather/objects.json".to_owned(), json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()),
        (log_path("oven-0"), OVEN.into()),
        (log_path("wheel-0"), WHEEL.into()),
        ("gather/host_service_logs/masters/kubelet_service.log".into(), JOURNAL.into()),
        ("gather/nodes/kiln-1.example/dmesg".into(), "[    9.354622] flue blocked\n".into()),
        ("gather/nodes/kiln-1.example/lspci".into(), "00:01.0 bridge: flue controller\n".into()),
        ("gather/event-filter.html".into(), "<p>filler</p>\n".repeat(500) + "<p>flue</p>\n"),
    ];
    open(&[("case.tar.gz", gzip(&tar(&files)))])
}

fn filtered(filter: &str) -> LogQuery {
    LogQuery { scope: Scope { namespace: String::new(), filter: filter.into() }, ..LogQuery::default() }
}

fn subject<'a>(engine: &'a Engine, query: &LogQuery) -> Subject<'a> {
    Subject { analysis: &engine.analysis, stream: engine.stream_for(query) }
}

fn survey(engine: &Engine, query: &LogQuery) -> LogSurvey {
    loop {
        let survey = engine.logs.survey(subject(engine, query), query, 10).unwrap();
        if survey.is_complete {
            return survey;
        }
    }
}

fn rows(engine: &Engine, query: &LogQuery, offset: usize, limit: usize) -> Vec<LogRow> {
    let request = GetLogRows { query: query.clone(), bytes_read: None, offset, limit, wraps: false };
    engine.logs.rows(subject(engine, query), &request).unwrap().rows
}

pub fn joined(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

fn texts(engine: &Engine, query: &LogQuery) -> Vec<String> {
    rows(engine, query, 0, 100).iter().map(|row| joined(&row.spans)).collect()
}

/// The second of each row that has a time.
fn seconds(engine: &Engine, query: &LogQuery) -> Vec<i64> {
    rows(engine, query, 0, 100).iter().filter_map(|row| Some((row.time? - at(START)) / SECOND)).collect()
}

#[test]
fn rows_are_in_the_order_of_time_with_their_messages_first() {
    let (engine, query) = (kiln(), LogQuery { events: true, ..LogQuery::default() });
    assert_eq!(
        texts(&engine, &query),
        [
            "leader kiln-1 has lost its lease",
            r#"wobbling: off centre  "code":500  "ts":"2025-03-04T05:00:02Z","level":"warn""#,
            "glaze 17 ran",
            "Cracked: a pot broke",
            r#"leader elected, healthz ok  "ts":"2025-03-04T05:00:04Z","level":"info""#,
            "glaze 18 ran",
            r#"kubelet Probe failed  pod="kiln/oven-0""#,
            r#"kubelet Started  pod="kiln/oven-01""#,
            "kubelet swept up",
            "GET /healthz/live cold start",
            "[    9.354622] flue blocked",
        ]
    );
    assert_eq!(survey(&engine, &query).count, "10 lines and 1 event");
}

#[test]
fn the_filter_speaks_the_language_of_the_lists() {
    let engine = kiln();
    let cases: [(&str, &[i64]); 20] = [
        ("lost leader", &[1]),
        ("\"lost leader\"", &[]),
        ("leader -lease", &[4]),
        ("/glaze 1[89]/", &[5]),
        ("/^2025.*glaze 17/", &[3]),
        ("\"cold start\"", &[120]),
        ("\"code\":500", &[2]),
        ("\"/healthz/\"", &[120]),
        ("/healthz/", &[4, 120]),
        ("pod:oven -glaze", &[1, 6, 7, 120]),
        ("pod:\"oven-0\" is:journal", &[6]),
        ("workload:wheel", &[2, 4]),
        ("-workload:oven -is:journal", &[2, 4]),
        ("label:app=wheel", &[2, 4]),
        ("node:kiln-2.*", &[2, 4, 8]),
        ("ns:kiln -container:app", &[6, 7]),
        ("level:error", &[3, 5, 6]),
        ("since:2025-03-04T05:00:05 until:2025-03-04T05:00:06", &[5, 6]),
        ("file:kubelet_service swept", &[8]),
        ("is:previous", &[]),
    ];
    for (filter, expected) in cases {
        assert_eq!(seconds(&engine, &filtered(filter)), expected, "{filter}");
    }
    for (filter, hint) in [
        ("/healthz/", "is a regular expression"),
        ("status:500", "No pod matches `status:500`"),
        ("level:loud", "The levels are"),
        ("since:then", "is not a time"),
        ("/(/", "not valid"),
    ] {
        assert!(survey(&engine, &filtered(filter)).hint.contains(hint), "{filter}");
    }
}

#[test]
fn a_search_reaches_text_that_is_no_log() {
    let (engine, query) = (kiln(), LogQuery { other_texts: true, ..filtered("flue") });
    let sources: Vec<String> = rows(&engine, &query, 0, 9).into_iter().map(|row| row.source).collect();
    assert_eq!(sources, ["event-filter.html", "kiln-1.example", "lspci"]);
    assert_eq!(survey(&engine, &filtered("flue")).count, "1 line");
}

#[test]
fn errors_lead_the_patterns_and_one_is_chosen_or_hidden_without_changing_the_list() {
    let engine = kiln();
    let all = survey(&engine, &LogQuery::default());
    let glaze = &all.patterns[0];
    assert_eq!((&*glaze.text, glaze.count, &*glaze.sources), ("glaze <*> ran", 2, "oven"));
    assert_eq!((glaze.span, glaze.trend.iter().sum::<u32>()), (Some((at(START) + 3000, at(START) + 5000)), 2));
    assert_eq!(
        all.patterns[..4].iter().map(|own| own.tone).collect::<Vec<_>>(),
        [Tone::Error, Tone::Error, Tone::Warning, Tone::Plain]
    );
    assert_eq!(
        [&all.histogram.errors, &all.histogram.warnings, &all.histogram.all].map(|bins| bins.iter().sum::<u32>()),
        [3, 4, 9]
    );

    let chosen = LogQuery { pattern: glaze.text.clone(), events: true, ..LogQuery::default() };
    assert_eq!((seconds(&engine, &chosen), survey(&engine, &chosen).patterns), (vec![3, 5], all.patterns.clone()));
    let hidden = LogQuery { hidden: vec![glaze.text.clone()], level: Some(Level::Warning), ..LogQuery::default() };
    assert_eq!((seconds(&engine, &hidden), survey(&engine, &hidden).patterns.len()), (vec![2, 6], 2));
    // A wider list may have made a mask of a word that this one keeps.
    assert_eq!(
        seconds(&engine, &LogQuery { pattern: "leader <*> has lost its <*>".into(), ..LogQuery::default() }),
        [1]
    );
}

#[test]
fn a_range_says_what_it_leaves_out_and_what_is_shown_is_saved() {
    let engine = kiln();
    let query = LogQuery { range: Some((at(START) + 3000, at(START) + 4000)), events: true, ..filtered("-elected") };
    assert_eq!(survey(&engine, &query).caveat, "The range leaves out 1 log without times.");
    let saved = Memory::default();
    engine.logs.write(subject(&engine, &query), &query, &saved).unwrap();
    let saved = String::from_utf8(saved.0.take()).unwrap();
    let [line, event] = saved.lines().collect::<Vec<_>>()[..] else { panic!("{saved}") };
    assert!(line.starts_with("2025-03-04T05:00:03.000Z error   kiln/oven-0/app  ") && line.ends_with("glaze 17 ran"));
    assert_eq!(event, "2025-03-04T05:00:03.000Z event   Pod/kiln/oven-0  Warning Cracked: a pot broke");
}

#[test]
fn a_pod_and_a_node_have_their_own_lines_of_the_journals() {
    let engine = kiln();
    let journal = |key: &str| detail::detail(&engine.analysis, key).unwrap().journal;
    assert_eq!(seconds(&engine, &filtered(&journal("Pod/kiln/oven-0"))), [6]);
    assert_eq!(texts(&engine, &filtered(&journal("Node//kiln-2.example"))), ["kubelet swept up"]);
    assert_eq!(texts(&engine, &filtered(&journal("Node//kiln-1.example"))).len(), 3);
    assert_eq!(journal("Pod/kiln/wheel-0"), "");
}

#[test]
fn a_lane_of_the_timeline_has_the_errors_of_its_logs() {
    let engine = kiln();
    let query = ChartQuery { width: 700, range: Some((at(START), at(START) + 2 * MINUTE)), ..ChartQuery::default() };
    let lanes = engine.timeline.chart(&engine.analysis, &query, 0, 20).lanes;
    let with_errors: Vec<_> =
        lanes.iter().flat_map(|lane| lane.errors.iter().map(|rate| (&*lane.name, &*rate.text, rate.to))).collect();
    assert_eq!(with_errors, [("oven-0", "2 errors logged in 60s", 0.5)]);
}

/// Logs of many stretches: one in order, one that jumps about, and one without times.
fn long_logs(lines: i64) -> Vec<u8> {
    let timed = |step: i64| -> String {
        let line = |number| format!("{} INFO pot {number}\n", time::format(at(START) + number * step % lines * SECOND));
        (0..lines).map(line).collect()
    };
    let untimed = (0..lines).map(|number| format!("plain words about the pot numbered {number}\n")).collect();
    gzip(&tar(&[(log_path("a"), timed(1)), (log_path("b"), timed(7)), (log_path("c"), untimed)]))
}

#[test]
fn any_row_is_found_by_its_number() {
    let (engine, query) = (open(&[("case", long_logs(2000))]), filtered("-/0$/"));
    let whole = rows(&engine, &query, 0, 9999);
    assert_eq!((whole.len(), joined(&whole[5399].spans)), (5400, "plain words about the pot numbered 1999".into()));
    assert!(whole[..3600].is_sorted_by_key(|row| row.time));
    for offset in [5390, 0, 3595, 1234, 4500] {
        let engine = open(&[("case", long_logs(2000))]);
        assert_eq!(rows(&engine, &query, offset, 10), whole[offset..offset + 10], "{offset}");
    }
}

#[test]
fn logs_that_found_no_room_are_told_of_and_streamed_again() {
    let archive = Rc::new(Memory(long_logs(900).into()));
    let mut full = load(&Input { path: "case".into(), bytes: archive.clone() }, Rc::new(FullStore));
    let (left_out, streamed) = (filtered("/pot 89/"), LogQuery { packed: true, ..filtered("/pot 89/") });
    assert!(survey(&full, &left_out).packed.starts_with("The browser's storage is full, so this leaves out 3 logs"));
    assert_eq!((survey(&full, &streamed).count, survey(&full, &streamed).packed), ("22 lines".into(), String::new()));
    assert_eq!(rows(&full, &streamed, 0, 30), rows(&open(&[("case", long_logs(900))]), &left_out, 0, 30));

    let places = ["a", "b"].map(|pod| detail::detail(&full.analysis, &format!("Pod/kiln/{pod}")).unwrap().logs[0].text);
    for place in places {
        full.hold(place.file, &|_| ()).unwrap();
    }
    assert!(full.bytes(places[0]).is_err(), "only one is held");
    assert!(full.bytes(places[1]).ok().unwrap().to_vec().unwrap().ends_with(b"INFO pot 899\n"));

    // An archive that has since been changed is not taken for one without such lines.
    archive.0.borrow_mut()[2000..].fill(0);
    let query = LogQuery { packed: true, ..filtered("pot") };
    let error = full.logs.survey(subject(&full, &query), &query, 0).unwrap_err().to_string();
    assert!(error.contains("current.log cannot be read again"), "{error}");
    assert!(full.hold(places[1].file, &|_| ()).is_err());
}

#[test]
fn a_huge_line_and_binary_bytes_are_one_row_each_and_a_late_match_is_shown() {
    let huge = format!("{} needle {}\n", "a".repeat(3 << 20), "b".repeat(5000));
    let log = [b"first\n", huge.as_bytes(), b"\x00\xff\xfe needle \x07\n", b"last needle"].concat();
    let engine = open(&[(log_path("a"), log)]);
    let found = rows(&engine, &filtered("needle"), 0, 9);
    assert_eq!(
        found.iter().map(|row| &*row.full_source).collect::<Vec<_>>(),
        [2, 3, 4].map(|line| format!("kiln/a/app, line {line}"))
    );
    let shown = joined(&found[0].spans);
    assert!(shown.starts_with("… aaaaaaaaaaaaaaaaa needle b") && shown.ends_with("b … 2.9 KiB more"), "{shown}");
    assert!(!joined(&found[1].spans).contains(char::is_control));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_first_error_pattern_of_a_real_must_gather() {
    let corpus = std::env::var("DUMPSCOPE_CORPUS").unwrap();
    let engine = open_paths(&[format!("{corpus}/public/must-gather-aws/must-gather-aws.tar.gz")]);
    let first = survey(&engine, &LogQuery::default()).patterns.remove(0);
    assert!(first.text.contains("Skipping invalid IP") && first.sources.starts_with("sdn"), "{first:?}");
    assert_eq!(first.count, 2288);
    assert_eq!(survey(&engine, &LogQuery { pattern: first.text, ..LogQuery::default() }).count, "2,288 lines");
}
