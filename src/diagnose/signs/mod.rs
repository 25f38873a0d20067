//! Signs of trouble in one shape, whether an event, a status field or a table cell showed them.

mod pod_status;
mod sign;

use std::ops::Range;

pub use pod_status::acts_as_sidecar;
use rustc_hash::FxHashMap;
pub use sign::{Lapse, Sign, SignId};

use super::outcome::{Judge, Succession};
use crate::kinds;
use crate::link::{Dump, Event, Object, ObjectId};
use crate::model::pattern::contains_any;

/// The reasons of Normal events that tell of trouble.
const TELLING_REASONS: [&str; 7] = [
    "BackOff",
    "NodeNotReady",
    "FailedBinding",
    "NodeHasInsufficientMemory",
    "NodeHasDiskPressure",
    "NodeHasInsufficientPID",
    "Preempted",
];

/// All signs of a dump. Those of one object stand together: its status first, then its events, oldest first.
pub struct Signs<'a> {
    all: Vec<Sign<'a>>,
    by_object: FxHashMap<ObjectId, Range<usize>>,
}

impl<'a> Signs<'a> {
    pub fn gather(dump: &'a Dump, succession: &Succession) -> Self {
        let mut signs = Self { all: Vec::new(), by_object: FxHashMap::default() };
        for object in &dump.objects {
            let mut own = status_signs(dump, object);
            for event in dump.events_of(object).filter(|event| tells_of_trouble(event)) {
                own.push(Sign::of_event(dump, event));
            }
            if own.is_empty() {
                continue;
            }
            let judge = Judge::new(dump, object, succession);
            let start = signs.all.len();
            for sign in own {
                signs.all.push(Sign { id: SignId(signs.all.len()), outcome: judge.outcome(&sign), ..sign });
            }
            signs.by_object.insert(object.id, start..signs.all.len());
        }
        signs
    }

    pub fn all(&self) -> &[Sign<'a>] {
        &self.all
    }

    pub fn on(&self, object: &Object) -> &[Sign<'a>] {
        self.by_object.get(&object.id).map_or(&[], |range| &self.all[range.clone()])
    }
}

fn status_signs<'a>(dump: &'a Dump, object: &'a Object) -> Vec<Sign<'a>> {
    if object.former {
        return Vec::new();
    }
    if object.is(kinds::POD) {
        return pod_status::signs(dump, object);
    }
    if object.kind.is_workload() {
        let refusal = object.root().condition("ReplicaFailure");
        if refusal.get("status").is_true() {
            return vec![Sign::of_status(dump, object, refusal).with_reason("FailedCreate")];
        }
    }
    Vec::new()
}

fn tells_of_trouble(event: &Event) -> bool {
    let reason = event.reason();
    let is_probe_kill = reason == "Killing" && contains_any(event.message(), &[" probe", "is unhealthy"]);
    // Events had no type before Kubernetes 1.2. Today a Normal eviction is an autoscaler's routine.
    let is_untyped_failure = event.event_type().is_empty() && contains_any(reason, &["Fail", "Unhealthy", "Evicted"]);
    event.warning || is_probe_kill || is_untyped_failure || TELLING_REASONS.contains(&reason)
}
