//! Draws the bands of a map: a workload or a service, with what it is linked to.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::canvas::{Canvas, Column};
use super::routes::unreached_services;
use crate::api::view::{MapBox, MapEdge};
use crate::diagnose::Finding;
use crate::kinds;
use crate::link::{Object, ObjectId, Relation};
use crate::model::health::Health;
use crate::model::words;
use crate::query::{Analysis, Item};

pub struct Drawing<'a> {
    pub analysis: &'a Analysis,
    pub canvas: Canvas,
    pub centre: Option<ObjectId>,
    /// That of the bands being drawn. A box of another namespace says so.
    pub namespace: &'a str,
    toggled: &'a [String],
    /// For each route at fault, the services that it fails to reach.
    unreached: FxHashMap<ObjectId, FxHashSet<ObjectId>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeState {
    Working,
    Broken,
}

pub fn edge(from: usize, phrase: &str, to: usize) -> MapEdge {
    MapEdge { from, to, phrase: phrase.into(), ..MapEdge::default() }
}

/// Boxes.
impl<'a> Drawing<'a> {
    pub fn new(analysis: &'a Analysis, centre: Option<ObjectId>, toggled: &'a [String]) -> Self {
        Self { analysis, canvas: Canvas::default(), centre, namespace: "", toggled, unreached: FxHashMap::default() }
    }

    pub fn has(&self, object: &Object) -> bool {
        self.canvas.position_of(object).is_some()
    }

    pub fn is_toggled(&self, id: &str) -> bool {
        self.toggled.iter().any(|toggled| toggled == id)
    }

    pub fn box_of(&self, object: &Object) -> MapBox {
        let is_foreign = !object.namespace.is_empty() && &*object.namespace != self.namespace;
        let kind = &object.kind.name;
        MapBox {
            key: self.analysis.key(Item::Object(object.id)),
            kind: if is_foreign { format!("{kind} in {}", object.namespace) } else { kind.to_string() },
            name: object.display_name().into(),
            health: self.analysis.health(object),
            inferred: object.is_inferred(),
            fault: self.fault(object).map_or("", Finding::rule_name).into(),
            ..MapBox::default()
        }
    }

    /// The position of an object's box, which is added unless it is there. `None` where its column is full.
    pub fn place(&mut self, object: &Object) -> Option<usize> {
        let column = match object.kind.id() {
            kinds::INGRESS | kinds::ROUTE | kinds::HTTP_ROUTE => Column::Routes,
            kinds::SERVICE => Column::Services,
            kinds::POD => Column::Pods,
            _ if object.kind.is_workload() => Column::Workloads,
            _ => Column::Needs,
        };
        self.place_in(object, column)
    }

    fn place_in(&mut self, object: &Object, column: Column) -> Option<usize> {
        self.canvas.position_of(object).or_else(|| self.canvas.add(self.box_of(object), &[object], column))
    }

    /// Its finding, where it is the object to fix and not one that only suffers.
    pub fn fault(&self, object: &Object) -> Option<&'a Finding> {
        let finding = self.analysis.finding_of(Item::Object(object.id));
        finding.filter(|finding| finding.subject == object.id && finding.health().is_bad())
    }
}

