//! Keeps a dump's control and direction characters from driving a terminal or disguising a line.

use serde::Serialize;

/// The only control of ASCII above the space.
const DELETE: u8 = 0x7f;

/// Controls, the marks and overrides of writing direction, and the separators that some viewers break a line at.
pub fn is_unsafe(character: char) -> bool {
    let is_direction =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_direction || matches!(character, '\u{2028}' | '\u{2029}')
}

/// One line that is safe to print.
pub fn printable(text: &str) -> String {
    let safe = |character: char| {
        if character.is_whitespace() {
            ' '
        } else if is_unsafe(character) {
            char::REPLACEMENT_CHARACTER
        } else {
            character
        }
    };
    text.chars().map(safe).collect()
}

/// The spelling that JSON and YAML share, for a character of the basic plane.
pub fn unicode_escape(character: char) -> String {
    format!("\\u{:04x}", u32::from(character))
}

/// Indented JSON, without a final line break.
pub fn pretty_json(value: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string_pretty(value).map(escape_json)
}

/// JSON on one line, without a line break.
pub fn compact_json(value: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string(value).map(escape_json)
}

/// `serde_json` escapes only the controls below the space. Any other can stand only in a string, where an escape means
/// the same.
fn escape_json(json: String) -> String {
    if json.is_ascii() && !json.as_bytes().contains(&DELETE) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    let mut rest = json.as_str();
    while let Some(at) = rest.bytes().position(|byte| byte >= DELETE) {
        escaped += &rest[..at];
        let mut characters = rest[at..].chars();
        match characters.next() {
            Some(character) if is_unsafe(character) => escaped += &unicode_escape(character),
            character => escaped.extend(character),
        }
        rest = characters.as_str();
    }
    escaped + rest
}
