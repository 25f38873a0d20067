//! Hides the credentials that a pod template spells out, in its environment, its arguments and its addresses.

use serde_json::Value as Json;

use super::redact::{credential_ranges, names_credential};
use super::secrets::HIDDEN;
use crate::model::pattern::pattern;

pub fn hide_credentials(json: &mut Json) {
    match json {
        Json::Object(fields) => {
            let is_credential = fields.get("name").and_then(Json::as_str).is_some_and(names_credential);
            for (key, value) in fields {
                if is_credential && key == "value" {
                    *value = HIDDEN.into();
                } else {
                    hide_credentials(value);
                }
            }
        }
        Json::Array(items) => {
            let mut follows_flag = false;
            for item in items {
                let flag = item.as_str().filter(|word| word.starts_with('-'));
                let is_credential = follows_flag && flag.is_none();
                follows_flag = flag.is_some_and(|flag| !flag.contains('=') && names_credential(flag));
                if is_credential {
                    *item = HIDDEN.into();
                } else {
                    hide_credentials(item);
                }
            }
        }
        Json::String(text) => hide_in_text(text),
        _ => {}
    }
}

fn hide_in_text(text: &mut String) {
    let mut hidden = String::new();
    let mut written = 0;
    for range in credential_ranges(text) {
        hidden += &text[written..range.start];
        hidden += HIDDEN;
        written = range.end;
    }
    hidden += &text[written..];
    // The password of `scheme://user:password@host`.
    *text = pattern!(r"(://[^:/@\s]*:)[^/\s]+@").replace_all(&hidden, format!("${{1}}{HIDDEN}@")).into_owned();
}
