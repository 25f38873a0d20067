//! The colours of a line of a log or a file, as classes of our own.

use regex::bytes::Regex;

use crate::api::view::Span;
use crate::model::pattern::{pattern, terminal_codes};

/// Splits a line where its colour changes or a match starts or ends. Control characters never reach the page.
pub fn spans(line: &str, sought: Option<&Regex>, is_log: bool) -> Vec<Span> {
    let (mut plain, mut edges, mut from) = (String::new(), vec![(0, "")], 0);
    let visible = |text: &str| {
        text.chars().map(|it| if it.is_control() && it != '\t' { '\u{fffd}' } else { it }).collect::<String>()
    };
    for code in terminal_codes().find_iter(line) {
        plain.push_str(&visible(&line[from..code.start()]));
        from = code.end();
        let numbers = code
            .as_str()
            .strip_prefix("\x1b[")
            .and_then(|rest| rest.strip_suffix('m'))
            .into_iter()
            .flat_map(|list| list.split(';'));
        // What follows 38 or 48 is a colour's number and not a code.
        edges.extend(
            numbers
                .take_while(|number| !matches!(*number, "38" | "48"))
                .filter_map(colour)
                .last()
                .map(|class| (plain.len(), class)),
        );
    }
    plain.push_str(&visible(&line[from..]));
    let stamp = pattern!(r"^(\d{4}-\d\d-\d\d[T ][\d:.,]+(Z|[+-][\d:]+)?( std(out|err) [FP])?|[EFWI]\d{4} [\d:.]+)")
        .find(&plain)
        .filter(|_| is_log)
        .map_or(0, |found| found.end());
    let matches: Vec<_> = sought
        .into_iter()
        .flat_map(|pattern| pattern.find_iter(plain.as_bytes()))
        .map(|found| found.range())
        .take(200)
        .collect();
    let cuts = edges
        .iter()
        .map(|edge| edge.0)
        .chain(matches.iter().flat_map(|found| [found.start, found.end]))
        .chain([stamp, plain.len()]);
    let mut cuts: Vec<usize> = cuts.map(|cut| plain.floor_char_boundary(cut)).collect();
    cuts.sort();
    cuts.dedup();
    let span = |cut: &[usize]| {
        let colour = edges.iter().rfind(|edge| edge.0 <= cut[0]).map_or("", |edge| edge.1);
        let class = if matches.iter().any(|found| found.contains(&cut[0])) {
            "match"
        } else if cut[0] < stamp {
            "stamp"
        } else {
            colour
        };
        Span { text: plain[cut[0]..cut[1]].into(), class: class.into() }
    };
    cuts.windows(2).map(span).collect()
}

fn colour(code: &str) -> Option<&'static str> {
    const CLASSES: [&str; 8] = ["stamp", "red", "green", "yellow", "blue", "magenta", "cyan", ""];
    match code.parse::<usize>().unwrap_or(0) {
        0 | 39 => Some(""),
        number @ (30..=37 | 90..=97) => Some(CLASSES[number % 10]),
        _ => None,
    }
}
