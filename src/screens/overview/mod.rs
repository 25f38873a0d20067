//! The verdict, the findings, and what the frame shows of the dump.

mod contents;
mod files;
mod frame;
mod health;
mod rates;
mod strip;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use frame::summary;
use regex::bytes::Regex;

use super::timeline::Timeline;
use crate::api::view::{FindingView, Overview, Scope};
use crate::diagnose::{Finding, State};
use crate::kinds;
use crate::model::health::Health;
use crate::query::filter::{Equations, Filter};
use crate::query::{Analysis, Item};
use crate::report::verdict::{Brief, brief};

/// Of each thing that matters less than a fault, one is given for every so many faults that may be.
const FAULTS_FOR_A_NOTE: usize = 3;
const FAULTS_FOR_A_PAST_FINDING: usize = 6;
const FAULTS_FOR_A_NAMESPACE: usize = 5;

/// The positions of the faults, of the active notes, and of what is over.
type Groups = [Vec<usize>; 3];

/// `limit` is the most faults that are given.
pub fn overview(analysis: &Analysis, timeline: &Timeline, scope: &Scope, limit: usize) -> Overview {
    let filter = Filter::parse(scope, Equations::AreLabelSelectors);
    let mut namespaces = pod_health_by_namespace(analysis, &scope.namespace);
    let more_namespaces = namespaces.len().saturating_sub(limit / FAULTS_FOR_A_NAMESPACE);
    namespaces.truncate(limit / FAULTS_FOR_A_NAMESPACE);
    let Brief { text: verdict, caveat, health } = brief(analysis);
    let groups = finding_groups(analysis, &filter);
    let [faults, notes, over] = &groups;
    Overview {
        verdict,
        health,
        caveat,
        cluster: health::line(analysis),
        strip: strip::of(analysis, timeline.axis(analysis), &scope.namespace, &groups),
        groups: [
            first_views(analysis, faults, limit),
            first_views(analysis, notes, limit / FAULTS_FOR_A_NOTE),
            first_views(analysis, over, limit / FAULTS_FOR_A_PAST_FINDING),
        ],
        hidden: analysis.findings.len() - groups.iter().map(Vec::len).sum::<usize>(),
        files: files::stories(analysis),
        facts: contents::facts(&analysis.dump),
        namespaces,
        more_namespaces,
        hint: filter.hint,
    }
}

fn finding_groups(analysis: &Analysis, filter: &Filter) -> Groups {
    let [mut faults, mut notes, mut over] = Groups::default();
    for (position, finding) in analysis.findings.iter().enumerate() {
        if !matches(analysis, filter, finding) {
            continue;
        }
        if finding.is_fault() {
            faults.push(position);
        } else if finding.state == State::Active {
            notes.push(position);
        } else {
            over.push(position);
        }
    }
    [faults, notes, over]
}

fn first_views(analysis: &Analysis, positions: &[usize], limit: usize) -> (Vec<FindingView>, usize) {
    (positions.iter().take(limit).map(|position| analysis.finding_view(*position)).collect(), positions.len())
}

/// Whether one of a finding's objects passes the filter, whose words may also stand in the finding.
fn matches(analysis: &Analysis, filter: &Filter, finding: &Finding) -> bool {
    let summary = LazyCell::new(|| finding.summary());
    finding.affected.iter().chain([&finding.subject]).any(|id| {
        let has_text = |pattern: &Regex| {
            let texts = [&analysis.dump[*id].name, finding.rule_name(), finding.cause_name().unwrap_or(""), &summary];
            texts.iter().any(|text| pattern.is_match(text.as_bytes()))
        };
        filter.matches_with(analysis, Item::Object(*id), &has_text)
    })
}

/// Of the pods that the dump holds a record of. The worst trouble, and the most of it, comes first. An empty `wanted` means all.
fn pod_health_by_namespace(analysis: &Analysis, wanted: &str) -> Vec<(String, Vec<(Health, usize)>)> {
    let dump = &analysis.dump;
    let mut counts = BTreeMap::<&str, BTreeMap<Health, usize>>::new();
    for pod in dump.stated(kinds::POD) {
        if wanted.is_empty() || *pod.namespace == *wanted {
            *counts.entry(&pod.namespace).or_default().entry(analysis.health(pod)).or_default() += 1;
        }
    }
    let mut namespaces: Vec<(String, Vec<(Health, usize)>)> =
        counts.into_iter().map(|(name, counts)| (name.into(), counts.into_iter().rev().collect())).collect();
    namespaces.sort_by_key(|(_, counts)| Reverse(counts.first().copied().filter(|(worst, _)| worst.is_bad())));
    namespaces
}
