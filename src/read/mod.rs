//! One reader a format turns a file's bytes into records and notes. The format is told by content.
//!
//! YAML and JSON are streamed. Everything else, and whatever follows them in a file, is read whole by [`text`].

mod causes;
mod collapsed;
mod describe;
mod fields;
pub mod file;
mod items;
mod json;
pub mod locate;
mod log_section;
mod reading;
pub mod record;
mod scan;
mod shape;
mod table;
mod text;
mod yaml;

pub use reading::{Hint, Reading};
pub use yaml::{parse_general as parse_yaml, parse_narrow as parse_narrow_yaml};

use crate::model::tree::Tree;
use crate::source::window::Window;

/// How much of a file's start decides how it is read.
const HEAD_BYTES: usize = 32 * 1024;

pub enum Nature {
    Empty,
    Binary,
    Text,
}

/// Reads as much of the window as holds kubectl output. What is left in it is plain text.
pub fn read(window: &mut Window, reading: &mut Reading) -> Nature {
    let head = window.fill(HEAD_BYTES);
    let whole = head.len() < HEAD_BYTES;
    let head = &head[..head.len().min(HEAD_BYTES)];
    if whole && head.trim_ascii().is_empty() {
        return Nature::Empty;
    }
    let controls = head.iter().filter(|byte| matches!(byte, 0..=6 | 14..=26 | 28..=31)).count();
    if controls * 32 > head.len() {
        return Nature::Binary;
    }
    if !text::needs_tidying(head) {
        while read_structured(window, reading) {}
    }
    if !window.fill(1).is_empty() && !json::is_log(reading) {
        text::read(window, reading);
    }
    Nature::Text
}

/// Streams the YAML, JSON or log section at the window's start. False where there is none.
fn read_structured(window: &mut Window, reading: &mut Reading) -> bool {
    let before = window.offset();
    let head = window.fill(HEAD_BYTES);
    let head = &head[..head.len().min(HEAD_BYTES)];
    if head.trim_ascii_start().starts_with(log_section::START.as_bytes()) {
        log_section::read(window, reading);
    } else if json::starts(head) {
        json::read(window, reading);
    } else if yaml::starts(head) {
        yaml::read(window, reading);
    }
    window.offset() > before
}

/// The whole item at a trimmed record's origin, with its `managedFields`.
pub fn reread(bytes: &[u8]) -> Option<Tree> {
    if bytes.starts_with(b"{") { json::parse_whole(bytes) } else { yaml::parse_whole(bytes) }
}
