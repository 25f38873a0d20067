use rustc_hash::FxHashMap;

use super::OPERATOR_KINDS;
use super::parts::{Descent, Part, unready_parts};
use crate::diagnose::rules::prelude::*;
use crate::kinds::{KindId, health};

pub const RULE: Rule = Rule {
    name: "condition-failing",
    explanation: "An object of any other kind, custom ones included, has a condition that reports trouble, at any depth \
        of its status: Ready, Available and their like are false, or Degraded, Failed and their like are true; or \
        its phase is a failure. One that was stopped on purpose is no fault. Where something below it has a finding, it is part of that one. The way down \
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
    let mut successes = LatestSuccesses::default();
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
        } else if object.health == Health::Broken && !object.kind.is_known() && object.at("status.phase").exists() {
            let draft = by_phase(case, object, &mut successes);
            drafts.push(draft.caused_by([object]).caused_by(descent.below(object, &[])));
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

/// For each kind and namespace, the youngest object that ran to a good end.
type LatestSuccesses<'a> = FxHashMap<(KindId, &'a str), Option<&'a Object>>;

/// Of a kind that runs once, such as a backup or a workflow. A later one that succeeded shows that it is over.
fn by_phase<'a>(case: &Case<'a>, object: &'a Object, successes: &mut LatestSuccesses<'a>) -> Draft<'a> {
    let dump = case.dump;
    let success = successes.entry((object.kind.id(), &object.namespace)).or_insert_with(|| {
        let peers = dump.stated(object.kind.id()).filter(|peer| peer.namespace == object.namespace);
        peers
            .filter(|peer| matches!(peer.at("status.phase").text(), "Succeeded" | "Completed"))
            .max_by_key(|peer| dump.created(peer))
    });
    let is_over = success.is_some_and(|success| dump.created(success) > dump.created(object));
    let mut trouble = Trouble::seen(object).with_outcome(if is_over { Outcome::Past } else { Outcome::Active });
    case.add_effects(&mut trouble, |_| true);
    let phase = object.at("status.phase");
    let message = object.at("status.message").or(object.at("status.failureReason")).text();
    Draft::new(trouble, format!("{} is in the phase {}", object.title(), phase.text()))
        .details(quoted(message))
        .subject(object)
        .scope(format!("{} {} {}", object.kind.name, object.namespace, phase.text()))
        .excused(case.operators.vouch_for(dump, object))
        .evidence([Evidence::field(object, phase, format!("it is {}", phase.text()))])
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
