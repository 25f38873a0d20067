//! The colours of a line of a log or a file, as classes of our own.

use std::ops::Range;

use regex::bytes::Regex;

use crate::api::view::Span;
use crate::model::pattern::{pattern, terminal_codes};

const PLAIN: &str = "";
const MATCH: &str = "match";
const STAMP: &str = "stamp";

/// The classes of a terminal's eight colours, in the order of ECMA-48. Black is shown dimmed, and white plain.
const COLOURS: [&str; 8] = [STAMP, "red", "green", "yellow", "blue", "magenta", "cyan", PLAIN];

/// What a line belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Its lines may start with a time stamp, which is dimmed.
    Log,
    File,
}

struct ColourChange {
    /// Where it takes effect in the text without codes.
    at: usize,
    class: &'static str,
}

/// Splits a line where its colour changes or a match starts or ends. Control characters never reach the page.
pub fn spans(line: &str, sought: Option<&Regex>, content: Content) -> Vec<Span> {
    let (plain, changes) = without_codes(line);
    let stamp_end = if content == Content::Log { stamp_length(&plain) } else { 0 };
    let matches: Vec<Range<usize>> = match sought {
        Some(pattern) => pattern.find_iter(plain.as_bytes()).map(|found| found.range()).collect(),
        None => Vec::new(),
    };

    let mut cuts = vec![0, stamp_end, plain.len()];
    cuts.extend(changes.iter().map(|change| change.at));
    cuts.extend(matches.iter().flat_map(|found| [found.start, found.end]).map(|cut| plain.floor_char_boundary(cut)));
    cuts.sort();
    cuts.dedup();

    let mut spans: Vec<Span> = Vec::new();
    for (&start, &end) in cuts.iter().zip(&cuts[1..]) {
        let next_match = matches.get(matches.partition_point(|found| found.end <= start));
        let class = if next_match.is_some_and(|found| found.contains(&start)) {
            MATCH
        } else if start < stamp_end {
            STAMP
        } else {
            changes[..changes.partition_point(|change| change.at <= start)].last().map_or(PLAIN, |change| change.class)
        };
        match spans.last_mut() {
            // A pattern such as `/./` would otherwise make a span of every letter.
            Some(last) if class == MATCH && last.class == MATCH => last.text.push_str(&plain[start..end]),
            _ => spans.push(Span { text: plain[start..end].into(), class: class.into() }),
        }
    }
    spans
}

fn without_codes(line: &str) -> (String, Vec<ColourChange>) {
    let mut plain = String::new();
    let mut changes = Vec::new();
    let mut from = 0;
    for code in terminal_codes().find_iter(line) {
        push_visible(&mut plain, &line[from..code.start()]);
        from = code.end();
        if let Some(class) = class_of(code.as_str()) {
            changes.push(ColourChange { at: plain.len(), class });
        }
    }
    push_visible(&mut plain, &line[from..]);
    (plain, changes)
}

fn push_visible(plain: &mut String, text: &str) {
    for letter in text.chars() {
        plain.push(if letter.is_control() && letter != '\t' { char::REPLACEMENT_CHARACTER } else { letter });
    }
}

/// The length of a leading time stamp of RFC 3339, of a container runtime's log file, or of klog.
fn stamp_length(line: &str) -> usize {
    let stamp = pattern!(r"^(\d{4}-\d\d-\d\d[T ][\d:.,]+(Z|[+-][\d:]+)?( std(out|err) [FP])?|[EFWI]\d{4} [\d:.]+)");
    stamp.find(line).map_or(0, |found| found.end())
}

/// The class that a terminal code switches to, where it sets the colour of the text. The numbers are those of ECMA-48.
fn class_of(code: &str) -> Option<&'static str> {
    let numbers = code.strip_prefix("\x1b[")?.strip_suffix('m')?;
    let mut class = None;
    for number in numbers.split(';') {
        match number.parse::<usize>().unwrap_or(0) {
            0 | 39 => class = Some(PLAIN),
            normal @ 30..=37 => class = Some(COLOURS[normal - 30]),
            bright @ 90..=97 => class = Some(COLOURS[bright - 90]),
            // What follows these is a colour's number, and no further code.
            38 | 48 => break,
            _ => {}
        }
    }
    class
}