/// Bands.
impl Drawing<'_> {
    /// A pod without a workload is its own. Replicas with the same health and status share one box.
    pub fn workload_band(&mut self, workload: &Object, pods: &[&Object]) {
        self.canvas.start_band();
        let Some(from) = self.place(workload) else { return };
        for pod in pods {
            self.draw_services_of(pod, from);
        }
        if workload.is(kinds::POD) || pods.is_empty() {
            self.draw_nodes(&[workload], from, None);
            self.draw_uses(&[workload], from);
            return;
        }
        let mut alike = BTreeMap::<(Health, String), Vec<&Object>>::new();
        for pod in pods {
            alike.entry((self.analysis.health(pod), status(pod))).or_default().push(pod);
        }
        for ((_, status), replicas) in alike.into_iter().rev() {
            self.draw_replicas(workload, from, status, &replicas);
        }
    }

    fn draw_replicas(&mut self, workload: &Object, from: usize, status: String, replicas: &[&Object]) {
        let Some(first) = replicas.first().map(|pod| self.box_of(pod)) else { return };
        let owns = |to| MapEdge { inferred: workload.is_inferred(), ..edge(from, "owns", to) };
        let id = format!("{} {status} {}", self.analysis.dump.reference(workload), first.health.name());
        let is_unfolded = self.is_toggled(&id);
        let fold = (replicas.len() > 1).then_some((id, is_unfolded));
        let group = MapBox { kind: words::count(replicas.len(), "pod"), name: status, fold: fold.clone(), ..first };
        self.canvas.level_from(Column::Pods);
        let Some(to) = self.canvas.add(group, replicas, Column::Pods) else { return };
        self.canvas.join(owns(to));
        if !is_unfolded || fold.is_none() {
            self.draw_nodes(replicas, to, fold);
            return self.draw_uses(replicas, to);
        }
        self.draw_uses(replicas, to);
        for pod in replicas {
            self.canvas.level_from(Column::Pods);
            if let Some(to) = self.place(pod) {
                self.canvas.join(owns(to));
                self.draw_nodes(&[pod], to, None);
            }
        }
    }

    /// A service none of whose pods are drawn. A box in their place says why.
    pub fn service_band(&mut self, service: &Object) {
        self.canvas.start_band();
        let Some(from) = self.draw_service(service) else { return };
        let Some(pods) = self.analysis.dump.selected(service) else { return };
        let broken = self.fault(service).is_some();
        let needs_no_explanation = service.at("spec.selector").is_empty() || (pods.is_empty() && !broken);
        if needs_no_explanation {
            return;
        }
        let why = MapBox {
            kind: words::count(pods.len(), "pod"),
            name: if pods.is_empty() { "no pod matches" } else { "not drawn" }.into(),
            inferred: true,
            fault: String::new(),
            ..self.box_of(service)
        };
        if let Some(to) = self.canvas.add(why, &[], Column::Workloads) {
            self.canvas.join(MapEdge { broken, ..edge(from, "selects", to) });
        }
    }

    /// Where what a drawn client needs is not drawn, that gets a band of its own.
    pub fn dependency(&mut self, client: &Object, phrase: &str, needed: &Object, state: EdgeState) {
        let Some(from) = self.canvas.position_of(client) else { return };
        if !self.has(needed) {
            self.canvas.start_band();
        }
        let Some(to) = self.place(needed) else { return };
        self.canvas.join(MapEdge { broken: state == EdgeState::Broken, is_dependency: true, ..edge(from, phrase, to) });
    }

    fn draw_services_of(&mut self, pod: &Object, to: usize) {
        for service in pod.linked_from(Relation::Selects).map(|id| &self.analysis.dump[id]) {
            if let Some(from) = self.draw_service(service) {
                self.canvas.join(MapEdge { broken: self.fault(service).is_some(), ..edge(from, "selects", to) });
            }
        }
    }

    /// Draws a service with the routes to it, unless it is there.
    fn draw_service(&mut self, service: &Object) -> Option<usize> {
        if let Some(known) = self.canvas.position_of(service) {
            return Some(known);
        }
        let to = self.place(service)?;
        let routes = service.linked_from(Relation::RoutesTo).map(|id| &self.analysis.dump[id]);
        for route in routes.filter(|route| !route.former) {
            let Some(from) = self.place_in(route, Column::Routes) else { continue };
            let broken = self.fails_to_reach(route, service);
            self.canvas.join(MapEdge { broken, inferred: service.is_inferred(), ..edge(from, "routes to", to) });
        }
        Some(to)
    }

    fn fails_to_reach(&mut self, route: &Object, service: &Object) -> bool {
        if self.fault(route).is_none() {
            return false;
        }
        let unreached =
            self.unreached.entry(route.id).or_insert_with(|| unreached_services(&self.analysis.dump, route));
        unreached.contains(&service.id)
    }
}

/// `Running` alone would not tell why a box is red.
fn status(pod: &Object) -> String {
    match &pod.summary {
        _ if pod.status.is_empty() => "not in this dump".into(),
        Some(summary) if pod.status == "Running" && summary.ready < summary.total => "Running, not ready".into(),
        _ => pod.status.clone(),
    }
}
