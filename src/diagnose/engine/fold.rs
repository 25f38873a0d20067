//! One fault, one finding: follows the "caused by" edges, and folds each finding into its root.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compose::Composed;
use super::draft::Edge;
use crate::diagnose::evidence::Evidence;
use crate::diagnose::finding::{Consequence, Severity};
use crate::diagnose::rule::Role;
use crate::diagnose::signs::SignId;
use crate::link::ObjectId;

/// Gives the roots.
pub fn fold(mut all: Vec<Composed>) -> Vec<Composed> {
    let explainers = Explainers::of(&all);
    let mut forest = Forest::new(all.len());
    for (number, composed) in all.iter().enumerate() {
        forest.attach(number, explainers.holding_all_signs_of(composed, &all));
    }
    for (number, composed) in all.iter().enumerate() {
        forest.attach(number, explainers.along_edges_of(composed, &all));
    }
    for number in 0..all.len() {
        // A warning on an object whose trouble has a finding is no second alarm.
        if all[number].finding.rule.role == Role::Remainder && explainers.has_alarm_on(all[number].troubled, &all) {
            all[number].finding.severity = Severity::Info;
        }
    }
    hand_out_events(&mut all);
    let mut slots: Vec<Option<Composed>> = all.into_iter().map(Some).collect();
    for number in 0..slots.len() {
        let root = forest.root(number);
        if root != number
            && let Some(effect) = slots[number].take()
            && let Some(cause) = &mut slots[root]
        {
            let faults = explainers.by_object.get(&effect.finding.subject);
            let has_spread = faults.is_none_or(|faults| faults.binary_search(&root).is_err());
            absorb(cause, effect, has_spread);
        }
    }
    slots.into_iter().flatten().collect()
}

/// Which findings, by their number, can explain what.
#[derive(Default)]
struct Explainers {
    /// The finding whose rule has won a sign.
    by_own_sign: FxHashMap<SignId, usize>,
    /// The findings that take a sign for their effect.
    by_effect: FxHashMap<SignId, Vec<usize>>,
    /// The findings that tell what an object suffers from at capture, roots first.
    by_object: FxHashMap<ObjectId, Vec<usize>>,
}

impl Explainers {
    fn of(all: &[Composed]) -> Self {
        let mut explainers = Self::default();
        for (number, composed) in all.iter().enumerate() {
            for held in &composed.own {
                explainers.by_own_sign.entry(held.sign).or_insert(number);
            }
            for held in &composed.effects {
                explainers.by_effect.entry(held.sign).or_default().push(number);
            }
            if composed.is_harmful && matches!(composed.finding.rule.role, Role::Root | Role::Symptom) {
                for object in &composed.finding.affected {
                    explainers.by_object.entry(*object).or_default().push(number);
                }
            }
        }
        explainers
    }

    /// The findings that take this one's signs for their effects, provided that each sign that matters has one.
    fn holding_all_signs_of(&self, composed: &Composed, all: &[Composed]) -> Vec<usize> {
        let has_active_sign = composed.own.iter().any(|held| held.is_active);
        let mut causes = Vec::new();
        for held in composed.own.iter().filter(|held| held.is_active || !has_active_sign) {
            let Some(holders) = self.by_effect.get(&held.sign) else { return Vec::new() };
            causes.extend(holders);
        }
        // A finding may know better than its signs that it is not over.
        causes.retain(|cause: &usize| all[*cause].is_harmful || !composed.is_harmful || has_active_sign);
        causes
    }

    fn along_edges_of<'s>(&'s self, composed: &'s Composed, all: &'s [Composed]) -> impl Iterator<Item = usize> + 's {
        let causes = composed.caused_by.iter().flat_map(move |edge| {
            let (causes, is_on_itself) = match edge {
                Edge::Object(object) => (self.by_object.get(object).map(Vec::as_slice), *object == composed.troubled),
                Edge::Sign(sign) => (self.by_own_sign.get(sign).map(std::slice::from_ref), true),
            };
            // Of two findings on one object, a symptom does not explain a root.
            let may_explain = move |cause: &usize| {
                let cause = &all[*cause].finding;
                // A mere note explains no alarm.
                let is_grave_enough = matches!(edge, Edge::Sign(_)) || cause.is_fault() || !composed.finding.is_fault();
                is_grave_enough && (!is_on_itself || cause.rule.role <= composed.finding.rule.role)
            };
            causes.unwrap_or_default().iter().copied().filter(may_explain)
        });
        // What is over explains nothing that is not, and what lasts need not have caused what is over.
        causes.filter(move |cause| all[*cause].is_harmful == composed.is_harmful)
    }

    fn has_alarm_on(&self, object: ObjectId, all: &[Composed]) -> bool {
        self.by_object.get(&object).is_some_and(|causes| causes.iter().any(|cause| all[*cause].finding.is_fault()))
    }
}

/// For each finding, the one that causes it, or itself.
struct Forest(Vec<usize>);

impl Forest {
    fn new(findings: usize) -> Self {
        Self((0..findings).collect())
    }

    fn root(&mut self, mut finding: usize) -> usize {
        while self.0[finding] != finding {
            self.0[finding] = self.0[self.0[finding]];
            finding = self.0[finding];
        }
        finding
    }

    /// Hangs a root under the first cause that does not follow from it, so that a cycle ends there.
    fn attach(&mut self, finding: usize, causes: impl IntoIterator<Item = usize>) {
        if self.0[finding] != finding {
            return;
        }
        if let Some(cause) = causes.into_iter().find(|cause| self.root(*cause) != finding) {
            self.0[finding] = cause;
        }
    }
}

/// Each event goes to one finding: its own rule's, or else the first that takes it for an effect.
fn hand_out_events(all: &mut [Composed]) {
    let mut handed_out = FxHashSet::default();
    for composed in all.iter_mut() {
        let events = composed.own.iter().filter_map(|held| held.event);
        composed.finding.events.extend(events.filter(|event| handed_out.insert(*event)));
    }
    for composed in all {
        let events = composed.effects.iter().filter_map(|held| held.event);
        composed.finding.events.extend(events.filter(|event| handed_out.insert(*event)));
    }
}

fn absorb(root: &mut Composed, effect: Composed, has_spread: bool) {
    let mut folded = effect.finding;
    root.finding.events.append(&mut folded.events);
    if effect.is_harmful != root.is_harmful {
        return;
    }
    root.finding.affected.append(&mut folded.affected);
    root.effect_sentences.extend(effect.remark.filter(|remark| !root.effect_sentences.contains(remark)));
    if folded.subject == root.finding.subject {
        root.effect_sentences.extend(effect.as_effect);
    } else if effect.is_harmful {
        // The line in which a client complains is what joins the two.
        root.finding.evidence.extend(
            folded
                .evidence
                .into_iter()
                .find(|evidence| matches!(evidence, Evidence::LogLine { .. } | Evidence::Entry { .. })),
        );
    }
    if effect.is_harmful {
        root.finding.severity = root.finding.severity.min(folded.severity);
    }
    root.finding.consequences.push(Consequence {
        rule: folded.rule,
        subject: folded.subject,
        headline: folded.headline,
        has_spread,
    });
}
