//! What a rule may look at: the dump, the signs that it has won, and everyone else's.

use super::trouble::Trouble;
use crate::diagnose::outcome::{Proof, Succession};
use crate::diagnose::signs::{Sign, Signs};
use crate::link::{Dump, Object};

pub struct Case<'a> {
    pub dump: &'a Dump,
    signs: &'a Signs<'a>,
    /// In the order of their objects' ids.
    won: Vec<&'a Sign<'a>>,
    succession: &'a Succession,
}

impl<'a> Case<'a> {
    pub(super) fn new(
        dump: &'a Dump,
        signs: &'a Signs<'a>,
        won: Vec<&'a Sign<'a>>,
        succession: &'a Succession,
    ) -> Self {
        Self { dump, signs, won, succession }
    }

    /// The rule's own signs, as one trouble an object.
    pub fn troubles(&self) -> impl Iterator<Item = Trouble<'a>> {
        self.won.chunk_by(|one, next| one.object.id == next.object.id).filter_map(|signs| Trouble::of(signs.to_vec()))
    }

    /// The rule's own signs on one object.
    pub fn trouble(&self, object: &Object) -> Option<Trouble<'a>> {
        let start = self.won.partition_point(|sign| sign.object.id < object.id);
        Trouble::of(self.won[start..].iter().copied().take_while(|sign| sign.object.id == object.id).collect())
    }

    /// Every sign on an object, whichever rule has won it.
    pub fn signs(&self, object: &Object) -> &'a [Sign<'a>] {
        self.signs.on(object)
    }

    /// The objects that have such a sign, whichever rule has won it.
    pub fn objects_with(&self, wanted: impl Fn(&Sign<'a>) -> bool) -> Vec<&'a Object> {
        let mut objects: Vec<&Object> =
            self.signs.all().iter().filter(|sign| wanted(sign)).map(|sign| sign.object).collect();
        objects.dedup_by_key(|object| object.id);
        objects
    }

    /// Signs on an object, whichever rule has won them. Another rule's finding is folded into the draft that holds all
    /// of its signs.
    pub fn select(&self, object: &Object, wanted: impl Fn(&Sign<'a>) -> bool) -> Option<Trouble<'a>> {
        Trouble::of(self.signs(object).iter().filter(|sign| wanted(sign)).collect())
    }

    /// Adds to a trouble the signs that are mere effects of it. One that is over cannot explain one that is not.
    pub fn add_effects(&self, trouble: &mut Trouble<'a>, is_effect: impl Fn(&Sign<'a>) -> bool) {
        let is_active = trouble.is_active();
        let effects = self.signs(trouble.object).iter().filter(|sign| is_active || !sign.outcome.is_active());
        trouble.add(effects.filter(|sign| is_effect(sign)));
    }

    /// What took over from a pod or a job that failed or is gone.
    pub fn successor(&self, object: &'a Object) -> Option<Proof<'a>> {
        self.succession.successor(self.dump, object)
    }
}
