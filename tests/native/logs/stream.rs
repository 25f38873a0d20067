//! All logs as one stream, page by page.

use std::rc::Rc;

use dumpscope::engine::Engine;
use dumpscope::engine::log_stream::{self, Direction, Filter, PageSize, PatternChoice, Position, Stream, StreamLine};
use dumpscope::model::time::{self, SECOND};
use dumpscope::source::bytes::{Input, Memory};

use super::at;
use crate::harness::{gzip, tar};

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
    let input = Input::from_memory("dump.tar.gz", gzip(&tar(&files)));
    let mut engine = Engine::new(Rc::new(Memory::default()));
    engine.add(&input, &[], &|_| ());
    engine.analyse();
    log_stream::gather(&engine, &[input], &Filter::default(), &|_| false).stream
}

fn all_pages(stream: &Stream, filter: &Filter, direction: Direction, size: PageSize) -> Vec<StreamLine> {
    let (mut pages, mut from) = (Vec::new(), None);
    loop {
        let page = stream.page(filter, from, direction, size).unwrap();
        assert!(page.lines.len() <= size.lines);
        assert!(page.lines.iter().map(|line| line.text.len()).sum::<usize>() <= size.bytes);
        from = page.next;
        pages.push(page.lines);
        if from.is_none() {
            break;
        }
    }
    if direction == Direction::Earlier {
        pages.reverse();
    }
    pages.concat()
}

const EVERYTHING: PageSize = PageSize { lines: usize::MAX, bytes: usize::MAX };

#[test]
fn pages_of_any_size_in_either_direction_give_each_line_once_and_in_order() {
    let (stream, filter) = (stream(), Filter::default());
    let whole = all_pages(&stream, &filter, Direction::Later, EVERYTHING);
    let (timed, untimed) = whole.split_at(2 * LINES_A_LOG as usize);
    assert!(timed.iter().map(|line| line.time.unwrap()).is_sorted());
    assert_eq!(untimed.iter().map(|line| &line.text).collect::<Vec<_>>(), ["no time", "at all"]);
    for size in [PageSize { lines: 171, ..EVERYTHING }, PageSize { bytes: 9000, ..EVERYTHING }] {
        for direction in [Direction::Later, Direction::Earlier] {
            assert!(all_pages(&stream, &filter, direction, size) == whole, "{size:?} {direction:?}");
        }
    }
}

#[test]
fn a_page_starts_at_any_time() {
    let time = at(START) + 600 * SECOND;
    let size = PageSize { lines: 2, ..EVERYTHING };
    let page = stream().page(&Filter::default(), Some(Position::before(time)), Direction::Later, size).unwrap();
    let found: Vec<_> = page.lines.iter().map(|line| (&*line.pod, line.line, line.time)).collect();
    assert_eq!(found, [("a", 601, Some(time)), ("b", 601, Some(time))]);
}

#[test]
fn a_pattern_is_shown_alone_or_hidden_by_its_members() {
    let stream = stream();
    let patterns = stream.patterns(&Filter::default()).unwrap().listed;
    assert_eq!((&*patterns[0].pattern, patterns[0].count), ("fired pot <*>", 2376));
    let members: Vec<_> = patterns[0].detail.members.iter().map(|member| member.to_string()).collect();
    let count = |choice| {
        let filter = Filter { patterns: Some(choice), ..Filter::default() };
        all_pages(&stream, &filter, Direction::Later, EVERYTHING).len()
    };
    assert_eq!((count(PatternChoice::Only(members.clone())), count(PatternChoice::Except(members))), (2376, 26));
}
