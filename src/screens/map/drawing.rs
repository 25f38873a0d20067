//! Draws the bands of a map: a workload or a service, with what it is linked to.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::canvas::{Canvas, Column};
use super::routes::unreached_services;
use crate::api::view::{Map, MapEdge};
use crate::kinds;
use crate::link::{Object, ObjectId, Relation};
use crate::model::health::Health;
use crate::model::words;
use crate::query::{Analysis, Item};

pub struct Drawing<'a> {
    analysis: &'a Analysis,
    canvas: Canvas,
    /// For each route at fault, the services that it fails to reach.
    unreached: FxHashMap<ObjectId, FxHashSet<ObjectId>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeState {
    Working,
    Broken,
}

fn edge(from: usize, phrase: &str, to: usize) -> MapEdge {
    MapEdge { from, to, phrase: phrase.into(), broken: false, inferred: false, is_dependency: false }
}

impl<'a> Drawing<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, canvas: Canvas::default(), unreached: FxHashMap::default() }
    }

    pub fn has(&self, object: &Object) -> bool {
        self.canvas.position_of(object).is_some()
    }

    /// The map, and the number of objects for which there was no room.
    pub fn finish(self) -> (Map, usize) {
        self.canvas.finish()
    }

    /// A pod without a workload is its own. Replicas with the same health and status share one box.
    pub fn workload_band(&mut self, workload: &Object, pods: &[&Object]) {
        self.canvas.start_band();
        let workload_box =
            if workload.is(kinds::POD) { None } else { self.canvas.place(self.analysis, workload, Column::Workloads) };
        let mut alike = BTreeMap::<(Health, &str), Vec<&Object>>::new();
        for pod in pods {
            alike.entry((self.analysis.health(pod), &pod.status)).or_default().push(pod);
        }
        for ((_, status), replicas) in alike.into_iter().rev() {
            let Some(pods_box) = self.canvas.place(self.analysis, replicas[0], Column::Pods) else {
                self.canvas.leave_out(&replicas);
                continue;
            };
            if let Some(workload_box) = workload_box {
                let status = if status.is_empty() { "not in this dump" } else { status };
                self.canvas.label(pods_box, words::count(replicas.len(), "pod"), status);
                self.canvas.join(MapEdge { inferred: workload.is_inferred(), ..edge(workload_box, "owns", pods_box) });
            }
            for pod in replicas {
                self.draw_services_of(pod, workload_box.unwrap_or(pods_box));
                self.draw_needs(pod, pods_box);
            }
        }
        if let Some(workload_box) = workload_box.filter(|_| pods.is_empty()) {
            self.draw_needs(workload, workload_box);
        }
    }

    /// A service none of whose pods are drawn. A box in their place says why.
    pub fn service_band(&mut self, service: &Object) {
        self.canvas.start_band();
        let Some(from) = self.draw_service(service) else { return };
        let Some(pods) = self.analysis.dump.selected(service) else { return };
        let broken = self.is_at_fault(service);
        let needs_no_explanation = service.at("spec.selector").is_empty() || (pods.is_empty() && !broken);
        if needs_no_explanation {
            return;
        }
        let to = self.canvas.place_beside(from, Column::Workloads);
        let why = if pods.is_empty() { "no pod matches" } else { "not drawn" };
        self.canvas.label(to, words::count(pods.len(), "pod"), why);
        self.canvas.join(MapEdge { broken, ..edge(from, "selects", to) });
    }

    /// Where what a drawn client needs is not drawn, that gets a band of its own.
    pub fn dependency(&mut self, client: &Object, phrase: &str, needed: &Object, state: EdgeState) {
        let Some(from) = self.canvas.position_of(client) else { return };
        if !self.has(needed) {
            self.canvas.start_band();
        }
        let column = match needed.kind.id() {
            kinds::SERVICE => Column::Services,
            kinds::NODE => Column::Nodes,
            _ if needed.kind.is_workload() => Column::Workloads,
            _ => Column::Configuration,
        };
        let Some(to) = self.canvas.place(self.analysis, needed, column) else { return };
        self.canvas.join(MapEdge { broken: state == EdgeState::Broken, is_dependency: true, ..edge(from, phrase, to) });
    }

    fn draw_services_of(&mut self, pod: &Object, to: usize) {
        for service in pod.linked_from(Relation::Selects).map(|id| &self.analysis.dump[id]) {
            if let Some(from) = self.draw_service(service) {
                self.canvas.join(MapEdge { broken: self.is_at_fault(service), ..edge(from, "selects", to) });
            }
        }
    }

    /// Draws a service with the routes to it, unless it is there.
    fn draw_service(&mut self, service: &Object) -> Option<usize> {
        if let Some(known) = self.canvas.position_of(service) {
            return Some(known);
        }
        let to = self.canvas.place(self.analysis, service, Column::Services)?;
        let routes = service.linked_from(Relation::RoutesTo).map(|id| &self.analysis.dump[id]);
        for route in routes.filter(|route| !route.former) {
            let Some(from) = self.canvas.place(self.analysis, route, Column::Routes) else { continue };
            let broken = self.fails_to_reach(route, service);
            self.canvas.join(MapEdge { broken, inferred: service.is_inferred(), ..edge(from, "routes to", to) });
        }
        Some(to)
    }

    fn fails_to_reach(&mut self, route: &Object, service: &Object) -> bool {
        if !self.is_at_fault(route) {
            return false;
        }
        let unreached =
            self.unreached.entry(route.id).or_insert_with(|| unreached_services(&self.analysis.dump, route));
        unreached.contains(&service.id)
    }

    /// Draws the node, configuration and claims of a pod or a workload.
    fn draw_needs(&mut self, user: &Object, from: usize) {
        for link in &user.links {
            let column = match link.relation {
                Relation::Uses => Column::Configuration,
                Relation::RunsOn => Column::Nodes,
                _ => continue,
            };
            let needed = &self.analysis.dump[link.other];
            let is_at_fault = self.is_at_fault(needed);
            if is_given_to_every_pod(needed) && !is_at_fault {
                continue;
            }
            let Some(to) = self.canvas.place(self.analysis, needed, column) else { continue };
            // A node that is merely cordoned or under pressure still runs its pods.
            let is_unusable = column != Column::Nodes && self.analysis.health(needed).is_bad();
            let (phrase, _) = link.relation.phrases();
            self.canvas.join(MapEdge {
                broken: is_at_fault || is_unusable,
                inferred: link.inferred || needed.is_inferred(),
                ..edge(from, &phrase.to_lowercase(), to)
            });
        }
    }

    /// Whether it is the object to fix, and not one that only suffers.
    fn is_at_fault(&self, object: &Object) -> bool {
        let finding = self.analysis.finding_of(Item::Object(object.id));
        finding.is_some_and(|finding| finding.subject == object.id && finding.health().is_bad())
    }
}

/// A service account, the cluster's certificate bundles and OpenShift's pull secret would only add lines.
fn is_given_to_every_pod(object: &Object) -> bool {
    object.is(kinds::SERVICE_ACCOUNT) || object.name.ends_with("-ca.crt") || object.name.contains("-dockercfg-")
}
