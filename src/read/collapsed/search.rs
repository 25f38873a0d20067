//! A beam search over the readings of collapsed YAML. Readings that reach the same place with the same open
//! collections are merged: the cheaper one stays, and is marked doubtful where the other was nearly as cheap.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::emit::{Content, Step};
use super::frame::{Cost, Frame, PLAUSIBLE, Slot};
use super::kinds::{Kinds, Root};
use super::token::{Class, Token, skip_space, token};
use crate::model::limits;
use crate::model::schema::{self, Layout, Shape};
use crate::model::tree::Tag;
use crate::read::yaml::scalar;

/// A reading this close to the best one makes a doubt.
const CLOSE: Cost = 3;
/// A reading this far behind the best one is dropped.
const HOPELESS: Cost = 15;
const WRONG_TYPE: Cost = 8;
const WRONG_KIND: Cost = 20;
const STRAY_WORD: Cost = 20;
/// Steps kept before the best reading is settled on, doubts or not.
const UNSETTLED_STEPS: usize = 200_000;
/// Work is allowed as if the text began with this many bytes more, so that one hard object is no cause to stop.
const GRACE_BYTES: u64 = 30_000;
/// Steps that may be retraced for each byte of text, to tell where a doubt began.
const RETRACED_STEPS: usize = 64;
/// The index of the bottom frame, and of the step before the first.
const BOTTOM: usize = 0;

#[derive(Clone, Copy)]
struct State<'a> {
    at: usize,
    frame: usize,
    cost: Cost,
    step: usize,
    /// A block scalar that may end here or go on.
    block: Option<Block<'a>>,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    key: Option<&'a str>,
    start: usize,
    newline: bool,
    holds_yaml: bool,
}

struct Search<'a> {
    text: &'a str,
    kinds: &'a Kinds<'a>,
    /// Whether a dash opens each object, rather than `---`.
    in_list: bool,
    frames: Vec<Frame<'a>>,
    /// Each step with the one before it and its place.
    steps: Vec<(usize, usize, Step<'a>)>,
    agenda: Vec<State<'a>>,
    retraced: usize,
}

pub fn run<'a>(text: &'a str, kinds: &'a Kinds<'a>, in_list: bool, apply: &mut dyn FnMut(&Step<'a>)) {
    let root = Root { kind: "", schema: schema::custom_root() };
    let bottom = Frame { parent: BOTTOM, depth: 0, slot: Slot::Objects, root, last: "-", seen: 0, signature: 0 };
    let start = State { at: skip_space(text, 0), frame: BOTTOM, cost: 0, step: BOTTOM, block: None };
    let mut search = Search {
        text,
        kinds,
        in_list,
        frames: vec![bottom],
        steps: vec![(BOTTOM, 0, Step::Nothing)],
        agenda: vec![start],
        retraced: 0,
    };
    let (mut here, mut work) = (Vec::new(), 0);
    while let Some(at) = search.agenda.iter().map(|state| state.at).min() {
        here.clear();
        here.extend(search.agenda.extract_if(.., |state| state.at == at));
        let next = token(text, at);
        if next.class == Class::End {
            here.iter_mut().for_each(|state| *state = search.close_all(*state));
        }
        search.merge(&mut here);
        work += here.iter().map(|state| search.frames[state.frame].depth as u64).sum::<u64>();
        if work > (at as u64 + GRACE_BYTES) * limits::COLLAPSED_WORK {
            here.iter_mut().take(1).for_each(|best| search.settle(best, apply));
            return apply(&Step::Exhausted(at));
        }
        if next.class == Class::End || search.steps.len() > UNSETTLED_STEPS {
            search.agenda.clear();
            here.truncate(1);
        }
        if let [only] = &mut here[..]
            && search.agenda.is_empty()
            && (search.steps.len() > 256 || next.class == Class::End)
        {
            search.settle(only, apply);
        }
        if next.class != Class::End {
            here.iter().for_each(|state| search.expand(*state, next));
        }
    }
}

impl<'a> Search<'a> {
    fn merge(&mut self, states: &mut Vec<State<'a>>) {
        states.sort_by_key(|state| state.cost);
        let best = states.first().map_or(0, |state| state.cost);
        let mut kept = 0;
        for index in 0..states.len() {
            let state = states[index];
            if state.cost > best + HOPELESS || kept == limits::COLLAPSED_READINGS {
                break;
            }
            let future = |state: &State| (self.frames[state.frame].signature, state.block.is_some());
            match states[..kept].iter().position(|other| future(other) == future(&state)) {
                Some(winner) if state.cost <= states[winner].cost + CLOSE => {
                    let at = self.parting(states[winner].step, state.step);
                    states[winner].step = self.step(states[winner].step, at, Step::Doubt(at));
                }
                Some(_) => {}
                None => {
                    states[kept] = state;
                    kept += 1;
                }
            }
        }
        states.truncate(kept);
    }

    /// The place where two readings first differ; in text that is doubtful throughout, a later place where they do.
    fn parting(&mut self, mut one: usize, mut other: usize) -> usize {
        let mut at = self.steps[one].1;
        let allowed = (at + 10_000).saturating_mul(RETRACED_STEPS);
        while one != other && self.retraced < allowed {
            self.retraced += 1;
            let later = if one > other { &mut one } else { &mut other };
            (*later, at) = (self.steps[*later].0, self.steps[*later].1);
        }
        at
    }

