use rustc_hash::FxHashMap;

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
    Gate {
        phrases: &["ValidatingAdmissionPolicy", "' with binding '"],
        cause: Some(POLICY),
        name: "an admission policy",
    },
    Gate {
        // A template whose request is above its own limit is refused as it is saved, so that limit is a default.
        phrases: &[
            " usage per Container is ",
            " usage per Pod is ",
            " usage per PersistentVolumeClaim is ",
            "limit to request ratio per ",
            "must be less than or equal to cpu limit",
            "must be less than or equal to memory limit",
        ],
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
    let mut ranges = FxHashMap::<&str, Vec<&Object>>::default();
    for range in case.dump.stated(kinds::LIMIT_RANGE) {
        ranges.entry(&range.namespace).or_default().push(range);
    }
    let mut drafts = Vec::new();
    for (gate, mut trouble) in case.troubles().flat_map(|trouble| trouble.split_by(gate)) {
        let Some(gate) = gate.and_then(|place| GATES.get(place)) else { continue };
        case.add_effects(&mut trouble, |sign| sign.is_bare("FailedCreate"));
        let (object, message) = (trouble.object, trouble.message());
        let workload = case.dump.workload(object).mention();
        let refused = if object.kind.is_workload() {
            format!("The pods of {workload} {}", trouble.tense("are", "were"))
        } else {
            format!("A request for {workload} {}", trouble.tense("is", "was"))
        };
        let headline = format!("{refused} refused by {}", gate.name);
        let detail = quoted(message.split_once("forbidden: ").map_or(message, |(_, reason)| reason));
        let evidence = match gate.cause {
            Some(LIMIT_RANGE) => ranges.get(&*object.namespace).and_then(|ranges| bounds(ranges, message)),
            Some(POLICY) => validations(case.dump, message),
            _ => None,
        };
        let draft = Draft::new(trouble, headline).details(detail).cause(gate.cause).evidence(evidence);
        drafts.push(draft.next([command::describe(object)]));
    }
    drafts
}

/// The LimitRange that has the bound which a message quotes, or else the only one.
fn bounds(ranges: &[&Object], message: &str) -> Option<Evidence> {
    let [resource, amount] = groups(pattern!(r"(\S+) usage per \w+ is (\w+)"), message).unwrap_or_default();
    for range in ranges {
        if let Some(bound) = range
            .at("spec.limits")
            .descendants()
            .find(|bound| (bound.key(), bound.text()) == (resource, amount) && !amount.is_empty())
        {
            return Some(Evidence::field(range, bound, format!("it bounds {resource} at {amount}")));
        }
    }
    let [only] = ranges else { return None };
    Some(Evidence::field(only, only.at("spec.limits"), "its bounds and defaults"))
}

fn validations(dump: &Dump, message: &str) -> Option<Evidence> {
    let name = between(message, "ValidatingAdmissionPolicy '", "'")?;
    let policy = dump.find_named(kinds::VALIDATING_ADMISSION_POLICY, "", name)?;
    let all = policy.at("spec.validations");
    let failed = all
        .children()
        .find(|validation| validation.get("message").non_empty().is_some_and(|own| message.ends_with(own)));
    Some(Evidence::field(policy, failed.map_or(all, |validation| validation.get("expression")), "what it demands"))
}
