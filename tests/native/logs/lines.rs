//! The time, level and message of single lines, and the pods that they name.

use dumpscope::logs::digest::Digest;
use dumpscope::logs::level::Level;
use dumpscope::logs::mention;
use dumpscope::model::time::{self, Time};

use super::{at, records};
use crate::harness::fixture;

fn times(text: &str, capture: Option<&str>) -> Vec<Option<Time>> {
    let calendar = Digest::of(text.as_bytes()).calendar(capture.map(at));
    records(text).iter().map(|record| calendar.time(record.stamp?)).collect()
}

#[test]
fn each_format_gives_its_time_level_and_message() {
    let cases = fixture("logs/lines.txt");
    let mut wrong = Vec::new();
    for case in cases.trim_end().split("\n\n").skip(1) {
        let (line, expected) = case.split_once('\n').unwrap();
        let (date, expected) = expected.split_once(' ').unwrap();
        let record = &records(line)[0];
        let found = format!("{} {}", record.level.map_or("-", Level::name), record.message.text());
        let found_time = times(line, Some("2025-03-10T00:00:00Z"))[0];
        if (found_time, &*found) != (time::parse(date), expected) {
            wrong.push(format!("{line}\n  {:?} {found}", found_time.map(time::format)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn colour_codes_are_not_text() {
    let record = &records("\x1b[2m2025-03-04T05:06:07Z\x1b[0m \x1b[1;31mERROR\x1b[0m the \x1b]0;title\x07oven\r\n")[0];
    assert_eq!((record.level, &*record.message.text()), (Some(Level::Error), "the oven"));
}

#[test]
fn a_year_turns_inside_a_log() {
    let log = "I1231 23:59:59.000000 1 a.go:1] old\nI0301 00:00:01.000000 1 a.go:1] new\n";
    let expected = [Some(at("2022-12-31T23:59:59Z")), Some(at("2023-03-01T00:00:01Z"))];
    assert_eq!(times(log, Some("2023-11-20T00:00:00Z")), expected);
    assert_eq!(times(log, None), [None, None]);
}

#[test]
fn a_log_lends_its_own_year_and_zone() {
    let mixed = "2019-06-01T12:00:00+02:00 INFO starting\nI0601 12:00:05.000000 1 a.go:1] started\n";
    assert_eq!(times(mixed, None)[1], Some(at("2019-06-01T10:00:05Z")));
    let journal = "-- Logs begin at Mon 2018-01-01 00:00:00 UTC, end at Sat 2019-06-01 13:00:00 UTC. --\n\
                   Jun 01 12:00:05 kiln-1 systemd[1]: Started.\n";
    assert_eq!(times(journal, None), [None, Some(at("2019-06-01T12:00:05Z"))]);
}

#[test]
fn every_day_has_the_time_that_chrono_gives_it() {
    for day in 0..366 * 130 {
        let expected = at("1980-01-01T01:02:03Z") + day * time::DAY;
        assert_eq!(times(&format!("{} INFO day", time::format(expected)), None), [Some(expected)]);
    }
}

#[test]
fn a_journal_line_tells_the_pod_that_it_names() {
    let named = |line: &str| mention::pod(line.as_bytes()).map(|found| format!("{}/{}", found.namespace, found.pod));
    for line in [
        r#""Probe failed" podUID="1" pod="kiln/oven-0""#,
        r#""SyncLoop ADD" source="api" pods=["kiln/oven-0"]"#,
        r#"Error syncing pod "oven-0_kiln(3f2a)", skipping"#,
        r#"level=info msg="Created container 0a1b: kiln/oven-0/fan" id=1"#,
        r#"msg="RunPodSandbox for &PodSandboxMetadata{Name:oven-0,Uid:3f2a,Namespace:kiln,Attempt:0,}""#,
    ] {
        assert_eq!(named(line).as_deref(), Some("kiln/oven-0"), "{line}");
    }
    for line in ["Cleaned up /var/lib/kubelet/pods/3f2a/volumes", r#"pod "oven-0" is gone"#, "container: a/b"] {
        assert_eq!(named(line), None, "{line}");
    }
}
