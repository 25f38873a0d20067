//! Builds the objects of the reading that the search chose, and notes its doubts.

use std::borrow::Cow;

use super::token::{Class, token};
use crate::model::form::Form;
use crate::model::tree::{Builder, Tag};
use crate::model::words;
use crate::read::Reading;
use crate::read::items::Item;
use crate::read::yaml::scalar;

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Open(Tag),
    Plain(&'a str),
    Quoted(&'a str),
    /// A block scalar's text, and whether it ends in a line break.
    Block(&'a str, bool),
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Nothing,
    /// An object starts here.
    Object(usize),
    /// An entry, or without a key an item, of the collection that is open at this depth.
    Value {
        depth: usize,
        key: Option<&'a str>,
        content: Content<'a>,
    },
    /// Another reading parted from this one here.
    Doubt(usize),
    /// Words that fit nowhere.
    Stray(usize),
    /// The search gave up here.
    Exhausted(usize),
}

pub struct Emitter<'a> {
    text: &'a str,
    base: u64,
    reading: &'a mut Reading,
    builder: Builder,
    start: usize,
    doubts: Vec<usize>,
    items: Vec<Item>,
}

/// Text with each run of white space made one space.
fn squeezed(text: &str) -> Cow<'_, str> {
    let text = text.trim_ascii_end();
    let uneven = text.contains("  ") || text.bytes().any(|byte| matches!(byte, b'\n' | b'\t' | b'\r'));
    if uneven { text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into() } else { text.into() }
}

impl<'a> Emitter<'a> {
    pub fn new(text: &'a str, base: u64, reading: &'a mut Reading) -> Self {
        Self { text, base, reading, builder: Builder::default(), start: 0, doubts: Vec::new(), items: Vec::new() }
    }

    pub fn apply(&mut self, step: &Step) {
        match *step {
            Step::Nothing => {}
            Step::Object(start) => {
                self.end_object(start);
                self.builder.open(Tag::Map);
            }
            Step::Value { depth, key, content } => self.value(depth, key, content),
            Step::Doubt(at) => self.doubts.push(at),
            Step::Exhausted(at) => {
                self.builder.clear();
                self.doubts.retain(|doubt| *doubt < self.start);
                self.reading.file.sensitive.push(self.base + self.start as u64..self.base + self.text.len() as u64);
                let cause = "The collapsed text has too many readings for the limit on work, so this object and those after it were left out.";
                self.reading.damage(Some(self.base + at as u64), cause);
            }
            Step::Stray(at) => self
                .reading
                .damage(Some(self.base + at as u64), "Some words here fit nowhere in the object and were left out."),
        }
    }

    fn value(&mut self, depth: usize, key: Option<&str>, content: Content) {
        while self.builder.depth() > depth {
            self.builder.close();
        }
        if let Some(key) = key {
            let unquoted = key.starts_with(['"', '\'']).then(|| scalar::unquote(key)).flatten();
            self.builder.key(unquoted.as_deref().unwrap_or(key));
        }
        match content {
            Content::Open(tag) => self.builder.open(tag),
            Content::Plain("{}") => self.builder.scalar(Tag::Map, ""),
            Content::Plain("[]") => self.builder.scalar(Tag::List, ""),
            Content::Plain(text) => {
                let text = squeezed(text);
                let (tag, text) = scalar::plain(&text);
                self.builder.scalar(tag, &text);
            }
            Content::Quoted(text) => self.builder.scalar(Tag::String, scalar::unquote(text).as_deref().unwrap_or(text)),
            Content::Block(text, newline) => {
                self.builder.scalar(Tag::String, &(squeezed(text) + if newline { "\n" } else { "" }))
            }
        }
    }

    fn end_object(&mut self, end: usize) {
        let start = std::mem::replace(&mut self.start, end);
        if self.builder.depth() > 0 {
            let tree = self.builder.finish();
            let range = self.base + start as u64..self.base + end as u64;
            self.items.extend((!tree.root().is_empty()).then_some(Item {
                tree,
                range,
                form: Form::Rebuilt,
                trimmed: false,
            }));
        }
    }

    pub fn finish(mut self) -> Vec<Item> {
        self.end_object(self.text.len());
        self.doubts.sort();
        self.doubts.dedup();
        for at in self.doubts {
            let place = self.base + at as u64;
            let object =
                self.items.get(self.items.partition_point(|item| item.range.end <= place)).map(|item| item.tree.root());
            let name = words::shorten(object.unwrap_or_default().text_at("metadata.name"), 80);
            // A key inside a Secret may be a part of its value.
            let is_secret = object.is_none_or(|object| matches!(object.text_at("kind"), "Secret" | ""));
            let what = match token(self.text, at).class {
                // Which manager owns which label is not worth a reader's attention.
                Class::Key(key) if key.starts_with("f:") => continue,
                Class::Key(key) if !is_secret => format!("`{}`", words::shorten(key, 80)),
                Class::Dash => "a dash".into(),
                _ => "a key".into(),
            };
            self.reading.note(
                Some(place),
                format!(
                    "In {name}, {what} had another reading: it may belong to another level, or to the text before it."
                ),
            );
        }
        self.items
    }
}
