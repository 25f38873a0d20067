//! What a rule declares about itself.

use std::fmt;

use super::engine::{Case, Draft};
use super::signs::Sign;

pub struct Rule {
    pub name: &'static str,
    pub explanation: &'static str,
    pub causes: &'static [Cause],
    pub(super) role: Role,
    /// How well a sign fits the rule, if it does. A rule must report every Warning event that it wins.
    pub(super) claims: fn(&Sign) -> Option<Fit>,
    pub(super) check: for<'a> fn(&Case<'a>) -> Vec<Draft<'a>>,
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Cause {
    pub name: &'static str,
    /// When a rule names it, for the reference.
    pub when: &'static str,
}

impl Cause {
    pub(super) const fn new(name: &'static str, when: &'static str) -> Self {
        Self { name, when }
    }
}

/// What a rule's findings can explain. Roots rank first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Role {
    /// A fault in its own right.
    Root,
    /// It may stand beside a fault without being its cause, so it explains nothing.
    Suspicion,
    /// It follows from some fault, and explains only other symptoms.
    Symptom,
    /// Whatever is left over.
    Remainder,
}

/// How much of a sign a rule recognises, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Fit {
    /// That it is a Warning.
    Any,
    /// A reason that many faults share.
    Broad,
    /// A reason of this fault alone.
    Reason,
    /// The words of its message.
    Message,
    /// What is to blame for it.
    Culprit,
}

/// For a rule that reads objects, and no signs.
pub fn no_signs(_: &Sign) -> Option<Fit> {
    None
}
