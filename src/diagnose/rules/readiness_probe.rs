use super::prelude::*;
use crate::diagnose::probe::{self, Probe};

pub const RULE: Rule = Rule {
    name: "readiness-probe",
    explanation: "A container runs but is not ready, so services send it no traffic. One that is within its initial delay and a \
        minute, with no failure reported, is taken to be starting.",
    causes: probe::CAUSES,
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    for trouble in case.take(|sign| Probe::Readiness.failed(sign) || (sign.on_pod() && sign.reason == UNREADY)) {
        let (pod, container) = (trouble.object, trouble.container());
        let started =
            container.status.at("state.running.startedAt").time().map(|at| dump.ago(Moment::exact(at), pod.file));
        let delay = container.spec.at("readinessProbe.initialDelaySeconds").integer().unwrap_or(0) * time::SECOND;
        // A lone object's capture time is only its own latest date, which says nothing about how long it has waited.
        let timed = dump.clocks[pod.file].basis != Basis::LatestDate || dump.covers(kinds::POD, pod);
        let young = timed && started.or(dump.age(pod)).is_some_and(|age| age < delay + MINUTE);
        if trouble.signs.iter().all(|sign| sign.event.is_none()) && (young || case.is_explained(pod)) {
            continue;
        }
        let effect = trouble.tense(", so it gets no traffic", "");
        let draft = probe::draft(case, trouble, Probe::Readiness, effect, false);
        case.report(draft);
    }
}
