//! Hands each sign to a rule, runs the rules, and makes findings of their drafts. It knows no rule by name, and gives
//! the same result for any order of them.

mod case;
mod compose;
mod draft;
mod ending;
mod fold;
mod harm;
mod merge;
mod reach;
mod trouble;

use std::cmp::Reverse;

pub use case::Case;
pub use draft::Draft;
pub use trouble::Trouble;

use self::compose::Composed;
use super::finding::{Finding, Severity};
use super::outcome::Succession;
use super::rule::Rule;
use super::signs::{Sign, Signs};
use crate::link::Dump;

/// Best first.
pub fn diagnose_with(dump: &Dump, rules: &[&'static Rule]) -> Vec<Finding> {
    let mut rules = rules.to_vec();
    rules.sort_by_key(|rule| (rule.role, rule.name));
    let succession = Succession::default();
    let signs = Signs::gather(dump, &succession);
    let owners: Vec<Option<usize>> = signs.all().iter().map(|sign| best_rule(&rules, sign)).collect();
    let mut won = vec![Vec::new(); rules.len()];
    for (sign, owner) in signs.all().iter().zip(&owners) {
        if let Some(owner) = owner {
            won[*owner].push(sign);
        }
    }
    let mut harm = harm::Harm::new(dump);
    let mut composed = Vec::new();
    for (number, (rule, won)) in rules.iter().zip(won).enumerate() {
        for draft in (rule.check)(&Case::new(dump, &signs, won, &succession)) {
            let is_own = |sign: &Sign| owners[sign.id.0] == Some(number);
            composed.push(Composed::new(rule, draft, &is_own, &mut harm));
        }
    }
    let mut merged = merge::merge(fold::fold(composed));
    reach::describe(dump, &mut merged);
    rank(dump, merged)
}

/// Of two that fit equally well, the first wins.
fn best_rule(rules: &[&Rule], sign: &Sign) -> Option<usize> {
    let fits = rules.iter().enumerate().filter_map(|(number, rule)| Some((Reverse((rule.claims)(sign)?), number)));
    fits.min().map(|(_, number)| number)
}

fn rank(dump: &Dump, mut composed: Vec<Composed>) -> Vec<Finding> {
    composed.sort_by_cached_key(|composed| {
        let finding = &composed.finding;
        let weight = (finding.state, finding.severity == Severity::Info, composed.is_symptom, finding.severity);
        (weight, Reverse(finding.affected.len()), dump.reference(&dump[finding.subject]), finding.rule.name)
    });
    composed.into_iter().map(|composed| composed.finding).collect()
}
