//! Tells what may hold a Secret's values, in text that becomes no Secret record. Where in doubt, it may.

use std::ops::Range;

use super::holds;
use crate::model::pattern::pattern;
use crate::model::tree::{Tag, Value};

const SECRET_FIELDS: [&str; 7] = ["apiVersion", "data", "immutable", "kind", "metadata", "stringData", "type"];

/// `data` as a key, in YAML and in JSON.
const DATA_KEYS: [&str; 5] = [" data:", "\ndata:", "#data:", "\"data\"", "stringData"];

/// Base64 comes in groups of so many characters.
const BASE64_GROUP: usize = 4;

/// For text that could not be parsed.
pub fn in_text(text: &[u8]) -> bool {
    let has_data = text.starts_with(b"data:") || DATA_KEYS.into_iter().any(|key| holds(text, key));
    let is_config_map = || pattern!(r#"kind"?: *"?ConfigMap"#).is_match(&String::from_utf8_lossy(text));
    holds(text, "Secret") || (has_data && !is_config_map())
}

/// For a parsed document that is no object, such as the start of a Secret or a wrapper around some.
pub fn in_document(root: Value) -> bool {
    let mut mappings = std::iter::once(root).chain(root.descendants()).filter(|value| value.tag() == Tag::Map);
    mappings.any(may_be_secret)
}

fn may_be_secret(mapping: Value) -> bool {
    let data = mapping.get("data");
    if mapping.get("stringData").exists() {
        return true;
    }
    // Text may have been cut inside the kind.
    if !data.exists() || !"secret".starts_with(&mapping.text_at("kind").to_ascii_lowercase()) {
        return false;
    }
    let is_flat = data.children().all(Value::is_empty);
    let is_encoded = !data.is_empty() && data.children().all(|entry| is_base64(entry.text()));
    mapping.get("kind").exists() || is_encoded || (is_flat && has_only_secret_fields(mapping))
}

fn is_base64(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    !text.is_empty() && text.len().is_multiple_of(BASE64_GROUP) && text.bytes().all(is_digit)
}

fn has_only_secret_fields(mapping: Value) -> bool {
    mapping.children().all(|field| SECRET_FIELDS.contains(&field.key()))
}

/// Whether an object has the fields of a Secret and no others. Without a `type` it may as well be a ConfigMap.
pub fn is_shaped_like_secret(object: Value) -> bool {
    object.get("data").or(object.get("stringData")).exists() && has_only_secret_fields(object)
}

/// Whether a line is a comment that holds an entry, rather than prose or a heading.
pub fn is_commented_entry(line: &str) -> bool {
    pattern!(r#"^\s*#[#\s]*(- )?["']?[\w./-]+["']? ?[:=]"#).is_match(line)
}

/// The runs of comment lines in YAML that hold an entry.
pub fn commented_entries(text: &[u8]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut run = 0..0;
    let mut has_entry = false;
    for line in comment_lines(text) {
        if line.start > run.end {
            runs.extend(has_entry.then_some(run));
            run = line.clone();
            has_entry = false;
        }
        run.end = line.end;
        has_entry |= is_commented_entry(&String::from_utf8_lossy(&text[line]));
    }
    runs.extend(has_entry.then_some(run));
    runs
}

/// Each with its line break.
fn comment_lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut checked = 0;
    while let Some(distance) = memchr::memchr(b'#', &text[checked..]) {
        let sign = checked + distance;
        let start = memchr::memrchr(b'\n', &text[..sign]).map_or(0, |line_break| line_break + 1);
        checked = memchr::memchr(b'\n', &text[sign..]).map_or(text.len(), |line_break| sign + line_break + 1);
        if text[start..sign].trim_ascii().is_empty() {
            lines.push(start..checked);
        }
    }
    lines
}
