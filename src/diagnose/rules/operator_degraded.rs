use super::prelude::*;
use crate::kinds::health::is_failing;

pub const RULE: Rule = Rule {
    name: "operator-degraded",
    explanation: "A ClusterOperator, ClusterVersion, MachineConfigPool or ClusterServiceVersion reports that it is degraded, \
        unavailable or failing. A ClusterServiceVersion whose deployment has a finding is part of that one.",
    causes: &[],
    symptom: true,
    check,
};

pub const KINDS: [KindId; 4] =
    [kinds::CLUSTER_OPERATOR, kinds::MACHINE_CONFIG_POOL, kinds::CLUSTER_SERVICE_VERSION, kinds::CLUSTER_VERSION];

fn check(case: &mut Case) {
    let dump = case.dump;
    for operator in KINDS.into_iter().flat_map(|kind| dump.stated(kind)) {
        let (state, report) = if operator.is(kinds::CLUSTER_SERVICE_VERSION) {
            let stuck = matches!(operator.at("status.phase").text(), "Failed" | "Pending")
                && operator.at("status.reason").text() != "Copied";
            (stuck.then(|| operator.at("status.phase").text().to_owned()), operator.at("status"))
        } else {
            let failing = operator.root().each("status.conditions").filter(|condition| is_failing(*condition));
            let worst = failing
                .max_by_key(|condition| (condition.text_at("type") == "Available", condition.text_at("message").len()))
                .unwrap_or_default();
            (
                worst.exists().then(|| {
                    format!("{}{}", if worst.get("status").is_false() { "not " } else { "" }, worst.text_at("type"))
                }),
                worst,
            )
        };
        let Some(state) = state else { continue };
        let message = report.text_at("message");
        let blamed = dump.stated(kinds::CLUSTER_OPERATOR).filter(|other| {
            operator.is(kinds::CLUSTER_VERSION) && message.split([' ', ',']).any(|word| word == &*other.name)
        });
        if operator
            .linked(Relation::Installs)
            .map(|id| &dump[id])
            .chain(blamed)
            .any(|cause| case.blame(operator, cause))
        {
            continue;
        }
        let mut trouble = Trouble::seen(operator);
        case.absorb(&mut trouble, |_| true);
        let summary = format!("{} is {state}.{}", operator.title(), quoted(message));
        let evidence = Evidence::of_object(dump, operator, report.text_at("reason"), &format!("it is {state}"));
        let severity = if state.starts_with("not ") { Severity::Critical } else { Severity::Warning };
        case.report(
            Draft::new(trouble, summary)
                .subject(operator)
                .severity(severity)
                .evidence(evidence)
                .next([command::get(operator)]),
        );
    }
}
