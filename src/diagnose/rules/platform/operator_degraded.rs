use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::OPERATOR_KINDS;
use super::operator_causes::OperatorCauses;
use crate::cluster::Cluster;
use crate::cluster::installed::{Installed, plan_failure, planned_names};
use crate::cluster::update::names_in;
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "operator-degraded",
    explanation: "A ClusterOperator, ClusterVersion, MachineConfigPool or ClusterServiceVersion reports that it is \
        degraded, unavailable or failing, or an InstallPlan has failed. Where a node or pool that it names, or one of \
        its pods, has a finding, it is part of that one. A failed InstallPlan takes in its Subscription and its \
        ClusterServiceVersion.",
    causes: &[],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

/// What an operator says is wrong.
struct Complaint<'a> {
    /// `is Degraded`, `is not Available`.
    state: String,
    severity: Severity,
    /// The condition or the status that holds its reason and message.
    report: Value<'a>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    let mut planned = FxHashSet::default();
    for installed in Cluster::all(dump).iter().flat_map(Cluster::installed) {
        if let Some(plan) = installed.plan
            && let Some(draft) = of_plan(case, plan, &installed)
        {
            planned.extend(unfinished_versions(dump, plan).map(|version| version.id));
            drafts.push(draft);
        }
    }
    let causes = LazyCell::new(|| OperatorCauses::new(dump));
    for operator in OPERATOR_KINDS.into_iter().flat_map(|kind| dump.stated(kind)) {
        let Some(complaint) = complaint(operator).filter(|_| !planned.contains(&operator.id)) else { continue };
        let draft = draft(case, operator, &complaint);
        drafts.push(match operator.kind.id() {
            kinds::CLUSTER_OPERATOR => match causes.failing_dependency(operator) {
                Some(needed) => draft.details([format!("It needs {}, which fails too", needed.mention())]).vague(),
                None => draft,
            }
            .caused_by(causes.of(operator)),
            kinds::CLUSTER_SERVICE_VERSION => draft.caused_by(operator.linked(Relation::Installs).map(|id| &dump[id])),
            kind => {
                let blamed = if kind == kinds::CLUSTER_VERSION { kinds::CLUSTER_OPERATOR } else { kinds::NODE };
                let names = names_in(complaint.report.text_at("message"));
                draft.caused_by(names.filter_map(|name| dump.find_named(blamed, "", name))).caused_by([operator])
            }
        });
    }
    drafts
}

fn draft<'a>(case: &Case<'a>, operator: &'a Object, complaint: &Complaint<'a>) -> Draft<'a> {
    let Complaint { state, severity, report } = complaint;
    let mut trouble = Trouble::seen(operator);
    case.add_effects(&mut trouble, |_| true);
    Draft::new(trouble, format!("{} {state}", operator.title()))
        .details(quoted(report.text_at("message")))
        .subject(operator)
        .severity(*severity)
        .since(report.get("lastTransitionTime").time().map(Moment::exact))
        .evidence([Evidence::field(operator, report.get("reason").or(*report), format!("it {state}"))])
        .next([command::get(operator)])
}

/// Several Subscriptions may share a plan, and their drafts then become one finding.
fn of_plan<'a>(case: &Case<'a>, plan: &'a Object, installed: &Installed<'a>) -> Option<Draft<'a>> {
    let report = plan_failure(plan)?;
    let versions: Vec<&Object> = unfinished_versions(case.dump, plan).collect();
    let is_installed_anyway = installed.version.is_some_and(|version| {
        version.at("status.phase").text() == "Succeeded" && planned_names(plan).all(|name| name == &*version.name)
    });
    if is_installed_anyway {
        return None;
    }
    let names = words::list(planned_names(plan));
    let state = if names.is_empty() { "has failed".into() } else { format!("failed to install {names}") };
    let victim = |object: &'a Object| {
        let mut trouble = Trouble::seen(object);
        case.add_effects(&mut trouble, |_| true);
        trouble
    };
    let draft = draft(case, plan, &Complaint { state, severity: Severity::Warning, report });
    Some(draft.victims(installed.subscription.into_iter().chain(versions).map(victim)))
}

fn unfinished_versions<'a>(dump: &'a Dump, plan: &'a Object) -> impl Iterator<Item = &'a Object> {
    let named =
        planned_names(plan).filter_map(|name| dump.find_named(kinds::CLUSTER_SERVICE_VERSION, &plan.namespace, name));
    named
        .filter(|version| !version.former && !version.is_inferred() && version.at("status.phase").text() != "Succeeded")
}

fn complaint(operator: &Object) -> Option<Complaint<'_>> {
    if operator.is(kinds::CLUSTER_SERVICE_VERSION) {
        let report = operator.at("status");
        let phase = report.text_at("phase");
        let is_stuck = matches!(phase, "Failed" | "Pending") && report.text_at("reason") != "Copied";
        return is_stuck.then(|| Complaint { state: format!("is {phase}"), severity: Severity::Warning, report });
    }
    let mut failing = health::failing_conditions(&operator.kind, operator.root());
    failing.retain(|condition| condition.text_at("status") != "Unknown");
    let telling = |condition: &Value| (condition.text_at("type") == "Available", condition.text_at("message").len());
    let Some(report) = failing.into_iter().max_by_key(telling) else {
        let report = operator.root().condition("Available");
        let is_silent = operator.is(kinds::CLUSTER_OPERATOR) && report.text_at("status") == "Unknown";
        return is_silent.then(|| Complaint {
            state: "has reported no status".into(),
            severity: Severity::Warning,
            report,
        });
    };
    let name = report.text_at("type");
    Some(if report.get("status").is_false() {
        Complaint { state: format!("is not {name}"), severity: Severity::Critical, report }
    } else {
        Complaint { state: format!("is {name}"), severity: Severity::Warning, report }
    })
}
