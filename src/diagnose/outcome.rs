//! Whether a sign still holds. A warning followed by success is recovered, and an old one with no sign either way is past.

use super::finding::{Evidence, State};
use super::sign::{RECENT, RESTARTED, Sign};
use crate::kinds;
use crate::kinds::pod::{self, Container};
use crate::link::{Dump, Event, Object, Relation};
use crate::model::health::Health;
use crate::model::time::{MINUTE, Moment, Time};

#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    Active,
    /// Recent, but its object is healthy or gone.
    Harmless,
    Recovered(Proof<'a>),
    Past,
}

#[derive(Clone, Copy)]
pub enum Proof<'a> {
    Event(&'a Event),
    /// The status of this object, which may be the one that replaced it.
    Status(&'a Object),
}

impl Outcome<'_> {
    pub fn state(self) -> State {
        match self {
            Self::Active | Self::Harmless => State::Active,
            Self::Recovered(_) => State::Recovered,
            Self::Past => State::Past,
        }
    }

    /// Lower where it matters more.
    pub fn rank(self) -> (State, bool) {
        (self.state(), matches!(self, Self::Harmless))
    }

    pub fn is_active(self) -> bool {
        matches!(self, Self::Active)
    }
}

impl Proof<'_> {
    pub fn evidence(self, dump: &Dump) -> Option<Evidence> {
        match self {
            Self::Event(event) => Some(Evidence::of_event(dump, event)),
            Self::Status(object) => {
                Evidence::of_object(dump, object, &object.status, &format!("it is {} at capture", object.status))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Scheduling,
    Sandbox,
    Creation,
    Running,
    Other,
}

fn stage(sign: &Sign) -> Stage {
    match sign.reason {
        "FailedScheduling" => Stage::Scheduling,
        "FailedMount"
        | "FailedAttachVolume"
        | "FailedMapVolume"
        | "NetworkNotReady"
        | "FailedCreatePodSandBox"
        | "FailedCreatePodContainer" => Stage::Sandbox,
        _ if sign.is_crash() || sign.is_probe_failure() || sign.is(&["Killing", "NodeNotReady"]) => Stage::Running,
        "Failed" | "BackOff" | "InspectFailed" | "ErrImageNeverPull" | "FailedToRetrieveImagePullSecret" => {
            Stage::Creation
        }
        _ => Stage::Other,
    }
}

pub fn ago(dump: &Dump, event: &Event) -> Option<Time> {
    Some(dump.ago(event.last?, event.file()))
}

/// The first event with one of these reasons that may have come after `event`. Rows of equal age are in no order.
pub fn later<'a>(dump: &'a Dump, event: &Event, reasons: &[&str]) -> Option<&'a Event> {
    let events = &dump[event.about].events;
    let first = events.partition_point(|id| dump[*id].last.map(|last| last.at) < event.last.map(|last| last.at));
    let same_container =
        |other: &Event| event.container().zip(other.container()).is_none_or(|(one, other)| one == other);
    events[first..]
        .iter()
        .take(200)
        .map(|id| &dump[*id])
        .find(|other| reasons.contains(&other.reason()) && !other.warning && same_container(other))
}

pub fn of<'a>(dump: &'a Dump, sign: &Sign<'a>) -> Outcome<'a> {
    let object = sign.object;
    let Some(event) = sign.event else { return of_status(dump, sign) };
    let recent = ago(dump, event).is_none_or(|ago| ago <= RECENT);
    let quiet = if recent { Outcome::Harmless } else { Outcome::Past };
    let found = if sign.on_pod() { of_pod_event(dump, sign, event) } else { of_other_event(dump, sign, event) };
    let deleted = || {
        sign.on_pod()
            && dump.events_of(object).rev().take(20).any(|other| other.message().starts_with("Stopping container"))
    };
    match found {
        Some(outcome) => outcome,
        None if object.former || dump.is_absent(object) || (object.summary.is_none() && deleted()) => {
            successor(dump, object).map_or(quiet, Outcome::Recovered)
        }
        None if object.health.is_good() || !recent => quiet,
        None => Outcome::Active,
    }
}

fn of_status<'a>(dump: &'a Dump, sign: &Sign<'a>) -> Outcome<'a> {
    let pod = sign.object;
    if sign.reason == RESTARTED && pod.health.is_good() {
        // One that keeps dying is not well for being up at the moment of capture.
        return if is_flapping(dump, pod, sign.container) {
            Outcome::Active
        } else {
            Outcome::Recovered(Proof::Status(pod))
        };
    }
    if has_ended(pod) { successor(dump, pod).map_or(Outcome::Active, Outcome::Recovered) } else { Outcome::Active }
}

/// Whether a pod has failed for good.
pub fn has_ended(pod: &Object) -> bool {
    let in_row = pod.summary.as_ref().is_some_and(|summary| {
        summary.restarts == 0
            && matches!(summary.reason(), "Error" | "Evicted" | "OOMKilled" | "ContainerStatusUnknown")
    });
    pod.at("status.phase").non_empty().map_or(in_row, |phase| phase == "Failed")
}

