//! What differs between two dumps: findings first, then objects, grouped under their workloads.

mod fields;
mod groups;
mod pairs;

use std::collections::{BTreeMap, BTreeSet};

use groups::{group, home};
use pairs::{lineage, pairs};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::view::{Change, ChangeGroup, Comparison};
use super::{Analysis, overview, report};
use crate::diagnose::{State, names};
use crate::link::Dump;
use crate::model::order::Order;
use crate::model::{pod, words};

#[derive(Serialize, Deserialize)]
pub struct Diff {
    pub version: u32,
    pub findings: Findings,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<Changed>,
    /// Kinds that only one of the dumps holds.
    pub not_compared: Vec<String>,
    /// The same changes for people to read, the most telling first.
    pub groups: Vec<ChangeGroup>,
}

#[derive(Serialize, Deserialize)]
pub struct Findings {
    pub new: Vec<report::Finding>,
    pub resolved: Vec<report::Finding>,
    pub persisting: Vec<report::Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct Changed {
    #[serde(rename = "ref")]
    pub reference: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Field {
    pub path: String,
    pub before: Json,
    pub after: Json,
}

/// The indexes of the new and persisting findings in `after`, and of the resolved ones in `before`.
fn sort_findings(before: &Analysis, after: &Analysis) -> [Vec<usize>; 3] {
    let keys = |analysis: &Analysis| -> Vec<(usize, String)> {
        let active = analysis.findings.iter().enumerate().filter(|(_, finding)| finding.state == State::Active);
        active
            .map(|(index, finding)| {
                (index, format!("{} {}", finding.rule, lineage(&analysis.dump, &analysis.dump[finding.subject])))
            })
            .collect()
    };
    let (old, new) = (keys(before), keys(after));
    // A deletion that both dumps show is no news, though only the later one finds it overdue.
    let was_leaving = |index: &usize| {
        let (finding, dump) = (&after.findings[*index], &before.dump);
        let subject = &after.dump[finding.subject];
        let earlier = dump.find(&subject.kind, &subject.namespace, &subject.name, "");
        finding.rule == names::STUCK_TERMINATING && earlier.is_some_and(|id| pod::is_deleted(dump[id].root()))
    };
    let among = |own: &[(usize, String)], other: &[(usize, String)], wanted: bool| -> Vec<usize> {
        let known: FxHashSet<&String> = other.iter().map(|entry| &entry.1).collect();
        own.iter().filter(|entry| known.contains(&entry.1) == wanted).map(|entry| entry.0).collect()
    };
    let (overdue, fresh): (Vec<usize>, _) = among(&new, &old, false).into_iter().partition(was_leaving);
    [fresh, among(&old, &new, false), [among(&new, &old, true), overdue].concat()]
}

fn shown(value: &Json) -> String {
    match value {
        Json::Null => "(not set)".into(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// With `noise`, fields that change by themselves are compared too.
pub fn diff(before: &Analysis, after: &Analysis, noise: bool) -> Diff {
    fn kinds(dump: &Dump) -> BTreeSet<&str> {
        dump.objects.iter().filter(|object| !object.is_inferred()).map(|object| &*object.kind.name).collect()
    }
    let (old_kinds, new_kinds) = (kinds(&before.dump), kinds(&after.dump));
    let [new, resolved, persisting] = sort_findings(before, after);
    let reported = |analysis: &Analysis, indexes: &[usize]| {
        indexes.iter().map(|index| report::Finding::new(&analysis.dump, &analysis.findings[*index])).collect()
    };
    let mut diff = Diff {
        version: 1,
        findings: Findings {
            new: reported(after, &new),
            resolved: reported(before, &resolved),
            persisting: reported(after, &persisting),
        },
        added: Vec::new(),
        removed: Vec::new(),
        changed: Vec::new(),
        not_compared: old_kinds.symmetric_difference(&new_kinds).map(|kind| (*kind).into()).collect(),
        groups: Vec::new(),
    };
    let mut groups = BTreeMap::<String, Vec<Change>>::new();
    for pair in pairs(&before.dump, &after.dump, &old_kinds.intersection(&new_kinds).copied().collect()) {
        let (dump, object, what, fields) = match pair {
            (Some(old), Some(new)) => {
                (&after.dump, new, "changed", fields::changed((&before.dump, old), (&after.dump, new), noise))
            }
            (None, Some(new)) => (&after.dump, new, "added", Vec::new()),
            (Some(old), None) => (&before.dump, old, "removed", Vec::new()),
            (None, None) => continue,
        };
        let reference = dump.reference(object);
        let change = Change {
            what: what.into(),
            reference: reference.clone(),
            fields: fields.iter().map(|it| (it.path.clone(), shown(&it.before), shown(&it.after))).collect(),
        };
        match what {
            "added" => diff.added.push(reference),
            "removed" => diff.removed.push(reference),
            _ if fields.is_empty() => continue,
            _ => diff.changed.push(Changed { reference, fields }),
        }
        groups.entry(dump.reference(home(dump, object))).or_default().push(change);
    }
    diff.added.order();
    diff.removed.order();
    diff.changed.order_by(|one, other| one.reference.cmp(&other.reference));
    let mut ranked: Vec<(bool, ChangeGroup)> =
        groups.into_iter().map(|(title, changes)| group(title, changes, &diff.findings)).collect();
    ranked.order_by_key(|(telling, _)| !telling);
    diff.groups = ranked.into_iter().map(|(_, group)| group).collect();
    diff
}

/// The most objects of a group, and fields of an object, that the page shows.
const SHOWN: usize = 60;

pub fn view(before: &Analysis, after: &Analysis, noise: bool) -> Comparison {
    let mut diff = diff(before, after, noise);
    let group_count = diff.groups.len();
    diff.groups.truncate(200);
    for group in &mut diff.groups {
        let more = group.changes.len().saturating_sub(SHOWN);
        group.changes.truncate(SHOWN);
        group
            .headline
            .extend((more > 0).then(|| format!(" ({} not shown; the report has them)", words::count(more, "object"))));
        for change in group.changes.iter_mut().filter(|change| change.fields.len() > SHOWN) {
            let more = words::count(change.fields.drain(SHOWN..).len(), "more field");
            change.fields.push((format!("and {more}, in the JSON report"), String::new(), String::new()));
        }
    }
    let [new, resolved, persisting] = sort_findings(before, after);
    let views = |analysis: &Analysis, indexes: Vec<usize>| {
        indexes.into_iter().map(|index| analysis.finding_view(index)).collect()
    };
    let note = if diff.not_compared.is_empty() {
        String::new()
    } else {
        format!("Not compared, since one dump has none: {}.", diff.not_compared.join(", "))
    };
    let findings = [views(after, new), views(before, resolved), views(after, persisting)];
    Comparison {
        titles: (overview::title(&before.dump), overview::title(&after.dump)),
        findings,
        groups: diff.groups,
        group_count,
        note,
    }
}
