//! The `key: value` entries of a piece of YAML, JSON or `describe` text. Indentation is a hint and no more, since a
//! paste often loses some or all of it.

use serde_json::Value as Json;

use crate::kinds::printed::entries::condition;
use crate::kinds::subject;
use crate::model::pattern::{groups, pattern};
use crate::read::table::{Header, is_event_row};
use crate::read::text::{Line, is_elision, is_prompt};

/// The most lines that one message is taken to have.
const MESSAGE_LINES: usize = 100;

/// Keys that end a message, wherever they stand.
const KEYS_AFTER_MESSAGE: [&str; 9] =
    ["reason", "status", "type", "exitCode", "phase", "lastTransitionTime", "startedAt", "lastState", "restartCount"];

#[derive(Clone, Default)]
pub struct Entry {
    /// As the API spells it.
    pub key: String,
    pub value: String,
    /// Whether `describe` printed it, by its capital letter.
    pub is_described: bool,
    pub column: usize,
    pub starts_item: bool,
    /// Whether text was left out before it, so that the keys above say nothing of its place.
    pub follows_gap: bool,
    /// Its first line, and the line after its last.
    pub line: usize,
    pub end: usize,
}

/// The entries from the first line on, up to whatever is none.
pub fn scan(lines: &[Line]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut next = Entry::default();
    let mut is_in_table = false;
    let mut index = 0;
    while let Some(line) = lines.get(index).filter(|line| index == 0 || !starts_other_output(line)) {
        let content = line.content();
        let place = Entry { line: index, end: index + 1, ..next.clone() };
        let count = entries.len();
        if is_condition_header(content) {
            is_in_table = true;
            entries.push(Entry { key: "conditions".into(), ..place });
        } else if let Some(row) = condition_row(content, is_in_table) {
            add_fields(&row, &place, &mut entries);
        } else if content.starts_with(['{', '[']) && content.contains("\":") {
            add_json_line(content, &place, &mut entries);
        } else if let Some(mut entry) = parse(line, place) {
            is_in_table = entry.key == "conditions";
            if entry.key == "message" {
                complete_message(&mut entry, &lines[index + 1..]);
            }
            entry.value = unquoted(&entry.value);
            entries.push(entry);
        } else if is_elision(content) {
            next.follows_gap = true;
        } else if content.ends_with('{') || content == "-" {
            next.starts_item = true;
        } else if entries.is_empty() || is_prose(line, &entries) {
            break;
        }
        index += 1;
        if let Some(last) = entries.get(count..).and_then(<[Entry]>::last) {
            (index, next) = (last.end, Entry::default());
        }
    }
    entries
}

