//! Gives a finding its change, where a workload's newest revision fails and an earlier one did not.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::suspects::Suspects;
use super::{Change, FieldChange, Revision, changes, revisions};
use crate::diagnose::evidence::Evidence;
use crate::diagnose::finding::Finding;
use crate::diagnose::outcome::RECENT;
use crate::diagnose::signs::{Sign, Signs};
use crate::kinds::{self, pod};
use crate::link::{Dump, Object, ObjectId};
use crate::model::health::Health;
use crate::model::time::MINUTE;
use crate::model::words;

/// A shorter value may stand in a message by chance.
const SHORTEST_MENTIONED: usize = 3;

const FAILURES_WHILE_STOPPING: i64 = 3;

/// How a revision's pods are at capture.
#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Works,
    /// Some work, and some do not.
    Mixed,
    Fails,
    NoPods,
}

/// A workload's newest revision, none of whose pods works, with the one to compare it with.
struct Rollout<'a> {
    old: Revision<'a>,
    new: Revision<'a>,
    old_still_works: bool,
    /// The new revision's holder and pods.
    members: FxHashSet<ObjectId>,
    changes: Vec<FieldChange>,
}

pub struct Blame<'a> {
    dump: &'a Dump,
    signs: &'a Signs<'a>,
    rollouts: FxHashMap<ObjectId, Option<Rc<Rollout<'a>>>>,
}

impl<'a> Blame<'a> {
    pub fn new(dump: &'a Dump, signs: &'a Signs<'a>) -> Self {
        Self { dump, signs, rollouts: FxHashMap::default() }
    }

    /// `troubled` is what the finding's headline is about, and `own` the signs that its rule has won.
    pub fn add_change(&mut self, finding: &mut Finding, troubled: &'a Object, own: &[&Sign]) {
        let workload = self.dump.workload(troubled);
        let suspects = match own {
            [] if troubled.id == workload.id => Some(Suspects::OF_UNKNOWN_TROUBLE),
            _ => own.iter().find_map(|sign| Suspects::of(sign)),
        };
        let Some(suspects) = suspects.filter(|_| finding.is_fault() && workload.kind.is_workload()) else { return };
        let Some(rollout) = self.rollout(workload) else { return };
        let is_of_new_revision = troubled.id == workload.id || rollout.members.contains(&troubled.id);
        if !is_of_new_revision || !(rollout.old_still_works || rollout.never_worked(self.dump, workload, finding)) {
            return;
        }
        let Some(field) = self.likeliest(&rollout.changes, suspects, finding, own) else {
            if suspects.are_open() && rollout.old_still_works && rollout.only_restarts() {
                finding.details.push(rollout.restart_sentence().into());
            }
            return;
        };
        let Rollout { old, new, .. } = &*rollout;
        let remark = format!("it is revision {}, and changes {}", new.number, field.name());
        let root = if new.holder.is(kinds::CONTROLLER_REVISION) { new.holder.at("data") } else { new.holder.root() };
        finding.evidence.push(Evidence::field(new.holder, field.path.nearest_in(root), remark));
        finding.details.push(rollout.sentence().into());
        finding.next.splice(0..0, old.undo(workload));
        finding.change = Some(Change { object: workload.id, field: field.clone() });
    }

