//! Replaces what identifies a site with stable stand-ins, so that a report or a log still correlates.
//!
//! Every finder looks at the same, unchanged text and marks spans of it. Spans that overlap are joined, and the text is
//! written once. So no finder can spoil what another would have found, and in doubt more is replaced.

pub(super) mod addresses;
pub(super) mod credential_words;
pub(super) mod credentials;
pub(super) mod escapes;
pub(super) mod hosts;
pub(super) mod introduced;
pub(super) mod known;
mod report;
pub(super) mod span;
pub(super) mod stated;
pub(super) mod tokens;

use rustc_hash::FxHashMap;

use self::escapes::Unescaped;
use self::known::Known;
use self::span::{Class, Span};
use crate::link::Dump;

pub(super) fn names_credential(name: &str) -> bool {
    credential_words::named_by(name).is_some()
}

/// Where a text gives a value after a credential's name, in order.
pub(super) fn credential_ranges(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let mut spans = Vec::new();
    credentials::find(text, &Known::default(), &mut spans);
    span::joined(spans).into_iter().map(|span| span.range)
}

pub struct Redactor {
    known: Known,
    /// For each class, the number of each text that was replaced.
    numbers: FxHashMap<Class, FxHashMap<String, usize>>,
}

impl Redactor {
    /// It learns the names and values that the dumps state. Without any, it still finds what has a shape.
    pub fn new(dumps: &[&Dump]) -> Self {
        Self { known: stated::collect(dumps), numbers: FxHashMap::default() }
    }

    /// Redacts one text, such as a log's line or a file's path. It needs no sight of what follows: a name that this
    /// text introduces, as in `node "db-7"`, is replaced here and in every later text.
    pub fn text(&mut self, text: &str) -> String {
        self.learn(text);
        self.replace(text)
    }

    fn learn(&mut self, text: &str) {
        introduced::learn(&escapes::undone(text), &mut self.known);
    }

    fn replace(&mut self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        let mut written = 0;
        for span in self.spans(text) {
            redacted += &text[written..span.range.start];
            redacted += &self.stand_in(span.class, &text[span.range.clone()]);
            written = span.range.end;
        }
        redacted + &text[written..]
    }

    /// In order, and apart from one another.
    fn spans(&self, text: &str) -> Vec<Span> {
        let Some(unescaped) = Unescaped::of(text) else { return span::joined(self.find_all(text)) };
        let mut spans = self.find_all(unescaped.text());
        for span in &mut spans {
            span.range = unescaped.original_range(&span.range);
        }
        // What looks like an escape may be a plain part of a password.
        self.find_values(text, &mut spans);
        span::joined(spans)
    }

    fn find_values(&self, text: &str, spans: &mut Vec<Span>) {
        self.known.find(text, spans);
        credentials::find(text, &self.known, spans);
        tokens::find(text, spans);
    }

    fn find_all(&self, text: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        self.find_values(text, &mut spans);
        addresses::find(text, &mut spans);
        hosts::find(text, &mut spans);
        spans
    }

    fn stand_in(&mut self, class: Class, original: &str) -> String {
        let spelling = escapes::undone(original);
        let identity = if class.ignores_case() { spelling.to_lowercase() } else { spelling.into() };
        let numbers = self.numbers.entry(class).or_default();
        let next = numbers.len() + 1;
        format!("redacted-{}-{}", class.name(), numbers.entry(identity).or_insert(next))
    }
}
