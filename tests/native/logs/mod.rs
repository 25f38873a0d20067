//! Lines, records, patterns and digests of logs.

mod command;
mod digests;
mod lines;
mod patterns;
mod records;
mod screen;
mod stream;
mod viewer;

use dumpscope::logs::line::Line;
use dumpscope::logs::record::Record;
use dumpscope::logs::scanner::{Checkpoint, Scanner, Sink};
use dumpscope::logs::split::RawLine;
use dumpscope::model::time::{self, Time};

fn at(text: &str) -> Time {
    time::parse(text).unwrap()
}

#[derive(Default)]
struct Collector(Vec<Record>);

impl Sink for Collector {
    fn line(&mut self, _: &RawLine, _: &Line) {}

    fn record(&mut self, record: &mut Record, _: Checkpoint) {
        self.0.push(record.clone());
    }
}

fn records_from(start: Checkpoint, text: &[u8]) -> Vec<Record> {
    let (mut scanner, mut collector) = (Scanner::new(start, 0), Collector::default());
    scanner.feed(text, &mut collector);
    scanner.finish(&mut collector);
    collector.0
}

fn records(text: &str) -> Vec<Record> {
    records_from(Checkpoint::default(), text.as_bytes())
}
