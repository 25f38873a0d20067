//! One fault, one finding: merges the findings of replicas, and ranks the result.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Evidence, Finding, Severity, State};
use super::outcome::{self, Outcome, Proof};
use super::rules::names;
use super::trouble::Trouble;
use crate::kinds;
use crate::kinds::KindId;
use crate::link::{Dump, Object};
use crate::model::health::Health;
use crate::model::{time, words};

const MOST_EVIDENCE: usize = 10;

#[derive(Default)]
pub struct Findings {
    pub all: Vec<Finding>,
    by_scope: FxHashMap<(&'static str, String), Vec<usize>>,
}

impl Findings {
    /// Gives the index of the finding that it became, or joined.
    pub fn add(&mut self, mut new: Finding) -> usize {
        let peers = self.by_scope.entry((new.rule, new.scope.clone())).or_default();
        // One replica may have the log or the event that tells the cause, and another not.
        let same = |index: &&usize| self.all[**index].cause.zip(new.cause).is_none_or(|(one, other)| one == other);
        let Some(index) = peers.iter().find(same).copied() else {
            peers.push(self.all.len());
            self.all.push(new);
            return self.all.len() - 1;
        };
        let kept = &mut self.all[index];
        let weight = |finding: &Finding| {
            (
                finding.state,
                finding.severity == Severity::Info,
                finding.cause.is_none(),
                Reverse(finding.summary.contains("log")),
            )
        };
        if weight(&new) < weight(kept) {
            std::mem::swap(kept, &mut new);
        }
        kept.events.append(&mut new.events);
        if (kept.state == State::Active) == (new.state == State::Active) {
            kept.severity = kept.severity.min(new.severity);
            kept.since = kept.since.into_iter().chain(new.since).min();
            kept.affected.append(&mut new.affected);
            kept.evidence.extend(new.evidence.into_iter().take(usize::from(kept.evidence.len() < MOST_EVIDENCE)));
        }
        index
    }
}

/// The sentence that says how a trouble ended.
pub fn ending(dump: &Dump, outcome: Outcome, troubles: &[Trouble]) -> String {
    let events = troubles.iter().flat_map(|trouble| &trouble.signs).filter_map(|sign| sign.event);
    let last = events.filter_map(|event| outcome::ago(dump, event)).min();
    let seen = last.map_or(String::new(), |ago| format!(" Last seen {} before capture.", time::age(ago)));
    let is_own = |id| troubles.iter().any(|trouble| trouble.object.id == id);
    match outcome {
        Outcome::Active => String::new(),
        Outcome::Harmless | Outcome::Past => seen,
        Outcome::Recovered(_)
            if troubles.len() > 1
                && troubles.iter().all(|trouble| !trouble.signs.is_empty() && trouble.object.is(kinds::POD)) =>
        {
            format!(" All have recovered.{seen}")
        }
        Outcome::Recovered(Proof::Event(event)) => {
            let gap = last
                .zip(outcome::ago(dump, event))
                .map(|(last, ago)| last - ago)
                .filter(|gap| *gap >= time::SECOND && event.last.is_some_and(|at| at.slack <= 2 * time::SECOND));
            let when = gap.map_or("afterwards".into(), |gap| format!("{} after the last warning", time::age(gap)));
            let whose = if is_own(event.about) { String::new() } else { format!(" on {}", dump[event.about].title()) };
            format!(" It recovered: {}{whose} came {when}.", event.reason())
        }
        Outcome::Recovered(Proof::Status(object)) if is_own(object.id) && object.health.is_bad() => {
            " It got past that.".into()
        }
        Outcome::Recovered(Proof::Status(object)) if is_own(object.id) => {
            format!(" It recovered: {} is {} at capture.", object.display_name(), object.status)
        }
        Outcome::Recovered(Proof::Status(object)) => {
            format!(" It was superseded: {} is {}.", object.title(), object.status)
        }
    }
}

pub fn finish(dump: &Dump, mut findings: Vec<Finding>) -> Vec<Finding> {
    for finding in &mut findings {
        let mut seen = FxHashSet::default();
        finding.affected.retain(|id| seen.insert(*id));
        if finding.evidence.is_empty() {
            let objects = [finding.subject].into_iter().chain(finding.affected.iter().copied()).map(|id| &dump[id]);
            finding.evidence.extend(
                objects.filter_map(|object| Evidence::of_object(dump, object, &object.name, "its record")).take(1),
            );
        }
        finding.chain = chain(dump, finding);
        finding.summary += &reach(dump, finding);
    }
    let order = |finding: &Finding| {
        (
            finding.state,
            finding.severity == Severity::Info,
            finding.symptom,
            finding.severity,
            Reverse(finding.affected.len()),
        )
    };
    findings.sort_by_cached_key(|finding| (order(finding), dump.reference(&dump[finding.subject]), finding.rule));
    findings
}

fn chain(dump: &Dump, finding: &Finding) -> Vec<String> {
    let subject = &dump[finding.subject];
    let layer = |object: &Object| match object.kind.id() {
        kinds::PERSISTENT_VOLUME_CLAIM => Some(0),
        kinds::POD => Some(1),
        _ if object.kind.is_workload() => (dump.workload(object).id == object.id).then_some(2),
        kinds::SERVICE => Some(3),
        _ => Some(4),
    };
    let step = |wanted: usize| {
        let objects: Vec<&Object> = finding
            .affected
            .iter()
            .map(|id| &dump[*id])
            .filter(|it| it.id != subject.id && layer(it) == Some(wanted))
            .collect();
        let noun = ["claim", "pod", "workload", "service", "other object"][wanted];
        Some(if objects.len() > 1 {
            words::count(objects.len(), noun)
        } else {
            format!("{} {}", objects.first()?.kind.name, objects.first()?.display_name())
        })
    };
    [subject.title()].into_iter().chain((0..5).filter_map(step)).collect()
}

/// What the failing pods share, and what their failure takes down.
fn reach(dump: &Dump, finding: &Finding) -> String {
    let of_kind = |kind: KindId| {
        finding
            .affected
            .iter()
            .map(|id| &dump[*id])
            .filter(move |object| object.is(kind) && object.id != finding.subject)
    };
    let pods: Vec<&Object> =
        of_kind(kinds::POD).chain(Some(&dump[finding.subject]).filter(|subject| subject.is(kinds::POD))).collect();
    let mut text = String::new();
    if pods.len() > 1 && finding.rule != names::RESTART_BURST {
        text += &format!(
            " {} {} affected.",
            words::count(pods.len(), "pod"),
            if finding.health().is_bad() { "are" } else { "were" }
        );
    }
    if finding.state != State::Active {
        return text;
    }
    let node = pods
        .first()
        .and_then(|pod| pod.node())
        .filter(|node| pods.len() > 1 && *node != finding.subject && pods.iter().all(|pod| pod.node() == Some(*node)));
    let siblings = pods.first().map_or(Vec::new(), |pod| dump.pods_of(dump.workload(pod)));
    let working: Vec<_> = siblings.iter().filter(|pod| pod.health == Health::Healthy).collect();
    if let Some(node) = node.filter(|node| !working.is_empty() && working.iter().all(|pod| pod.node() != Some(*node))) {
        text += &format!(" All of them run on {}, and the replicas on other nodes are healthy.", dump[node].name);
    }
    let subject = &dump[finding.subject];
    if subject.root().condition("Progressing").get("status").is_false()
        && subject.is(kinds::DEPLOYMENT)
        && finding.rule != names::ROLLOUT_STUCK
        && !working.is_empty()
    {
        text += &format!(
            " The rollout is stuck on this; {} still {}.",
            words::count(working.len(), "pod"),
            if working.len() == 1 { "serves" } else { "serve" }
        );
    }
    let services: Vec<&str> = of_kind(kinds::SERVICE).map(|service| &*service.name).collect();
    if !services.is_empty() {
        text += &format!(
            " That leaves {} {} without a ready pod.",
            if services.len() == 1 { "Service" } else { "Services" },
            words::list(services)
        );
    }
    text
}
