//! What took over from a pod or a job that failed or is gone.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Proof;
use crate::kinds::{self, pod};
use crate::link::{Dump, EventId, Object, ObjectId, Relation};
use crate::model::time::Time;

/// The attempts at one thing: the pods of a workload, the jobs of a CronJob, or ownerless pods that are named alike.
#[derive(Default)]
struct Attempts {
    /// Those that are well, oldest first.
    succeeded: Vec<(Option<Time>, ObjectId)>,
    /// Pods that only events tell of and that last got going, oldest first, with that event.
    started: Vec<(Option<Time>, EventId)>,
}

/// Keeps what it has worked out, since thousands of failed pods may share one workload.
#[derive(Default)]
pub struct Succession {
    attempts: RefCell<FxHashMap<ObjectId, Attempts>>,
    completions: RefCell<FxHashMap<ObjectId, Option<EventId>>>,
}

fn born(dump: &Dump, object: &Object) -> Option<Time> {
    let moment = dump.created(object).or_else(|| dump.events_of(object).next()?.last);
    moment.map(|moment| moment.at)
}

impl Attempts {
    fn of(dump: &Dump, mut peers: Vec<&Object>) -> Self {
        peers.sort_by_cached_key(|peer| (born(dump, peer), &peer.name));
        let mut attempts = Self::default();
        for peer in peers {
            if peer.health.is_good() {
                attempts.succeeded.push((born(dump, peer), peer.id));
            }
            let is_only_in_events = peer.is(kinds::POD) && peer.summary.is_none() && !pod::is_deleted(peer.root());
            if let Some(last) = dump.events_of(peer).next_back()
                && is_only_in_events
                && matches!(last.reason(), "Started" | "Created" | "Pulled")
            {
                attempts.started.push((born(dump, peer), last.id));
            }
        }
        attempts
    }

    fn first_success(&self, object: &Object, born: Option<Time>) -> Option<ObjectId> {
        let later = &self.succeeded[self.succeeded.partition_point(|(other, _)| *other < born)..];
        later.iter().map(|(_, id)| *id).find(|id| *id != object.id)
    }

    fn first_start(&self, born: Option<Time>) -> Option<EventId> {
        self.started.get(self.started.partition_point(|(other, _)| *other <= born)).map(|(_, event)| *event)
    }
}

impl Succession {
    pub fn successor<'a>(&self, dump: &'a Dump, object: &'a Object) -> Option<Proof<'a>> {
        let birth = born(dump, object);
        if let Some(namesake) = dump.find(&object.kind, &object.namespace, &object.name, "").map(|id| &dump[id])
            && namesake.id != object.id
            && namesake.health.is_good()
            && born(dump, namesake) >= birth
        {
            return Some(Proof::Status(namesake));
        }
        if let Some(owner) = dump.owners(object).find(|owner| speaks_for_its_pods(owner) && owner.health.is_good()) {
            return Some(Proof::Status(owner));
        }
        let workload = dump.workload(object);
        let group = if workload.id == object.id { dump.lookalikes(object).next().unwrap_or(object) } else { workload };
        let mut known = self.attempts.borrow_mut();
        let attempts = known.entry(group.id).or_insert_with(|| Attempts::of(dump, peers(dump, object)));
        // A job that failed is not redeemed by a pod of its own.
        let is_failed_job = workload.is(kinds::JOB) && workload.health.is_bad();
        if let Some(peer) = attempts.first_success(object, birth).filter(|_| !is_failed_job) {
            return Some(Proof::Status(&dump[peer]));
        }
        let completion = dump.owners(object).find_map(|owner| self.completion(dump, owner));
        completion.or(attempts.first_start(birth)).map(|event| Proof::Event(&dump[event]))
    }

    fn completion(&self, dump: &Dump, owner: &Object) -> Option<EventId> {
        let find = || dump.events_of(owner).rev().find(|event| event.reason() == "Completed").map(|event| event.id);
        *self.completions.borrow_mut().entry(owner.id).or_insert_with(find)
    }
}

/// A Deployment's old ReplicaSet is well with no pods at all, and a CronJob whatever its jobs do.
fn speaks_for_its_pods(owner: &Object) -> bool {
    let is_revision = owner.is(kinds::REPLICA_SET) && owner.owner().is_some();
    owner.kind.is_workload() && !is_revision && !owner.is(kinds::CRON_JOB)
}

fn peers<'a>(dump: &'a Dump, object: &'a Object) -> Vec<&'a Object> {
    let workload = dump.workload(object);
    if workload.id == object.id {
        return dump.lookalikes(object).collect();
    }
    let mut peers = dump.pods_of(workload);
    if workload.is(kinds::CRON_JOB) {
        peers.retain(|pod| pod.summary.is_none());
        peers.extend(workload.linked_from(Relation::OwnedBy).map(|job| &dump[job]));
    }
    peers
}