/// Whether a container has restarted several times, and has not yet been up for much longer than it last was.
pub fn is_flapping(dump: &Dump, pod: &Object, name: Option<&str>) -> bool {
    let flaps = |container: Container| {
        let [started, ended] = ["startedAt", "finishedAt"].map(|key| container.last_end().get(key).time());
        let (Some(started), Some(ended)) = (started, ended) else { return false };
        let up = dump.ago(Moment::exact(ended), pod.file);
        let oom = container.last_end().text_at("reason") == "OOMKilled";
        container.restarts() >= if oom { 2 } else { 3 }
            && up <= RECENT
            && (oom || ended - started < 2 * RECENT)
            && up <= 2 * (ended - started) + 6 * MINUTE
    };
    let restarts_often = || {
        let (restarts, age) =
            (pod.summary.as_ref().map_or(0, |summary| summary.restarts), dump.age(pod).unwrap_or(Time::MAX));
        pod.printed("restartAge").exists() && restarts >= 3 && age / restarts < 2 * RECENT
    };
    Container::all(pod.root()).filter(|container| name.is_none_or(|name| name == container.name)).any(flaps)
        || restarts_often()
}

/// What took over from a pod or job that failed or is gone.
pub fn successor<'a>(dump: &'a Dump, object: &'a Object) -> Option<Proof<'a>> {
    let born =
        |object: &Object| dump.created(object).or_else(|| dump.events_of(object).next()?.last).map(|moment| moment.at);
    let succeeded = |other: &&Object| other.id != object.id && other.health.is_good() && born(other) >= born(object);
    let same_name = dump.find(&object.kind, &object.namespace, &object.name, "").map(|id| &dump[id]).filter(succeeded);
    let owner = || {
        dump.owners(object)
            .filter(|owner| owner.kind.is_workload())
            .filter(|owner| !owner.is(kinds::REPLICA_SET) || owner.owner().is_none())
            .find(|owner| owner.health.is_good() && !owner.is(kinds::CRON_JOB))
    };
    let workload = dump.workload(object);
    let sibling = || {
        let peers = if workload.is(kinds::CRON_JOB) {
            workload.linked_from(Relation::OwnedBy).map(|id| &dump[id]).collect()
        } else {
            dump.pods_of(workload)
        };
        let peers: Vec<&Object> = if workload.id == object.id { dump.lookalikes(object).collect() } else { peers };
        // A job that failed is not redeemed by a pod of its own.
        peers.into_iter().find(succeeded).filter(|_| !(workload.is(kinds::JOB) && workload.health.is_bad()))
    };
    let completed = || {
        dump.owners(object)
            .flat_map(|owner| dump.events_of(owner).rev().take(20))
            .find(|event| event.reason() == "Completed")
    };
    let restarted = || {
        let peers = dump
            .pods_of(workload)
            .into_iter()
            .filter(|peer| peer.id != object.id && peer.summary.is_none() && born(peer) > born(object));
        peers.filter_map(|peer| dump.events_of(peer).next_back()).find(|last| {
            matches!(last.reason(), "Started" | "Created" | "Pulled") && !pod::is_deleted(dump[last.about].root())
        })
    };
    same_name
        .or_else(owner)
        .or_else(sibling)
        .map(Proof::Status)
        .or_else(|| completed().or_else(restarted).map(Proof::Event))
}

fn of_pod_event<'a>(dump: &'a Dump, sign: &Sign<'a>, event: &'a Event) -> Option<Outcome<'a>> {
    let (pod, stage) = (sign.object, stage(sign));
    let success = match stage {
        Stage::Scheduling => dump.events_of(pod).rev().take(200).find(|other| other.reason() == "Scheduled"),
        Stage::Sandbox => {
            later(dump, event, &["Started"]).or_else(|| later(dump, event, &["Pulling", "Pulled", "Created"]))
        }
        Stage::Creation | Stage::Running => later(dump, event, &["Started"]),
        Stage::Other => return None,
    };
    let Some(summary) = pod.summary.as_ref().filter(|_| !pod.former) else {
        return of_events_alone(dump, sign, event, success);
    };
    let mut containers = Container::all(pod.root())
        .filter(|container| container.status.exists() && sign.container.is_none_or(|name| name == container.name))
        .peekable();
    let has_statuses = containers.peek().is_some();
    let waits = |container: Container| {
        container.status.at("state.waiting").exists()
            && container.status.text_at("state.waiting.reason") != "CrashLoopBackOff"
    };
    let passed = pod.health.is_good()
        || match stage {
            Stage::Scheduling => pod.node().is_some() || summary.status != "Pending" && summary.status != "Terminating",
            Stage::Sandbox => !summary.is_starting() || containers.any(|container| !waits(container)),
            Stage::Creation if has_statuses => !containers.any(waits),
            Stage::Creation => matches!(summary.reason(), "Running" | "CrashLoopBackOff" | "Error"),
            _ => {
                sign.reason != "NodeNotReady"
                    && has_statuses
                    && containers.all(|container| container.status.get("ready").is_true())
            }
        };
    let recent = ago(dump, event).is_none_or(|ago| ago <= RECENT);
    let is_kill = sign.is_crash() || sign.reason == "Killing";
    let repeats = sign.reason == "Killing" && event.count >= Some(3) && ago(dump, event) <= Some(RECENT / 2);
    match () {
        () if is_kill
            && recent
            && pod.health != Health::Done
            && (repeats || is_flapping(dump, pod, sign.container)) =>
        {
            Some(Outcome::Active)
        }
        // The kubelet goes on failing to refresh a running pod's volume when its source is deleted.
        () if passed
            && sign.reason == "FailedMount"
            && recent
            && event.count > Some(3)
            && is_after_start(pod, event) =>
        {
            Some(Outcome::Harmless)
        }
        () if passed => Some(Outcome::Recovered(success.map_or(Proof::Status(pod), Proof::Event))),
        () if has_ended(pod) => {
            Some(successor(dump, pod).map_or(if recent { Outcome::Active } else { Outcome::Past }, Outcome::Recovered))
        }
        () if pod::is_deleted(pod.root()) => Some(if recent { Outcome::Harmless } else { Outcome::Past }),
        () => Some(Outcome::Active),
    }
}

