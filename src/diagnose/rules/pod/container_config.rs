use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "container-config",
    explanation: "The kubelet or the runtime cannot create a container from its spec, as when `runAsNonRoot` meets an \
        image that runs as root. From a table alone, this may also be a missing Secret or ConfigMap.",
    causes: &[],
    role: Role::Root,
    claims,
    check,
};

const REASONS: [&str; 4] =
    ["CreateContainerConfigError", "CreateContainerError", "PostStartHookError", "FailedPostStartHook"];

fn claims(sign: &Sign) -> Option<Fit> {
    let is_refused = sign.is(&REASONS) || (sign.reason == "Failed" && sign.event.is_some());
    (sign.on_pod() && is_refused && !outcome::has_ended(sign.object)).then_some(Fit::Reason)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let pod = trouble.object;
        let headline = format!("{} {} be created", trouble.who(case.dump), trouble.tense("cannot", "could not"));
        let detail = quoted(trouble.message().trim_start_matches("Error: "))
            .unwrap_or("This form does not tell why; a missing Secret, ConfigMap or key is the usual cause".into());
        drafts.push(Draft::new(trouble, headline).details([detail]).next([command::describe(pod)]));
    }
    drafts
}
