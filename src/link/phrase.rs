//! The texts of events, each kept once. They repeat a great deal, so a filter tests each text and not each event.

use std::rc::Rc;

use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Phrase {
    /// The same for equal texts, and below [`super::Dump::phrase_count`].
    pub number: usize,
    pub text: Rc<str>,
}

/// What an event says.
#[derive(Clone, Debug)]
pub struct Wording {
    pub event_type: Phrase,
    pub reason: Phrase,
    pub message: Phrase,
}

impl Wording {
    pub fn phrases(&self) -> [&Phrase; 3] {
        [&self.event_type, &self.reason, &self.message]
    }
}

#[derive(Default)]
pub struct Phrases(FxHashMap<Rc<str>, usize>);

impl Phrases {
    pub fn of(&mut self, text: &str) -> Phrase {
        if let Some((text, number)) = self.0.get_key_value(text) {
            return Phrase { number: *number, text: text.clone() };
        }
        let phrase = Phrase { number: self.count(), text: text.into() };
        self.0.insert(phrase.text.clone(), phrase.number);
        phrase
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
