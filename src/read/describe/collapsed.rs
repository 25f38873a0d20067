//! `describe pod` text that lost its line breaks. Its keys are a closed set in a fixed order, so the layout is put
//! back and read as usual.

use super::layout::Row;
use crate::model::pattern::pattern;
use crate::read::Reading;
use crate::read::table::{Header, Subject, Table};
use crate::read::text::Line;

const POD_KEYS: &str = "Name|Namespace|Priority Class Name|PriorityClassName|Priority|Runtime Class Name|Service Account|Node|\
Start Time|Labels|Annotations|Status|Termination Grace Period|Reason|Message|SeccompProfile|IP|IPs|Controlled By|\
NominatedNodeName|Init Containers|Containers|Ephemeral Containers|Readiness Gates|Conditions|Volumes|QoS Class|\
Node-Selectors|Tolerations|Topology Spread Constraints";
const CONTAINER_KEYS: &str = "Container ID|Image ID|Image|Host Ports|Host Port|Ports|Port|SeccompProfile|Command|Args|Last State|State|\
Ready|Restart Count|Limits|Requests|Liveness|Readiness|Startup|Environment Variables from|Environment|Mounts";
const STATE_KEYS: &str = "Reason|Message|Exit Code|Signal|Started|Finished";

pub fn is_collapsed(line: &str) -> bool {
    (line.starts_with("Name:") || line.starts_with("Events:"))
        && pattern!(r"^(Name: +\S+ +Namespace: +\S+ |Events: +Type )").is_match(line)
}

pub fn read(line: &Line, name: Option<&str>, reading: &mut Reading) {
    let text = &line.text;
    let objects = pattern!(r"Name: +\S+ +Namespace: ").find_iter(text).map(|found| found.start());
    let mut starts: Vec<usize> = [line.indent()].into_iter().chain(objects).chain([text.len()]).collect();
    starts.dedup();
    for span in starts.windows(2) {
        let whole = &text[span[0]..span[1]];
        let events = pattern!(r"(^| )Events: +(Type |FirstSeen |<none>)").find(whole);
        let described = &whole[..events.map_or(whole.len(), |found| found.start())];
        let range = line.range_of(span[0]..span[0] + described.len());
        let subject = if described.is_empty() {
            Some(Subject::of_command(&reading.hint, name))
        } else {
            pod(described, range, events.is_none(), reading)
        };
        let table = whole[described.len()..].trim_ascii_start().strip_prefix("Events:").unwrap_or("");
        let Some((header, length)) = Header::parse(table) else { continue };
        let rows = Line { text: table.into(), range: line.range_of(span[1] - table.len()..span[1]), unfinished: false };
        if let Some(mut table) = Table::open(header, subject, reading) {
            table.read_collapsed(&rows, length, reading);
        }
    }
}

fn pod(text: &str, range: std::ops::Range<u64>, at_end: bool, reading: &mut Reading) -> Option<Subject> {
    if !text.contains(" Containers: ") || text.contains(" Pod Template: ") {
        reading.damage(
            Some(range.start),
            "Collapsed `describe` text is rebuilt for pods alone, so this object was left out.",
        );
        reading.guard(range, text.as_bytes());
        return None;
    }
    let lines = unfold(&text.split_ascii_whitespace().collect::<Vec<_>>());
    if !std::mem::replace(&mut reading.rebuilt, true) {
        reading.note(None, "The description had lost its line breaks. Where an argument or a value held spaces, its bounds are a guess.");
    }
    let mut rows: Vec<Row> = lines.iter().map(|(indent, text)| Row { indent: *indent, text }).collect();
    super::object(&mut rows, range, at_end, reading)
}

/// The key among `keys` that `words` start with, and its length in words.
fn key_at(keys: &'static str, words: &[&str]) -> Option<(&'static str, usize)> {
    let length = 1 + words.iter().take(3).position(|word| word.ends_with(':'))?;
    let written = words[..length].join(" ");
    keys.split('|').find(|key| written.strip_suffix(':') == Some(key)).map(|key| (key, length))
}

fn unfold(words: &[&str]) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let (mut section, mut field, mut at) = ("", "", 0);
    let rank = |key: &str| POD_KEYS.split('|').position(|known| known == key);
    while let Some(word) = words.get(at) {
        let (rest, next) = (&words[at..], words.get(at + 1).copied().unwrap_or(""));
        let in_containers = section.ends_with("Containers");
        let is_key = word.ends_with(':');
        let current = lines.last().map_or("", |line| line.1.as_str());
        let starts_value = current.ends_with(':');
        let later = |(key, _): &(&str, usize)| {
            rank(key) > rank(section) || (key.starts_with("Priority") && section == "Priority")
        };
        let (indent, length) = if let Some((key, length)) = key_at(POD_KEYS, rest).filter(later) {
            (section, field) = (key, "");
            (Some(0), length)
        } else if in_containers
            && is_key
            && matches!(next, "Container" | "Image:")
            && !matches!(*word, "ID:")
            && matches!(field, "" | "Mounts" | "Environment")
        {
            field = "";
            (Some(2), 1)
        } else if let Some((key, length)) = key_at(CONTAINER_KEYS, rest)
            .filter(|(key, _)| in_containers && (field != "Environment" || *key == "Mounts"))
        {
            field = key;
            (Some(4), length)
        } else if let Some((_, length)) = key_at(STATE_KEYS, rest).filter(|_| field.ends_with("State")) {
            (Some(6), length)
        } else {
            let indent = match if in_containers { field } else { section } {
                "Command" | "Args" => Some(6),
                "Limits" | "Requests" => is_key.then_some(6),
                "Environment" => (pattern!(r"^[A-Za-z_][\w.-]*:$").is_match(word) && *word != "Optional:").then_some(6),
                "Environment Variables from" => matches!(next, "Secret" | "ConfigMap").then_some(6),
                "Mounts" => (next == "from").then_some(6),
                "Labels" | "Node-Selectors" => (!starts_value).then_some(2),
                "Annotations" => {
                    (is_key && word.contains(['/', '.']) && !word.contains('"') && current != "Annotations:")
                        .then_some(2)
                }
                "Tolerations" => {
                    (!starts_value && !word.starts_with("op=") && *word != "for" && !current.ends_with(" for"))
                        .then_some(2)
                }
                "Conditions" | "Readiness Gates" => {
                    (starts_value || matches!(next, "True" | "False" | "Unknown" | "<none>")).then_some(2)
                }
                "IPs" => is_key.then_some(2),
                "Volumes" if is_key => {
                    Some(if next == "Type:" && !word.starts_with(char::is_uppercase) { 2 } else { 4 })
                }
                _ => None,
            };
            (indent, 1)
        };
        let text = rest[..length].join(" ");
        match (indent, lines.last_mut()) {
            (None, Some((_, line))) => line.extend([" ", &text]),
            _ => lines.push((indent.unwrap_or(0), text)),
        }
        at += length;
    }
    lines
}
