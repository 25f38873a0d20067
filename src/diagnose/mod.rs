//! Deterministic rules turn the dump into ranked findings.
//!
//! Every Warning event and every troubled status becomes a sign, and each sign goes to the rule that fits it best. A
//! rule drafts findings from its signs, and says what they follow from. No rule sees another's drafts: the engine folds
//! them, so that one fault is one finding.

mod addresses;
pub mod change;
mod command;
mod complaints;
mod dependencies;
mod engine;
mod evidence;
mod excerpt;
mod finding;
mod harmless;
mod labels;
mod logs;
mod outcome;
mod providers;
mod quotas;
mod rule;
mod rules;
mod signs;
mod spelling;
mod wording;

pub use dependencies::{Dependency, Witness, dependencies};
pub use engine::diagnose_with;
pub use evidence::Evidence;
pub use finding::{Answer, Consequence, Finding, Severity, State};
pub use outcome::RECENT;
pub use rule::{Cause, Rule};
pub use rules::{FAMILIES, Family, all_rules};

use crate::link::Dump;

/// Best first.
pub fn diagnose(dump: &Dump) -> Vec<Finding> {
    diagnose_with(dump, &all_rules())
}
