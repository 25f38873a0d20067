//! The compact, immutable tree that holds one object: a flat array of nodes over one string.

mod builder;

use std::ops::Range;
use std::rc::Rc;

pub use builder::Builder;
use serde_json::Value as Json;

use super::{field, limits, time};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Tag {
    Null,
    Bool,
    Number,
    String,
    Map,
    List,
}

/// Set in [`Node::key`] where the key is no schema field name: the other bits then give its length in the text.
const INLINE: u16 = 0x8000;

/// What a key that was longer than the limit ends in.
const CUT_MARK: char = '…';

#[derive(Clone, Copy, Debug)]
struct Node {
    tag: Tag,
    /// A field's id, or [`INLINE`] and a length.
    key: u16,
    /// Where the scalar starts in the text. An inline key ends there.
    at: u32,
    /// A scalar's length, or the number of nodes inside a mapping or list.
    length: u32,
}

impl Node {
    /// The number of nodes that it takes, with those inside it.
    #[inline(always)]
    fn span(self) -> usize {
        if matches!(self.tag, Tag::Map | Tag::List) { 1 + self.length as usize } else { 1 }
    }

    /// Where its key stands in the text. Empty for a field of the schema.
    #[inline(always)]
    fn inline_key(self) -> Range<usize> {
        let length = if self.key & INLINE == 0 { 0 } else { usize::from(self.key & !INLINE) };
        self.at as usize - length..self.at as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Rc<[Node]>,
    text: Rc<str>,
}

impl Tree {
    pub fn root(&self) -> Value<'_> {
        Value { nodes: &self.nodes, text: &self.text }
    }

    /// Whether a key was longer than the limit.
    pub fn has_cut_key(&self) -> bool {
        // Nearly every tree is too small to hold one.
        if self.text.len() <= limits::KEY_BYTES / 2 {
            return false;
        }
        let mut keys = self.root().descendants().map(Value::key);
        keys.any(|key| key.len() + char::MAX.len_utf8() > limits::KEY_BYTES && key.ends_with(CUT_MARK))
    }

    pub fn from_json(json: &Json) -> Self {
        let mut builder = Builder::default();
        builder.json(json);
        builder.finish()
    }
}

/// A place in a tree, which may be missing. Asking a missing value for a field gives a missing value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Value<'a> {
    nodes: &'a [Node],
    text: &'a str,
}

impl<'a> Value<'a> {
    pub fn tag(self) -> Tag {
        self.nodes.first().map_or(Tag::Null, |node| node.tag)
    }

    /// Neither missing nor null.
    pub fn exists(self) -> bool {
        self.tag() != Tag::Null
    }

