//! Any bytes as a log. No line is lost, chunks do not matter, and a stretch reads again as it did the first time.
#![no_main]

use dumpscope::logs::digest::{Digest, Digester};
use dumpscope::logs::line::Line;
use dumpscope::logs::mention;
use dumpscope::logs::pattern::{self, Masker};
use dumpscope::logs::record::Record;
use dumpscope::logs::scanner::{Checkpoint, Scanner, Sink};
use dumpscope::logs::split::RawLine;

const CAPTURE: i64 = 1_741_064_767_000;

#[derive(Default, PartialEq, Debug)]
struct Records(Vec<Record>);

impl Sink for Records {
    fn line(&mut self, _: &RawLine, line: &Line) {
        mention::pod(line.content);
    }

    fn record(&mut self, record: &mut Record, _: Checkpoint) {
        self.0.push(record.clone());
    }
}

fn scan(start: Checkpoint, text: &[u8], records: &mut Records) {
    let mut scanner = Scanner::new(start, 0);
    scanner.feed(text, records);
    scanner.finish(records);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let digest = Digest::of(bytes);
    assert_eq!(digest.lines, bytes.split_inclusive(|byte| *byte == b'\n').count() as u64);

    let mut digester = Digester::default();
    for chunk in bytes.chunks(1 + bytes.len() % 97) {
        digester.feed(chunk);
    }
    assert_eq!(digester.finish(), digest);

    let (mut whole, mut again) = (Records::default(), Records::default());
    scan(Checkpoint::default(), bytes, &mut whole);
    let calendar = digest.calendar(Some(CAPTURE));
    for stretch in digest.index.stretches() {
        let known = again.0.len();
        scan(stretch.start, &bytes[stretch.start.spot.offset as usize..stretch.end as usize], &mut again);
        // The merged stream would lose a record that lies outside the times of its stretch.
        let times = stretch.span.map(|span| calendar.time(span.first)..=calendar.time(span.last));
        for stamp in again.0[known..].iter().filter_map(|record| record.stamp) {
            assert!(times.as_ref().is_some_and(|times| times.contains(&calendar.time(stamp))));
        }
    }
    assert_eq!(again, whole);

    let mut masker = Masker::default();
    let patterns: Vec<String> = whole.0.iter().map(|record| masker.pattern(record).into()).collect();
    pattern::widen(patterns.iter().map(String::as_str));
});
