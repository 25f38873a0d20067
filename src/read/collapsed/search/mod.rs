//! A beam search over the ways to nest collapsed YAML. Candidates that reach the same place with the same open
//! collections are merged: the cheaper one stays, and is marked doubtful where the other was nearly as cheap.
//!
//! Candidates share their past. Frames and choices each lie in one vector, and point to the one before by its index.

mod block;
mod nesting;
mod value;

use std::hash::BuildHasher;

use block::OpenBlock;
use rustc_hash::FxBuildHasher;

use super::cost::{self, Cost};
use super::emit::Choice;
use super::frame::{DASH, Frame, Slot};
use super::kinds::{KindFinder, ObjectType};
use super::token::{Class, Token, skip_space, token};
use crate::model::limits;

/// Choices that are let pile up while there is one candidate, so that they are handed over in batches.
const BATCH_CHOICES: usize = 256;
/// Work is allowed as if the text began with this many bytes more, so that one hard object is no cause to stop.
const WORK_GRACE_BYTES: u64 = 30_000;
/// Choices that may be retraced for each byte of text, to tell where a doubt began.
const RETRACED_CHOICES: usize = 64;
const RETRACING_GRACE_BYTES: usize = 10_000;
/// The index of the frame around all objects, and of the choice before the first.
const BOTTOM: usize = 0;

/// What stands between two objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ObjectOpener {
    Dash,
    /// `---`, or nothing at all.
    Separator,
}

/// One way to read the text up to `at`.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    at: usize,
    /// Its innermost open collection.
    frame: usize,
    cost: Cost,
    last_choice: usize,
    /// A block scalar that may end here or go on.
    block: Option<OpenBlock<'a>>,
}

struct MadeChoice<'a> {
    previous: usize,
    at: usize,
    choice: Choice<'a>,
}

struct Search<'a> {
    text: &'a str,
    kinds: &'a KindFinder<'a>,
    opener: ObjectOpener,
    frames: Vec<Frame<'a>>,
    choices: Vec<MadeChoice<'a>>,
    /// The candidates that wait to be taken further.
    agenda: Vec<Candidate<'a>>,
    retraced: usize,
}

/// Hands the choices of the best candidate to `apply`, in order.
pub fn run<'a>(text: &'a str, kinds: &'a KindFinder<'a>, opener: ObjectOpener, apply: &mut dyn FnMut(&Choice<'a>)) {
    let mut search = Search::new(text, kinds, opener);
    let mut here = Vec::new();
    let mut work = 0;
    while let Some(at) = search.agenda.iter().map(|candidate| candidate.at).min() {
        here.clear();
        here.extend(search.agenda.extract_if(.., |candidate| candidate.at == at));
        let next = token(text, at);
        if next.class == Class::End {
            for candidate in &mut here {
                *candidate = search.close_all(*candidate);
            }
        }
        search.merge(&mut here);
        work += here.iter().map(|candidate| search.frames[candidate.frame].depth as u64).sum::<u64>();
        let Some(&best) = here.first() else { return };
        if work > (at as u64 + WORK_GRACE_BYTES) * limits::COLLAPSED_WORK {
            search.settle(best, apply);
            return apply(&Choice::Exhausted(at));
        }
        if next.class == Class::End {
            search.settle(best, apply);
            return;
        }
        let is_alone = here.len() == 1 && search.agenda.is_empty();
        if is_alone && search.choices.len() > BATCH_CHOICES {
            here = vec![search.settle(best, apply)];
        } else if search.choices.len() > limits::COLLAPSED_OPEN_CHOICES {
            search.agenda.clear();
            let doubted = search.choose(best, at, Choice::Doubt(at));
            here = vec![search.settle(doubted, apply)];
        }
        for candidate in &here {
            search.expand(*candidate, next);
        }
    }
}

impl<'a> Search<'a> {
    fn new(text: &'a str, kinds: &'a KindFinder<'a>, opener: ObjectOpener) -> Self {
        let bottom = Frame { last_key: DASH, ..Frame::empty(BOTTOM, 0, Slot::Objects, ObjectType::new("", "")) };
        Self {
            text,
            kinds,
            opener,
            frames: vec![bottom],
            choices: vec![MadeChoice { previous: BOTTOM, at: 0, choice: Choice::Nothing }],
            agenda: vec![Candidate {
                at: skip_space(text, 0),
                frame: BOTTOM,
                cost: 0,
                last_choice: BOTTOM,
                block: None,
            }],
            retraced: 0,
        }
    }

    /// Keeps the best of the candidates at one place, cheapest first, and no two with the same future.
    fn merge(&mut self, candidates: &mut Vec<Candidate<'a>>) {
        candidates.sort_by_key(|candidate| candidate.cost);
        let least_cost = candidates.first().map_or(0, |best| best.cost);
        let mut kept = 0;
        for index in 0..candidates.len() {
            let candidate = candidates[index];
            if candidate.cost > least_cost + cost::HOPELESS {
                break;
            }
            if kept == limits::COLLAPSED_READINGS {
                candidates[0] = self.outlive(candidates[0], candidate);
                break;
            }
            match candidates[..kept].iter().position(|other| self.have_same_future(other, &candidate)) {
                Some(winner) => candidates[winner] = self.outlive(candidates[winner], candidate),
                None => {
                    candidates[kept] = candidate;
                    kept += 1;
                }
            }
        }
        candidates.truncate(kept);
    }

