//! Archives that look odd but are intact, and ones that look intact but have lost files.

use std::io::Write;

use super::pod;
use crate::harness::*;

fn pods(names: &[&str]) -> Vec<(String, String)> {
    names.iter().map(|name| (format!("{name}.json"), pod(name, &["saw"]))).collect()
}

fn pod_names(report: &Json) -> Vec<&str> {
    let mut names: Vec<&str> = column(&report["pods"], "ref").iter().map(|pod| &pod["Pod/mill/".len()..]).collect();
    names.sort();
    names
}

fn status_of_input(report: &Json) -> &str {
    text(&items(&report["files"]).iter().find(|file| file["path"] == "x").unwrap()["status"])
}

fn header_of(archive: &[u8], name: &str) -> usize {
    memchr::memmem::find(archive, name.as_bytes()).unwrap()
}

#[test]
fn a_tar_is_read_on_past_zeros_or_rubbish_and_says_so() {
    let whole = tar(&pods(&["ash", "birch", "cedar", "elm"]));
    let (start, end) = (header_of(&whole, "birch.json"), header_of(&whole, "cedar.json"));
    for (filler, length) in [(0, 512), (0, end - start + 512), (b'#', 512), (b'#', 20)] {
        let mut holed = whole.clone();
        holed[start..start + length].fill(filler);
        let kept: &[&str] = if start + length > end { &["ash", "elm"] } else { &["ash", "cedar", "elm"] };
        for archive in [gzip(&holed), holed] {
            let report = read(archive);
            assert_eq!((pod_names(&report), status_of_input(&report)), (kept.to_vec(), "partial"), "{filler} {length}");
            assert!(notes(&report).contains("damaged in 1 place"), "{}", notes(&report));
        }
    }
}

#[test]
fn a_hole_that_takes_the_last_header_is_noticed() {
    let mut holed = tar(&pods(&["ash", "birch"]));
    let start = header_of(&holed, "birch.json");
    holed[start..start + 512].fill(0);
    assert_eq!(status_of_input(&read(holed)), "partial");
}

#[test]
fn joined_tars_are_all_read_and_their_text_is_found_again() {
    let engine = open(&[("x", [tar(&pods(&["ash"])), tar(&pods(&["birch"]))].concat())]);
    let report = report(&engine);
    assert_eq!((pod_names(&report), status_of_input(&report)), (vec!["ash", "birch"], "read"));
    let birch = engine.analysis.dump.files.iter().find(|file| file.path == "x/birch.json").unwrap();
    let text = engine.bytes(birch.records[0].origin).ok().unwrap().to_vec().unwrap();
    assert_eq!(text, pod("birch", &["saw"]).as_bytes());
}

#[test]
fn every_member_of_one_name_in_a_zip_is_read() {
    let mut archive = zip(&pods(&["same1", "other", "same2", "same3"]));
    for name in ["same2.json", "same3.json"] {
        for start in memchr::memmem::find_iter(&archive.clone(), name) {
            archive[start + "same".len()] = b'1';
        }
    }
    let report = read(archive);
    assert_eq!(pod_names(&report), ["other", "same1", "same2", "same3"]);
    assert_eq!(column(&report["files"], "status"), ["read"; 5]);
}

#[test]
fn a_hole_in_a_zip_costs_only_its_member() {
    let mut archive = zip(&pods(&["ash", "birch", "cedar"]));
    let name = header_of(&archive, "birch.json");
    archive[name - 30..name].fill(0);
    let report = read(archive);
    assert_eq!(pod_names(&report), ["ash", "cedar"]);
    assert_eq!(items(&report["files"]).iter().find(|file| file["path"] == "x/birch.json").unwrap()["status"], "failed");
}

#[test]
fn zeros_after_a_compressed_stream_are_no_damage() {
    let plain = tar(&pods(&["ash"]));
    for pack in [gzip, bzip2, zstd, xz] {
        for content in [&plain[..], pod("ash", &["saw"]).as_bytes()] {
            let report = read([pack(content), vec![0; 3000]].concat());
            assert_eq!((pod_names(&report), status_of_input(&report)), (vec!["ash"], "read"), "{}", notes(&report));
        }
    }
    assert_eq!(status_of_input(&read([gzip(&plain), vec![0; 9], b"rubbish after the end".into()].concat())), "partial");
}

#[test]
fn zip_members_of_other_methods_are_read() {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, method) in [("ash", zip::CompressionMethod::BZIP2), ("birch", zip::CompressionMethod::XZ)] {
        writer.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(pod(name, &["saw"]).as_bytes()).unwrap();
    }
    assert_eq!(pod_names(&read(writer.finish().unwrap().into_inner())), ["ash", "birch"]);
    // Written by Python's `zipfile`, since the `zip` crate does not write LZMA.
    assert_eq!(pod_names(&read(include_bytes!("lzma.zip"))), ["cedar"]);
}

#[test]
fn archives_that_cannot_be_opened_say_what_to_do() {
    let noise: Vec<u8> = (0..=255).cycle().take(2000).collect();
    let packed = gzip(&tar(&pods(&["ash", "birch"])));
    let cases = [
        ("logs.bin", [b"7z\xbc\xaf\x27\x1c", &noise[..]].concat(), "`7z x FILE`"),
        ("logs.bin", [b"Rar!\x1a\x07\x01\x00", &noise[..]].concat(), "`unrar x FILE`"),
        ("logs.bin", [b"PK\x07\x08PK\x03\x04", &noise[..]].concat(), "`zip -s 0"),
        ("logs.z02", noise.clone(), "`zip -s 0"),
        ("logs.zip", noise.clone(), "`zip -s 0"),
        ("logs.tar.gz.aa", packed[..packed.len() - 20].to_vec(), "`cat PARTS > whole`"),
        ("logs.tar.gz.part-ab", noise.clone(), "`cat PARTS > whole`"),
        ("logs.7z.002", noise.clone(), "`cat PARTS > whole`"),
    ];
    for (name, bytes, advice) in cases {
        let notes = notes(&report(&open(&[(name, bytes)])));
        assert!(notes.contains(advice), "{name}: {notes}");
    }
    assert!(!notes(&report(&open(&[("logs.tar.gz", &packed[..packed.len() - 20])]))).contains("split"));
}

#[test]
fn text_is_decoded_and_stray_bytes_keep_their_places() {
    let stray = b"2026-03-01T09:00:00Z caf\xe9\n";
    let marked = [b"\xef\xbb\xbf", &stray[..]].concat();
    let unmarked: Vec<u8> = "2026-03-01T09:00:00Z caf\u{e9}\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
    let decoded = "2026-03-01T09:00:00Z caf\u{e9}\n".as_bytes();
    for (bytes, expected) in [(&stray[..], &stray[..]), (&marked, stray), (&unmarked, decoded)] {
        assert_eq!(open(&[("a.log", bytes)]).analysis.dump.files[0].logs[0].tail, expected);
    }
}
