//! How an object is doing by its own status, before any rule has spoken.

use super::pod::PodSummary;
use crate::kinds;
use crate::kinds::{Kind, KindId};
use crate::model::form::PRINTED;
use crate::model::health::Health;
use crate::model::tree::Value;

pub fn of_pod(pod: Value, summary: &PodSummary) -> Health {
    let unready = pod.condition("Ready").get("status").is_false();
    match summary.status.as_str() {
        "Completed" | "Succeeded" | "ExitCode:0" if pod.text_at("status.phase") != "Failed" => Health::Done,
        "Running" if summary.ready == summary.total && !unready => Health::Healthy,
        "" => Health::Unknown,
        "Running" | "NotReady" | "Terminating" => Health::Degraded,
        _ if summary.is_starting() => Health::Degraded,
        _ => Health::Broken,
    }
}

/// Ready and wanted replicas of a workload.
pub fn replicas(kind: KindId, workload: Value) -> Option<(i64, i64)> {
    let status = Some(workload.get("status")).filter(|status| status.exists())?;
    let (ready, wanted) = match kind {
        kinds::DAEMON_SET => {
            (status.get("numberReady").or(status.get("numberAvailable")), status.get("desiredNumberScheduled"))
        }
        kinds::JOB => {
            return Some((
                status.get("succeeded").integer().unwrap_or(0),
                workload.at("spec.completions").integer().unwrap_or(1),
            ));
        }
        kinds::CRON_JOB => return None,
        _ => (status.get("readyReplicas").or(status.get("availableReplicas")), workload.at("spec.replicas")),
    };
    // The API leaves a zero out. `describe` of some kinds leaves the figure out, whatever it is.
    let unprinted = workload.get(PRINTED).get("noReadyCount").exists();
    Some((ready.integer().or((!unprinted).then_some(0))?, wanted.integer()?))
}

/// Whether a condition reports trouble. One whose direction cannot be told from its type reports none.
pub fn is_failing(condition: Value) -> bool {
    const GOOD: [&str; 10] = [
        "Ready",
        "Available",
        "Healthy",
        "Established",
        "Synced",
        "Accepted",
        "Programmed",
        "ResolvedRefs",
        "AbleToScale",
        "ScalingActive",
    ];
    const BAD: [&str; 8] = ["Degraded", "Failed", "Failing", "Failure", "Error", "Pressure", "Unavailable", "Stalled"];
    let (name, status) = (condition.text_at("type"), condition.get("status"));
    let negated = name.starts_with("No") && !name.starts_with("Node");
    (GOOD.contains(&name) && status.is_false() && condition.text_at("reason") != "ScalingDisabled")
        || (status.is_true() && !negated && BAD.iter().any(|word| name.ends_with(word)))
}

/// The conditions of an object that report trouble.
pub fn failing_conditions<'a>(_kind: &Kind, object: Value<'a>) -> Vec<Value<'a>> {
    object.each("status.conditions").filter(|condition| is_failing(*condition)).collect()
}

/// The health of anything but a pod, and the word for it.
pub fn of_object(kind: KindId, object: Value) -> (Health, String) {
    let holds = |condition: &str| object.condition(condition).get("status").is_true();
    let failing = object.each("status.conditions").find(|condition| is_failing(*condition));
    let phase = object.text_at("status.phase");
    match (kind, replicas(kind, object)) {
        (kinds::NODE, _) if object.condition("Ready").exists() => {
            let cordon = if object.at("spec.unschedulable").is_true() { ",SchedulingDisabled" } else { "" };
            let health = if failing.is_some() { Health::Degraded } else { Health::Healthy };
            if holds("Ready") {
                (health, format!("Ready{cordon}"))
            } else {
                (Health::Broken, format!("NotReady{cordon}"))
            }
        }
        (kinds::JOB, _) if holds("Failed") => (Health::Broken, "Failed".into()),
        (kinds::JOB, Some((done, wanted))) if holds("Complete") || done >= wanted => (Health::Done, "Complete".into()),
        (kinds::JOB, _) if object.at("status.active").integer() > Some(0) => (Health::Unknown, "Running".into()),
        (kinds::JOB, _) => (Health::Unknown, object.get(PRINTED).text_at("status").into()),
        (kinds::CRON_JOB, _) if object.at("spec.suspend").is_true() => (Health::Done, "Suspended".into()),
        (_, Some((_, 0))) => (Health::Done, "Scaled to 0".into()),
        (_, Some((0, _))) => (Health::Broken, "Unavailable".into()),
        (_, Some((ready, wanted))) if ready < wanted => (Health::Degraded, "Short of pods".into()),
        (_, Some(_)) if object.condition("Progressing").get("status").is_false() => {
            (Health::Degraded, "Rollout stuck".into())
        }
        (_, Some(_)) => (Health::Healthy, "Available".into()),
        _ => match (failing, phase) {
            (Some(condition), _) if condition.get("status").is_true() => {
                (Health::Degraded, condition.text_at("type").into())
            }
            (Some(condition), _) => (Health::Degraded, format!("Not {}", condition.text_at("type"))),
            (_, "Failed" | "Lost") => (Health::Broken, phase.into()),
            (_, "Pending" | "Terminating") => (Health::Degraded, phase.into()),
            (_, "Bound" | "Active" | "Available" | "Succeeded" | "Running") => (Health::Healthy, phase.into()),
            _ => match ["Ready", "Available", "Established", "Updated"].into_iter().find(|name| holds(name)) {
                Some(name) => (Health::Healthy, name.into()),
                None => (Health::Unknown, phase.into()),
            },
        },
    }
}
