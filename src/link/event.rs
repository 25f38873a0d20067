//! One event of the dump, merged from all its records.

use super::{ObjectId, Phrase, RecordId};
use crate::model::form::PRINTED;
use crate::model::pattern::between;
use crate::model::time::{self, Moment, Time};
use crate::model::tree::{Tree, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct EventId(pub u32);

#[derive(Debug)]
pub struct Event {
    pub id: EventId,
    pub about: ObjectId,
    pub tree: Tree,
    /// The record that `tree` comes from, and the others of the same event.
    pub record: RecordId,
    pub others: Vec<RecordId>,
    /// Its type, reason and message.
    pub phrases: [Phrase; 3],
    pub wording: super::Wording,
    pub warning: bool,
    pub count: Option<i64>,
    pub first: Option<Moment>,
    pub last: Option<Moment>,
}

pub(super) fn message(event: Value<'_>) -> &str {
    let message = event.get("message");
    if message.exists() { message } else { event.get("note") }.text()
}

pub(super) fn regarding(event: Value) -> Value {
    let core = event.get("involvedObject");
    if core.exists() { core } else { event.get("regarding") }
}

pub(super) fn first_date(event: Value) -> Option<Time> {
    ["firstTimestamp", "eventTime", "deprecatedFirstTimestamp"].iter().find_map(|path| event.at(path).time())
}

pub(super) fn last_date(event: Value) -> Option<Time> {
    let paths = [
        "series.lastObservedTime",
        "lastTimestamp",
        "deprecatedLastTimestamp",
        "eventTime",
        "firstTimestamp",
        "metadata.creationTimestamp",
    ];
    paths.iter().find_map(|path| event.at(path).time())
}

/// `complete` tells that a count left out means one.
pub(super) fn count(event: Value, complete: bool) -> Option<i64> {
    let stated = ["series.count", "count", "deprecatedCount"]
        .iter()
        .find_map(|path| event.at(path).integer().filter(|count| *count > 0));
    stated.or(complete.then_some(1))
}

impl Event {
    pub fn root(&self) -> Value<'_> {
        self.tree.root()
    }

    pub fn file(&self) -> usize {
        self.record.file as usize
    }

    pub fn event_type(&self) -> &str {
        &self.phrases[0].text
    }

    pub fn reason(&self) -> &str {
        &self.phrases[1].text
    }

    pub fn message(&self) -> &str {
        &self.phrases[2].text
    }

    /// `×12` between two texts, or nothing where it happened once or the count is unknown.
    pub fn repeats(&self, before: &str, after: &str) -> String {
        self.count.filter(|count| *count > 1).map_or(String::new(), |count| format!("{before}×{count}{after}"))
    }

    pub fn printed_age(&self) -> Option<&str> {
        self.root().get(PRINTED).get("age").non_empty()
    }

    pub fn source(&self) -> &str {
        ["source.component", "reportingComponent", "reportingController"]
            .iter()
            .find_map(|path| self.root().at(path).non_empty())
            .unwrap_or("")
    }

    /// The node of the kubelet that reported it.
    pub fn node(&self) -> Option<&str> {
        let host = ["source.host", "deprecatedSource.host", "reportingInstance"]
            .iter()
            .find_map(|path| self.root().at(path).non_empty());
        host.filter(|_| self.source() == "kubelet")
    }

    pub fn is_about_init_container(&self) -> bool {
        regarding(self.root()).text_at("fieldPath").starts_with("spec.initContainers")
    }

    /// The container that it is about, by its field path or else by its message.
    pub fn container(&self) -> Option<&str> {
        let message = self.message();
        let word_after =
            |phrase: &str| message.split_once(phrase)?.1.trim_start_matches([':', ' ']).split([' ', '\n']).next();
        let named = || match self.reason() {
            "Created" | "Started" => word_after("ed container").filter(|word| !matches!(*word, "" | "with")),
            "Killing" => word_after("Stopping container ").or_else(|| between(message, "Container ", " failed")),
            "BackOff" => between(message, "failed container ", " in pod"),
            _ => None,
        };
        between(regarding(self.root()).text_at("fieldPath"), "{", "}").or_else(named)
    }

    pub fn image(&self) -> Option<&str> {
        between(self.message(), "image \"", "\"")
    }

    /// How long a finished pull took, and the image's size where the kubelet gave it.
    pub fn pull(&self) -> Option<(Time, Option<u64>)> {
        let message = Some(self.message()).filter(|message| message.starts_with("Successfully pulled"))?;
        let took = message.rsplit_once("\" in ")?.1.split(' ').next()?.trim_end_matches('.');
        Some((
            time::parse_duration(took)?,
            between(message, "Image size: ", " bytes").and_then(|size| size.parse().ok()),
        ))
    }
}
