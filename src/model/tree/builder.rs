//! Builds trees in document order. One builder serves many trees, so that its buffers are allocated once.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::{INLINE, Node, Tag, Tree};
use crate::model::{field, limits};

/// Up to this many keys, comparing each with each is faster than a set.
const FEW_KEYS: usize = 20;

#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    /// Checked to be UTF-8 once at the end, which is faster than checking each scalar.
    text: Vec<u8>,
    open: Vec<usize>,
    key: Option<u16>,
    repeats_key: bool,
}

impl Builder {
    /// Names the next value, where the name is one of the schema's.
    #[inline(always)]
    pub fn field(&mut self, name: &[u8]) -> bool {
        self.key = field::id(name);
        self.key.is_some()
    }

    /// Names the next value. A key past the limit is cut there, and ends in an ellipsis.
    pub fn key(&mut self, key: &str) {
        if key.len() > limits::KEY_BYTES {
            self.key(&[&key[..key.floor_char_boundary(limits::KEY_BYTES - '…'.len_utf8())], "…"].concat());
        } else if !self.field(key.as_bytes()) {
            self.text.extend_from_slice(key.as_bytes());
            self.key = Some(INLINE | key.len() as u16);
        }
    }

    #[inline(always)]
    fn node(&mut self, tag: Tag, length: usize) {
        let key = self.key.take().unwrap_or(INLINE);
        self.nodes.push(Node { tag, key, at: self.text.len() as u32, length: length as u32 });
    }

    pub fn scalar(&mut self, tag: Tag, text: &str) {
        self.node(tag, text.len());
        self.text.extend_from_slice(text.as_bytes());
    }

    /// A scalar that is the first `length` bytes of `source`, which must be ASCII.
    #[inline(always)]
    pub fn ascii(&mut self, tag: Tag, source: &[u8], length: usize) {
        self.node(tag, length);
        let end = self.text.len() + length;
        // In wasm, a copy of unknown length is a slow call out of the module.
        match source.first_chunk::<48>() {
            Some(chunk) if length <= chunk.len() => self.text.extend_from_slice(chunk),
            _ => self.text.extend_from_slice(source.get(..length).unwrap_or_default()),
        }
        self.text.truncate(end);
    }

    pub fn open(&mut self, tag: Tag) {
        self.open.push(self.nodes.len());
        self.node(tag, 0);
    }

    pub fn close(&mut self) {
        let count = self.nodes.len();
        if let Some((at, node)) = self.open.pop().and_then(|at| Some((at, self.nodes.get_mut(at)?))) {
            node.length = (count - at - 1) as u32;
            let is_map = node.tag == Tag::Map;
            self.repeats_key |= is_map && self.has_repeated_key(at);
        }
    }

    fn has_repeated_key(&self, map: usize) -> bool {
        let entries = std::iter::successors(Some(map + 1), |at| Some(at + self.nodes.get(*at)?.span()));
        let entries = entries.map_while(|at| self.nodes.get(at));
        // Fields are numbered in the order in which kubectl prints them, so this settles most mappings.
        if entries.clone().is_sorted_by(|one, next| one.key < next.key) {
            return false;
        }
        let text = |node: &Node| self.text.get(node.inline_key());
        if entries.clone().nth(FEW_KEYS).is_some() {
            let mut seen = FxHashSet::default();
            return !entries.clone().all(|node| seen.insert((node.key, text(node))));
        }
        let mut rest = entries;
        while let Some(node) = rest.next() {
            if rest.clone().any(|other| other.key == node.key && text(other) == text(node)) {
                return true;
            }
        }
        false
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn json(&mut self, json: &Json) {
        match json {
            Json::Null => self.scalar(Tag::Null, ""),
            Json::Bool(value) => self.scalar(Tag::Bool, if *value { "true" } else { "false" }),
            Json::Number(number) => self.scalar(Tag::Number, &number.to_string()),
            Json::String(text) => self.scalar(Tag::String, text),
            Json::Array(items) => {
                self.open(Tag::List);
                items.iter().for_each(|item| self.json(item));
                self.close();
            }
            Json::Object(entries) => {
                self.open(Tag::Map);
                for (key, value) in entries {
                    self.key(key);
                    self.json(value);
                }
                self.close();
            }
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.text.clear();
        self.open.clear();
        (self.key, self.repeats_key) = (None, false);
    }

    /// Closes whatever is open and hands the tree over. Of a repeated key the last counts, as it does for kubectl.
    pub fn finish(&mut self) -> Tree {
        while !self.open.is_empty() {
            self.close();
        }
        let text = std::str::from_utf8(&self.text).unwrap_or_default();
        let tree = Tree { nodes: self.nodes.as_slice().into(), text: text.into() };
        if self.repeats_key {
            self.clear();
            self.json(&tree.root().to_json());
            self.repeats_key = false;
            return self.finish();
        }
        self.clear();
        tree
    }
}
