use crate::diagnose::rules::prelude::*;
use crate::model::sentence::Sentence;

pub const RULE: Rule = Rule {
    name: "update-churn",
    explanation: "While OpenShift installs or updates, pods wait for nodes, secrets and each other. Whatever began and \
        ended within that time, or in the quarter of an hour around it, is this one entry.",
    causes: &[],
    role: Role::Remainder,
    claims: no_signs,
    check,
};

/// Operators go on rolling out for a while after the version is reached.
const MARGIN: Time = 15 * MINUTE;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for version in case.dump.stated(kinds::CLUSTER_VERSION) {
        // The history is newest first.
        let history: Vec<Value> = version.root().each("status.history").collect();
        for (age, entry) in history.iter().enumerate() {
            let Some(started) = entry.get("startedTime").time() else { continue };
            let completed = entry.get("completionTime").time();
            let what = if age + 1 == history.len() { "installation of" } else { "update to" };
            let opening = format!("Warnings came and went during the {what} {}, from ", entry.text_at("version"));
            let headline = match completed {
                Some(completed) => Sentence::from(opening).time(started).text(" to ").time(completed),
                None => Sentence::from(opening).time(started).text(" on"),
            };
            let draft = Draft::new(Trouble::seen(version).with_outcome(Outcome::Past), headline)
                .scope(format!("{} {age}", version.id.0))
                .evidence([Evidence::field(
                    version,
                    entry.get("startedTime"),
                    format!("the {what} {}", entry.text_at("version")),
                )]);
            drafts.push(draft.gathers(started - MARGIN..=completed.map_or(Time::MAX, |completed| completed + MARGIN)));
        }
    }
    drafts
}
