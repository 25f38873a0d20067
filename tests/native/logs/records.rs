//! Which lines make one record, and what its innermost cause is.

use dumpscope::logs::level::Level;

use super::records;
use crate::harness::{cases, fixture};

const PREFIXES: [&str; 4] = [
    "",
    "2025-03-04T05:06:07.000000000Z ",
    "2025-03-04T05:06:07.000000000Z stderr F ",
    "Mar 04 05:06:07 kiln-1 oven[7]: ",
];

fn line_counts(text: &str) -> Vec<u64> {
    records(text).iter().map(|record| record.lines).collect()
}

#[test]
fn a_trace_is_one_record_with_its_innermost_cause_under_any_prefix() {
    let traces = fixture("logs/traces.txt");
    for (heading, trace) in cases(&traces) {
        for prefix in PREFIXES {
            // An earlier write, which the trace is no part of.
            let before = format!("{}INFO before\n", prefix.replace(":07", ":00"));
            let lines = trace.lines().chain(["INFO after"]).map(|line| format!("{prefix}{line}\n"));
            let log = before + &lines.collect::<String>();
            assert_eq!(line_counts(&log), [1, trace.lines().count() as u64, 1], "{log}");
            let record = &records(&log)[1];
            assert_eq!(format!("{} {}", record.level.map_or("-", Level::name), record.innermost()), heading);
            let place = record.innermost_at();
            let line = log[place.offset as usize..].lines().next().unwrap();
            assert!(line.contains(&*record.innermost()), "{line}");
            assert_eq!(log.lines().nth(place.line as usize - 1), Some(line));
        }
    }
}

#[test]
fn the_cause_at_the_end_of_a_long_chain_is_known() {
    let link = |depth| format!("Caused by: a.WrapException: level {depth}\n{}", "\tat a.B.c(B.java:1)\n".repeat(60));
    let log = format!("a.OuterException: no\n{}", (0..100).map(link).collect::<String>());
    let [record] = &records(&log)[..] else { panic!("more than one record") };
    assert_eq!((&*record.cause.text(), record.end), ("a.WrapException: level 99", log.len() as u64));
}

#[test]
fn plain_lines_after_an_error_are_no_errors() {
    let log = "2025-03-04 05:06:07 ERROR no clay\nheating up\nValueError: x\nstill heating\n";
    let levels: Vec<_> = records(log).iter().map(|record| record.level).collect();
    assert_eq!(levels, [Some(Level::Error), None, Some(Level::Error), None]);
}

#[test]
fn the_parts_of_a_line_that_the_runtime_cut_are_one_record() {
    let log = "2025-03-04T05:06:07.000000000Z stdout P ERROR the ov\n\
               2025-03-04T05:06:07.000000001Z stdout F en is cold\n\
               2025-03-04T05:06:07.900000000Z stdout F next\n";
    assert_eq!(line_counts(log), [2, 1]);
    assert_eq!(records(log)[0].message.text(), "the oven is cold");
    let json = r#"2025-03-04T05:06:07.000000000Z stdout P {"msg":"no clay","body":"aa
2025-03-04T05:06:07.000000001Z stdout F aa","level":"error"}"#;
    assert_eq!((records(json)[0].level, &*records(json)[0].message.text()), (Some(Level::Error), "no clay"));
}

#[test]
fn indented_text_of_another_program_or_a_later_time_stands_alone() {
    let journal = "Mar 04 05:06:07 kiln-1 oven[7]: ERROR cold\nMar 04 05:06:07 kiln-1 fan[8]:   speed: 3\n";
    assert_eq!(line_counts(journal), [1, 1]);
    let later = "2025-03-04T05:06:07.000000000Z ERROR cold\n2025-03-04T05:09:07.000000000Z   speed: 3\n";
    assert_eq!(line_counts(later), [1, 1]);
}

#[test]
fn an_error_is_found_wherever_its_logger_puts_it() {
    for log in [
        r#"{"level":50,"err":{"type":"Error","message":"no clay"},"msg":"failed"}"#,
        r#"{"level":50,"err":{"statusCode":403,"body":{"kind":"Status","message":"no clay"}},"msg":"failed"}"#,
        r#"{"level":"error","reason":"no clay","msg":"failed"}"#,
        r#"{"level":"error","reason":"Forbidden","msg":"failed","error":"no clay"}"#,
        "E0304 05:06:08.000000 8 a.go:2] \"failed\" err=<\n\tno clay\n\tat all\n >\n",
    ] {
        assert_eq!(records(log)[0].innermost(), "no clay", "{log}");
    }
}
