//! The links of a map that no field states: who calls which service, and who fails because of whom.

use rustc_hash::FxHashSet;

use super::drawing::{Drawing, EdgeState};
use crate::diagnose::{Dependency, Witness};
use crate::kinds;
use crate::link::{Object, ObjectId, Relation};
use crate::query::Analysis;

/// The objects with their clients, and with the workloads that they call.
pub fn with_neighbours<'a>(analysis: &'a Analysis, objects: Vec<&'a Object>) -> Vec<&'a Object> {
    let dump = &analysis.dump;
    let own: FxHashSet<ObjectId> = objects.iter().map(|object| dump.workload(object).id).collect();
    let mut all = objects;
    for Dependency { client, service, .. } in analysis.dependencies().iter().copied() {
        let mut servers = dump[service].linked(Relation::Selects).map(|pod| dump.workload(&dump[pod]));
        if own.contains(&client) {
            all.extend(servers.next());
        } else if own.contains(&service) || servers.next().is_some_and(|server| own.contains(&server.id)) {
            all.push(&dump[client]);
        }
    }
    all
}

/// Starts from the workloads that are drawn.
pub fn draw(drawing: &mut Drawing) {
    let analysis = drawing.analysis;
    let dump = &analysis.dump;
    let mut explained = FxHashSet::default();
    for dependency in analysis.dependencies() {
        let (phrase, state) = match dependency.witness {
            Witness::Log => ("fails to use", EdgeState::Broken),
            Witness::Configuration => ("is set up to call", EdgeState::Working),
        };
        drawing.dependency(&dump[dependency.client], phrase, &dump[dependency.service], state);
        if state == EdgeState::Broken {
            explained.insert(dependency.client);
        }
    }
    // Webhooks, aggregated APIs, storage drivers and the network plugin serve pods that name none of them.
    for finding in analysis.findings.iter().filter(|finding| finding.is_fault()) {
        let root = &dump[finding.subject];
        for victim in finding.consequences.iter().filter(|consequence| consequence.has_spread) {
            let victim = &dump[victim.subject];
            if !victim.is(kinds::SERVICE) && victim.id != root.id && explained.insert(victim.id) {
                drawing.dependency(victim, "fails because of", root, EdgeState::Broken);
            }
        }
    }
}