    /// The key under which this value stands in its mapping.
    pub fn key(self) -> &'a str {
        match self.nodes.first() {
            Some(node) if node.key & INLINE == 0 => field::name(node.key),
            Some(node) => self.text.get(node.inline_key()).unwrap_or(""),
            None => "",
        }
    }

    /// The entries of a mapping or the items of a list.
    pub fn children(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let mut rest = self.nodes.get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let (nodes, after) = rest.split_at_checked(rest.first()?.span())?;
            rest = after;
            Some(Value { nodes, text: self.text })
        })
    }

    /// Every value inside this one, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Value<'a>> {
        (1..self.nodes.len()).map(move |position| self.inner(position))
    }

    /// The value whose node stands at this position among this one's.
    #[inline(always)]
    fn inner(self, position: usize) -> Self {
        let span = self.nodes.get(position).map_or(0, |node| node.span());
        Self { nodes: self.nodes.get(position..position + span).unwrap_or_default(), ..self }
    }

    /// Whether the two are one place in one tree.
    pub fn is_same(self, other: Self) -> bool {
        !self.nodes.is_empty() && std::ptr::eq(self.nodes, other.nodes)
    }

    /// Whether the other is this value, or lies inside it.
    pub fn encloses(self, other: Self) -> bool {
        !other.nodes.is_empty() && self.nodes.as_ptr_range().contains(&other.nodes.as_ptr())
    }

    /// Whether it has no entries or items, which holds for any scalar too.
    pub fn is_empty(self) -> bool {
        self.nodes.len() <= 1
    }

    pub fn get(self, key: &str) -> Self {
        self.child(key.as_bytes())
    }

    /// The hottest loop of linking and diagnosing, so it walks the nodes itself.
    #[inline(always)]
    fn child(self, key: &[u8]) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let wanted = field::id(key).unwrap_or(INLINE | key.len() as u16);
        let mut position = 1;
        while let Some(node) = self.nodes.get(position) {
            if node.key == wanted {
                let child = self.inner(position);
                // Of an inline key, only the length has been compared so far.
                if wanted & INLINE == 0 || child.key().as_bytes() == key {
                    return child;
                }
            }
            position += node.span();
        }
        Self::default()
    }

    /// Follows a dotted path such as `spec.nodeName`.
    pub fn at(self, path: &str) -> Self {
        let (mut value, mut rest) = (self, path.as_bytes());
        while let Some(dot) = first_dot(rest) {
            value = value.child(&rest[..dot]);
            if value.is_empty() {
                return Self::default();
            }
            rest = &rest[dot + 1..];
        }
        value.child(rest)
    }

    /// The entries or items at a dotted path.
    pub fn each(self, path: &str) -> impl Iterator<Item = Value<'a>> + Clone + use<'a> {
        self.at(path).children()
    }

    /// The first item whose field `key` is `text`.
    pub fn find(self, key: &str, text: &str) -> Self {
        self.children().find(|item| item.child(key.as_bytes()).text() == text).unwrap_or_default()
    }

    pub fn first(self) -> Self {
        self.children().next().unwrap_or_default()
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// A scalar's text; empty for anything else.
    pub fn text(self) -> &'a str {
        match self.nodes.first() {
            Some(node) if !matches!(node.tag, Tag::Map | Tag::List) => {
                self.text.get(node.at as usize..node.at as usize + node.length as usize).unwrap_or("")
            }
            _ => "",
        }
    }

    pub fn text_at(self, path: &str) -> &'a str {
        self.at(path).text()
    }

    /// The text, unless it is empty.
    pub fn non_empty(self) -> Option<&'a str> {
        Some(self.text()).filter(|text| !text.is_empty())
    }

    /// A whole number, kept small enough that sums and products of a few cannot overflow.
    pub fn integer(self) -> Option<i64> {
        self.text().trim_end_matches(".0").parse::<i32>().ok().map(i64::from)
    }

    pub fn is_true(self) -> bool {
        matches!(self.text(), "true" | "True")
    }

    pub fn is_false(self) -> bool {
        matches!(self.text(), "false" | "False")
    }

    pub fn time(self) -> Option<time::Time> {
        time::parse(self.text())
    }

    /// The entry of `status.conditions` with this type.
    pub fn condition(self, name: &str) -> Self {
        self.at("status.conditions").find("type", name)
    }

    /// A mapping as `key=value` pairs.
    pub fn pairs(self) -> Vec<String> {
        self.children().map(|entry| format!("{}={}", entry.key(), entry.text())).collect()
    }

    /// All the scalars and uncommon keys of the whole tree, run together: a quick test before an exact one.
    pub fn all_text(self) -> &'a str {
        self.text
    }

    pub fn to_json(self) -> Json {
        match self.tag() {
            Tag::Null => Json::Null,
            Tag::Bool => Json::Bool(self.is_true()),
            Tag::Number => number_to_json(self.text()),
            Tag::String => self.text().into(),
            Tag::List => self.children().map(Self::to_json).collect(),
            Tag::Map => self.children().map(|entry| (entry.key(), entry.to_json())).collect(),
        }
    }
}

/// Looks at eight bytes at a time. Paths are too short for `memchr` to pay, and a loop over bytes is mispredicted.
#[inline(always)]
fn first_dot(path: &[u8]) -> Option<usize> {
    const EACH_BYTE: u64 = u64::MAX / u8::MAX as u64;
    const HIGH_BITS: u64 = EACH_BYTE << 7;
    let Some(last_start) = path.len().checked_sub(size_of::<u64>()) else {
        return path.iter().position(|byte| *byte == b'.');
    };
    let mut start = 0;
    loop {
        let zero_for_dot = u64::from_le_bytes(*path[start..].first_chunk()?) ^ (EACH_BYTE * u64::from(b'.'));
        let dots = zero_for_dot.wrapping_sub(EACH_BYTE) & !zero_for_dot & HIGH_BITS;
        if dots != 0 {
            return Some(start + (dots.trailing_zeros() / u8::BITS) as usize);
        }
        if start == last_start {
            return None;
        }
        start = last_start.min(start + size_of::<u64>());
    }
}

/// A number that JSON cannot hold stays text.
fn number_to_json(text: &str) -> Json {
    let Ok(number) = text.parse::<serde_json::Number>() else { return text.into() };
    match text.parse::<f64>() {
        // `serde_json` may get the last digit of a fraction wrong.
        Ok(exact) if number.is_f64() => exact.into(),
        _ => number.into(),
    }
}
