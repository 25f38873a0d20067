//! What differs between two dumps: findings first, then objects, grouped under their workloads.

mod fields;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::view::{Change, ChangeGroup, Comparison};
use super::{Analysis, overview, report};
use crate::diagnose::State;
use crate::link::{Dump, Object, Relation};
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

/// The name that an object would have on another cluster too: its own without what was generated.
fn lineage(dump: &Dump, object: &Object) -> String {
    let scheduled = dump.owners(object).find(|owner| owner.is("CronJob")).map(|owner| &*owner.name);
    let is_generated = object.is("Pod") && pod::name_stem(&object.name) != &*object.name || object.is("EndpointSlice");
    let stem = object.name.rsplit_once('-').filter(|_| is_generated).map(|(stem, _)| stem);
    let prefix = object
        .at("metadata.generateName")
        .some()
        .filter(|prefix| object.name.len() == prefix.len() + 5)
        .map(|prefix| prefix.trim_end_matches('-'));
    format!("{}/{}/{}", object.kind.name, object.namespace, scheduled.or(prefix).or(stem).unwrap_or(&object.name))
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
        finding.rule == "stuck-terminating" && earlier.is_some_and(|id| pod::is_deleted(dump[id].root()))
    };
    let among = |own: &[(usize, String)], other: &[(usize, String)], wanted: bool| -> Vec<usize> {
        let known: FxHashSet<&String> = other.iter().map(|entry| &entry.1).collect();
        own.iter().filter(|entry| known.contains(&entry.1) == wanted).map(|entry| entry.0).collect()
    };
    let (overdue, fresh): (Vec<usize>, _) = among(&new, &old, false).into_iter().partition(was_leaving);
    [fresh, among(&old, &new, false), [among(&new, &old, true), overdue].concat()]
}

/// The object under which a change is shown: the workload that it belongs to or serves.
fn home<'a>(dump: &'a Dump, object: &'a Object) -> &'a Object {
    let service = object.linked_from(Relation::HasEndpoints).next().map_or(object, |id| &dump[id]);
    dump.workload(service.linked(Relation::Selects).next().map_or(service, |id| &dump[id]))
}

type Pair<'a> = (Option<&'a Object>, Option<&'a Object>);

fn pairs<'a>(before: &'a Dump, after: &'a Dump, kinds: &BTreeSet<&str>) -> Vec<Pair<'a>> {
    let compared = |dump: &'a Dump| {
        dump.objects
            .iter()
            .filter(|object| !object.is_inferred() && !object.former && kinds.contains(&*object.kind.name))
    };
    let (mut pairs, mut paired, mut left) =
        (Vec::new(), FxHashSet::default(), FxHashMap::<String, Vec<&Object>>::default());
    for old in compared(before) {
        match after
            .find(&old.kind, &old.namespace, &old.name, "")
            .map(|id| &after[id])
            .filter(|new| !new.is_inferred() && paired.insert(new.id))
        {
            Some(new) => pairs.push((Some(old), Some(new))),
            None => left.entry(lineage(before, old)).or_default().push(old),
        }
    }
    for new in compared(after).filter(|new| !paired.contains(&new.id)) {
        let twins = left.get_mut(&lineage(after, new)).filter(|twins| !twins.is_empty());
        pairs.push((
            twins.map(|twins| {
                twins.swap_remove(twins.iter().take(50).position(|old| old.status == new.status).unwrap_or(0))
            }),
            Some(new),
        ));
    }
    pairs.extend(left.into_values().flatten().map(|old| (Some(old), None)));
    pairs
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

/// A group with its headline, and whether someone changed it or a finding did, as opposed to its status drifting.
fn group(title: String, mut changes: Vec<Change>, findings: &Findings) -> (bool, ChangeGroup) {
    changes.order_by(|one, other| {
        (one.reference != title, &one.what, &one.reference).cmp(&(
            other.reference != title,
            &other.what,
            &other.reference,
        ))
    });
    let own = changes.first().filter(|change| change.reference == title);
    let is_intent = |path: &str| {
        !path.starts_with("status")
            && !path.starts_with("metadata.annotations")
            && !path.starts_with(char::is_uppercase)
    };
    let set_by_hand =
        changes.iter().filter(|change| change.reference == title || change.reference.starts_with("Service/"));
    // Where the dumps lack the workload, its pods tell of a new image.
    let image = changes
        .iter()
        .flat_map(|change| &change.fields)
        .find(|field| own.is_none() && is_intent(&field.0) && field.0.ends_with(".image"));
    let edits = set_by_hand.flat_map(|change| &change.fields).filter(|field| is_intent(&field.0)).chain(image);
    let edits = edits.map(|(path, before, after)| {
        format!(
            "{} {} → {}",
            path.rsplit('.').next().unwrap_or(""),
            words::shorten(before, 80),
            words::shorten(after, 80)
        )
    });
    let concerning =
        [("new", &findings.new), ("resolved", &findings.resolved)].into_iter().flat_map(|(word, findings)| {
            findings
                .iter()
                .filter(|finding| finding.subject == title || finding.affected.binary_search(&title).is_ok())
                .map(move |finding| format!("{} is {word}", finding.rule))
        });
    let parts: Vec<String> = own
        .filter(|change| change.what != "changed")
        .map(|change| change.what.clone())
        .into_iter()
        .chain(edits.take(3))
        .chain(concerning)
        .collect();
    let headline = if parts.is_empty() {
        format!("{} with a new status, or replaced", words::count(changes.len(), "object"))
    } else {
        parts.join("; ")
    };
    (!parts.is_empty(), ChangeGroup { title, headline, changes })
}

pub fn view(before: &Analysis, after: &Analysis, noise: bool) -> Comparison {
    let mut diff = diff(before, after, noise);
    let group_count = diff.groups.len();
    diff.groups.truncate(200);
    for group in &mut diff.groups {
        group.changes.truncate(60);
        group.changes.iter_mut().for_each(|change| change.fields.truncate(60));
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
