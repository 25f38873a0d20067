//! Builds the objects of the candidate that the search chose, and notes its doubts.

use std::borrow::Cow;

use super::token::{Class, token};
use crate::model::form::Form;
use crate::model::tree::{Builder, Tag};
use crate::model::{limits, words};
use crate::read::items::Parsed;
use crate::read::yaml::scalar;
use crate::read::{Reading, causes};

/// How many characters of a name or a key a note quotes.
const QUOTED_NAME_CHARACTERS: usize = 80;

const TOO_MUCH_WORK: &str =
    "The collapsed text has too many readings for the limit on work, so this object and those after it were left out.";

/// A value as the text spells it.
#[derive(Clone, Copy)]
pub enum Spelling<'a> {
    /// The start of a mapping or list.
    Open(Tag),
    Plain(&'a str),
    Quoted(&'a str),
    Block {
        text: &'a str,
        ends_in_break: bool,
    },
}

/// What a candidate makes of one place in the text.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Nothing,
    /// An object starts here.
    Object(usize),
    /// An entry, or without a key an item, of the collection that is open at this depth.
    Value {
        depth: usize,
        key: Option<&'a str>,
        spelling: Spelling<'a>,
    },
    /// Another candidate, nearly as good, parted from this one here.
    Doubt(usize),
    /// Words that fit nowhere.
    Stray(usize),
    /// The search gave up here.
    Exhausted(usize),
}

pub struct Emitter<'a> {
    text: &'a str,
    /// What is added to a place in `text` when it is reported.
    base: u64,
    reading: &'a mut Reading,
    builder: Builder,
    object_start: usize,
    /// Whether words were left out of the object that is being built.
    has_strays: bool,
    doubts: Vec<usize>,
    objects: Vec<Parsed>,
}

/// Text with each run of white space made one space.
fn squeezed(text: &str) -> Cow<'_, str> {
    let text = text.trim_ascii_end();
    let is_uneven = text.contains("  ") || text.bytes().any(|byte| matches!(byte, b'\n' | b'\t' | b'\r'));
    if is_uneven { itertools::join(text.split_ascii_whitespace(), " ").into() } else { text.into() }
}

impl<'a> Emitter<'a> {
    pub fn new(text: &'a str, base: u64, reading: &'a mut Reading) -> Self {
        let builder = Builder::default();
        Self {
            text,
            base,
            reading,
            builder,
            object_start: 0,
            has_strays: false,
            doubts: Vec::new(),
            objects: Vec::new(),
        }
    }

    fn offset(&self, at: usize) -> u64 {
        self.base + at as u64
    }

    pub fn apply(&mut self, choice: &Choice) {
        match *choice {
            Choice::Nothing => {}
            Choice::Object(start) => {
                self.end_object(start);
                self.builder.open(Tag::Map);
            }
            Choice::Value { depth, key, spelling } => self.value(depth, key, spelling),
            Choice::Doubt(at) => self.doubts.push(at),
            Choice::Stray(at) => {
                self.has_strays = true;
                let cause = "Some words here fit nowhere in the object and were left out.";
                self.reading.damage(Some(self.offset(at)), cause);
            }
            Choice::Exhausted(at) => {
                self.builder.clear();
                self.doubts.retain(|doubt| *doubt < self.object_start);
                self.reading.hide(self.offset(self.object_start)..self.offset(self.text.len()));
                self.reading.damage(Some(self.offset(at)), TOO_MUCH_WORK);
            }
        }
    }

    fn value(&mut self, depth: usize, key: Option<&str>, spelling: Spelling) {
        while self.builder.depth() > depth {
            self.builder.close();
        }
        match key {
            Some(key) if key.starts_with(['"', '\'']) => {
                self.builder.key(scalar::unquote(key).as_deref().unwrap_or(key))
            }
            Some(key) => self.builder.key(key),
            None => {}
        }
        match spelling {
            Spelling::Open(tag) => self.builder.open(tag),
            Spelling::Plain("{}") => self.builder.scalar(Tag::Map, ""),
            Spelling::Plain("[]") => self.builder.scalar(Tag::List, ""),
            Spelling::Plain(text) => {
                let text = squeezed(text);
                let (tag, text) = scalar::plain(&text);
                self.builder.scalar(tag, &text);
            }
            Spelling::Quoted(text) => {
                self.builder.scalar(Tag::String, scalar::unquote(text).as_deref().unwrap_or(text))
            }
            Spelling::Block { text, ends_in_break } => {
                let ending = if ends_in_break { "\n" } else { "" };
                self.builder.scalar(Tag::String, &(squeezed(text) + ending));
            }
        }
    }

    fn end_object(&mut self, end: usize) {
        let start = std::mem::replace(&mut self.object_start, end);
        let range = self.offset(start)..self.offset(end);
        if std::mem::take(&mut self.has_strays) {
            self.reading.guard(range.clone(), &self.text.as_bytes()[start..end]);
        }
        if self.builder.depth() == 0 {
            return;
        }
        let tree = self.builder.finish();
        if end - start > limits::OBJECT_BYTES {
            self.reading.damage(Some(range.start), causes::too_large());
            self.reading.hide(range);
        } else if !tree.root().is_empty() {
            self.objects.push(Parsed::new(tree, range, Form::Rebuilt));
        }
    }

    pub fn finish(mut self) -> Vec<Parsed> {
        self.end_object(self.text.len());
        let mut doubts = std::mem::take(&mut self.doubts);
        doubts.sort();
        doubts.dedup();
        for at in doubts {
            self.note_doubt(at);
        }
        self.objects
    }

    fn note_doubt(&mut self, at: usize) {
        let offset = self.offset(at);
        let index = self.objects.partition_point(|object| object.range.end <= offset);
        let object = self.objects.get(index).map(|object| object.tree.root()).unwrap_or_default();
        // A key inside a Secret may be a part of its value.
        let may_be_secret = matches!(object.text_at("kind"), "Secret" | "");
        let doubted = match token(self.text, at).class {
            // Which manager owns which label is not worth a reader's attention.
            Class::Key(key) if key.starts_with("f:") => return,
            Class::Key(key) if !may_be_secret => format!("`{}`", words::shorten(key, QUOTED_NAME_CHARACTERS)),
            Class::Dash => "a dash".into(),
            _ => "a key".into(),
        };
        let name = words::shorten(object.text_at("metadata.name"), QUOTED_NAME_CHARACTERS);
        let doubt = "had another reading: it may belong to another level, or to the text before it";
        self.reading.note(Some(offset), format!("In {name}, {doubted} {doubt}."));
    }
}
