//! Decides the outcome of each sign of one object.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Outcome, Proof, RECENT, Succession, ago, flapping, has_ended};
use crate::diagnose::signs::{Lapse, Sign};
use crate::link::{Dump, Event, Object};
use crate::model::health::Health;

/// The reasons of warnings, and of the Normal events that end them.
const CURES: [(&[&str], &[&str]); 10] = [
    (&["FailedCreate"], &["SuccessfulCreate"]),
    (&["ProvisioningFailed", "FailedBinding", "VolumeMismatch"], &["ProvisioningSucceeded"]),
    (&["NodeNotReady", "Rebooted"], &["NodeReady"]),
    (&["NodeHasInsufficientMemory"], &["NodeHasSufficientMemory"]),
    (&["NodeHasDiskPressure"], &["NodeHasNoDiskPressure"]),
    (&["NodeHasInsufficientPID"], &["NodeHasSufficientPID"]),
    (&["EvictionThresholdMet"], &["NodeHasSufficientMemory", "NodeHasNoDiskPressure"]),
    (&["SyncLoadBalancerFailed", "CreatingLoadBalancerFailed"], &["EnsuredLoadBalancer"]),
    (&["FailedGetResourceMetric", "FailedComputeMetricsReplicas", "FailedRescale"], &["SuccessfulRescale"]),
    (&["InstallCheckFailed", "ComponentUnhealthy", "InstallComponentFailed"], &["InstallSucceeded"]),
];

/// Warnings that are no failure: a probe that passed, and a pod that made room as it was meant to.
const HARMLESS_REASONS: [&str; 2] = ["ProbeWarning", "Preempted"];

pub struct Judge<'a, 's> {
    pub(super) dump: &'a Dump,
    pub(super) object: &'a Object,
    succession: &'s Succession,
    /// The object's events, oldest first.
    by_reason: FxHashMap<&'a str, Vec<&'a Event>>,
    is_stopping: bool,
    successor: OnceCell<Option<Proof<'a>>>,
}

impl<'a, 's> Judge<'a, 's> {
    pub fn new(dump: &'a Dump, object: &'a Object, succession: &'s Succession) -> Self {
        let mut by_reason = FxHashMap::<_, Vec<_>>::default();
        let mut is_stopping = false;
        for event in dump.events_of(object) {
            by_reason.entry(event.reason()).or_default().push(event);
            is_stopping |= event.message().starts_with("Stopping container");
        }
        Self { dump, object, succession, by_reason, is_stopping, successor: OnceCell::new() }
    }

    pub fn outcome(&self, sign: &Sign<'a>) -> Outcome<'a> {
        let Some(event) = sign.event else { return self.of_status(sign) };
        if sign.is(&HARMLESS_REASONS) {
            return self.quiet(event);
        }
        let decided = if sign.on_pod() { self.of_pod_event(sign, event) } else { self.of_other_event(event) };
        if let Some(outcome) = decided {
            return outcome;
        }
        let object = self.object;
        if object.former || self.dump.is_absent(object) || (object.summary.is_none() && self.is_stopping) {
            return self.successor().map_or(self.quiet(event), Outcome::Recovered);
        }
        if object.health.is_good() || !self.is_recent(event) { self.quiet(event) } else { Outcome::Active }
    }

    fn of_status(&self, sign: &Sign<'a>) -> Outcome<'a> {
        if sign.shows(Lapse::Restarted) && self.object.health.is_good() {
            // One that keeps dying is not well for being up at the moment of capture.
            let is_flapping = flapping::is_flapping(self.dump, self.object, sign.container);
            return if is_flapping { Outcome::Active } else { Outcome::Recovered(Proof::Status(self.object)) };
        }
        if has_ended(self.object) {
            self.successor().map_or(Outcome::Active, Outcome::Recovered)
        } else {
            Outcome::Active
        }
    }

    fn of_other_event(&self, event: &'a Event) -> Option<Outcome<'a>> {
        let object = self.object;
        let (_, cures) = CURES.iter().find(|(reasons, _)| reasons.contains(&event.reason()))?;
        let is_still_refused = object.root().condition("ReplicaFailure").get("status").is_true();
        if let Some(cure) = self.later(event, cures).filter(|_| !is_still_refused) {
            return Some(Outcome::Recovered(Proof::Event(cure)));
        }
        if object.former {
            return None;
        }
        let is_about_pods = event.reason() == "FailedCreate";
        // A pod that was created after the failure shows that it is over, however that pod fares.
        let replicas = object.at("status.replicas").integer().zip(object.at("spec.replicas").integer());
        let has_its_pods = replicas.is_some_and(|(current, wanted)| current >= wanted);
        if object.health.is_good() || (is_about_pods && has_its_pods) {
            return Some(Outcome::Recovered(Proof::Status(object)));
        }
        let workload = self.dump.workload(object);
        if is_about_pods && object.health == Health::Unknown && workload.health.is_good() {
            return Some(Outcome::Recovered(Proof::Status(workload)));
        }
        object.health.is_bad().then_some(Outcome::Active)
    }

    pub(super) fn events(&self, reason: &str) -> &[&'a Event] {
        self.by_reason.get(reason).map_or(&[], Vec::as_slice)
    }

    /// The first Normal event with one of these reasons that may have come after `event`. Rows of equal age are in no
    /// order.
    pub(super) fn later(&self, event: &Event, reasons: &[&str]) -> Option<&'a Event> {
        let last_seen = |event: &Event| event.last.map(|last| last.at);
        let fits = |other: &&Event| {
            !other.warning && event.container().zip(other.container()).is_none_or(|(one, other)| one == other)
        };
        let first_of = |reason: &&str| {
            let events = self.events(reason);
            let start = events.partition_point(|other| last_seen(other) < last_seen(event));
            events[start..].iter().copied().find(fits)
        };
        reasons.iter().filter_map(first_of).min_by_key(|other| last_seen(other))
    }

    pub(super) fn successor(&self) -> Option<Proof<'a>> {
        *self.successor.get_or_init(|| self.succession.successor(self.dump, self.object))
    }

    pub(super) fn is_recent(&self, event: &Event) -> bool {
        ago(self.dump, event).is_none_or(|ago| ago <= RECENT)
    }

    /// The outcome of a warning that hurts nothing at capture, and that nothing is known to have ended.
    pub(super) fn quiet(&self, event: &Event) -> Outcome<'a> {
        if self.is_recent(event) { Outcome::Harmless } else { Outcome::Past }
    }
}