    fn rollout(&mut self, workload: &'a Object) -> Option<Rc<Rollout<'a>>> {
        if !self.rollouts.contains_key(&workload.id) {
            self.rollouts.insert(workload.id, self.failing_rollout(workload).map(Rc::new));
        }
        self.rollouts.get(&workload.id)?.clone()
    }

    fn failing_rollout(&self, workload: &'a Object) -> Option<Rollout<'a>> {
        let mut earlier = revisions(self.dump, workload);
        let new = earlier.pop().filter(|new| matches!(self.showing(new), Showing::Fails | Showing::NoPods))?;
        let working = earlier.iter().rposition(|revision| self.showing(revision) == Showing::Works);
        let old = match working {
            Some(position) => earlier.swap_remove(position),
            None if earlier.iter().any(|revision| self.showing(revision) != Showing::NoPods) => return None,
            None => earlier.pop().filter(|previous| !self.had_trouble(previous))?,
        };
        let members = new.pods.iter().chain([&new.holder]).map(|member| member.id).collect();
        Some(Rollout { changes: changes(&old, &new)?, old, new, old_still_works: working.is_some(), members })
    }

    fn showing(&self, revision: &Revision) -> Showing {
        let is_live = |pod: &&&Object| {
            let has_ended = pod.health == Health::Done || pod.at("status.phase").text() == "Failed";
            !pod.former && !pod.is_inferred() && !has_ended && !pod::is_deleted(pod.root())
        };
        let (mut working, mut failing) = (0, 0);
        for pod in revision.pods.iter().filter(is_live) {
            let works = !pod.health.is_bad() && !self.signs.on(pod).iter().any(|sign| sign.outcome.is_active());
            *(if works { &mut working } else { &mut failing }) += 1;
        }
        match (working, failing, revision.holder.health) {
            // A ReplicaSet counts its pods, where the dump lacks them.
            (0, 0, Health::Healthy) | (1.., 0, _) => Showing::Works,
            (0, 0, Health::Degraded) | (1.., 1.., _) => Showing::Mixed,
            (0, 0, Health::Broken) | (0, 1.., _) => Showing::Fails,
            _ => Showing::NoPods,
        }
    }

    /// Whether what is left of a revision shows that it failed too. A pod fails its probes as it stops.
    fn had_trouble(&self, revision: &Revision) -> bool {
        let mut signs = revision.pods.iter().chain([&revision.holder]).flat_map(|object| self.signs.on(object));
        signs.any(|sign| {
            let is_stopping =
                sign.is_probe_failure() && sign.event.is_some_and(|event| event.count <= Some(FAILURES_WHILE_STOPPING));
            sign.event.is_some() && !is_stopping && Suspects::of(sign).is_some()
        })
    }

    /// Of the suspects, one that a message or the log names comes first, and then one of the failing container.
    fn likeliest<'c>(
        &self,
        changes: &'c [FieldChange],
        suspects: Suspects,
        finding: &Finding,
        own: &[&Sign],
    ) -> Option<&'c FieldChange> {
        let logged = finding.evidence.iter().filter_map(|evidence| match evidence {
            Evidence::LogLine { text, .. } => Some(text.as_str()),
            _ => None,
        });
        let messages: Vec<&str> = own.iter().map(|sign| sign.message).chain(logged).collect();
        let container = own.iter().find_map(|sign| sign.container);
        let subject = &self.dump[finding.subject];
        // Where another object is to be fixed, the change must be what brought that object in.
        let is_about_subject = |change: &FieldChange| {
            subject.kind.is_workload()
                || subject.is(kinds::RESOURCE_QUOTA)
                || change.after.as_ref().is_some_and(|after| after.contains(&*subject.name))
                || (change.path.ends_with("key") && is_mentioned(change, &messages))
        };
        let ranked = changes.iter().filter(|change| is_about_subject(change)).filter_map(|change| {
            let is_elsewhere = container.is_some_and(|name| !change.path.item_names().any(|item| item == name));
            // A message about a pod names its image as a matter of course.
            let is_named = !change.path.ends_with("image") && is_mentioned(change, &messages);
            Some(((!is_named, is_elsewhere, suspects.rank(change)?), change))
        });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, change)| change)
    }
}

/// Whether a message holds the new value, or the name of the variable.
fn is_mentioned(change: &FieldChange, messages: &[&str]) -> bool {
    let value = change.after.as_deref().and_then(|after| after.rsplit('=').next());
    let variable = change.path.item_names().last().filter(|_| change.path.has_key("env"));
    let mut words = value.into_iter().chain(variable).filter(|word| word.len() >= SHORTEST_MENTIONED);
    words.any(|word| messages.iter().any(|message| message.contains(word)))
}

impl Rollout<'_> {
    /// Whether the rollout is still under way, or the fault began right after it.
    fn never_worked(&self, dump: &Dump, workload: &Object, finding: &Finding) -> bool {
        let progress = workload.root().condition("Progressing").text_at("reason");
        let is_unfinished = matches!(progress, "ProgressDeadlineExceeded" | "ReplicaSetUpdated")
            || workload.at("status.currentRevision").text() != workload.at("status.updateRevision").text();
        // One may be a date and the other a printed age, so both are counted from the capture.
        let follows_closely = self.new.began.zip(finding.since).is_some_and(|(began, since)| {
            let delay = dump.ago(began, workload.file) - dump.ago(since, workload.file);
            (-MINUTE - began.slack..=RECENT + since.slack).contains(&delay)
        });
        is_unfinished || follows_closely
    }

    fn sentence(&self) -> String {
        let (old, new) = (self.old.number, self.new.number);
        let mut sentence = if self.old_still_works {
            format!("It came with revision {new}, while revision {old} still works")
        } else {
            format!("It likely came with revision {new}, which replaced revision {old}")
        };
        if self.changes.len() > 1 {
            sentence += &format!(
                ". They differ in {}, and one is the likeliest cause",
                words::count(self.changes.len(), "field")
            );
        }
        sentence
    }

    /// As `kubectl rollout restart` does, and a chart that keeps a checksum of its configuration.
    fn only_restarts(&self) -> bool {
        let is_annotation =
            |change: &FieldChange| change.path.starts_with(&["spec", "template", "metadata", "annotations"]);
        !self.changes.is_empty() && self.changes.iter().all(is_annotation)
    }

    fn restart_sentence(&self) -> String {
        format!(
            "Revision {} changes only annotations, and the pods of revision {} still work, so the cause is likely in \
             something that a pod takes in as it starts, such as a ConfigMap or a Secret",
            self.new.number, self.old.number
        )
    }
}
