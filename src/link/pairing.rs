//! Rows of events have no name. Those of one listing never merge; across listings they pair one to one, by nearest time.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};

use super::event_fields::{self, printed_age};
use super::event_records::next_event;
use super::sighting::Sighting;
use super::{Event, EventId, Linker, Object};
use crate::model::time::{Moment, Time};
use crate::model::tree::Value;

/// A hash of what two records of one event have in common, in any form.
pub fn likeness(about: &Object, event: Value) -> u64 {
    let mut hasher = FxHasher::default();
    about.kind.name.to_ascii_lowercase().hash(&mut hasher);
    about.name.hash(&mut hasher);
    // Two unnamed objects are not known to be one.
    if about.name.is_empty() {
        about.id.hash(&mut hasher);
    }
    hash_wording(event, &mut hasher);
    hasher.finish()
}

/// A table shows only the first line of a message, and a paste may have lost its spacing.
pub fn hash_wording(event: Value, hasher: &mut FxHasher) {
    event.text_at("reason").hash(hasher);
    let first_line = event_fields::message(event).trim_ascii_start().lines().next().unwrap_or("");
    for word in first_line.trim_ascii_end().trim_end_matches('.').split_ascii_whitespace() {
        word.hash(hasher);
    }
}

/// Like events of one namespace, or with `None` of all. The empty namespace is the unknown one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pool(u64);

impl Pool {
    fn new(likeness: u64, namespace: Option<&str>) -> Self {
        Self(FxBuildHasher.hash_one((likeness, namespace)))
    }
}

/// The events that the current listing has not paired with yet, in order of their last time.
#[derive(Default)]
struct Unpaired(BTreeSet<(Pool, Time, EventId)>);

impl Unpaired {
    fn entries(linker: &Linker, id: EventId) -> [(Pool, Time, EventId); 3] {
        let event = &linker[id];
        let object = &linker[event.about];
        let likeness = likeness(object, event.root());
        // A table shows the event's own namespace, which need not be its object's.
        let filed_under = event.root().at("metadata.namespace").non_empty().unwrap_or(&object.namespace);
        [Some(&*object.namespace), Some(filed_under), None]
            .map(|namespace| (Pool::new(likeness, namespace), time_of(event), id))
    }

    fn add(&mut self, linker: &Linker, id: EventId) {
        self.0.extend(Self::entries(linker, id));
    }

    /// Takes out the event that a row is most likely to be.
    fn take_partner(&mut self, linker: &Linker, row: &Event) -> Option<EventId> {
        if self.0.is_empty() {
            return None;
        }
        let object = &linker[row.about];
        let likeness = likeness(object, row.root());
        let fallback = if object.namespace.is_empty() { None } else { Some("") };
        let nearest_in = |namespace| self.nearest(Pool::new(likeness, namespace), time_of(row));
        let partner = nearest_in(Some(&object.namespace)).or_else(|| nearest_in(fallback))?;
        for entry in Self::entries(linker, partner) {
            self.0.remove(&entry);
        }
        Some(partner)
    }

    fn nearest(&self, pool: Pool, time: Time) -> Option<EventId> {
        let middle = (pool, time, EventId(u32::MAX));
        let neighbours = [self.0.range(..middle).next_back(), self.0.range(middle..).next()];
        let in_pool = neighbours.into_iter().flatten().filter(|(own_pool, ..)| *own_pool == pool);
        in_pool.min_by_key(|(_, own_time, _)| own_time.abs_diff(time)).map(|(.., id)| *id)
    }
}

fn time_of(event: &Event) -> Time {
    event.last.map_or(Time::MAX, Moment::middle)
}

/// Pairs each row with an event of another listing, or adds it as one. The clocks must be known.
pub fn add_rows(linker: &mut Linker, rows: &[Sighting]) {
    let files = linker.files;
    let listing = |row: &Sighting| (row.record.file, row.record.of(files).listing);
    let mut unpaired = Unpaired::default();
    let mut to_offer: Vec<EventId> = linker.event_ids().collect();
    for rows in rows.chunk_by(|one, next| listing(one) == listing(next)) {
        for id in to_offer.drain(..) {
            unpaired.add(linker, id);
        }
        for row in rows {
            let event = event_of_row(linker, *row);
            let partner = unpaired.take_partner(linker, &event);
            to_offer.push(partner.unwrap_or(event.id));
            match partner {
                Some(partner) => absorb(linker.event_mut(partner), &event),
                None => linker.events.push(event),
            }
        }
    }
    for event in linker.events.iter_mut().filter(|event| event.count == Some(1)) {
        event.first = event.first.or(event.last);
    }
}

fn event_of_row(linker: &mut Linker, row: Sighting) -> Event {
    let mut event = next_event(linker, row);
    let record = row.record.of(linker.files);
    let moment = |key| Some(linker.clocks[record.origin.file].moment(printed_age(record, key)?));
    event.last = event.last.or_else(|| moment("age"));
    event.first = event.first.or_else(|| moment("firstAge"));
    event
}

/// Takes from a row what the event lacks, and a later sighting of an event that is still repeating.
fn absorb(event: &mut Event, row: &Event) {
    let is_on_same_axis = event.last.map(Moment::is_dated) == row.last.map(Moment::is_dated);
    let has_repeated = event.count.is_some() && row.count > event.count;
    if event.last.is_none() || (has_repeated && is_on_same_axis && row.last > event.last) {
        event.last = row.last;
    }
    if is_on_same_axis {
        event.first = event.first.or(row.first);
    }
    event.count = event.count.max(row.count);
    event.others.push(row.record);
}
