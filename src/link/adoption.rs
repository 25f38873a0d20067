//! The pieces of one paste are one story: events, a status or a log that name no object go to the only one that they
//! fit. That is a guess, and the object remembers it.

use rustc_hash::FxHashMap;

use super::{Link, Linker, Object, ObjectId, RecordId, Relation, merge};
use crate::kinds::pod::{self, PodSummary};
use crate::kinds::{self, Kind, KindId, health};
use crate::model::form::Form;
use crate::model::health::Health;
use crate::model::pattern::contains_any;
use crate::model::tree::Value;
use crate::read::record::Record;

/// What was joined to an object without naming it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Piece {
    Events,
    Status,
    Log,
}

/// How far a failing pod has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Scheduling,
    Setup,
    Pull,
    Creation,
    /// Its process has run.
    Running,
    Evicted,
}

impl Stage {
    fn of_status(status: &str) -> Option<Self> {
        Some(match status.strip_prefix("Init:").unwrap_or(status) {
            "" | "Terminating" | "Unknown" => return None,
            "Pending" => Self::Scheduling,
            "ContainerCreating" | "PodInitializing" => Self::Setup,
            "Evicted" | "ContainerStatusUnknown" => Self::Evicted,
            word if word.starts_with(|first: char| first.is_ascii_digit()) => Self::Setup,
            word if word.contains("Image") => Self::Pull,
            word if word.starts_with("CreateContainer") => Self::Creation,
            _ => Self::Running,
        })
    }

    pub fn of_warning(reason: &str, message: &str) -> Option<Self> {
        Some(match reason {
            "FailedScheduling" => Self::Scheduling,
            "FailedMount" | "FailedAttachVolume" | "FailedCreatePodSandBox" | "NetworkNotReady" => Self::Setup,
            "Evicted" => Self::Evicted,
            _ if reason.contains("Image") || contains_any(message, &["pull", "ImagePull"]) => Self::Pull,
            "BackOff" | "Unhealthy" => Self::Running,
            "Failed" if contains_any(message, &["\" not found", "find key", "runAsNonRoot"]) => Self::Creation,
            _ => return None,
        })
    }
}

/// An object that is not known to be well.
struct Candidate {
    id: ObjectId,
    file: usize,
    stage: Option<Stage>,
    /// Not so for a manifest, which says nothing either way.
    is_failing: bool,
}

impl Candidate {
    fn of(object: &Object) -> Option<Self> {
        let summary = PodSummary::of(object.root(), object.form).filter(|_| object.is(kinds::POD));
        let health = match &summary {
            Some(summary) if summary.restarts > 0 => Health::Degraded,
            Some(summary) => health::of_pod(object.root(), summary),
            None => health::of_object(object.kind.id(), object.root()).0,
        };
        let stage = summary.and_then(|summary| Stage::of_status(&summary.status));
        let is_candidate = !health.is_good() && !object.is_inferred() && !object.former;
        is_candidate.then_some(Self { id: object.id, file: object.file, stage, is_failing: health.is_bad() })
    }
}

/// What a piece tells of its object.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub kind: KindId,
    /// Empty where it is not known.
    pub namespace: &'a str,
    pub name_start: &'a str,
    pub stage: Option<Stage>,
    pub file: usize,
}

#[derive(Default)]
pub struct Candidates(FxHashMap<KindId, Vec<Candidate>>);

