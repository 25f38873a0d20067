use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "container-config",
    explanation: "The kubelet or the runtime cannot create a container from its spec, as when `runAsNonRoot` meets an image that runs \
        as root. From a table alone, this may also be a missing Secret or ConfigMap.",
    causes: &[],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let is_refused = |sign: &Sign| {
        sign.is(&["CreateContainerConfigError", "CreateContainerError", "PostStartHookError", "FailedPostStartHook"])
            || (sign.reason == "Failed" && sign.event.is_some())
    };
    for trouble in case.take(|sign| sign.on_pod() && is_refused(sign) && !outcome::has_ended(sign.object)) {
        let why = match trouble.message() {
            "" => " This form does not tell why; a missing Secret, ConfigMap or key is the usual cause.".into(),
            message => quoted(message.trim_start_matches("Error: ")),
        };
        let (summary, pod) = (
            format!("{} {} be created.{why}", trouble.who(case.dump), trouble.tense("cannot", "could not")),
            trouble.object,
        );
        case.report(Draft::new(trouble, summary).next([command::describe(pod)]));
    }
}
