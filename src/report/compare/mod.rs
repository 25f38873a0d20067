//! What differs between two dumps: findings first, then objects, grouped under their workloads.

mod fields;
pub mod findings;
mod groups;
mod pairs;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use self::pairs::Pair;
use super::finding::Finding;
use super::{facts, sources};
use crate::api::choices::Noise;
use crate::api::view::ChangeGroup;
use crate::link::{Dump, Object};
use crate::model::difference::Difference;
use crate::query::Analysis;

/// The version of the JSON form, whose field names are a public contract.
const VERSION: u32 = 1;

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
    pub new: Vec<Finding>,
    pub resolved: Vec<Finding>,
    pub persisting: Vec<Finding>,
    /// Findings of one dump that the other lacks the kinds, fields or events to show.
    pub unconfirmed_before: Vec<Finding>,
    pub unconfirmed_after: Vec<Finding>,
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
    /// A sentence on what was not compared; empty where everything was.
    pub fn note(&self) -> String {
        if self.not_compared.is_empty() {
            return String::new();
        }
        format!("Not compared, since one dump has none: {}.", self.not_compared.join(", "))
    }
}

/// One of the two dumps.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub analysis: &'a Analysis,
    /// Writes the finding at an index of the analysis.
    pub reported_finding: &'a dyn Fn(usize) -> Finding,
}

impl Side<'_> {
    fn reported(self, indexes: &[usize]) -> Vec<Finding> {
        indexes.iter().map(|index| (self.reported_finding)(*index)).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Added,
    Changed,
    Removed,
}

/// An object that is not the same in both dumps.
struct ObjectChange<'a> {
    fate: Fate,
    /// The later dump, unless the object was removed.
    dump: &'a Dump,
    object: &'a Object,
    reference: String,
    differences: Vec<Difference>,
}

pub fn diff(before: Side, after: Side, noise: Noise) -> Diff {
    compare(before, after, noise, &findings::sort(before.analysis, after.analysis))
}

/// A comparison whose findings are already sorted, and name no lines.
pub fn with_findings(before: &Analysis, after: &Analysis, noise: bool, sorted: &findings::Sorted) -> Diff {
    compare(
        Side { analysis: before, reported_finding: &|index| Finding::new(&before.dump, &before.findings[index]) },
        Side { analysis: after, reported_finding: &|index| Finding::new(&after.dump, &after.findings[index]) },
        Noise::shown_if(noise),
        sorted,
    )
}

fn compare(before: Side, after: Side, noise: Noise, sorted: &findings::Sorted) -> Diff {
    let (old, new) = (&before.analysis.dump, &after.analysis.dump);
    let findings = Findings {
        new: after.reported(&sorted.new),
        resolved: before.reported(&sorted.resolved),
        persisting: after.reported(&sorted.persisting),
        unconfirmed_before: before.reported(&sorted.unconfirmed_before),
        unconfirmed_after: after.reported(&sorted.unconfirmed_after),
    };
    let mut changes = object_changes(old, new, noise);
    changes.sort_by(|one, other| one.reference.cmp(&other.reference));
    let with_fate = |fate: Fate| changes.iter().filter(move |change| change.fate == fate);
    Diff {
        version: VERSION,
        dumps: [label(old), label(new)],
        added: with_fate(Fate::Added).map(|change| change.reference.clone()).collect(),
        removed: with_fate(Fate::Removed).map(|change| change.reference.clone()).collect(),
        changed: with_fate(Fate::Changed).map(changed).collect(),
        not_compared: pairs::kinds(old).symmetric_difference(&pairs::kinds(new)).map(|kind| (*kind).into()).collect(),
        groups: groups::of(&changes, &findings),
        findings,
    }
}

fn object_changes<'a>(before: &'a Dump, after: &'a Dump, noise: Noise) -> Vec<ObjectChange<'a>> {
    let mut changes = Vec::new();
    for pair in pairs::pairs(before, after) {
        let (fate, dump, object, differences) = match pair {
            Pair::Both { old, new } => (Fate::Changed, after, new, fields::changed(before, old, after, new, noise)),
            Pair::OnlyAfter(new) => (Fate::Added, after, new, Vec::new()),
            Pair::OnlyBefore(old) => (Fate::Removed, before, old, Vec::new()),
        };
        if fate != Fate::Changed || !differences.is_empty() {
            changes.push(ObjectChange { fate, dump, object, reference: dump.reference(object), differences });
        }
    }
    changes
}

fn changed(change: &ObjectChange) -> Changed {
    let field = |difference: &Difference| Field {
        path: difference.path.to_string(),
        before: difference.before.clone(),
        after: difference.after.clone(),
    };
    Changed { reference: change.reference.clone(), fields: change.differences.iter().map(field).collect() }
}

/// A dump's name, with what tells two of one name apart.
fn label(dump: &Dump) -> String {
    // On the command line, two dumps often lie under one folder, so the first part of a path is not enough.
    let name = shared_path(dump).map_or_else(|| sources::title(dump), String::from);
    let captured = facts::captured(dump);
    if captured.is_empty() { name } else { format!("{name}, captured {captured}") }
}

/// The only file, or the deepest folder that holds them all.
fn shared_path(dump: &Dump) -> Option<&str> {
    let mut shared = dump.files.first()?.path.as_str();
    for file in &dump.files {
        while !file.path.strip_prefix(shared).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
            shared = shared.rsplit_once('/')?.0;
        }
    }
    Some(shared).filter(|path| !path.is_empty())
}
