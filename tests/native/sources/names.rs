//! What a path tells is the same however the dump was packed, and wherever it lies.

use dumpscope::engine::Engine;

use super::pod;
use crate::harness::*;

fn bundle(folder: &str) -> Vec<(String, String)> {
    let files = [
        ("timestamp", "2026-03-01 09:30:00 +0000 UTC m=+1\n".to_owned()),
        ("image/namespaces/mill/core/pods.yaml", pod("saw-0", &["saw"])),
        ("image/namespaces/mill/pods/saw-0/saw/saw/logs/current.log", "cutting\n".to_owned()),
        ("image/api_priority_and_fairness/queues", "none\n".to_owned()),
        ("image/extra/notes.txt", "a note\n".to_owned()),
    ];
    files.into_iter().map(|(path, text)| (format!("{folder}{path}"), text)).collect()
}

fn names(engine: &Engine) -> Vec<&str> {
    let files = engine.analysis.dump.files.iter().filter(|file| !file.is_archive());
    let mut names: Vec<&str> = files.map(|file| file.name.as_str()).collect();
    names.sort();
    names
}

#[test]
fn names_and_logs_do_not_depend_on_packing_order_or_parent_folders() {
    let mut expected: Vec<String> = bundle("").into_iter().map(|(path, _)| path).collect();
    expected.sort();
    let backwards: Vec<_> = bundle("gather/").into_iter().rev().collect();
    let engines = [
        open(&bundle("")),
        open(&bundle("/home/me/logs/support-bundle-2020-01-01T00_00_00/gather/")),
        open(&[("upload.tar.gz", gzip(&tar(&bundle("gather/"))))]),
        open(&[("case.zip", zip(&[("inner.tar.xz", xz(&tar(&backwards)))]))]),
    ];
    for engine in &engines {
        let report = report(engine);
        assert_eq!(names(engine), expected);
        assert_eq!(column(&report["logs"], "pod"), ["Pod/mill/saw-0"]);
        assert_eq!(report["facts"]["captured"], "2026-03-01 09:30:00 UTC");
    }
}

#[test]
fn loose_files_keep_only_the_folders_that_tell_them_apart() {
    let files = |folder: &str| ["a.txt", "old/a.txt", "old/b.txt"].map(|path| (format!("{folder}{path}"), "text"));
    for engine in [open(&files("/tmp/case/")), open(&[("case.tgz", gzip(&tar(&files("case/"))))])] {
        assert_eq!(names(&engine), ["a.txt", "b.txt", "old/a.txt"]);
    }
    assert_eq!(names(&open(&[("a.txt", "one"), ("a.txt", "other")])), ["a.txt", "a.txt (2)"]);
}

#[test]
fn parent_folders_invent_no_pod() {
    let log = "2026-03-01T09:00:00Z INFO up\n";
    let report = report(&open(&[("home/me/logs.txt", log), ("logs/case-7/node-a/agent.log", log)]));
    assert_eq!((column(&report["logs"], "pod"), items(&report["pods"]).len()), (vec!["", ""], 0));
}

#[test]
fn an_inner_bundle_has_its_own_root_and_time() {
    let inner = gzip(&tar(&[("config/pod/mill/saw-0.json", pod("saw-0", &["saw"]))]));
    let engine = open(&[("insights-2026-03-01-090000/old/insights-2026-03-01-070000.tar.gz", inner)]);
    let collected = engine.analysis.dump.files.iter().find_map(|file| file.collected.as_ref()).unwrap();
    assert_eq!(collected.root, "insights-2026-03-01-090000/old/insights-2026-03-01-070000.tar.gz/");
    assert_eq!(collected.captured.map(dumpscope::model::time::format).unwrap(), "2026-03-01T07:00:00Z");
}
