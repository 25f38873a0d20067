//! Small pieces of English that messages share.

/// `1 pod`, `1,200 pods`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// A number with a comma between thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn bytes(number: u64) -> String {
    let unit = ["GiB", "MiB", "KiB"].into_iter().zip([30, 20, 10]).find(|(_, shift)| number >> shift > 0);
    match unit {
        Some((name, shift)) => {
            let tenths = (u128::from(number) * 10) >> shift;
            if tenths % 10 == 0 {
                format!("{} {name}", tenths / 10)
            } else {
                format!("{}.{} {name}", tenths / 10, tenths % 10)
            }
        }
        None => format!("{number} B"),
    }
}

/// `a`, `a and b`, `a, b, c, d and 3 more`.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 4;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.as_ref().to_owned()).collect();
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
    let words = text.split_whitespace().enumerate();
    let mut characters = words.flat_map(|(index, word)| (index > 0).then_some(' ').into_iter().chain(word.chars()));
    let mut line: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}

pub fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
