//! The colours of a line of a log or a file, as classes of our own.

use std::ops::Range;

use regex::bytes::Regex;

use super::message::{self, Look, Piece};
use crate::api::view::Span;
use crate::logs::colour;
use crate::model::pattern::pattern;

const PLAIN: &str = "";
const MATCH: &str = "match";
const DIMMED: &str = "stamp";

/// The classes of a terminal's eight colours, in the order of ECMA-48. Black is shown dimmed, and white plain.
const COLOURS: [&str; 8] = [DIMMED, "red", "green", "yellow", "blue", "magenta", "cyan", PLAIN];

/// What a line belongs to, and how much of it is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    File,
    /// A time stamp at its start is dimmed.
    Log,
    /// A log's line without its times and level, unless a match lies in those.
    Message,
}

struct ColourChange {
    /// Where it takes effect in the text without codes.
    at: usize,
    class: &'static str,
}

/// Words of ours amid a dump's.
pub fn aside(text: &str) -> Span {
    Span { text: text.into(), class: DIMMED.into() }
}

pub fn is_match(span: &Span) -> bool {
    span.class == MATCH
}

/// Splits a line where its colour changes or a match starts or ends. Control characters never reach the page.
pub fn spans(line: &str, sought: &[Regex], content: Content) -> Vec<Span> {
    let (plain, changes) = without_codes(line);
    let matches = matches(&plain, sought);
    let shows = |pieces: &Vec<Piece>| {
        matches
            .iter()
            .all(|found| pieces.iter().any(|piece| piece.range.start < found.end && found.start < piece.range.end))
    };
    let pieces = (content == Content::Message).then(|| message::pieces(&plain)).filter(shows).unwrap_or_else(|| {
        let stamp_end = if content == Content::File { 0 } else { stamp_length(&plain) };
        vec![Piece::dimmed("", 0..stamp_end), Piece::bright("", stamp_end..plain.len())]
    });
    let painter = Painter { plain: &plain, changes: &changes, matches: &matches };
    let mut spans = Vec::new();
    for piece in pieces.iter().filter(|piece| !piece.range.is_empty()) {
        if !piece.lead.is_empty() && !spans.is_empty() {
            spans.push(aside(piece.lead));
        }
        painter.paint(piece, &mut spans);
    }
    spans
}

/// In order, and apart from each other. A pattern such as `/./` would otherwise make a span of every letter.
fn matches(plain: &str, sought: &[Regex]) -> Vec<Range<usize>> {
    let found = sought.iter().flat_map(|pattern| pattern.find_iter(plain.as_bytes())).filter(|found| !found.is_empty());
    let mut matches: Vec<_> =
        found.map(|found| plain.floor_char_boundary(found.start())..plain.ceil_char_boundary(found.end())).collect();
    matches.sort_by_key(|found| found.start);
    matches.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    matches
}

struct Painter<'a> {
    plain: &'a str,
    changes: &'a [ColourChange],
    matches: &'a [Range<usize>],
}

impl Painter<'_> {
    fn paint(&self, piece: &Piece, spans: &mut Vec<Span>) {
        let Range { start, end } = piece.range;
        let whole = self.plain.floor_char_boundary(start)..self.plain.floor_char_boundary(end);
        let mut cuts: Vec<usize> = self.changes.iter().map(|change| change.at).collect();
        cuts.extend(self.matches.iter().flat_map(|found| [found.start, found.end]));
        cuts.retain(|cut| whole.contains(cut));
        cuts.extend([whole.start, whole.end]);
        cuts.sort();
        cuts.dedup();
        for (&start, &end) in cuts.iter().zip(&cuts[1..]) {
            let next_match = self.matches.get(self.matches.partition_point(|found| found.end <= start));
            let changes = &self.changes[..self.changes.partition_point(|change| change.at <= start)];
            let class = if next_match.is_some_and(|found| found.contains(&start)) {
                MATCH
            } else if piece.look == Look::Dimmed {
                DIMMED
            } else {
                changes.last().map_or(PLAIN, |change| change.class)
            };
            let text = &self.plain[start..end];
            let text = if piece.look == Look::Unquoted { text.replace("\\\"", "\"") } else { text.into() };
            spans.push(Span { text, class: class.into() });
        }
    }
}

fn without_codes(line: &str) -> (String, Vec<ColourChange>) {
    let mut plain = String::new();
    let mut changes = Vec::new();
    let (line, mut from) = (line.as_bytes(), 0);
    for code in colour::sequences(line) {
        push_visible(&mut plain, &line[from..code.start]);
        from = code.end;
        if let Some(class) = class_of(&String::from_utf8_lossy(&line[code])) {
            changes.push(ColourChange { at: plain.len(), class });
        }
    }
    push_visible(&mut plain, &line[from..]);
    (plain, changes)
}

fn push_visible(plain: &mut String, text: &[u8]) {
    for letter in String::from_utf8_lossy(text).chars() {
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