impl Candidates {
    /// The only object that fits in the piece's own file, or else the only failing one that fits in the dump.
    pub fn only_fit(&mut self, linker: &Linker, wanted: Wanted) -> Option<ObjectId> {
        if !linker.files[wanted.file].is_paste {
            return None;
        }
        let of_kind = || linker.all(wanted.kind).filter_map(Candidate::of).collect();
        let fitting = self.0.entry(wanted.kind).or_insert_with(of_kind).iter().filter(|candidate| {
            let object = &linker[candidate.id];
            let is_elsewhere = !wanted.namespace.is_empty() && !["", wanted.namespace].contains(&&*object.namespace);
            let is_at_stage = wanted.stage.zip(candidate.stage).is_none_or(|(wanted, own)| wanted == own);
            is_at_stage && !is_elsewhere && object.name.starts_with(wanted.name_start)
        });
        let circles: [&dyn Fn(&&Candidate) -> bool; 3] = [
            &|candidate| candidate.file == wanted.file && candidate.is_failing,
            &|candidate| candidate.file == wanted.file,
            &|candidate| candidate.is_failing,
        ];
        for is_within in circles {
            let mut within = fitting.clone().filter(is_within);
            if let Some(first) = within.next() {
                return within.next().is_none().then_some(first.id);
            }
        }
        None
    }
}

impl Linker<'_> {
    pub fn note_guess(&mut self, id: ObjectId, piece: Piece) {
        let object = self.object_mut(id);
        if !object.name.is_empty() && !object.guessed.contains(&piece) {
            object.guessed.push(piece);
        }
    }
}

pub fn is_nameless_fragment(record: &Record) -> bool {
    record.form == Form::Fragment && record.root().at("metadata.name").non_empty().is_none()
}

/// Files each fragment without a name under the object that it fits, or else under one of its own.
pub fn add_fragments(linker: &mut Linker) {
    let files = linker.files;
    let mut candidates = Candidates::default();
    let mut placed: Vec<(RecordId, Option<ObjectId>)> = Vec::new();
    for file in linker.file_order().into_iter().filter(|file| files[*file].is_paste) {
        let only_kind = only_custom_kind(&files[file].records);
        for (record, index) in files[file].records.iter().zip(0..).filter(|(record, _)| is_nameless_fragment(record)) {
            let kind = if record.kind.name.is_empty() { only_kind.unwrap_or(&record.kind) } else { &record.kind };
            let namespace = record.root().text_at("metadata.namespace");
            let wanted = Wanted { kind: kind.id(), namespace, name_start: "", stage: stage_of(record.root()), file };
            placed.push((RecordId { file: file as u32, index }, candidates.only_fit(linker, wanted)));
        }
    }
    for (id, owner) in &placed {
        let record = id.of(files);
        let namespace = record.root().text_at("metadata.namespace");
        let owner = owner.unwrap_or_else(|| linker.add_object(&record.kind, namespace, "", record.origin.file));
        linker.add_record_to(owner, *id);
        linker.note_guess(owner, Piece::Status);
    }
    if placed.iter().any(|(_, owner)| owner.is_some()) {
        merge::merge_records(linker);
    }
}

fn stage_of(fragment: Value) -> Option<Stage> {
    Stage::of_status(&PodSummary::of(fragment, Form::Fragment)?.status)
}

/// Conditions that give no kind away are none of a built-in kind's.
fn only_custom_kind(records: &[Record]) -> Option<&Kind> {
    let mut custom =
        records.iter().map(|record| &*record.kind).filter(|kind| !kind.is_built_in() && !kind.name.is_empty());
    let first = custom.next()?;
    custom.all(|other| other.name.eq_ignore_ascii_case(&first.name)).then_some(first)
}

/// A name alone proves no owner. But a ReplicaSet that cannot create pods, pasted beside a Deployment that lacks them
/// and has its name, is that Deployment's.
pub fn link_replica_sets(linker: &mut Linker) {
    let is_orphan = |set: &&Object| set.form <= Form::Cut && set.owner().is_none() && linker.files[set.file].is_paste;
    let mut pairs = Vec::new();
    for set in linker.all(kinds::REPLICA_SET).filter(is_orphan) {
        let name = pod::without_template_hash(&set.name).unwrap_or("");
        if linker.events_of(set).any(|event| event.reason() == "FailedCreate")
            && let Some(deployment) = linker.find_named(kinds::DEPLOYMENT, &set.namespace, name)
        {
            pairs.push((set.id, deployment.id));
        }
    }
    for (set, deployment) in pairs {
        linker.set_owner(set, Link::inferred(Relation::OwnedBy, deployment));
    }
}
