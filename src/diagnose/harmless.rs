//! Oddities that are no alarm: what a healthy operator answers for, and the first minutes of a rollout.

use rustc_hash::FxHashMap;

use crate::kinds::{self, pod};
use crate::link::{Basis, Dump, Object, ObjectId};
use crate::model::health::Health;
use crate::model::time::{MINUTE, Time};

/// The ClusterOperators, by each namespace that they list as theirs.
pub struct Operators<'a>(FxHashMap<&'a str, Vec<&'a Object>>);

impl<'a> Operators<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut by_namespace = FxHashMap::<_, Vec<_>>::default();
        for operator in dump.stated(kinds::CLUSTER_OPERATOR) {
            for related in operator
                .root()
                .each("status.relatedObjects")
                .filter(|related| related.text_at("resource") == "namespaces")
            {
                by_namespace.entry(related.text_at("name")).or_default().push(operator);
            }
        }
        Self(by_namespace)
    }

    /// The sentence that says so, where an object belongs to operators that all report health.
    pub fn vouch_for(&self, dump: &Dump, object: &Object) -> Option<String> {
        let installer = dump.owners(object).find(|owner| owner.is(kinds::CLUSTER_SERVICE_VERSION));
        let of_namespace = self.0.get(&*object.namespace).into_iter().flatten().copied();
        let operators: Vec<&Object> = installer
            .into_iter()
            .chain(of_namespace.filter(|operator| dump.same_source(operator.file, object.file)))
            .collect();
        let first =
            operators.first().filter(|_| operators.iter().all(|operator| operator.health == Health::Healthy))?;
        Some(format!("It belongs to {}, which reports that it is healthy", first.mention()))
    }
}

const FIRST_MINUTES: Time = 5 * MINUTE;

/// For each workload, whether it is replacing its pods while some still serve.
#[derive(Default)]
pub struct Rollouts(FxHashMap<ObjectId, bool>);

impl Rollouts {
    /// The sentence that says so, where a pod is a new one of such a workload.
    pub fn excuse(&mut self, dump: &Dump, new_pod: &Object) -> Option<&'static str> {
        let workload = dump.workload(new_pod);
        // A lone object's capture time is only its own latest date, which says nothing about how long it has waited.
        let is_timed = dump.clocks[new_pod.file].basis != Basis::LatestDate || dump.covers(kinds::POD, new_pod);
        let is_young = is_timed && dump.age(new_pod).is_some_and(|age| age < FIRST_MINUTES);
        let is_rolling = || {
            let mut pods = dump.pods_of(workload);
            pods.retain(|pod| !pod.former && !pod.is_inferred());
            let is_leaving = |pod: &&Object| pod.owner() != new_pod.owner() || pod::is_deleted(pod.root());
            pods.iter().any(is_leaving) && pods.iter().any(|pod| pod.health == Health::Healthy)
        };
        (is_young && *self.0.entry(workload.id).or_insert_with(is_rolling))
            .then_some("Its rollout is in its first minutes, and other pods still serve")
    }
}
