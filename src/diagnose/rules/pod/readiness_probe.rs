use super::probe::{self, Effect, Probe, Siblings};
use crate::diagnose::harmless::Rollouts;
use crate::diagnose::rules::prelude::*;
use crate::link::Basis;

pub const RULE: Rule = Rule {
    name: "readiness-probe",
    explanation: "A container runs but is not ready, so services send it no traffic. One that is within its initial \
        delay and a minute, with no failure reported, is taken to be starting.",
    causes: probe::CAUSES,
    role: Role::Root,
    claims: |sign| Probe::Readiness.claims(sign).or(sign.shows(Lapse::Unready).then_some(Fit::Broad)),
    check,
};

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut siblings = Siblings::default();
    let mut rollouts = Rollouts::default();
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let (pod, container) = (trouble.object, trouble.container());
        let is_silent = !trouble.has_events();
        if is_silent && is_starting(case.dump, pod, &container) {
            continue;
        }
        // A container that keeps dying fails its probe for that.
        let deaths = case.signs(pod).iter().filter(|sign| sign.is_death() && sign.concerns(&container));
        let draft = probe::draft(case.dump, trouble, Probe::Readiness, Effect::NoTraffic, &mut siblings);
        drafts.push(
            draft
                .excused(rollouts.excuse(case.dump, pod))
                .follows(deaths)
                .caused_by(case.failing_dependencies(pod))
                .caused_by(is_silent.then_some(pod)),
        );
    }
    drafts
}

fn is_starting(dump: &Dump, pod: &Object, container: &Container) -> bool {
    // A lone object's capture time is only its own latest date, which says nothing about how long it has waited.
    let is_timed = dump.clocks[pod.file].basis != Basis::LatestDate || dump.covers(kinds::POD, pod);
    let started = container.status.at("state.running.startedAt").time();
    let up = started.map(|started| dump.ago(Moment::exact(started), pod.file)).or(dump.age(pod));
    let delay = container.spec.at("readinessProbe.initialDelaySeconds").integer().unwrap_or(0) * time::SECOND;
    is_timed && up.is_some_and(|up| up < delay + MINUTE)
}
