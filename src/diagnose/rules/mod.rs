//! One file a rule, in a folder for its family. `docs/rules.md` is generated from them.

/// Declares a family's rules. Their order is that of the reference, and means nothing to the engine.
macro_rules! family {
    ($title:literal: $($rule:ident,)+) => {
        $(mod $rule;)+
        pub const FAMILY: super::Family = super::Family { title: $title, rules: &[$(&$rule::RULE),+] };
    };
}

mod network;
mod node;
mod platform;
mod pod;
mod policy;
mod storage;
mod workload;

use super::rule::Rule;

pub struct Family {
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
}

pub const FAMILIES: [Family; 7] =
    [node::FAMILY, pod::FAMILY, workload::FAMILY, storage::FAMILY, network::FAMILY, policy::FAMILY, platform::FAMILY];

pub fn all_rules() -> Vec<&'static Rule> {
    FAMILIES.iter().flat_map(|family| family.rules).copied().collect()
}

/// What nearly every rule needs.
mod prelude {
    pub(super) use crate::diagnose::command::{self, Run};
    pub(super) use crate::diagnose::engine::{Case, Draft, Trouble};
    pub(super) use crate::diagnose::evidence::Evidence;
    pub(super) use crate::diagnose::finding::Severity;
    pub(super) use crate::diagnose::outcome::{self, Outcome, Proof};
    pub(super) use crate::diagnose::rule::{Cause, Fit, Role, Rule, no_signs};
    pub(super) use crate::diagnose::signs::{Lapse, Sign};
    pub(super) use crate::diagnose::wording::{self, Certainty, quoted};
    pub(super) use crate::kinds;
    pub(super) use crate::kinds::pod::{self, Container};
    pub(super) use crate::link::{Dump, Object, Relation};
    pub(super) use crate::model::form::Form;
    pub(super) use crate::model::health::Health;
    pub(super) use crate::model::pattern::{between, contains_any, groups, pattern};
    pub(super) use crate::model::time::{self, MINUTE, Moment, Time};
    pub(super) use crate::model::tree::Value;
    pub(super) use crate::model::words;
}
