//! What is wrong with one object, and the words for it.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::outcome::Outcome;
use crate::diagnose::signs::{self, Sign};
use crate::kinds::pod::Container;
use crate::link::{Dump, Object};

/// Signs on one object that have one explanation.
pub struct Trouble<'a> {
    pub object: &'a Object,
    pub signs: Vec<&'a Sign<'a>>,
    pub outcome: Outcome<'a>,
}

impl<'a> Trouble<'a> {
    /// It is as bad as its worst sign. `None` without a sign.
    pub(super) fn of(signs: Vec<&'a Sign<'a>>) -> Option<Self> {
        let worst = signs.iter().min_by_key(|sign| sign.outcome.rank())?;
        Some(Self { object: worst.object, outcome: worst.outcome, signs })
    }

    /// Trouble that a rule found by itself, without a sign.
    pub fn seen(object: &'a Object) -> Self {
        Self { object, signs: Vec::new(), outcome: Outcome::Active }
    }

    pub fn with_outcome(self, outcome: Outcome<'a>) -> Self {
        Self { outcome, ..self }
    }

    pub(super) fn add(&mut self, signs: impl Iterator<Item = &'a Sign<'a>>) {
        let known: FxHashSet<_> = self.signs.iter().map(|sign| sign.id).collect();
        self.signs.extend(signs.filter(|sign| !known.contains(&sign.id)));
    }

    /// One trouble for each key that its signs have, in the order of their first signs.
    pub fn split_by<K: Eq + Hash + Clone>(self, key: impl Fn(&Sign<'a>) -> K) -> Vec<(K, Self)> {
        let mut groups: Vec<(K, Vec<&Sign>)> = Vec::new();
        let mut places = FxHashMap::default();
        for sign in self.signs {
            let place = *places.entry(key(sign)).or_insert_with_key(|key| {
                groups.push((key.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(sign);
        }
        groups.into_iter().filter_map(|(key, signs)| Some((key, Self::of(signs)?))).collect()
    }

    pub fn is_active(&self) -> bool {
        self.outcome.is_active()
    }

    pub fn has(&self, wanted: impl Fn(&Sign<'a>) -> bool) -> bool {
        self.signs.iter().any(|sign| wanted(sign))
    }

    pub fn has_events(&self) -> bool {
        self.has(|sign| sign.event.is_some())
    }

    /// Status first, then events from the latest back.
    pub fn latest(&self) -> impl Iterator<Item = &'a Sign<'a>> + Clone {
        let in_status = self.signs.iter().filter(|sign| sign.event.is_none());
        in_status.chain(self.signs.iter().rev().filter(|sign| sign.event.is_some())).copied()
    }

    pub fn message(&self) -> &'a str {
        self.latest().map(|sign| sign.message).find(|message| !message.is_empty()).unwrap_or("")
    }

    /// The container that the signs name, or else the pod's only one. It has no name where neither is known.
    pub fn container(&self) -> Container<'a> {
        let mut all = Container::all(self.object.root());
        match self.latest().find_map(|sign| sign.container) {
            Some(name) => {
                all.find(|container| container.name == name).unwrap_or(Container { name, ..Default::default() })
            }
            None => all.exactly_one().unwrap_or_default(),
        }
    }

    /// `A pod of Deployment storefront/cart`.
    pub fn whose_pod(&self, dump: &Dump) -> String {
        let workload = dump.workload(self.object);
        let is_replica = self.object.owner().is_some_and(|owner| dump[owner].kind.is_workload());
        if is_replica { format!("A pod of {}", workload.mention()) } else { workload.title() }
    }

    /// `Container cart of Deployment storefront/cart`.
    pub fn who(&self, dump: &Dump) -> String {
        let container = self.container();
        let workload = dump.workload(self.object);
        if container.name.is_empty() {
            return self.whose_pod(dump);
        }
        let noun = match (container.init, signs::acts_as_sidecar(self.object, &container)) {
            (_, true) => "Sidecar",
            (true, _) => "Init container",
            _ => "Container",
        };
        format!("{noun} {} of {}", container.name, workload.mention())
    }

    /// The first wording while it lasts, the second once it is over.
    pub fn tense<'w>(&self, now: &'w str, then: &'w str) -> &'w str {
        if self.is_active() { now } else { then }
    }
}
