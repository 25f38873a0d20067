//! What one pass keeps of a log, and the store that keeps its text.

use std::io;
use std::rc::Rc;

use dumpscope::logs::digest::{self, Digest, Digester};
use dumpscope::logs::level::Level;
use dumpscope::logs::record::Spot;
use dumpscope::logs::store::Keeper;
use dumpscope::model::time::{self, MINUTE};
use dumpscope::source::bytes::{Bytes, Memory, Slice, Store};
use proptest::prelude::*;

use super::{at, records, records_from};
use crate::harness::fixture;
use crate::sources::failures::FullStore;

const JOURNAL: &str = "\
Mar 04 05:06:07 kiln-1 kubelet[8]: I0304 05:06:07.000000 8 a.go:1] \"Started\" pod=\"kiln/oven-0\"
Mar 04 05:06:08 kiln-1 kubelet[8]: E0304 05:06:08.000000 8 a.go:2] lost lease 1
Mar 04 05:08:09 kiln-2 kubelet[8]: W0304 05:08:09.000000 8 a.go:3] slow disk
Mar 04 05:08:10 kiln-2 kubelet[8]: E0304 05:08:10.000000 8 a.go:2] lost lease 22
Mar 04 05:08:10 kiln-2 kubelet[8]: \tat some.Frame(Frame.java:1)";

/// A word of letters alone, which no mask hides.
fn word(number: usize) -> String {
    let letters = number.to_string().bytes().map(|digit| char::from(b'k' + digit - b'0')).collect::<String>();
    format!("a{letters}")
}

#[test]
fn a_digest_sums_up_times_levels_patterns_and_names() {
    let digest = Digest::of(JOURNAL.as_bytes());
    let calendar = digest.calendar(Some(at("2025-03-05T00:00:00Z")));
    let clock = |stamp| time::format(calendar.time(stamp).unwrap())[11..19].to_owned();
    assert_eq!((digest.lines, digest.bytes), (5, JOURNAL.len() as u64));
    assert_eq!([Level::Info, Level::Warning, Level::Error].map(|level| digest.levels.reaching(level)), [4, 3, 2]);
    let span = digest.span.unwrap();
    assert_eq!([clock(span.first), clock(span.last)], ["05:06:07", "05:08:10"]);
    let minutes: Vec<_> =
        digest.minutes.buckets().iter().map(|bucket| (clock(bucket.start), bucket.counts.total())).collect();
    assert_eq!(minutes, [("05:06:00".into(), 2), ("05:08:00".into(), 2)]);

    let [lost, slow] = &digest.patterns.listed[..] else { panic!("{:?}", digest.patterns) };
    assert_eq!((&*lost.pattern, lost.count, lost.level), ("lost lease <*>", 2, Some(Level::Error)));
    assert_eq!(lost.detail.example, Spot { offset: JOURNAL.find('\n').unwrap() as u64 + 1, line: 2 });
    assert_eq!((clock(lost.detail.span.unwrap().last), lost.detail.minutes.buckets().len()), ("05:08:10".into(), 2));
    assert_eq!(&*slow.pattern, "slow disk");

    assert_eq!((digest.pods.lines.len(), digest.pods.lines["kiln/oven-0"]), (1, 1));
    assert_eq!((digest.hosts.lines["kiln-1"], digest.hosts.lines["kiln-2"]), (2, 3));
    assert_eq!(digest.last_records, records(JOURNAL));
}

#[test]
fn the_last_error_outlasts_a_long_farewell() {
    let digest = Digest::of(format!("ERROR no clay\n{}", "INFO stopping\n".repeat(500)).as_bytes());
    assert_eq!(
        (digest.last_records.len(), digest.last_records.last().unwrap().start.line),
        (digest::LAST_RECORDS, 501)
    );
    assert_eq!(digest.last_errors[0].message.text(), "no clay");
}

#[test]
fn distinct_lines_are_bounded_and_counted_and_a_late_common_one_is_listed() {
    let line = |number| {
        format!("{} ERROR {}\n", time::format(at("2020-01-01T00:00:00Z") + number as i64 * MINUTE), word(number))
    };
    let digest = Digest::of(((0..20_000).map(line).collect::<String>() + &"ERROR late\n".repeat(9)).as_bytes());
    let listed = &digest.patterns.listed;
    assert!(listed.len() <= digest::MOST_PATTERNS);
    assert_eq!((&*listed[0].pattern, listed[0].count), ("late", 9));
    assert_eq!(listed.iter().map(|pattern| pattern.count).sum::<u64>() + digest.patterns.unlisted, 20_009);
    assert_eq!(digest.minutes.width(), 16 * MINUTE);
    assert_eq!(digest.minutes.buckets().iter().map(|bucket| bucket.counts.total()).sum::<u64>(), 20_009);
}

#[test]
fn a_huge_line_is_one_line() {
    let mut digester = Digester::default();
    digester.feed(b"ERROR ");
    for _ in 0..100 {
        digester.feed(&[0xff; 100_000]);
    }
    digester.feed(b"\nafter\n");
    let digest = digester.finish();
    assert_eq!((digest.lines, digest.last_records[1].start), (2, Spot { offset: 10_000_007, line: 2 }));
    assert!(digest.last_records[0].message.text().ends_with('…'));
}

#[test]
fn reading_from_any_stretch_gives_the_records_of_the_whole() {
    let log = (fixture("logs/traces.txt") + &fixture("logs/lines.txt")).repeat(12);
    let digest = Digest::of(log.as_bytes());
    let stretches = digest.index.stretches();
    let again = stretches.iter().flat_map(|stretch| {
        records_from(stretch.start, &log.as_bytes()[stretch.start.spot.offset as usize..stretch.end as usize])
    });
    assert!(stretches.len() > 4 && again.eq(records(&log)));
}

#[test]
fn a_stored_log_is_smaller_and_reads_at_any_offset() {
    let log: String = (0..20_000).map(|number| format!("INFO pot {number} is fired\n")).collect();
    let memory = Rc::new(Memory::default());
    memory.append(b"someone else's bytes").unwrap();
    let mut keeper = Keeper::new(memory.clone());
    keeper.feed(log.as_bytes());
    let text = Slice::whole(Rc::new(keeper.finish().unwrap()));
    assert!(memory.length() * 3 < text.length());
    for range in [0..log.len(), 65_530..65_540, log.len() - 1..log.len()] {
        assert_eq!(text.part(range.start as u64..range.end as u64).to_vec().unwrap(), log[range].as_bytes());
    }
}

#[test]
fn a_full_store_says_so() {
    let mut keeper = Keeper::new(Rc::new(FullStore));
    keeper.feed("INFO fired\n".repeat(20_000).as_bytes());
    let error = keeper.finish().err().unwrap();
    assert!(error.to_string().starts_with("the temporary storage for logs is full or cannot be written"));
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);
}

proptest! {
    #[test]
    fn damaged_text_loses_no_line_and_chunks_do_not_matter(
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..300),
        chunk in 1_usize..500,
    ) {
        let mut log = (fixture("logs/lines.txt") + &fixture("logs/traces.txt")).into_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut log) = byte;
        }
        let mut digester = Digester::default();
        for chunk in log.chunks(chunk) {
            digester.feed(chunk);
        }
        let digest = digester.finish();
        prop_assert_eq!(digest.lines, log.split_inclusive(|byte| *byte == b'\n').count() as u64);
        prop_assert!(digest == Digest::of(&log));
    }
}
