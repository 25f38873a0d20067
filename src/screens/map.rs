//! The map of a namespace, or of one object's surroundings. Each workload gets a band of rows in the order of the
//! names, so a box keeps its place whatever its health.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::api::view::{Map, MapBox, MapEdge, Scope};
use crate::kinds;
use crate::link::{Dump, Object, ObjectId, Relation};
use crate::model::health::Health;
use crate::model::words;
use crate::query::filter::Filter;
use crate::query::{Analysis, Item};

const MOST_BANDS: usize = 80;
const ROUTES: usize = 0;
const SERVICES: usize = 1;
const WORKLOADS: usize = 2;
const PODS: usize = 3;
const CONFIGURATION: usize = 4;
const NODES: usize = 5;

struct Drawing<'a> {
    analysis: &'a Analysis,
    map: Map,
    placed: FxHashMap<ObjectId, usize>,
    /// The first free row of each column.
    free: [usize; 6],
}

impl<'a> Drawing<'a> {
    fn add(&mut self, object: &Object, column: usize) -> usize {
        if let Some(known) = self.placed.get(&object.id) {
            return *known;
        }
        let (key, health) = (self.analysis.key(Item::Object(object.id)), self.analysis.health(object));
        let (kind, name) = (object.kind.name.to_string(), object.display_name().into());
        self.map.boxes.push(MapBox {
            key,
            kind,
            name,
            health,
            inferred: object.is_inferred(),
            column,
            row: self.free[column],
        });
        self.free[column] += 1;
        self.placed.insert(object.id, self.map.boxes.len() - 1);
        self.map.boxes.len() - 1
    }

    fn edge(&mut self, from: usize, to: usize, phrase: &str, broken: bool, inferred: bool) {
        if !self.map.edges.iter().rev().take(200).any(|edge| (edge.from, edge.to) == (from, to)) {
            self.map.edges.push(MapEdge { from, to, phrase: phrase.into(), broken, inferred });
        }
    }

    fn is_at_fault(&self, object: &Object) -> bool {
        self.analysis
            .finding_of(Item::Object(object.id))
            .is_some_and(|finding| finding.subject == object.id && finding.health().is_bad())
    }

    fn next_band(&mut self) {
        let row = self.free[..NODES].iter().copied().max().unwrap_or(0);
        self.free[..NODES].fill(row);
    }

    fn service(&mut self, service: &Object) -> usize {
        let (dump, index) = (&self.analysis.dump, self.add(service, SERVICES));
        for route in service.linked_from(Relation::RoutesTo).map(|id| &dump[id]).take(10) {
            let from = self.add(route, ROUTES);
            self.edge(from, index, "routes to", self.is_at_fault(route), service.is_inferred());
        }
        index
    }

    /// Replicas with the same health fold into one box.
    fn band(&mut self, workload: &'a Object, pods: &[&'a Object]) {
        let dump = &self.analysis.dump;
        self.next_band();
        let owner = (!workload.is(kinds::POD)).then(|| self.add(workload, WORKLOADS));
        let mut folds = BTreeMap::<(Health, &str), Vec<&Object>>::new();
        pods.iter().for_each(|pod| folds.entry((self.analysis.health(pod), &pod.status)).or_default().push(pod));
        for ((_, status), pods) in folds.into_iter().rev() {
            let index = self.add(pods[0], PODS);
            if let Some(owner) = owner {
                let fold = &mut self.map.boxes[index];
                (fold.kind, fold.name) = (
                    words::count(pods.len(), "pod"),
                    if status.is_empty() { "not in this dump" } else { status }.into(),
                );
                self.edge(owner, index, "owns", false, workload.is_inferred());
            }
            for pod in pods.iter().take(200) {
                for service in pod.linked_from(Relation::Selects).map(|id| &dump[id]).take(10) {
                    let from = self.service(service);
                    self.edge(from, owner.unwrap_or(index), "selects", self.is_at_fault(service), false);
                }
                self.needs(pod, index);
            }
        }
        if let Some(owner) = owner.filter(|_| pods.is_empty()) {
            self.needs(workload, owner);
        }
    }

    fn needs(&mut self, user: &Object, from: usize) {
        let dump = &self.analysis.dump;
        for link in user.links.iter().filter(|link| matches!(link.relation, Relation::Uses | Relation::RunsOn)) {
            let other = &dump[link.other];
            // Every pod has these, so they would only add lines.
            let is_usual = other.is(kinds::SERVICE_ACCOUNT)
                || other.name.ends_with("-ca.crt")
                || other.name.contains("-dockercfg-");
            if self.is_at_fault(other) || !is_usual {
                let to = self.add(other, if other.is(kinds::NODE) { NODES } else { CONFIGURATION });
                let broken =
                    self.is_at_fault(other) || (self.analysis.health(other).is_bad() && !other.is(kinds::NODE));
                self.edge(
                    from,
                    to,
                    &link.relation.phrases().0.to_lowercase(),
                    broken,
                    link.inferred || other.is_inferred(),
                );
            }
        }
    }
}

