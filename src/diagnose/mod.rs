//! Deterministic rules turn the dump into ranked findings.
//!
//! Every Warning event and every troubled status becomes a [`sign::Sign`]. Rules run causes first, and each takes the
//! signs that it explains, so a fault is reported once and the last rule gets what is left.

mod case;
mod command;
mod draft;
mod excerpt;
mod finding;
mod fold;
mod outcome;
mod probe;
mod rules;
mod sign;
mod templates;
mod trouble;
mod wording;

pub use finding::{Evidence, Finding, Severity, State};
pub use rules::{RULES, Rule, names};
pub use sign::RECENT;

use crate::link::Dump;

/// Best first.
pub fn diagnose(dump: &Dump) -> Vec<Finding> {
    let mut case = case::Case::new(dump);
    for rule in RULES {
        case.rule = rule;
        (rule.check)(&mut case);
    }
    fold::finish(dump, case.into_findings())
}
