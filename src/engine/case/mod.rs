//! Cases: pins are made of what the user points at, found again in a dump, and written out with their notes.
//!
//! Nothing here keeps a case. The page holds it, and sends what each question needs.

mod cleaning;
mod fields;
pub mod file;
mod lines;
mod pinning;
mod placing;
mod showing;

use crate::api::view::{PinTarget, Place};
use crate::model::words;
use crate::report::case::pin::Pinned;

/// What one pin holds at most.
const MOST_LINES: usize = 200;
const LINE_BYTES: usize = 2000;

/// Something that can be pinned, as this dump has it.
#[derive(Default)]
struct Found {
    pinned: Pinned,
    /// The key of the object or event that the panel shows for it.
    key: Option<String>,
    place: Option<Place>,
    /// Where the page can tell by itself that this is pinned.
    target: Option<PinTarget>,
}

/// A long line is cut between words, since what is left of half an address could no longer be cleaned.
fn quoted_line(line: &str) -> String {
    if line.len() <= LINE_BYTES {
        return line.trim_end().into();
    }
    let start = &line[..line.floor_char_boundary(LINE_BYTES)];
    format!("{} …", &start[..start.rfind([' ', '\t', ',', '"']).unwrap_or(0)])
}

/// Any text as a quote, which counts the lines that it has no room for.
fn quoted(text: &str) -> String {
    let mut lines: Vec<String> = text.lines().take(MOST_LINES).map(quoted_line).collect();
    let others = text.lines().count() - lines.len();
    if others > 0 {
        lines.push(format!("… and {}", words::count(others, "more line")));
    }
    lines.join("\n")
}
