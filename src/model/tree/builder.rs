//! Builds trees in document order. One builder serves many trees, so that its buffers are allocated once.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::{CUT_MARK, INLINE, Node, Tag, Tree};
use crate::model::{field, limits};

/// Up to this many keys, comparing each with each is faster than a set.
const FEW_KEYS: usize = 20;
/// Most scalars are no longer than this.
const SHORT_SCALAR_BYTES: usize = 48;

#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    /// Checked to be UTF-8 once at the end, which is faster than checking each scalar.
    text: Vec<u8>,
    /// The positions of the mappings and lists that are not closed yet, outermost first.
    open: Vec<usize>,
    /// The key of the next value.
    key: Option<u16>,
    repeats_key: bool,
}

impl Builder {
    /// Names the next value, where the name is one of the schema's. False where it is not.
    #[inline(always)]
    pub fn try_schema_key(&mut self, name: &[u8]) -> bool {
        self.key = field::id(name);
        self.key.is_some()
    }

    /// Names the next value. A key past the limit is cut there, and ends in an ellipsis.
    pub fn key(&mut self, key: &str) {
        if key.len() > limits::KEY_BYTES {
            let kept = key.floor_char_boundary(limits::KEY_BYTES - CUT_MARK.len_utf8());
            self.key(&format!("{}{CUT_MARK}", &key[..kept]));
        } else if !self.try_schema_key(key.as_bytes()) {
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
        // In wasm, a copy of unknown length is a slow call out of the module. So too much is copied, and cut off again.
        match source.first_chunk::<SHORT_SCALAR_BYTES>() {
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
        let Some(position) = self.open.pop() else { return };
        let inner_nodes = self.nodes.len() - position - 1;
        let node = &mut self.nodes[position];
        node.length = inner_nodes as u32;
        if node.tag == Tag::Map && self.has_repeated_key(position) {
            self.repeats_key = true;
        }
    }

    /// The entries of the mapping that was closed last, which reach to the end of the nodes.
    fn entries(&self, mapping: usize) -> impl Iterator<Item = &Node> + Clone {
        let mut position = mapping + 1;
        std::iter::from_fn(move || {
            let entry = self.nodes.get(position)?;
            position += entry.span();
            Some(entry)
        })
    }

    fn has_repeated_key(&self, mapping: usize) -> bool {
        let mut entries = self.entries(mapping);
        // Fields are numbered in the order in which kubectl prints them, so this settles most mappings.
        if entries.clone().is_sorted_by(|one, next| one.key < next.key) {
            return false;
        }
        let key_text = |node: &Node| self.text.get(node.inline_key());
        if entries.clone().nth(FEW_KEYS).is_some() {
            let mut seen = FxHashSet::default();
            return !entries.all(|entry| seen.insert((entry.key, key_text(entry))));
        }
        while let Some(entry) = entries.next() {
            if entries.clone().any(|later| later.key == entry.key && key_text(later) == key_text(entry)) {
                return true;
            }
        }
        false
    }

    /// The number of mappings and lists that are open.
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
                for item in items {
                    self.json(item);
                }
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
        self.key = None;
        self.repeats_key = false;
    }

    /// Closes whatever is open and hands the tree over. Of a repeated key the last counts, as it does for kubectl.
    pub fn finish(&mut self) -> Tree {
        while !self.open.is_empty() {
            self.close();
        }
        let text = std::str::from_utf8(&self.text).unwrap_or_default();
        let tree = Tree { nodes: self.nodes.as_slice().into(), text: text.into() };
        let repeats_key = self.repeats_key;
        self.clear();
        if !repeats_key {
            return tree;
        }
        self.json(&tree.root().to_json());
        // Long keys that differ may be alike once they are cut, and another round would not part them.
        self.repeats_key = false;
        self.finish()
    }
}
