use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "admission-denied",
    explanation: "The API server refuses the pods that a controller tries to create, so there is no pod to look at.",
    causes: &[POD_SECURITY, SCC, WEBHOOK, LIMIT_RANGE, POLICY],
    role: Role::Root,
    claims: |sign| gate(sign).map(|_| Fit::Message),
    check,
};

const POD_SECURITY: Cause = Cause::new("pod-security", "the namespace's Pod Security level, or a PodSecurityPolicy");
const SCC: Cause = Cause::new("scc", "no OpenShift security context constraint admits the pod");
const WEBHOOK: Cause = Cause::new("webhook", "an admission webhook denied it, or could not be reached");
const LIMIT_RANGE: Cause = Cause::new("limit-range", "its requests or limits are outside the namespace's LimitRange");
const POLICY: Cause = Cause::new("policy", "a ValidatingAdmissionPolicy denied it");

struct Gate {
    phrases: &'static [&'static str],
    cause: Option<Cause>,
    name: &'static str,
}

/// The words of the API server's admission plugins. The first that fits wins.
const GATES: [Gate; 6] = [
    Gate {
        phrases: &["violates PodSecurity", "pod security policy", "PodSecurityPolicy"],
        cause: Some(POD_SECURITY),
        name: "Pod Security admission",
    },
    Gate {
        phrases: &["security context constraint"],
        cause: Some(SCC),
        name: "OpenShift's security context constraints",
    },
    Gate { phrases: &["admission webhook", "calling webhook"], cause: Some(WEBHOOK), name: "an admission webhook" },
    Gate { phrases: &["ValidatingAdmissionPolicy"], cause: Some(POLICY), name: "an admission policy" },
    Gate {
        phrases: &[" usage per Container is ", " usage per Pod is ", "limit to request ratio per "],
        cause: Some(LIMIT_RANGE),
        name: "the namespace's LimitRange",
    },
    Gate { phrases: &["is forbidden"], cause: None, name: "admission control" },
];

/// Its place in [`GATES`].
fn gate(sign: &Sign) -> Option<usize> {
    GATES.iter().position(|gate| sign.reason == "FailedCreate" && sign.says(gate.phrases))
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for (gate, mut trouble) in case.troubles().flat_map(|trouble| trouble.split_by(gate)) {
        let Some(gate) = gate.and_then(|place| GATES.get(place)) else { continue };
        case.add_effects(&mut trouble, |sign| sign.is_bare("FailedCreate"));
        let (object, message) = (trouble.object, trouble.message());
        let workload = case.dump.workload(object).mention();
        let headline = format!("The pods of {workload} {} refused by {}", trouble.tense("are", "were"), gate.name);
        let detail = quoted(message.split_once("forbidden: ").map_or(message, |(_, reason)| reason));
        drafts.push(Draft::new(trouble, headline).details(detail).cause(gate.cause).next([command::describe(object)]));
    }
    drafts
}
