use super::OPERATOR_KINDS;
use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

pub const RULE: Rule = Rule {
    name: "condition-failing",
    explanation: "An object of any other kind, custom ones included, has a condition that reports trouble, at any depth \
        of its status: Ready, Available and their like are false, or Degraded, Failed and their like are true. One that \
        was stopped on purpose is no fault. Where something that it owns has a finding, it is part of that one.",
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
    let mut drafts = Vec::new();
    for object in &dump.objects {
        if !object.health.is_bad() || object.former || !is_judged_by_conditions(object) {
            continue;
        }
        let Some(condition) = health::failing_conditions(&object.kind, object.root()).into_iter().next() else {
            continue;
        };
        let mut trouble = Trouble::seen(object);
        // These tell more than any condition.
        let tells_more = |sign: &Sign| {
            sign.is_memory_or_disk_pressure() || sign.reason == "NodeNotReady" || sign.is_failure_to_autoscale()
        };
        case.add_effects(&mut trouble, |sign| !tells_more(sign));
        let state = format!("{}={}", condition.text_at("type"), condition.text_at("status"));
        let scope = format!(
            "{} {} {state} {}",
            object.kind.name,
            object.namespace,
            condition.get("message").or(condition.get("reason")).text()
        );
        let is_alike = condition.get("message").non_empty().is_some();
        let reason = wording::in_brackets(condition.get("reason").non_empty());
        let draft = Draft::new(trouble, format!("{} reports {state}{reason}", object.title()))
            .details(quoted(condition.text_at("message")))
            .subject(object)
            .scope(is_alike.then_some(scope))
            .excused(case.operators.vouch_for(dump, object))
            .since(condition.get("lastTransitionTime").time().map(Moment::exact))
            .evidence([Evidence::field(object, condition.get("reason").or(condition.get("status")), state)])
            .caused_by([object])
            .caused_by(object.linked_from(Relation::OwnedBy).map(|child| &dump[child]));
        drafts.push(draft.next([command::describe(object)]));
    }
    drafts
}
