//! Objects that had one name in turn: which is the latest, and which one an event without a uid is about.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::names::Mark;
use super::{Event, EventId, Linker, Object, ObjectId, event_fields};
use crate::kinds;
use crate::model::time::{MINUTE, Moment, Time};

/// How far the clocks of a node, of the API server and of a printed age may disagree.
const CLOCK_SKEW: Time = 2 * MINUTE;

/// Makes the latest of each name the one that a bare name means.
pub fn elect_latest(linker: &mut Linker) {
    let last_events = times_of_marked_events(linker);
    for index in 0..linker.names.all.len() {
        let incarnations = &linker.names.all[index];
        if incarnations.earlier.is_empty() {
            continue;
        }
        let mut ids: Vec<ObjectId> = incarnations.all().collect();
        ids.sort_by_cached_key(|id| {
            let object = &linker[*id];
            let created = object.at("metadata.creationTimestamp").time();
            let newest_file = (!object.is_inferred()).then(|| Reverse(linker.sources.places[object.file]));
            (!object.is_inferred(), created, newest_file, last_events.get(id).map(|span| span.last), *id)
        });
        let incarnations = &mut linker.names.all[index];
        incarnations.latest = ids.pop().unwrap_or(incarnations.latest);
        incarnations.earlier = ids;
    }
}

#[derive(Clone, Copy)]
struct Span {
    first: Time,
    last: Time,
}

/// When each object that shares its name was seen, by the events that name it with a uid.
fn times_of_marked_events(linker: &Linker) -> FxHashMap<ObjectId, Span> {
    let mut spans = FxHashMap::<ObjectId, Span>::default();
    for event in linker.events.iter().filter(|event| has_namesakes(linker, event.about) && is_marked(linker, event)) {
        let Some(last) = event.last else { continue };
        let seen = Span { first: event.first.unwrap_or(last).at, last: last.at };
        let span = spans.entry(event.about).or_insert(seen);
        *span = Span { first: span.first.min(seen.first), last: span.last.max(seen.last) };
    }
    spans
}

fn has_namesakes(linker: &Linker, id: ObjectId) -> bool {
    !linker.names[linker[id].name_id].earlier.is_empty()
}

fn is_marked(linker: &Linker, event: &Event) -> bool {
    let object = &linker[event.about];
    Mark::new(&object.kind, &object.name, event_fields::regarding(event.root()).get("uid").text()) != Mark::None
}

