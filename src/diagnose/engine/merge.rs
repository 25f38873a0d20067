//! Findings of one rule and scope, such as those of replicas, become one.

use std::mem;

use rustc_hash::FxHashMap;

use super::compose::Composed;
use crate::diagnose::finding::{Finding, Severity, State};

/// Up to this much evidence, each replica adds one line.
const MOST_EVIDENCE: usize = 10;

pub fn merge(all: Vec<Composed>) -> Vec<Composed> {
    let mut merged: Vec<Composed> = Vec::new();
    let mut by_scope = FxHashMap::<(&str, String), Vec<usize>>::default();
    for composed in all {
        let peers = by_scope.entry((composed.finding.rule.name, composed.scope.clone())).or_default();
        // One replica may have the log or the event that tells the cause, and another not.
        let agrees = |peer: &usize| match (merged[*peer].finding.cause, composed.finding.cause) {
            (Some(one), Some(other)) => one == other,
            _ => true,
        };
        match peers.iter().copied().find(agrees) {
            Some(peer) => join(&mut merged[peer], composed),
            None => {
                peers.push(merged.len());
                merged.push(composed);
            }
        }
    }

    merged
}

/// Lower for the finding whose words tell more.
fn weight(finding: &Finding) -> impl Ord + use<> {
    (finding.state, finding.severity == Severity::Info, finding.cause.is_none(), !finding.quotes_log())
}

fn join(kept: &mut Composed, mut other: Composed) {
    if weight(&other.finding) < weight(&kept.finding) {
        mem::swap(kept, &mut other);
    }
    kept.finding.events.append(&mut other.finding.events);
    if (kept.finding.state == State::Active) != (other.finding.state == State::Active) {
        return;
    }
    kept.effect_sentences.append(&mut other.effect_sentences);
    kept.other_subjects.push(other.finding.subject);
    kept.other_subjects.append(&mut other.other_subjects);
    let (kept, mut other) = (&mut kept.finding, other.finding);
    kept.severity = kept.severity.min(other.severity);
    kept.since = kept.since.into_iter().chain(other.since).min();
    kept.broke = kept.broke.max(other.broke);
    kept.affected.append(&mut other.affected);
    kept.consequences.append(&mut other.consequences);
    if kept.evidence.len() < MOST_EVIDENCE {
        let new = other.evidence.into_iter().find(|evidence| !kept.evidence.contains(evidence));
        kept.evidence.extend(new);
    }
}
