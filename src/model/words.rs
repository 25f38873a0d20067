//! Small pieces of English that messages share.

/// How many items a list names before it counts the rest.
const LISTED_ITEMS: usize = 4;

/// Largest first.
const BYTE_UNITS: [(&str, u64); 3] = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];

/// `1 pod`, `1,200 pods`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number as u64))
}

/// A number with a comma between thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `512 B`, `1.5 KiB`, `32 MiB`, rounded down.
pub fn bytes(number: u64) -> String {
    let Some((name, size)) = BYTE_UNITS.into_iter().find(|(_, size)| number >= *size) else {
        return format!("{number} B");
    };
    let whole = number / size;
    match number % size * 10 / size {
        0 => format!("{whole} {name}"),
        tenths => format!("{whole}.{tenths} {name}"),
    }
}

/// Stands for the value of a field that has none.
pub const NOT_SET: &str = "(not set)";

/// `a`, `a and b`, `a, b, c, d and 3 more`.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LISTED_ITEMS).map(|item| item.as_ref().to_owned()).collect();
    let more = items.count();
    if more > 0 {
        shown.push(format!("{more} more"));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// One line of at most `length` characters, with an ellipsis where it was cut.
pub fn shorten(text: &str, length: usize) -> String {
    let spaced_words = itertools::intersperse(text.split_whitespace(), " ");
    let mut characters = spaced_words.flat_map(str::chars);
    let mut line: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}

pub fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}
