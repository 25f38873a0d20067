//! The state that the rules share: the signs not yet explained, and the findings so far.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::finding::{Evidence, Finding, Severity};
use super::fold::Findings;
use super::outcome::{self, Outcome};
use super::rules::{RULES, Rule};
use super::sign::{self, STARTING, Sign};
use crate::link::{Dump, Id, Object, Relation};
use crate::model::health::Health;
use crate::model::pod::{self, Container};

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

/// A finding under way.
pub struct Draft<'a> {
    troubles: Vec<Trouble<'a>>,
    summary: String,
    cause: Option<&'static str>,
    subject: Option<&'a Object>,
    severity: Option<Severity>,
    scope: Option<String>,
    symptom: bool,
    evidence: Vec<Evidence>,
    next: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(trouble: Trouble<'a>, summary: String) -> Self {
        Self {
            troubles: vec![trouble],
            summary,
            cause: None,
            subject: None,
            severity: None,
            scope: None,
            symptom: false,
            evidence: Vec::new(),
            next: Vec::new(),
        }
    }

    pub fn cause(self, cause: impl Into<Option<&'static str>>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// Without this, it is the workload of the first trouble's object.
    pub fn subject(self, subject: &'a Object) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Without this, it is critical where a workload or a service is left with nothing that works, and else a warning.
    pub fn severity(self, severity: impl Into<Option<Severity>>) -> Self {
        Self { severity: severity.into(), ..self }
    }

    /// Without this, findings of a rule are one where they have one subject.
    pub fn scope(self, scope: String) -> Self {
        Self { scope: Some(scope), ..self }
    }

    pub fn symptom(self, symptom: bool) -> Self {
        Self { symptom, ..self }
    }

    pub fn with(mut self, troubles: impl IntoIterator<Item = Trouble<'a>>) -> Self {
        self.troubles.extend(troubles);
        self
    }

    pub fn evidence(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub fn next(mut self, commands: impl IntoIterator<Item = Option<String>>) -> Self {
        self.next.extend(commands.into_iter().flatten());
        self
    }
}

pub struct Case<'a> {
    pub dump: &'a Dump,
    pub rule: &'static Rule,
    signs: BTreeMap<Id, Vec<Sign<'a>>>,
    findings: Findings,
    /// For each object whose present trouble is explained, the finding that does so.
    explained: FxHashMap<Id, usize>,
    /// Whether a workload or a service has a pod that works.
    alive: FxHashMap<Id, bool>,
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
            let pods = if object.is("Service") {
                object.linked(Relation::Selects).map(|id| &dump[id]).collect()
            } else {
                dump.pods_of(object)
            };
            matches!(object.health, Health::Healthy | Health::Degraded) && !object.is("Pod")
                || object.health == Health::Healthy
                || pods.iter().any(|pod| pod.health == Health::Healthy)
        })
    }

    /// An object with its owners and the services and routes that it leaves without a pod, and whether any is down.
    fn spread(&mut self, object: &'a Object) -> (Vec<Id>, bool) {
        let dump = self.dump;
        let mut ids: Vec<Id> = [object]
            .into_iter()
            .chain(dump.owners(object).take_while(|owner| owner.kind.is_workload()))
            .map(|it| it.id)
            .collect();
        let workload = dump.workload(object);
        let mut down = (workload.health.is_bad() || object.health.is_bad())
            && (object.is("Pod") || workload.kind.is_workload())
            && !self.is_alive(workload);
        let services =
            object.linked_from(Relation::Selects).map(|id| &dump[id]).filter(|service| !self.is_alive(service));
        for service in services.collect::<Vec<_>>().into_iter().chain(object.is("Service").then_some(object)) {
            down |= object.is("Pod");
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
    if object.is("Pod") { pod::name_stem(&object.name) } else { &object.name }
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
