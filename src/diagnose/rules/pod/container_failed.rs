use super::Death;
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "container-failed",
    explanation: "A container ended with an error and is not being restarted, whether or not any Warning says so. It \
        is recovered where a later attempt succeeded. A sidecar that was stopped after its pod's work is not blamed.",
    causes: &[BACKOFF_LIMIT, DEADLINE],
    role: Role::Root,
    claims,
    check,
};

const BACKOFF_LIMIT: Cause = Cause::new("backoff-limit", "its Job used up its attempts");
const DEADLINE: Cause = Cause::new("deadline", "it ran past `activeDeadlineSeconds`");

fn claims(sign: &Sign) -> Option<Fit> {
    // Whatever else a pod's own status gives as its reason for having failed belongs here too.
    let is_other_failure = sign.event.is_none() && sign.lapse.is_none() && sign.object.health == Health::Broken;
    let has_failed = sign.shows(Lapse::Exited) || sign.reason == "DeadlineExceeded" || is_other_failure;
    (sign.on_pod() && has_failed).then_some(Fit::Broad)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for mut trouble in case.troubles() {
        let message = trouble.latest().find(|sign| sign.lapse.is_none()).and_then(|sign| quoted(sign.message));
        case.add_effects(&mut trouble, Sign::is_probe_failure);
        let (pod, container) = (trouble.object, trouble.container());
        let who = trouble.who(dump) + &wording::in_brackets(program(&container));
        let draft = if trouble.has(|sign| sign.reason == "DeadlineExceeded") {
            Draft::new(trouble, format!("{who} was stopped at its deadline")).cause(DEADLINE)
        } else {
            let death = Death::of(dump, &trouble);
            let draft = Draft::new(trouble, format!("{who} {}", death.how));
            draft.details([message.unwrap_or(death.last_words)]).evidence(death.evidence)
        };
        drafts.push(draft.next([command::logs(pod, &container, Run::Current), command::describe(pod)]));
    }
    drafts
}

/// What a container runs, unless that is a shell.
fn program<'a>(container: &Container<'a>) -> Option<&'a str> {
    let word = container.spec.get("command").first().or(container.spec.get("args").first()).non_empty()?;
    (!word.contains([' ', '=']) && !word.starts_with('-') && !word.ends_with("sh")).then_some(word)
}
