//! The conversions of `describe` entries that several kinds share. Null stands for "not printed".

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use super::described::Conversion;
use super::fields::{self, set, set_text};
use super::outline::{Entry, Row};
use crate::model::pattern::{between, groups, pattern};
use crate::model::time;

pub const TEXT: Conversion = |entry| entry.non_empty().into();
pub const LONG_TEXT: Conversion = |entry| Some(entry.text()).filter(|text| !text.is_empty()).into();
pub const FIRST_WORD: Conversion = |entry| entry.non_empty().map(fields::first_word).into();
/// A count, or a number of seconds.
pub const NUMBER: Conversion = |entry| fields::number(entry.value.trim_end_matches('s'));
pub const NUMBER_OR_NAME: Conversion = |entry| entry.non_empty().map(fields::number_or_name).into();
pub const FLAG: Conversion = |entry| entry.non_empty().map(fields::flag).into();
pub const DATE: Conversion = |entry| date(entry.value);
pub const PAIRS: Conversion = |entry| fields::pairs(&entry.lines().join("\n"));
pub const SELECTOR: Conversion = |entry| fields::label_selector(entry.value);
pub const AMOUNTS: Conversion = |entry| entry.body.entries().map(|amount| (amount.key, amount.value)).collect();

/// How much deeper than its key the lines of a long annotation stand.
const ANNOTATION_VALUE_INDENT: usize = 2;

pub fn date(text: &str) -> Json {
    time::parse(text).map(time::format).into()
}

/// `[a b]`.
pub fn bracketed_list(text: &str) -> Json {
    text.split(['[', ']', ' ']).filter(|item| !item.is_empty()).collect()
}

pub fn controller(entry: Entry) -> Json {
    entry.value.split_once('/').map(|(kind, name)| json!([{ "kind": kind, "name": name, "controller": true }])).into()
}

/// The age in `Terminating (lasts 3d2h)`, or an empty text where none is printed.
pub fn time_terminating(status: Entry) -> Json {
    if !status.value.starts_with("Terminating") {
        return Json::Null;
    }
    between(status.value, "(lasts ", ")").unwrap_or("").into()
}

/// The number before `word`, in text such as `2 desired | 2 updated`.
pub fn figure(entry: Entry, word: &str) -> Json {
    let Some((before, _)) = entry.value.split_once(&format!(" {word}")) else { return Json::Null };
    fields::number(before.rsplit([' ', '(']).next().unwrap_or(""))
}

/// `key: value`, `key:` above an indented value, or the older `key=value`.
pub fn annotations(entry: Entry) -> Json {
    let key_line = pattern!(r"^,?([\w./-]+)(?:: +|=|:$)(.*)$");
    let key_indent = annotation_key_indent(entry);
    let first = entry.non_empty().map(|text| Row { indent: key_indent, text });
    let mut annotations = Map::new();
    let mut last_key = "";
    for row in first.iter().chain(entry.body.filled_rows()) {
        if row.indent <= key_indent
            && let Some([key, value]) = groups(key_line, row.text)
        {
            annotations.insert(key.into(), value.into());
            last_key = key;
        } else if let Some(Json::String(value)) = annotations.get_mut(last_key) {
            if !value.is_empty() {
                value.push('\n');
            }
            value.push_str(&row.text_beyond(key_indent + ANNOTATION_VALUE_INDENT));
        }
    }
    annotations.into()
}

/// The first key shares its line with `Annotations:`, so all the rows below may belong to its value.
fn annotation_key_indent(entry: Entry) -> usize {
    let least = entry.body.filled_rows().map(|row| row.indent).filter(|indent| *indent > 0).min().unwrap_or(0);
    let first = entry.body.rows.first().map_or(0, |row| row.indent);
    let is_one_long_value = entry.value.ends_with(':') && least >= first;
    if is_one_long_value { least.saturating_sub(ANNOTATION_VALUE_INDENT) } else { least }
}

/// A table of conditions, whose columns differ by kind.
pub fn conditions(entry: Entry) -> Json {
    entry.body.lines().filter_map(condition).collect()
}

/// A type and a status, then up to two dates, a reason and a message.
pub fn condition(line: &str) -> Option<Json> {
    let layout = pattern!(r"^(\S+) +(True|False|Unknown)(?: +(\w{3}, .{26}))?(?: +(\w{3}, .{26}))?(?: +(.*))?$");
    let [name, status, first_date, second_date, explanation] = groups(layout, line)?;
    let (heartbeat, transition) = if second_date.is_empty() { ("", first_date) } else { (first_date, second_date) };
    let mut condition = json!({ "type": name, "status": status });
    set(&mut condition, "lastHeartbeatTime", date(heartbeat));
    set(&mut condition, "lastTransitionTime", date(transition));
    let (reason, message) = explanation.split_once(' ').unwrap_or((explanation, ""));
    // Columns stand at least two spaces apart, so a word that one space follows is a part of the message.
    let lacks_reason = line.contains("  ") && !message.is_empty() && !message.starts_with(' ');
    if lacks_reason {
        set_text(&mut condition, "message", explanation);
    } else {
        set_text(&mut condition, "reason", reason);
        set_text(&mut condition, "message", message.trim_ascii_start());
    }
    Some(condition)
}

/// `key=value:Effect op=Exists for 300s`, which is also the form of a node's taint.
pub fn toleration(line: &str) -> Json {
    if let Some(operator) = line.strip_prefix("op=") {
        return json!({ "operator": fields::first_word(operator) });
    }
    let layout = pattern!(r"^([^\s=:]*?)(?:=([^\s:]*))?(?::(\w+))?(?:(?:^| )op=(\w+))?(?: for (\d+)s)?$");
    let Some([key, value, effect, operator, seconds]) = groups(layout, line) else {
        return json!({ "key": line });
    };
    let mut toleration = json!({});
    set_text(&mut toleration, "key", key);
    set_text(&mut toleration, "value", value);
    set_text(&mut toleration, "effect", effect);
    set_text(&mut toleration, "operator", operator);
    set(&mut toleration, "tolerationSeconds", fields::number(seconds));
    toleration
}
