//! Past a limit, a file gets a refusal that names it, and the rest loads. The command line runs under caps on its
//! memory and its CPU time, which are far above what it needs: they tell a hang or a blow-up, not the speed.
#![cfg(unix)]

use std::process::Command;

use crate::harness::*;

/// Reads a file beside a good one, and gives the notes on it.
fn capped(bytes: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    // macOS has no cap on address space.
    let script = r#"ulimit -v 1500000 2>/dev/null; ulimit -t 600; exec "$0" report --format json "$1" "$2""#;
    let mut command = Command::new("sh");
    command
        .args(["-c", script, env!("CARGO_BIN_EXE_dumpscope")])
        .arg(file.path())
        .arg(root().join("tests/fixtures/forms/configmaps.kyaml"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{:?}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    let report: Json = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(items(&report["files"]).last().unwrap()["status"], "read");
    notes(&report)
}

fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let notes = capped(bytes);
    assert!(notes.contains(words), "{}", &notes[..notes.len().min(600)]);
}

const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: x\n";

#[test]
fn nesting_depth() {
    let block: String = (0..3000).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for text in [
        format!("{HEAD}{block}"),
        format!("{HEAD}data: {}\n", "[".repeat(1_000_000)),
        format!("{HEAD}data: {}\n", "[\"]\",".repeat(1_000_000)),
        format!("{{\"metadata\":{}", "[".repeat(1_000_000)),
    ] {
        assert_refused(text, "nested deeper than the limit of 100");
    }
}

#[test]
fn alias_expansion() {
    let laughs: String = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(",")))
        .collect();
    assert_refused(format!("{HEAD}a0: &a0 lol\n{laughs}"), "aliases expand past the limit");
    assert_refused(
        format!("{HEAD}a0: &a0 {}\nb: [{}]\n", "x".repeat(1 << 20), vec!["*a0"; 5000].join(",")),
        "aliases expand past the limit",
    );
}

#[test]
fn the_size_of_one_object() {
    let huge = "x".repeat(70 << 20);
    assert_refused(
        format!("apiVersion: v1\nitems:\n- metadata:\n    name: {huge}\nkind: List\n"),
        "larger than the limit of 32 MiB",
    );
    assert_refused(format!("{{\"items\":[{{\"metadata\":\"{huge}\"}}]}}"), "larger than the limit of 32 MiB");
}

#[test]
fn one_endless_line() {
    assert_refused("word ".repeat(4 << 20), "No kubectl output was found in 8 MiB");
}

#[test]
fn archive_depth() {
    assert_refused(
        (0..20).fold(HEAD.as_bytes().to_vec(), |inner, _| gzip(&inner)),
        "nested deeper than the limit of 8",
    );
}

#[test]
fn file_count() {
    let member = tar(&[("pods/a_b_1/c/0.log", "")]);
    let thousand = gzip(&member[..512].repeat(1000));
    assert_refused(
        thousand.repeat(dumpscope::model::limits::ARCHIVE_FILES / 1000 + 1),
        "more than the limit of 200,000 files",
    );
}

#[test]
fn compression_ratio() {
    assert_refused(bzip2(&vec![b'\n'; 32 << 20]).repeat(1000), "more than the limit of 2,000 times its size");
}

#[test]
fn a_tar_header() {
    assert_refused(gzip(&tar(&[("n".repeat(4 << 20), "")])), "a header is longer than the limit of 1 MiB");
}

#[test]
fn work_on_collapsed_text() {
    let ambiguous: String = (0..20_000).map(|index| format!("k{}: k{}: | - v ", index % 7, index % 5)).collect();
    assert_refused(
        format!("apiVersion: example.com/v1 kind: Widget metadata: name: w spec: {ambiguous}"),
        "too many readings for the limit on work",
    );
}

#[test]
fn one_key() {
    let key = "k".repeat(40_000);
    let json = format!(r#"{{"apiVersion":"v1","kind":"ConfigMap","metadata":{{"name":"x"}},"data":{{"{key}":"v"}}}}"#);
    for text in [json, format!("{HEAD}data:\n  ? {key}\n  : v\n")] {
        assert_refused(text, "longer than the limit of 32,767 bytes");
    }
}

const TABLE: &str = "NAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          5m\n\n";

#[test]
fn the_size_of_text() {
    let padding = format!("{}\n", " ".repeat(1 << 20)).repeat(401);
    assert_refused(format!("{TABLE}{padding}"), "up to the limit of 400 MiB");
}

#[test]
fn the_lines_of_text() {
    assert_refused(format!("{TABLE}{}", "\n".repeat(100 << 20)), "up to the limit of 10,000,000 lines");
}

#[test]
fn a_dictionary() {
    // Both headers ask for 1 GiB. In xz, the block's header follows the stream's 12 bytes, and ends in its checksum.
    let mut packed = xz(HEAD.as_bytes());
    let end = 12 + usize::from(packed[12]) * 4;
    let size = 12 + packed[12..end].windows(2).position(|filter| filter == [0x21, 1]).unwrap() + 2;
    packed[size] = 36;
    let mut checksum = flate2::Crc::new();
    checksum.update(&packed[12..end]);
    packed[end..end + 4].copy_from_slice(&checksum.sum().to_le_bytes());
    for bytes in [packed, vec![0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 1, 0, 0]] {
        assert_refused(bytes, "its dictionary is larger than the limit of 256 MiB");
    }
}

#[test]
fn notes_on_one_file() {
    let broken = "- a: [\n".repeat(1000);
    assert_refused(format!("apiVersion: v1\nitems:\n{broken}kind: List\n"), "There were 800 more notes");
}
