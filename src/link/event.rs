//! One event of the dump, merged from all its records.

use super::{ObjectId, RecordId, Wording, event_fields};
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
    /// The record that `tree` comes from.
    pub record: RecordId,
    /// The other records of the same event.
    pub others: Vec<RecordId>,
    pub wording: Wording,
    pub warning: bool,
    pub count: Option<i64>,
    pub first: Option<Moment>,
    pub last: Option<Moment>,
}

impl Event {
    pub fn root(&self) -> Value<'_> {
        self.tree.root()
    }

    pub fn file(&self) -> usize {
        self.record.file as usize
    }

    pub fn event_type(&self) -> &str {
        &self.wording.event_type.text
    }

    pub fn reason(&self) -> &str {
        &self.wording.reason.text
    }

    pub fn message(&self) -> &str {
        &self.wording.message.text
    }

    /// `×12` between two texts, or nothing where it happened once or the count is unknown.
    pub fn repeats(&self, before: &str, after: &str) -> String {
        match self.count {
            Some(count) if count > 1 => format!("{before}×{count}{after}"),
            _ => String::new(),
        }
    }

    pub fn printed_age(&self) -> Option<&str> {
        self.root().get(PRINTED).get("age").non_empty()
    }

    /// The component that reported it.
    pub fn source(&self) -> &str {
        self.first_of(&["source.component", "reportingComponent", "reportingController"]).unwrap_or("")
    }

    /// The node of the kubelet that reported it.
    pub fn node(&self) -> Option<&str> {
        if self.source() != "kubelet" {
            return None;
        }
        self.first_of(&["source.host", "deprecatedSource.host", "reportingInstance"])
    }

    fn first_of(&self, paths: &[&str]) -> Option<&str> {
        paths.iter().find_map(|path| self.root().at(path).non_empty())
    }

    pub fn is_about_init_container(&self) -> bool {
        event_fields::regarding(self.root()).text_at("fieldPath").starts_with("spec.initContainers")
    }

    /// The container that it is about, by its field path or else by its message.
    pub fn container(&self) -> Option<&str> {
        event_fields::container(self.root())
    }

    /// The image that its message names. Never empty.
    pub fn image(&self) -> Option<&str> {
        match between(self.message(), "image \"", "\"")? {
            // Where CRI-O refuses a short name, the kubelet has none to quote, and only CRI-O's own words tell it.
            "" => between(self.message(), "image name ", " ").filter(|image| !image.is_empty()),
            image => Some(image),
        }
    }

    /// How long a finished pull took, and the image's size where the kubelet gave it.
    pub fn pull(&self) -> Option<(Time, Option<u64>)> {
        let message = self.message().strip_prefix("Successfully pulled")?;
        let (_, after_image) = message.rsplit_once("\" in ")?;
        let took = after_image.split(' ').next()?.trim_end_matches('.');
        let size = between(message, "Image size: ", " bytes").and_then(|size| size.parse().ok());
        Some((time::parse_duration(took)?, size))
    }
}