    fn have_same_future(&self, one: &Candidate, other: &Candidate) -> bool {
        self.frames[one.frame].signature == self.frames[other.frame].signature
            && one.block.is_some() == other.block.is_some()
    }

    /// The winner, with a doubt where the candidate that is dropped for it was nearly as cheap.
    fn outlive(&mut self, winner: Candidate<'a>, dropped: Candidate<'a>) -> Candidate<'a> {
        if dropped.cost > winner.cost + cost::CLOSE {
            return winner;
        }
        let at = self.parting(winner.last_choice, dropped.last_choice);
        self.choose(winner, at, Choice::Doubt(at))
    }

    /// The place where two chains of choices first differ; in text that is doubtful throughout, a later one.
    fn parting(&mut self, mut one: usize, mut other: usize) -> usize {
        let mut at = self.choices[one].at;
        let allowed = (at + RETRACING_GRACE_BYTES).saturating_mul(RETRACED_CHOICES);
        while one != other && self.retraced < allowed {
            self.retraced += 1;
            let later = if one > other { &mut one } else { &mut other };
            at = self.choices[*later].at;
            *later = self.choices[*later].previous;
        }
        at
    }

    /// Hands over the choices of the one candidate left, and frees what the others used.
    fn settle(&mut self, candidate: Candidate<'a>, apply: &mut dyn FnMut(&Choice<'a>)) -> Candidate<'a> {
        let mut latest_first = Vec::new();
        let mut index = candidate.last_choice;
        while index != BOTTOM {
            latest_first.push(index);
            index = self.choices[index].previous;
        }
        for index in latest_first.into_iter().rev() {
            apply(&self.choices[index].choice);
        }
        self.choices.truncate(BOTTOM + 1);

        let mut open: Vec<Frame> = self.open_frames(candidate.frame).copied().collect();
        self.frames.truncate(BOTTOM + 1);
        while let Some(outermost) = open.pop() {
            self.frames.push(Frame { parent: self.frames.len() - 1, ..outermost });
        }
        Candidate { frame: self.frames.len() - 1, cost: 0, last_choice: BOTTOM, ..candidate }
    }

    /// A frame and those around it in its object, innermost first.
    fn open_frames(&self, innermost: usize) -> impl Iterator<Item = &Frame<'a>> {
        let mut index = innermost;
        std::iter::from_fn(move || {
            let frame = self.frames.get(index).filter(|_| index != BOTTOM)?;
            index = frame.parent;
            Some(frame)
        })
    }

    /// The candidate with one more choice, which is about the place `at`.
    fn choose(&mut self, candidate: Candidate<'a>, at: usize, choice: Choice<'a>) -> Candidate<'a> {
        self.choices.push(MadeChoice { previous: candidate.last_choice, at, choice });
        Candidate { last_choice: self.choices.len() - 1, ..candidate }
    }

    /// Signs a frame and gives its index.
    fn add_frame(&mut self, frame: Frame<'a>) -> usize {
        let kind = if frame.depth == 1 { frame.object.kind } else { "" };
        let around = self.frames[frame.parent].signature;
        let signature = FxBuildHasher.hash_one((around, kind, frame.last_key, frame.seen_fields));
        self.frames.push(Frame { signature, ..frame });
        self.frames.len() - 1
    }

    fn close_all(&mut self, candidate: Candidate<'a>) -> Candidate<'a> {
        let candidate = self.end_block(candidate);
        let closing: Cost = self.open_frames(candidate.frame).map(Frame::closing_cost).sum();
        Candidate { frame: BOTTOM, cost: candidate.cost + closing, ..candidate }
    }

    /// Puts every way in which a candidate can take the next token on the agenda.
    fn expand(&mut self, candidate: Candidate<'a>, next: Token<'a>) {
        self.continue_block(candidate, next);
        let waiting = self.agenda.len();
        let candidate = self.end_block(candidate);
        match next.class {
            Class::Key(key) => self.place_key(candidate, key, next),
            Class::Dash => self.place_dash(candidate, next),
            Class::Separator if self.opener == ObjectOpener::Separator => {
                self.start_object(Candidate { at: next.next, ..candidate }, next.start);
            }
            _ => {}
        }
        if self.agenda.len() == waiting {
            let stray = self.choose(candidate, next.start, Choice::Stray(next.start));
            self.agenda.push(Candidate {
                at: self.skip_words(next.next),
                cost: stray.cost + cost::STRAY_WORD,
                ..stray
            });
        }
    }

    /// The next key, dash, separator or end, from `at` on.
    fn skip_words(&self, mut at: usize) -> usize {
        while let Token { class: Class::Word(_), next, .. } = token(self.text, at) {
            at = next;
        }
        at
    }

    fn class_at(&self, at: usize) -> Class<'a> {
        token(self.text, at).class
    }

    /// Up to `length` bytes of the text before `at`.
    fn text_before(&self, at: usize, length: usize) -> &'a str {
        &self.text[self.text.floor_char_boundary(at.saturating_sub(length))..at]
    }
}
