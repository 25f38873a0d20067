//! `dumpscope logs`.

use crate::harness::{Json, gzip, json, run, tar, text, untar_gz};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: oven-0\n  namespace: kiln\nspec:\n  nodeName: \
                   kiln-1.example.com\n  containers:\n  - name: fan\n";
const FAN: &str = "dump/namespaces/kiln/pods/oven-0/fan/fan/logs";

fn dump() -> Vec<u8> {
    let files = [
        ("dump/namespaces/kiln/core/pods.yaml".into(), POD),
        (format!("{FAN}/current.log"), "I0304 05:06:04.000000 1 a.go:1] \x1b[32mspinning\x1b[0m at 192.0.2.7\n"),
        (
            format!("{FAN}/previous.log"),
            "E0304 05:06:01.000000 1 a.go:2] jammed 1\n\tdetail\nE0304 05:06:03.000000 1 a.go:2] jammed 2",
        ),
        (format!("{FAN}/rotated/0.log.20250304-050000"), "2025-03-04T05:06:00.000000000Z stdout F WARN rotated\n"),
        ("dump/namespaces/shop/pods/till-0/till/till/logs/current.log".into(), "2025-03-04 05:06:06 DEBUG counting\n"),
        (
            "dump/host_service_logs/masters/kubelet_service.log".into(),
            "Mar 04 05:06:05 kiln-1 kubelet[8]: \"Started\" pod=\"kiln/oven-0\"\nMar 04 05:06:02 kiln-2 kubelet[8]: idle\n",
        ),
        ("dump/nodes/kiln-2/dmesg".into(), "[    1.000000] booted\n"),
        ("dump/timestamp".into(), "2025-03-04 05:07:00 +0000 UTC\n"),
    ];
    gzip(&tar(&files))
}

fn objects(flags: &str, input: &[u8]) -> Vec<Json> {
    let (status, out, errors) = run(&format!("logs --format json {flags}-"), input);
    assert_eq!(status, 0, "{errors}");
    out.lines().map(|line| line.parse().unwrap()).collect()
}

/// The last word of each line that is printed.
fn last_words(flags: &str) -> String {
    let lines = objects(flags, &dump());
    lines.iter().filter_map(|line| text(&line["text"]).split_whitespace().last()).collect::<Vec<_>>().join(" ")
}

