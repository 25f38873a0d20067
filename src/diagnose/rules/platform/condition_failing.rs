use super::OPERATOR_KINDS;
use super::parts::{Descent, Part, unready_parts};
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "condition-failing",
    explanation: "An object of any other kind, custom ones included, has a condition that reports trouble, at any depth \
        of its status: Ready, Available and their like are false, or Degraded, Failed and their like are true. One that \
        was stopped on purpose is no fault. Where something below it has a finding, it is part of that one. The way down \
        follows ownership and labels that are named after its kind, and keeps to the parts that its conditions name.",
    causes: &[],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

fn is_judged_by_conditions(object: &Object) -> bool {
    !object.is(kinds::POD) && !object.kind.is_workload() && !OPERATOR_KINDS.contains(&object.kind.id())
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let descent = Descent::new(dump);
    let mut drafts = Vec::new();
    for object in dump.objects.iter().filter(|object| !object.former && is_judged_by_conditions(object)) {
        let parts = if object.kind.is_built_in() { Vec::new() } else { unready_parts(object) };
        let own = object.health.is_bad().then(|| health::failing_conditions(&object.kind, object.root()));
        // An older DataScienceCluster has no Ready of its own, and stays Available whatever its components do.
        let sums_up = object.root().condition("Ready").get("status").is_true() || object.health == Health::Done;
        let failed_part = parts.first().filter(|part| part.has_failed() && !sums_up).map(|part| part.condition);
        if let Some(condition) = own.into_iter().flatten().next().or(failed_part) {
            let catalog = catalog_of(dump, object).map(|catalog| descent.below(catalog, &[])).unwrap_or_default();
            let draft = draft(case, object, condition).details(about_parts(&parts, condition));
            drafts.push(draft.caused_by([object]).caused_by(descent.below(object, &parts)).caused_by(catalog));
        }
    }
    drafts
}

fn draft<'a>(case: &Case<'a>, object: &'a Object, condition: Value<'a>) -> Draft<'a> {
    let mut trouble = Trouble::seen(object);
    // These tell more than any condition.
    let tells_more = |sign: &Sign| {
        sign.is_memory_or_disk_pressure() || sign.reason == "NodeNotReady" || sign.is_failure_to_autoscale()
    };
    case.add_effects(&mut trouble, |sign| !tells_more(sign));
    let state = format!("{}={}", condition.text_at("type"), condition.text_at("status"));
    let message = condition.get("message").non_empty();
    let scope = message.map(|message| format!("{} {} {state} {message}", object.kind.name, object.namespace));
    let reason = wording::in_brackets(condition.get("reason").non_empty());
    Draft::new(trouble, format!("{} reports {state}{reason}", object.title()))
        .details(message.and_then(quoted))
        .subject(object)
        .scope(scope)
        .excused(case.operators.vouch_for(case.dump, object))
        .since(condition.get("lastTransitionTime").time().map(Moment::exact))
        .evidence([Evidence::field(object, condition.get("reason").or(condition.get("status")), state)])
        .next([command::describe(object)])
}

/// Which parts are not ready, and the first one's message, unless the condition that is `told` has said it.
fn about_parts(parts: &[Part], told: Value) -> Vec<String> {
    let Some(first) = parts.iter().find(|part| !part.condition.is_same(told)) else { return Vec::new() };
    let mut sentences = vec![format!("Of its parts, it waits for {}", words::list(parts.iter().map(|part| part.name)))];
    let message = first.condition.text_at("message");
    sentences.extend(quoted(message).filter(|_| !told.text_at("message").contains(message)));
    sentences
}

/// The CatalogSource of a Subscription that cannot use its catalogs.
fn catalog_of<'a>(dump: &'a Dump, subscription: &Object) -> Option<&'a Object> {
    let blames = |name: &&str| subscription.root().condition(name).get("status").is_true();
    if !subscription.is(kinds::SUBSCRIPTION) || !["CatalogSourcesUnhealthy", "ResolutionFailed"].iter().any(blames) {
        return None;
    }
    let spec = subscription.at("spec");
    dump.find_named(kinds::CATALOG_SOURCE, spec.text_at("sourceNamespace"), spec.text_at("source"))
}
