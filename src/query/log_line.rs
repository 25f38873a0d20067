//! One line of a log or a file: its time, its level, and its colours as classes of our own.

use regex::bytes::Regex;

use super::view::{Level, Span};
use crate::model::pattern::{groups, pattern, terminal_codes};
use crate::model::time::{self, Time};

fn head(line: &str) -> &str {
    &line[..line.floor_char_boundary(200)]
}

pub fn level(line: &str) -> Level {
    let plain = terminal_codes().replace_all(head(line), "");
    let found = pattern!(
        r#"(?-u)(?:^|\s)([EFWI])\d{4} \d\d:|\b(ERROR|FATAL|PANIC|CRITICAL|SEVERE|WARN|WARNING|INFO|DEBUG)\b|(?:level|severity)"?[=:] ?"?(\w+)|\[(error|emerg|crit|warn)\]"#,
        r#"|(?:^|Z )(panic:|fatal|Traceback|[Ee]rror[: ]|[\w.]*Exception\b)"#
    );
    let word =
        groups::<5>(found, &plain).and_then(|words| words.into_iter().find(|word| !word.is_empty())).unwrap_or("");
    match word.bytes().next().map(|first| first.to_ascii_uppercase()) {
        _ if word.ends_with("Exception") || word == "Traceback" => Level::Error,
        Some(b'E' | b'F' | b'P' | b'C' | b'S') => Level::Error,
        Some(b'W') => Level::Warning,
        _ => Level::Plain,
    }
}

/// A line's time. One without a zone is taken for UTC, and klog's, which has no year, for one near `near`.
pub fn time(line: &str, near: Time) -> Option<Time> {
    if let Some([date, clock, zone]) =
        groups(pattern!(r"(\d{4}[-/]\d\d[-/]\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)?(Z|[+-]\d\d:\d\d)?"), head(line))
    {
        return time::parse(&format!("{}T{clock}{}", date.replace('/', "-"), if zone.is_empty() { "Z" } else { zone }));
    }
    let [month, day, clock] = groups(pattern!(r"^[EFWI](\d\d)(\d\d) (\d\d:\d\d:\d\d)"), line)?;
    time::parse(&format!("{}-{month}-{day}T{clock}Z", time::format(near).get(..4)?))
}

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
