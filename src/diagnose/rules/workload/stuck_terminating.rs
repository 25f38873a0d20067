use crate::diagnose::rules::prelude::*;
use crate::model::time::Age;

pub const RULE: Rule = Rule {
    name: "stuck-terminating",
    explanation: "An object is still there more than two minutes after it should have been deleted, or only a finalizer \
        still holds a pod. A table does not tell how long a pod has been terminating, so from a table alone this is \
        `info`.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

const PATIENCE: Time = 2 * MINUTE;

/// Someone who picks out a namespace's conditions has waited for it.
fn says_what_holds_it(object: &Object) -> bool {
    object.form == Form::Fragment && object.root().each("status.conditions").any(|held| held.get("status").is_true())
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let is_leaving =
        |object: &&Object| (object.status == "Terminating" || pod::is_deleted(object.root())) && !object.former;
    let mut drafts = Vec::new();
    for object in dump.objects.iter().filter(is_leaving) {
        let due = object.at("metadata.deletionTimestamp").time().map(Moment::exact);
        let printed = Age::parse(object.printed("terminating").text()).map(|age| age.least);
        let overdue = due.map(|due| dump.ago(due, object.file)).or(printed);
        if overdue.is_some_and(|span| span < PATIENCE) && !is_held_by_finalizer_alone(object) {
            continue;
        }
        let mut trouble = Trouble::seen(object);
        case.add_effects(&mut trouble, |sign| {
            sign.is(&["FailedKillPod", "FailedPreStopHook", "ExceededGracePeriod"]) || sign.is_probe_failure()
        });
        let headline = match overdue.filter(|span| *span >= MINUTE) {
            Some(span) => format!("{} has been terminating for {}", object.title(), time::age(span)),
            None => format!("{} is terminating", object.title()),
        };
        let mark = object.at("metadata.finalizers").first().or(object.at("metadata.deletionTimestamp"));
        let details = [obstacle(dump, object), quoted(trouble.message())];
        let lost_node = object.node().map(|node| &dump[node]).filter(|node| node.health == Health::Broken);
        let draft = Draft::new(trouble, headline)
            .details(details.into_iter().flatten())
            .subject(object)
            .severity(if overdue.is_some() || says_what_holds_it(object) { Severity::Warning } else { Severity::Info })
            .since(due)
            .evidence([Evidence::field(object, mark.or(object.at("status.phase")), "it is marked for deletion")])
            .excused(case.operators.vouch_for(dump, object).filter(|_| !object.is(kinds::POD)))
            .caused_by(lost_node)
            .caused_by(object.is(kinds::NAMESPACE).then_some(object))
            .follows(case.signs(object).iter().filter(|sign| sign.is(&["NodeNotReady", "NodeLost"])));
        drafts.push(draft.next([command::get(object)]));
    }
    drafts
}

fn is_held_by_finalizer_alone(object: &Object) -> bool {
    let has_stopped = |container: Container| container.status.at("state.terminated").exists();
    // The Job controller takes its own finalizer off within moments.
    object.is(kinds::POD)
        && Container::all(object.root()).all(has_stopped)
        && object.root().each("metadata.finalizers").any(|name| !name.text().contains("job-tracking"))
}

fn obstacle(dump: &Dump, object: &Object) -> Option<String> {
    if object.is(kinds::PERSISTENT_VOLUME_CLAIM) {
        let users = object.linked_from(Relation::Uses).map(|id| &dump[id]);
        let pods: Vec<&str> = users.filter(|user| user.is(kinds::POD) && !user.former).map(|pod| &*pod.name).collect();
        if !pods.is_empty() {
            return Some(format!("It is still used by {}", words::list(pods)));
        }
    }
    let finalizers = object.at("metadata.finalizers");
    if !finalizers.is_empty() {
        return Some(format!(
            "Nothing has removed the finalizer {}",
            words::list(finalizers.children().map(Value::text))
        ));
    }
    if object.is(kinds::NAMESPACE)
        && let Some(remaining) =
            object.root().each("status.conditions").find(|condition| condition.get("status").is_true())
    {
        return quoted(remaining.text_at("message"));
    }
    (!object.form.is_complete()).then(|| "This form does not show finalizers, which are the usual cause".into())
}
