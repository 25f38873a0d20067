//! Writes YAML as kubectl does. `serde_yaml` would leave dates and words such as `yes` unquoted, which kubectl and
//! other YAML 1.1 readers would then take for something else than strings.

use serde_json::Value as Json;

use super::escape;
use crate::model::pattern::pattern;

const INDENT: usize = 2;

/// A mapping's entries, or a list's items, at the left margin.
pub fn write(value: &Json) -> String {
    let mut out = String::new();
    write_collection(value, 0, &mut out);
    out
}

fn write_collection(value: &Json, indent: usize, out: &mut String) {
    match value {
        Json::Object(entries) => {
            for (key, inner) in entries {
                write_entry(key, inner, indent, out);
            }
        }
        Json::Array(items) => {
            for item in items {
                write_item(item, indent, out);
            }
        }
        _ => {}
    }
}

fn write_entry(key: &str, value: &Json, indent: usize, out: &mut String) {
    write_margin(indent, out);
    out.push_str(&inline_string(key));
    if has_children(value) {
        out.push_str(":\n");
        write_collection(value, if value.is_array() { indent } else { indent + INDENT }, out);
    } else {
        out.push_str(": ");
        write_scalar(value, indent + INDENT, out);
    }
}

fn write_item(item: &Json, indent: usize, out: &mut String) {
    write_margin(indent, out);
    out.push_str("- ");
    if has_children(item) {
        write_collection(item, indent + INDENT, out);
    } else {
        write_scalar(item, indent + INDENT, out);
    }
}

/// What follows a dash on its line needs none.
fn write_margin(indent: usize, out: &mut String) {
    if out.ends_with('\n') {
        out.extend(std::iter::repeat_n(' ', indent));
    }
}

pub(super) fn has_children(value: &Json) -> bool {
    match value {
        Json::Object(entries) => !entries.is_empty(),
        Json::Array(items) => !items.is_empty(),
        _ => false,
    }
}

fn write_scalar(value: &Json, indent: usize, out: &mut String) {
    match value {
        Json::String(text) if fits_block(text) => write_block(text, indent, out),
        Json::String(text) => out.push_str(&inline_string(text)),
        other => out.push_str(&other.to_string()),
    }
    out.push('\n');
}

/// Whether a text has several lines, and a `|` block would give it back unchanged.
pub(super) fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && text.chars().all(|character| character == '\n' || is_printable(character))
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && !text.ends_with(' ')
        && !text.contains(" \n")
}

fn write_block(text: &str, indent: usize, out: &mut String) {
    out.push_str(if text.ends_with('\n') { "|" } else { "|-" });
    for line in text.lines() {
        out.push('\n');
        if !line.is_empty() {
            write_margin(indent, out);
            out.push_str(line);
        }
    }
}

fn inline_string(text: &str) -> String {
    if !text.chars().all(is_printable) || reads_as_other_type(text) {
        double_quoted(text)
    } else if has_syntax(text) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        text.into()
    }
}

fn is_printable(character: char) -> bool {
    !escape::is_unsafe(character) && !matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether YAML 1.1 would take a plain text for a null, a merge key, a boolean, a number or a date.
fn reads_as_other_type(text: &str) -> bool {
    let other_type = pattern!(
        r"^(?i:|~|=|<<|null|true|false|yes|no|on|off|y|n",
        r"|[-+]?\.(inf|nan)|[-+]?(0[xob][0-9a-f_]+|[0-9_:]*\.?[0-9_]*(e[-+]?[0-9]+)?)",
        r"|[0-9]{4}-[0-9]+-[0-9]+([t ].*)?)$"
    );
    other_type.is_match(text) && text != "."
}

fn has_syntax(text: &str) -> bool {
    pattern!(r#"^([\s,\[\]{}#&*!|>'"%@`]|[-?:]( |$)|---|\.\.\.)|: | #|[:\s]$"#).is_match(text)
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::new();
    for character in Json::from(text).to_string().chars() {
        if is_printable(character) {
            quoted.push(character);
        } else {
            quoted += &escape::unicode_escape(character);
        }
    }
    quoted
}
