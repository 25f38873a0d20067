//! Writes YAML as kubectl does. `serde_yaml` would leave dates and words such as `yes` unquoted, which kubectl and
//! other YAML 1.1 readers would then take for something else than strings.

use serde_json::Value as Json;

use crate::model::pattern::pattern;

/// A mapping's entries, or a list's items, at the left margin.
pub fn write(value: &Json) -> String {
    let mut text = String::new();
    collection(value, 0, false, &mut text);
    text
}

fn collection(value: &Json, indent: usize, on_dash_line: bool, out: &mut String) {
    let margin = |index: usize, out: &mut String| {
        out.extend(std::iter::repeat_n(' ', if index == 0 && on_dash_line { 0 } else { indent }))
    };
    for (index, (key, inner)) in value.as_object().into_iter().flatten().enumerate() {
        margin(index, out);
        out.push_str(&string(key));
        if is_collection(inner) {
            out.push_str(":\n");
            collection(inner, if inner.is_array() { indent } else { indent + 2 }, false, out);
        } else {
            out.push_str(": ");
            scalar(inner, indent + 2, out);
        }
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        margin(index, out);
        out.push_str("- ");
        if is_collection(item) { collection(item, indent + 2, true, out) } else { scalar(item, indent + 2, out) }
    }
}

fn is_collection(value: &Json) -> bool {
    value.as_object().is_some_and(|entries| !entries.is_empty())
        || value.as_array().is_some_and(|items| !items.is_empty())
}

fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn scalar(value: &Json, indent: usize, out: &mut String) {
    let fits_block = |text: &str| {
        let clean = text.chars().all(|character| character == '\n' || is_printable(character));
        clean
            && !text.starts_with([' ', '\n'])
            && !text.ends_with("\n\n")
            && !text.ends_with(' ')
            && !text.contains(" \n")
    };
    match value {
        Json::String(text) if text.contains('\n') && fits_block(text) => {
            out.push_str(if text.ends_with('\n') { "|" } else { "|-" });
            for line in text.lines() {
                out.extend(["\n", &" ".repeat(if line.is_empty() { 0 } else { indent }), line]);
            }
        }
        Json::String(text) => out.push_str(&string(text)),
        other => out.push_str(&other.to_string()),
    }
    out.push('\n');
}

fn string(text: &str) -> String {
    let other_type = pattern!(
        r"^(?i:|~|=|<<|null|true|false|yes|no|on|off|y|n|[-+]?\.(inf|nan)|[-+]?(0[xob][0-9a-f_]+|[0-9_:]*\.?[0-9_]*(e[-+]?[0-9]+)?)|[0-9]{4}-[0-9]+-[0-9]+([t ].*)?)$"
    );
    if !text.chars().all(is_printable) || (other_type.is_match(text) && text != ".") {
        let escape = |character: char| {
            if is_printable(character) { character.to_string() } else { format!("\\u{:04x}", u32::from(character)) }
        };
        return Json::from(text).to_string().chars().map(escape).collect();
    }
    let has_syntax = pattern!(r#"^([\s,\[\]{}#&*!|>'"%@`]|[-?:]( |$)|---|\.\.\.)|: | #|[:\s]$"#).is_match(text);
    if has_syntax { format!("'{}'", text.replace('\'', "''")) } else { text.into() }
}
