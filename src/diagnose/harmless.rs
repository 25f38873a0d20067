//! Oddities that are no alarm: what a healthy operator answers for, and the first minutes of a rollout.

use rustc_hash::FxHashMap;

use crate::kinds::{self, pod};
use crate::link::{Basis, Dump, Object, ObjectId};
use crate::model::health::Health;
use crate::model::time::{MINUTE, Time};

/// What a ClusterOperator lists as its own: a group, a resource, and a name unless it means them all.
type Related<'a> = (&'a str, &'a str, &'a str);

pub struct Operators<'a>(FxHashMap<Related<'a>, Vec<&'a Object>>);

impl<'a> Operators<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut by_related = FxHashMap::<_, Vec<_>>::default();
        for operator in dump.stated(kinds::CLUSTER_OPERATOR) {
            for related in operator.root().each("status.relatedObjects") {
                let key = (related.text_at("group"), related.text_at("resource"), related.text_at("name"));
                by_related.entry(key).or_default().push(operator);
            }
        }
        Self(by_related)
    }

    /// Those that list an object's namespace, or else a cluster-wide custom object itself.
    fn answering_for(&self, object: &Object) -> Vec<&'a Object> {
        let listing = |related: Related| self.0.get(&related).cloned().unwrap_or_default();
        if !object.namespace.is_empty() || object.kind.is_built_in() {
            return listing(("", "namespaces", &object.namespace));
        }
        let (group, resource) = (object.kind.group(), object.kind.plural().to_lowercase());
        [listing((group, &resource, &object.name)), listing((group, &resource, ""))].concat()
    }

    /// The sentence that says so, where an object belongs to operators that all report health.
    pub fn vouch_for(&self, dump: &Dump, object: &Object) -> Option<String> {
        let installer = dump.owners(object).find(|owner| owner.is(kinds::CLUSTER_SERVICE_VERSION));
        let listing = self.answering_for(object).into_iter();
        let operators: Vec<&Object> = installer
            .into_iter()
            .chain(listing.filter(|operator| dump.same_source(operator.file, object.file)))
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
