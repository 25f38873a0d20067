//! When each file was captured. Ages count from there, never from today's clock.

use rustc_hash::FxHashMap;

use super::pairing::Anchor;
use super::sighting::Sighting;
use super::{Dump, Object, event};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::model::form::PRINTED;
use crate::model::time::{Age, MINUTE, Moment, SECOND, Time};
use crate::model::tree::Value;
use crate::read::file::File;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Basis {
    #[default]
    Unknown,
    /// The latest date in the source. The capture was then or later.
    LatestDate,
    /// Worked out from things that have both a date and an age.
    Anchored,
    /// The collector wrote it down.
    Stated,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub capture: Option<Moment>,
    pub basis: Basis,
    /// The same number for all files that share objects or a bundle.
    pub source: usize,
    /// Whether its ages come from the printer that gives seconds up to ten minutes.
    fine: bool,
    pub(super) is_history: bool,
}

impl Clock {
    /// The time of something that had this age at capture. Without a known capture it stays on the relative axis.
    pub fn moment(&self, age: Age) -> Moment {
        let capture = self.capture.filter(|_| self.basis >= Basis::Anchored).unwrap_or(Moment::exact(0));
        Moment { at: capture.at - age.least, slack: capture.slack + age.slack(self.fine) }
    }
}

/// The latest date in an object that cannot lie in the future.
pub fn latest_date(root: Value) -> Option<Time> {
    let status = root.get("status");
    let conditions = status.get("conditions").children().flat_map(Value::children);
    let states = status
        .get("containerStatuses")
        .children()
        .flat_map(|container| [container.get("state"), container.get("lastState")]);
    let dated = conditions
        .chain(states.flat_map(|state| state.first().children()))
        .filter(|field| matches!(field.text().as_bytes(), [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', .., b'Z']));
    let own = [
        root.at("metadata.creationTimestamp"),
        root.at("spec.renewTime"),
        status.get("startTime"),
        root.get(PRINTED).get("leaseRenewed"),
    ];
    // Dates in UTC sort as text, so only one of the many need be parsed.
    let in_utc = dated.max_by_key(|field| field.text());
    own.into_iter().chain(in_utc).filter_map(Value::time).max()
}

struct Sources(Vec<usize>);

impl Sources {
    fn find(&mut self, mut file: usize) -> usize {
        while self.0[file] != file {
            self.0[file] = self.0[self.0[file]];
            file = self.0[file];
        }
        file
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = one.min(other);
    }

    fn of(dump: &Dump, files: &[File], sightings: &[Sighting]) -> Self {
        let mut sources = Self((0..files.len()).collect());
        for object in dump.objects.iter().filter(|object| !object.is_inferred()) {
            object.records.iter().for_each(|record| sources.join(object.file, record.file as usize));
            object.backlinks.iter().for_each(|link| sources.join(object.file, dump[link.other].file));
        }
        for sighting in sightings
            .iter()
            .filter(|sighting| !dump[sighting.about].is_inferred() || dump[sighting.about].is(kinds::POD))
        {
            sources.join(sighting.record.file as usize, dump[sighting.about].file);
        }
        let mut roots = FxHashMap::<&str, usize>::default();
        roots.extend(
            files.iter().enumerate().filter_map(|(index, file)| Some((file.collected.as_ref()?.root.as_str(), index))),
        );
        for (index, file) in files.iter().enumerate().filter(|_| !roots.is_empty()) {
            let folders = file.path.match_indices('/').map(|(at, _)| &file.path[..=at]);
            folders.filter_map(|folder| roots.get(folder)).for_each(|other| sources.join(index, *other));
        }
        sources
    }
}

pub fn clocks(dump: &Dump, files: &[File], sightings: &[Sighting], paired: &[Anchor]) -> Vec<Clock> {
    let mut sources = Sources::of(dump, files, sightings);
    let mut clocks: Vec<Clock> =
        (0..files.len()).map(|file| Clock { source: sources.find(file), ..Clock::default() }).collect();
    let (mut stated, mut latest) = (vec![None; files.len()], vec![None; files.len()]);
    for (file, clock) in files.iter().zip(&mut clocks) {
        let printed = file.records.iter().flat_map(|record| record.printed().children());
        clock.fine = printed.filter_map(|value| Age::parse(value.text())).any(|age| age.fine);
        let dates = file.records.iter().filter(|record| !record.is_event()).map(|record| latest_date(record.root()));
        latest[clock.source] = dates.chain([latest[clock.source]]).max().flatten();
        let captured = file
            .collected
            .as_ref()
            .filter(|collected| !collected.zone_unknown)
            .and_then(|collected| collected.captured);
        stated[clock.source] = stated[clock.source].max(captured);
    }
    for event in &dump.events {
        let source = clocks[event.file()].source;
        latest[source] = latest[source].max(event.last.map(|last| last.at));
    }
    let mut spans = vec![Vec::new(); files.len()];
    for Anchor { file, date, age } in paired.iter().chain(&own_anchors(dump, files, sightings)) {
        // Dates are cut to the second as well.
        spans[*file].push((date + age.least, date + age.least + age.slack(clocks[*file].fine) + SECOND));
    }
    let anchored: Vec<Option<Moment>> = spans.iter().map(|spans| best_overlap(spans)).collect();
    let mut nearest = vec![None; files.len()];
    for (clock, anchored) in
        clocks.iter().zip(&anchored).filter(|(_, anchored)| anchored.is_some_and(|moment| moment.slack <= 2 * MINUTE))
    {
        nearest[clock.source] = nearest[clock.source].max(anchored.map(Moment::earliest));
    }
    for ((clock, anchored), file) in clocks.iter_mut().zip(anchored).zip(files) {
        let known = latest[clock.source].max(nearest[clock.source]);
        let own_latest = || {
            file.records
                .iter()
                .filter_map(|record| latest_date(record.root()).max(event::last_date(record.root())))
                .max()
        };
        (clock.capture, clock.basis) = match (anchored, stated[clock.source]) {
            (_, Some(stated)) if anchored.is_none_or(|anchored| anchored.slack > 2 * MINUTE) => {
                (Some(Moment::exact(stated.max(known.unwrap_or(0)))), Basis::Stated)
            }
            (Some(anchored), _) => {
                // Nothing in a file is later than its capture.
                let earliest = anchored.earliest().max(own_latest().unwrap_or(0)).min(anchored.at);
                (Some(Moment { at: anchored.at, slack: anchored.at - earliest }), Basis::Anchored)
            }
            _ => (known.map(Moment::exact), if known.is_some() { Basis::LatestDate } else { Basis::Unknown }),
        };
    }
    let captured = |file: &File| file.collected.as_ref()?.captured;
    for (clock, file) in clocks.iter_mut().zip(files) {
        clock.is_history = captured(file).is_some_and(|own| Some(own) < stated[clock.source]);
    }
    clocks
}

/// The stretch that the most spans agree on, so that one wrong pairing does not move the clock.
fn best_overlap(spans: &[(Time, Time)]) -> Option<Moment> {
    let mut edges: Vec<(Time, i32)> = spans.iter().flat_map(|(start, end)| [(*start, 1), (*end, -1)]).collect();
    edges.sort();
    let mut depth = 0;
    let stretches = edges.windows(2).map(|pair| {
        depth += pair[0].1;
        (depth, Moment { at: pair[1].0, slack: pair[1].0 - pair[0].0 })
    });
    stretches.max().map(|(_, moment)| moment)
}

/// Ages of objects whose creation is dated, and of events whose moment a status dates.
fn own_anchors(dump: &Dump, files: &[File], sightings: &[Sighting]) -> Vec<Anchor> {
    let anchor = |record: super::RecordId, date: &dyn Fn(Value) -> Option<Time>| {
        let age = Age::parse(record.of(files).printed().get("age").non_empty()?)?;
        Some(Anchor { file: record.file as usize, date: date(record.of(files).root())?, age })
    };
    let rows = dump.objects.iter().flat_map(|object| object.records.iter().map(move |record| (object, *record)));
    let created =
        rows.filter_map(|(object, record)| anchor(record, &|_| object.at("metadata.creationTimestamp").time()));
    let happened =
        sightings.iter().filter_map(|sighting| anchor(sighting.record, &|row| date_of(&dump[sighting.about], row)));
    created.chain(happened).collect()
}

fn date_of(object: &Object, row: Value) -> Option<Time> {
    match (object.kind.id(), row.text_at("reason")) {
        (kinds::POD, "Scheduled") => object.at("status.startTime").time(),
        (kinds::JOB, "Completed") => object.at("status.completionTime").time(),
        (kinds::POD, "Started") => {
            let name = event::message(row).rsplit(' ').next()?;
            // The kubelet drops events of a container that restarts often, so the last one may be of an earlier start.
            let is_latest = |container: &Container| {
                container.name == name && Some(container.restarts() + 1) == row.get("count").integer()
            };
            let status = Container::all(object.root()).find(is_latest)?.status;
            status.get("state").first().get("startedAt").or(status.at("lastState.terminated.startedAt")).time()
        }
        _ => None,
    }
}
