//! The map of a namespace, or of one object's surroundings. Each workload gets a band of rows in the order of the
//! names, so a box keeps its place whatever its health.

mod canvas;
mod dependencies;
mod drawing;
pub(super) mod routes;

use std::collections::{BTreeMap, BTreeSet};

use drawing::Drawing;
use itertools::Itertools;

use crate::api::view::{Map, Scope};
use crate::kinds;
use crate::link::{Dump, Object, ObjectId, Relation};
use crate::model::words;
use crate::query::Analysis;
use crate::query::filter::{Equations, Filter};

/// The most bands of workloads, and of services without one.
const MOST_BANDS: usize = 80;

/// Enough to get from a storage class, over a volume and its claim, to a pod.
const STEPS_FROM_CENTRE: usize = 3;

/// The links that lead towards pods, followed from their start.
const TOWARDS_PODS: [Relation; 5] =
    [Relation::Selects, Relation::RoutesTo, Relation::Scales, Relation::Installs, Relation::HeldBy];

/// The links that lead away from pods when followed back from their end.
const AWAY_FROM_PODS: [Relation; 2] = [Relation::RoutesTo, Relation::Selects];

/// `centre` is the key of the object to draw around, or empty for a whole namespace.
pub fn map(analysis: &Analysis, scope: &Scope, centre: &str) -> Map {
    let unscoped = Scope { namespace: String::new(), filter: scope.filter.clone() };
    let filter = Filter::parse(&unscoped, Equations::AreLabelSelectors);
    if centre.is_empty() {
        return of_namespace(analysis, &scope.namespace, &filter);
    }
    let Some(item) = analysis.find(centre) else {
        return Map { note: "This dump holds nothing of that name.".into(), not_in_dump: true, ..Map::default() };
    };
    let centre = analysis.object(item);
    let only_on = centre.is(kinds::NODE).then_some(centre.id);
    let mut members = around(&analysis.dump, centre);
    if runs_pods(centre) || centre.is(kinds::SERVICE) {
        members = dependencies::with_neighbours(analysis, members);
    }
    let map = draw(analysis, &members, only_on, &filter.hint);
    Map { title: format!("Around {}", centre.title()), ..map }
}

fn of_namespace(analysis: &Analysis, chosen: &str, filter: &Filter) -> Map {
    let namespace = if chosen.is_empty() { most_telling_namespace(analysis) } else { chosen };
    let is_member = |object: &&Object| &*object.namespace == namespace && filter.matches(analysis, object);
    let members: Vec<&Object> = analysis.dump.objects.iter().filter(is_member).collect();
    let title = format!("Namespace {}", if namespace.is_empty() { "(unknown)" } else { namespace });
    Map { title, ..draw(analysis, &members, None, &filter.hint) }
}

/// That of the first finding, or else of the first pod or service.
fn most_telling_namespace(analysis: &Analysis) -> &str {
    let dump = &analysis.dump;
    let troubled = analysis.findings.iter().flat_map(|finding| &finding.affected).map(|id| &dump[*id]);
    let objects = troubled.chain(dump.all(kinds::POD)).chain(dump.all(kinds::SERVICE));
    objects.map(|object| &*object.namespace).find(|name| !name.is_empty()).unwrap_or("")
}

fn runs_pods(object: &Object) -> bool {
    object.is(kinds::POD) || object.kind.is_workload()
}

/// An object, and what lies between it and the pods and workloads that it has to do with.
fn around<'a>(dump: &'a Dump, centre: &'a Object) -> Vec<&'a Object> {
    let mut found = BTreeSet::from([centre.id]);
    let mut latest = vec![centre.id];
    for _ in 0..STEPS_FROM_CENTRE {
        let mut next = Vec::new();
        for object in latest.iter().map(|id| &dump[*id]).filter(|object| !runs_pods(object)) {
            let forward = object.links.iter().filter(|link| TOWARDS_PODS.contains(&link.relation));
            let back = object.backlinks.iter().filter(|link| !AWAY_FROM_PODS.contains(&link.relation));
            for link in forward.chain(back) {
                if found.insert(link.other) {
                    next.push(link.other);
                }
            }
        }
        latest = next;
    }
    found.into_iter().map(|id| &dump[id]).collect()
}

/// With `only_on`, only the pods of that node are drawn.
fn draw(analysis: &Analysis, members: &[&Object], only_on: Option<ObjectId>, hint: &str) -> Map {
    let dump = &analysis.dump;
    let mut workloads = BTreeMap::new();
    for member in members.iter().filter(|member| runs_pods(member) && analysis.is_present(member)) {
        let workload = dump.workload(member);
        workloads.insert((&*workload.name, workload.id), workload);
    }

    let mut drawing = Drawing::new(analysis);
    for workload in workloads.values().take(MOST_BANDS) {
        let mut pods = if workload.is(kinds::POD) { vec![*workload] } else { dump.pods_of(workload) };
        pods.retain(|pod| analysis.is_present(pod) && (only_on.is_none() || pod.node() == only_on));
        drawing.workload_band(workload, &pods);
    }
    let is_left = |member: &&Object| member.is(kinds::SERVICE) && !member.former && !drawing.has(member);
    let services: Vec<&Object> = members.iter().copied().filter(is_left).collect();
    for service in services.iter().take(MOST_BANDS) {
        drawing.service_band(service);
    }

    dependencies::draw(analysis, &mut drawing);

    let (map, crowded_out) = drawing.finish();
    let notes = [hint.to_owned(), left_out(workloads.len(), services.len(), crowded_out)];
    Map { note: notes.iter().filter(|note| !note.is_empty()).join(" "), ..map }
}

fn left_out(workloads: usize, services: usize, crowded_out: usize) -> String {
    let mut sentences = Vec::new();
    if workloads > MOST_BANDS {
        sentences.push(format!("The first {MOST_BANDS} of {} are drawn.", words::count(workloads, "workload")));
    }
    if services > MOST_BANDS {
        sentences.push(format!("There is no room for {}.", words::count(services - MOST_BANDS, "more service")));
    }
    if crowded_out > 0 {
        sentences.push(format!("There is no room for {}.", words::count(crowded_out, "linked object")));
    }
    if !sentences.is_empty() {
        sentences.push("Filter to see the others.".into());
    }
    sentences.join(" ")
}
