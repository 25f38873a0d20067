//! Pieces of the sentences that several rules write.

use crate::model::words;

/// ` The message reads: “…”.`, or nothing.
pub fn quoted(message: &str) -> String {
    let message = message.trim_start_matches("(combined from similar events): ").trim().trim_end_matches('.');
    if message.is_empty() {
        String::new()
    } else {
        format!(" The message reads: “{}”.", words::shorten(message, 240))
    }
}

/// The candidate that a misspelt name most likely meant.
pub fn near_miss<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| {
        text.chars().filter(|it| it.is_alphanumeric()).take(80).flat_map(char::to_lowercase).collect::<String>()
    };
    let (wanted, allowed) = (plain(name), if name.len() < 6 { 1 } else { 2 });
    let distances =
        candidates.take(2000).filter(|it| *it != name).map(|it| (strsim::osa_distance(&wanted, &plain(it)), it));
    distances.filter(|(distance, _)| *distance <= allowed).min().map(|(_, it)| it)
}
