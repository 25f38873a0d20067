//! Takes off what terminals, editors, Markdown and Ansible put around kubectl's lines.

use std::borrow::Cow;

use super::{Line, command, prefix};
use crate::model::pattern::{pattern, terminal_codes};

/// What a Markdown fence becomes: a blank line that can be told from the others.
pub const FENCE: &str = "\x0c";

/// Whether a file's start shows marks that a YAML or JSON parser would stumble over.
pub fn needs_tidying(head: &[u8]) -> bool {
    let holds = |mark: &str| memchr::memmem::find(head, mark.as_bytes()).is_some();
    let is_json = head.trim_ascii_start().starts_with(b"{") || head.trim_ascii_start().starts_with(b"[");
    let tabs = !is_json && (holds("\n\t") || holds(":\t"));
    tabs || ["\x1b[", ":\u{a0}", "\n\u{a0}", "\n \u{a0}", "\u{200b}"].into_iter().any(holds)
        || (holds("\r") && !holds("\n"))
}

pub fn line_ending(bytes: &[u8]) -> u8 {
    if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' }
}

pub fn lines(bytes: &[u8], base: u64) -> Vec<Line<'_>> {
    let ending = line_ending(bytes);
    let (mut lines, mut start) = (Vec::with_capacity(memchr::memchr_iter(ending, bytes).count() + 1), 0);
    for end in memchr::memchr_iter(ending, bytes).chain((bytes.last() != Some(&ending)).then_some(bytes.len())) {
        let raw = &bytes[start..end];
        let raw = &raw[..raw.iter().rposition(|byte| *byte != b'\r').map_or(0, |last| last + 1)];
        let text = std::str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::Borrowed);
        let range = base + start as u64..base + (start + raw.len()) as u64;
        unescape(Line { text, range, unfinished: end == bytes.len() }, &mut lines);
        start = end + 1;
    }
    lines.iter_mut().for_each(clean);
    unquote_output(&mut lines);
    prefix::strip(&mut lines);
    lines.iter_mut().for_each(strip_markdown);
    if lines.iter().any(|line| line.text.len() > 100 && may_be_joined(line, lines.len())) {
        let count = lines.len();
        lines = lines.into_iter().flat_map(|line| split_joined(line, count)).collect();
    }
    lines
}

/// Output inside Ansible's JSON, as one string or as a list of strings, becomes lines again.
fn unescape<'a>(line: Line<'a>, lines: &mut Vec<Line<'a>>) {
    let content = line.content();
    let in_list = content.starts_with('"') && content.trim_end_matches(',').ends_with('"');
    let single = in_list.then(|| serde_json::from_str::<String>(content.trim_end_matches(',')).ok()).flatten();
    let above = lines.last().map_or("", Line::content);
    let opens_list = pattern!(r#"^"([\w.]*_lines|msg)": \[$"#);
    // Lines that came out of a string own their text, which tells that the list goes on.
    let in_output = opens_list.is_match(above)
        || lines.last().is_some_and(|last| matches!(last.text, Cow::Owned(_)) && last.text != FENCE);
    if let Some(text) = single.or(matches!(content, "]" | "],").then(|| FENCE.into())).filter(|_| in_output) {
        return lines.push(Line { text: text.into(), ..line });
    }
    let output = pattern!(
        r#""(?:[\w.]*stdout(?:_lines)?|msg)": *("(?:[^"\\]|\\.)*\\n(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*",? *)+\])"#
    );
    let found = (content.contains("stdout") || content.contains("\"msg\""))
        .then(|| output.captures(&line.text)?.get(1))
        .flatten();
    let Some(found) = found.filter(|found| prefix::has_anchor(found.as_str()) || found.as_str().contains("apiVersion"))
    else {
        return lines.push(line);
    };
    for quoted in pattern!(r#""(?:[^"\\]|\\.)*""#).find_iter(found.as_str()) {
        let range = line.range_of(found.start() + quoted.start()..found.start() + quoted.end());
        let text: String = serde_json::from_str(quoted.as_str()).unwrap_or_default();
        lines.extend(text.split('\n').map(|text| Line {
            text: text.to_owned().into(),
            range: range.clone(),
            unfinished: false,
        }));
    }
    lines.push(Line { text: FENCE.into(), range: line.range.end..line.range.end, unfinished: false });
}

