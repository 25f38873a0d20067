//! Base64 outside PEM blocks. Text in it is cleaned, even gzipped; anything else cannot be, and is replaced.

use std::io::{Read, Write};
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::mark::{Mark, What, moved};
use super::words;
use crate::privacy::redact::tokens;

/// A run this long is no word that decodes by chance.
pub const SURE_DIGITS: usize = 40;
const FEWEST_DIGITS: usize = 8;
const GROUP: usize = 4;
/// The lengths at which tools wrap it.
const LINE_LENGTHS: [usize; 2] = [64, 76];
/// How gzip begins.
const GZIP_DIGITS: &str = "H4sI";
const MOST_UNPACKED_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy)]
enum Packing {
    None,
    Gzip,
}

#[derive(Clone)]
pub struct Decoded {
    pub text: String,
    packing: Packing,
}

impl Decoded {
    fn of(digits: &str) -> Option<Self> {
        let bytes = decode(digits)?;
        if !digits.starts_with(GZIP_DIGITS) {
            return Some(Self { text: as_text(bytes)?, packing: Packing::None });
        }
        let mut unpacked = Vec::new();
        let length = MultiGzDecoder::new(&bytes[..]).take(MOST_UNPACKED_BYTES).read_to_end(&mut unpacked).ok()?;
        let text = as_text(unpacked).filter(|_| (length as u64) < MOST_UNPACKED_BYTES)?;
        Some(Self { text, packing: Packing::Gzip })
    }

    pub fn encode_alike(&self, text: &str) -> String {
        match self.packing {
            Packing::None => STANDARD.encode(text),
            Packing::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
                // Writing to memory does not fail.
                STANDARD.encode(encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).unwrap_or_default())
            }
        }
    }
}

fn as_text(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok().filter(|text| text.bytes().all(is_of_text))
}

fn is_of_text(byte: u8) -> bool {
    !byte.is_ascii_control() || byte.is_ascii_whitespace()
}

pub fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// With or without padding and line breaks.
pub fn decode(digits: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> = digits.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let padding = digits.iter().rev().take_while(|byte| **byte == b'=').count();
    STANDARD_NO_PAD.decode(&digits[..digits.len() - padding]).ok()
}

/// What a value holds, if it is surely base64. Bytes that are no text go by their digits.
pub fn content(value: &str) -> Option<String> {
    let bytes = STANDARD.decode(value).ok().filter(|_| value.len() >= FEWEST_DIGITS)?;
    let is_long_or_padded = value.ends_with('=') || (value.len() >= LINE_LENGTHS[0] && !words::is_serial(value));
    as_text(bytes).or_else(|| is_long_or_padded.then(|| value.into()))
}

/// Where in a word something begins that decodes as text, or that changes its case as often as random digits do.
pub fn likely_start(word: &str) -> Option<usize> {
    let mut start = 0;
    for part in word.split(['.', '-', '_']) {
        let digits = part.as_bytes();
        if digits.len() >= FEWEST_DIGITS - 1 && digits.iter().any(u8::is_ascii_uppercase) {
            let sort = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
            let changes = digits.windows(2).filter(|pair| sort(pair[0]) != sort(pair[1])).count();
            let head = digits.get(..FEWEST_DIGITS).and_then(|head| STANDARD.decode(head).ok());
            if changes * 3 > digits.len() || part.starts_with(GZIP_DIGITS) || head.and_then(as_text).is_some() {
                return Some(start);
            }
        }
        start += part.len() + 1;
    }
    None
}

pub struct Examined {
    pub end: usize,
    /// The end of a run in which no word means anything by itself, or else 0.
    pub claimed_end: usize,
}

/// Examines the run of digits around `at`.
pub fn find(text: &str, at: usize, marks: &mut Vec<Mark>) -> Examined {
    let bytes = text.as_bytes();
    let line = words::run_around(bytes, at, is_digit);
    let run = with_padding(bytes, with_later_lines(bytes, line.clone()));
    // It may be the last name of a path.
    let readings = [run.clone(), with_padding(bytes, line.clone()), with_padding(bytes, at..line.end)];
    for (index, range) in readings.iter().enumerate() {
        if range.len() >= FEWEST_DIGITS
            && !readings[..index].contains(range)
            && let Some(decoded) = Decoded::of(&text[range.clone()])
        {
            marks.push(Mark { range: range.clone(), what: What::Encoded(Box::new(decoded)) });
            return Examined { end: range.end, claimed_end: if range.len() >= SURE_DIGITS { range.end } else { 0 } };
        }
    }
    if run.len() > 2 * line.len() {
        marks.push(Mark::credential(run.clone()));
        return Examined { end: run.end, claimed_end: run.end };
    }
    let wide = words::run_around(bytes, at, |byte| is_digit(byte) || matches!(byte, b'-' | b'_'));
    let mut examined = Examined { end: wide.end, claimed_end: 0 };
    for part in tokens::random_parts(&text[wide.clone()]) {
        let part = moved(&part, wide.start);
        let range = if part == line { run.clone() } else { with_padding(bytes, part) };
        if range.contains(&at) {
            examined = Examined { end: range.end.max(wide.end), claimed_end: range.end };
        }
        marks.push(Mark::credential(range));
    }
    examined
}

fn with_later_lines(bytes: &[u8], first: Range<usize>) -> Range<usize> {
    let (mut end, mut length) = (first.end, first.len());
    while length == first.len() && LINE_LENGTHS.contains(&length) && matches!(bytes.get(end), Some(b'\n' | b'\r')) {
        let start = end + words::run_length(&bytes[end..], |byte| byte.is_ascii_whitespace());
        length = words::run_length(&bytes[start..], is_digit);
        let padded = with_padding(bytes, start..start + length);
        let ends_line = matches!(bytes.get(padded.end), None | Some(b'\n' | b'\r' | b'"'));
        if length == 0 || length > first.len() || !padded.len().is_multiple_of(GROUP) || !ends_line {
            break;
        }
        end = start + length;
    }
    first.start..end
}

fn with_padding(bytes: &[u8], run: Range<usize>) -> Range<usize> {
    let digits = bytes[run.clone()].iter().filter(|byte| !byte.is_ascii_whitespace()).count();
    let missing = digits.next_multiple_of(GROUP) - digits;
    let is_padded = words::run_length(&bytes[run.end..], |byte| byte == b'=') >= missing;
    run.start..run.end + if is_padded { missing } else { 0 }
}
