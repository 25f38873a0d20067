//! Joins patterns that differ in one word, where that word is seen to be a name.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::MASK;
use crate::logs::trace::is_exception_name;

/// Each round masks at most one more word of a pattern.
const ROUNDS: usize = 3;
/// How many different words in one place show that it holds names. Two or three may be alternatives of a sentence.
const LEAST_NAMES: usize = 4;
/// Fewer are enough of words that look like names by themselves.
const LEAST_COMPOUNDS: usize = 2;
/// How many words a pattern must keep, to still say something.
const LEAST_WORDS: usize = 3;
/// Words that tell how something went, as do those that end in `ed` and `ing`. They are never names.
const OUTCOMES: &[&str] = &[
    "not",
    "no",
    "ok",
    "up",
    "down",
    "true",
    "false",
    "error",
    "failure",
    "success",
    "successful",
    "timeout",
    "reset",
    "ready",
    "healthy",
    "unhealthy",
    "found",
    "lost",
    "forbidden",
    "unavailable",
    "unreachable",
    "invalid",
    "eof",
];

/// The patterns that agree in all but one place.
#[derive(Default)]
struct Siblings {
    count: usize,
    compounds: usize,
    /// Whether one has a mask there, which shows by itself that the place holds names.
    has_mask: bool,
}

/// For each of `patterns`, the pattern under which it is listed: itself, or one with more masks.
pub fn widen<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut widened: Vec<String> = patterns.into_iter().map(String::from).collect();
    for _ in 0..ROUNDS {
        let siblings = count_siblings(&widened);
        for pattern in &mut widened {
            if let Some(place) = place_of_name(pattern, &siblings) {
                pattern.replace_range(place, MASK);
            }
        }
    }
    widened
}

/// Whether `narrow` is `wide`, or could be widened to it.
pub fn covers(wide: &str, narrow: &str) -> bool {
    let (own, others) = (places(wide), places(narrow));
    let mut masked = String::new();
    let mut from = 0;
    for (place, other) in own.into_iter().zip(others) {
        if &wide[place] == MASK && !is_outcome(&narrow[other.clone()]) {
            masked.extend([&narrow[from..other.start], MASK]);
            from = other.end;
        }
    }
    masked + &narrow[from..] == wide
}

fn count_siblings(patterns: &[String]) -> FxHashMap<u64, Siblings> {
    let mut all = FxHashMap::<_, Siblings>::default();
    for pattern in patterns.iter().collect::<BTreeSet<_>>() {
        for place in places(pattern) {
            let word = &pattern[place.clone()];
            if !is_outcome(word) {
                let siblings = all.entry(surroundings(pattern, &place)).or_default();
                siblings.count += 1;
                siblings.compounds += usize::from(is_compound(word));
                siblings.has_mask |= word == MASK;
            }
        }
    }
    all
}

/// The word that most siblings differ in, if they show it to be a name.
fn place_of_name(pattern: &str, all: &FxHashMap<u64, Siblings>) -> Option<Range<usize>> {
    let words: Vec<_> = places(pattern).into_iter().filter(|place| &pattern[place.clone()] != MASK).collect();
    if words.len() <= LEAST_WORDS {
        return None;
    }
    let count = |place: &Range<usize>| {
        let word = &pattern[place.clone()];
        let siblings = all.get(&surroundings(pattern, place)).filter(|_| !is_outcome(word))?;
        let has_compounds = is_compound(word) && siblings.compounds >= LEAST_COMPOUNDS;
        (siblings.has_mask || has_compounds || siblings.count >= LEAST_NAMES).then_some(siblings.count)
    };
    words
        .into_iter()
        .filter_map(|place| Some((count(&place)?, place)))
        .max_by_key(|(count, _)| *count)
        .map(|best| best.1)
}

fn surroundings(pattern: &str, place: &Range<usize>) -> u64 {
    FxBuildHasher.hash_one((&pattern[..place.start], &pattern[place.end..]))
}

/// A name from code of three words or more, such as `PodDisruptionBudget`.
fn is_compound(word: &str) -> bool {
    let joints = word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    joints.count() >= 2
}

fn is_outcome(word: &str) -> bool {
    let is_participle =
        (word.ends_with("ed") || word.ends_with("ing")) && !word.chars().skip(1).any(char::is_uppercase);
    is_participle
        || is_exception_name(word.as_bytes())
        || OUTCOMES.iter().any(|outcome| outcome.eq_ignore_ascii_case(word))
}

/// Where the words and the masks of a pattern are.
fn places(pattern: &str) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    let mut at = 0;
    while let Some(first) = pattern[at..].chars().next() {
        let rest = &pattern[at..];
        let word_length = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let length = if rest.starts_with(MASK) { MASK.len() } else { word_length };
        if length > 0 {
            places.push(at..at + length);
        }
        at += length.max(first.len_utf8());
    }
    places
}
