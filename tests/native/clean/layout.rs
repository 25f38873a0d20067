//! The copy has the dump's layout, and says what it lacks.

use std::io::{Cursor, Read};

use super::{Copy, assert_no_leak, site};
use crate::harness::{bzip2, gzip, open, report, tar, untar_gz, xz, zip, zstd};

const LOG: &[u8] = b"12:00:00 on markednode-7\n";
const CLEANED: &str = "12:00:00 on redacted-node-1\n";

fn all(mut reader: impl Read) -> String {
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn inner_archives_and_compressed_logs_are_packed_as_they_were() {
    let inner_zip = zip(&[("markednode-7/a.log", LOG)]);
    let members = [
        ("dump/site.yaml", site().into_bytes()),
        ("dump/inner.tar.gz", gzip(&tar(&[("deep.zip", inner_zip), ("b.log.gz", gzip(LOG))]))),
        ("dump/c.log.xz", xz(&LOG.repeat(5000))),
        ("dump/d.log.zst", zstd(LOG)),
        ("dump/e.log.bz2", bzip2(LOG)),
        ("dump/empty.log", Vec::new()),
    ];
    let copy = Copy::of(&[("dump.tar.gz", gzip(&tar(&members)))]);
    assert_eq!(copy.names(), members.each_ref().map(|(name, _)| *name));
    assert_eq!(copy.cleaned.left_out, []);
    let inner = untar_gz(copy.bytes("inner.tar.gz"));
    let mut deep = ::zip::ZipArchive::new(Cursor::new(&inner[0].1)).unwrap();
    assert_eq!(all(deep.by_name("redacted-node-1/a.log").unwrap()), CLEANED);
    assert_eq!((&*inner[1].0, all(flate2::read::GzDecoder::new(&inner[1].1[..]))), ("b.log.gz", CLEANED.into()));
    assert_eq!(all(lzma_rust2::XzReader::new(copy.bytes(".xz"), false)), CLEANED.repeat(5000));
    assert_eq!(all(ruzstd::decoding::StreamingDecoder::new(copy.bytes(".zst")).unwrap()), CLEANED);
    assert_eq!(all(::bzip2::read::BzDecoder::new(copy.bytes(".bz2"))), CLEANED);
}

#[test]
fn several_archives_get_a_folder_each_and_no_name_is_lost_or_leads_outside() {
    let twice = tar(&[("a.log", LOG), ("a.log", LOG)]);
    let copy = Copy::of(&[("one.tgz", gzip(&twice)), ("two.zip", zip(&[("../../a.log", LOG)]))]);
    assert_eq!(copy.names(), ["one/a.log", "copy-2/one/a.log", "two/a.log"]);
}

#[test]
fn a_member_states_its_type_so_that_no_reader_goes_by_its_cut_name() {
    let copy = Copy::of(&[(format!("{}/a.log", "x".repeat(99)), LOG)]);
    let mut archive = ::tar::Archive::new(flate2::read::GzDecoder::new(&copy.archive[..]));
    assert_eq!(archive.entries().unwrap().next().unwrap().unwrap().header().as_old().linkflag, *b"0");
}

#[test]
fn an_archive_that_is_dated_by_its_name_keeps_its_date() {
    let pod = r#"{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a","namespace":"b","creationTimestamp":"2026-03-04T05:00:00Z"}}"#;
    let dump = [("insights-2026-03-04-050607.tar.gz", gzip(&tar(&[("config/pod/b/a.json", pod)])))];
    let captured = report(&open(&[("clean.tar.gz", Copy::of(&dump).archive)]))["facts"]["captured"].clone();
    assert_eq!(captured, "2026-03-04 05:06:07 (zone unknown)");
}

#[test]
fn what_cannot_be_cleaned_is_left_out_and_listed() {
    let noise: Vec<u8> = (0..4000_u32).map(|number| (number.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let cut = gzip(&(0..20_000).flat_map(|line| format!("{line} on markednode-7\n").into_bytes()).collect::<Vec<u8>>());
    let copy = Copy::of(&[
        ("dump/site.yaml", site().into_bytes()),
        ("dump/core", [&b"\x7fELF markednode-7"[..], &noise].concat()),
        ("dump/noise.log", noise),
        ("dump/paper.pdf", b"%PDF-1.7 marked".to_vec()),
        ("dump/other.7z", b"7z\xbc\xaf\x27\x1cmarked".to_vec()),
        ("dump/cut.log.gz", cut[..cut.len() / 2].to_vec()),
    ]);
    assert_eq!(copy.names(), ["dump/site.yaml", "dump/cut.log.gz"]);
    for binary in ["core", "noise.log", "paper.pdf"] {
        assert_eq!(copy.why_left_out(binary), "It is binary, and cannot be cleaned.");
    }
    assert!(copy.why_left_out("other.7z").contains("7z x"));
    assert!(copy.why_left_out("cut.log.gz").starts_with("Its end is missing"));
    let kept = all(flate2::read::GzDecoder::new(copy.bytes("cut.log.gz")));
    assert_no_leak(kept.rsplit_once('\n').unwrap().0.as_bytes());
    assert_eq!(copy.cleaned.summary().headline, "The clean copy has 2 files. Left out, in whole or in part: 5 files.");
}

#[test]
fn a_log_that_goes_on_in_utf16_is_left_out() {
    let later = "on markednode-7\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let copy = Copy::beside_site("mixed.log", [LOG.repeat(100), later].concat());
    assert_eq!(copy.names(), ["site.yaml"]);
    assert!(copy.why_left_out("mixed.log").contains("UTF-16"));
}

#[test]
fn a_file_that_is_too_large_for_memory_goes_through_the_store() {
    let blank = [&[b' '; 1023][..], b"\n"].concat().repeat(25 << 10);
    let copy = Copy::beside_site("namespaces/a/pods/b/c/c/logs/current.log", [LOG, &blank, LOG].concat());
    assert!(copy.bytes("current.log") == [CLEANED.as_bytes(), &blank, CLEANED.as_bytes()].concat());
}

#[test]
fn the_same_dump_gives_the_same_bytes_however_it_is_packed() {
    let files = [("dump/site.yaml", site().into_bytes()), ("dump/inner.zip", zip(&[("a.log", LOG)]))];
    let copies = [
        Copy::of(&files),
        Copy::of(&files),
        Copy::of(&[("a.zip", zip(&files))]),
        Copy::of(&[("a.txz", xz(&tar(&files)))]),
    ];
    assert!(copies.iter().all(|copy| copy.archive == copies[0].archive));
}

#[test]
fn a_file_that_has_stopped_a_worker_is_left_out() {
    let archive = zip(&[("good.txt", "good\n"), ("bad.txt", "bad\n")]);
    let choices = super::Choices { own_words: Vec::new(), excluded: vec!["dump.zip/bad.txt".into()] };
    let copy = Copy::with_choices(&[("dump.zip", archive)], &choices);
    assert_eq!(copy.names(), ["good.txt"]);
    assert!(copy.why_left_out("bad.txt").contains("stopped the worker"));
}
