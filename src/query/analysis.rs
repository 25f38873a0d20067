//! A dump with its findings, and the health that they give each object and event.

use std::cell::OnceCell;

use crate::diagnose::{self, Dependency, Finding, Severity, State};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Dump, Event, EventId, Object, ObjectId};
use crate::model::health::Health;
use crate::model::tree::Value;

/// What a row of a list stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Item {
    Object(ObjectId),
    Event(EventId),
}

#[derive(Default)]
pub struct Analysis {
    pub dump: Dump,
    /// Best first.
    pub findings: Vec<Finding>,
    /// The position of the best finding of each object and of each event.
    object_findings: Vec<Option<u32>>,
    event_findings: Vec<Option<u32>>,
    /// For each object, see [`Self::shown_fields`].
    shown_fields: OnceCell<Vec<OnceCell<Box<str>>>>,
    dependencies: OnceCell<Vec<Dependency>>,
}

impl Analysis {
    pub fn new(dump: Dump) -> Self {
        let findings = diagnose::diagnose(&dump);
        let mut object_findings = vec![None; dump.objects.len()];
        let mut event_findings = vec![None; dump.events.len()];
        for (finding, position) in findings.iter().zip(0..) {
            for id in finding.affected.iter().chain([&finding.subject]) {
                object_findings[id.0 as usize].get_or_insert(position);
            }
            for id in &finding.events {
                event_findings[id.0 as usize].get_or_insert(position);
            }
        }
        Self {
            dump,
            findings,
            object_findings,
            event_findings,
            shown_fields: OnceCell::new(),
            dependencies: OnceCell::new(),
        }
    }

    /// Who calls which service. Reading all configuration takes a while, so it is done once, and when first wanted.
    pub fn dependencies(&self) -> &[Dependency] {
        self.dependencies.get_or_init(|| diagnose::dependencies(&self.dump))
    }

    /// The object itself, or the one that an event is about.
    pub fn object(&self, item: Item) -> &Object {
        match item {
            Item::Object(id) => &self.dump[id],
            Item::Event(id) => &self.dump[self.dump[id].about],
        }
    }

    pub fn event(&self, item: Item) -> Option<&Event> {
        match item {
            Item::Object(_) => None,
            Item::Event(id) => Some(&self.dump[id]),
        }
    }

    /// That of the object. An event about a node or the like is kept in a namespace of its own, mostly `default`.
    pub fn namespace(&self, item: Item) -> &str {
        match (&*self.object(item).namespace, self.event(item)) {
            ("", Some(event)) => event.root().text_at("metadata.namespace"),
            (namespace, _) => namespace,
        }
    }

    /// Those of the object, or of the event itself.
    pub fn fields(&self, item: Item) -> Value<'_> {
        self.event(item).map_or_else(|| self.object(item).root(), Event::root)
    }

    /// The address, selector and images that an object's row shows, one a line. They lie all over its tree, and a filter
    /// wants them at each key press.
    pub fn shown_fields(&self, object: &Object) -> &str {
        let of_all = self.shown_fields.get_or_init(|| vec![OnceCell::new(); self.dump.objects.len()]);
        of_all[object.id.0 as usize].get_or_init(|| {
            let addresses = ["status.podIP", "spec.clusterIP"].map(|path| object.at(path).text());
            let selector = object.root().each("spec.selector").map(Value::text);
            let images = Container::all(object.root()).map(|container| container.image());
            let mut lines = String::new();
            for text in addresses.into_iter().chain(selector).chain(images).filter(|text| !text.is_empty()) {
                lines.push_str(text);
                lines.push('\n');
            }
            lines.into()
        })
    }

    /// Where an item's best finding stands in [`Self::findings`].
    pub fn finding_position(&self, item: Item) -> Option<usize> {
        let position = match item {
            Item::Object(id) => self.object_findings[id.0 as usize],
            Item::Event(id) => self.event_findings[id.0 as usize],
        };
        Some(position? as usize)
    }

    pub fn finding_of(&self, item: Item) -> Option<&Finding> {
        self.findings.get(self.finding_position(item)?)
    }

    /// The finding that an object's row names. One that is over says nothing of an object that is well now.
    pub fn telling_finding(&self, object: &Object) -> Option<&Finding> {
        let finding = self.finding_of(Item::Object(object.id))?;
        (finding.state == State::Active || !object.health.is_good()).then_some(finding)
    }

    /// Whether an object was there at capture, as far as the dump tells.
    pub fn is_present(&self, object: &Object) -> bool {
        !object.former && !self.dump.is_absent(object)
    }

    /// The word for how an object is doing at capture.
    pub fn status<'a>(&self, object: &'a Object) -> &'a str {
        if object.former {
            return if self.dump.is_history(object.file) { "earlier, older bundle" } else { "earlier, replaced" };
        }
        if object.is_inferred() { "not in this dump" } else { &object.status }
    }

    /// How an object is doing at capture. One that was gone by then is neither well nor broken.
    pub fn health(&self, object: &Object) -> Health {
        match self.judged_health(object) {
            Health::Healthy if object.former => Health::Unknown,
            Health::Degraded | Health::Broken if object.former => Health::Recovered,
            health => health,
        }
    }

    /// An object's own health, corrected by its finding: a pod on a dead node is broken, and a superseded one is not.
    fn judged_health(&self, object: &Object) -> Health {
        let Some(finding) = self.finding_of(Item::Object(object.id)) else { return object.health };
        if finding.state != State::Active {
            let is_over = object.health == Health::Unknown || (object.health.is_bad() && has_ended(object));
            return if is_over { Health::Recovered } else { object.health };
        }
        // A workload's count of ready pods tells how badly it is hit, which the finding of one pod does not.
        let counts_its_own_harm = object.kind.is_workload() && object.health.is_bad();
        if finding.severity == Severity::Info || counts_its_own_harm {
            return object.health;
        }
        object.health.max(finding.health())
    }

    /// An event's type, and for a warning whether it is over.
    pub fn event_status<'a>(&self, event: &'a Event) -> &'a str {
        let is_past = || self.finding_of(Item::Event(event.id)).is_some_and(|finding| finding.state == State::Past);
        match self.event_health(event) {
            Health::Recovered if is_past() => "Warning, past",
            Health::Recovered => "Warning, recovered",
            _ => event.event_type(),
        }
    }

    pub fn event_health(&self, event: &Event) -> Health {
        if !event.warning {
            return Health::Unknown;
        }
        let Some(finding) = self.finding_of(Item::Event(event.id)) else { return Health::Unknown };
        let own = self.judged_health(&self.dump[event.about]);
        // A pod that got past its warning is well, even where a replica's same warning is still active.
        match finding.health() {
            Health::Unknown if !own.is_bad() && self.dump[finding.subject].health.is_bad() => Health::Recovered,
            Health::Unknown => Health::Degraded,
            health if health.is_bad() && own.is_good() => Health::Recovered,
            health => health,
        }
    }
}

fn has_ended(object: &Object) -> bool {
    object.at("status.phase").text() == "Failed" || object.is(kinds::JOB) || object.status == "Evicted"
}
