//! Where a pod's start-up time went, from its status and its events together.

use super::readiness::is_first_readiness;
use super::{Dump, Event, Object};
use crate::kinds::pod::Container;
use crate::model::time::{Moment, SECOND, Time};
use crate::model::tree::Value;

const MOUNT_REASONS: [&str; 3] = ["SuccessfulAttachVolume", "FailedMount", "FailedAttachVolume"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum StartupStep {
    Scheduling,
    Mounts,
    Network,
    Pull,
    Init,
    Start,
    Ready,
}

impl StartupStep {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scheduling => "scheduling",
            Self::Mounts => "mounts",
            Self::Network => "network",
            Self::Pull => "pull",
            Self::Init => "init",
            Self::Start => "start",
            Self::Ready => "ready",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct StartupSpan<'a> {
    pub step: StartupStep,
    pub start: Time,
    pub length: Time,
    /// How much of the length may be an artefact of printed ages.
    pub slack: Time,
    /// The image or container that it is about.
    pub detail: &'a str,
    pub event: Option<&'a Event>,
}

impl<'a> StartupSpan<'a> {
    /// `None` unless both ends are known, on one axis and in order.
    fn between(step: StartupStep, from: Option<Moment>, to: Option<Moment>) -> Option<Self> {
        let (from, to) = (from?, to?);
        if from.is_dated() != to.is_dated() || to.middle() < from.middle() {
            return None;
        }
        let (start, slack) = (from.middle(), (from.slack + to.slack) / 2);
        Some(Self { step, start, length: to.middle() - start, slack, detail: "", event: None })
    }

    fn of_pull(event: &'a Event, end: Moment, length: Time) -> Self {
        let detail = event.image().unwrap_or("");
        Self { step: StartupStep::Pull, start: end.middle() - length, length, slack: 0, detail, event: Some(event) }
    }

    /// Rounded up, since a status has whole seconds and a pull has not.
    fn end_in_seconds(&self) -> Time {
        (self.start + self.length + SECOND - 1) / SECOND
    }
}

impl Dump {
    /// The steps of a pod's first start that the dump can time, in order.
    pub fn startup<'a>(&'a self, pod: &'a Object) -> Vec<StartupSpan<'a>> {
        let milestones = Milestones { dump: self, pod };
        let sandbox = milestones.sandbox_ready();
        let accepted = milestones.accepted(sandbox);
        let mounted = milestones.mounted(sandbox);
        let started = milestones.started();
        let mut spans = Vec::new();
        spans.extend(StartupSpan::between(StartupStep::Scheduling, milestones.queued(), accepted));
        spans.extend(StartupSpan::between(StartupStep::Mounts, accepted, mounted));
        spans.extend(StartupSpan::between(StartupStep::Network, mounted.or(accepted), sandbox));

        let mut prepared = sandbox;
        for init in Container::all(pod.root()).filter(|container| container.init && container.restarts() == 0) {
            let finished = date(init.status.at("state.terminated.finishedAt"));
            if let Some(span) = StartupSpan::between(StartupStep::Init, started_at(init), finished) {
                spans.push(StartupSpan { detail: init.name, ..span });
            }
            if finished <= started {
                prepared = prepared.max(finished);
            }
        }
        for event in self.events_of(pod) {
            let Some(((length, _), end)) = event.pull().zip(event.first.or(event.last)) else { continue };
            if started.is_none_or(|started| end.earliest() <= started.at) {
                spans.push(StartupSpan::of_pull(event, end, length));
                prepared = prepared.max(Some(end));
            }
        }
        spans.extend(StartupSpan::between(StartupStep::Start, prepared.or(accepted), started));
        spans.extend(StartupSpan::between(StartupStep::Ready, started, milestones.first_ready(started)));

        // Printed ages are too coarse to order steps by.
        if spans.iter().any(|span| span.slack > 0) {
            spans.sort_by_key(|span| span.step);
        } else {
            spans.sort_by_key(|span| (span.end_in_seconds(), span.step));
        }
        spans
    }
}

fn date(field: Value) -> Option<Moment> {
    field.time().map(Moment::exact)
}

fn started_at(container: Container) -> Option<Moment> {
    date(container.status.get("state").first().get("startedAt"))
}

/// The moments between the steps of a pod's first start.
struct Milestones<'a> {
    dump: &'a Dump,
    pod: &'a Object,
}

impl Milestones<'_> {
    /// After a restart, the status tells of the latest start and not of the first.
    fn has_restarted(&self) -> bool {
        self.pod.summary.as_ref().is_some_and(|summary| summary.restarts > 0)
    }

    fn first_event(&self, reasons: &[&str]) -> Option<Moment> {
        let events = self.dump.events_of(self.pod).filter(|event| reasons.contains(&event.reason()));
        events.filter_map(|event| event.first.or(event.last)).min()
    }

    fn became(&self, condition: &str) -> Option<Moment> {
        let condition = self.pod.root().condition(condition);
        if condition.get("status").is_true() { date(condition.get("lastTransitionTime")) } else { None }
    }

    fn created(&self) -> Option<Moment> {
        date(self.pod.at("metadata.creationTimestamp"))
    }

    fn queued(&self) -> Option<Moment> {
        if self.pod.is_static_pod() {
            return None;
        }
        self.created().or_else(|| self.first_event(&["FailedScheduling"]))
    }

    /// When it became a node's to start.
    fn accepted(&self, sandbox: Option<Moment>) -> Option<Moment> {
        // A static pod's `startTime` and PodScheduled may be those of an earlier pod of its name, and its mirror may be
        // created long after it started.
        if self.pod.is_static_pod() {
            return self.created().filter(|created| sandbox.is_none_or(|sandbox| *created <= sandbox));
        }
        let by_event = || self.first_event(&["Scheduled"]);
        self.became("PodScheduled").or_else(by_event).or_else(|| date(self.pod.at("status.startTime")))
    }

    fn mounted(&self, sandbox: Option<Moment>) -> Option<Moment> {
        let events = self.dump.events_of(self.pod).filter(|event| MOUNT_REASONS.contains(&event.reason()));
        events.filter_map(|event| event.last).filter(|last| Some(*last) <= sandbox).max()
    }

    fn sandbox_ready(&self) -> Option<Moment> {
        let by_event =
            self.first_event(&["AddedInterface"]).or_else(|| self.first_event(&["Pulling", "Pulled", "Created"]));
        if by_event.is_some() || self.has_restarted() {
            return by_event;
        }
        self.became("PodReadyToStartContainers")
    }

    /// When the last of its main containers first started.
    fn started(&self) -> Option<Moment> {
        let main_containers = Container::all(self.pod.root()).filter(|container| !container.init);
        if let Some(by_status) = main_containers.filter_map(started_at).max().filter(|_| !self.has_restarted()) {
            return Some(by_status);
        }
        // A row without a count may stand for many starts, and shows only the last.
        let is_main_start =
            |event: &&Event| event.reason() == "Started" && !event.is_about_init_container() && event.count.is_some();
        let first_starts = self.dump.events_of(self.pod).filter(is_main_start).filter_map(|event| event.first);
        first_starts.max().or_else(|| self.first_event(&["Started"]))
    }

    fn first_ready(&self, started: Option<Moment>) -> Option<Moment> {
        let (started, ready) = (started?, self.became("Ready")?);
        (!self.has_restarted() && is_first_readiness(self.dump, self.pod, started.at, ready.at)).then_some(ready)
    }
}
