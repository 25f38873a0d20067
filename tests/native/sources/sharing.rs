//! A load that a helper shares gives what one reader gives alone, whatever becomes of the helper.

use std::rc::Rc;

use dumpscope::engine::{Engine, Help, helper};
use dumpscope::model::origin::Origin;
use dumpscope::source::bytes::{Input, Memory, Store};

use super::failures::FullStore;
use super::pod;
use crate::harness::*;

const PODS: usize = 6;

/// It packs badly, so that an archive of a few is large enough to be shared.
fn log(pod: usize) -> String {
    let line = |number: usize| {
        let id = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(pod as u32);
        let level = if number.is_multiple_of(50) { "ERROR" } else { "INFO" };
        format!("2026-03-01T09:{:02}:00Z {level} request {id:x} of mill-{pod}\n", number / 25)
    };
    (0..1500).map(line).collect()
}

fn must_gather() -> Files {
    let mut files = Files::new();
    for number in 0..PODS {
        let folder = format!("namespaces/mill/pods/mill-{number}");
        files.push((format!("{folder}/mill-{number}.yaml"), pod(&format!("mill-{number}"), &["app"]).into()));
        let (name, bytes) = match number {
            0 => ("current.log.gz", gzip(log(number).as_bytes())),
            1 => ("current.log", log(number).encode_utf16().flat_map(u16::to_le_bytes).collect()),
            _ => ("current.log", log(number).into()),
        };
        files.push((format!("{folder}/app/app/logs/{name}"), bytes));
        files.push((format!("{folder}/app/app/logs/previous.log"), "too short to share\n".into()));
    }
    files
}

fn inputs(files: &Files) -> Vec<Input> {
    files.iter().map(|(path, bytes)| Input::from_memory(path, bytes.clone())).collect()
}

fn help_with(files: &Files, store: Rc<dyn Store>) -> Help {
    Help { logs: helper::read_share(&inputs(files), &store, &|_| ()), texts: store }
}

fn open_shared(files: &Files, help: Option<Help>) -> Engine {
    let mut engine = Engine::new(Rc::new(Memory::default()));
    engine.expect_help();
    for input in inputs(files) {
        engine.add(&input, &[], &|_| ());
    }
    engine.take_help(help, &|_| ());
    engine.analyse();
    engine
}

fn assert_as_alone(files: &Files, help: Option<Help>) {
    let (shared, alone) = (open_shared(files, help), open(files));
    assert_eq!(report(&shared), report(&alone));
    let text = |engine: &Engine, origin: Origin| engine.bytes(origin).unwrap().to_vec().unwrap();
    for (file, own) in shared.analysis.dump.files.iter().zip(&alone.analysis.dump.files) {
        for (log, own) in file.logs.iter().zip(&own.logs) {
            assert_eq!((&log.digest, log.lines, &log.tail), (&own.digest, own.lines, &own.tail), "{}", file.path);
            assert_eq!(text(&shared, log.origin), text(&alone, own.origin), "{}", file.path);
        }
    }
}

fn packed() -> Files {
    vec![("case.tar.gz".into(), gzip(&tar(&must_gather())))]
}

#[test]
fn a_helper_takes_the_long_logs_of_any_packing_and_changes_nothing() {
    let files = must_gather();
    for given in [packed(), vec![("case.tar".into(), tar(&files))], vec![("case.zip".into(), zip(&files))], files] {
        let help = help_with(&given, Rc::new(Memory::default()));
        // By itself, the one compressed log is too small an input to be opened twice.
        assert!(help.logs.len() >= PODS - 1, "{}: {}", given[0].0, help.logs.len());
        assert_as_alone(&given, Some(help));
    }
}

#[test]
fn the_helpers_logs_are_taken_and_not_read_again() {
    let help = help_with(&packed(), Rc::new(Memory::default()));
    let engine = open_shared(&packed(), Some(Help { texts: Rc::new(Memory::default()), ..help }));
    let logs = engine.analysis.dump.files.iter().flat_map(|file| &file.logs);
    let in_the_emptied_store = logs.filter(|log| engine.bytes(log.origin).unwrap().to_vec().is_err());
    assert_eq!(in_the_emptied_store.count(), PODS);
}

#[test]
fn a_helper_that_died_found_no_room_or_read_other_files_changes_nothing() {
    assert_as_alone(&packed(), None);
    assert_as_alone(&must_gather(), None);
    assert_as_alone(&packed(), Some(help_with(&packed(), Rc::new(FullStore))));
    let mut others = must_gather();
    others.rotate_left(3);
    let other_archive = vec![("case.tar.gz".into(), gzip(&tar(&others)))];
    assert_as_alone(&packed(), Some(help_with(&other_archive, Rc::new(Memory::default()))));
}

#[test]
fn damage_inside_a_helpers_log_is_told_as_without_one() {
    for whole in [gzip(&tar(&must_gather())), tar(&must_gather()), zip(&must_gather())] {
        for tenths in [5, 7, 9] {
            let cut = vec![("case".to_owned(), whole[..whole.len() * tenths / 10].to_vec())];
            assert!(column(&report(&open(&cut))["files"], "status").contains(&"partial"));
            assert_as_alone(&cut, Some(help_with(&cut, Rc::new(Memory::default()))));
        }
    }
}
