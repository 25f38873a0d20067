//! PEM blocks. Their digits are overwritten where they stand, so that a block keeps its lines in YAML, in an escaped
//! string and behind a log's timestamps.

use std::ops::Range;

use memchr::memmem;

use super::mark::{Mark, What};
use super::{encoded, words};
use crate::model::pattern::pattern;

const BEGIN: &str = "-----BEGIN";
const DASHES: &str = "-----";
/// A marker may be folded at a space.
const LONGEST_MARKER: usize = 200;
/// What may stand between two lines of digits: a log's prefix, or the headers of an encrypted key.
const LONGEST_GAP: usize = 400;
const GROUP: usize = 4;
/// "REDACTED " in base64.
const FILLER: &str = "UkVEQUNURUQg";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Certificate,
    PrivateKey,
    /// Such as a request or a public key.
    Other,
}

pub struct Block {
    pub content: Content,
    lines: Vec<Range<usize>>,
}

impl Block {
    pub fn digits(&self, text: &str) -> String {
        self.lines.iter().map(|line| &text[line.clone()]).collect()
    }

    pub fn keep(&self, marks: &mut Vec<Mark>) {
        marks.extend(self.lines.iter().map(|line| Mark { range: line.clone(), what: What::Harmless }));
    }

    /// With as many digits as it has, or with a filler.
    pub fn overwrite(&self, digits: Option<&str>, marks: &mut Vec<Mark>) {
        let mut digits = digits.unwrap_or(FILLER).chars().cycle();
        for line in &self.lines {
            marks.push(Mark {
                range: line.clone(),
                what: What::Overwritten(digits.by_ref().take(line.len()).collect()),
            });
        }
    }
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for start in memmem::find_iter(text.as_bytes(), BEGIN) {
        let head = &text[words::widened(text, &(start..start), 0, LONGEST_MARKER)];
        let Some(marker) = pattern!(r"^-----BEGIN[A-Z0-9\s\\]+-----").find(head) else { continue };
        let content = match marker.as_str().trim_end_matches('-') {
            label if label.contains("PRIVATE") || label.contains("STATIC") => Content::PrivateKey,
            label if label.ends_with("CERTIFICATE") => Content::Certificate,
            _ => Content::Other,
        };
        let lines = lines_of_digits(text, start + marker.end());
        if !lines.is_empty() {
            blocks.push(Block { content, lines });
        }
    }
    blocks
}

/// Up to the next marker, or to where the digits break off.
fn lines_of_digits(text: &str, start: usize) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let is_digit = |byte: u8| encoded::is_digit(byte) || byte == b'=';
    let is_blank = |byte: u8| byte.is_ascii_whitespace() || byte == b'\\';
    let mut lines = Vec::new();
    let (mut at, mut last_end) = (start, start);
    while at < bytes.len() && at - last_end <= LONGEST_GAP && !bytes[at..].starts_with(DASHES.as_bytes()) {
        let run = at..at + words::run_length(&bytes[at..], is_digit);
        at = run.end.max(at + 1);
        if run.is_empty() {
            continue;
        }
        let digits = &bytes[run.clone()];
        let next = run.end + words::run_length(&bytes[run.end..], is_blank);
        let is_last =
            bytes[last_end..run.start].iter().all(|byte| is_blank(*byte)) && bytes[next..].starts_with(b"-----END");
        let is_mixed = digits.iter().any(u8::is_ascii_uppercase) && digits.iter().any(u8::is_ascii_lowercase);
        let is_padded = digits.ends_with(b"=") && !bytes.get(run.end).is_some_and(|next| *next == b'"' && !is_mixed);
        let ends_line = matches!(bytes.get(run.end), None | Some(b'\n' | b'\r' | b'"' | b' '));
        let is_short_line =
            digits.len().is_multiple_of(GROUP) && ends_line && (is_padded || is_mixed) && !lines.is_empty();
        let is_full_line = digits.len() >= encoded::SURE_DIGITS && !words::is_serial(&text[run.clone()]);
        if is_last || is_full_line || (is_short_line && is_before_end(&bytes[run.end..])) {
            last_end = run.end;
            lines.push(run);
        }
    }
    lines
}

/// Whether the next line of the text has the closing marker, and nothing else follows on this one.
fn is_before_end(rest: &[u8]) -> bool {
    let near = &rest[..rest.len().min(LONGEST_GAP)];
    let Some(marker) = memmem::find(near, b"-----END") else { return false };
    let line_end = memchr::memchr(b'\n', &near[..marker]);
    line_end.is_some_and(|end| !near[..end].iter().any(u8::is_ascii_alphanumeric))
}
