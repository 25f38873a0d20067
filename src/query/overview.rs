//! The verdict, the findings, and what the frame shows of the dump.

use std::collections::BTreeMap;

use super::facts::facts;
use super::filter::Filter;
use super::list::Lists;
use super::timeline::Timeline;
use super::view::{List, Overview, Scope, Summary};
use super::{Analysis, Item};
use crate::diagnose::{Finding, RECENT, Severity, State, names};
use crate::link::Dump;
use crate::model::file::Status;
use crate::model::health::Health;
use crate::model::words;

fn is_fault(finding: &Finding) -> bool {
    finding.state == State::Active && finding.severity != Severity::Info
}

pub fn verdict(analysis: &Analysis) -> (String, Health) {
    let (dump, findings) = (&analysis.dump, &analysis.findings);
    let faults = findings.iter().filter(|finding| is_fault(finding)).count();
    let opening =
        |finding: &Finding| words::shorten(finding.summary.split(". ").next().unwrap_or("").trim_end_matches('.'), 220);
    let count = |state: State| findings.iter().filter(|finding| finding.state == state).count();
    let tells_health = !dump.events.is_empty() || dump.objects.iter().any(|object| object.health != Health::Unknown);
    let is_recent_burst = |finding: &&Finding| {
        let ago = finding.since.map(|since| dump.ago(since, dump[finding.subject].file));
        finding.rule == names::RESTART_BURST && ago.is_some_and(|ago| ago < RECENT)
    };
    let is_doubtful = |finding: &&Finding| finding.state == State::Active && dump[finding.subject].health.is_bad();
    let (burst, doubt) = (findings.iter().find(is_recent_burst), findings.iter().find(is_doubtful));
    let mut text = match (findings.first(), burst, doubt) {
        (Some(first), ..) if faults == 1 => format!("{}.", opening(first)),
        (Some(first), ..) if faults > 1 => format!("{faults} faults are active. First: {}.", opening(first)),
        (_, Some(burst), _) => format!("Nothing is broken at capture, but {}, and recovered.", opening(burst)),
        (.., Some(doubt)) => format!("No fault is certain at capture, but {}.", opening(doubt)),
        (Some(_), ..) => {
            let parts = [(State::Active, "minor"), (State::Recovered, "recovered"), (State::Past, "past")];
            let parts = parts.into_iter().filter(|(state, _)| count(*state) > 0);
            let parts = words::list(parts.map(|(state, word)| format!("{} {word}", count(state))));
            format!("Nothing in this dump is broken at capture. Its findings: {parts}.")
        }
        _ if tells_health => "Nothing in this dump shows a fault.".into(),
        _ => "Nothing in this dump shows a fault, but no pod status and no events were read from it.".into(),
    };
    let damaged = dump.files.iter().filter(|file| matches!(file.status, Status::Partial | Status::Failed)).count();
    if faults == 0 && damaged > 0 {
        text += &format!(" {} could not be read whole.", words::count(damaged, "file"));
    }
    let worst = findings.iter().filter(|finding| is_fault(finding)).map(Finding::health).max();
    (text, worst.unwrap_or(if tells_health { Health::Healthy } else { Health::Unknown }))
}

pub fn anything_read(dump: &Dump) -> bool {
    dump.files
        .iter()
        .any(|file| matches!(file.status, Status::Read | Status::Rebuilt | Status::Partial) && file.length.is_some())
}

/// Each file that was not read whole, with the cause. In a bundle, a file that merely holds no objects is no problem.
pub fn problems(dump: &Dump, is_named: &dyn Fn(&str) -> bool) -> Vec<(String, String)> {
    let all = !anything_read(dump);
    let troubled = dump.files.iter().filter(|file| {
        matches!(file.status, Status::Partial | Status::Failed)
            || (file.status == Status::Skipped && (all || is_named(&file.path)))
    });
    troubled
        .map(|file| {
            (file.path.clone(), file.notes.iter().take(2).map(|note| note.text.as_str()).collect::<Vec<_>>().join(" "))
        })
        .collect()
}

pub fn title(dump: &Dump) -> String {
    let mut roots: Vec<&str> =
        dump.files.iter().filter_map(|file| file.path.split('/').find(|part| !part.is_empty())).collect();
    roots.dedup();
    if roots.len() > 2 { words::count(roots.len(), "file") } else { words::list(roots) }
}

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
        (List::Pods, named(&mut dump.all("Pod"))),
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
        let fits = |id: &crate::link::Id| {
            let object = &dump[*id];
            let texts = [finding.summary.as_str(), finding.rule, finding.cause.unwrap_or(""), &object.name];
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
    for pod in dump.all("Pod").filter(|pod| {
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
