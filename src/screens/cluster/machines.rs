//! Machine config pools, machine sets and machines.

use super::{Page, message, number, table};
use crate::api::view::{Cell, ClusterPart};
use crate::cluster::pools::Pool;
use crate::kinds::{self, Kind, health};
use crate::link::Object;
use crate::model::health::Health;

/// OpenShift's Machine API, and the Cluster API.
const APIS: [&str; 2] = ["machine.openshift.io/v1", "cluster.x-k8s.io/v1beta1"];
const FIRST_MACHINES: usize = 12;

impl Page<'_> {
    pub(super) fn pools(&self) -> Option<ClusterPart> {
        let row = |pool: &Pool| {
            let object = pool.object;
            let failing = health::failing_conditions(&object.kind, object.root());
            let state = match pool.is_paused() {
                _ if !failing.is_empty() => Cell::of("degraded").with(Health::Degraded),
                Some(true) => Cell::of("paused").with(Health::Done),
                _ if object.root().condition("Updating").get("status").is_true() => {
                    Cell::of("updating").with(Health::Unknown)
                }
                _ => Cell::of(object.status.to_lowercase()).with(object.health),
            };
            let why = failing.iter().find_map(|condition| condition.get("message").non_empty());
            let counts = [pool.machines(), pool.ready(), pool.updated(), pool.degraded()].map(number);
            [self.name(object), state].into_iter().chain(counts).chain([message(why.unwrap_or(""))]).collect()
        };
        let columns = ["Name", "State", "Machines", "Ready", "Updated", "Degraded", "Message"];
        table("Machine config pools", &columns, self.cluster.pools().iter().map(row))
    }

    fn of_machine_apis(&self, kind: &str) -> Vec<&Object> {
        APIS.iter().flat_map(|version| self.cluster.objects(Kind::new(version, kind).id())).collect()
    }

    pub(super) fn machine_sets(&self) -> Option<ClusterPart> {
        let row = |set: &Object| {
            let wanted = set.at("spec.replicas").integer();
            let count = |path: &str| set.known(path).map(|count| count.integer().unwrap_or(0));
            let ready = count("status.readyReplicas");
            let is_short = ready.zip(wanted).is_some_and(|(ready, wanted)| ready < wanted);
            let ready = Cell { health: is_short.then_some(Health::Degraded), ..number(ready) };
            vec![self.name(set), number(wanted), number(count("status.replicas")), ready, message(error(set))]
        };
        let sets = [self.of_machine_apis("ControlPlaneMachineSet"), self.of_machine_apis("MachineSet")].concat();
        table("Machine sets", &["Name", "Wanted", "Current", "Ready", "Message"], sets.into_iter().map(row))
    }

    pub(super) fn machines(&self) -> Option<ClusterPart> {
        let mut machines = self.of_machine_apis("Machine");
        machines.sort_by_key(|machine| machine.at("status.phase").text() == "Running");
        let row = |machine: &Object| {
            let name = machine.at("status.nodeRef.name").text();
            let node = self.analysis.dump.find_named(kinds::NODE, "", name);
            let label = |key: &str| Cell::of(machine.at("metadata.labels").get(key).text());
            vec![
                self.name(machine),
                Cell::of(machine.at("status.phase").text()).with(machine.health),
                node.map_or(Cell::of(name), |node| self.analysis.link(node)),
                label("machine.openshift.io/instance-type"),
                label("machine.openshift.io/zone"),
                message(error(machine)),
            ]
        };
        let columns = ["Name", "Phase", "Node", "Type", "Zone", "Message"];
        Some(self.fitted(table("Machines", &columns, machines.into_iter().map(row))?, FIRST_MACHINES))
    }
}

fn error(object: &Object) -> &str {
    object.at("status.errorMessage").or(object.at("status.failureMessage")).text()
}
