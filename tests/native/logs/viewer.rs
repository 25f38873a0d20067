//! One log in the viewer.

use dumpscope::api::view::{Place, SeekTarget, TextQuery};
use dumpscope::engine::Engine;
use dumpscope::query::filter::text_pattern;
use dumpscope::report::facts::facts;
use dumpscope::screens::text::colours::{self, Content};
use dumpscope::screens::{detail, overview};
use proptest::prelude::*;

use super::at;
use super::screen::{joined, log_path};
use crate::harness::{fixture, json, open};

const LOG: &str = "\
2025-03-04T05:00:01.123456789Z I0304 05:00:01.123456       1 kiln.go:17] warming up
2025-03-04T05:00:02.000000000Z the pot is \x1b[31mcracked\x1b[0m through
2025-03-04T05:00:03.000000000Z I0304 05:00:03.000000       1 kiln.go:18] GET /healthz/ cracked
";

fn first_log(engine: &Engine, pod: &str) -> Place {
    detail::detail(&engine.analysis, &format!("Pod/kiln/{pod}")).unwrap().logs.remove(0)
}

#[test]
fn a_line_starts_with_its_message_unless_its_header_is_wanted() {
    let engine = open(&[(log_path("oven"), LOG)]);
    let query = TextQuery { place: first_log(&engine, "oven"), ..TextQuery::default() };
    let first_row = |query: TextQuery| engine.open_text(&query).ok().unwrap().page(0, 1).rows.remove(0);
    let row = first_row(query.clone());
    assert_eq!((joined(&row.spans), row.time), ("warming up".into(), Some(at("2025-03-04T05:00:01.123Z"))));
    let whole = LOG.lines().next().unwrap();
    assert_eq!(joined(&first_row(TextQuery { whole_lines: true, ..query.clone() }).spans), whole);
    assert_eq!(joined(&first_row(TextQuery { pattern: "kiln.go".into(), ..query.clone() }).spans), whole);

    let marked = first_row(TextQuery { found_by: "up ns:kiln warm -ing".into(), ..query });
    let marked: Vec<_> = marked.spans.iter().filter(|span| span.class == "match").map(|span| &*span.text).collect();
    assert_eq!(marked, ["warm", "up"]);
}

#[test]
fn find_sees_through_colours_and_keeps_its_place_among_the_matches() {
    let engine = open(&[(log_path("oven"), LOG)]);
    let text = |pattern: &str| {
        let query = TextQuery {
            place: first_log(&engine, "oven"),
            pattern: pattern.into(),
            only_matches: true,
            ..TextQuery::default()
        };
        engine.open_text(&query).ok().unwrap()
    };
    assert_eq!(
        ["is cracked through", "31m", "\"/healthz/\""].map(|pattern| text(pattern).page(0, 9).matches),
        [1, 0, 1]
    );
    assert!(text("/healthz/").page(0, 9).hint.contains("regular expression"));
    assert_eq!((text("cracked").page(1, 1).rows[0].row, text("cracked").seek(SeekTarget::Row(2))), (2, Some(1)));
}

#[test]
fn a_pod_opens_on_the_container_that_it_is_named_after_and_empty_logs_are_counted_apart() {
    let containers = ["etcdctl", "etcd", "etcd-metrics"];
    let spec = json!({"containers": containers.map(|name| json!({"name": name}))});
    let pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "etcd-one", "namespace": "kiln"}, "spec": spec});
    let mut files = vec![("pod.json".to_owned(), pod.to_string())];
    for name in containers {
        let folder = format!("namespaces/kiln/pods/etcd-one/{name}/{name}/logs");
        files.extend([
            (format!("{folder}/current.log"), "up\n".into()),
            (format!("{folder}/previous.log"), String::new()),
        ]);
    }
    let engine = open(&files);
    assert_eq!(first_log(&engine, "etcd-one").title, "etcd (current)");
    assert_eq!(overview::summary(&engine.analysis, &engine.lists).logs, 3);
    let facts = format!("{:?}", facts(&engine.analysis.dump));
    assert!(facts.contains("3 container logs") && facts.contains("3 empty logs"), "{facts}");
}

#[test]
fn the_message_of_each_structured_form_comes_first() {
    for (line, shown) in [
        (r#"E0304 05:06:08.000000 8 a.go:2] "Failed" err="no \"clay\"" pod="a/b""#, r#"Failed: no "clay"  pod="a/b""#),
        (
            "time=2025-03-04T05:00:00Z level=info kiln=3 msg=hot pots=9",
            "hot  pots=9  time=2025-03-04T05:00:00Z level=info kiln=3",
        ),
        (r#"{"log":"plain words\n","stream":"stdout","time":"2025-03-04T05:00:00.1Z"}"#, "plain words"),
        ("2025-03-04T05:00:00.123456789Z \tat some.Frame(Frame.java:1)", "\tat some.Frame(Frame.java:1)"),
    ] {
        assert_eq!(joined(&colours::spans(line, &[], Content::Message)), shown);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]
    #[test]
    fn a_match_is_marked_in_any_damaged_line(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..400)) {
        let mut log = fixture("logs/lines.txt").into_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut log) = byte;
        }
        let sought = [text_pattern("k").unwrap()];
        for line in String::from_utf8_lossy(&log).lines().filter(|line| !line.contains('\x1b')) {
            let spans = colours::spans(line, &sought, Content::Message);
            prop_assert_eq!(spans.iter().any(colours::is_match), line.contains(['k', 'K']), "{}", line);
        }
    }
}
