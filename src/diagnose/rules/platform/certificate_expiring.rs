use super::validity::{self, Term};
use crate::diagnose::rules::prelude::*;
use crate::model::time::DAY;

pub const RULE: Rule = Rule {
    name: "certificate-expiring",
    explanation: "A server's certificate, or the last one of a CA bundle, expires within 30 days of the capture, and is in \
        the last third of its life, by when whatever renews it should have done so. It is a warning in its last week, \
        unless nothing uses it. Signers that live two months or less, and any certificate that lives two days or less, \
        are left out.",
    causes: &[],
    role: Role::Suspicion,
    claims: no_signs,
    check,
};

const HORIZON: Time = 30 * DAY;
const LAST_WEEK: Time = 7 * DAY;
/// cert-manager renews when this share of a life is left, and OpenShift's operators earlier.
const OVERDUE_SHARE: Time = 3;
/// Only a program that renews them all the time issues certificates for as short as this.
const SHORTEST_LIFE: Time = 2 * DAY;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let is_due = |term: &&Term| {
        (0..=term.life / OVERDUE_SHARE).contains(&term.left) && term.life > SHORTEST_LIFE && !term.is_short_lived_signer
    };
    let draft = |term: &Term<'a>| {
        let severity = if term.left <= LAST_WEEK && !term.is_unused { Severity::Warning } else { Severity::Info };
        term.draft(case.dump, &format!("expires {} after capture", time::age(term.left)), severity)
    };
    validity::terms(case, HORIZON).iter().filter(is_due).map(draft).collect()
}
