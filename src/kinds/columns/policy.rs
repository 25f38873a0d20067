//! The columns of quotas, budgets, admission and access.

use itertools::Itertools;

use super::printer::*;
use crate::model::time;

const ADMISSION: &str = "admissionregistration.k8s.io";

pub(super) const FAMILY: Family = &[
    (kinds::RESOURCE_QUOTA, QUOTA),
    (kinds::POD_DISRUPTION_BUDGET, DISRUPTION_BUDGET),
    (kinds::MUTATING_WEBHOOK_CONFIGURATION, WEBHOOKS),
    (kinds::VALIDATING_WEBHOOK_CONFIGURATION, WEBHOOKS),
    (KindId::of(ADMISSION, "ValidatingAdmissionPolicy"), POLICY),
    (KindId::of(ADMISSION, "ValidatingAdmissionPolicyBinding"), POLICY_BINDING),
    (kinds::ROLE_BINDING, BINDING),
    (kinds::CLUSTER_ROLE_BINDING, BINDING),
    (kinds::CERTIFICATE_SIGNING_REQUEST, SIGNING_REQUEST),
];

const QUOTA: &[Printer] = &[
    NAME,
    computed("Request", |quota| usage(quota, |resource| !resource.starts_with("limits."))),
    computed("Limit", |quota| usage(quota, |resource| resource.starts_with("limits."))),
    AGE,
];

/// `pods: 4/20, requests.cpu: 1/2`.
fn usage<'a>(quota: &Subject<'a>, is_wanted: fn(&str) -> bool) -> Cell<'a> {
    let limits = quota.root.each("status.hard").filter(|hard| is_wanted(hard.key())).sorted_by_key(|hard| hard.key());
    let used = |hard: Value| quota.at("status.used").get(hard.key()).non_empty().unwrap_or("0");
    or_unset(limits.map(|hard| format!("{}: {}/{}", hard.key(), used(hard), hard.text())).join(", "), "")
}

const DISRUPTION_BUDGET: &[Printer] = &[
    NAME,
    text("Min Available", "spec.minAvailable", "N/A"),
    text("Max Unavailable", "spec.maxUnavailable", "N/A"),
    number("Allowed Disruptions", "status.disruptionsAllowed"),
    AGE,
];

const WEBHOOKS: &[Printer] = &[NAME, count("Webhooks", &["webhooks"]).undescribed(), AGE];

const POLICY: &[Printer] = &[
    NAME,
    count("Validations", &["spec.validations"]).undescribed(),
    computed("ParamKind", |policy| slashed(policy.at("spec.paramKind"), ["apiVersion", "kind"], UNSET)),
    AGE,
];

const POLICY_BINDING: &[Printer] = &[
    NAME,
    text("PolicyName", "spec.policyName", "").undescribed(),
    computed("ParamRef", |binding| {
        let reference = binding.at("spec.paramRef");
        match reference.get("name").non_empty() {
            Some(name) => owned(format!("{}/{name}", reference.get("namespace").non_empty().unwrap_or("*"))),
            None if reference.get("selector").exists() => selector(reference.get("selector")),
            None => Cell::Unset(UNSET),
        }
    }),
    AGE,
];

const BINDING: &[Printer] = &[
    NAME,
    computed("Role", |binding| slashed(binding.at("roleRef"), ["kind", "name"], "")),
    AGE,
    computed("Users", |binding| subjects(binding, "User")).wide(),
    computed("Groups", |binding| subjects(binding, "Group")).wide(),
    computed("ServiceAccounts", |binding| subjects(binding, "ServiceAccount")).wide(),
];

fn subjects<'a>(binding: &Subject<'a>, kind: &str) -> Cell<'a> {
    let name = |subject: Value| match kind {
        "ServiceAccount" => format!("{}/{}", subject.text_at("namespace"), subject.text_at("name")),
        _ => subject.text_at("name").into(),
    };
    or_unset(binding.root.each("subjects").filter(|subject| subject.text_at("kind") == kind).map(name).join(", "), "")
}

const SIGNING_REQUEST: &[Printer] = &[
    NAME,
    AGE,
    text("SignerName", "spec.signerName", NONE),
    text("Requestor", "spec.username", ""),
    computed("RequestedDuration", |request| match request.at("spec.expirationSeconds").integer() {
        Some(seconds) => Cell::Age(seconds * time::SECOND),
        None => Cell::Unset(NONE),
    })
    .undescribed(),
    computed("Condition", decision).undescribed(),
];

fn decision<'a>(request: &Subject<'a>) -> Cell<'a> {
    let has = |name: &&str| request.root.condition(name).exists();
    let Some(decision) = ["Denied", "Approved"].into_iter().find(has) else { return Cell::Unset("Pending") };
    let issued = request.at("status.certificate").non_empty().map(|_| "Issued");
    owned([Some(decision), Some("Failed").filter(has), issued].into_iter().flatten().join(","))
}
