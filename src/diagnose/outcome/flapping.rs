//! Containers that are up at capture, but only between two deaths.

use super::{RECENT, ago};
use crate::diagnose::signs::Sign;
use crate::kinds::pod::Container;
use crate::link::{Dump, Event, Object};
use crate::model::time::{MINUTE, Moment, Time};

/// From this many restarts on, a container keeps dying. For want of memory or by a probe, fewer will do.
pub const FLAPPING_RESTARTS: i64 = 3;
const FLAPPING_KILLS: i64 = 2;
/// A container that ran longer than this did not die of its start.
const LONGEST_SHORT_RUN: Time = 2 * RECENT;
/// The kubelet's longest back-off, and a minute.
const BACK_OFF_MARGIN: Time = 6 * MINUTE;

/// Whether a container has restarted several times, and has not yet been up for much longer than it last was.
pub fn is_flapping(dump: &Dump, pod: &Object, name: Option<&str>) -> bool {
    let mut containers = Container::all(pod.root()).filter(|container| name.is_none_or(|name| name == container.name));
    containers.any(|container| is_between_deaths(dump, pod, &container, FLAPPING_RESTARTS))
        || row_restarts_often(dump, pod)
}

fn is_between_deaths(dump: &Dump, pod: &Object, container: &Container, least_restarts: i64) -> bool {
    let end = container.last_end();
    let (Some(started), Some(ended)) = (end.get("startedAt").time(), end.get("finishedAt").time()) else {
        return false;
    };
    let last_run = ended - started;
    let since_death = dump.ago(Moment::exact(ended), pod.file);
    let dies_often = if end.text_at("reason") == "OOMKilled" {
        container.restarts() >= FLAPPING_KILLS
    } else {
        container.restarts() >= least_restarts && last_run < LONGEST_SHORT_RUN
    };
    dies_often && since_death <= RECENT && since_death <= 2 * last_run + BACK_OFF_MARGIN
}

fn row_restarts_often(dump: &Dump, pod: &Object) -> bool {
    let restarts = pod.summary.as_ref().map_or(0, |summary| summary.restarts);
    pod.printed("restartAge").exists()
        && restarts >= FLAPPING_RESTARTS
        && dump.age(pod).is_some_and(|age| age / restarts < LONGEST_SHORT_RUN)
}

/// Whether the deaths that a recent event tells of are still going on.
pub fn goes_on(sign: &Sign, event: &Event) -> bool {
    let (dump, pod) = (sign.dump, sign.object);
    let is_probe_kill = sign.reason == "Killing";
    if is_probe_kill && is_due_again(dump, event) {
        return true;
    }
    // The event of a kill may have been dropped, or be older than the failures that lead to the next one.
    if is_probe_kill || (sign.is_probe_failure() && sign.says(&["Liveness probe"])) {
        let mut containers = Container::all(pod.root()).filter(|container| sign.concerns(container));
        if containers.any(|container| is_between_deaths(dump, pod, &container, FLAPPING_KILLS)) {
            return true;
        }
    }
    (is_probe_kill || sign.is_crash()) && is_flapping(dump, pod, sign.container)
}

/// Whether a kill has repeated, and too little time has passed to say that it has stopped.
fn is_due_again(dump: &Dump, kill: &Event) -> bool {
    let (Some(count), Some(ago)) = (kill.count, ago(dump, kill)) else { return false };
    if count >= FLAPPING_RESTARTS && ago <= RECENT / 2 {
        return true;
    }
    let (Some(first), Some(last)) = (kill.first, kill.last) else { return false };
    count >= FLAPPING_KILLS && ago <= 2 * (last.at - first.at) / (count - 1)
}
