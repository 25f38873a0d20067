//! The outcome of a warning about a pod: it is over once the pod has passed the stage that it is about.

use super::{Judge, Outcome, Proof, ago, flapping, has_ended};
use crate::diagnose::signs::Sign;
use crate::kinds::pod::{self, Container, PodSummary};
use crate::link::Event;
use crate::model::health::Health;
use crate::model::time::{MINUTE, Time};

/// How long a start must hold to end a crash loop: longer than the kubelet's longest back-off of five minutes where
/// there were many, and else a minute.
const PATIENCE_IN_LOOP: Time = 6 * MINUTE;
const PATIENCE: Time = MINUTE;
/// More repeats than these make a start or a back-off one of many.
const FEW_STARTS: i64 = 3;
const FEW_BACK_OFFS: i64 = 20;
/// The kubelet reports each of the first 25 failures of a probe. With fewer and none lately, it has begun to pass.
const FEW_PROBE_FAILURES: i64 = 20;
/// A probe that fails within this time of a start fails because the process is still starting.
const STARTING_TIME: Time = 3 * MINUTE;
const FEW_MOUNT_FAILURES: i64 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Scheduling,
    Sandbox,
    Creation,
    Running,
}

fn stage(sign: &Sign) -> Option<Stage> {
    Some(match sign.reason {
        "FailedScheduling" => Stage::Scheduling,
        "FailedMount" | "FailedAttachVolume" | "FailedMapVolume" => Stage::Sandbox,
        "NetworkNotReady" | "FailedCreatePodSandBox" | "FailedCreatePodContainer" => Stage::Sandbox,
        "Killing" | "NodeNotReady" => Stage::Running,
        _ if sign.is_crash() || sign.is_probe_failure() => Stage::Running,
        "Failed" | "BackOff" | "InspectFailed" | "ErrImageNeverPull" | "FailedToRetrieveImagePullSecret" => {
            Stage::Creation
        }
        _ => return None,
    })
}

fn waits_for_creation(container: &Container) -> bool {
    let waiting = container.status.at("state.waiting");
    waiting.exists() && waiting.text_at("reason") != "CrashLoopBackOff"
}

impl<'a> Judge<'a, '_> {
    /// `None` where nothing particular to pods decides it.
    pub(super) fn of_pod_event(&self, sign: &Sign<'a>, event: &'a Event) -> Option<Outcome<'a>> {
        let pod = self.object;
        let stage = stage(sign)?;
        let success = self.success(stage, event);
        let goes_on = || self.is_recent(event) && !pod.former && flapping::goes_on(sign, event);
        let Some(summary) = pod.summary.as_ref().filter(|_| !pod.former) else {
            let proof = if stage == Stage::Running { self.lasting_start(sign, event, success) } else { success };
            return proof.filter(|_| !goes_on()).map(|proof| Outcome::Recovered(Proof::Event(proof)));
        };
        if pod.health != Health::Done && goes_on() {
            return Some(Outcome::Active);
        }
        if pod.health.is_good() || self.has_passed(stage, sign, summary) {
            if self.fails_to_refresh_volume(event) {
                return Some(Outcome::Harmless);
            }
            return Some(Outcome::Recovered(success.map_or(Proof::Status(pod), Proof::Event)));
        }
        if has_ended(pod) {
            let unredeemed = if self.is_recent(event) { Outcome::Active } else { Outcome::Past };
            return Some(self.successor().map_or(unredeemed, Outcome::Recovered));
        }
        Some(if pod::is_deleted(pod.root()) { self.quiet(event) } else { Outcome::Active })
    }

    /// The event that shows the stage to have been passed.
    fn success(&self, stage: Stage, event: &Event) -> Option<&'a Event> {
        match stage {
            Stage::Scheduling => self.events("Scheduled").last().copied(),
            Stage::Sandbox => {
                self.later(event, &["Started"]).or_else(|| self.later(event, &["Pulling", "Pulled", "Created"]))
            }
            Stage::Creation | Stage::Running => self.later(event, &["Started"]),
        }
    }

    fn has_passed(&self, stage: Stage, sign: &Sign, summary: &PodSummary) -> bool {
        let pod = self.object;
        let containers: Vec<Container> = Container::all(pod.root())
            .filter(|container| container.status.exists() && sign.concerns(container))
            .collect();
        match stage {
            Stage::Scheduling => pod.node().is_some() || !matches!(summary.status.as_str(), "Pending" | "Terminating"),
            Stage::Sandbox => !summary.is_starting() || !containers.iter().all(waits_for_creation),
            Stage::Creation if containers.is_empty() => {
                matches!(summary.reason(), "Running" | "CrashLoopBackOff" | "Error")
            }
            Stage::Creation => !containers.iter().any(waits_for_creation),
            Stage::Running if sign.reason == "NodeNotReady" || containers.is_empty() => false,
            Stage::Running => containers.iter().all(|container| container.status.get("ready").is_true()),
        }
    }

    /// The kubelet goes on failing to refresh a running pod's volume when its source is deleted.
    fn fails_to_refresh_volume(&self, event: &Event) -> bool {
        if event.reason() != "FailedMount" || !self.is_recent(event) || event.count <= Some(FEW_MOUNT_FAILURES) {
            return false;
        }
        let containers = Container::all(self.object.root());
        let started = containers.filter_map(|container| container.status.at("state.running.startedAt").time()).max();
        started.zip(event.last).is_some_and(|(started, last)| last.earliest() > started + MINUTE)
    }

    /// From events alone, a start proves little in a crash loop. It counts once it has held for a while.
    fn lasting_start(&self, sign: &Sign, event: &Event, success: Option<&'a Event>) -> Option<&'a Event> {
        if let Some(start) = success.filter(|start| self.has_held(start)) {
            return Some(start);
        }
        let start = self.events("Started").last().copied().filter(|start| self.has_held(start))?;
        let failed_while_starting = sign.is_probe_failure()
            && self.age(event) >= PATIENCE
            && self.age(start) - self.age(event) <= STARTING_TIME
            && event.count < Some(FEW_PROBE_FAILURES);
        failed_while_starting.then_some(start)
    }

    fn has_held(&self, start: &Event) -> bool {
        let last_back_off = self.events("BackOff").last();
        if last_back_off.is_some_and(|back_off| back_off.last.map(|last| last.at) >= start.last.map(|last| last.at)) {
            return false;
        }
        let was_in_loop = start.count > Some(FEW_STARTS)
            || last_back_off.is_some_and(|back_off| back_off.count > Some(FEW_BACK_OFFS));
        self.age(start) >= if was_in_loop { PATIENCE_IN_LOOP } else { PATIENCE }
    }

    fn age(&self, event: &Event) -> Time {
        ago(self.dump, event).unwrap_or(0)
    }
}
