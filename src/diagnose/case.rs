//! The state that the rules share: the signs not yet explained, and the findings so far.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::finding::{Finding, Severity};
use super::fold::Findings;
use super::outcome::{self, Outcome};
use super::rules::{RULES, Rule};
use super::sign::{self, STARTING, Sign};
use super::trouble::Trouble;
use crate::kinds;
use crate::kinds::pod;
use crate::link::{Dump, Object, ObjectId, Relation};
use crate::model::health::Health;

pub struct Case<'a> {
    pub dump: &'a Dump,
    pub rule: &'static Rule,
    signs: BTreeMap<ObjectId, Vec<Sign<'a>>>,
    findings: Findings,
    /// For each object whose present trouble is explained, the finding that does so.
    explained: FxHashMap<ObjectId, usize>,
    /// Whether a workload or a service has a pod that works.
    alive: FxHashMap<ObjectId, bool>,
}

impl<'a> Case<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let signs = dump
            .objects
            .iter()
            .map(|object| (object.id, sign::signs(dump, object)))
            .filter(|(_, signs)| !signs.is_empty())
            .collect();
        Self {
            dump,
            rule: RULES[0],
            signs,
            findings: Findings::default(),
            explained: FxHashMap::default(),
            alive: FxHashMap::default(),
        }
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.all
    }

    /// The signs on an object that no rule has taken.
    pub fn signs(&self, object: &Object) -> &[Sign<'a>] {
        self.signs.get(&object.id).map_or(&[], Vec::as_slice)
    }

    /// The objects that have such a sign.
    pub fn having(&self, wanted: impl Fn(&Sign<'a>) -> bool) -> Vec<&'a Object> {
        self.signs.values().filter_map(|signs| Some(signs.iter().find(|sign| wanted(sign))?.object)).collect()
    }

    pub fn take(&mut self, wanted: impl Fn(&Sign<'a>) -> bool) -> Vec<Trouble<'a>> {
        self.having(&wanted).into_iter().filter_map(|object| self.take_from(object, &wanted)).collect()
    }

    pub fn take_from(&mut self, object: &'a Object, wanted: impl Fn(&Sign<'a>) -> bool) -> Option<Trouble<'a>> {
        let signs: Vec<Sign> = self.signs.get_mut(&object.id)?.extract_if(.., |sign| wanted(sign)).collect();
        // The latest signs decide, and an object may have thousands.
        let deciding = signs.iter().take(4).chain(signs.iter().skip(4).rev().take(16));
        let outcome = deciding.map(|sign| outcome::of(self.dump, sign)).min_by_key(|outcome| outcome.rank())?;
        Some(Trouble { object, signs, outcome })
    }

    /// Adds signs that are mere effects of the trouble. One that is over cannot explain one that is not.
    pub fn absorb(&mut self, trouble: &mut Trouble<'a>, wanted: impl Fn(&Sign<'a>) -> bool) {
        let (dump, active) = (self.dump, trouble.outcome.is_active());
        let fits = |sign: &mut Sign<'a>| wanted(sign) && (active || !outcome::of(dump, sign).is_active());
        trouble
            .signs
            .extend(self.signs.get_mut(&trouble.object.id).into_iter().flat_map(|signs| signs.extract_if(.., fits)));
    }

    pub fn is_explained(&self, object: &Object) -> bool {
        self.explained.contains_key(&object.id)
    }

    /// Counts an object among those that suffer from the finding that explains `cause`. False where none does.
    pub fn blame(&mut self, object: &'a Object, cause: &Object) -> bool {
        let Some(index) = self.explained.get(&cause.id).copied() else { return false };
        for id in self.spread(object).0 {
            self.explained.entry(id).or_insert(index);
            self.findings.all[index].affected.push(id);
        }
        true
    }

    fn is_alive(&mut self, object: &Object) -> bool {
        let dump = self.dump;
        *self.alive.entry(object.id).or_insert_with(|| {
            let pods = if object.is(kinds::SERVICE) {
                object.linked(Relation::Selects).map(|id| &dump[id]).collect()
            } else {
                dump.pods_of(object)
            };
            matches!(object.health, Health::Healthy | Health::Degraded) && !object.is(kinds::POD)
                || object.health == Health::Healthy
                || pods.iter().any(|pod| pod.health == Health::Healthy)
        })
    }

    /// An object with its owners and the services and routes that it leaves without a pod, and whether any is down.
    fn spread(&mut self, object: &'a Object) -> (Vec<ObjectId>, bool) {
        let dump = self.dump;
        let mut ids: Vec<ObjectId> = [object]
            .into_iter()
            .chain(dump.owners(object).take_while(|owner| owner.kind.is_workload()))
            .map(|it| it.id)
            .collect();
        let workload = dump.workload(object);
        let mut down = (workload.health.is_bad() || object.health.is_bad())
            && (object.is(kinds::POD) || workload.kind.is_workload())
            && !self.is_alive(workload);
        let services =
            object.linked_from(Relation::Selects).map(|id| &dump[id]).filter(|service| !self.is_alive(service));
        for service in services.collect::<Vec<_>>().into_iter().chain(object.is(kinds::SERVICE).then_some(object)) {
            down |= object.is(kinds::POD);
            ids.extend([service.id].into_iter().chain(service.linked_from(Relation::RoutesTo)));
        }
        (ids, down)
    }

    pub fn report(&mut self, mut draft: Draft<'a>) {
        let dump = self.dump;
        let Some(first) = draft.troubles.first().map(|trouble| trouble.object) else { return };
        let outcome = draft
            .troubles
            .iter()
            .map(|trouble| trouble.outcome)
            .min_by_key(|outcome| outcome.rank())
            .unwrap_or(Outcome::Active);
        let subject = draft.subject.unwrap_or_else(|| dump.workload(first));
        let (mut affected, mut down) = (Vec::new(), false);
        for trouble in &mut draft.troubles {
            if trouble.outcome.is_active() {
                self.absorb(trouble, |sign| sign.is(&[STARTING, "FailedSync"]));
                let (ids, is_down) = self.spread(trouble.object);
                affected.extend(ids);
                down |= is_down;
            } else if !outcome.is_active() {
                affected.push(trouble.object.id);
            }
        }
        let severity = match outcome {
            Outcome::Active => draft.severity.unwrap_or(if down { Severity::Critical } else { Severity::Warning }),
            _ => Severity::Info,
        };
        let signs = draft.troubles.iter().flat_map(|trouble| &trouble.signs);
        let shown = draft
            .troubles
            .iter()
            .take(4)
            .flat_map(|trouble| distinct(trouble).into_iter().filter_map(|sign| sign.evidence(dump)));
        let proof = if let Outcome::Recovered(proof) = outcome { proof.evidence(dump) } else { None };
        let own_scope = || {
            format!(
                "{}/{}/{}",
                subject.kind.name,
                subject.namespace,
                if subject.name.is_empty() { subject.id.0.to_string() } else { family(subject).into() }
            )
        };
        let finding = Finding {
            rule: self.rule.name,
            cause: draft.cause,
            severity,
            state: outcome.state(),
            subject: subject.id,
            affected: affected.clone(),
            summary: draft.summary + &super::fold::ending(dump, outcome, &draft.troubles),
            chain: Vec::new(),
            evidence: draft.evidence.into_iter().chain(shown).chain(proof).collect(),
            next: if outcome.state() == super::State::Active { draft.next } else { Vec::new() },
            events: signs.clone().filter_map(|sign| Some(sign.event?.id)).collect(),
            since: signs.filter_map(|sign| sign.event.and_then(|event| event.first.or(event.last))).min(),
            symptom: draft.symptom || self.rule.symptom,
            scope: draft.scope.unwrap_or_else(own_scope),
        };
        let index = self.findings.add(finding);
        for id in affected.into_iter().filter(|_| outcome.is_active() && severity != Severity::Info) {
            self.explained.entry(id).or_insert(index);
        }
    }
}

/// Pods whose owner the form does not show are still one finding where they are named and fail alike.
fn family(object: &Object) -> &str {
    if object.is(kinds::POD) { pod::name_stem(&object.name) } else { &object.name }
}

/// The signs worth showing: the latest of each reason and wording.
fn distinct<'a>(trouble: &Trouble<'a>) -> Vec<Sign<'a>> {
    let mut shown: Vec<Sign> = Vec::new();
    let opening = |sign: &Sign<'a>| sign.message.split([':', ' ']).next();
    for sign in trouble.latest().filter(|sign| sign.reason != STARTING || trouble.signs.len() == 1).take(100) {
        if shown.len() < 4
            && !shown.iter().any(|other| {
                other.reason == sign.reason
                    && other.event.is_some() == sign.event.is_some()
                    && opening(other) == opening(sign)
            })
        {
            shown.push(*sign);
        }
    }
    shown
}
