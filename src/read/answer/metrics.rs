//! The `ALERTS` series in Prometheus' text format, which is where older Insights archives have their alerts.

use serde_json::{Map, Value as Json, json};

use super::Entry;
use crate::model::pattern::pattern;
use crate::model::tree::Tree;

const SERIES: &str = "ALERTS{";

pub fn starts(head: &str) -> bool {
    head.starts_with("# TYPE ") || head.starts_with(SERIES)
}

/// `None` without any, since the text may never have been asked for them.
pub fn alerts(text: &[u8]) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut start = 0;
    for line in text.split(|byte| *byte == b'\n') {
        let end = start + line.len() as u64;
        if line.starts_with(SERIES.as_bytes()) {
            let metric = labels(&String::from_utf8_lossy(line));
            entries.push(Entry { tree: Tree::from_json(&json!({ "metric": metric })), range: start..end });
        }
        start = end + 1;
    }
    (!entries.is_empty()).then_some(entries)
}

fn labels(line: &str) -> Map<String, Json> {
    let mut labels = Map::new();
    for label in pattern!(r#"(\w+)=("(?:[^"\\]|\\.)*")"#).captures_iter(line) {
        let (_, [name, quoted]) = label.extract();
        // The format's three escapes are also JSON's.
        labels.insert(name.into(), quoted.parse().unwrap_or_else(|_| quoted.into()));
    }
    labels
}
