//! The verdict, the findings, and what the frame shows of the dump.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use super::list::Lists;
use super::timeline::Timeline;
use crate::api::view::{FIRST_COMMAND, FindingView, List, Overview, Scope, Summary};
use crate::diagnose::{Finding, State};
use crate::kinds;
use crate::link::Dump;
use crate::model::health::Health;
use crate::model::words;
use crate::query::filter::{Equations, Filter};
use crate::query::{Analysis, Item};
use crate::read::file::{Blame, Status};
use crate::report::facts::facts;
use crate::report::sources::{anything_read, problems, title};
use crate::report::verdict::verdict;

/// The lists whose length the frame shows.
const COUNTED: [List; 7] =
    [List::Services, List::Workloads, List::Nodes, List::Pods, List::Resources, List::Events, List::Files];

const MOST_PROBLEMS: usize = 500;
const HISTOGRAM_BINS: usize = 90;

/// Below more faults than are shown, one lesser finding for every so many of them will do.
const FAULTS_FOR_A_LESSER_FINDING: usize = 6;

pub fn summary(analysis: &Analysis, lists: &Lists) -> Summary {
    let dump = &analysis.dump;
    Summary {
        counts: COUNTED.into_iter().map(|list| (list, lists.count(analysis, list))).collect(),
        namespaces: namespaces(dump),
        title: title(dump),
        logs: dump.log_ids().filter(|id| !dump.log(*id).1.origin.range().is_empty()).count(),
        active: analysis.findings.iter().filter(|finding| finding.is_fault()).count(),
        health: verdict(analysis).1,
        anything_read: anything_read(dump),
        is_pasted: is_pasted(dump),
        wanted: wanted(analysis).map(Into::into),
        problems: first_problems(dump),
    }
}

fn is_pasted(dump: &Dump) -> bool {
    dump.files.iter().all(|file| file.is_paste)
}

fn wanted(analysis: &Analysis) -> Option<&'static str> {
    let dump = &analysis.dump;
    let lacks_basics = dump.events.is_empty() || dump.stated(kinds::POD).next().is_none();
    (is_pasted(dump) && lacks_basics && !analysis.findings.iter().any(Finding::is_fault)).then_some(FIRST_COMMAND)
}

fn namespaces(dump: &Dump) -> Vec<String> {
    let distinct: FxHashSet<&str> = dump.objects.iter().map(|object| &*object.namespace).collect();
    let mut names: Vec<String> = distinct.into_iter().filter(|name| !name.is_empty()).map(Into::into).collect();
    names.sort();
    names
}

fn first_problems(dump: &Dump) -> Vec<(String, String)> {
    let was_dropped_by_itself = |path: &str| !path.contains('/');
    let mut problems = problems(dump, &was_dropped_by_itself);
    // Such a file was read, but a full store has lost its text, as its last note says.
    for file in dump.files.iter().filter(|file| file.blame == Blame::Us) {
        if let (Status::Read | Status::Rebuilt, Some(note)) = (file.status, file.notes.last()) {
            problems.push((file.path.clone(), note.text.clone()));
        }
    }
    if problems.len() > MOST_PROBLEMS {
        let more = words::count(problems.drain(MOST_PROBLEMS..).len(), "more file");
        problems.push((format!("and {more}"), "Sources lists them all.".into()));
    }
    problems
}

/// `limit` is the most findings of a group, and the most namespaces, that are given.
pub fn overview(analysis: &Analysis, timeline: &Timeline, scope: &Scope, limit: usize) -> Overview {
    let filter = Filter::parse(scope, Equations::AreLabelSelectors);
    let mut namespaces = pod_health_by_namespace(analysis, &scope.namespace);
    let more_namespaces = namespaces.len().saturating_sub(limit);
    namespaces.truncate(limit);
    let (verdict, health) = verdict(analysis);
    let unfiltered = Scope { namespace: scope.namespace.clone(), filter: String::new() };
    let (axis, histogram) = timeline.histogram(analysis, &unfiltered, HISTOGRAM_BINS);
    Overview {
        verdict,
        health,
        facts: facts(&analysis.dump),
        groups: finding_groups(analysis, &filter, limit),
        axis,
        histogram,
        namespaces,
        more_namespaces,
        hint: filter.hint,
    }
}

fn finding_groups(analysis: &Analysis, filter: &Filter, limit: usize) -> [(Vec<FindingView>, usize); 3] {
    let mut faults = Vec::new();
    let mut notes = Vec::new();
    let mut over = Vec::new();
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
    let group = |positions: &[usize], limit: usize| {
        let views = positions.iter().take(limit).map(|position| analysis.finding_view(*position));
        (views.collect(), positions.len())
    };
    let lesser_limit = if faults.len() > limit { limit / FAULTS_FOR_A_LESSER_FINDING } else { limit };
    [group(&faults, limit), group(&notes, lesser_limit), group(&over, lesser_limit)]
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

/// Those with the worst trouble, and the most of it, come first. An empty `wanted` means all.
fn pod_health_by_namespace(analysis: &Analysis, wanted: &str) -> Vec<(String, Vec<(Health, usize)>)> {
    let dump = &analysis.dump;
    let mut counts = BTreeMap::<&str, BTreeMap<Health, usize>>::new();
    for pod in dump.all(kinds::POD) {
        if analysis.is_present(pod) && (wanted.is_empty() || *pod.namespace == *wanted) {
            *counts.entry(&pod.namespace).or_default().entry(analysis.health(pod)).or_default() += 1;
        }
    }
    let mut namespaces: Vec<(String, Vec<(Health, usize)>)> =
        counts.into_iter().map(|(name, counts)| (name.into(), counts.into_iter().rev().collect())).collect();
    namespaces.sort_by_key(|(_, counts)| Reverse(counts.first().copied().filter(|(worst, _)| worst.is_bad())));
    namespaces
}
