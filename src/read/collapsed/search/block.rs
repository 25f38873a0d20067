//! Block scalars. With their indentation gone, any key or dash may end one or be a part of its text.

use super::value::{Holder, type_cost};
use super::{Candidate, Search};
use crate::model::tree::Tag;
use crate::read::collapsed::cost::{self, Cost};
use crate::read::collapsed::emit::{Choice, Spelling};
use crate::read::collapsed::token::{Class, Token, skip_space, token};

/// Those that go-yaml writes.
pub const BLOCK_HEADERS: [&str; 8] = ["|", "|-", "|+", "|2", "|2-", "|2+", ">", ">-"];

#[derive(Clone, Copy)]
pub struct OpenBlock<'a> {
    /// `None` where the block is a list's item.
    key: Option<&'a str>,
    start: usize,
    ends_in_break: bool,
    starts_like_yaml: bool,
}

impl<'a> Search<'a> {
    /// Opens the block whose text starts where the candidate stands, and puts the candidate back on the agenda.
    pub(super) fn start_block(&mut self, mut candidate: Candidate<'a>, holder: Holder<'a>, header: &str) {
        let first = token(self.text, candidate.at);
        candidate.cost += type_cost(holder.slot, Tag::String);
        candidate.block = Some(OpenBlock {
            key: holder.key,
            start: first.start,
            ends_in_break: !header.ends_with('-'),
            starts_like_yaml: matches!(first.class, Class::Key(_) | Class::Dash | Class::Separator | Class::Word("#")),
        });
        // JSON ends where it ends, whatever looks like a key inside it.
        let after_json = self.after_json(first.start);
        candidate.at = self.skip_words(after_json.unwrap_or(first.next));
        if after_json == Some(candidate.at) {
            candidate = self.end_block(candidate);
        }
        self.agenda.push(candidate);
    }

    /// The start of the token after the JSON object or array at `start`.
    fn after_json(&self, start: usize) -> Option<usize> {
        let rest = &self.text[start..];
        if !rest.starts_with(['{', '[']) {
            return None;
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
        values.next()?.ok()?;
        Some(skip_space(self.text, start + values.byte_offset()))
    }

    /// Where the candidate is in a block, puts it on the agenda with the next token as a part of the block's text.
    pub(super) fn continue_block(&mut self, candidate: Candidate<'a>, next: Token) {
        let Some(block) = candidate.block else { return };
        let cost = candidate.cost + self.cost_as_text(candidate.frame, block, next);
        self.agenda.push(Candidate { at: self.skip_words(next.next), cost, ..candidate });
    }

    fn cost_as_text(&self, frame: usize, block: OpenBlock, next: Token) -> Cost {
        let Class::Key(key) = next.class else {
            return if block.key.is_none() { cost::DASH_IN_ITEM_TEXT } else { 0 };
        };
        let opens_block = matches!(self.class_at(next.next), Class::Word("|" | "|-"));
        if opens_block || key.contains(['/', '.']) || self.is_field_of_any(frame, key) {
            cost::LIKELY_KEY_IN_TEXT
        } else if block.starts_like_yaml {
            cost::KEY_IN_YAML_TEXT
        } else {
            cost::KEY_IN_TEXT
        }
    }

    /// The candidate with its block, if it is in one, ended where it stands.
    pub(super) fn end_block(&mut self, candidate: Candidate<'a>) -> Candidate<'a> {
        let Some(block) = candidate.block else { return candidate };
        let spelling =
            Spelling::Block { text: &self.text[block.start..candidate.at], ends_in_break: block.ends_in_break };
        let value = Choice::Value { depth: self.frames[candidate.frame].depth, key: block.key, spelling };
        self.choose(Candidate { block: None, ..candidate }, candidate.at, value)
    }
}
