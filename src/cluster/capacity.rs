//! What the nodes of each role offer, against what their pods request and may use.

use std::collections::BTreeMap;

use super::{Cluster, identity};
use crate::kinds::{self, pod};
use crate::link::{Object, Relation};
use crate::model::form::Form;
use crate::model::health::Health;
use crate::model::quantity;

pub const RESOURCES: [&str; 2] = ["cpu", "memory"];

#[derive(Clone, Copy, Default)]
pub struct Amounts {
    pub allocatable: f64,
    pub requests: f64,
    pub limits: f64,
}

/// The nodes that have the same roles.
#[derive(Default)]
pub struct NodeGroup {
    pub nodes: usize,
    pub not_ready: usize,
    /// Those whose requests the dump tells.
    pub pods: usize,
    /// For each of [`RESOURCES`].
    pub amounts: [Amounts; 2],
}

impl Cluster<'_> {
    /// By [`identity::roles`].
    pub fn capacity(&self) -> BTreeMap<String, NodeGroup> {
        let mut groups = BTreeMap::<String, NodeGroup>::new();
        for node in self.objects(kinds::NODE) {
            let linked = node.linked_from(Relation::RunsOn).map(|id| &self.dump[id]);
            let pods: Vec<&Object> = linked.filter(|pod| holds_resources(pod)).collect();
            let group = groups.entry(identity::roles(node)).or_default();
            group.nodes += 1;
            group.not_ready += usize::from(node.health == Health::Broken);
            group.pods += pods.len();
            for (resource, amounts) in RESOURCES.into_iter().zip(&mut group.amounts) {
                amounts.allocatable +=
                    quantity::parse(node.at("status.allocatable").get(resource).text()).unwrap_or(0.0);
                for pod in &pods {
                    amounts.requests += pod::request(pod.root(), resource);
                    amounts.limits += pod::limit(pod.root(), resource);
                }
            }
        }
        groups
    }
}

fn holds_resources(pod: &Object) -> bool {
    let has_ended = matches!(pod.at("status.phase").text(), "Succeeded" | "Failed");
    pod.is(kinds::POD) && pod.form > Form::Row && !pod.former && !has_ended
}
