//! Patterns that are written in our source, as opposed to those that a user types.

use regex::Regex;

/// A `&'static Regex` that is compiled on first use.
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&[$($source),+].concat()).expect("a literal pattern compiles"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// The groups of the first match. A group that took no part is empty.
pub fn groups<'t, const N: usize>(pattern: &Regex, text: &'t str) -> Option<[&'t str; N]> {
    let found = pattern.captures(text)?;
    Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |group| group.as_str())))
}

/// The text between the first `before` and the next `after`.
pub fn between<'t>(text: &'t str, before: &str, after: &str) -> Option<&'t str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

pub fn contains_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}
