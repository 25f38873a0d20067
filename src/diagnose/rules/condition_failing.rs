use super::operator_degraded::KINDS;
use super::prelude::*;
use crate::kinds::health::is_failing;

pub const RULE: Rule = Rule {
    name: "condition-failing",
    explanation: "An object of any other kind, custom ones included, has a condition that reports trouble: Ready, Available and their \
        like are false, or Degraded, Failed and their like are true. Where something that it owns has a finding, it is part of that one.",
    causes: &[],
    symptom: true,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let has_own_rule =
        |object: &Object| object.is(kinds::POD) || object.kind.is_workload() || KINDS.contains(&object.kind.id());
    for object in dump.objects.iter().filter(|object| object.health.is_bad() && !object.former && !has_own_rule(object))
    {
        let Some(condition) = object.root().each("status.conditions").find(|condition| is_failing(*condition)) else {
            continue;
        };
        if case.is_explained(object)
            || object.linked_from(Relation::OwnedBy).any(|child| case.blame(object, &dump[child]))
        {
            continue;
        }
        let mut trouble = Trouble::seen(object);
        case.absorb(&mut trouble, |_| true);
        let state = format!("{}={}", condition.text_at("type"), condition.text_at("status"));
        let reason = condition.get("reason").non_empty().map_or(String::new(), |reason| format!(" ({reason})"));
        let summary = format!("{} reports {state}{reason}.{}", object.title(), quoted(condition.text_at("message")));
        let evidence =
            Evidence::of_object(dump, object, condition.get("reason").or(condition.get("type")).text(), &state);
        case.report(Draft::new(trouble, summary).subject(object).evidence(evidence).next([command::describe(object)]));
    }
}
