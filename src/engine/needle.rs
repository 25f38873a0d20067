//! Finds the words by which a link of the first release names its line. `managedFields` repeats the name of every
//! field, so it is passed over.

use std::ops::Range;

use memchr::memmem;
use serde::de::IgnoredAny;

const YAML_KEY: &[u8] = b"managedFields:";
const JSON_KEY: &[u8] = b"\"managedFields\":";
/// kubectl sorts keys, so this is the one that follows `managedFields`.
const NEXT_YAML_KEY: &[u8] = b" name: ";

/// Where the words first stand in the text of one record, outside its `managedFields`.
pub fn find(text: &[u8], words: &str) -> Option<usize> {
    let managed = managed_fields(text).unwrap_or_default();
    memmem::find_iter(text, words).find(|at| !managed.contains(at))
}

fn managed_fields(text: &[u8]) -> Option<Range<usize>> {
    if let Some(key) = memmem::find(text, JSON_KEY) {
        let value = key + JSON_KEY.len();
        return Some(key..value + json_value_length(&text[value..]));
    }
    let key = memmem::find(text, YAML_KEY)?;
    let rest = &text[key..];
    let length = match memchr::memrchr(b'\n', &text[..key]) {
        Some(line_break) => yaml_block_length(rest, key - line_break - 1),
        // The text has lost its line breaks.
        None => memmem::find(rest, NEXT_YAML_KEY).unwrap_or(rest.len()),
    };
    Some(key..key + length)
}

fn json_value_length(text: &[u8]) -> usize {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => values.byte_offset(),
        _ => text.len(),
    }
}

/// The length of a key's line with the lines of its value, which are indented further or are items of a list.
fn yaml_block_length(text: &[u8], key_indent: usize) -> usize {
    let mut length = 0;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        let content = line.trim_ascii_start();
        let is_inside = line.len() - content.len() > key_indent || content.is_empty() || content.starts_with(b"- ");
        if length > 0 && !is_inside {
            break;
        }
        length += line.len();
    }
    length
}
