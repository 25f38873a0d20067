//! `dumpscope clean`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{assert_no_leak, site};
use crate::harness::{run, untar_gz};

/// With the planted cluster in `dump/`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("dump")).unwrap();
    fs::write(folder.path().join("dump/site.yaml"), site()).unwrap();
    fs::write(folder.path().join("dump/core"), [0, 1, 2, 3]).unwrap();
    folder
}

/// `@` in the arguments is the folder.
fn clean(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    run(&format!("clean {}", arguments.replace('@', &folder.path().display().to_string())), b"")
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn it_writes_the_copy_and_tells_the_counts_and_what_was_left_out() {
    let folder = folder();
    let (status, out, errors) = clean(&folder, "--output @/clean.tar.gz --word etcd @/dump/");
    assert_eq!((status, &*errors), (0, ""));
    let squeezed = crate::harness::collapse(&out);
    for part in
        ["The clean copy has 1 file.", "Node names 1 ", "Your own words 1 1", "Left out dump/core: It is binary"]
    {
        assert!(squeezed.contains(part), "{part} in {out}");
    }
    assert_eq!(names_in(folder.path()), ["clean.tar.gz", "dump"]);
    let files = untar_gz(&fs::read(folder.path().join("clean.tar.gz")).unwrap());
    assert_eq!(files.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["dump/site.yaml"]);
    assert_no_leak(&files[0].1);
    assert_eq!(fs::read_to_string(folder.path().join("dump/site.yaml")).unwrap(), site());
}

#[test]
fn the_mapping_is_written_apart_when_asked_and_for_its_owner_alone() {
    let folder = folder();
    assert_eq!(clean(&folder, "--output @/clean.tar.gz --map @/map.json @/dump").0, 0);
    assert!(fs::read_to_string(folder.path().join("map.json")).unwrap().contains("markednode-7"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.path().join("map.json")).unwrap()) & 0o077, 0);
}

#[test]
fn standard_input_is_cleaned() {
    let folder = folder();
    let output = folder.path().join("clean.tar.gz");
    assert_eq!(run(&format!("clean --output {} -", output.display()), site().as_bytes()).0, 0);
    assert_eq!(untar_gz(&fs::read(output).unwrap())[0].0, "standard-input");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_to_or_into_an_input() {
    let folder = folder();
    std::os::unix::fs::symlink(folder.path().join("dump"), folder.path().join("door")).unwrap();
    std::os::unix::fs::symlink(folder.path().join("dump/site.yaml"), folder.path().join("alias")).unwrap();
    for (arguments, complaint) in [
        ("--output @/dump/site.yaml @/dump/site.yaml", "never changed"),
        ("--output @/dump/clean.tar.gz @/dump", "never changed"),
        ("--output @/door/../dump/clean.tar.gz @/door", "never changed"),
        ("--output @/alias @/dump", "never changed"),
        ("--output @/clean.tar.gz --map @/door/map.json @/dump", "never changed"),
        ("--output @/clean.tar.gz --map @/./clean.tar.gz @/dump", "must stay apart"),
        ("--output @/clean.zip @/dump", "End it in .tar.gz"),
        ("--output @/dump @/dump/site.yaml", "no plain file"),
        ("--output @/missing/clean.tar.gz @/dump", "cannot be used"),
        ("--output @/clean.tar.gz @/missing", "nothing could be read"),
        ("--output @/clean.tar.gz @/dump/core", "nothing could be read"),
    ] {
        let (status, _, errors) = clean(&folder, arguments);
        assert!(status == 2 && errors.contains(complaint), "{arguments}: {status} {errors}");
    }
    assert_eq!(names_in(folder.path()), ["alias", "door", "dump"]);
    assert_eq!(names_in(&folder.path().join("dump")), ["core", "site.yaml"]);
    assert_eq!(fs::read_to_string(folder.path().join("dump/site.yaml")).unwrap(), site());
}

/// The process is killed once it has written a part of the copy, which `/proc` tells.
#[cfg(target_os = "linux")]
#[test]
fn a_killed_run_leaves_no_file_and_an_earlier_copy_as_it_was() {
    let folder = folder();
    let log: String = (0..10_000_u64).map(|line| format!("{} {}\n", line * 7919, " ".repeat(99))).collect();
    for number in 0..40 {
        fs::write(folder.path().join(format!("dump/{number}.log")), &log).unwrap();
    }
    let output = folder.path().join("clean.tar.gz");
    fs::write(&output, "earlier").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dumpscope"));
    command.args(["clean", "--output"]).arg(&output).arg(folder.path().join("dump")).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    while fs::read_to_string(format!("/proc/{}/io", child.id())).unwrap().contains("wchar: 0\n") {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(names_in(folder.path()), ["clean.tar.gz", "dump"]);
    assert_eq!(fs::read_to_string(output).unwrap(), "earlier");
}
