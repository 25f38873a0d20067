//! Parts a command or prose from the collapsed output that follows it on the same line.

use crate::model::pattern::pattern;
use crate::read::collapsed;
use crate::read::text::{Line, is_prompt};

/// A line of up to this length has no room for both.
const SHORT_LINE_BYTES: usize = 100;
/// Text of up to so many lines may have been collapsed as a whole.
const COLLAPSED_TEXT_LINES: usize = 3;

pub fn split(lines: Vec<Line>) -> Vec<Line> {
    let may_be_collapsed = lines.len() <= COLLAPSED_TEXT_LINES;
    let may_be_joined = |line: &Line| line.text.len() > SHORT_LINE_BYTES && (is_command(line) || may_be_collapsed);
    if !lines.iter().any(may_be_joined) {
        return lines;
    }
    let mut parted = Vec::with_capacity(lines.len());
    for line in lines {
        let cuts = if may_be_joined(&line) && !is_one_document(&line) { cuts_in(&line) } else { Vec::new() };
        if cuts.is_empty() {
            parted.push(line);
            continue;
        }
        let mut start = 0;
        for end in cuts.into_iter().chain([line.text.len()]) {
            parted.push(Line::new(&line.text[start..end], line.range_of(start..end)));
            start = end;
        }
    }
    parted
}

fn is_command(line: &Line) -> bool {
    line.indent() == 0 && is_prompt(line.content())
}

/// YAML and JSON may quote any output in their values.
fn is_one_document(line: &Line) -> bool {
    let content = line.content();
    (collapsed::is_collapsed(content) || content.starts_with(['{', '['])) && !is_prompt(content)
}

/// Where a command or an output starts, after the line's own start.
fn cuts_in(line: &Line) -> Vec<usize> {
    let starts = pattern!(
        r"(?:^|\s)(\$ (?:kubectl|oc|k) |(?:NAMESPACE +)?(?:NAME +[A-Z-]{3,} |LAST SEEN +[A-Z]{4})|Name: +\S+ +Namespace: |",
        r"(?:--- )?apiVersion: +\S+ +(?:items|kind): |Events: +Type )"
    );
    let mut cuts = Vec::new();
    let mut is_in_output = false;
    for start in starts.captures_iter(&line.text).filter_map(|found| found.get(1)) {
        let is_command = start.as_str().starts_with('$');
        let is_table = start.as_str().starts_with("NAME") || start.as_str().starts_with("LAST");
        let word_before = line.text[..start.start()].split_whitespace().next_back();
        let is_in_header = word_before.is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()));
        // The readers of `describe` text and of YAML find their next object themselves.
        let starts_output = (is_table || !is_in_output) && !is_in_header;
        if (is_command || starts_output) && start.start() > line.indent() {
            cuts.push(start.start());
        }
        is_in_output = !is_command;
    }
    cuts
}
