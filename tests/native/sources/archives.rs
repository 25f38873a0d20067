//! Containers: every one gives the same dump, and a damaged one what it can.

use std::rc::Rc;

use dumpscope::engine::unpack;
use dumpscope::screens::detail;
use dumpscope::source::bytes::{Input, Memory, Store};

use super::failures::{FullStore, load};
use crate::harness::*;

fn few_files() -> Files {
    demo()
        .into_iter()
        .filter(|(path, _)| path.contains("cart") || path.ends_with("/services.yaml") || path.ends_with("/nodes.yaml"))
        .collect()
}

#[test]
fn every_container_gives_the_same_dump_whatever_its_name() {
    let files = few_files();
    let (plain, expected) = (tar(&files), report(&open(&files)));
    assert_eq!(items(&expected["logs"]).len(), 4);
    let each_packed: Files = files.iter().map(|(path, bytes)| (format!("{path}.gz"), gzip(bytes))).collect();
    let in_two = |pack: fn(&[u8]) -> Vec<u8>| [pack(&plain[..5000]), pack(&plain[5000..])].concat();
    let nested = gzip(&tar(&[("inner.zip", zip(&[("deeper.tar.xz", xz(&plain))]))]));
    for (index, archive) in
        [plain.clone(), zip(&files), tar(&each_packed), nested, in_two(gzip), in_two(xz), in_two(zstd), in_two(bzip2)]
            .iter()
            .enumerate()
    {
        let found = read(archive);
        assert_eq!((substance(&found), &found["logs"]), (substance(&expected), &expected["logs"]), "container {index}");
        assert!(column(&found["files"], "status").iter().all(|status| *status == "read"), "container {index}");
    }
}

#[test]
fn links_are_neither_followed_nor_counted() {
    let mut builder = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(3);
    builder.append_data(&mut header, "pods/a_b_1/c/0.log", &b"hi\n"[..]).unwrap();
    for kind in [tar::EntryType::Symlink, tar::EntryType::Link] {
        header.set_size(0);
        header.set_entry_type(kind);
        builder.append_link(&mut header, "pods/a_b_1/c/1.log", "pods/a_b_1/c/0.log").unwrap();
    }
    let report = read(builder.into_inner().unwrap());
    assert_eq!(
        (items(&report["logs"]).len(), column(&report["files"], "format")),
        (1, vec!["log", "link", "link", "tar"])
    );
}

#[test]
fn an_encrypted_zip_says_what_it_is() {
    let mut archive = zip(&[("pods.yaml", fixture("forms/pods.yaml"))]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    (archive[6], archive[directory + 8]) = (archive[6] | 1, archive[directory + 8] | 1);
    let report = read(archive);
    assert_eq!(report["files"][0]["status"], "failed");
    assert!(notes(&report).contains("encrypted zip"));
}

#[test]
fn damage_that_only_the_checksum_shows_is_reported() {
    let mut archive = gzip(&tar(&few_files()));
    let checksum = archive.len() - 6;
    archive[checksum] ^= 0xff;
    let report = read(archive);
    assert!(notes(&report).contains("corrupt"), "{}", notes(&report));
    assert_eq!(report["counts"]["Node"], 4);
}

#[test]
fn a_long_log_that_was_not_kept_can_be_unpacked() {
    let log: String = (1..=20_000).map(|number| format!("line {number}\n")).collect();
    let archive = gzip(&tar(&[("pods/a_b_1/c/0.log", log.as_str()), ("pods/a_d_1/c/0.log", "line 19999 again\n")]));
    let (input, store) = (Input::from_memory("x", archive), Rc::new(Memory::default()) as Rc<dyn Store>);
    let mut engine = load(&input, Rc::new(FullStore));
    let origin = detail::detail(&engine.analysis, "Pod/a/b").unwrap().logs[0].text;
    let packed = engine.bytes(origin).err().flatten().expect("the log is still packed");
    engine.attach(0, unpack::to_store(&input, packed.ordinal, &store, &|_| ()).unwrap());
    assert_eq!(engine.bytes(origin).ok().unwrap().to_vec().unwrap(), log.as_bytes());
}