/// Some tools print output as one quoted string of many lines, between `stdout:` and `stderr:`.
fn unquote_output(lines: &mut [Line]) {
    for block in lines.split_mut(|line| line.content() == "stdout:").skip(1) {
        let Some(first) = block.first_mut().filter(|first| first.content().starts_with('"')) else { continue };
        first.text = first.text.trim_start()[1..].to_owned().into();
        let length =
            block.iter().position(|line| line.content() == "stderr:" && line.indent() == 0).unwrap_or(block.len());
        for line in block.iter_mut().filter(|line| line.text.contains("\\\"")) {
            line.text = line.text.replace("\\\"", "\"").into();
        }
        let closing = [
            block.iter().rposition(|line| line.content() == "\""),
            block[..length].iter().rposition(|line| !line.is_blank()),
        ];
        if let Some(last) = closing.into_iter().flatten().next().and_then(|index| block.get_mut(index)) {
            last.text = last.text.strip_suffix('"').unwrap_or(&last.text).to_owned().into();
        }
    }
}

/// Removes colour codes and invisible characters, and turns tabs and unusual spaces into plain ones.
fn clean(line: &mut Line) {
    if line.text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || line.text == FENCE {
        return;
    }
    let (mut text, mut column) = (String::with_capacity(line.text.len()), 0);
    for character in terminal_codes().replace_all(&line.text, "").chars() {
        let (character, count) = match character {
            '\t' => (' ', 8 - column % 8),
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\r' => (' ', 1),
            '\u{200b}'..='\u{200f}' | '\u{feff}' | '\0'..='\x1f' => (' ', 0),
            other => (other, 1),
        };
        text.extend(std::iter::repeat_n(character, count));
        column += count;
    }
    if text != line.text {
        line.text = text.into();
    }
}

fn strip_markdown(line: &mut Line) {
    let content = line.content();
    if !content.starts_with(['`', '~', '|', '<', '{', '+']) && !content.ends_with('`') {
        return;
    }
    let text =
        if pattern!(r"^((```|~~~)+ ?[\w-]*|</?(pre|code|details)>|\{(code(:\w+)?|noformat)\})$").is_match(content) {
            FENCE.to_owned()
        } else if pattern!(r"^[|+][-=:+| ]+[|+]$").is_match(content) {
            String::new()
        } else if let Some(cells) = content.strip_prefix('|').and_then(|inner| inner.strip_suffix('|')) {
            cells.split('|').map(|cell| cell.trim().trim_matches(['`', '*'])).collect::<Vec<_>>().join("   ")
        } else if content.starts_with("```") || content.ends_with("```") || pattern!("^`[^`]*`$").is_match(content) {
            if content.starts_with('`') { content } else { line.text.trim_ascii_end() }.trim_matches('`').to_owned()
        } else {
            return;
        };
    line.text = text.into();
}

/// Whether a line may hold a command or prose together with the collapsed output that followed it.
fn may_be_joined(line: &Line, lines: usize) -> bool {
    lines <= 3 || (line.indent() == 0 && command::is_prompt(line.content()))
}

fn split_joined(line: Line, lines: usize) -> Vec<Line> {
    let starts = pattern!(
        r"(?:^|\s)(\$ (?:kubectl|oc|k) |(?:NAMESPACE +)?(?:NAME +[A-Z-]{3,} |LAST SEEN +[A-Z]{4})|Name: +\S+ +Namespace: |",
        r"(?:--- )?apiVersion: +\S+ +(?:items|kind): |Events: +Type )"
    );
    let structured = crate::read::collapsed::is_collapsed(line.content()) || line.content().starts_with(['{', '[']);
    if line.text.len() <= 100 || !may_be_joined(&line, lines) || (structured && !command::is_prompt(line.content())) {
        return vec![line];
    }
    let (mut cuts, mut in_output) = (vec![0], false);
    for start in starts.captures_iter(&line.text).filter_map(|found| found.get(1)) {
        let is_table = start.as_str().starts_with("NAME") || start.as_str().starts_with("LAST");
        let in_header = line.text[..start.start()]
            .split_whitespace()
            .next_back()
            .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()));
        if (start.as_str().starts_with('$') || ((is_table || !in_output) && !in_header))
            && start.start() > line.indent()
        {
            cuts.push(start.start());
        }
        in_output = !start.as_str().starts_with('$');
    }
    if cuts.len() == 1 {
        return vec![line];
    }
    cuts.push(line.text.len());
    let piece = |cut: &[usize]| Line {
        text: line.text[cut[0]..cut[1]].to_owned().into(),
        range: line.range_of(cut[0]..cut[1]),
        unfinished: false,
    };
    cuts.windows(2).map(piece).collect()
}
