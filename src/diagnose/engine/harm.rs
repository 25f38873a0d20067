//! What suffers from an object's trouble.

use rustc_hash::FxHashMap;

use crate::kinds;
use crate::link::{Dump, Object, ObjectId, Relation};
use crate::model::health::Health;

#[derive(Default)]
pub struct Spread {
    pub affected: Vec<ObjectId>,
    /// Whether a workload or a service is left with nothing that works.
    pub is_outage: bool,
}

pub struct Harm<'a> {
    pub dump: &'a Dump,
    alive: FxHashMap<ObjectId, bool>,
}

impl<'a> Harm<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        Self { dump, alive: FxHashMap::default() }
    }

    /// Adds an object with its owners, and the services and routes that it leaves without a pod.
    pub fn spread(&mut self, object: &'a Object, spread: &mut Spread) {
        let dump = self.dump;
        spread.affected.push(object.id);
        spread.affected.extend(dump.owners(object).take_while(|owner| owner.kind.is_workload()).map(|owner| owner.id));
        let workload = dump.workload(object);
        let runs_pods = object.is(kinds::POD) || workload.kind.is_workload();
        if runs_pods && (workload.health.is_bad() || object.health.is_bad()) && !self.is_alive(workload) {
            spread.is_outage = true;
        }
        for service in object.linked_from(Relation::Selects).map(|id| &dump[id]) {
            if !self.is_alive(service) {
                spread.is_outage = true;
                spread.affected.push(service.id);
                spread.affected.extend(service.linked_from(Relation::RoutesTo));
            }
        }
        spread.affected.extend(object.linked_from(Relation::RoutesTo));
    }

    /// Whether a pod works, or a workload or a service has one that does.
    fn is_alive(&mut self, object: &Object) -> bool {
        let dump = self.dump;
        let is_healthy = |pod: &Object| pod.health == Health::Healthy && !pod.former;
        *self.alive.entry(object.id).or_insert_with(|| {
            is_healthy(object)
                || (object.health == Health::Degraded && !object.is(kinds::POD))
                || object.linked(Relation::Selects).any(|pod| is_healthy(&dump[pod]))
                || dump.pods_of(object).into_iter().any(is_healthy)
        })
    }
}