#[test]
fn logs_and_journals_are_merged_by_time() {
    assert_eq!(last_words(""), r#"rotated 1 detail idle 2 192.0.2.7 pod="kiln/oven-0" counting booted"#);
    let lines = objects("", &dump());
    let expected = json!({
        "time": "2025-03-04T05:06:01.000Z", "level": "error", "pod": "Pod/kiln/oven-0", "container": "fan",
        "previous": true, "node": "kiln-1.example.com", "file": format!("-/{FAN}/previous.log"), "line": 2,
        "text": "\tdetail", "pattern": "jammed <*>",
    });
    assert_eq!(lines[2], expected);
    let owner = |line: &Json| json!([line["pod"], line["container"], line["node"]]);
    assert_eq!(owner(&lines[0]), json!(["Pod/kiln/oven-0", "fan", "kiln-1.example.com"]));
    assert_eq!(owner(&lines[6]), json!(["Pod/kiln/oven-0", null, "kiln-1.example.com"]));
    assert_eq!((owner(&lines[8]), &lines[8]["time"]), (json!([null, null, "kiln-2"]), &Json::Null));
}

#[test]
fn a_folder_gives_what_its_archive_gives() {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in untar_gz(&dump()) {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let root = folder.path().display().to_string();
    let from_folder = run(&format!("logs --format json {root}"), b"").1.replace(&root, "-");
    assert!(from_folder.contains("kiln-1.example.com"));
    assert_eq!(from_folder, run("logs --format json -", &dump()).1);
}

#[test]
fn each_flag_keeps_its_lines() {
    for (flags, expected) in [
        ("-n shop ", "counting"),
        ("--pod oven-0 --since 2025-03-04T05:06:04Z ", r#"192.0.2.7 pod="kiln/oven-0""#),
        ("--container till ", "counting"),
        ("--node kiln-2 ", "idle booted"),
        ("--previous --level error ", "1 detail 2"),
        ("--level warning ", "rotated 1 detail 2"),
        ("--since 58s --until 2025-03-04T06:06:03+01:00 ", "idle 2"),
        (r"--grep spinning\sat|^WARN ", "rotated 192.0.2.7"),
        ("--pod nobody ", ""),
    ] {
        assert_eq!(last_words(flags), expected, "{flags}");
    }
}

#[test]
fn patterns_count_records_and_name_their_sources() {
    let expected = json!({
        "pattern": "jammed <*>", "level": "error", "count": 2, "first": "2025-03-04T05:06:01.000Z",
        "last": "2025-03-04T05:06:03.000Z", "sources": ["Pod/kiln/oven-0"],
    });
    assert_eq!(objects("--patterns ", &dump())[0], expected);
    let users = ["ada", "grace", "edsger", "barbara"].map(|user| format!("WARN user {user} has no quota\n")).concat();
    assert_eq!(objects("--patterns ", users.as_bytes())[0]["count"], 4);
    assert_eq!(objects("", users.as_bytes())[3]["pattern"], "user <*> has no quota");
}

#[test]
fn text_has_a_time_a_level_and_a_source_before_each_line() {
    let (_, out, _) = run("logs --until 2025-03-04T05:06:02Z --grep rotated|idle -", &dump());
    let expected = "2025-03-04T05:06:00.000Z warning kiln/oven-0/fan  WARN rotated\n\
                    2025-03-04T05:06:02.000Z -       kiln-2  kubelet[8]: idle\n";
    assert_eq!(out, expected);
}

#[test]
fn redaction_reaches_every_field() {
    for flags in ["--format json", "--format text", "--patterns --format json"] {
        let has_names = |flags: &str| {
            let out = run(&format!("logs {flags} -"), &dump()).1;
            assert!(out.contains("jammed"), "{out}");
            ["kiln-1", "kiln-2", "192.0.2.7"].iter().any(|name| out.contains(name))
        };
        assert_eq!((has_names(flags), has_names(&format!("{flags} --redact"))), (true, false), "{flags}");
    }
}

#[test]
fn any_text_by_itself_is_a_log_and_loses_no_line() {
    let huge = "x".repeat(200_000);
    let log = [b"just words\n\xff\xfe\x9b and \x07\n", huge.as_bytes(), b"\n\nthe end"].concat();
    for input in [gzip(&log), log] {
        let lines = objects("", &input);
        assert_eq!((lines.len(), text(&lines[2]["text"]).len(), &lines[4]["line"]), (5, huge.len(), &json!(5)));
        let (_, out, errors) = run("logs -", &input);
        assert!(!out.contains('\x07') && errors.is_empty(), "{errors}");
    }
    let with_zeros = b"2025-03-04 05:06:07 INFO a\n\0\0\0\0\x01\x02\n2025-03-04 05:06:08 INFO b\n";
    assert_eq!(objects("", with_zeros).len(), 3);
}

#[test]
fn a_year_that_nothing_tells_is_assumed_aloud() {
    let (_, out, errors) = run("logs --since 2019-03-04 -", b"I0304 05:06:04.000000 1 a.go:1] spinning\n");
    assert!(out.starts_with("2019-03-04T05:06:04.000Z") && errors.contains("nothing tells the year"), "{out}{errors}");
}

#[test]
fn what_is_no_log_says_so() {
    let secret = b"apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\ndata:\n  key: aHVudGVyMg==\n";
    assert_eq!(run("logs -", secret), (0, String::new(), "dumpscope: the dump holds no logs\n".into()));
    let (status, out, errors) = run("logs -", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01");
    assert!(status == 2 && out.is_empty() && errors.contains("nothing could be read"), "{errors}");
    for flag in ["--since yesterday", "--level loud", "--grep ("] {
        let (status, _, errors) = run(&format!("logs {flag} Cargo.toml"), b"");
        assert!(status == 2 && errors.contains("invalid value"), "{errors}");
    }
}
