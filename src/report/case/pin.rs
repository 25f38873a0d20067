//! A pin of format 1. These types are the format, and serve nothing else: a field may be added, but none changed.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::model::time::{self, DAY, Moment, Time};

/// A century, which keeps sums of times from overflowing whatever a file states.
const LONGEST_SPAN: Time = 36_525 * DAY;

/// What is pinned, named by what it is. It holds no position, byte offset or checksum, so it fits every packing of the
/// dump, and a cleaned copy once its names are cleaned alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Anchor {
    Finding {
        rule: String,
        cause: Option<String>,
        subject: String,
    },
    Object {
        object: String,
    },
    /// `path` is a JSONPath in the object.
    Field {
        object: String,
        path: String,
    },
    /// The quote is its message.
    Event {
        about: String,
        reason: String,
        name: String,
    },
    /// `count` lines from [`Pinned::line`] on. The pod and its container find a log whose file has another name.
    Lines {
        count: usize,
        pod: Option<String>,
        container: Option<String>,
    },
    Range {
        from: Stamp,
        to: Stamp,
    },
    /// Cleaning left it out.
    Withheld,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Stamp {
    /// RFC 3339.
    Date(String),
    /// In milliseconds, where the dump has ages alone.
    FromCapture(i64),
}

impl Stamp {
    pub fn of(time: Time) -> Self {
        if time > DAY { Self::Date(time::format_exactly(time)) } else { Self::FromCapture(time) }
    }

    pub fn time(&self) -> Option<Time> {
        match self {
            Self::Date(date) => time::parse(date),
            Self::FromCapture(span) => Some((*span).clamp(-LONGEST_SPAN, DAY)),
        }
    }
}

/// An anchor, and enough of what stood there to be read without the dump.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pinned {
    #[serde(flatten)]
    pub anchor: Anchor,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub quote: String,
    pub time: Option<Stamp>,
    /// How much earlier than `time` it may have been.
    #[serde(default)]
    pub uncertainty_ms: Time,
    /// As links name it.
    pub file: Option<String>,
    /// From 1.
    pub line: Option<u64>,
}

impl Pinned {
    /// Of a record that cannot be read, the words are kept.
    pub fn read(record: &str) -> Self {
        serde_json::from_str(record).unwrap_or_else(|_| {
            let json: Json = record.parse().unwrap_or_default();
            let text = |key| json.get(key).and_then(Json::as_str).unwrap_or_default().to_owned();
            Self { title: text("title"), quote: text("quote"), ..Self::default() }
        })
    }

    /// Its keys are in order, as they are in a record from a file, so that equal pins have equal records.
    pub fn record(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_value(self)?.to_string())
    }

    pub fn at(self, moment: Option<Moment>) -> Self {
        let uncertainty_ms = moment.map_or(0, |moment| moment.slack);
        Self { time: moment.map(|moment| Stamp::of(moment.at)), uncertainty_ms, ..self }
    }

    pub fn moment(&self) -> Option<Moment> {
        Some(Moment { at: self.time.as_ref()?.time()?, slack: self.uncertainty_ms.clamp(0, LONGEST_SPAN) })
    }

    /// Its time, or both ends of its range.
    pub fn moments(&self) -> Vec<Moment> {
        match &self.anchor {
            Anchor::Range { from, to } => [from, to].into_iter().filter_map(Stamp::time).map(Moment::exact).collect(),
            _ => Vec::from_iter(self.moment()),
        }
    }

    /// `line 7` or `lines 7–9`.
    pub fn lines(&self) -> Option<String> {
        let first = self.line?;
        Some(match self.anchor {
            Anchor::Lines { count, .. } if count > 1 => {
                format!("lines {first}–{}", first.saturating_add(count as u64 - 1))
            }
            _ => format!("line {first}"),
        })
    }
}