fn is_after_start(pod: &Object, event: &Event) -> bool {
    let started =
        Container::all(pod.root()).filter_map(|container| container.status.at("state.running.startedAt").time()).max();
    started.zip(event.last).is_some_and(|(started, last)| last.earliest() > started + MINUTE)
}

fn of_events_alone<'a>(
    dump: &'a Dump,
    sign: &Sign<'a>,
    event: &'a Event,
    success: Option<&'a Event>,
) -> Option<Outcome<'a>> {
    let age = |event: &Event| ago(dump, event).unwrap_or(0);
    if stage(sign) != Stage::Running {
        return success.map(|success| Outcome::Recovered(Proof::Event(success)));
    }
    let lately = || dump.events_of(sign.object).rev().take(200);
    // A start proves little in a crash loop. It counts once it has held for a while with no new failure.
    let held = |start: &&Event| {
        let patience =
            if start.count > Some(3) || lately().any(|other| other.reason() == "BackOff" && other.count > Some(20)) {
                6 * MINUTE
            } else {
                MINUTE
            };
        let failed_since = lately().any(|other| {
            other.reason() == "BackOff" && other.last.map(|last| last.at) >= start.last.map(|last| last.at)
        });
        age(start) >= patience && !failed_since
    };
    // The kubelet reports each of the first 25 failures, so a probe with few of them and none lately has begun to pass.
    let while_starting = || {
        let start = lately().find(|other| other.reason() == "Started").filter(held)?;
        (sign.is_probe_failure()
            && age(event) >= MINUTE
            && age(start) - age(event) <= 3 * MINUTE
            && event.count < Some(20))
        .then_some(start)
    };
    success.filter(held).or_else(while_starting).map(|start| Outcome::Recovered(Proof::Event(start)))
}

fn of_other_event<'a>(dump: &'a Dump, sign: &Sign<'a>, event: &'a Event) -> Option<Outcome<'a>> {
    let object = sign.object;
    let cures: &[&str] = match sign.reason {
        "FailedCreate" => &["SuccessfulCreate"],
        "ProvisioningFailed" | "FailedBinding" | "VolumeMismatch" => &["ProvisioningSucceeded"],
        "NodeNotReady" | "Rebooted" => &["NodeReady"],
        "NodeHasInsufficientMemory" => &["NodeHasSufficientMemory"],
        "NodeHasDiskPressure" => &["NodeHasNoDiskPressure"],
        "NodeHasInsufficientPID" => &["NodeHasSufficientPID"],
        "EvictionThresholdMet" => &["NodeHasSufficientMemory", "NodeHasNoDiskPressure"],
        "SyncLoadBalancerFailed" | "CreatingLoadBalancerFailed" => &["EnsuredLoadBalancer"],
        "FailedGetResourceMetric" | "FailedComputeMetricsReplicas" | "FailedRescale" => &["SuccessfulRescale"],
        "InstallCheckFailed" | "ComponentUnhealthy" | "InstallComponentFailed" => &["InstallSucceeded"],
        _ => return None,
    };
    let made_pods =
        || sign.reason == "FailedCreate" && object.health == Health::Unknown && dump.workload(object).health.is_good();
    // A pod that was created after the failure shows that it is over, however that pod fares.
    let current = object.at("status.replicas").integer().zip(object.at("spec.replicas").integer());
    let is_full = sign.reason == "FailedCreate" && current.is_some_and(|(current, wanted)| current >= wanted);
    match later(dump, event, cures).filter(|_| !object.root().condition("ReplicaFailure").get("status").is_true()) {
        Some(cure) => Some(Outcome::Recovered(Proof::Event(cure))),
        None if object.former => None,
        None if object.health.is_good() || is_full => Some(Outcome::Recovered(Proof::Status(object))),
        None if made_pods() => Some(Outcome::Recovered(Proof::Status(dump.workload(object)))),
        None => object.health.is_bad().then_some(Outcome::Active),
    }
}
