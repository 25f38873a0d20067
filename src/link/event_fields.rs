//! The fields of an event's record, under their names in `v1` and in `events.k8s.io/v1`.

use crate::model::form::Form;
use crate::model::pattern::between;
use crate::model::time::{Age, Time};
use crate::model::tree::Value;
use crate::read::record::Record;

/// The first of each list that is set counts.
const FIRST_DATE: [&str; 3] = ["firstTimestamp", "eventTime", "deprecatedFirstTimestamp"];
const LAST_DATE: [&str; 6] = [
    "series.lastObservedTime",
    "lastTimestamp",
    "deprecatedLastTimestamp",
    "eventTime",
    "firstTimestamp",
    "metadata.creationTimestamp",
];
const COUNT: [&str; 3] = ["series.count", "count", "deprecatedCount"];

pub fn message(event: Value<'_>) -> &str {
    let message = event.get("message");
    if message.exists() { message.text() } else { event.get("note").text() }
}

/// The reference to the object that it is about.
pub fn regarding(event: Value) -> Value {
    let involved = event.get("involvedObject");
    if involved.exists() { involved } else { event.get("regarding") }
}

pub fn first_date(event: Value) -> Option<Time> {
    FIRST_DATE.iter().find_map(|path| event.at(path).time())
}

pub fn last_date(event: Value) -> Option<Time> {
    LAST_DATE.iter().find_map(|path| event.at(path).time())
}

pub fn count(record: &Record) -> Option<i64> {
    let stated = COUNT.iter().find_map(|path| record.root().at(path).integer().filter(|count| *count > 0));
    // These forms leave out a count of one. A row may lack the column.
    stated.or((record.form > Form::Cut).then_some(1))
}

/// `key` is `age`, or `firstAge` for the first time of a repeated event.
pub fn printed_age(record: &Record, key: &str) -> Option<Age> {
    Age::parse(record.printed().get(key).text())
}

/// The container that it is about, by its field path or else by the kubelet's message.
pub fn container(event: Value<'_>) -> Option<&str> {
    if let Some(name) = between(regarding(event).text_at("fieldPath"), "{", "}") {
        return Some(name);
    }
    let message = message(event);
    let word_after =
        |phrase: &str| message.split_once(phrase)?.1.trim_start_matches([':', ' ']).split([' ', '\n']).next();
    // Old kubelets wrote "Started container with id …".
    let name_after = |phrase: &str| word_after(phrase).filter(|word| !matches!(*word, "" | "with"));
    match event.get("reason").text() {
        "Created" => name_after("Created container"),
        "Started" => name_after("Started container"),
        "Killing" => word_after("Stopping container ").or_else(|| between(message, "Container ", " failed")),
        "BackOff" => between(message, "failed container ", " in pod"),
        _ => None,
    }
}
