//! Puts a line's message first. Its times and its level go, and a structured line's other fields follow, dimmed.

use std::ops::Range;

use crate::logs::line::{Line, Opening};

/// What is left of the syntax around a field that was taken out.
const LEFTOVERS: [char; 4] = [' ', ',', '{', '\t'];

/// A part of a line, and the words of ours that lead to it.
pub struct Piece {
    pub lead: &'static str,
    pub range: Range<usize>,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Bright,
    /// A value that was taken out of its quotes, so that those inside it need no backslashes.
    Unquoted,
    Dimmed,
}

impl Piece {
    pub fn bright(lead: &'static str, range: Range<usize>) -> Self {
        Self { lead, range, look: Look::Bright }
    }

    pub fn dimmed(lead: &'static str, range: Range<usize>) -> Self {
        Self { lead, range, look: Look::Dimmed }
    }
}

/// In the order in which they are shown. `text` has no colour codes.
pub fn pieces(text: &str) -> Vec<Piece> {
    let line = Line::parse(text.as_bytes());
    let content = range_in(text, line.content).unwrap_or(line.prefix_length..text.len());
    let mut pieces = Vec::from_iter(range_in(text, line.program).map(|program| Piece::dimmed("", program)));
    let has_header = matches!(line.opening, Opening::Header | Opening::Addition);
    let Some(message) = range_in(text, line.message).filter(|_| has_header) else {
        pieces.push(Piece::bright(" ", content));
        return pieces;
    };
    // Docker's JSON holds the program's line, and has no fields of that program.
    if !line.is_escaped || message == content || content.end < text.len() {
        pieces.extend([Piece::bright(" ", message.clone()), Piece::dimmed("", message.end..content.end)]);
        return pieces;
    }
    pieces.push(Piece { lead: " ", range: message.clone(), look: Look::Unquoted });
    let error = range_in(text, line.error).filter(|error| error.end <= message.start || error.start >= message.end);
    pieces.extend(error.clone().map(|range| Piece { lead: ": ", range, look: Look::Unquoted }));
    let mut taken = Vec::from_iter(error.into_iter().chain([message]));
    taken.sort_by_key(|value| value.start);
    // The fields that a logger puts first are the time and the level, so they come last.
    let mut others = between_fields(text, content.start, &taken);
    others.rotate_left(1);
    pieces.extend(others.into_iter().map(|fields| Piece::dimmed("  ", fields)));
    pieces
}

/// Where a part of `text` lies in it. `None` for an empty one, or one of our own words.
fn range_in(text: &str, part: &[u8]) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    let range = start..start.checked_add(part.len())?;
    (!part.is_empty() && text.get(range.clone()).is_some()).then_some(range)
}

/// The text from `start` on, without the fields that have these values, which are in order.
fn between_fields(text: &str, mut start: usize, values: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    for value in values {
        let before = text.get(start..value.start).unwrap_or_default();
        // klog's message has no key, and only its header before it.
        let key_at = if before.ends_with("] \"") { 0 } else { key_start(before) };
        gaps.push(trimmed(text, start..start + key_at));
        start = value.end + usize::from(text[value.end..].starts_with('"'));
    }
    let end = text.len() - usize::from(text.ends_with('}') && text[..start].contains("{\""));
    gaps.push(trimmed(text, start..end));
    gaps
}

/// Where the key starts with which `before` ends: `msg=`, or `"msg": "`.
fn key_start(before: &str) -> usize {
    before.trim_end_matches(['"', ' ', ':', '=']).rfind(LEFTOVERS).unwrap_or(0)
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let part = text.get(range).unwrap_or_default().trim_matches(LEFTOVERS);
    range_in(text, part.as_bytes()).unwrap_or_default()
}
