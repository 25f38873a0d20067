//! The values under `data` and `stringData` in the text of a Secret, in YAML, in JSON, and in JSON inside either.
//!
//! It goes by the text and not by the parsed object, so that it also finds the value under a repeated key, in a copy in
//! an annotation, in a Secret that was cut short and in one that a log quotes.

use std::ops::Range;

use memchr::memmem;

use super::mark::{Category, Mark, What};
use super::quotes::{self, Around};
use super::words;
use crate::model::pattern::pattern;
use crate::privacy::redact::span::line_end;

const KIND: &str = "Secret";
/// How far from its `kind` a quoted Secret is followed.
const QUOTED_BYTES: usize = 2 << 20;
const QUOTED_LINES: usize = 200;

/// Gives whether there is such a field `within` the text.
pub fn find_values(text: &str, within: Range<usize>, marks: &mut Vec<Mark>) -> bool {
    let text = &text[..within.end];
    let field = pattern!(r#"(?-u)(?:^|[\s{,"'])(?:data|stringData)\\*["']?[ \t]*:"#);
    let (mut from, mut has_field) = (within.start, false);
    while let Some(found) = field.find(&text[from..]) {
        let (name, after) = (from + found.start(), from + found.end());
        let what =
            if found.as_str().contains("stringData") { What::Secret(Category::Secret) } else { What::SecretData };
        let mut values = Values { text, what, marks };
        let next = text.len() - text[after..].trim_start().len();
        let rest_of_line = &text[after..line_end(text, after)];
        from = if text[next..].starts_with('{') {
            values.in_braces(next)
        } else if rest_of_line.trim_start().chars().next().is_none_or(|first| first == '#') {
            let key = name + words::run_length(&text.as_bytes()[name..], |byte| byte.is_ascii_whitespace());
            values.in_block(after + rest_of_line.len(), key - line_start(text, key))
        } else {
            from = after;
            continue;
        };
        has_field = true;
    }
    has_field
}

struct Values<'a> {
    text: &'a str,
    what: What,
    marks: &'a mut Vec<Mark>,
}