    /// Hands over the steps of the one reading left, and frees what the others used.
    fn settle(&mut self, state: &mut State<'a>, apply: &mut dyn FnMut(&Step<'a>)) {
        let chain: Vec<usize> =
            std::iter::successors(Some(state.step), |step| (*step != BOTTOM).then(|| self.steps[*step].0)).collect();
        chain.iter().rev().for_each(|step| apply(&self.steps[*step].2));
        self.steps.truncate(1);
        let mut stack: Vec<Frame> = self.stack(state.frame).map(|index| self.frames[index]).collect();
        stack.reverse();
        stack.iter_mut().enumerate().for_each(|(index, frame)| frame.parent = index.saturating_sub(1));
        self.frames = stack;
        *state = State { step: BOTTOM, frame: self.frames.len() - 1, cost: 0, ..*state };
    }

    /// The open frames, innermost first.
    fn stack(&self, top: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(top), |frame| (*frame != BOTTOM).then(|| self.frames[*frame].parent))
    }

    fn step(&mut self, previous: usize, at: usize, step: Step<'a>) -> usize {
        self.steps.push((previous, at, step));
        self.steps.len() - 1
    }

    fn frame(&mut self, frame: Frame<'a>) -> usize {
        let own = if frame.depth == 1 { frame.root.kind } else { "" };
        let signature = FxBuildHasher.hash_one((self.frames[frame.parent].signature, own, frame.last, frame.seen));
        self.frames.push(Frame { signature, ..frame });
        self.frames.len() - 1
    }

    fn open(&mut self, parent: usize, slot: Slot) -> usize {
        let Frame { depth, root, .. } = self.frames[parent];
        self.frame(Frame { parent, depth: depth + 1, slot, root, last: "", seen: 0, signature: 0 })
    }

    fn close_all(&mut self, state: State<'a>) -> State<'a> {
        let state = self.end_block(state);
        let cost: Cost = self.stack(state.frame).map(|frame| self.frames[frame].closing_cost()).sum();
        State { frame: BOTTOM, cost: state.cost + cost, ..state }
    }

    fn expand(&mut self, state: State<'a>, next: Token<'a>) {
        if let Some(block) = state.block {
            let cost = state.cost + self.swallowing_cost(&state, block, next);
            self.agenda.push(State { at: self.next_structure(next.next), cost, ..state });
        }
        let before = self.agenda.len();
        let state = self.end_block(state);
        match next.class {
            Class::Key(key) => self.key(state, key, next),
            Class::Dash => self.dash(state, next),
            Class::Separator if !self.in_list => self.object(state, next.start, next.next, 0),
            _ => {}
        }
        if self.agenda.len() == before {
            let at = self.next_structure(next.next);
            let step = self.step(state.step, next.start, Step::Stray(next.start));
            self.agenda.push(State { at, step, cost: state.cost + STRAY_WORD, ..state });
        }
    }

    fn next_structure(&self, mut at: usize) -> usize {
        while let Token { class: Class::Word(_), next, .. } = token(self.text, at) {
            at = next;
        }
        at
    }

    fn end_block(&mut self, state: State<'a>) -> State<'a> {
        let Some(Block { key, start, newline, .. }) = state.block else { return state };
        let content = Content::Block(&self.text[start..state.at], newline);
        let step = self.step(state.step, state.at, Step::Value { depth: self.frames[state.frame].depth, key, content });
        State { step, block: None, ..state }
    }

    /// What it costs to take a key or a dash for a part of a block scalar's text.
    fn swallowing_cost(&self, state: &State, block: Block, next: Token) -> Cost {
        let Class::Key(key) = next.class else { return if block.key.is_some() { 0 } else { 2 } };
        let is_field =
            self.stack(state.frame).any(|frame| self.frames[frame].fit(key).is_some_and(|fit| fit.cost == 0));
        let opens_block = matches!(token(self.text, next.next).class, Class::Word("|" | "|-"));
        match () {
            () if is_field => 6,
            () if key.contains(['/', '.']) || opens_block => 6,
            () if block.holds_yaml => 1,
            () => 3,
        }
    }

    /// Starts a new object at `at`, once for each kind that it may have.
    fn object(&mut self, state: State<'a>, start: usize, at: usize, cost: Cost) {
        let state = self.close_all(state);
        let step = self.step(state.step, start, Step::Object(start));
        for (rank, root) in (0..).zip(self.kinds.at(at)) {
            let slot = Slot::Value(Layout::Struct(root.schema));
            let frame = self.frame(Frame { parent: BOTTOM, depth: 1, slot, root, last: "", seen: 0, signature: 0 });
            self.agenda.push(State { at, frame, step, cost: state.cost + cost + rank, block: None });
        }
    }

    fn key(&mut self, state: State<'a>, key: &'a str, next: Token<'a>) {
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

    fn behind(&self, at: usize, length: usize) -> &'a str {
        &self.text[self.text.floor_char_boundary(at.saturating_sub(length))..at]
    }

    fn dash(&mut self, state: State<'a>, next: Token<'a>) {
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

    /// Reads the value at `state.at` for the key or dash at `start`.
    fn value(&mut self, state: State<'a>, key: Option<&'a str>, slot: Slot, start: usize) {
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
