//! Redacts every string of a report, so that a field that is added later is covered too.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::span::Class;
use super::{Redactor, credential_words};
use crate::model::pattern::pattern;
use crate::privacy::secrets;

/// Fields that hold our own words or times, on which scripts depend.
const FIXED: [&str; 14] = [
    "rule",
    "cause",
    "severity",
    "state",
    "format",
    "ready",
    "first",
    "last",
    "since",
    "age",
    "what",
    "captured",
    "holds",
    "not_after",
];
/// Fields that mostly hold one word of Kubernetes' own, such as `CrashLoopBackOff`.
const TERMS: [&str; 3] = ["status", "type", "reason"];
/// Fields that hold a part of the user's own object.
const QUOTED: [&str; 2] = ["before", "after"];

/// Whose the keys of a mapping are.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Ours,
    Users,
}

impl Redactor {
    /// A name that any string introduces is replaced in all of them. Where the result is not of the report's shape,
    /// there is an error and no text.
    pub fn apply<T: Serialize + DeserializeOwned>(&mut self, report: &T) -> serde_json::Result<T> {
        let mut json = serde_json::to_value(report)?;
        self.learn_from(&json);
        self.walk(&mut json, Keys::Ours);
        serde_json::from_value(json)
    }

    fn learn_from(&mut self, json: &Json) {
        match json {
            Json::String(text) => self.learn(text),
            Json::Array(items) => {
                for item in items {
                    self.learn_from(item);
                }
            }
            Json::Object(entries) => {
                for value in entries.values() {
                    self.learn_from(value);
                }
            }
            _ => {}
        }
    }

    fn walk(&mut self, json: &mut Json, keys: Keys) {
        match json {
            Json::String(text) => {
                self.replace_organisation(text);
                *text = self.replace_shortened(text);
            }
            Json::Array(items) => {
                for item in items {
                    self.walk(item, keys);
                }
            }
            Json::Object(entries) if keys == Keys::Ours => self.walk_ours(entries),
            Json::Object(entries) => self.walk_users(entries),
            _ => {}
        }
    }

    fn walk_ours(&mut self, entries: &mut Map<String, Json>) {
        for (key, mut value) in std::mem::take(entries) {
            if !value.as_str().is_some_and(|text| is_fixed(&key, text)) {
                self.walk(&mut value, if QUOTED.contains(&key.as_str()) { Keys::Users } else { Keys::Ours });
            }
            // The counts have keys such as `Kind.group`, and a group may be a company's domain.
            let key = if key.contains('.') { self.replace(&key) } else { key };
            entries.insert(key, value);
        }
    }

    /// A certificate's subject says whose it is. Kubernetes puts groups such as `system:nodes` there, which stay.
    fn replace_organisation(&mut self, text: &mut String) {
        let attribute = pattern!(r"(?-u:\b)(O|OU|L|ST|STREET)=((?:\\.|[^,\\])+)");
        if !text.contains("CN=") && !text.starts_with("O=") && !text.starts_with("OU=") {
            return;
        }
        let replaced = attribute.replace_all(text, |found: &regex::Captures| match &found[2] {
            group if group.starts_with("system:") || group == "openshift" => found[0].to_owned(),
            name => format!("{}={}", &found[1], self.stand_in(Class::Organisation, name)),
        });
        *text = replaced.into_owned();
    }

    fn walk_users(&mut self, entries: &mut Map<String, Json>) {
        for (key, mut value) in std::mem::take(entries) {
            match &mut value {
                Json::String(text) if text != secrets::HIDDEN && credential_words::named_by(&key).is_some() => {
                    *text = self.stand_in(Class::Token, text);
                }
                other => self.walk(other, Keys::Users),
            }
            entries.insert(self.replace(&key), value);
        }
    }

    /// A word that a summary cut short has lost its shape, so what is left of it goes too.
    fn replace_shortened(&mut self, text: &str) -> String {
        let redacted = self.replace(text);
        if redacted.contains('…') { pattern!(r"\S*…").replace_all(&redacted, "…").into_owned() } else { redacted }
    }
}

fn is_fixed(key: &str, text: &str) -> bool {
    FIXED.contains(&key) || (TERMS.contains(&key) && !text.contains(['.', ' ', '-', '=', '@']))
}
