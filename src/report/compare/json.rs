//! A comparison as reports give it. Its field names are a public contract.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Contrast, Era, Fate, Kinship, NewPattern, ObjectChange, Outcome, Selection, Topic, groups};
use crate::link::{Dump, LogId};
use crate::logs::level::Level;
use crate::model::difference::Difference;
use crate::report::finding::Finding;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Diff {
    pub version: u32,
    /// The names of the earlier and the later dump.
    pub dumps: [String; 2],
    pub clusters: Kinship,
    pub summary: String,
    pub notes: Vec<String>,
    pub highlights: Vec<Highlight>,
    pub findings: Findings,
    /// `None` unless both dumps have logs.
    pub new_log_patterns: Option<Vec<LogPattern>>,
    /// The most telling first.
    pub kinds: Vec<KindCounts>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<Changed>,
    /// One line for each of `changed`.
    pub headlines: Vec<String>,
    /// Kinds that only one of the dumps holds.
    pub not_compared: Vec<String>,
    /// The same changes under their workloads, the most telling first.
    pub groups: Vec<ChangeGroup>,
}

#[derive(Serialize, Deserialize)]
pub struct Highlight {
    pub topic: String,
    /// `None` unless both dumps tell of it.
    pub differences: Option<Vec<NamedValues>>,
}

#[derive(Serialize, Deserialize)]
pub struct NamedValues {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Findings {
    pub new: Vec<Finding>,
    pub resolved: Vec<Finding>,
    /// What would be resolved, were the dumps of one cluster.
    pub only_before: Vec<Finding>,
    pub persisting: Vec<Finding>,
    /// Findings of one dump that the other lacks the kinds, fields or events to show.
    pub unconfirmed_before: Vec<Finding>,
    pub unconfirmed_after: Vec<Finding>,
}

impl Findings {
    pub fn of(&self, outcome: Outcome) -> &[Finding] {
        match outcome {
            Outcome::New => &self.new,
            Outcome::Resolved => &self.resolved,
            Outcome::OnlyBefore => &self.only_before,
            Outcome::Persisting => &self.persisting,
            Outcome::UnconfirmedBefore => &self.unconfirmed_before,
            Outcome::UnconfirmedAfter => &self.unconfirmed_after,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LogPattern {
    pub pattern: String,
    pub level: Option<Level>,
    pub count: u64,
    pub sources: Vec<LogSource>,
}

/// The first record of a pattern in one log.
#[derive(Serialize, Deserialize)]
pub struct LogSource {
    pub pod: Option<String>,
    pub file: String,
    /// From the log's start, and from 1.
    pub line: u64,
}

#[derive(Serialize, Deserialize)]
pub struct KindCounts {
    pub kind: String,
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Changed {
    #[serde(rename = "ref")]
    pub reference: String,
    pub fields: Vec<Field>,
}

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub path: String,
    pub before: Json,
    pub after: Json,
}

/// The changes of one workload with its pods and services, or of one other object.
#[derive(Serialize, Deserialize)]
pub struct ChangeGroup {
    pub title: String,
    pub headline: String,
    pub changes: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub what: String,
    pub reference: String,
    /// The path of each changed field, its value before and its value after.
    pub fields: Vec<(String, String, String)>,
}

impl Diff {
    /// `reported` writes the finding at an index of one dump.
    pub fn new(selection: &Selection, reported: &dyn Fn(Era, usize) -> Finding) -> Self {
        let Selection { compared, dumps, .. } = *selection;
        let [new, resolved, only_before, persisting, unconfirmed_before, unconfirmed_after] =
            Outcome::ALL.map(|outcome| {
                selection.findings(outcome).into_iter().map(|index| reported(outcome.era(), index)).collect()
            });
        let findings = Findings { new, resolved, only_before, persisting, unconfirmed_before, unconfirmed_after };
        let mut changes = selection.changes.clone();
        changes.sort_by_key(|change| &change.reference);
        let with_fate = |fate: Fate| changes.iter().filter(move |change| change.fate == fate);
        let patterns = selection.patterns.as_ref();
        Self {
            version: VERSION,
            dumps: compared.titles.clone(),
            clusters: compared.kinship.clone(),
            summary: selection.summary(),
            notes: Some(selection.hint.clone())
                .filter(|hint| !hint.is_empty())
                .into_iter()
                .chain(compared.notes())
                .collect(),
            highlights: selection.topics.iter().map(|(topic, contrasts)| highlight(topic, contrasts)).collect(),
            new_log_patterns: patterns.map(|all| all.iter().map(|new| log_pattern(&dumps.after.dump, new)).collect()),
            kinds: selection.kinds().map(|(kind, changes)| kind_counts(kind, changes)).collect(),
            added: with_fate(Fate::Added).map(|change| change.reference.clone()).collect(),
            removed: with_fate(Fate::Removed).map(|change| change.reference.clone()).collect(),
            changed: with_fate(Fate::Changed).map(|change| changed(change)).collect(),
            headlines: with_fate(Fate::Changed).map(|change| change.headline.clone()).collect(),
            not_compared: compared.not_compared.clone(),
            groups: groups::of(dumps, &changes, &findings),
            findings,
        }
    }
}

fn highlight(topic: &Topic, contrasts: &[&Contrast]) -> Highlight {
    let values =
        |own: &&Contrast| NamedValues { name: own.name.clone(), before: own.before.clone(), after: own.after.clone() };
    Highlight {
        topic: topic.title.to_lowercase(),
        differences: topic.is_compared.then(|| contrasts.iter().map(values).collect()),
    }
}

fn log_pattern(dump: &Dump, new: &NewPattern) -> LogPattern {
    let source = |id: LogId, line| {
        let (attached, log) = dump.log(id);
        let pod = attached.pod.map(|pod| dump.reference(&dump[pod]));
        LogSource { pod, file: dump.files[log.origin.file].path.clone(), line }
    };
    let sources = new.examples.iter().map(|(log, spot)| source(*log, spot.line)).collect();
    LogPattern { pattern: new.pattern.clone(), level: new.level, count: new.count, sources }
}

fn kind_counts(kind: &str, changes: &[&ObjectChange]) -> KindCounts {
    let [added, removed, changed] = Fate::counts(changes);
    KindCounts { kind: kind.into(), added, removed, changed }
}

fn changed(change: &ObjectChange) -> Changed {
    let field = |difference: &Difference| Field {
        path: difference.path.to_string(),
        before: difference.before.clone(),
        after: difference.after.clone(),
    };
    Changed { reference: change.reference.clone(), fields: change.differences.iter().map(field).collect() }
}
