//! What differs between two dumps: findings first, then objects, grouped under their workloads.

mod fields;
pub mod findings;
mod groups;
mod pairs;

use std::collections::BTreeMap;

use groups::{group, home};
use pairs::{kinds, pairs};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{facts, json};
use crate::api::choices::Noise;
use crate::api::view::{Change, ChangeGroup};
use crate::link::Dump;
use crate::query::Analysis;
use crate::report::sources;

#[derive(Serialize, Deserialize)]
pub struct Diff {
    pub version: u32,
    /// The names of the earlier and the later dump.
    pub dumps: [String; 2],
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
    pub new: Vec<json::Finding>,
    pub resolved: Vec<json::Finding>,
    pub persisting: Vec<json::Finding>,
    /// Findings of one dump that the other lacks the kinds, fields or events to show.
    pub unconfirmed_before: Vec<json::Finding>,
    pub unconfirmed_after: Vec<json::Finding>,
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

impl Diff {
    pub fn note(&self) -> String {
        match &self.not_compared[..] {
            [] => String::new(),
            kinds => format!("Not compared, since one dump has none: {}.", kinds.join(", ")),
        }
    }
}

fn shown(value: &Json) -> String {
    match value {
        Json::Null => "(not set)".into(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// One of the two dumps.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub analysis: &'a Analysis,
    /// Writes the finding at an index of the analysis.
    pub reported_finding: &'a dyn Fn(usize) -> json::Finding,
}

pub fn diff(before: Side, after: Side, noise: Noise) -> Diff {
    compare(before, after, noise == Noise::Shown, &findings::sort(before.analysis, after.analysis))
}

/// A dump's name, with what tells two of one name apart.
fn label(dump: &Dump) -> String {
    let captured = Some(facts::captured(dump)).filter(|time| !time.is_empty());
    // On the command line, two dumps often lie under one folder.
    let first = dump.files.first().map_or("", |file| &file.path);
    let is_shared = |end: &usize| {
        dump.files.iter().all(|file| {
            file.path.strip_prefix(&first[..*end]).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    };
    let shared = [first.len()]
        .into_iter()
        .chain(first.rmatch_indices('/').map(|(at, _)| at))
        .filter(|end| *end > 0)
        .find(is_shared);
    shared.map_or_else(|| sources::title(dump), |end| first[..end].into())
        + &captured.map_or(String::new(), |time| format!(", captured {time}"))
}

pub fn with_findings(before: &Analysis, after: &Analysis, noise: bool, sorted: &findings::Sorted) -> Diff {
    compare(
        Side { analysis: before, reported_finding: &|index| json::Finding::new(&before.dump, &before.findings[index]) },
        Side { analysis: after, reported_finding: &|index| json::Finding::new(&after.dump, &after.findings[index]) },
        noise,
        sorted,
    )
}

fn compare(earlier: Side, later: Side, noise: bool, sorted: &findings::Sorted) -> Diff {
    let (before, after) = (earlier.analysis, later.analysis);
    let (old_kinds, new_kinds) = (kinds(&before.dump), kinds(&after.dump));
    let reported = |side: Side, indexes: &[usize]| -> Vec<_> {
        indexes.iter().map(|index| (side.reported_finding)(*index)).collect()
    };
    let mut diff = Diff {
        version: 1,
        dumps: [before, after].map(|side| label(&side.dump)),
        findings: Findings {
            new: reported(later, &sorted.new),
            resolved: reported(earlier, &sorted.resolved),
            persisting: reported(later, &sorted.persisting),
            unconfirmed_before: reported(earlier, &sorted.unconfirmed_before),
            unconfirmed_after: reported(later, &sorted.unconfirmed_after),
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
    diff.added.sort();
    diff.removed.sort();
    diff.changed.sort_by(|one, other| one.reference.cmp(&other.reference));
    let mut ranked: Vec<(bool, ChangeGroup)> =
        groups.into_iter().map(|(title, changes)| group(title, changes, &diff.findings)).collect();
    ranked.sort_by_cached_key(|(telling, _)| !telling);
    diff.groups = ranked.into_iter().map(|(_, group)| group).collect();
    diff
}
