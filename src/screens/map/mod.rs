//! The map of one namespace, of all, or of one object's surroundings. Each workload gets a band of rows.

mod canvas;
mod dependencies;
mod drawing;
mod layout;
mod needs;
pub(super) mod routes;
mod sections;

use std::collections::BTreeSet;

use drawing::Drawing;
use itertools::Itertools;
use sections::Section;

use crate::api::view::{Map, MapQuery};
use crate::kinds;
use crate::link::{Dump, Object, Relation};
use crate::model::words;
use crate::query::filter::{Equations, Filter};
use crate::query::{Analysis, Item};

/// Enough to get from a storage class, over a volume and its claim, to a pod.
const STEPS_FROM_CENTRE: usize = 3;

/// The links that lead towards pods, followed from their start.
const TOWARDS_PODS: [Relation; 5] =
    [Relation::Selects, Relation::RoutesTo, Relation::Scales, Relation::Installs, Relation::HeldBy];

/// The links that lead away from pods when followed back from their end.
const AWAY_FROM_PODS: [Relation; 2] = [Relation::RoutesTo, Relation::Selects];

pub fn map(analysis: &Analysis, query: &MapQuery) -> Map {
    let [centre, selected] = [&query.centre, &query.selection].map(|key| Some(analysis.object(analysis.find(key)?)));
    if centre.is_none() && !query.centre.is_empty() {
        return Map { note: "This dump holds nothing of that name.".into(), not_in_dump: true, ..Map::default() };
    }
    let filter = Filter::parse(&query.scope, Equations::AreLabelSelectors);
    let mut notes = vec![filter.hint.clone()];
    let sections = match centre {
        Some(centre) => surroundings(analysis, centre, &filter, &mut notes),
        None => {
            let members = analysis.dump.objects.iter().filter(|object| band_of(analysis, object).is_some());
            Section::split(analysis, bands(analysis, members.filter(|member| filter.matches(analysis, member))))
        }
    };
    let mut drawing = Drawing::new(analysis, centre.map(|centre| centre.id), &query.toggled);
    notes.extend(sections::draw(&mut drawing, &sections, selected.and_then(|own| band_of(analysis, own))));
    if let Some(unused) = centre.filter(|centre| sections.is_empty() && !runs_pods(centre)) {
        drawing.namespace = &unused.namespace;
        drawing.place(unused);
    }
    let chosen = selected.map_or(Vec::new(), |selected| boxes_for(&drawing, selected));
    notes.extend(selected.filter(|_| chosen.is_empty()).map(|own| format!("{} is not on this map.", own.title())));
    let next_centre = selected.filter(|selected| centre.is_none_or(|centre| centre.id != selected.id));
    Map {
        title: title(query, centre, &sections),
        chosen,
        next_centre: next_centre.map(|next| analysis.key(Item::Object(next.id))),
        namespace: centre.map_or("", |centre| &centre.namespace).into(),
        note: notes.iter().filter(|note| !note.is_empty()).join(" "),
        ..drawing.canvas.finish()
    }
}

fn title(query: &MapQuery, centre: Option<&Object>, sections: &[Section]) -> String {
    match (centre, sections) {
        (Some(centre), _) => format!("Around {}", centre.title()),
        (None, [only]) => format!("Namespace {}", only.name()),
        (None, _) if query.scope.namespace.is_empty() => "All namespaces".into(),
        (None, _) => format!("Namespace {}", query.scope.namespace),
    }
}

/// The workload or service in whose band an object is drawn.
fn band_of<'a>(analysis: &'a Analysis, object: &'a Object) -> Option<&'a Object> {
    if object.is(kinds::SERVICE) {
        return (!object.former).then_some(object);
    }
    (runs_pods(object) && analysis.is_present(object)).then(|| analysis.dump.workload(object))
}

fn bands<'a>(analysis: &'a Analysis, members: impl Iterator<Item = &'a Object>) -> Vec<&'a Object> {
    members.filter_map(|member| band_of(analysis, member)).unique_by(|band| band.id).collect()
}

/// The centre's own band shows whatever the filter says.
fn surroundings<'a>(
    analysis: &'a Analysis,
    centre: &'a Object,
    filter: &Filter,
    notes: &mut Vec<String>,
) -> Vec<Section<'a>> {
    let mut members = around(&analysis.dump, centre);
    if runs_pods(centre) || centre.is(kinds::SERVICE) {
        members = dependencies::with_neighbours(analysis, members);
    }
    let all = bands(analysis, members.iter().copied()).len();
    members.retain(|member| {
        let passes = |object| filter.matches(analysis, object);
        member.id == centre.id || passes(member) || passes(analysis.dump.workload(member))
    });
    let kept = bands(analysis, members.into_iter());
    if kept.len() < all {
        let hidden = words::grouped((all - kept.len()) as u64);
        notes.push(format!("The namespace or the filter hides {hidden} of its workloads and services."));
    }
    // What an object of a namespace has to do with belongs in one picture, wherever that is.
    if centre.namespace.is_empty() || kept.is_empty() {
        Section::split(analysis, kept)
    } else {
        vec![Section::new(&centre.namespace, kept)]
    }
}

/// Its own boxes, or else those of its workload, or of the service whose endpoints it lists.
fn boxes_for(drawing: &Drawing, object: &Object) -> Vec<usize> {
    let dump = &drawing.analysis.dump;
    let services = object.linked_from(Relation::HasEndpoints).map(|id| &dump[id]);
    let mut nearest =
        [object, dump.workload(object)].into_iter().chain(services).map(|own| drawing.canvas.boxes_of(own));
    nearest.find(|boxes| !boxes.is_empty()).unwrap_or_default()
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
