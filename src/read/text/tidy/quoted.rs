//! Output that Ansible or a test runner printed as a quoted string becomes lines again.

use std::borrow::Cow;

use regex::Match;

use super::prefix;
use crate::model::pattern::pattern;
use crate::read::text::line::{FENCE, Line};

/// Appends a line, or else the lines of the output that it holds as Ansible's JSON.
pub fn push_unescaped<'a>(line: Line<'a>, lines: &mut Vec<Line<'a>>) {
    if let Some(text) = list_entry(line.content())
        && lines.last().is_some_and(is_in_output_list)
    {
        return lines.push(Line { text: text.into(), ..line });
    }
    let Some(output) = output_value(&line.text) else { return lines.push(line) };
    let json_string = pattern!(r#""(?:[^"\\]|\\.)*""#);
    for quoted in json_string.find_iter(output.as_str()) {
        let range = line.range_of(output.start() + quoted.start()..output.start() + quoted.end());
        let text: String = serde_json::from_str(quoted.as_str()).unwrap_or_default();
        for part in text.split('\n') {
            lines.push(Line::new(part, range.clone()));
        }
    }
    lines.push(Line::new(FENCE, line.range.end..line.range.end));
}

/// What a line would stand for in a JSON list that has a string a line.
fn list_entry(content: &str) -> Option<String> {
    if matches!(content, "]" | "],") {
        return Some(FENCE.into());
    }
    let entry = content.trim_end_matches(',');
    if entry.starts_with('"') && entry.ends_with('"') { serde_json::from_str(entry).ok() } else { None }
}

/// Whether a line opens a list of output lines, or is one of them.
fn is_in_output_list(line: &Line) -> bool {
    // At this stage, only the lines that came out of a string own their text.
    let was_unescaped = matches!(line.text, Cow::Owned(_)) && !line.is_fence();
    was_unescaped || pattern!(r#"^"([\w.]*_lines|msg)": \[$"#).is_match(line.content())
}

/// The string of several lines, or the list of strings, in which a line holds kubectl's output.
fn output_value(line: &str) -> Option<Match<'_>> {
    if !line.contains("stdout") && !line.contains("\"msg\"") {
        return None;
    }
    let member = pattern!(
        r#""(?:[\w.]*stdout(?:_lines)?|msg)": *("(?:[^"\\]|\\.)*\\n(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*",? *)+\])"#
    );
    let value = member.captures(line)?.get(1)?;
    (prefix::has_anchor(value.as_str()) || value.as_str().contains("apiVersion")).then_some(value)
}

/// Some tools print output as one quoted string of many lines, between `stdout:` and `stderr:`.
pub fn unquote_stdout(lines: &mut [Line]) {
    for output in lines.split_mut(|line| line.content() == "stdout:").skip(1) {
        let Some(first) = output.first_mut() else { continue };
        let Some(unquoted) = first.text.trim_ascii_start().strip_prefix('"') else { continue };
        first.text = unquoted.to_owned().into();
        for line in output.iter_mut().filter(|line| line.text.contains("\\\"")) {
            line.text = line.text.replace("\\\"", "\"").into();
        }
        if let Some(last) = closing_line(output).and_then(|index| output.get_mut(index)) {
            last.text = last.text.strip_suffix('"').unwrap_or(&last.text).to_owned().into();
        }
    }
}

/// The closing quote has a line of its own, or else ends the last line before `stderr:`.
fn closing_line(output: &[Line]) -> Option<usize> {
    if let Some(alone) = output.iter().rposition(|line| line.content() == "\"") {
        return Some(alone);
    }
    let stderr = output.iter().position(|line| line.content() == "stderr:" && line.indent() == 0);
    output[..stderr.unwrap_or(output.len())].iter().rposition(|line| !line.is_blank())
}
