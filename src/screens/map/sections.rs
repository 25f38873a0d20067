//! Draws the members of a map, a namespace at a time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::dependencies;
use super::drawing::Drawing;
use crate::api::view::MapBox;
use crate::kinds;
use crate::link::Object;
use crate::model::health::Health;
use crate::model::words;
use crate::query::{Analysis, Item};

/// The most bands of workloads in one namespace, and of services without one.
const MOST_BANDS: usize = 80;
/// Once so many workloads are drawn, the further namespaces start folded.
const ENOUGH_WORKLOADS: usize = 40;

pub struct Section<'a> {
    pub namespace: &'a str,
    /// Workloads, pods without one, and services, each by name.
    workloads: Vec<&'a Object>,
    services: Vec<&'a Object>,
}

impl<'a> Section<'a> {
    pub fn new(namespace: &'a str, mut bands: Vec<&'a Object>) -> Self {
        bands.sort_by_key(|band| (&band.name, band.id));
        let (services, workloads) = bands.into_iter().partition(|band| band.is(kinds::SERVICE));
        Self { namespace, workloads, services }
    }

    /// One for each namespace, the worst first.
    pub fn split(analysis: &Analysis, bands: Vec<&'a Object>) -> Vec<Self> {
        let mut by_namespace = BTreeMap::<&str, Vec<&Object>>::new();
        for band in bands {
            by_namespace.entry(&band.namespace).or_default().push(band);
        }
        let mut sections: Vec<Self> = by_namespace.into_iter().map(|(name, bands)| Self::new(name, bands)).collect();
        sections.sort_by_cached_key(|section| (Reverse(section.health(analysis)), section.best_rank(analysis)));
        sections
    }

    pub fn name(&self) -> &str {
        if self.namespace.is_empty() { "(unknown)" } else { self.namespace }
    }

    fn unwell(&self, analysis: &Analysis) -> impl Iterator<Item = Health> {
        self.workloads.iter().chain(&self.services).map(|band| analysis.health(band)).filter(|health| health.is_bad())
    }

    fn health(&self, analysis: &Analysis) -> Health {
        self.unwell(analysis).max().unwrap_or(Health::Unknown)
    }

    /// That of the first of its faults on the overview.
    fn best_rank(&self, analysis: &Analysis) -> usize {
        let bands = self.workloads.iter().chain(&self.services).filter(|band| analysis.health(band).is_bad());
        bands.filter_map(|band| analysis.finding_position(Item::Object(band.id))).min().unwrap_or(usize::MAX)
    }

    fn contents(&self, analysis: &Analysis) -> String {
        let counts = [(self.workloads.len(), "workload"), (self.services.len(), "service")];
        let held = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| words::count(count, noun));
        let unwell = self.unwell(analysis).count();
        held.chain((unwell > 0).then(|| format!("{unwell} in trouble"))).join(", ")
    }
}

/// `chosen` is the band of the selection, which is drawn whatever else is not. Gives sentences on what is left out.
pub fn draw<'a>(drawing: &mut Drawing<'a>, sections: &[Section<'a>], chosen: Option<&Object>) -> Vec<String> {
    let (mut earlier, mut left_out) = (0, [0, 0]);
    for section in sections {
        let starts_open = earlier < ENOUGH_WORKLOADS;
        earlier += section.workloads.len();
        if sections.len() > 1 && !draw_heading(drawing, section, starts_open, chosen) {
            continue;
        }
        drawing.namespace = section.namespace;
        left_out[0] += draw_workloads(drawing, &section.workloads, chosen);
        let services: Vec<&Object> = section.services.iter().copied().filter(|own| !drawing.has(own)).collect();
        left_out[1] += services.len().saturating_sub(MOST_BANDS);
        for service in with_room(drawing.analysis, &services, chosen) {
            drawing.service_band(service);
        }
        dependencies::draw(drawing);
    }
    let counts = left_out.into_iter().chain([drawing.canvas.crowded_out()]);
    let counts = counts.zip(["more workload", "more service", "linked object"]).filter(|(count, _)| *count > 0);
    let mut notes: Vec<String> =
        counts.map(|(count, noun)| format!("There is no room for {}.", words::count(count, noun))).collect();
    if !notes.is_empty() {
        notes.push("Filter to see the others.".into());
    }
    notes
}

/// Gives whether the section is unfolded.
fn draw_heading(drawing: &mut Drawing, section: &Section, starts_open: bool, chosen: Option<&Object>) -> bool {
    let id = format!("Namespace//{}", section.namespace);
    let holds_chosen = chosen.is_some_and(|chosen| *chosen.namespace == *section.namespace);
    let is_open = if drawing.is_toggled(&id) { !starts_open } else { starts_open || holds_chosen };
    drawing.canvas.add_heading(MapBox {
        kind: section.name().into(),
        name: section.contents(drawing.analysis),
        health: section.health(drawing.analysis),
        fold: Some((id, is_open)),
        ..MapBox::default()
    });
    is_open
}

/// Gives how many had no room.
fn draw_workloads(drawing: &mut Drawing, workloads: &[&Object], chosen: Option<&Object>) -> usize {
    let analysis = drawing.analysis;
    let only_on = drawing.centre.filter(|centre| analysis.dump[*centre].is(kinds::NODE));
    for workload in with_room(analysis, workloads, chosen) {
        let mut pods = if workload.is(kinds::POD) { vec![workload] } else { analysis.dump.pods_of(workload) };
        pods.retain(|pod| analysis.is_present(pod) && (only_on.is_none() || pod.node() == only_on));
        drawing.workload_band(workload, &pods);
    }
    workloads.len().saturating_sub(MOST_BANDS)
}

/// Where there are too many, the unwell are kept first. All keep their order, so a box has its place whatever its health.
fn with_room<'a>(analysis: &Analysis, bands: &[&'a Object], chosen: Option<&Object>) -> Vec<&'a Object> {
    let mut kept: Vec<(usize, &Object)> = bands.iter().copied().enumerate().collect();
    kept.sort_by_key(|(_, band)| (chosen.is_none_or(|chosen| chosen.id != band.id), !analysis.health(band).is_bad()));
    kept.truncate(MOST_BANDS);
    kept.sort_by_key(|(position, _)| *position);
    kept.into_iter().map(|(_, band)| band).collect()
}
