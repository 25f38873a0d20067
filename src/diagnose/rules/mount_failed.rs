use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "mount-failed",
    explanation: "A volume cannot be attached or mounted, for another reason than a missing object. \"Not registered\" and \"failed to \
        sync cache\" come from a kubelet that has just started, and do not mean that a Secret is missing.",
    causes: &[],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    for trouble in case.take(|sign| sign.on_pod() && sign.is(&["FailedMount", "FailedAttachVolume", "FailedMapVolume"]))
    {
        let pod = trouble.object;
        let exact =
            trouble.latest().find(|sign| !sign.is_about_all_volumes()).map_or(trouble.message(), |sign| sign.message);
        let volume =
            between(exact, "volume \"", "\"").map_or("its volumes".into(), |name| format!("the volume {name}"));
        let summary = format!(
            "{} {} mount {volume}.{}",
            case.dump.workload(pod).title(),
            trouble.tense("cannot", "could not"),
            quoted(exact.split_once(" : ").map_or(exact, |(_, rest)| rest))
        );
        case.report(Draft::new(trouble, summary).next([command::describe(pod)]));
    }
}
