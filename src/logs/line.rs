//! One line of a log: its time and its level.

use serde::{Deserialize, Serialize};

use crate::model::pattern::{groups, pattern, terminal_codes};
use crate::model::time::{self, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Level {
    #[default]
    Plain,
    Warning,
    Error,
}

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
