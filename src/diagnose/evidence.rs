//! The places in the user's text that prove a finding.

use super::wording::MESSAGE_CHARACTERS;
use crate::link::{Dump, Event, EventId, LogId, Object, ObjectId};
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::model::tree::Value;
use crate::model::words;

#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// An empty path stands for the whole object.
    Field {
        object: ObjectId,
        path: FieldPath,
        remark: String,
    },
    Event(EventId),
    /// An entry of what etcd or the monitoring stack answered.
    Entry {
        origin: Origin,
        text: String,
    },
    /// `number` counts from 1 in the log.
    LogLine {
        log: LogId,
        origin: Origin,
        number: u64,
        text: String,
    },
}

impl Evidence {
    /// `field` is a value in the object's tree. Where it is missing, the evidence is the whole object.
    pub(super) fn field(object: &Object, field: Value, remark: impl Into<String>) -> Self {
        let path = FieldPath::of(object.root(), field).unwrap_or_default();
        Self::Field { object: object.id, path, remark: remark.into() }
    }

    pub(super) fn event(event: &Event) -> Self {
        Self::Event(event.id)
    }

    /// The object's own word on how it is.
    pub(super) fn status(object: &Object, remark: impl Into<String>) -> Self {
        let conditions = ["Ready", "Available", "Complete"].map(|name| object.root().condition(name).get("status"));
        let fields =
            ["status.readyReplicas", "status.numberReady", "status.phase", "status"].map(|path| object.at(path));
        let field = conditions.into_iter().chain(fields).find(|field| field.exists());
        Self::field(object, field.unwrap_or_default(), remark)
    }

    /// The whole record, or the log's line. `None` for an object that no text of the dump mentions.
    pub fn origin(&self, dump: &Dump) -> Option<Origin> {
        match self {
            Self::Field { object, .. } => dump.origin(&dump[*object]),
            Self::Event(event) => Some(dump.record(dump[*event].record).origin),
            Self::Entry { origin, .. } | Self::LogLine { origin, .. } => Some(*origin),
        }
    }

    /// The field of that record which proves it.
    pub fn path(&self, dump: &Dump) -> Option<FieldPath> {
        match self {
            Self::Field { object, path, .. } => (!dump[*object].is_inferred()).then(|| path.clone()),
            Self::Event(event) => {
                let root = dump[*event].root();
                FieldPath::of(root, root.get("message").or(root.get("note")).or(root.get("reason")))
            }
            Self::Entry { .. } | Self::LogLine { .. } => None,
        }
    }

    pub fn text(&self, dump: &Dump) -> String {
        match self {
            Self::Field { object, remark, .. } => {
                format!("{} {}: {remark}", dump[*object].kind.name, dump[*object].display_name())
            }
            Self::Event(event) => {
                let event = &dump[*event];
                let message = words::shorten(event.message(), MESSAGE_CHARACTERS);
                let repeats = event.repeats(" (", ")");
                format!("{}{repeats} on {}: {message}", event.reason(), dump[event.about].display_name())
            }
            Self::Entry { text, .. } => text.clone(),
            Self::LogLine { text, .. } => format!("Log: {text}"),
        }
    }
}
