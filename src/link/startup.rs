//! Where a pod's start-up time went, from its status and its events together.

use super::{Dump, Event, Object};
use crate::kinds::pod::Container;
use crate::model::time::{Moment, Time};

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

impl Dump {
    /// The phases of a pod's first start that the dump can time, in order.
    pub fn startup<'a>(&'a self, pod: &'a Object) -> Vec<StartupSpan<'a>> {
        let events = || self.events_of(pod).take(500);
        let first = |reasons: &[&str]| {
            events()
                .filter(|event| reasons.contains(&event.reason()))
                .filter_map(|event| event.first.or(event.last))
                .min()
        };
        let restarted = pod.summary.as_ref().is_some_and(|summary| summary.restarts > 0);
        let became = |name: &str| {
            let condition = Some(pod.root().condition(name)).filter(|condition| condition.get("status").is_true());
            condition?.get("lastTransitionTime").time().map(Moment::exact)
        };
        let containers: Vec<Container> = Container::all(pod.root()).collect();
        let started_at =
            |container: &Container| container.status.get("state").first().get("startedAt").time().map(Moment::exact);
        let scheduled =
            became("PodScheduled").or(first(&["Scheduled"])).or(pod.at("status.startTime").time().map(Moment::exact));
        // After a restart, the status tells of the latest start and not of the first.
        let sandbox = first(&["AddedInterface"])
            .or(first(&["Pulling", "Pulled", "Created"]))
            .or(became("PodReadyToStartContainers").filter(|_| !restarted));
        let mounting = events()
            .filter(|event| matches!(event.reason(), "SuccessfulAttachVolume" | "FailedMount" | "FailedAttachVolume"));
        let mounted = mounting.filter_map(|event| event.last).filter(|last| Some(*last) <= sandbox).max();
        let main = containers.iter().filter(|container| !container.init && !restarted);
        let started = main.filter_map(started_at).max().or_else(|| {
            let starts = events().filter(|event| event.reason() == "Started" && !event.is_about_init_container());
            let once =
                starts.filter(|event| event.count.is_some() && (event.count == Some(1) || event.first.is_some()));
            once.filter_map(|event| event.first).max().or(first(&["Started"]))
        });

        let mut phases = Vec::new();
        let mut add = |step, from: Option<Moment>, to: Option<Moment>, detail| {
            let span =
                from.zip(to).filter(|(from, to)| from.is_dated() == to.is_dated() && to.middle() >= from.middle());
            let phase = |(from, to): (Moment, Moment)| StartupSpan {
                step,
                start: from.middle(),
                length: to.middle() - from.middle(),
                slack: (from.slack + to.slack) / 2,
                detail,
                event: None,
            };
            phases.extend(span.map(phase));
        };
        add(
            StartupStep::Scheduling,
            pod.at("metadata.creationTimestamp").time().map(Moment::exact).or(first(&["FailedScheduling"])),
            scheduled,
            "",
        );
        add(StartupStep::Mounts, scheduled, mounted, "");
        add(StartupStep::Network, mounted.or(scheduled), sandbox, "");
        let mut prepared = sandbox;
        for init in containers.iter().filter(|container| container.init && container.restarts() == 0) {
            let finished = init.status.at("state.terminated.finishedAt").time().map(Moment::exact);
            add(StartupStep::Init, started_at(init), finished, init.name);
            prepared = prepared.max(finished.filter(|finished| Some(*finished) <= started));
        }
        let pulls = events().filter_map(|event| Some((event, event.first.or(event.last)?, event.pull()?.0)));
        let pulls: Vec<_> =
            pulls.filter(|(_, end, _)| started.is_none_or(|started| end.earliest() <= started.at)).collect();
        add(StartupStep::Start, pulls.iter().map(|pull| pull.1).chain(prepared).max().or(scheduled), started, "");
        add(StartupStep::Ready, started, became("Ready").filter(|_| !restarted), "");
        phases.extend(pulls.into_iter().map(|(event, end, length)| StartupSpan {
            step: StartupStep::Pull,
            start: end.middle() - length,
            length,
            slack: 0,
            detail: event.image().unwrap_or(""),
            event: Some(event),
        }));
        let coarse = phases.iter().any(|phase| phase.slack > 0);
        phases.sort_by_cached_key(|phase| {
            (if coarse { 0 } else { (phase.start + phase.length + 999) / 1000 }, phase.step)
        });
        phases
    }
}
