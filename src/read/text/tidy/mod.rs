//! Takes off what terminals, editors, Markdown and Ansible put around kubectl's lines.

mod joined;
mod prefix;
mod quoted;
mod wrapped;

use std::borrow::Cow;

pub use wrapped::{join_wrapped, wrapping_width};

use super::line::{FENCE, Line};
use crate::logs::colour;
use crate::model::pattern::pattern;
use crate::read::{Reading, holds};

const TAB_WIDTH: usize = 8;

/// Colour codes, no-break spaces where YAML needs plain ones, and zero-width spaces.
const STUMBLING_MARKS: [&str; 5] = ["\x1b[", ":\u{a0}", "\n\u{a0}", "\n \u{a0}", "\u{200b}"];

/// Whether a file's start shows marks that a YAML or JSON parser would stumble over.
pub fn needs_tidying(head: &[u8]) -> bool {
    let is_json = matches!(head.trim_ascii_start(), [b'{' | b'[', ..]);
    let has_tabs = !is_json && (holds(head, "\n\t") || holds(head, ":\t"));
    let has_only_carriage_returns = holds(head, "\r") && !holds(head, "\n");
    has_tabs || has_only_carriage_returns || STUMBLING_MARKS.into_iter().any(|mark| holds(head, mark))
}

pub fn line_ending(bytes: &[u8]) -> u8 {
    if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' }
}

/// The tidied lines of text that starts at `base` in its file.
pub fn lines<'a>(bytes: &'a [u8], base: u64, reading: &mut Reading) -> Vec<Line<'a>> {
    let mut lines = split(bytes, base);
    for line in &mut lines {
        clean(line);
    }
    quoted::unquote_stdout(&mut lines);
    prefix::strip(&mut lines, reading);
    for line in &mut lines {
        if reading.is_paste {
            remove_ticket_marks(line);
        }
        if let Some(text) = without_markdown(line) {
            line.text = text.into();
        }
    }
    joined::split(lines)
}

fn split(bytes: &[u8], base: u64) -> Vec<Line<'_>> {
    let ending = line_ending(bytes);
    let mut lines = Vec::with_capacity(memchr::memchr_iter(ending, bytes).count() + 1);
    let unfinished_end = (bytes.last() != Some(&ending)).then_some(bytes.len());
    let mut start = 0;
    for end in memchr::memchr_iter(ending, bytes).chain(unfinished_end) {
        let mut raw = &bytes[start..end];
        while let Some(shorter) = raw.strip_suffix(b"\r") {
            raw = shorter;
        }
        // On valid text, `from_utf8` is much faster than `from_utf8_lossy`.
        let text = std::str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::Borrowed);
        let range = base + start as u64..base + (start + raw.len()) as u64;
        quoted::push_unescaped(Line { text, range, unfinished: end == bytes.len() }, &mut lines);
        start = end + 1;
    }
    lines
}

/// Removes colour codes and invisible characters, and turns tabs and unusual spaces into plain ones.
fn clean(line: &mut Line) {
    if line.text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || line.is_fence() {
        return;
    }
    let mut text = String::with_capacity(line.text.len());
    let mut column = 0;
    for character in colour::plain(&line.text).chars() {
        let (replacement, count) = match character {
            '\t' => (' ', TAB_WIDTH - column % TAB_WIDTH),
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\r' => (' ', 1),
            '\u{200b}'..='\u{200f}' | '\u{feff}' | '\0'..='\x1f' => continue,
            other => (other, 1),
        };
        text.extend(std::iter::repeat_n(replacement, count));
        column += count;
    }
    if text != line.text {
        line.text = text.into();
    }
}

/// What stands for a character in HTML.
const ENTITIES: [(&str, &str); 5] =
    [("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("`<none>`", "<none>")];

/// In a ticket, a quote mark may stand on some lines only, and the row that matters may be in bold.
fn remove_ticket_marks(line: &mut Line) {
    if let Some(mark) = pattern!(r"^ ?(> ?)+").find(&line.text) {
        line.remove_start(mark.end());
    }
    for (entity, character) in ENTITIES {
        if line.text.contains(entity) {
            line.text = line.text.replace(entity, character).into();
        }
    }
    if let Cow::Owned(plain) = pattern!(r"(^| )\*\*([^* ][^*]*)\*\*( |$)").replace_all(&line.text, "$1$2$3") {
        line.text = plain.into();
    }
}

/// The line without the marks of Markdown, HTML or Jira. `None` where it has none.
fn without_markdown(line: &Line) -> Option<String> {
    let content = line.content();
    if !content.starts_with(['`', '~', '|', '<', '{', '+']) && !content.ends_with('`') {
        return None;
    }
    let fence = pattern!(r"^((```|~~~)+ ?[\w-]*|</?(pre|code|details)>|\{(code(:\w+)?|noformat)\})$");
    if fence.is_match(content) {
        return Some(FENCE.to_owned());
    }
    let table_rule = pattern!(r"^[|+][-=:+| ]+[|+]$");
    if table_rule.is_match(content) {
        return Some(String::new());
    }
    if let Some(row) = content.strip_prefix('|').and_then(|inner| inner.strip_suffix('|')) {
        let cells = row.split('|').map(|cell| cell.trim().trim_matches(['`', '*']));
        return Some(itertools::join(cells, "   "));
    }
    if content.starts_with("```") || content.ends_with("```") || pattern!("^`[^`]*`$").is_match(content) {
        // Indentation before an opening backtick is Markdown's, and any other is the output's.
        let quoted = if content.starts_with('`') { content } else { line.text.trim_ascii_end() };
        return Some(quoted.trim_matches('`').to_owned());
    }
    None
}
