//! The places that a key or a dash may have among the open collections.

use super::value::Holder;
use super::{BOTTOM, Candidate, ObjectOpener, Search};
use crate::model::schema::FieldType;
use crate::read::collapsed::cost::{self, Cost};
use crate::read::collapsed::emit::Choice;
use crate::read::collapsed::frame::{DASH, Frame, Slot};
use crate::read::collapsed::token::{Class, Token, token};

/// How far before a template's labels its workload's selector is looked for.
const SELECTOR_BYTES: usize = 2000;

impl<'a> Search<'a> {
    /// Starts an object, once for each kind that it may have. Its fields start where the candidate stands, and its
    /// text, with the dash or separator, at `start`.
    pub(super) fn start_object(&mut self, candidate: Candidate<'a>, start: usize) {
        let closed = self.close_all(candidate);
        let started = self.choose(closed, start, Choice::Object(start));
        for (rank, object) in (0..).zip(self.kinds.types_at(candidate.at)) {
            let frame = self.add_frame(Frame::empty(BOTTOM, 1, Slot::Value(FieldType::Struct(object.schema)), object));
            self.agenda.push(Candidate { frame, cost: started.cost + rank, ..started });
        }
    }

    pub(super) fn place_key(&mut self, candidate: Candidate<'a>, key: &'a str, key_token: Token<'a>) {
        if candidate.frame == BOTTOM {
            return self.start_object(candidate, key_token.start);
        }
        let mut index = candidate.frame;
        let mut cost_so_far = candidate.cost;
        let mut has_plausible_place = false;
        while index != BOTTOM {
            let frame = self.frames[index];
            if let Some(fit) = frame.fit(key) {
                let is_plausible = fit.cost <= cost::PLAUSIBLE;
                // Where a key has a good place, far-fetched ones are not worth following.
                let has_better_place =
                    || has_plausible_place || (fit.cost > cost::WRONG_TYPE && self.is_field_of_any(frame.parent, key));
                if is_plausible || frame.is_empty() || !has_better_place() {
                    let cost = cost_so_far + fit.cost + self.objection(&frame, key, key_token);
                    let seen_fields = frame.seen_fields | fit.field_bit;
                    let placed = self.add_frame(Frame { last_key: key, seen_fields, ..frame });
                    let holder = Holder { key: Some(key), start: key_token.start, slot: fit.value };
                    self.read_value(Candidate { at: key_token.next, frame: placed, cost, ..candidate }, holder);
                }
                if is_plausible {
                    has_plausible_place = true;
                    cost_so_far += cost::OUTER_PLACE;
                }
            }
            if frame.is_empty() {
                return;
            }
            cost_so_far += frame.closing_cost();
            index = frame.parent;
        }
        // Documents often follow each other without a separator.
        if self.opener == ObjectOpener::Separator && !has_plausible_place && key == "apiVersion" {
            self.start_object(Candidate { cost: candidate.cost + cost::CLOSE, ..candidate }, key_token.start);
        }
    }

    /// Whether a key goes into this frame, or one around it, at no cost.
    pub(super) fn is_field_of_any(&self, innermost: usize, key: &str) -> bool {
        self.open_frames(innermost).any(|frame| frame.fit(key).is_some_and(|fit| fit.cost == 0))
    }

    /// Evidence from a key's value against putting it into this frame.
    fn objection(&self, frame: &Frame, key: &str, key_token: Token) -> Cost {
        let states_own_kind = || self.class_at(key_token.next) == Class::Word(frame.object.kind);
        match (key, frame.slot) {
            ("kind", _) if frame.depth == 1 && !states_own_kind() => cost::WRONG_KIND,
            ("kind", Slot::Value(FieldType::Map(_))) if states_own_kind() => cost::CLOSE,
            // A template's `name` is a label where the selector just before has the same one.
            ("name", Slot::Value(FieldType::Struct(known)))
                if known.name == "ObjectMeta" && self.is_selected(key_token) =>
            {
                cost::WRONG_TYPE
            }
            _ => 0,
        }
    }

    /// Whether the selector before the current template has this key with the same value.
    fn is_selected(&self, key_token: Token) -> bool {
        let entry = &self.text[key_token.start..token(self.text, key_token.next).next];
        let before = self.text_before(key_token.start, SELECTOR_BYTES);
        let Some((_, from_selector)) = before.rsplit_once("selector:") else { return false };
        from_selector.split_once("template:").is_some_and(|(selector, _)| selector.contains(entry))
    }

    pub(super) fn place_dash(&mut self, candidate: Candidate<'a>, dash: Token<'a>) {
        let mut index = candidate.frame;
        let mut closing = 0;
        while index != BOTTOM {
            let frame = self.frames[index];
            if let Slot::Value(FieldType::List(item)) = frame.slot {
                let placed = if frame.is_empty() { self.add_frame(Frame { last_key: DASH, ..frame }) } else { index };
                let holder = Holder { key: None, start: dash.start, slot: Slot::Value(item.resolve()) };
                let cost = candidate.cost + closing;
                self.read_value(Candidate { at: dash.next, frame: placed, cost, ..candidate }, holder);
                closing += cost::OUTER_PLACE;
            }
            if frame.is_empty() {
                return;
            }
            closing += frame.closing_cost();
            index = frame.parent;
        }
        if self.opener == ObjectOpener::Dash && matches!(self.class_at(dash.next), Class::Key(_)) {
            let cost = candidate.cost + closing.min(cost::OUTER_PLACE);
            self.start_object(Candidate { at: dash.next, cost, ..candidate }, dash.start);
        }
    }
}