fn starts_other_output(line: &Line) -> bool {
    let content = line.content();
    let holds_values = pattern!(r#"^"?(data|stringData)"?:"#).is_match(content);
    let starts_object = line.indent() == 0 && (content == "---" || content.starts_with("Name:"));
    line.is_fence()
        || holds_values
        || starts_object
        || content.starts_with("Events:")
        || (is_prompt(content) && !content.contains('`'))
        || Header::parse(&line.text).is_some()
        || is_event_row(line)
}

fn is_prose(line: &Line, entries: &[Entry]) -> bool {
    let is_at_margin = entries.first().is_some_and(|first| line.indent() <= first.column);
    is_at_margin && line.content().starts_with(char::is_alphanumeric)
}

fn parse(line: &Line, place: Entry) -> Option<Entry> {
    let layout = pattern!(r#"^( *(?:- +)?)"?([A-Za-z][\w./-]*(?: [A-Z]\w*){0,3})"?:(?: +(.*))?$"#);
    let [margin, key, value] = groups(layout, line.text.trim_end())?;
    let (first, rest) = key.split_once(' ').unwrap_or((key, ""));
    let is_described = key.starts_with(char::is_uppercase);
    let key = if is_described { first.to_ascii_lowercase() + &rest.replace(' ', "") } else { key.into() };
    let value = if line.content().starts_with('"') { value.trim_end_matches(',') } else { value };
    let value = if matches!(value, "{" | "[" | "{}" | "[]" | "null" | "<none>" | "<nil>") { "" } else { value };
    let starts_item = place.starts_item || margin.contains('-');
    Some(Entry { key, value: value.into(), is_described, column: margin.len(), starts_item, ..place })
}

/// Adds the lines that go on with a message: those under it, and any that stand before the next key of its own.
fn complete_message(message: &mut Entry, below: &[Line]) {
    let ends_it = |line: &Line| {
        parse(line, Entry::default()).is_some_and(|entry| {
            let is_beside = entry.column == message.column || (entry.starts_item && entry.column < message.column);
            KEYS_AFTER_MESSAGE.contains(&entry.key.as_str()) || (is_beside && !is_open(&message.value))
        })
    };
    let is_bracket = |line: &Line| line.indent() <= message.column && line.content().starts_with(['}', ']']);
    let within = below.iter().take(MESSAGE_LINES).take_while(|line| !starts_other_output(line) && !is_bracket(line));
    let under =
        || within.clone().take_while(|line| line.indent() > message.column && !is_elision(line.content())).count();
    let is_closed = message.value.starts_with(['"', '\'']) && !is_open(&message.value);
    let is_dedented_key = |line: &Line| line.indent() < message.column && parse(line, Entry::default()).is_some();
    let length = match within.clone().position(ends_it) {
        _ if is_closed => 0,
        Some(length) if message.is_described || !below[..length].iter().any(is_dedented_key) => length,
        _ => under(),
    };
    let is_literal = message.is_described || message.value.starts_with('|');
    if pattern!(r"^[|>][-+\d]*$").is_match(&message.value) {
        message.value.clear();
    }
    for line in below[..length].iter().filter(|line| !is_elision(line.content())) {
        message.value.push(if is_literal || line.is_blank() { '\n' } else { ' ' });
        message.value.push_str(line.content());
    }
    message.end += length;
}

/// Whether a quoted value has not ended yet.
fn is_open(value: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| value.strip_prefix(quote).is_some_and(|rest| !rest.ends_with(quote)))
}

fn unquoted(value: &str) -> String {
    let value = value.trim();
    if let Some(inner) = value.strip_prefix('\'') {
        return inner.strip_suffix('\'').unwrap_or(inner).replace("''", "'");
    }
    let Some(inner) = value.strip_prefix('"') else { return value.into() };
    serde_json::from_str(value).unwrap_or_else(|_| {
        let joined = inner.strip_suffix('"').unwrap_or(inner).replace("\\ \\", "").replace("\\ ", "");
        joined.replace("\\\"", "\"").replace("\\n", "\n")
    })
}

fn is_condition_header(content: &str) -> bool {
    pattern!(r"^Type +Status( +(Last\w+|Reason|Message))*$").is_match(content)
}

/// Without a header above it, a row must give its kind away.
fn condition_row(content: &str, is_in_table: bool) -> Option<Json> {
    let mut row = condition(content)?;
    // Where alignment is lost, one space may be all that parts a reason from its message.
    let parted = groups(pattern!(r"^((?:[A-Z][a-z]+){2,}) (.*)$"), row["message"].as_str().unwrap_or(""));
    if let Some([reason, message]) = parted.map(|parts| parts.map(String::from)).filter(|_| row["reason"].is_null()) {
        (row["reason"], row["message"]) = (reason.into(), message.into());
    }
    let words = ["type", "reason"].map(|key| row[key].as_str().unwrap_or(""));
    let is_type = pattern!(r"^[A-Za-z][\w./-]*$").is_match(words[0]);
    (is_type && (is_in_table || subject::kind_of_conditions(&words).is_some())).then_some(row)
}

fn add_fields(fields: &Json, place: &Entry, entries: &mut Vec<Entry>) {
    for (number, (key, value)) in fields.as_object().into_iter().flatten().enumerate() {
        let value = value.as_str().unwrap_or("").into();
        entries.push(Entry { key: key.clone(), value, starts_item: number == 0, follows_gap: true, ..place.clone() });
    }
}

/// JSON on one line, as `-o jsonpath` and `jq -c` print it. Its depth stands for the column.
fn add_json_line(content: &str, place: &Entry, entries: &mut Vec<Entry>) {
    let token = pattern!(r#""([^"\\]+)": *("(?:[^"\\]|\\.)*"|[\w.-]+|\{)?|[{}]"#);
    let mut depth = 0_usize;
    let mut starts_item = false;
    for found in token.captures_iter(content) {
        let value = found.get(2).map_or("", |value| value.as_str());
        if let Some(key) = found.get(1) {
            let text = if matches!(value, "{" | "null") { String::new() } else { unquoted(value) };
            let starts_item = std::mem::take(&mut starts_item);
            entries.push(Entry { key: key.as_str().into(), value: text, column: depth, starts_item, ..place.clone() });
            depth += usize::from(value == "{");
        } else if &found[0] == "{" {
            (depth, starts_item) = (depth + 1, true);
        } else {
            depth = depth.saturating_sub(1);
        }
    }
}
