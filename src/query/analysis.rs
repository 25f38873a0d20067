//! A dump with its findings, and how each object and event is to be shown.

use std::cell::OnceCell;

use crate::api::view::{Cell, Place, When};
use crate::diagnose::{self, Finding, Severity, State};
use crate::kinds;
use crate::kinds::Kind;
use crate::kinds::pod::Container;
use crate::link::{Dump, Event, EventId, LogId, Object, ObjectId};
use crate::model::health::Health;
use crate::model::origin::Origin;
use crate::model::time::Moment;
use crate::model::tree::Value;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Item {
    Object(ObjectId),
    Event(EventId),
}

#[derive(Default)]
pub struct Analysis {
    pub dump: Dump,
    pub findings: Vec<Finding>,
    /// The best finding of each object and of each event.
    object_findings: Vec<Option<u32>>,
    event_findings: Vec<Option<u32>>,
    /// For each object, see [`Self::shown_fields`].
    shown_fields: OnceCell<Vec<OnceCell<Box<str>>>>,
}

impl Analysis {
    pub fn new(dump: Dump) -> Self {
        let findings = diagnose::diagnose(&dump);
        let (mut object_findings, mut event_findings) = (vec![None; dump.objects.len()], vec![None; dump.events.len()]);
        for (index, finding) in findings.iter().enumerate().rev() {
            finding
                .affected
                .iter()
                .chain([&finding.subject])
                .for_each(|id| object_findings[id.0 as usize] = Some(index as u32));
            finding.events.iter().for_each(|id| event_findings[id.0 as usize] = Some(index as u32));
        }
        Self { dump, findings, object_findings, event_findings, shown_fields: OnceCell::new() }
    }

    /// The address, selector and images that an object's row shows, one a line. They lie all over its tree, and a filter
    /// wants them at each key press.
    pub fn shown_fields(&self, object: &Object) -> &str {
        let all = self.shown_fields.get_or_init(|| vec![OnceCell::new(); self.dump.objects.len()]);
        all[object.id.0 as usize].get_or_init(|| {
            let values = ["status.podIP", "spec.clusterIP"]
                .map(|path| object.at(path))
                .into_iter()
                .chain(object.root().each("spec.selector"));
            let texts = values.map(Value::text).chain(Container::all(object.root()).map(|container| container.image()));
            texts.filter(|text| !text.is_empty()).flat_map(|text| [text, "\n"]).collect()
        })
    }

    pub fn finding_of(&self, item: Item) -> Option<&Finding> {
        let index = match item {
            Item::Object(id) => self.object_findings[id.0 as usize],
            Item::Event(id) => self.event_findings[id.0 as usize],
        };
        self.findings.get(index? as usize)
    }

    /// An object's own health, corrected by its finding: a pod on a dead node is broken, and a superseded one is not.
    pub fn health(&self, object: &Object) -> Health {
        let Some(finding) = self.finding_of(Item::Object(object.id)) else { return object.health };
        let has_ended =
            object.at("status.phase").text() == "Failed" || object.is(kinds::JOB) || object.status == "Evicted";
        match finding.state {
            State::Active if finding.severity == Severity::Info => object.health,
            State::Active if object.kind.is_workload() && object.health.is_bad() => object.health,
            State::Active => object.health.max(finding.health()),
            _ if object.health == Health::Unknown || (object.health.is_bad() && has_ended) => Health::Recovered,
            _ => object.health,
        }
    }

    pub fn event_health(&self, event: &Event) -> Health {
        match self.finding_of(Item::Event(event.id)).filter(|_| event.warning).map(Finding::health) {
            Some(Health::Unknown) => Health::Degraded,
            // A pod that got past its warning is well, even where a replica's same warning is still active.
            Some(health) if health.is_bad() && self.health(&self.dump[event.about]).is_good() => Health::Recovered,
            health => health.unwrap_or(Health::Unknown),
        }
    }

    /// What names an item in a URL.
    pub fn key(&self, item: Item) -> String {
        match item {
            Item::Event(id) => format!("event:{}", id.0),
            Item::Object(id) => match &self.dump[id] {
                object if self.find_object(&self.dump.reference(object)) == Some(id) => self.dump.reference(object),
                _ => format!("object:{}", id.0),
            },
        }
    }

    fn find_object(&self, reference: &str) -> Option<ObjectId> {
        let [kind, namespace, name] = reference.splitn(3, '/').collect::<Vec<_>>()[..] else { return None };
        let kind = kind
            .split_once('.')
            .map_or_else(|| Kind::named(kind), |(name, group)| Kind::new(&format!("{group}/"), name));
        self.dump.find(&kind, namespace, name, "")
    }

    pub fn find(&self, key: &str) -> Option<Item> {
        let index = |prefix: &str, count: usize| {
            key.strip_prefix(prefix)?.parse::<u32>().ok().filter(|index| (*index as usize) < count)
        };
        let event = index("event:", self.dump.events.len()).map(|index| Item::Event(EventId(index)));
        event.or_else(|| {
            index("object:", self.dump.objects.len()).map(ObjectId).or_else(|| self.find_object(key)).map(Item::Object)
        })
    }

    /// The object itself, or the one that an event is about.
    pub fn object(&self, item: Item) -> &Object {
        match item {
            Item::Object(id) => &self.dump[id],
            Item::Event(id) => &self.dump[self.dump[id].about],
        }
    }

    /// An object's name as a link.
    pub fn link(&self, object: &Object) -> Cell {
        Cell {
            link: Some(self.key(Item::Object(object.id))),
            ..Cell::of(object.display_name()).with(self.health(object))
        }
    }

    pub fn titled_link(&self, object: &Object) -> Cell {
        Cell { text: format!("{} {}", object.kind.name, object.display_name()), ..self.link(object) }
    }

    pub fn when(&self, moment: Moment, file: usize) -> When {
        When { at: moment.at, slack: moment.slack, ago: self.dump.ago(moment, file) }
    }

    pub fn when_cell(&self, moment: Option<Moment>, file: usize) -> Cell {
        Cell { when: moment.map(|moment| self.when(moment, file)), ..Cell::default() }
    }

    pub fn place(&self, origin: Origin) -> Place {
        Place { text: origin, title: self.dump.files[origin.file].path.clone(), ..Place::default() }
    }

    pub fn log_place(&self, id: LogId) -> Place {
        let (attached, log) = self.dump.log(id);
        let file = self.dump.files[log.origin.file].path.rsplit('/').next().unwrap_or("");
        let name = if attached.container.is_empty() { file } else { &attached.container };
        let run = if attached.previous { "previous" } else { "current" };
        let usual = attached.container.is_empty() || !(file.contains("insecure") || file.contains(".log."));
        Place {
            text: log.origin,
            title: format!("{name} ({})", if usual { run } else { file }),
            is_log: true,
            ..Place::default()
        }
    }
}
