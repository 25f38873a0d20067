//! Texts that are sought wherever they stand, whatever signs they hold: the values of Secrets, and the user's own words.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, BuildError};
use rustc_hash::FxHashMap;

use super::mark::{Category, Mark, What};
use crate::model::words::capitalize;
use crate::privacy::redact::escapes;

/// Only this much of each text is in the automaton, which so stays small for thousands of Secrets.
const HEAD_BYTES: usize = 32;
/// A value this long is replaced even inside a longer word.
const DISTINCTIVE_VALUE: usize = 12;
/// Whoever adds `acme` also means `AcmeBank`, but not the `hp` in `php`.
const DISTINCTIVE_WORD: usize = 4;

#[derive(Default)]
pub struct Sought {
    values: FxHashMap<Box<[u8]>, Category>,
    /// In lower case.
    words: BTreeSet<Vec<u8>>,
}

impl Sought {
    /// Also as JSON and YAML quote it.
    pub fn add_value(&mut self, category: Category, value: &str) {
        let in_json = value.replace('\\', "\\\\").replace('"', "\\\"");
        for spelling in [value, &in_json, &value.replace('\'', "''")] {
            self.values.entry(escapes::undone(spelling).as_bytes().into()).or_insert(category);
        }
    }

    pub fn add_word(&mut self, word: &str) {
        let small = word.trim().to_lowercase();
        if small.is_empty() {
            return;
        }
        // The search folds only the case of ASCII, and a name writes a space in other ways.
        for cased in [word.trim().into(), small.to_uppercase(), capitalize(&small), small] {
            for space in [" ", "-", "_", "+", ""] {
                self.words.insert(escapes::undone(&cased).replace(' ', space).to_ascii_lowercase().into_bytes());
            }
        }
    }
}

pub struct Literals {
    sought: Sought,
    heads: AhoCorasick,
    /// For each head, those of the texts that begin with it.
    lengths: Vec<BTreeSet<usize>>,
}

impl Literals {
    pub fn new(sought: Sought) -> Result<Self, BuildError> {
        let mut by_head = BTreeMap::<Vec<u8>, BTreeSet<usize>>::new();
        let texts = sought.values.keys().map(|value| &value[..]).chain(sought.words.iter().map(|word| &word[..]));
        for text in texts.filter(|text| !text.is_empty()) {
            by_head.entry(text[..text.len().min(HEAD_BYTES)].to_ascii_lowercase()).or_default().insert(text.len());
        }
        let heads = AhoCorasick::builder().ascii_case_insensitive(true).build(by_head.keys())?;
        Ok(Self { sought, heads, lengths: by_head.into_values().collect() })
    }

    pub fn find(&self, text: &str, marks: &mut Vec<Mark>) {
        if self.lengths.is_empty() {
            return;
        }
        let bytes = text.as_bytes();
        for head in self.heads.find_overlapping_iter(bytes) {
            for length in &self.lengths[head.pattern().as_usize()] {
                let range = head.start()..head.start() + length;
                let Some(found) = bytes.get(range.clone()) else { break };
                let neighbours = (bytes[..range.start].last(), bytes.get(range.end));
                marks.extend(self.meaning(found, neighbours).map(|what| Mark { range, what }));
            }
        }
    }

    fn meaning(&self, found: &[u8], (before, after): (Option<&u8>, Option<&u8>)) -> Option<What> {
        let stands_alone =
            !before.is_some_and(u8::is_ascii_alphanumeric) && !after.is_some_and(u8::is_ascii_alphanumeric);
        if let Some(category) = self.sought.values.get(found) {
            let is_number = found.iter().all(u8::is_ascii_digit);
            let is_fraction = is_number && before == Some(&b'.');
            if (stands_alone && !is_fraction) || (found.len() >= DISTINCTIVE_VALUE && !is_number) {
                return Some(What::Secret(*category));
            }
        }
        let may_be_word = !self.sought.words.is_empty()
            && (stands_alone || (found.len() >= DISTINCTIVE_WORD && !found.iter().all(u8::is_ascii_digit)));
        (may_be_word && self.sought.words.contains(&found.to_ascii_lowercase())).then_some(What::Name(Category::Word))
    }
}
