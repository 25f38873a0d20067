//! Whether a pod's last turn to Ready was its first. The status keeps only the last, which may end a later failure.

use super::{Dump, Event, Object};
use crate::kinds::pod::Container;
use crate::model::time::{MINUTE, SECOND, Time};
use crate::model::tree::Value;

/// The API server's defaults for a probe.
const DEFAULT_PERIOD_SECONDS: i64 = 10;
const DEFAULT_FAILURE_THRESHOLD: i64 = 3;
/// What the kubelet may take to run a probe and report it.
const REPORTING_LAG: Time = 20 * SECOND;
/// Where no event tells of the start, a wait up to this long is taken for a slow one.
const PLAUSIBLE_WAIT: Time = 5 * MINUTE;
/// A probe may fail in several wordings by turns, and each wording is an event with a count of its own.
const WORDINGS_BY_TURNS: i64 = 3;

#[derive(Clone, Copy, Default)]
struct Probe {
    delay: Time,
    period: Time,
    allowed_failures: i64,
}

impl Probe {
    /// All zero where there is none.
    fn of(fields: Value) -> Self {
        if !fields.exists() {
            return Self::default();
        }
        let number = |key: &str, default: i64| fields.get(key).integer().unwrap_or(default);
        Self {
            delay: number("initialDelaySeconds", 0) * SECOND,
            period: number("periodSeconds", DEFAULT_PERIOD_SECONDS).max(number("timeoutSeconds", 0)) * SECOND,
            allowed_failures: number("failureThreshold", DEFAULT_FAILURE_THRESHOLD),
        }
    }
}

/// How long a pod's probes make it wait, by its slowest container.
#[derive(Default)]
struct Waits {
    /// Where every probe passes at once.
    without_failure: Time,
    /// What a startup probe allows beyond that.
    startup_allowance: Time,
    period: Time,
}

impl Waits {
    fn of(pod: &Object) -> Self {
        let mut waits = Self::default();
        for container in Container::all(pod.root()) {
            let startup = Probe::of(container.spec.get("startupProbe"));
            let readiness = Probe::of(container.spec.get("readinessProbe"));
            let without_failure = startup.delay + startup.period + readiness.delay + readiness.period;
            waits.without_failure = waits.without_failure.max(without_failure);
            waits.startup_allowance =
                waits.startup_allowance.max(startup.period.saturating_mul(startup.allowed_failures));
            waits.period = waits.period.max(startup.period).max(readiness.period);
        }
        waits
    }
}

/// Whether the probes, and their failures without a break, explain the whole wait from `started` to `ready`.
pub fn is_first_readiness(dump: &Dump, pod: &Object, started: Time, ready: Time) -> bool {
    let waits = Waits::of(pod);
    let mut explained_until = started + waits.without_failure + REPORTING_LAG;
    for gate in pod.root().each("spec.readinessGates") {
        let opened = pod.root().condition(gate.text_at("conditionType")).get("lastTransitionTime").time();
        explained_until = explained_until.max(opened.unwrap_or(0) + REPORTING_LAG);
    }
    let is_probe_failure = |event: &&Event| matches!(event.reason(), "Unhealthy" | "ProbeError");
    let mut failures: Vec<&Event> = dump.events_of(pod).filter(is_probe_failure).collect();
    if failures.is_empty() && !dump.events_of(pod).any(|event| event.reason() == "Started") {
        return ready.saturating_sub(explained_until) <= PLAUSIBLE_WAIT.max(waits.startup_allowance);
    }
    failures.sort_by_key(|event| event.first.or(event.last));
    for failure in failures {
        let Some((first, last)) = failure.first.or(failure.last).zip(failure.last) else { continue };
        if first.earliest() > explained_until {
            break;
        }
        // One event may stand for a few failures at the start and a few much later.
        let unbroken = waits.period.saturating_mul(failure.count.unwrap_or(1) * WORDINGS_BY_TURNS);
        let failing_until = last.at.min(first.at.saturating_add(unbroken));
        explained_until = explained_until.max(failing_until + waits.without_failure + REPORTING_LAG);
    }
    ready <= explained_until
}
