//! What follows a key or a dash: a collection or a scalar.

use super::block::BLOCK_HEADERS;
use super::{Candidate, ObjectOpener, Search};
use crate::model::limits;
use crate::model::schema::{self, FieldType, Shape, Struct};
use crate::model::tree::Tag;
use crate::read::collapsed::cost::{self, Cost};
use crate::read::collapsed::emit::{Choice, Spelling};
use crate::read::collapsed::frame::{Frame, Slot};
use crate::read::collapsed::token::{Class, Token, skip_space, token};
use crate::read::yaml::scalar;

/// How far before `fieldsV1` the `apiVersion` of its entry in `managedFields` is looked for.
const MANAGER_VERSION_BYTES: usize = 120;

/// The key or the dash that a value belongs to.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    /// `None` for a dash.
    pub key: Option<&'a str>,
    pub start: usize,
    pub slot: Slot,
}

impl<'a> Search<'a> {
    /// Reads the value where the candidate stands, and puts the candidate back on the agenda.
    pub(super) fn read_value(&mut self, mut candidate: Candidate<'a>, holder: Holder<'a>) {
        let first = token(self.text, candidate.at);
        let frame = self.frames[candidate.frame];
        let spelling = match (self.opened_by(first.class, &frame, holder), first.class) {
            (Some((tag, slot)), _) => {
                candidate.frame = self.add_frame(Frame::empty(candidate.frame, frame.depth + 1, slot, frame.object));
                Spelling::Open(tag)
            }
            (None, Class::Word(header)) if BLOCK_HEADERS.contains(&header) => {
                return self.start_block(Candidate { at: first.next, ..candidate }, holder, header);
            }
            (None, Class::Word(_)) => self.read_scalar(&mut candidate, first, holder),
            (None, _) => {
                candidate.cost += cost::WRONG_TYPE;
                Spelling::Plain("")
            }
        };
        let value = Choice::Value { depth: frame.depth, key: holder.key, spelling };
        let candidate = self.choose(candidate, holder.start, value);
        self.agenda.push(candidate);
    }

    /// The collection that a value's first token opens, where its holder can take one.
    fn opened_by(&self, first: Class, frame: &Frame, holder: Holder) -> Option<(Tag, Slot)> {
        if frame.depth >= limits::NESTING {
            return None;
        }
        match (first, holder.slot) {
            (Class::Key(_), Slot::Value(FieldType::FieldsV1)) => {
                Some((Tag::Map, Slot::Mirror(FieldType::Struct(self.mirrored_schema(frame, holder.start)))))
            }
            (Class::Key(_), Slot::Value(FieldType::Struct(_) | FieldType::Map(_)) | Slot::Mirror(_)) => {
                Some((Tag::Map, holder.slot))
            }
            (Class::Key(_), Slot::Value(FieldType::Any)) => Some((Tag::Map, Slot::Value(FieldType::Map(Shape::ANY)))),
            (Class::Dash, Slot::Value(FieldType::List(_))) => Some((Tag::List, holder.slot)),
            (Class::Dash, Slot::Value(FieldType::Any)) => Some((Tag::List, Slot::Value(FieldType::List(Shape::ANY)))),
            _ => None,
        }
    }

    /// The version in a manager's entry tells which schema its fields follow. For events it is not the object's.
    fn mirrored_schema(&self, frame: &Frame, fields_start: usize) -> &'static Struct {
        let entry = self.text_before(fields_start, MANAGER_VERSION_BYTES).rsplit_once("apiVersion:");
        let api_version = entry.and_then(|(_, rest)| rest.split_whitespace().next());
        api_version.and_then(|version| schema::root(version, frame.object.kind)).unwrap_or(frame.object.schema)
    }

    /// Moves the candidate past the scalar that starts with `first`.
    fn read_scalar(&mut self, candidate: &mut Candidate<'a>, first: Token, holder: Holder) -> Spelling<'a> {
        if let Some(end) = self.quoted_end(first.start) {
            candidate.at = skip_space(self.text, end);
            candidate.cost += type_cost(holder.slot, Tag::String);
            return Spelling::Quoted(&self.text[first.start..end]);
        }
        candidate.at = self.plain_end(first, holder);
        let text = self.text[first.start..candidate.at].trim_ascii_end();
        candidate.cost += type_cost(holder.slot, tag_of_plain(text));
        // After an item of several words, a dash may be one more word.
        if holder.key.is_none() && text.contains(' ') && self.is_scalar_item(candidate.at) {
            *candidate = self.choose(*candidate, candidate.at, Choice::Doubt(candidate.at));
        }
        Spelling::Plain(text)
    }

    fn quoted_end(&self, start: usize) -> Option<usize> {
        let rest = &self.text.as_bytes()[start..];
        if !matches!(rest, [b'"' | b'\'', ..]) {
            return None;
        }
        let length = scalar::quoted_length(rest)?;
        rest.get(length).is_none_or(u8::is_ascii_whitespace).then_some(start + length)
    }

    /// A plain scalar runs to the next key, or to the next dash or separator that can be one there.
    fn plain_end(&self, first: Token, holder: Holder) -> usize {
        if matches!(first.class, Class::Word("{}" | "[]")) {
            return first.next;
        }
        let mut end = self.skip_words(first.next);
        loop {
            let next = token(self.text, end);
            let is_dash_in_text = holder.key.is_some() && self.is_scalar_item(end);
            let is_separator_in_text = self.opener == ObjectOpener::Dash && next.class == Class::Separator;
            if !is_dash_in_text && !is_separator_in_text {
                return end;
            }
            end = self.skip_words(next.next);
        }
    }

    /// Whether a dash and a word stand here.
    fn is_scalar_item(&self, at: usize) -> bool {
        let dash = token(self.text, at);
        dash.class == Class::Dash && matches!(self.class_at(dash.next), Class::Word(_))
    }
}

fn tag_of_plain(text: &str) -> Tag {
    match text {
        "{}" => Tag::Map,
        "[]" => Tag::List,
        _ => scalar::plain(text).0,
    }
}

/// Nothing, where kubectl could print such a value for such a field.
pub fn type_cost(slot: Slot, tag: Tag) -> Cost {
    let fits = match slot {
        Slot::Value(field_type) => matches!(
            (field_type, tag),
            (FieldType::Any, _)
                | (_, Tag::Null)
                | (FieldType::String | FieldType::StringOrNumber, Tag::String)
                | (FieldType::Number | FieldType::StringOrNumber, Tag::Number)
                | (FieldType::Bool, Tag::Bool)
                | (FieldType::List(_), Tag::List)
                | (FieldType::Struct(_) | FieldType::Map(_) | FieldType::FieldsV1, Tag::Map)
        ),
        Slot::Mirror(_) | Slot::Objects => tag == Tag::Map,
    };
    if fits { 0 } else { cost::WRONG_TYPE }
}
