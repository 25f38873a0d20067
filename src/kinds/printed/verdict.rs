//! The columns in which any kind says how it is. They become conditions.

use serde_json::{Value as Json, json};

use super::fields::{self, push, set};
use super::table::{ANY_WORD, CAPITALIZED, Cells, Content, is_number, is_ratio};
use crate::model::pattern::{between, pattern};

/// Columns of `True` and `False`, with the condition that each stands for.
const CONDITION_COLUMNS: [(&str, &str); 13] = [
    ("READY", "Ready"),
    ("READYTOUSE", "Ready"),
    ("AVAILABLE", "Available"),
    ("PROGRESSING", "Progressing"),
    ("DEGRADED", "Degraded"),
    ("UPDATED", "Updated"),
    ("UPDATING", "Updating"),
    ("SYNCED", "Synced"),
    ("HEALTHY", "Healthy"),
    ("SUCCEEDED", "Succeeded"),
    ("ACCEPTED", "Accepted"),
    ("PROGRAMMED", "Programmed"),
    ("RECONCILED", "Reconciled"),
];

/// Columns that hold one word for the whole object.
const STATE_COLUMNS: [&str; 5] = ["HEALTH", "HEALTHSTATUS", "STATUS", "PHASE", "STATE"];

/// A condition's status, in whatever case a tool prints it.
pub fn truth(word: &str) -> Option<&'static str> {
    ["True", "False", "Unknown"].into_iter().find(|truth| truth.eq_ignore_ascii_case(word))
}

/// What a column of a kind that we do not know is likely to hold, by its name.
pub fn likely_content(column: &str, all: &[&str]) -> Content {
    let has_message =
        all.windows(2).any(|pair| matches!(pair, ["READY", "MESSAGE" | "STATUS"] | ["STATUS", "MESSAGE"]));
    match column {
        "READY" if has_message => Content::Word(|word| truth(word).is_some() || is_ratio(word) || is_number(word)),
        "STATUS" if has_message && !all.contains(&"MESSAGE") => Content::Message,
        "STATUS" if has_message => CAPITALIZED,
        "URL"
        | "REVISION"
        | "PREV"
        | "LATEST"
        | "PREVROLLEDOUTREVISION"
        | "LATESTREADYREVISION"
        | "LATESTCREATED"
        | "LATESTREADY"
        | "CHART"
        | "VERSION" => Content::MostlyWord(|word| truth(word).is_none()),
        _ => ANY_WORD,
    }
}

/// The condition that stands for a word such as `Failed` or `Degraded`. `None` for a word that tells of no fault.
pub fn of_state(word: &str, message: Option<&str>) -> Option<Json> {
    let fault = pattern!(
        r"^(?i:failed|failure|error|errored|degraded|unhealthy|unavailable|notready|invalid|missing|faulted|red|health_err)$",
        r"|^[A-Z][A-Za-z]*(Failed|Failure|Error|BackOff)$|^(Failed|Error|Err)[A-Z][A-Za-z]*$"
    );
    if !fault.is_match(word) || word.starts_with("No") && !word.starts_with("Not") {
        return None;
    }
    let mut condition = json!({ "type": "Healthy", "status": "False", "reason": word });
    set(&mut condition, "message", message);
    Some(condition)
}

/// Operators print their conditions as columns of `True` and `False`, and an APIService adds the reason in brackets.
pub fn fill_conditions(cells: &Cells, object: &mut Json) {
    let status = cells.get("STATUS");
    let message = cells.get("MESSAGE").or(cells.get("ERROR")).or(status.filter(|text| text.contains(' ')));
    let reason = cells.get("REASON").or(status.filter(|word| !word.contains(' ') && truth(word).is_none()));
    // The OpenStack operators, among others, print the Ready condition's status under STATUS.
    let as_ready = cells.printed("READY").is_none().then_some(("STATUS", "Ready"));
    let mut has_conditions = false;
    for (column, name) in CONDITION_COLUMNS.into_iter().chain(as_ready) {
        let Some(cell) = cells.get(column) else { continue };
        let Some(status) = truth(fields::first_word(cell))
            .filter(|word| column != "STATUS" || *word != "Unknown" || message.is_some())
        else {
            continue;
        };
        let mut condition = json!({ "type": name, "status": status });
        set(&mut condition, "reason", between(cell, "(", ")").or(reason));
        set(&mut condition, "message", message);
        push(object, "status.conditions", condition);
        has_conditions = true;
    }
    // A kind with a phase of its own is judged by that.
    if has_conditions || object.pointer("/status/phase").is_some() {
        return;
    }
    let explanation = message.or(cells.get("REASON"));
    if let Some(condition) = STATE_COLUMNS.iter().find_map(|column| of_state(cells.get(column)?, explanation)) {
        push(object, "status.conditions", condition);
    }
}
