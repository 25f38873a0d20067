//! What follows a key or a dash: a collection, a scalar, or a block of text.

use std::ops::Range;

use super::{Block, Search, State, WRONG_TYPE};
use crate::model::limits;
use crate::model::schema::{self, Layout, Shape};
use crate::model::tree::Tag;
use crate::read::collapsed::emit::{Content, Step};
use crate::read::collapsed::frame::Slot;
use crate::read::collapsed::token::{Class, Token, skip_space, token};
use crate::read::yaml::scalar;

impl<'a> Search<'a> {
    /// Reads the value at `state.at` for the key or dash at `start`.
    pub(super) fn value(&mut self, state: State<'a>, key: Option<&'a str>, slot: Slot, start: usize) {
        let first = token(self.text, state.at);
        let frame = self.frames[state.frame];
        let opened = match (first.class, slot) {
            _ if frame.depth >= limits::NESTING => None,
            (Class::Key(_), Slot::Value(Layout::FieldsV1)) => {
                // The entry's own version tells which schema its fields follow; for events the two differ.
                let entry = self
                    .behind(start, 120)
                    .rsplit_once("apiVersion:")
                    .and_then(|(_, rest)| rest.split_whitespace().next());
                let schema =
                    entry.and_then(|version| schema::root(version, frame.root.kind)).unwrap_or(frame.root.schema);
                Some((Tag::Map, Slot::Fields(Layout::Struct(schema))))
            }
            (Class::Key(_), Slot::Value(Layout::Struct(_) | Layout::Map(_)) | Slot::Fields(_)) => {
                Some((Tag::Map, slot))
            }
            (Class::Key(_), Slot::Value(Layout::Any)) => Some((Tag::Map, Slot::Value(Layout::Map(Shape::ANY)))),
            (Class::Dash, Slot::Value(Layout::List(_))) => Some((Tag::List, slot)),
            (Class::Dash, Slot::Value(Layout::Any)) => Some((Tag::List, Slot::Value(Layout::List(Shape::ANY)))),
            _ => None,
        };
        let mut next = state;
        let content = match (opened, first.class) {
            (Some((tag, slot)), _) => {
                next.frame = self.open(state.frame, slot);
                Content::Open(tag)
            }
            (_, Class::Word(header @ ("|" | "|-" | "|+" | "|2" | "|2-" | "|2+" | ">" | ">-"))) => {
                return self.block(state, key, slot, !header.ends_with('-'), first.next);
            }
            (_, Class::Word(_)) => {
                let (range, quoted) = self.scalar(first, key.is_none());
                next.at = skip_space(self.text, range.end);
                let text = self.text[range].trim_ascii_end();
                next.cost += if takes(slot, text, quoted) { 0 } else { WRONG_TYPE };
                if key.is_none() && !quoted && text.contains(' ') && self.next_is_scalar_item(next.at) {
                    next.step = self.step(next.step, next.at, Step::Doubt(next.at));
                }
                if quoted { Content::Quoted(text) } else { Content::Plain(text) }
            }
            _ => {
                next.cost += WRONG_TYPE;
                Content::Plain("")
            }
        };
        next.step = self.step(next.step, start, Step::Value { depth: frame.depth, key, content });
        self.agenda.push(next);
    }

    fn next_is_scalar_item(&self, at: usize) -> bool {
        let dash = token(self.text, at);
        dash.class == Class::Dash && matches!(token(self.text, dash.next).class, Class::Word(_))
    }

    /// A quoted scalar runs to its closing quote, and a plain one to the next key or item.
    fn scalar(&self, first: Token, is_item: bool) -> (Range<usize>, bool) {
        let rest = &self.text.as_bytes()[first.start..];
        let quoted = matches!(rest, [b'"' | b'\'', ..]).then(|| scalar::quoted_length(rest)).flatten();
        if let Some(length) = quoted.filter(|length| rest.get(*length).is_none_or(u8::is_ascii_whitespace)) {
            return (first.start..first.start + length, true);
        }
        let mut end = first.next;
        if !matches!(first.class, Class::Word("{}" | "[]")) {
            end = self.next_structure(end);
            while (!is_item && self.next_is_scalar_item(end))
                || (self.in_list && token(self.text, end).class == Class::Separator)
            {
                end = self.next_structure(token(self.text, end).next);
            }
        }
        (first.start..end, false)
    }

    fn block(&mut self, state: State<'a>, key: Option<&'a str>, slot: Slot, newline: bool, start: usize) {
        let first = token(self.text, start);
        let cost = state.cost + if takes(slot, "", true) { 0 } else { WRONG_TYPE };
        let holds_yaml = matches!(first.class, Class::Key(_) | Class::Dash | Class::Separator | Class::Word("#"));
        // JSON ends where it ends, whatever looks like a key inside it.
        let mut json = serde_json::Deserializer::from_str(&self.text[start..]).into_iter::<serde::de::IgnoredAny>();
        let is_json = self.text[start..].starts_with(['{', '[']) && matches!(json.next(), Some(Ok(_)));
        let at =
            self.next_structure(if is_json { skip_space(self.text, start + json.byte_offset()) } else { first.next });
        let state = State { at, cost, block: Some(Block { key, start, newline, holds_yaml }), ..state };
        let state = if is_json && at == skip_space(self.text, start + json.byte_offset()) {
            self.end_block(state)
        } else {
            state
        };
        self.agenda.push(state);
    }
}

/// Whether kubectl could print this scalar for such a field.
fn takes(slot: Slot, text: &str, quoted: bool) -> bool {
    let tag = match text {
        _ if quoted => Tag::String,
        "{}" => Tag::Map,
        "[]" => Tag::List,
        _ => scalar::plain(text).0,
    };
    match slot {
        Slot::Value(layout) => matches!(
            (layout, tag),
            (Layout::Any, _)
                | (_, Tag::Null)
                | (Layout::String | Layout::StringOrNumber, Tag::String)
                | (Layout::Number | Layout::StringOrNumber, Tag::Number)
                | (Layout::Bool, Tag::Bool)
                | (Layout::List(_), Tag::List)
                | (Layout::Struct(_) | Layout::Map(_) | Layout::FieldsV1, Tag::Map)
        ),
        _ => tag == Tag::Map,
    }
}
