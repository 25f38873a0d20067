use super::last_words::{self, *};
use crate::diagnose::excerpt::Excerpt;
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "logged-failure",
    explanation: "A pasted log ends in a crash or in errors, and the dump does not tell how its pod is. The cause is \
        read as for a crash loop.",
    causes: &[
        START_ERROR,
        PERMISSION_DENIED,
        PORT_IN_USE,
        DEPENDENCY_UNREACHABLE,
        LOGIN_REFUSED,
        DNS,
        TLS,
        WRONG_PLATFORM,
        MISSING_FILE,
        PANIC,
    ],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for pod in dump.all(kinds::POD).filter(|pod| pod.summary.is_none() && !pod.former) {
        let shows_failure = pod.logs.iter().any(|log| dump.log(*log).1.clues.shows_failure);
        if !shows_failure || case.signs(pod).iter().any(Sign::is_death) {
            continue;
        }
        let Some(excerpt) = Excerpt::of(dump, pod, &Container::default()) else { continue };
        let known = last_words::read(&excerpt);
        let draft =
            Draft::new(Trouble::seen(pod), format!("{} is likely failing, going by its log alone", pod.title()))
                .details([Excerpt::sentence(Some(&excerpt))])
                .details(known.map(|words| format!("Likely {}", words.likely)))
                .cause(known.map(|words| words.cause))
                .severity(Severity::Warning)
                .evidence(excerpt.evidence);
        drafts.push(draft.next([command::describe(pod)]));
    }
    drafts
}
