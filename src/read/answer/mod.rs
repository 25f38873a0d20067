//! What etcd and the monitoring stack answered, as collectors and people save it. None of it is a Kubernetes object.

mod json;
mod metrics;

use std::ops::Range;

use super::{Reading, causes, sensitive};
use crate::model::tree::Tree;
use crate::model::{limits, words};
use crate::source::window::Window;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Topic {
    EtcdMembers,
    EtcdStatus,
    EtcdHealth,
    EtcdAlarms,
    Alerts,
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Self::EtcdMembers => "etcd's members",
            Self::EtcdStatus => "etcd's status",
            Self::EtcdHealth => "etcd's health",
            Self::EtcdAlarms => "etcd's alarms",
            Self::Alerts => "alerts",
        }
    }

    fn format(self) -> &'static str {
        if self == Self::Alerts { "alerts" } else { "etcdctl" }
    }
}

/// One member, endpoint, alarm or alert, with the fields that its program gave it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub tree: Tree,
    pub range: Range<u64>,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub topic: Topic,
    /// `None` where the file that should hold them holds something else. Its notes say what.
    pub entries: Option<Vec<Entry>>,
}

/// Reads a file that is one such answer, or that should be by its path. False for any other, which is left unread.
pub fn read(window: &mut Window, head: &str, reading: &mut Reading) -> bool {
    let expected = reading.hint.topic;
    let is_metrics = metrics::starts(head);
    if expected.is_none() && !is_metrics && !json::starts(head) {
        return false;
    }
    let text = window.fill(limits::OBJECT_BYTES + 1);
    let length = text.len();
    let outcome = match length {
        _ if length > limits::OBJECT_BYTES => Err(Flaw::TooLarge),
        _ if is_metrics => metrics::alerts(text).map(|entries| (Topic::Alerts, entries)).ok_or(Flaw::OtherShape),
        _ => json::entries(text, expected),
    };
    let (topic, entries) = match (outcome, expected) {
        (Ok((topic, entries)), _) => (topic, Some(entries)),
        (Err(flaw), Some(topic)) => {
            let is_sensitive = sensitive::in_text(text);
            if is_sensitive {
                reading.hide(0..u64::MAX);
            }
            flaw.note(topic, if is_sensitive { "…" } else { head }, reading);
            (topic, None)
        }
        (Err(_), None) => return false,
    };
    if entries.is_some() {
        reading.understood = true;
        reading.format(topic.format());
    }
    reading.file.answer = Some(Answer { topic, entries });
    window.advance(length);
    true
}

enum Flaw {
    TooLarge,
    Cut,
    NoJson,
    OtherShape,
}

impl Flaw {
    fn note(self, topic: Topic, head: &str, reading: &mut Reading) {
        let topic = topic.name();
        let start = words::shorten(head, causes::QUOTED_CHARACTERS);
        match self {
            Self::TooLarge => {
                let limit = words::bytes(limits::OBJECT_BYTES as u64);
                reading.damage(None, format!("It should hold {topic}, but is larger than the limit of {limit}."));
            }
            Self::Cut => reading.damage(None, format!("It should hold {topic}, but is cut short.")),
            Self::NoJson => reading.note(None, format!("It should hold {topic}, but is no valid JSON: {start}")),
            Self::OtherShape => reading.note(None, format!("It should hold {topic}, but has another shape: {start}")),
        }
    }
}
