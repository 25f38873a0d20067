//! Each format, saved again in each way that people save text, gives the clean file's result.

use crate::harness::*;

const SAMPLES: [&str; 7] = [
    "pods.yaml",
    "pods.json",
    "configmaps.kyaml",
    "describe-pods.txt",
    "describe-kinds.txt",
    "pods-table.txt",
    "events-table.txt",
];

fn check(save: impl Fn(&str) -> Vec<u8>) {
    check_on(&SAMPLES, save);
}

fn check_on(samples: &[&str], save: impl Fn(&str) -> Vec<u8>) {
    for name in samples {
        let clean = fixture(&format!("forms/{name}"));
        let (expected, saved) = (read(&clean), read(save(&clean)));
        assert_eq!(expected["files"][0]["status"], "read", "{name}");
        assert!(matches!(text(&saved["files"][0]["status"]), "read" | "rebuilt"), "{name}: {}", saved["files"]);
        assert_eq!(substance(&saved), substance(&expected), "{name}");
    }
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> Vec<u8> {
    text.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect::<String>().into()
}

#[test]
fn utf8_with_a_mark() {
    check(|text| format!("\u{feff}{text}").into());
}

#[test]
fn utf16_either_way_with_or_without_a_mark() {
    for mark in ["\u{feff}", ""] {
        check(|text| {
            format!("{mark}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
        });
        check(|text| format!("{mark}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
}

#[test]
fn stray_invalid_bytes() {
    check(|text| [b"caf\xe9 \xff\n", text.as_bytes()].concat());
    for name in ["pods.yaml", "pods.json"] {
        let damaged: Vec<u8> = fixture(&format!("forms/{name}"))
            .replace("termination-log", "termination\x01log")
            .bytes()
            .map(|byte| if byte == 1 { 0xff } else { byte })
            .collect();
        assert_eq!(read(damaged)["counts"]["Pod"], 3, "{name}");
    }
}

#[test]
fn other_line_endings() {
    check(|text| text.replace('\n', "\r\n").into());
    check(|text| text.replace('\n', "\r").into());
}

#[test]
fn tabs() {
    check(|text| {
        each_line(text, |_, line| line.strip_prefix("        ").map_or(line.into(), |rest| format!("\t{rest}")))
    });
    let gaps = regex::Regex::new(r"(\S) {2,}").unwrap();
    check_on(&["pods-table.txt", "events-table.txt", "describe-pods.txt"], |text| {
        gaps.replace_all(text, "$1\t").as_bytes().into()
    });
}

#[test]
fn no_break_spaces() {
    check(|text| text.replace(' ', "\u{a0}").into());
    check(|text| text.replace("  ", "\u{a0} ").into());
}

#[test]
fn colour_codes() {
    check(|text| each_line(text, |_, line| format!("\x1b[1;36m{}\x1b[0m", line.replacen(':', "\x1b[0m:", 1))));
}

#[test]
fn a_title_or_warning_above() {
    check(|text| format!("Output from the staging cluster\n\n{text}").into());
    check(|text| format!("Warning: v1 Endpoints is deprecated in v1.33+\n{text}").into());
}

#[test]
fn blank_lines() {
    check(|text| format!("\n\n{text}\n\n").into());
    check_on(&["pods.yaml", "pods.json", "describe-pods.txt", "pods-table.txt", "events-table.txt"], |text| {
        text.replace('\n', "\n\n").into()
    });
}

#[test]
fn no_final_newline() {
    check(|text| text.trim_end().into());
}

#[test]
fn lines_padded_with_spaces() {
    check_on(&["pods.yaml", "pods.json", "describe-pods.txt", "pods-table.txt", "events-table.txt"], |text| {
        each_line(text, |_, line| format!("{line:300}"))
    });
}

#[test]
fn lines_wrapped_at_the_terminal() {
    let wrap = |_, line: &str| line.as_bytes().chunks(100).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n");
    check_on(&["describe-pods.txt", "pods-table.txt", "events-table.txt"], |text| each_line(text, wrap));
}

#[test]
fn markdown() {
    check(|text| format!("It fails like this:\n\n```console\n{text}```\n\nAny idea?\n").into());
    check(|text| each_line(text, |_, line| format!("> {line}")));
    check(|text| each_line(text, |_, line| format!("    {line}")));
    check(|text| each_line(text, |_, line| format!("`{line}`")));
}

#[test]
fn a_prefix_on_every_line() {
    check(|text| each_line(text, |index, line| format!("2026-12-25T11:58:{:02}.{index:07}Z {line}", index % 60)));
    check(|text| {
        each_line(text, |index, line| format!("    logger.go:42: 11:58:{:02} | smoke/1-install | {line}", index % 60))
    });
}

#[test]
fn inside_ansible_output() {
    check(|text| format!("ok: [bastion] => {}\n", json!({ "changed": false, "stdout": text })).into());
    check(|text| {
        format!("ok: [bastion] => {:#}\n", json!({ "result.stdout_lines": text.lines().collect::<Vec<_>>() })).into()
    });
    check(|text| {
        format!("ok: [bastion] => {}\n", json!({ "stdout": text, "stdout_lines": text.lines().collect::<Vec<_>>() }))
            .into()
    });
    check(|text| format!("stdout:\n{text}\nstderr:\n").into());
}

#[test]
fn all_white_space_collapsed() {
    check_on(&["pods.yaml", "pods.json", "describe-pods.txt", "pods-table.txt", "events-table.txt"], |text| {
        collapse(text).into()
    });
    check_on(&["pods.yaml", "describe-pods.txt", "pods-table.txt"], |text| {
        format!("Here is what I get: {}", collapse(text)).into()
    });
}

#[test]
fn tiny_reads_change_nothing() {
    struct Trickle(Vec<u8>);
    impl dumpscope::source::bytes::Bytes for Trickle {
        fn length(&self) -> u64 {
            self.0.len() as u64
        }
        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(self.0.get(offset as usize).map_or(0, |byte| {
                buffer[0] = *byte;
                1
            }))
        }
    }
    for name in SAMPLES {
        let text = fixture(&format!("forms/{name}"));
        let mut engine = open(&Files::new());
        engine.add(
            &dumpscope::source::bytes::Input {
                path: "x".into(),
                bytes: std::rc::Rc::new(Trickle(text.clone().into())),
            },
            &[],
            &|_| (),
        );
        engine.analyse();
        assert_eq!(report(&engine), read(text), "{name}");
    }
}

#[test]
fn a_misspelt_kind_gets_a_note_and_a_custom_one_does_not() {
    let object = |api_version: &str, kind: &str| {
        notes(&read(format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: a\n")))
    };
    for kind in ["POD", "Pod.", "pods"] {
        assert!(object("v1", kind).contains("Is `Pod` meant?"), "{kind}");
    }
    assert_eq!([object("serving.knative.dev/v1", "Service"), object("v1", "Pod")], ["[]", "[]"]);
}

#[test]
fn unusual_but_valid_values_are_read_as_they_are() {
    let data = |text: &str| exported(&open(&[("x", text)]))[0]["data"].take();
    let yaml = |body: &str| {
        data(&format!("kind: ConfigMap\nmetadata:\n  name: c # note\n  labels: &a {{x: z}}\ndata:\n  {body}\n"))
    };
    assert_eq!(yaml(&format!("a: \"{}\"", "\\e[0m".repeat(1001)))["a"], "\x1b[0m".repeat(1001));
    assert_eq!(yaml("a: |\n    password: ***HIDDEN***")["a"], "password: ***HIDDEN***\n");
    assert_eq!(yaml("<<: [*a]"), json!({ "x": "z" }));
    let halves = data(r#"{"kind":"ConfigMap","metadata":{"name":"c"},"data":{"a":"\ud83d\ude00 \\ud83d \ud83d"}}"#);
    assert_eq!(halves["a"], "😀 \\ud83d \u{fffd}");
}
