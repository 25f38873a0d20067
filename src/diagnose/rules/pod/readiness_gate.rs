use crate::diagnose::rules::prelude::*;
use crate::link::Basis;

pub const RULE: Rule = Rule {
    name: "readiness-gate",
    explanation: "All containers of a pod are ready, but a controller, such as a load balancer's, has not passed one \
        of its readiness gates. For its first two minutes that is no fault.",
    causes: &[],
    role: Role::Root,
    claims: |sign| sign.shows(Lapse::GateClosed).then_some(Fit::Reason),
    check,
};

const PATIENCE: Time = 2 * MINUTE;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let pod = trouble.object;
        let is_timed = dump.clocks[pod.file].basis != Basis::LatestDate;
        let Some(gate) = trouble.latest().next().map(|sign| sign.field) else { continue };
        if is_timed && dump.age(pod).is_some_and(|age| age < PATIENCE) {
            continue;
        }
        let name = gate.get("type").or(gate.get("conditionType")).text();
        let state = match gate.get("status").non_empty() {
            Some(status) => format!("is {status}{}", wording::in_brackets(gate.get("reason").non_empty())),
            None => "has not been set by its controller".into(),
        };
        let headline = format!("{} gets no traffic: its readiness gate {name} {state}", dump.workload(pod).title());
        let message = quoted(trouble.message());
        drafts.push(Draft::new(trouble, headline).details(message).next([command::describe(pod)]));
    }
    drafts
}
