//! Gathers what single lines tell into records. Lines that repeat one another are one event, and the conditions of one
//! object are one record.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::Leftover;
use crate::kinds::printed::fields::{self, set, set_text};
use crate::kinds::{self, Kind};
use crate::logs;
use crate::model::form::Form;
use crate::model::time::{self, MINUTE, Time};
use crate::model::tree::Tree;
use crate::read::Reading;
use crate::read::text::Line;

/// Any time will do for lines without a year, since only the spans between them are used. It is late in a leap year.
const SOME_TIME: Time = 1_735_603_200 * time::SECOND;
/// A kubelet repeats every few seconds what keeps its node from being ready. What it stopped saying is over.
const STILL_SAID: Time = 2 * MINUTE;

/// An object, as far as a line tells it. A part that it does not tell is empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct About {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl About {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.into(), namespace: namespace.into(), name: name.into() }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Occurrence {
    pub about: About,
    pub is_normal: bool,
    pub reason: String,
    pub message: String,
    pub component: String,
    pub host: String,
    /// Where the line gives the event's own date.
    pub date: Option<Time>,
}

pub enum Told {
    Event(Occurrence),
    /// A condition that a tool reports once, and that holds until it reports another.
    Condition(About, Json),
    /// A condition that a component repeats for as long as it holds.
    Complaint(About, Json),
}

struct Sighted<T> {
    what: T,
    range: Range<u64>,
    count: i64,
    /// How long before the text's last time it was last seen.
    age: Option<Time>,
}

pub struct Gleanings {
    events: Vec<Sighted<Occurrence>>,
    event_places: FxHashMap<Occurrence, usize>,
    objects: Vec<Sighted<(About, Vec<Json>)>>,
    object_places: FxHashMap<About, usize>,
    /// The objects whose conditions nobody stated.
    deduced: FxHashSet<About>,
    /// The lines that told something, in order.
    taken: Vec<Range<u64>>,
    end: Option<Time>,
}

fn time_of(line: &Line) -> Option<Time> {
    logs::line::time(line.content(), Some(SOME_TIME))
}

impl Gleanings {
    pub fn new(lines: &[Line], leftovers: &[Leftover]) -> Self {
        Self {
            events: Vec::new(),
            event_places: FxHashMap::default(),
            objects: Vec::new(),
            object_places: FxHashMap::default(),
            deduced: FxHashSet::default(),
            taken: Vec::new(),
            end: leftovers.iter().rev().find_map(|leftover| time_of(lines.get(leftover.index)?)),
        }
    }

    /// `lines` are those that told it.
    pub fn add(&mut self, told: Told, lines: &[Line]) {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        let range = first.range.start..last.range.end;
        let age = self.end.zip(time_of(first)).map(|(end, own)| (end - own).max(0));
        self.taken.push(range.clone());
        match told {
            Told::Event(event) => self.add_event(event, range, age),
            Told::Complaint(..) if age > Some(STILL_SAID) => {}
            Told::Condition(about, condition) => self.add_condition(about, condition, range),
            Told::Complaint(about, condition) => {
                self.deduced.insert(about.clone());
                self.add_condition(about, condition, range);
            }
        }
    }

    fn add_event(&mut self, event: Occurrence, range: Range<u64>, age: Option<Time>) {
        let place = *self.event_places.entry(event.clone()).or_insert(self.events.len());
        match self.events.get_mut(place) {
            Some(known) => (known.count, known.range, known.age) = (known.count + 1, range, age),
            None => self.events.push(Sighted { what: event, range, count: 1, age }),
        }
    }

    fn add_condition(&mut self, about: About, condition: Json, range: Range<u64>) {
        let place = *self.object_places.entry(about.clone()).or_insert(self.objects.len());
        let Some(known) = self.objects.get_mut(place) else {
            return self.objects.push(Sighted { what: (about, vec![condition]), range, count: 1, age: None });
        };
        let conditions = &mut known.what.1;
        let says_less = |earlier: &Json| earlier["status"] == condition["status"] && condition["message"].is_null();
        if conditions.iter().any(|earlier| earlier["type"] == condition["type"] && says_less(earlier)) {
            return;
        }
        conditions.retain(|earlier| earlier["type"] != condition["type"]);
        known.range = if conditions.is_empty() { range } else { known.range.start..range.end };
        conditions.push(condition);
    }

    /// Whether any line within the range told something.
    pub fn has_taken(&self, range: &Range<u64>) -> bool {
        let next = self.taken.partition_point(|taken| taken.end <= range.start);
        self.taken.get(next).is_some_and(|taken| taken.start < range.end)
    }

    /// Adds the records to the file, and gives the lines that they came from.
    pub fn finish(self, reading: &mut Reading) -> Vec<Range<u64>> {
        reading.start_listing();
        for Sighted { what: (about, conditions), range, .. } in self.objects {
            let kind = Kind::named(&about.kind);
            let mut object =
                fields::object(&kind, Some(&*about.namespace).filter(|name| !name.is_empty()), &about.name);
            set(&mut object, "status.conditions", conditions);
            set(&mut object, "^.deduced", self.deduced.contains(&about).then_some(true));
            record(kind, &object, Form::Fragment, range, reading);
        }
        for sighted in self.events {
            record(Kind::of(kinds::EVENT), &event(&sighted), Form::Row, sighted.range, reading);
        }
        self.taken
    }
}

fn record(kind: Rc<Kind>, object: &Json, form: Form, range: Range<u64>, reading: &mut Reading) {
    reading.format("messages");
    reading.record(kind, Tree::from_json(object), form, range);
}

fn event(sighted: &Sighted<Occurrence>) -> Json {
    let Occurrence { about, is_normal, reason, message, component, host, date } = &sighted.what;
    let mut event = json!({
        "apiVersion": "v1",
        "kind": "Event",
        "involvedObject": {},
        "type": if *is_normal { "Normal" } else { "Warning" },
        "reason": reason,
        "message": message,
        "count": sighted.count,
    });
    set_text(&mut event, "involvedObject.kind", &about.kind);
    set_text(&mut event, "involvedObject.namespace", &about.namespace);
    set_text(&mut event, "involvedObject.name", &about.name);
    set_text(&mut event, "source.component", component);
    set_text(&mut event, "source.host", host);
    set(&mut event, "firstTimestamp", date.map(time::format));
    set(&mut event, "^.age", sighted.age.filter(|_| date.is_none()).map(time::age));
    set(&mut event, "^.lone", true);
    event
}
