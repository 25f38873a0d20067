use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "admission-denied",
    explanation: "The API server refuses the pods that a controller tries to create, so there is no pod to look at.",
    causes: &[
        ("pod-security", "the namespace's Pod Security level, or a PodSecurityPolicy"),
        ("scc", "no OpenShift security context constraint admits the pod"),
        ("webhook", "an admission webhook denied it, or could not be reached"),
    ],
    symptom: false,
    check,
};

const GATES: [(&[&str], Option<&str>, &str); 4] = [
    (
        &["violates PodSecurity", "pod security policy", "PodSecurityPolicy"],
        Some("pod-security"),
        "Pod Security admission",
    ),
    (&["security context constraint"], Some("scc"), "OpenShift's security context constraints"),
    (&["admission webhook", "calling webhook"], Some("webhook"), "an admission webhook"),
    (&["is forbidden", "ValidatingAdmissionPolicy"], None, "admission control"),
];

fn check(case: &mut Case) {
    for (phrases, cause, gate) in GATES {
        for mut trouble in case.take(|sign| sign.reason == "FailedCreate" && sign.says(phrases)) {
            case.absorb(&mut trouble, |sign| sign.reason == "FailedCreate" && sign.message.is_empty());
            let (object, message) = (trouble.object, trouble.message());
            let detail = quoted(message.split_once("forbidden: ").map_or(message, |(_, rest)| rest));
            let summary = format!(
                "The pods of {} {} refused by {gate}.{detail}",
                case.dump.workload(object).title(),
                trouble.tense("are", "were")
            );
            case.report(Draft::new(trouble, summary).cause(cause).next([command::describe(object)]));
        }
    }
}