/// Gives each event without a uid to the pod that had the name at its time, and infers that pod where need be. Of any
/// other kind the latest gets it, since a node's or a claim's events may come before it is created.
pub fn place_events(linker: &mut Linker) {
    let mut by_pod = BTreeMap::<ObjectId, Vec<EventId>>::new();
    for id in linker.event_ids() {
        let object = &linker[linker[id].about];
        let is_named_pod = object.is(kinds::POD) && !object.name.is_empty();
        if (!is_named_pod && !has_namesakes(linker, object.id)) || is_marked(linker, &linker[id]) {
            continue;
        }
        let latest = linker.latest_of(object);
        linker.event_mut(id).about = latest;
        if is_named_pod {
            by_pod.entry(latest).or_default().push(id);
        }
    }
    let marked_spans = times_of_marked_events(linker);
    for (pod, events) in by_pod {
        let births = births(linker, pod, &marked_spans);
        for life in earlier_lives(linker, pod, &births, events) {
            let Some(first) = life.events.first() else { continue };
            let file = linker[*first].file();
            let earlier = life.pod.unwrap_or_else(|| linker.add_incarnation(pod, file));
            for event in life.events {
                linker.event_mut(event).about = earlier;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Birth {
    moment: Moment,
    pod: ObjectId,
}

/// Those that are known of the pods of a name, earliest first.
fn births(linker: &Linker, latest: ObjectId, marked_spans: &FxHashMap<ObjectId, Span>) -> Vec<Birth> {
    let mut births = Vec::new();
    for pod in linker.names[linker[latest].name_id].all() {
        let first_seen = || marked_spans.get(&pod).map(|span| Moment::exact(span.first));
        if let Some(moment) = creation(linker, &linker[pod]).or_else(first_seen) {
            births.push(Birth { moment, pod });
        }
    }
    births.sort_by_key(|birth| (birth.moment.earliest(), birth.pod == latest));
    births
}

fn creation(linker: &Linker, pod: &Object) -> Option<Moment> {
    let Some(created) = pod.at("metadata.creationTimestamp").time() else {
        // `describe` prints only when a node took the pod, and a pod may wait long for that.
        return linker.created_by_age(pod);
    };
    // A static pod runs before the API server gets its mirror.
    let seen = pod.at("metadata.annotations").get("kubernetes.io/config.seen").time();
    Some(Moment::exact(seen.map_or(created, |seen| seen.min(created))))
}

/// A run of events that are about one pod.
#[derive(Default)]
struct Life {
    /// `None` where only these events tell of it.
    pod: Option<ObjectId>,
    born: Option<Time>,
    events: Vec<EventId>,
    scheduled: Option<Time>,
    stopped: Option<Time>,
    last_seen: Option<Time>,
}

/// What an event tells of a pod's life, in the order to assume for events of equal time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Stopped,
    Unscheduled,
    Scheduled,
    Other,
}

impl Stage {
    fn of(event: &Event) -> Self {
        match event.reason() {
            // A container that fails its probe is also killed, in other words.
            "Killing" if event.message().starts_with("Stopping container") => Self::Stopped,
            "FailedScheduling" => Self::Unscheduled,
            "Scheduled" => Self::Scheduled,
            _ => Self::Other,
        }
    }
}

impl Life {
    fn add(&mut self, event: &Event, at: Time) {
        self.events.push(event.id);
        self.last_seen = Some(at);
        match Stage::of(event) {
            Stage::Scheduled => self.scheduled = Some(at),
            Stage::Stopped => self.stopped = Some(at),
            Stage::Unscheduled | Stage::Other => {}
        }
    }

    /// A pod is scheduled once, and before it is stopped.
    fn ends_before(&self, event: &Event, at: Time) -> bool {
        let was_stopped =
            self.stopped.is_some_and(|stopped| stopped < at || self.scheduled.is_some_and(|own| own < at));
        match Stage::of(event) {
            Stage::Scheduled => was_stopped || self.scheduled.is_some_and(|scheduled| scheduled + CLOCK_SKEW < at),
            Stage::Unscheduled => was_stopped,
            Stage::Stopped | Stage::Other => false,
        }
    }

    /// Whether more than a skewed clock puts these events before the next pod's birth.
    fn is_apart_from(&self, next: &Self) -> bool {
        let is_long_before = self.last_seen.zip(next.born).is_none_or(|(seen, born)| seen + CLOCK_SKEW < born);
        let both_were_scheduled = self.scheduled.is_some() && next.scheduled.is_some();
        self.pod.is_some() || self.stopped.is_some() || both_were_scheduled || is_long_before
    }
}

/// Parts the events of a name at each birth and each new scheduling, and gives the runs that are not the latest pod's.
fn earlier_lives(linker: &Linker, latest: ObjectId, births: &[Birth], events: Vec<EventId>) -> Vec<Life> {
    let timed = comparable_events(linker, events);
    let Some(&(_, first)) = timed.first() else { return Vec::new() };
    let is_comparable = |birth: &&Birth| match birth.moment.is_dated() {
        true => first.last.is_some_and(Moment::is_dated),
        false => first.last.is_some_and(|last| !last.is_dated()) && linker[birth.pod].file == first.file(),
    };
    let newborn = |birth: &Birth| Life { pod: Some(birth.pod), born: Some(birth.moment.earliest()), ..Life::default() };
    let mut unborn = births.iter().filter(is_comparable).peekable();
    let mut lives = Vec::new();
    let mut life = Life::default();
    for (at, event) in timed {
        while let Some(birth) = unborn.next_if(|birth| birth.moment.earliest() <= at) {
            lives.push(std::mem::replace(&mut life, newborn(birth)));
        }
        if life.pod != Some(latest) && life.ends_before(event, at) {
            lives.push(std::mem::take(&mut life));
        }
        life.add(event, at);
    }
    lives.push(life);
    lives.extend(unborn.map(newborn));

    let mut earlier = Vec::new();
    let mut lives = lives.into_iter().peekable();
    while let Some(mut life) = lives.next() {
        match lives.peek_mut() {
            Some(next) if !life.is_apart_from(next) => next.events.append(&mut life.events),
            // Nothing follows it, so it is the latest pod's unless it is known to be another's.
            None if life.pod.is_none() => {}
            _ if life.pod == Some(latest) => {}
            _ => earlier.push(life),
        }
    }
    earlier
}

/// The events that lie on one axis, oldest first: the dated ones, or else those with ages from a single file.
fn comparable_events<'a>(linker: &'a Linker, events: Vec<EventId>) -> Vec<(Time, &'a Event)> {
    let mut timed: Vec<(Time, &Event)> =
        events.into_iter().filter_map(|id| Some((linker[id].last?.at, &linker[id]))).collect();
    let is_dated = |event: &Event| event.last.is_some_and(Moment::is_dated);
    if timed.iter().any(|(_, event)| is_dated(event)) {
        timed.retain(|(_, event)| is_dated(event));
    } else if timed.windows(2).any(|pair| pair[0].1.file() != pair[1].1.file()) {
        return Vec::new();
    }
    timed.sort_by_key(|(at, event)| (*at, Stage::of(event)));
    timed
}
