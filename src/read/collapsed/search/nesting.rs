//! The places that a key or a dash may have among the open collections.

use super::{BOTTOM, CLOSE, Search, State, WRONG_TYPE};
use crate::model::schema::Layout;
use crate::read::collapsed::emit::Step;
use crate::read::collapsed::frame::{Cost, Frame, PLAUSIBLE, Slot};
use crate::read::collapsed::token::{Class, Token, token};

const WRONG_KIND: Cost = 20;

impl<'a> Search<'a> {
    /// Starts a new object at `at`, once for each kind that it may have.
    pub(super) fn object(&mut self, state: State<'a>, start: usize, at: usize, cost: Cost) {
        let state = self.close_all(state);
        let step = self.step(state.step, start, Step::Object(start));
        for (rank, root) in (0..).zip(self.kinds.at(at)) {
            let slot = Slot::Value(Layout::Struct(root.schema));
            let frame = self.frame(Frame { parent: BOTTOM, depth: 1, slot, root, last: "", seen: 0, signature: 0 });
            self.agenda.push(State { at, frame, step, cost: state.cost + cost + rank, block: None });
        }
    }

    pub(super) fn key(&mut self, state: State<'a>, key: &'a str, next: Token<'a>) {
        if state.frame == BOTTOM {
            return self.object(state, next.start, next.start, 0);
        }
        let (mut index, mut closing, mut plausible) = (state.frame, 0, false);
        while index != BOTTOM {
            let frame = self.frames[index];
            // Once a key has a plausible place, far-fetched ones are not worth following.
            let has_place_below =
                || self.stack(frame.parent).any(|below| self.frames[below].fit(key).is_some_and(|fit| fit.cost == 0));
            let worth = |cost: Cost| {
                cost <= PLAUSIBLE || frame.last.is_empty() || !(plausible || (cost > WRONG_TYPE && has_place_below()))
            };
            if let Some(fit) = frame.fit(key).filter(|fit| worth(fit.cost)) {
                let cost = state.cost + closing + fit.cost + self.objection(&frame, key, next);
                let placed = self.frame(Frame { last: key, seen: frame.seen | fit.bit, ..frame });
                self.value(State { at: next.next, frame: placed, cost, ..state }, Some(key), fit.value, next.start);
                plausible |= fit.cost <= PLAUSIBLE;
                // Of two places that fit alike, the inner one wins.
                closing += Cost::from(fit.cost <= PLAUSIBLE);
            }
            if frame.last.is_empty() {
                return;
            }
            closing += frame.closing_cost();
            index = frame.parent;
        }
        if !self.in_list && !plausible && key == "apiVersion" {
            self.object(state, next.start, next.start, CLOSE);
        }
    }

    /// Evidence from a key's value against putting it into this frame.
    fn objection(&self, frame: &Frame, key: &str, next: Token) -> Cost {
        match (key, frame.slot) {
            ("kind", _) if frame.depth == 1 && token(self.text, next.next).class != Class::Word(frame.root.kind) => {
                WRONG_KIND
            }
            ("kind", Slot::Value(Layout::Map(_)))
                if token(self.text, next.next).class == Class::Word(frame.root.kind) =>
            {
                CLOSE
            }
            // A template's `name` is a label where the selector just before has the same one.
            ("name", Slot::Value(Layout::Struct(schema))) if schema.name == "ObjectMeta" => {
                let entry = &self.text[next.start..token(self.text, next.next).next];
                let selector = self
                    .behind(next.start, 2000)
                    .rsplit_once("selector:")
                    .and_then(|(_, rest)| rest.split_once("template:"));
                if selector.is_some_and(|(selector, _)| selector.contains(entry)) { WRONG_TYPE } else { 0 }
            }
            _ => 0,
        }
    }

    pub(super) fn behind(&self, at: usize, length: usize) -> &'a str {
        &self.text[self.text.floor_char_boundary(at.saturating_sub(length))..at]
    }

    pub(super) fn dash(&mut self, state: State<'a>, next: Token<'a>) {
        let (mut index, mut closing) = (state.frame, 0);
        let opens_mapping = matches!(token(self.text, next.next).class, Class::Key(_));
        while index != BOTTOM {
            let frame = self.frames[index];
            if let Slot::Value(Layout::List(item)) = frame.slot {
                let placed = if frame.last.is_empty() { self.frame(Frame { last: "-", ..frame }) } else { index };
                self.value(
                    State { at: next.next, frame: placed, cost: state.cost + closing, ..state },
                    None,
                    Slot::Value(item.layout()),
                    next.start,
                );
                closing += 1;
            }
            if frame.last.is_empty() {
                return;
            }
            closing += frame.closing_cost();
            index = frame.parent;
        }
        if self.in_list && opens_mapping {
            self.object(state, next.start, next.next, Cost::from(closing > 0));
        }
    }
}
