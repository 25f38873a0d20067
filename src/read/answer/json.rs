//! `etcdctl -w json`, and the APIs of Prometheus and Alertmanager.

use super::{Entry, Flaw, Topic};
use crate::model::path::Segment;
use crate::model::pattern::contains_any;
use crate::model::tree::{Tag, Tree, Value};
use crate::read::json::{self, Unparsed};
use crate::read::locate::flow;

/// Keys and values, one of which is near the start of each answer that tells by itself what it is.
const TELLTALES: [&str; 8] = [
    r#""alertname""#,
    r#""alerts""#,
    r#""groups""#,
    r#""peerURLs""#,
    r#""raftTerm""#,
    r#""memberID""#,
    r#""took""#,
    r#""resultType""#,
];

/// Where a list may stand, the field that each of its items has, and what they then are.
const LISTS: [(&[&str], &str, Topic); 9] = [
    (&["members"], "ID", Topic::EtcdMembers),
    (&[], "Status.header", Topic::EtcdStatus),
    (&[], "endpoint", Topic::EtcdHealth),
    (&["alarms"], "alarm", Topic::EtcdAlarms),
    // Alertmanager's API in its second and first version, and its webhook's message.
    (&[], "labels.alertname", Topic::Alerts),
    (&["data"], "labels.alertname", Topic::Alerts),
    (&["alerts"], "labels.alertname", Topic::Alerts),
    // Prometheus' `/api/v1/alerts`, and its answer to the query `ALERTS`.
    (&["data", "alerts"], "labels.alertname", Topic::Alerts),
    (&["data", "result"], "metric.alertstate", Topic::Alerts),
];

pub fn starts(head: &str) -> bool {
    head.trim_start().starts_with(['{', '[']) && contains_any(head, &TELLTALES) && !head.contains(r#""apiVersion""#)
}

/// Where a file is `expected` to be an answer, its program's own warnings may stand on lines around it.
pub fn entries(text: &[u8], expected: Option<Topic>) -> Result<(Topic, Vec<Entry>), Flaw> {
    let mut flaw = Flaw::NoJson;
    let mut at = 0;
    while at < text.len() {
        at = text.len() - text[at..].trim_ascii_start().len();
        if matches!(text.get(at), Some(b'{' | b'[')) {
            match Part::parse(text, at) {
                Ok(document) => {
                    let is_alone = text[document.end..].trim_ascii().is_empty();
                    if let Some(found) = document.entries(expected).filter(|_| is_alone || expected.is_some()) {
                        return Ok(found);
                    }
                    (flaw, at) = (Flaw::OtherShape, document.end);
                }
                Err(Unparsed::Cut) => return Err(Flaw::Cut),
                // A part of a broken document is no answer.
                Err(Unparsed::Invalid) => return Err(Flaw::NoJson),
            }
        }
        match memchr::memchr(b'\n', &text[at..]) {
            Some(line_break) if expected.is_some() => at += line_break + 1,
            _ => break,
        }
    }
    Err(flaw)
}

/// A value with its place in the file.
struct Part<'t> {
    text: &'t [u8],
    start: usize,
    end: usize,
    tree: Tree,
}

impl<'t> Part<'t> {
    fn parse(text: &'t [u8], start: usize) -> Result<Self, Unparsed> {
        let (tree, length) = json::parse_start(text.get(start..).unwrap_or_default())?;
        Ok(Self { text, start, end: start + length, tree })
    }

    fn entries(&self, expected: Option<Topic>) -> Option<(Topic, Vec<Entry>)> {
        let root = self.tree.root();
        let groups = root.at("data.groups");
        if groups.tag() == Tag::List && groups.children().all(|group| group.get("rules").exists()) {
            return Some((Topic::Alerts, self.alerts_of_rules()?));
        }
        for (path, field, topic) in LISTS {
            let list = path.iter().fold(root, |value, key| value.get(key));
            let tells_itself = !list.is_empty() || path == ["data", "alerts"];
            let fits = list.tag() == Tag::List && list.children().all(|item| has_shape(item, field, topic));
            if fits && (tells_itself || expected == Some(topic)) {
                return Some((topic, self.items(path)?.into_iter().map(Self::into_entry).collect()));
            }
        }
        // Without an alarm, etcdctl leaves the list out, and before 3.5 the header too.
        let is_bare = root.tag() == Tag::Map && root.children().all(|field| field.key() == "header" || !field.exists());
        (is_bare && expected == Some(Topic::EtcdAlarms)).then(|| (Topic::EtcdAlarms, Vec::new()))
    }

    /// Prometheus' `/api/v1/rules`.
    fn alerts_of_rules(&self) -> Option<Vec<Entry>> {
        let has_alerts = |rule: Value| !rule.get("alerts").is_empty();
        let mut alerts = Vec::new();
        for group in self.items(&["data", "groups"])? {
            if !group.tree.root().each("rules").any(has_alerts) {
                continue;
            }
            for rule in group.items(&["rules"])?.into_iter().filter(|rule| has_alerts(rule.tree.root())) {
                alerts.extend(rule.items(&["alerts"])?.into_iter().map(Self::into_entry));
            }
        }
        Some(alerts)
    }

    /// The items of the list under these keys.
    fn items(&self, path: &[&str]) -> Option<Vec<Self>> {
        let text = self.text;
        let mut at = self.start;
        for key in path {
            let member = flow::find(text, at, &[Segment::Key((*key).into())])?;
            at = flow::skip_blanks(text, flow::after_key(text, member, key)?);
        }
        if text.get(at) != Some(&b'[') {
            return None;
        }
        let mut items = Vec::new();
        while matches!(text.get(at)?, b'[' | b',') {
            at = flow::skip_blanks(text, at + 1);
            if text.get(at) == Some(&b']') {
                break;
            }
            let item = Self::parse(text, at).ok()?;
            at = flow::skip_blanks(text, item.end);
            items.push(item);
        }
        Some(items)
    }

    fn into_entry(self) -> Entry {
        Entry { tree: self.tree, range: self.start as u64..self.end as u64 }
    }
}

fn has_shape(item: Value, field: &str, topic: Topic) -> bool {
    item.at(field).exists() && (topic != Topic::EtcdHealth || item.get("health").tag() == Tag::Bool)
}
