use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "warning-events",
    explanation: "Every Warning that no other rule explains, by workload and reason, so that none is lost. It is a \
        warning where its object is unhealthy with no other finding, or the event is recent and keeps repeating or \
        was pasted by itself; otherwise `info`.",
    causes: &[],
    role: Role::Remainder,
    claims: |sign| sign.event.is_some_and(|event| event.warning).then_some(Fit::Any),
    check,
};

/// A warning that has come this often keeps repeating.
const MANY_TIMES: i64 = 5;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for (reason, trouble) in case.troubles().flat_map(|trouble| trouble.split_by(|sign| sign.reason)) {
        let object = trouble.object;
        let times: i64 = trouble.signs.iter().filter_map(|sign| sign.event).map(|event| event.count.unwrap_or(1)).sum();
        let mut headline = format!("{} had the warning {reason}", object.title());
        if times > 1 {
            headline += &format!(" {times} times");
        }
        let is_picked_out = object.name.is_empty() && case.dump.files[object.file].is_paste && object.form <= Form::Row;
        let matters = is_picked_out || object.health.is_bad() || times >= MANY_TIMES;
        // Old kubelets add this to whatever else goes wrong with a pod.
        let is_echo = reason == "FailedSync";
        let message = quoted(trouble.message());
        let draft = Draft::new(trouble, headline)
            .details(message)
            .scope(format!("{} {reason}", case.dump.workload(object).id.0))
            .severity(if matters { Severity::Warning } else { Severity::Info })
            .caused_by(is_echo.then_some(object));
        drafts.push(draft.next([command::describe(object)]));
    }
    drafts
}
