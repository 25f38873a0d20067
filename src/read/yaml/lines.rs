//! What a line of YAML is, and which lines belong under it, told without parsing.

use crate::model::limits;
use crate::read::scan;
use crate::source::window::Window;

/// Words that Ansible, test runners and kubectl put before a colon, around a document.
const WRAPPER_WORDS: [&[u8]; 7] = [b"stdout", b"stderr", b"error", b"warning", b"ok", b"changed", b"fatal"];

/// The key of a line at a document's top level. Capitals and a few words mark the text around a document instead.
pub fn top_key(line: &[u8]) -> Option<&[u8]> {
    let length = line.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"_-./".contains(byte))?;
    let (key, rest) = line.split_at(length);
    let has_colon = rest.starts_with(b":") && rest.get(1).is_none_or(u8::is_ascii_whitespace);
    let is_key = has_colon && key.first().is_some_and(u8::is_ascii_lowercase) && !WRAPPER_WORDS.contains(&key);
    is_key.then_some(key)
}

pub fn is_item(line: &[u8]) -> bool {
    line.starts_with(b"-") && line.get(1).is_none_or(u8::is_ascii_whitespace)
}

/// A root shell's prompt looks like a comment.
pub fn is_root_prompt(content: &[u8]) -> bool {
    content.starts_with(b"# kubectl ") || content.starts_with(b"# oc ")
}

fn is_comment(line: &[u8]) -> bool {
    let content = &line[scan::spaces(line)..];
    content.starts_with(b"#") && !is_root_prompt(content)
}

/// The line that a section of YAML starts with.
#[derive(Clone, Copy)]
pub enum Opener {
    /// A key at the margin, which may have the items of a list at the margin under it.
    TopKey,
    /// Any other line, with its indentation.
    Line(usize),
}

impl Opener {
    pub fn indent(self) -> usize {
        match self {
            Self::TopKey => 0,
            Self::Line(indent) => indent,
        }
    }

    /// Whether a line that is no deeper than this one still belongs under it.
    fn keeps(self, line: &[u8]) -> bool {
        let content = &line[scan::spaces(line)..];
        // Some writers put the closing quote of a string that ends in a line break at the margin.
        let is_continuation = matches!(content.first(), Some(b'\r' | b'\n' | b'\'' | b'\t'));
        is_continuation || is_comment(content) || (matches!(self, Self::TopKey) && is_item(content))
    }
}

/// The length of the line in view with the lines that belong under it, or `None` past the size limit.
pub fn section_length(window: &mut Window, opener: Opener) -> Option<usize> {
    let indent = opener.indent();
    // A dash is told by the byte after it.
    let look_ahead = indent + "- ".len();
    let mut checked = 0;
    let length = 'search: loop {
        let in_view = window.rest();
        while let Some(distance) = scan::outdented_line(&in_view[checked..], indent) {
            let line = &in_view[checked + distance..];
            if line.len() < look_ahead {
                break;
            }
            checked += distance;
            if !opener.keeps(line) {
                break 'search checked;
            }
        }
        if in_view.len() > limits::OBJECT_BYTES {
            return None;
        }
        if !window.more() {
            break length_at_end(window.rest(), indent);
        }
    };
    (length <= limits::OBJECT_BYTES).then_some(length)
}

/// The text's last line may be too short for the look-ahead, and is judged by its indentation alone.
fn length_at_end(text: &[u8], indent: usize) -> usize {
    let Some(last_break) = memchr::memrchr(b'\n', text) else { return text.len() };
    let last_line = &text[last_break + 1..];
    let is_outdented = last_line.iter().take(indent + 1).any(|byte| !matches!(byte, b' ' | b'\''));
    if is_outdented { last_break + 1 } else { text.len() }
}

/// Passes a section without holding it.
pub fn skip_section(window: &mut Window, opener: Opener) {
    let margin = opener.indent() + 1;
    loop {
        window.skip_line();
        let next = window.fill(margin);
        if next.is_empty() || next.iter().take(margin).any(|byte| !byte.is_ascii_whitespace()) {
            return;
        }
    }
}
