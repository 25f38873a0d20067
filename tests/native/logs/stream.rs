//! All logs as one stream, page by page.

use dumpscope::model::time::{self, SECOND};
use dumpscope::query::log_stream::{Filter, PageSize, PatternChoice, Position, Stream, StreamLine};
use rustc_hash::FxHashSet;

use super::at;
use crate::harness::{gzip, open, tar};

const START: &str = "2025-03-04T05:00:00Z";
const LINES_A_LOG: i64 = 1200;

/// Two logs of several stretches each, inside an archive. One runs in order, and the other jumps about.
fn stream() -> Stream {
    let log = |step: i64| -> String {
        let line = |number| {
            let date = time::format(at(START) + number * step % LINES_A_LOG * SECOND);
            format!("{date} {} pot {number}\n", if number % 100 == 0 { "ERROR cracked" } else { "INFO fired" })
        };
        (0..LINES_A_LOG).map(line).collect()
    };
    let files = [("a", log(1)), ("b", log(7)), ("c", "no time\nat all\n".into())]
        .map(|(pod, text)| (format!("namespaces/kiln/pods/{pod}/oven/oven/logs/current.log"), text));
    open(&[("dump.tar.gz", gzip(&tar(&files)))]).log_stream(&|_| false)
}

fn all_pages(stream: &Stream, filter: &Filter, size: PageSize) -> Vec<StreamLine> {
    let (mut lines, mut from) = (Vec::new(), Some(Position::START));
    while let Some(start) = from {
        let page = stream.page(filter, start, size).unwrap();
        assert!(page.lines.len() <= size.lines);
        assert!(page.lines.iter().map(|line| line.text.len()).sum::<usize>() <= size.bytes);
        from = page.next;
        lines.extend(page.lines);
    }
    lines
}

const EVERYTHING: PageSize = PageSize { lines: usize::MAX, bytes: usize::MAX };

#[test]
fn pages_of_any_size_give_each_line_once_and_in_order() {
    let (stream, filter) = (stream(), Filter::default());
    let whole = all_pages(&stream, &filter, EVERYTHING);
    let (timed, untimed) = whole.split_at(2 * LINES_A_LOG as usize);
    assert!(timed.iter().map(|line| line.time.unwrap()).is_sorted());
    assert_eq!(untimed.iter().map(|line| &line.text).collect::<Vec<_>>(), ["no time", "at all"]);
    for size in [PageSize { lines: 171, ..EVERYTHING }, PageSize { bytes: 9000, ..EVERYTHING }] {
        assert!(all_pages(&stream, &filter, size) == whole, "{size:?}");
    }
}

#[test]
fn a_page_starts_at_any_time() {
    let time = at(START) + 600 * SECOND;
    let size = PageSize { lines: 2, ..EVERYTHING };
    let page = stream().page(&Filter::default(), Position::after(time - 1, 0), size).unwrap();
    let found: Vec<_> = page.lines.iter().map(|line| (&*line.pod, line.line, line.time)).collect();
    assert_eq!(found, [("a", 601, Some(time)), ("b", 601, Some(time))]);
}

#[test]
fn a_pattern_is_shown_alone_or_hidden_by_its_members() {
    let stream = stream();
    let patterns = stream.patterns(&Filter::default()).unwrap().listed;
    assert_eq!((&*patterns[0].pattern, patterns[0].count), ("fired pot <*>", 2376));
    let members: FxHashSet<_> = patterns[0].detail.members.iter().cloned().collect();
    let count = |choice| {
        let filter = Filter { patterns: Some(choice), ..Filter::default() };
        all_pages(&stream, &filter, EVERYTHING).len()
    };
    assert_eq!((count(PatternChoice::Only(members.clone())), count(PatternChoice::Except(members))), (2376, 26));
}
