//! The verdict, the findings, and what the frame shows of the dump.

use std::collections::BTreeMap;

use super::list::Lists;
use super::timeline::Timeline;
use crate::api::view::{List, Overview, Scope, Summary};
use crate::diagnose::State;
use crate::kinds;
use crate::model::health::Health;
use crate::query::filter::Filter;
use crate::query::{Analysis, Item};
use crate::report::facts::facts;
use crate::report::sources::{anything_read, problems, title};
use crate::report::verdict::{is_fault, verdict};

pub fn summary(analysis: &Analysis, lists: &Lists) -> Summary {
    let dump = &analysis.dump;
    let mut namespaces: Vec<&str> = dump
        .objects
        .iter()
        .map(|object| &*object.namespace)
        .filter(|name| !name.is_empty())
        .collect::<rustc_hash::FxHashSet<_>>()
        .into_iter()
        .collect();
    namespaces.sort();
    let listed = [List::Services, List::Workloads, List::Nodes].map(|list| (list, lists.count(analysis, list)));
    let named = |objects: &mut dyn Iterator<Item = &crate::link::Object>| {
        objects.filter(|object| !object.name.is_empty()).count()
    };
    let counted = [
        (List::Pods, named(&mut dump.all(kinds::POD))),
        (List::Resources, named(&mut dump.objects.iter())),
        (List::Events, dump.events.len()),
        (List::Files, dump.files.len()),
    ];
    Summary {
        counts: listed.into_iter().chain(counted).collect(),
        namespaces: namespaces.into_iter().map(Into::into).collect(),
        title: title(dump),
        logs: dump.logs.len(),
        active: analysis.findings.iter().filter(|finding| is_fault(finding)).count(),
        health: verdict(analysis).1,
        anything_read: anything_read(dump),
        problems: problems(dump, &|path| !path.contains('/')).into_iter().take(500).collect(),
    }
}

pub fn overview(analysis: &Analysis, timeline: &Timeline, scope: &Scope, limit: usize) -> Overview {
    let (dump, filter) = (&analysis.dump, Filter::parse(scope, true));
    let mut groups: [(Vec<_>, usize); 3] = Default::default();
    for (index, finding) in analysis.findings.iter().enumerate() {
        let summary = finding.summary();
        let fits = |id: &crate::link::ObjectId| {
            let object = &dump[*id];
            let texts = [summary.as_str(), finding.rule_name(), finding.cause_name().unwrap_or(""), &object.name];
            filter.matches_with(analysis, Item::Object(*id), &|pattern| {
                texts.iter().any(|text| pattern.is_match(text.as_bytes()))
            })
        };
        if finding.affected.iter().chain([&finding.subject]).any(fits) {
            let (views, count) =
                &mut groups[if finding.state != State::Active { 2 } else { usize::from(!is_fault(finding)) }];
            views.extend((*count < limit).then(|| analysis.finding_view(index)));
            *count += 1;
        }
    }
    // Below more faults than are shown, a few of the lesser findings will do.
    let lesser = if groups[0].1 > limit { limit / 6 } else { limit };
    groups[1..].iter_mut().for_each(|(views, _)| views.truncate(lesser));
    let mut namespaces = BTreeMap::<&str, BTreeMap<Health, usize>>::new();
    for pod in dump.all(kinds::POD).filter(|pod| {
        !pod.former && !dump.is_absent(pod) && (scope.namespace.is_empty() || *pod.namespace == scope.namespace)
    }) {
        *namespaces.entry(&pod.namespace).or_default().entry(analysis.health(pod)).or_default() += 1;
    }
    let mut namespaces: Vec<(String, Vec<(Health, usize)>)> =
        namespaces.into_iter().map(|(name, counts)| (name.into(), counts.into_iter().rev().collect())).collect();
    namespaces
        .sort_by_cached_key(|(_, counts)| std::cmp::Reverse(counts.first().filter(|worst| worst.0.is_bad()).copied()));
    let more_namespaces = namespaces.len().saturating_sub(limit);
    namespaces.truncate(limit);
    let (verdict, health) = verdict(analysis);
    let (axis, histogram) = timeline.histogram(analysis, &Scope { filter: String::new(), ..scope.clone() }, 90);
    Overview {
        verdict,
        health,
        facts: facts(dump),
        groups,
        axis,
        histogram,
        namespaces,
        more_namespaces,
        hint: filter.hint,
    }
}
