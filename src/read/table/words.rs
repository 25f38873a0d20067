//! The words of a row, and how many of them a cell can take.

use itertools::Itertools;

use crate::kinds::printed::table::{Content, WordTest, is_address, is_name, is_placeholder, is_ratio};
use crate::model::time::{self, Age};

/// The most words of a remark in brackets, of a phrase such as an operating system's name, and of a selector.
const REMARK_WORDS: usize = 4;
const PHRASE_WORDS: usize = 12;
const SELECTOR_WORDS: usize = 7;
/// The most words that the columns after a message take together.
const WORDS_AFTER_MESSAGE: usize = 16;
/// Five fields, a macro such as `@daily`, `@every 5m`, or a time zone and five fields.
const SCHEDULE_WIDTHS: [usize; 4] = [5, 1, 2, 6];
/// RFC 3339, Go's default form, and RFC 1123.
const DATE_WIDTHS: [usize; 3] = [1, 4, 6];

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut end = 0;
    for word in text.split_ascii_whitespace() {
        let start = text.len() - text[end..].trim_ascii_start().len();
        end = start + word.len();
        words.push(Word { text: word, start, end });
    }
    words
}

fn text_at<'a>(words: &[Word<'a>], index: usize) -> &'a str {
    words.get(index).map_or("", |word| word.text)
}

/// The numbers of words that a cell can take from the start of `words`, likeliest first.
pub fn possible_widths(content: Content, words: &[Word]) -> Vec<usize> {
    let first = text_at(words, 0);
    let second = text_at(words, 1);
    let one_if = |test: WordTest| (!first.is_empty() && test(first)).then_some(1);
    let mut widths: Vec<usize> = match content {
        Content::Word(test) => one_if(test).map(|one| one + remark_width(words)).into_iter().collect(),
        Content::MostlyWord(test) => one_if(test).into_iter().chain([0]).collect(),
        Content::MostlyEmpty(test) => [0].into_iter().chain(one_if(test)).collect(),
        Content::Name if second == "(default)" => vec![2],
        Content::Name => one_if(|word| is_name(word) && word != "NAME").into_iter().collect(),
        Content::Namespace if first.is_empty() => vec![0],
        Content::Namespace => one_if(|word| is_name(word) && !word.contains(['/', ':'])).into_iter().collect(),
        Content::Age => age_width(words).into_iter().collect(),
        Content::AgeOrEmpty => age_width(words).into_iter().chain([0]).collect(),
        Content::Completions if second == "of" => vec![3],
        Content::Completions => one_if(is_ratio).into_iter().collect(),
        Content::Selector if matches!(second, "in" | "notin") => (3..=SELECTOR_WORDS).collect(),
        Content::Selector => one_if(|word| word.contains('=') || is_placeholder(word)).into_iter().collect(),
        Content::List | Content::Addresses if second == "+" && text_at(words, 3) == "more..." => vec![4],
        Content::List if first.ends_with(',') => vec![2],
        Content::List => vec![1],
        Content::Addresses => one_if(|word| is_address(word) || word.contains(',')).into_iter().chain([0]).collect(),
        Content::Amounts(test) => vec![amounts_width(words, test)],
        Content::Schedule => SCHEDULE_WIDTHS.to_vec(),
        Content::Phrase => (1..=PHRASE_WORDS).collect(),
        Content::Message => (words.len().saturating_sub(WORDS_AFTER_MESSAGE)..=words.len()).rev().collect(),
        // `implicitly required container POD`.
        Content::FieldPath if first == "implicitly" => vec![4],
        Content::FieldPath => vec![usize::from(first.starts_with("spec."))],
        Content::Source if starts_message(first) => vec![0],
        Content::Source => {
            let names_host = first.ends_with(',') || (first.starts_with('{') && !first.ends_with('}'));
            vec![if names_host && !second.is_empty() { 2 } else { 1 }]
        }
        Content::Unforeseen => vec![1 + remark_width(words), 0, 2, 3],
    };
    widths.retain(|width| *width <= words.len());
    widths
}

/// For a row from which someone took out the source. These are the first words of the kubelet and the scheduler.
fn starts_message(word: &str) -> bool {
    const FIRST_WORDS: [&str; 8] =
        ["Readiness", "Liveness", "Startup", "Failed", "Error", "Error:", "Back-off", "Unable"];
    FIRST_WORDS.contains(&word) || is_ratio(word) || word.starts_with("MountVolume.")
}

/// The words of the remark in brackets that follows the first word, if one does.
fn remark_width(words: &[Word]) -> usize {
    if !text_at(words, 1).starts_with('(') {
        return 0;
    }
    let mut remark = words.iter().skip(1).take(REMARK_WORDS);
    remark.position(|word| word.text.ends_with(')')).map_or(0, |last| last + 1)
}

fn amounts_width(words: &[Word], is_wanted: WordTest) -> usize {
    let pairs = words.iter().tuples::<(_, _)>();
    2 * pairs.take_while(|(resource, _)| resource.text.ends_with(':') && is_wanted(resource.text)).count()
}

pub fn is_age(word: &str) -> bool {
    Age::parse(word).is_some() || matches!(word, "<invalid>" | "<unknown>")
}

/// `5m`, `<unknown>`, `5m (x12 over 1h)`, or a date.
fn age_width(words: &[Word]) -> Option<usize> {
    let first = words.first()?.text;
    if is_age(first) || first == "<none>" {
        let is_repeated = text_at(words, 1).starts_with("(x") && text_at(words, 2) == "over" && words.len() >= 4;
        return Some(if is_repeated { 4 } else { 1 });
    }
    let is_weekday = first.len() == "Mon,".len() && first.ends_with(',');
    let is_day = first.len() >= "2026-01-01".len() && first.starts_with("20");
    if !is_weekday && !is_day {
        return None;
    }
    let is_date = |words: &[Word]| time::parse(&words.iter().map(|word| word.text).join(" ")).is_some();
    DATE_WIDTHS.into_iter().find(|width| words.get(..*width).is_some_and(is_date))
}
