//! Turns a draft into a finding, with what the engine needs to fold and merge it.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::draft::{Draft, Echo, Edge, Standing};
use super::ending::ending;
use super::harm::{Harm, Spread};
use super::steps;
use super::trouble::Trouble;
use crate::diagnose::evidence::Evidence;
use crate::diagnose::finding::{Finding, Severity, State};
use crate::diagnose::outcome::Outcome;
use crate::diagnose::rule::{Cause, Role, Rule};
use crate::diagnose::signs::{Lapse, Sign, SignId};
use crate::diagnose::wording;
use crate::kinds::pod::Container;
use crate::kinds::{self, pod};
use crate::link::{Dump, EventId, Object, ObjectId};
use crate::model::sentence::Sentence;
use crate::model::time::{Moment, Time};

/// Evidence is a sample: this many objects of a finding show this many signs each. The finding lists all its objects,
/// and each of those all its events.
const SHOWN_OBJECTS: usize = 4;
const SHOWN_SIGNS: usize = 4;

/// A sign that a draft holds.
#[derive(Clone, Copy)]
pub struct Held {
    pub sign: SignId,
    pub event: Option<EventId>,
    pub is_active: bool,
}

pub struct Composed {
    pub finding: Finding,
    /// The object that the headline is about.
    pub troubled: ObjectId,
    /// The signs that its rule has won, and those of other rules that it takes for its effects.
    pub own: Vec<Held>,
    pub effects: Vec<Held>,
    pub caused_by: Vec<Edge>,
    pub as_effect: Option<Sentence>,
    pub remark: Option<Sentence>,
    pub(super) echo: Option<Echo>,
    /// The `as_effect` of what was folded into it.
    pub effect_sentences: Vec<Sentence>,
    /// Whether something suffers from it at capture.
    pub is_harmful: bool,
    pub(super) standing: Standing,
    pub period: Option<RangeInclusive<Time>>,
    /// The subjects of the findings that were merged into it.
    pub other_subjects: Vec<ObjectId>,
    pub scope: String,
}

impl Composed {
    pub fn new<'a>(rule: &'static Rule, draft: Draft<'a>, is_own: &dyn Fn(&Sign) -> bool, harm: &mut Harm<'a>) -> Self {
        let dump = harm.dump;
        let troubles: Vec<&Trouble> = [&draft.trouble].into_iter().chain(&draft.victims).collect();
        let outcomes = troubles.iter().map(|trouble| trouble.outcome);
        let outcome = outcomes.min_by_key(|outcome| outcome.rank()).unwrap_or(Outcome::Active);
        let subject = draft.subject.unwrap_or_else(|| dump.workload(draft.trouble.object));
        let spread = spread(&troubles, outcome, harm);
        let severity = match draft.severity {
            _ if !outcome.is_active() => Severity::Info,
            Some(severity) => severity,
            None if spread.is_outage => Severity::Critical,
            None => Severity::Warning,
        };
        let signs = || troubles.iter().flat_map(|trouble| trouble.signs.iter().copied());
        let held = |sign: &Sign| Held {
            sign: sign.id,
            event: sign.event.map(|event| event.id),
            is_active: sign.outcome.is_active(),
        };
        let since = draft.since.or_else(|| signs().filter_map(Sign::began).min());
        let (answers, next) =
            steps::sort_out(dump, if outcome.state() == State::Active { draft.next } else { Vec::new() });
        let finding = Finding {
            rule,
            cause: draft.cause,
            severity,
            state: outcome.state(),
            subject: subject.id,
            affected: spread.affected,
            headline: draft.headline,
            details: draft.details.into_iter().chain(closing(dump, outcome, &troubles)).collect(),
            spread_details: Vec::new(),
            chain: Vec::new(),
            consequences: Vec::new(),
            evidence: draft.evidence.into_iter().chain(evidence_of_signs(&troubles, outcome)).collect(),
            answers,
            next,
            events: Vec::new(),
            since,
            change: None,
            broke: last_death(&troubles).or(since),
            is_incident: draft.is_incident,
            is_excused: draft.is_excused,
        };
        Self {
            finding,
            troubled: draft.trouble.object.id,
            own: signs().filter(|sign| is_own(sign)).map(held).collect(),
            effects: signs().filter(|sign| !is_own(sign)).map(held).collect(),
            caused_by: draft.caused_by,
            as_effect: draft.as_effect,
            remark: draft.remark,
            echo: draft.echo,
            effect_sentences: Vec::new(),
            is_harmful: outcome.is_active(),
            standing: draft.standing.max(standing(rule.role, draft.cause, signs().next().is_some())),
            period: draft.period,
            other_subjects: Vec::new(),
            scope: draft.scope.unwrap_or_else(|| scope_of(subject)),
        }
    }
}

