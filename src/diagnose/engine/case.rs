//! What a rule may look at: the dump, the signs that it has won, and everyone else's.

use rustc_hash::FxHashSet;

use super::facts::Facts;
use super::trouble::Trouble;
use crate::cluster::Cluster;
use crate::cluster::certificates::Certificates;
use crate::diagnose::addresses;
use crate::diagnose::complaints::{Complaint, Failure};
use crate::diagnose::dependencies;
use crate::diagnose::harmless::Operators;
use crate::diagnose::outcome::{Outcome, Proof};
use crate::diagnose::providers::Providers;
use crate::diagnose::signs::{Lapse, Sign};
use crate::link::{Dump, Object, ObjectId};

pub struct Case<'a> {
    pub dump: &'a Dump,
    pub operators: &'a Operators<'a>,
    pub providers: &'a Providers<'a>,
    facts: &'a Facts<'a>,
    /// In the order of their objects' ids.
    won: Vec<&'a Sign<'a>>,
}

impl<'a> Case<'a> {
    pub(super) fn new(dump: &'a Dump, facts: &'a Facts<'a>, won: Vec<&'a Sign<'a>>) -> Self {
        Self { dump, operators: &facts.operators, providers: &facts.providers, facts, won }
    }

    /// The rule's own signs, as one trouble an object.
    pub fn troubles(&self) -> impl Iterator<Item = Trouble<'a>> {
        self.won.chunk_by(|one, next| one.object.id == next.object.id).filter_map(|signs| Trouble::of(signs.to_vec()))
    }

    /// The rule's own signs on one object.
    pub fn trouble(&self, object: &Object) -> Option<Trouble<'a>> {
        let start = self.won.partition_point(|sign| sign.object.id < object.id);
        Trouble::of(self.won[start..].iter().copied().take_while(|sign| sign.object.id == object.id).collect())
    }

    /// Every sign on an object, whichever rule has won it.
    pub fn signs(&self, object: &Object) -> &'a [Sign<'a>] {
        self.facts.signs.on(object)
    }

    /// The objects that have such a sign, whichever rule has won it.
    pub fn objects_with(&self, wanted: impl Fn(&Sign<'a>) -> bool) -> Vec<&'a Object> {
        let mut objects: Vec<&Object> =
            self.facts.signs.all().iter().filter(|sign| wanted(sign)).map(|sign| sign.object).collect();
        objects.dedup_by_key(|object| object.id);
        objects
    }

    /// Signs on an object, whichever rule has won them. Another rule's finding is folded into the draft that holds all
    /// of its signs.
    pub fn select(&self, object: &Object, wanted: impl Fn(&Sign<'a>) -> bool) -> Option<Trouble<'a>> {
        Trouble::of(self.signs(object).iter().filter(|sign| wanted(sign)).collect())
    }

    /// Adds to a trouble the signs that are mere effects of it. One that is over cannot explain one that is not.
    pub fn add_effects(&self, trouble: &mut Trouble<'a>, is_effect: impl Fn(&Sign<'a>) -> bool) {
        let is_active = trouble.is_active();
        let effects = self.signs(trouble.object).iter().filter(|sign| is_active || !sign.outcome.is_active());
        trouble.add(effects.filter(|sign| is_effect(sign)));
    }

    /// What took over from a pod or a job that failed or is gone.
    pub fn successor(&self, object: &'a Object) -> Option<Proof<'a>> {
        self.facts.succession.successor(self.dump, object)
    }

    /// How a pod shows that something which it needs is failing: it dies, fails its probes, or does not get ready.
    pub fn symptoms(&self, pod: &'a Object) -> Trouble<'a> {
        let is_symptom = |sign: &Sign| {
            let is_waiting = sign.shows(Lapse::Unready) || sign.shows(Lapse::NotStarted);
            (sign.is_death() && !sign.is_death_for_memory())
                || sign.is_probe_failure()
                || sign.reason == "Killing"
                || is_waiting
        };
        self.select(pod, is_symptom).unwrap_or(Trouble::seen(pod)).with_outcome(Outcome::Active)
    }

    /// Whether what a pod's log says is about now. It is not where the pod failed, and another has done its work.
    pub fn still_matters(&self, pod: &Object) -> bool {
        !pod.health.is_bad() || self.signs(pod).iter().any(|sign| sign.outcome.is_active())
    }

    /// Each cluster of the dump, with its certificates.
    pub fn certificates(&self) -> &'a [(Cluster<'a>, Certificates<'a>)] {
        &self.facts.certificates
    }

    pub fn complaining_pods(&self) -> &'a [&'a Object] {
        &self.facts.complaints.pods
    }

    /// The errors that a pod's logs still repeat at capture.
    pub fn complaints(&self, pod: &Object) -> &'a [Complaint<'a>] {
        self.facts.complaints.of(pod)
    }

    /// The services that a pod's environment, commands and mounted ConfigMaps name.
    pub fn configured_services(&self, pod: &'a Object) -> Vec<&'a Object> {
        let template = pod.owner().filter(|owner| self.dump[*owner].kind.is_workload()).unwrap_or(pod.id);
        let find = || self.facts.directory.configured(pod).iter().map(|endpoint| endpoint.service.id).collect();
        self.facts
            .configured
            .borrow_mut()
            .entry(template)
            .or_insert_with(find)
            .iter()
            .map(|id| &self.dump[*id])
            .collect()
    }

    /// The services that any pod is configured to use, or complains of.
    pub fn used_services(&self) -> FxHashSet<ObjectId> {
        let configured = dependencies::configured(self.dump, &self.facts.directory, &|_| true);
        let complaints = self.complaining_pods().iter().flat_map(|pod| self.complaints(pod));
        let named = complaints.filter_map(|complaint| Some(complaint.service?.id));
        configured.into_iter().map(|dependency| dependency.service).chain(named).collect()
    }

    /// The services that a pod's log says it cannot reach. Where the log names none, they are those that the pod is
    /// configured to use. Failing at the same time as something else is no dependency.
    pub fn failing_dependencies(&self, pod: &'a Object) -> Vec<&'a Object> {
        let mut unreachable: Vec<&Complaint> = self.complaints(pod).iter().collect();
        unreachable.retain(|complaint| complaint.failure.is_some_and(Failure::is_unreachable));
        let named: Vec<&Object> = unreachable.iter().filter_map(|complaint| complaint.service).collect();
        if unreachable.is_empty() || !named.is_empty() {
            return named;
        }
        if unreachable.iter().any(|complaint| complaint.failure == Some(Failure::ResolverSilent)) {
            return self.providers.resolvers(pod);
        }
        // A line that names an address of no service is about something else than the configured ones.
        if unreachable.iter().all(|complaint| addresses::names_remote_port(&complaint.text)) {
            return Vec::new();
        }
        self.configured_services(pod)
    }
}
