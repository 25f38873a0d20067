//! One reader a format turns a file's bytes into records and notes. The format is told by content.
//!
//! YAML and JSON are streamed. Everything else, and whatever follows them in a file, is read whole by [`text`].

mod answer;
mod causes;
mod collapsed;
mod describe;
pub mod file;
mod items;
mod json;
pub mod locate;
mod log_section;
mod null_strings;
mod reading;
pub mod record;
mod scan;
mod sensitive;
mod shape;
mod signing_request;
mod table;
mod text;
mod yaml;

pub use null_strings::EmptyValues;
pub use reading::{Hint, Reading};
pub use yaml::{parse_general as parse_yaml, parse_narrow as parse_narrow_yaml};

use crate::model::tree::Tree;
use crate::source::window::Window;

/// How much of a file's start decides how it is read.
const HEAD_BYTES: usize = 32 * 1024;
/// A file is binary where more than one in so many bytes is a control character.
const BYTES_PER_CONTROL: usize = 32;
const BYTES_SUMMED_AT_ONCE: usize = 128;

pub enum Nature {
    Empty,
    Binary,
    Text,
}

/// Reads as much of the window as holds kubectl output. What is left in it is plain text.
pub fn read(window: &mut Window, reading: &mut Reading) -> Nature {
    let head = head_of(window);
    let is_whole_file = head.len() < HEAD_BYTES;
    if is_whole_file && head.trim_ascii().is_empty() {
        return Nature::Empty;
    }
    if is_binary(head) {
        return Nature::Binary;
    }
    let needs_tidying = text::needs_tidying(head);
    let start = String::from_utf8_lossy(&head[..head.len().min(json::FIRST_KEYS_BYTES)]).into_owned();
    if answer::read(window, &start, reading) || signing_request::read(window, &start, reading) {
        return Nature::Text;
    }
    if !needs_tidying && !reading.is_paste {
        while read_structured(window, reading) {}
    }
    if window.fill(1).is_empty() {
        return Nature::Text;
    }
    if !json::is_log(reading) {
        text::read(window, reading);
    } else if !head_of(window).trim_ascii().is_empty() {
        reading.stop_search(window.offset(), causes::only_foreign_documents());
    }
    Nature::Text
}

fn head_of<'a>(window: &'a mut Window) -> &'a [u8] {
    let in_view = window.fill(HEAD_BYTES);
    &in_view[..in_view.len().min(HEAD_BYTES)]
}

fn is_binary(head: &[u8]) -> bool {
    // A terminal's text holds those from the bell to the carriage return, and escape.
    let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\x07'..=b'\r' | b'\x1b');
    // A sum that fits one byte is made sixteen bytes at a time.
    let in_chunk = |chunk: &[u8]| chunk.iter().fold(0_u8, |sum, byte| sum.wrapping_add(is_control(*byte).into()));
    let controls: usize = head.chunks(BYTES_SUMMED_AT_ONCE).map(in_chunk).map(usize::from).sum();
    controls * BYTES_PER_CONTROL > head.len()
}

/// Streams the YAML, JSON or log section at the window's start. False where there is none.
fn read_structured(window: &mut Window, reading: &mut Reading) -> bool {
    let before = window.offset();
    let head = head_of(window);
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
    let tree = if bytes.starts_with(b"{") { json::parse_whole(bytes) } else { yaml::parse_whole(bytes) }?;
    Some(if null_strings::marks_object(tree.root()) { null_strings::undo(&tree) } else { tree })
}

fn holds(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}