/// What was matched to the object by a guess, and how the trouble ended.
fn closing(dump: &Dump, outcome: Outcome, troubles: &[&Trouble]) -> Vec<Sentence> {
    let Some(object) = troubles.first().map(|trouble| trouble.object) else { return Vec::new() };
    let guesses = object.guessed.iter().map(|piece| wording::guess(object, *piece).into());
    guesses.chain(ending(dump, outcome, troubles)).collect()
}

fn standing(role: Role, cause: Option<Cause>, is_seen_to_harm: bool) -> Standing {
    match role {
        Role::Root => Standing::Cause,
        Role::Symptom if cause.is_some() && is_seen_to_harm => Standing::Cause,
        Role::Suspicion if is_seen_to_harm => Standing::Cause,
        Role::Suspicion => Standing::Vague,
        Role::Symptom | Role::Remainder => Standing::Symptom,
    }
}

/// While a fault lasts, only what still suffers is affected.
fn spread<'a>(troubles: &[&Trouble<'a>], outcome: Outcome, harm: &mut Harm<'a>) -> Spread {
    let mut spread = Spread::default();
    for trouble in troubles {
        if trouble.is_active() {
            harm.spread(trouble.object, &mut spread);
        } else if !outcome.is_active() {
            spread.affected.push(trouble.object.id);
        }
    }
    spread
}

/// Pods whose owner the form does not show are still one finding where they are named and fail alike.
fn scope_of(subject: &Object) -> String {
    if subject.name.is_empty() {
        return subject.id.0.to_string();
    }
    let name = if subject.is(kinds::POD) { pod::name_stem(&subject.name) } else { &subject.name };
    format!("{}/{}/{name}", subject.kind.name, subject.namespace)
}

/// When a container last died of it.
fn last_death(troubles: &[&Trouble]) -> Option<Moment> {
    let dying = troubles.iter().filter(|trouble| trouble.has(Sign::is_death));
    let ends = dying.flat_map(|trouble| Container::all(trouble.object.root())).map(|container| container.last_end());
    let failures = ends.filter(|end| end.get("exitCode").integer() != Some(0));
    failures.filter_map(|end| end.get("finishedAt").time()).max().map(Moment::exact)
}

/// The latest sign of each reason and wording, and what shows that the trouble is over.
fn evidence_of_signs(troubles: &[&Trouble], outcome: Outcome) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    for trouble in troubles.iter().take(SHOWN_OBJECTS) {
        let telling = trouble.latest().filter(|sign| !sign.shows(Lapse::NotStarted) || trouble.signs.len() == 1);
        let distinct = telling.unique_by(|sign| {
            (
                sign.reason,
                sign.lapse.map(|lapse| lapse as u8),
                sign.event.is_some(),
                sign.message.split([':', ' ']).next(),
            )
        });
        evidence.extend(distinct.take(SHOWN_SIGNS).map(Sign::evidence));
    }
    if let Outcome::Recovered(proof) = outcome {
        evidence.push(proof.evidence());
    }
    evidence
}
