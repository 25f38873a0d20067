use super::OPERATOR_KINDS;
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "operator-degraded",
    explanation: "A ClusterOperator, ClusterVersion, MachineConfigPool or ClusterServiceVersion reports that it is \
        degraded, unavailable or failing. A ClusterServiceVersion whose deployment has a finding is part of that one.",
    causes: &[],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

/// What an operator says is wrong.
struct Complaint<'a> {
    /// `Degraded`, `not Available`.
    state: String,
    severity: Severity,
    /// The condition or the status that holds its reason and message.
    report: Value<'a>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for operator in OPERATOR_KINDS.into_iter().flat_map(|kind| dump.stated(kind)) {
        let Some(Complaint { state, severity, report }) = complaint(operator) else { continue };
        let message = report.text_at("message");
        let mut trouble = Trouble::seen(operator);
        case.add_effects(&mut trouble, |_| true);
        let mut draft = Draft::new(trouble, format!("{} is {state}", operator.title()))
            .details(quoted(message))
            .subject(operator)
            .severity(severity)
            .since(report.get("lastTransitionTime").time().map(Moment::exact))
            .evidence([Evidence::field(operator, report.get("reason").or(report), format!("it is {state}"))])
            .caused_by(operator.linked(Relation::Installs).map(|id| &dump[id]))
            .next([command::get(operator)]);
        if operator.is(kinds::CLUSTER_VERSION) {
            let names = message.split([' ', ',']);
            draft = draft.caused_by(names.filter_map(|name| dump.find_named(kinds::CLUSTER_OPERATOR, "", name)));
        }
        drafts.push(draft);
    }
    drafts
}

fn complaint(operator: &Object) -> Option<Complaint<'_>> {
    if operator.is(kinds::CLUSTER_SERVICE_VERSION) {
        let report = operator.at("status");
        let phase = report.text_at("phase");
        let is_stuck = matches!(phase, "Failed" | "Pending") && report.text_at("reason") != "Copied";
        return is_stuck.then(|| Complaint { state: phase.into(), severity: Severity::Warning, report });
    }
    let failing = health::failing_conditions(&operator.kind, operator.root()).into_iter();
    let report = failing
        .max_by_key(|condition| (condition.text_at("type") == "Available", condition.text_at("message").len()))?;
    let name = report.text_at("type");
    Some(if report.get("status").is_false() {
        Complaint { state: format!("not {name}"), severity: Severity::Critical, report }
    } else {
        Complaint { state: name.into(), severity: Severity::Warning, report }
    })
}
