//! A failure on our side is never blamed on the dump.

use std::io;
use std::rc::Rc;

use dumpscope::engine::Engine;
use dumpscope::read::file::{Blame, Status};
use dumpscope::source::bytes::{Bytes, Input, Memory, Store};
use dumpscope::source::disk::{self, Found};

use super::pod;
use crate::harness::*;

pub struct FullStore;

impl Bytes for FullStore {
    fn length(&self) -> u64 {
        0
    }

    fn read_at(&self, _: u64, _: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }
}

impl Store for FullStore {
    fn append(&self, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::StorageFull.into())
    }
}

pub fn load(input: &Input, store: Rc<dyn Store>) -> Engine {
    let mut engine = Engine::new(store);
    engine.add(input, &[], &|_| ());
    engine.analyse();
    engine
}

fn many_pods() -> String {
    (0..400).map(|number| pod(&format!("saw-{number}"), &["saw"]) + "\n").collect()
}

fn assert_ours(engine: &Engine) {
    let files = &engine.analysis.dump.files;
    let troubled: Vec<_> =
        files.iter().filter(|file| matches!(file.status, Status::Partial | Status::Failed)).collect();
    assert!(!troubled.is_empty());
    for file in troubled {
        let notes = format!("{:?}", file.notes);
        assert_eq!(file.blame, Blame::Us, "{notes}");
        assert!(["corrupt", "truncated", "cut short"].iter().all(|word| !notes.contains(word)), "{notes}");
    }
}

#[test]
fn objects_load_where_only_the_store_fails() {
    let archive = gzip(&tar(&[("pods.json", many_pods())]));
    let engine = load(&Input::from_memory("x", archive), Rc::new(FullStore));
    assert_eq!(report(&engine)["counts"]["Pod"], 400);
    let file = engine.analysis.dump.files.iter().find(|file| file.path == "x/pods.json").unwrap();
    assert_eq!((file.status, file.blame), (Status::Read, Blame::Us));
    assert!(file.notes[0].text.contains("temporary storage"));
}

#[test]
fn logs_are_digested_with_a_full_store_and_one_note_says_that_it_is_full() {
    let log = "2026-03-01T09:00:00Z ERROR blunt\n".repeat(500);
    let archive = gzip(&tar(&[("pods/a_b_1/c/0.log", &log), ("pods/a_d_1/c/0.log", &log)]));
    let engine = load(&Input::from_memory("x", archive), Rc::new(FullStore));
    let dump = &engine.analysis.dump;
    assert_eq!(dump.log_ids().map(|id| dump.log(id).1.digest.lines).collect::<Vec<_>>(), [500, 500]);
    assert_eq!(notes(&report(&engine)).matches("was not kept").count(), 1);
}

#[test]
fn an_inner_zip_that_cannot_be_stored_is_not_called_damaged() {
    let archive = gzip(&zip(&[("pods.json", many_pods())]));
    assert_ours(&load(&Input::from_memory("x", archive), Rc::new(FullStore)));
}

#[test]
fn an_input_that_is_moved_or_shortened_is_not_called_damaged() {
    let plain = tar(&[("pods.json", many_pods())]);
    let zipped = zip(&[("pods.json", many_pods())]);
    for bytes in [many_pods().into_bytes(), gzip(&plain), xz(&plain), zstd(&plain), bzip2(&plain), plain, zipped] {
        for kept in [None, Some(bytes.len() * 2 / 3)] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("dump");
            std::fs::write(&path, &bytes).unwrap();
            let Some(Found::File(input)) = disk::find(&path).pop() else { panic!("the file is there") };
            match kept {
                Some(length) => std::fs::write(&path, &bytes[..length]).unwrap(),
                None => std::fs::remove_file(&path).unwrap(),
            }
            assert_ours(&load(&input, Rc::new(Memory::default())));
        }
    }
}

#[test]
fn a_cut_archive_is_the_dumps_own_fault() {
    let archive = gzip(&tar(&[("pods.json", many_pods())]));
    let engine = open(&[("x", &archive[..archive.len() / 2])]);
    let outcomes: Vec<_> = engine.analysis.dump.files.iter().map(|file| (file.status, file.blame)).collect();
    assert_eq!(outcomes, [(Status::Partial, Blame::Dump); 2]);
}
