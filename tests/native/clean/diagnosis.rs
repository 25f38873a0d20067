//! The copy gives the same counts and the same diagnosis.

use std::path::{Path, PathBuf};

use dumpscope::source::bytes::Slice;
use dumpscope::source::disk::{self, Found};
use regex::bytes::Regex;

use super::Copy;
use crate::harness::{Files, Json, cases, demo, items, json, open, report, root, sources, text};

/// What a report says, with each name passed through `name`.
fn gist(report: &Json, name: &mut dyn FnMut(&str) -> String) -> Vec<String> {
    let mut lines = vec![json!([report["counts"], report["captured"], items(&report["logs"]).len()]).to_string()];
    for pod in items(&report["pods"]) {
        lines.push(
            json!([name(text(&pod["ref"])), pod["ready"], pod["status"], pod["restarts"], name(text(&pod["node"]))])
                .to_string(),
        );
    }
    for finding in items(&report["findings"]) {
        let verdict = ["rule", "cause", "severity", "state"].map(|key| &finding[key]);
        lines.push(json!([verdict, name(text(&finding["subject"])), items(&finding["affected"]).len()]).to_string());
    }
    lines
}

/// The lines of the gist that only one of the two has.
fn differences(files: &Files) -> Vec<String> {
    let mut copy = Copy::of(files);
    let before = gist(&report(&open(files)), &mut |name| copy.cleaned.text(name));
    let after = gist(&report(&open(&[("clean.tar.gz", &copy.archive)])), &mut str::to_owned);
    let only = |own: &[String], other: &[String], sign: &str| -> Vec<String> {
        own.iter().filter(|line| !other.contains(line)).map(|line| format!("{sign} {line}")).collect()
    };
    [only(&before, &after, "-"), only(&after, &before, "+")].concat()
}

#[test]
fn the_demo_gives_the_same_diagnosis() {
    assert_eq!(differences(&demo()), [""; 0]);
}

#[test]
fn every_rule_case_gives_the_same_diagnosis() {
    let mut wrong = Vec::new();
    let mut count = 0;
    for (path, fixture) in sources(&root().join("tests/fixtures/rules")) {
        for (heading, dump) in cases(&fixture) {
            count += 1;
            let found = differences(&vec![("paste".into(), dump.into())]);
            wrong.extend((!found.is_empty()).then(|| format!("{path}: {heading}\n{}", found.join("\n"))));
        }
    }
    assert!(count > 100 && wrong.is_empty(), "{}", wrong.join("\n"));
}

fn corpus() -> PathBuf {
    std::env::var_os("DUMPSCOPE_CORPUS").expect("DUMPSCOPE_CORPUS names the folder of real dumps").into()
}

fn files_of(paths: &[&str]) -> Files {
    let found = paths.iter().flat_map(|path| disk::find(&corpus().join(path)));
    let file = |found| match found {
        Found::File(input) => {
            let path = Path::new(&input.path).strip_prefix(corpus()).unwrap().display().to_string();
            (path, Slice::whole(input.bytes).to_vec().unwrap())
        }
        _ => panic!("{paths:?} cannot be read"),
    };
    found.map(file).collect()
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn the_labs_and_the_samples_give_the_same_diagnosis() {
    let samples =
        ["pods", "services", "events", "events-table", "describe-pod"].map(|name| format!("samples/{name}.txt"));
    let labs: [&[&str]; 6] = [
        &["lab/depot/yaml", "lab/depot/logs"],
        &["lab/depot/describe", "lab/depot/logs"],
        &["lab/depot/table"],
        &["lab/shop/json"],
        &["lab/shop/describe"],
        &["lab/shop/table"],
    ];
    let mut wrong = Vec::new();
    for paths in labs.into_iter().map(<[&str]>::to_vec).chain(samples.iter().map(|sample| vec![sample.as_str()])) {
        wrong.extend(differences(&files_of(&paths)).into_iter().map(|line| format!("{paths:?} {line}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn a_must_gather_gives_the_same_diagnosis_and_keeps_no_name() {
    let (_, archive) = files_of(&["public/must-gather-aws/must-gather-aws.tar.gz"]).remove(0);
    let dump = vec![("must-gather.tar.gz".to_owned(), archive)];
    let names = Regex::new(
        r"(?-u)ip[-_]10[-_]|\b10\.(0|12[89]|13[01])\.\d+\.\d+|172\.30\.|ec2.internal|rhcloud|5ylibmb|\bi-0[1-9a-f]",
    )
    .unwrap();
    assert!(crate::harness::untar_gz(&dump[0].1).iter().any(|(_, bytes)| names.is_match(bytes)));
    for (path, bytes) in Copy::of(&dump).files {
        assert!(!names.is_match(path.as_bytes()) && !names.is_match(&bytes), "{path}");
    }
    assert_eq!(differences(&dump), [""; 0]);
}
