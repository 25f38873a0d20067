//! A beam search over the readings of collapsed YAML. Readings that reach the same place with the same open
//! collections are merged: the cheaper one stays, and is marked doubtful where the other was nearly as cheap.

mod place;
mod value;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::emit::{Content, Step};
use super::frame::{Cost, Frame, Slot};
use super::kinds::{Kinds, Root};
use super::token::{Class, Token, skip_space, token};
use crate::model::limits;
use crate::model::schema;

/// A reading this close to the best one makes a doubt.
const CLOSE: Cost = 3;
/// A reading this far behind the best one is dropped.
const HOPELESS: Cost = 15;
const WRONG_TYPE: Cost = 8;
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
}