impl Values<'_> {
    fn add(&mut self, range: Range<usize>) {
        let value = self.text[range.clone()].trim_end();
        if !matches!(value, "" | "null" | "~") {
            self.marks.push(Mark { range: range.start..range.start + value.len(), what: self.what.clone() });
        }
    }

    /// Gives the end of the mapping that opens at `start`.
    fn in_braces(&mut self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let (mut at, mut depth, mut is_value) = (start + 1, 1, false);
        while depth > 0 && at < bytes.len() {
            if let Some(string) = quotes::quoted(self.text, at) {
                let Some(end) = string.end else {
                    self.add(string.inside.start..line_end(&self.text[..string.inside.end], string.inside.start));
                    return string.inside.start;
                };
                if is_value {
                    self.add(string.inside);
                }
                at = end;
                continue;
            }
            let mut length = 1;
            match bytes[at] {
                b'{' => (depth, is_value) = (depth + 1, false),
                b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                b',' => is_value = false,
                b':' => is_value = true,
                b'\\' => length += usize::from(matches!(bytes.get(at + 1), Some(b'n' | b'r' | b't'))),
                byte if byte.is_ascii_whitespace() => {}
                _ => {
                    let ends = |byte: u8| b",}]\n\\\"".contains(&byte) || (byte == b':' && !is_value);
                    length = words::run_length(&bytes[at..], |byte| !ends(byte));
                    if is_value && !matches!(self.text[at..at + length].trim_end(), "true" | "false") {
                        self.add(at..at + length);
                    }
                }
            }
            at += length;
        }
        at
    }

    /// Gives the end of the lines after `start` that are deeper than their key's `margin`.
    fn in_block(&mut self, start: usize, margin: usize) -> usize {
        let mut entry: Option<(usize, Range<usize>)> = None;
        let mut end = start;
        for line in self.text[start..].split_inclusive('\n') {
            let (content, depth) = (line.trim(), indentation(line));
            let range = end + depth..end + depth + content.len();
            let is_comment = content.starts_with('#');
            match &mut entry {
                _ if content.is_empty() => {}
                Some((own_depth, own)) if depth > *own_depth => own.end = range.end,
                _ if is_comment => self.add(range.end - content.trim_start_matches(['#', ' ']).len()..range.end),
                _ if depth <= margin => break,
                _ => {
                    if let Some((_, earlier)) = entry.replace((depth, range)) {
                        self.add_entry(earlier);
                    }
                }
            }
            end += line.len();
        }
        if let Some((_, last)) = entry {
            self.add_entry(last);
        }
        end
    }

    /// A key with its value, which may have more lines.
    fn add_entry(&mut self, entry: Range<usize>) {
        let key = pattern!(r"^(?:[^\n]*?:(?:\s+|$))?(?:&\S+\s+)?(?:!\S+\s+)?").find(&self.text[entry.clone()]);
        let start = entry.start + key.map_or(0, |key| key.end());
        let value = &self.text[start..entry.end];
        if let Some(indicator) = pattern!(r"^[|>][-+0-9]*[^\n]*\s*").find(value) {
            self.add(start + indicator.end()..entry.end);
        } else if let Some(string) = quotes::quoted(&self.text[..entry.end], start) {
            self.add(string.inside);
        } else if !pattern!(r"^\*[A-Za-z][A-Za-z0-9_-]*$").is_match(value) {
            self.add(start..entry.end);
        }
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

/// The Secrets that no reader took for objects: in an audit log, in a ConfigMap or in base64.
pub fn find_quoted_secrets(text: &str, marks: &mut Vec<Mark>) {
    let signs = ['"', '\'', '\\', ' '];
    let mut examined = 0;
    for at in memmem::find_iter(text.as_bytes(), KIND) {
        let after = &text[at + KIND.len()..];
        let Some(key) = text[..at].trim_end_matches(signs).strip_suffix(':').filter(|_| at >= examined) else {
            continue;
        };
        let Some(before) = key.trim_end_matches(signs).strip_suffix("kind") else { continue };
        if after.strip_prefix("List").unwrap_or(after).starts_with(char::is_alphanumeric) {
            continue;
        }
        let object = if key.ends_with('"') { Some(braces_around(text, at)) } else { block_around(text, before.len()) };
        let Some(object) = object else { continue };
        examined = object.end;
        let first = marks.len();
        find_values(text, object, marks);
        for mark in &mut marks[first..] {
            mark.range = quotes::before_closing(text, mark.range.clone(), Around::Outermost);
        }
    }
}

/// The JSON object in which `at` lies.
fn braces_around(text: &str, at: usize) -> Range<usize> {
    let near = words::widened(text, &(at..at), QUOTED_BYTES, QUOTED_BYTES);
    let bytes = text.as_bytes();
    let unmatched = |places: &mut dyn Iterator<Item = usize>, opening: u8| {
        let mut depth = 1;
        for place in places {
            depth += if bytes[place] == opening { 1 } else { -1 };
            if depth == 0 {
                return Some(place);
            }
        }
        None
    };
    let mut before = memchr::memchr2_iter(b'{', b'}', &bytes[near.start..at]).rev().map(|place| near.start + place);
    let mut after = memchr::memchr2_iter(b'{', b'}', &bytes[at..near.end]).map(|place| at + place);
    let start = unmatched(&mut before, b'}').unwrap_or_else(|| line_start(text, at));
    start..unmatched(&mut after, b'{').unwrap_or_else(|| line_end(text, at))
}

/// The YAML mapping that has a key at `key`.
fn block_around(text: &str, key: usize) -> Option<Range<usize>> {
    let own_start = key - text[..key].bytes().rev().take_while(|byte| matches!(byte, b' ' | b'-')).count();
    if own_start > 0 && !text[..own_start].ends_with('\n') {
        return None;
    }
    let margin = key - own_start;
    let belongs = |line: &str| !line.starts_with("---") && (line.trim().is_empty() || indentation(line) >= margin);
    let opens_item = |line: &str| line.trim_start().starts_with("- ") && indentation(line) + "- ".len() == margin;
    let mut start = own_start;
    let mut is_open = opens_item(&text[own_start..key]);
    for line in text[..own_start].split_inclusive('\n').rev().take(QUOTED_LINES) {
        if is_open || !(belongs(line) || opens_item(line)) {
            break;
        }
        is_open = opens_item(line);
        start -= line.len();
    }
    let own_end = line_end(text, key);
    let later = text[own_end..].split_inclusive('\n').take(QUOTED_LINES).take_while(|line| belongs(line));
    Some(start..own_end + later.map(str::len).sum::<usize>())
}
