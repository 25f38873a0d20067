//! Hands each sign to a rule, runs the rules, and makes findings of their drafts. It knows no rule by name, and gives
//! the same result for any order of them.

mod case;
mod compose;
mod corroborate;
mod draft;
mod ending;
mod facts;
mod fold;
mod gather;
mod harm;
mod merge;
mod reach;
mod steps;
mod trouble;

use std::cmp::Reverse;

pub use case::Case;
pub use draft::Draft;
pub use trouble::Trouble;

use self::compose::Composed;
use super::change::Blame;
use super::finding::{Finding, Severity};

use super::rule::{Role, Rule};
use super::signs::Sign;
use crate::link::Dump;

/// Best first.
pub fn diagnose_with(dump: &Dump, rules: &[&'static Rule]) -> Vec<Finding> {
    let mut rules = rules.to_vec();
    rules.sort_by_key(|rule| (rule.role, rule.name));
    let facts = facts::Facts::new(dump);
    let signs = &facts.signs;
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
        for draft in (rule.check)(&Case::new(dump, &facts, won)) {
            let is_own = |sign: &Sign| owners[sign.id.0] == Some(number);
            composed.push(Composed::new(rule, draft, &is_own, &mut harm));
        }
    }
    let roots = gather::by_period(dump, corroborate::corroborate(fold::fold(composed)));
    let mut findings = gather::by_cause(dump, merge::merge(roots));
    reach::describe(dump, &mut findings);
    let mut blame = Blame::new(dump, signs);
    for composed in &mut findings {
        let own: Vec<&Sign> = composed.own.iter().map(|held| &signs.all()[held.sign.0]).collect();
        blame.add_change(&mut composed.finding, &dump[composed.troubled], &own);
    }
    rank(dump, findings)
}

/// Of two that fit equally well, the first wins.
fn best_rule(rules: &[&Rule], sign: &Sign) -> Option<usize> {
    let fits = rules.iter().enumerate().filter_map(|(number, rule)| Some((Reverse((rule.claims)(sign)?), number)));
    fits.min().map(|(_, number)| number)
}

/// A root that has no causes to tell apart, such as a kill for memory.
fn is_its_own_cause(composed: &Composed) -> bool {
    let rule = composed.finding.rule;
    rule.causes.is_empty() && rule.role == Role::Root
}

fn rank(dump: &Dump, mut composed: Vec<Composed>) -> Vec<Finding> {
    composed.sort_by_cached_key(|composed| {
        let finding = &composed.finding;
        let weight = (finding.state, finding.severity == Severity::Info, composed.standing, finding.severity);
        let tells_why = finding.cause.is_some() || finding.quotes_log() || is_its_own_cause(composed);
        (weight, !tells_why, Reverse(finding.affected.len()), dump.reference(&dump[finding.subject]), finding.rule.name)
    });
    composed.into_iter().map(|composed| composed.finding).collect()
}
