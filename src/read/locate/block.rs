//! Walks YAML by its indentation.

use super::flow;
use crate::model::path::Segment;

/// Where something starts in the text.
#[derive(Clone, Copy)]
struct Spot {
    at: usize,
    column: usize,
}

/// `None` where not even the first step can be taken.
pub fn find(text: &[u8], segments: &[Segment]) -> Option<usize> {
    let first = content_from(text, 0)?;
    let object = if is_item(text, first) { item_content(text, first)? } else { first };
    find_in(text, object, segments)
}

fn find_in(text: &[u8], collection: Spot, segments: &[Segment]) -> Option<usize> {
    if matches!(text.get(collection.at), Some(b'{' | b'[')) {
        return flow::find(text, collection.at, segments);
    }
    let (segment, rest) = segments.split_first()?;
    let lines = std::iter::successors(Some(collection), |spot| next_line(text, *spot));
    let entries =
        lines.take_while(|spot| spot.column >= collection.column).filter(|spot| spot.column == collection.column);
    let (entry, value) = match segment {
        Segment::Index(index) => {
            let item = entries.take_while(|spot| is_item(text, *spot)).nth(*index)?;
            (item, item_content(text, item))
        }
        Segment::Key(key) => {
            // Of a repeated key, the last counts.
            let (entry, after) =
                entries.filter_map(|spot| Some((spot, flow::after_key(text, spot.at, key)?))).last()?;
            (entry, content_after(text, entry, after))
        }
    };
    value.and_then(|value| find_in(text, value, rest)).or(Some(entry.at))
}

fn is_item(text: &[u8], spot: Spot) -> bool {
    matches!(text.get(spot.at..), Some([b'-', b' ' | b'\r' | b'\n', ..]))
}

fn item_content(text: &[u8], item: Spot) -> Option<Spot> {
    content_after(text, item, item.at + 1)
}

/// What comes first from `at` on, which lies in the line of `spot`.
fn content_after(text: &[u8], spot: Spot, at: usize) -> Option<Spot> {
    let at = at + text.get(at..)?.iter().position(|byte| *byte != b' ')?;
    if is_line_end(text[at]) { next_line(text, spot) } else { Some(Spot { at, column: spot.column + at - spot.at }) }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n' | b'#')
}

fn next_line(text: &[u8], spot: Spot) -> Option<Spot> {
    content_from(text, spot.at + memchr::memchr(b'\n', text.get(spot.at..)?)? + 1)
}

/// The first line from this line's start on that is neither blank, a comment nor a document's mark.
fn content_from(text: &[u8], mut line: usize) -> Option<Spot> {
    loop {
        let rest = text.get(line..)?;
        let column = rest.iter().position(|byte| *byte != b' ')?;
        if !is_line_end(rest[column]) && !rest.starts_with(b"---") {
            return Some(Spot { at: line + column, column });
        }
        line += memchr::memchr(b'\n', rest)? + 1;
    }
}