/// The pods and workloads that an object has to do with.
fn around<'a>(dump: &'a Dump, object: &'a Object) -> Vec<&'a Object> {
    let mut found = vec![object];
    for _ in 0..3 {
        let onward =
            found.iter().filter(|object| !object.is(kinds::POD) && !object.kind.is_workload()).flat_map(|object| {
                let forward = object.links.iter().filter(|link| {
                    matches!(
                        link.relation,
                        Relation::Selects
                            | Relation::RoutesTo
                            | Relation::Scales
                            | Relation::Installs
                            | Relation::HeldBy
                    )
                });
                forward
                    .chain(
                        object
                            .backlinks
                            .iter()
                            .filter(|link| !matches!(link.relation, Relation::RoutesTo | Relation::Selects)),
                    )
                    .map(|link| &dump[link.other])
            });
        found.extend(onward.take(2000).collect::<Vec<_>>());
        found.sort_by_cached_key(|object| object.id);
        found.dedup_by_key(|object| object.id);
    }
    found
}

pub fn map(analysis: &Analysis, scope: &Scope, centre: &str) -> Map {
    let dump = &analysis.dump;
    let centre = analysis.find(centre).map(|item| analysis.object(item));
    let troubled = analysis.findings.iter().flat_map(|finding| &finding.affected).map(|id| &dump[*id]);
    let first = troubled
        .chain(dump.all(kinds::POD))
        .chain(dump.all(kinds::SERVICE))
        .map(|object| &*object.namespace)
        .find(|name| !name.is_empty())
        .unwrap_or("");
    let namespace = if scope.namespace.is_empty() { first } else { &scope.namespace };
    let filter = Filter::parse(&Scope { namespace: String::new(), ..scope.clone() }, true);
    let members: Vec<&Object> = match centre {
        Some(centre) => around(dump, centre),
        None => dump
            .objects
            .iter()
            .filter(|object| &*object.namespace == namespace && filter.matches(analysis, object))
            .collect(),
    };
    let is_present = |object: &Object| !object.former && !dump.is_absent(object);
    let runners =
        members.iter().filter(|object| (object.is(kinds::POD) || object.kind.is_workload()) && is_present(object));
    let bands: BTreeMap<(&str, ObjectId), &Object> = runners
        .map(|object| dump.workload(object))
        .map(|workload| ((&*workload.name, workload.id), workload))
        .collect();
    let title = centre.map_or_else(
        || format!("Namespace {}", if namespace.is_empty() { "(unknown)" } else { namespace }),
        |centre| format!("Around {}", centre.title()),
    );
    let mut drawing = Drawing {
        analysis,
        map: Map { title, note: filter.hint, ..Map::default() },
        placed: FxHashMap::default(),
        free: [0; 6],
    };
    for workload in bands.values().take(MOST_BANDS) {
        let mut pods = if workload.is(kinds::POD) { vec![*workload] } else { dump.pods_of(workload) };
        pods.retain(|pod| {
            is_present(pod) && centre.is_none_or(|centre| !centre.is(kinds::NODE) || pod.node() == Some(centre.id))
        });
        drawing.band(workload, &pods);
    }
    let unplaced: Vec<&&Object> = members
        .iter()
        .filter(|object| object.is(kinds::SERVICE) && !drawing.placed.contains_key(&object.id))
        .take(MOST_BANDS)
        .collect();
    for service in unplaced {
        drawing.next_band();
        let from = drawing.service(service);
        if drawing.is_at_fault(service) {
            let end = MapBox {
                kind: "0 pods".into(),
                name: "no pod matches".into(),
                column: WORKLOADS,
                inferred: true,
                ..drawing.map.boxes[from].clone()
            };
            drawing.map.boxes.push(end);
            drawing.edge(from, drawing.map.boxes.len() - 1, "selects", true, false);
        }
    }
    if bands.len() > MOST_BANDS {
        drawing.map.note =
            format!("The first {MOST_BANDS} of {} workloads are drawn. Filter to see the others.", bands.len());
    }
    drawing.map
}
