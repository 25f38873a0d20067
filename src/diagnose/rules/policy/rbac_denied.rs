use std::collections::BTreeMap;

use itertools::Itertools;

use super::access::{Account, Bindings, Request, Ruling};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "rbac-denied",
    explanation: "The API server refuses a service account, as a pod's log or an event still says at capture. Where the \
        dump has roles and bindings, they are evaluated: the finding names the role that falls short, and there is none \
        where they allow the request by now.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

/// Of one account. The headline counts the rest.
const SHOWN_DENIALS: usize = 4;

struct Denial<'a> {
    request: Request,
    /// The pod that asked, or the object on whose behalf a controller did.
    victim: &'a Object,
    evidence: Evidence,
    since: Option<Moment>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut by_account = BTreeMap::<Account, Vec<Denial>>::new();
    for denial in in_logs(case).into_iter().chain(in_signs(case)) {
        by_account.entry(denial.request.account.clone()).or_default().push(denial);
    }
    if by_account.is_empty() {
        return Vec::new();
    }
    let bindings = Bindings::of(case.dump);
    let mut drafts = Vec::new();
    for mut denials in by_account.into_values() {
        denials.retain(|denial| !matches!(bindings.ruling(&denial.request), Ruling::Allowed));
        drafts.extend(draft(case, &bindings, &denials));
    }
    drafts
}

fn in_logs<'a>(case: &Case<'a>) -> Vec<Denial<'a>> {
    let mut denials = Vec::new();
    for pod in case.complaining_pods().iter().copied().filter(|pod| case.still_matters(pod)) {
        for complaint in case.complaints(pod) {
            if let Some(request) = Request::denied_in(&complaint.text).filter(|request| is_own(pod, &request.account)) {
                denials.push(Denial {
                    request,
                    victim: pod,
                    evidence: complaint.evidence.clone(),
                    since: complaint.since,
                });
            }
        }
    }
    denials
}

/// Servers and proxies also log what their clients were denied.
fn is_own(pod: &Object, account: &Account) -> bool {
    let name = pod.at("spec.serviceAccountName").non_empty();
    (pod.namespace.is_empty() || *pod.namespace == account.namespace) && name.is_none_or(|name| name == account.name)
}

fn tells_of_denial(sign: &Sign) -> bool {
    sign.outcome.is_active() && Request::may_be_denied_in(sign.message)
}

fn in_signs<'a>(case: &Case<'a>) -> Vec<Denial<'a>> {
    let mut denials = Vec::new();
    for victim in case.objects_with(tells_of_denial) {
        for sign in case.signs(victim).iter().filter(|sign| tells_of_denial(sign)) {
            if let Some(request) = Request::denied_in(sign.message) {
                denials.push(Denial { request, victim, evidence: sign.evidence(), since: sign.began() });
            }
        }
    }
    denials
}

fn draft<'a>(case: &Case<'a>, bindings: &Bindings<'a>, denials: &[Denial<'a>]) -> Option<Draft<'a>> {
    let dump = case.dump;
    let first = denials.first()?;
    let Account { namespace, name } = &first.request.account;
    let distinct = || denials.iter().unique_by(|denial| denial.request.to_string());
    let requests = words::list(distinct().map(|denial| denial.request.to_string()));
    let victims = denials.iter().map(|denial| denial.victim).unique_by(|victim| victim.id).collect_vec();
    let named = victims.iter().filter(|victim| !victim.name.is_empty());
    let workloads = words::list(named.map(|victim| dump.workload(victim).mention()).unique());
    let harm = if workloads.is_empty() { workloads } else { format!(", which hinders {workloads}") };
    let headline = format!("ServiceAccount {namespace}/{name} may not {requests}{harm}");
    let subject = dump.find_named(kinds::SERVICE_ACCOUNT, namespace, name).unwrap_or(dump.workload(first.victim));
    let is_harmless = victims.iter().all(|victim| !victim.health.is_bad());
    let mut troubles = victims.iter().copied().map(|victim| trouble(case, victim));
    let draft = Draft::new(troubles.next()?, headline)
        .subject(subject)
        .scope(first.request.account.user())
        .victims(troubles)
        .since(denials.iter().filter_map(|denial| denial.since).min())
        .evidence(distinct().take(SHOWN_DENIALS).map(|denial| denial.evidence.clone()))
        .excused(case.operators.vouch_for(dump, first.victim).filter(|_| is_harmless));
    Some(with_ruling(draft, &first.request, bindings.ruling(&first.request)))
}

fn trouble<'a>(case: &Case<'a>, victim: &'a Object) -> Trouble<'a> {
    let mut trouble = if victim.is(kinds::POD) { case.symptoms(victim) } else { Trouble::seen(victim) };
    case.add_effects(&mut trouble, tells_of_denial);
    trouble
}

fn with_ruling<'a>(draft: Draft<'a>, request: &Request, ruling: Ruling<'a>) -> Draft<'a> {
    let (detail, faulty) = match ruling {
        Ruling::TooNarrow(role, rule) => {
            let listed = |key| words::list(rule.each(key).map(Value::text));
            let mut detail = format!("{} gives it only {}", role.title(), listed("verbs"));
            if !rule.get("resourceNames").is_empty() {
                detail += &format!(" on {}", listed("resourceNames"));
            }
            (detail, Some((role, rule.get("verbs"))))
        }
        Ruling::OutOfScope(binding) => {
            let detail = format!("{} would allow that, but holds in its own namespace alone", binding.title());
            (detail, Some((binding, binding.at("roleRef.name"))))
        }
        Ruling::MissingRole(binding) => {
            let role = binding.at("roleRef");
            let detail = format!(
                "{} binds it to {} {}, which likely does not exist",
                binding.title(),
                role.text_at("kind"),
                role.text_at("name")
            );
            (detail, Some((binding, role.get("name"))))
        }
        Ruling::NotGranted => ("No binding in the dump gives it a role with that right".into(), None),
        Ruling::Unknown | Ruling::Allowed => ("The dump does not show all of its roles".into(), None),
    };
    let user = request.account.user();
    let own_rights = command::kubectl(&request.namespace, "auth can-i --list --as={}", &[&user]);
    draft
        .details([detail])
        .evidence(faulty.map(|(object, field)| Evidence::field(object, field, "it falls short")))
        .next([faulty.map_or(own_rights, |(object, _)| command::on(object, "edit {} {}"))])
}
