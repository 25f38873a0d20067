//! What is wrong with one object, and the words for it.

use super::outcome::Outcome;
use super::sign::Sign;
use crate::kinds::pod::Container;
use crate::link::{Dump, Object};

/// Signs on one object that a rule has taken.
pub struct Trouble<'a> {
    pub object: &'a Object,
    pub signs: Vec<Sign<'a>>,
    pub outcome: Outcome<'a>,
}

impl<'a> Trouble<'a> {
    /// Trouble that a rule found by itself, without a sign.
    pub fn seen(object: &'a Object) -> Self {
        Self { object, signs: Vec::new(), outcome: Outcome::Active }
    }

    /// Status first, then events from the latest back.
    pub fn latest(&self) -> impl Iterator<Item = &Sign<'a>> + Clone {
        self.signs
            .iter()
            .filter(|sign| sign.event.is_none())
            .chain(self.signs.iter().rev().filter(|sign| sign.event.is_some()))
    }

    pub fn message(&self) -> &'a str {
        self.latest().map(|sign| sign.message).find(|message| !message.is_empty()).unwrap_or("")
    }

    /// The container that the signs name, or else the pod's only one.
    pub fn container(&self) -> Container<'a> {
        let all: Vec<Container> = Container::all(self.object.root()).collect();
        match (self.latest().find_map(|sign| sign.container), &all[..]) {
            (Some(name), _) => all
                .iter()
                .copied()
                .find(|container| container.name == name)
                .unwrap_or(Container { name, ..Default::default() }),
            (None, [only]) => *only,
            _ => Container::default(),
        }
    }

    /// `Container cart of Deployment storefront/cart`.
    pub fn who(&self, dump: &Dump) -> String {
        let (container, workload) = (self.container(), dump.workload(self.object).title());
        match (container.name, container.init) {
            ("", _) if self.object.owner().is_some_and(|owner| dump[owner].kind.is_workload()) => {
                format!("A pod of {workload}")
            }
            ("", _) => workload,
            (name, init) => format!(
                "{} {name} of {}",
                if init { "Init container" } else { "Container" },
                workload.replacen("An ", "an ", 1)
            ),
        }
    }

    /// The first wording while it lasts, the second once it is over.
    pub fn tense<'w>(&self, now: &'w str, then: &'w str) -> &'w str {
        if self.outcome.is_active() { now } else { then }
    }
}
