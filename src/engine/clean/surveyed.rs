//! Shows a file to the survey, and tells on the way whether it is text that can be cleaned.

use std::io::{self, Read};

use super::chunks::Chunks;
use crate::privacy::clean::Survey;

/// So many characters in a row, each with a zero, are no stray bytes.
const UTF16_CHARACTERS: usize = 6;
/// A file is binary where more than one in so many bytes is a control character, or is no UTF-8. A log may have more
/// stray bytes, and random ones have a half.
const BYTES_PER_CONTROL: usize = 32;
const BYTES_PER_STRAY: usize = 4;
/// It starts as text, and has its pages compressed.
const PDF: &[u8] = b"%PDF-";

#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Log,
    Other,
}

/// A file's text, which the survey sees as it goes by. It ends where it turns out to be binary.
pub struct Surveyed<'a> {
    pub chunks: Chunks<'a>,
    survey: &'a mut Survey,
    expected: Expected,
    pub is_binary: bool,
    /// Text that was UTF-16 from its start has been decoded.
    pub has_utf16: bool,
}

impl<'a> Surveyed<'a> {
    /// `chunks` is at its first.
    pub fn new(chunks: Chunks<'a>, survey: &'a mut Survey, expected: Expected) -> Self {
        let is_binary = chunks.present().starts_with(PDF) || is_binary(chunks.present(), expected);
        if !is_binary {
            survey.feed(chunks.present());
        }
        Self { has_utf16: has_utf16(chunks.present()), chunks, survey, expected, is_binary }
    }

    pub fn advance(&mut self) -> bool {
        if self.is_binary || !self.chunks.advance() {
            return false;
        }
        // A log is not given up for a stretch of noise.
        self.is_binary = self.expected == Expected::Other && is_binary(self.chunks.present(), self.expected);
        self.has_utf16 |= has_utf16(self.chunks.present());
        self.survey.feed(self.chunks.present());
        true
    }
}

impl Read for Surveyed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.chunks.give(buffer)? {
            0 if !buffer.is_empty() && self.advance() => self.chunks.give(buffer),
            count => Ok(count),
        }
    }
}

fn has_utf16(bytes: &[u8]) -> bool {
    let is_character = |pair: &&[u8]| matches!(pair, [0, b' '..=b'~']);
    let begins_run = |zero: usize| bytes[zero..].chunks(2).take_while(is_character).nth(UTF16_CHARACTERS - 1).is_some();
    memchr::memchr_iter(0, bytes).any(begins_run)
}

fn is_binary(bytes: &[u8], expected: Expected) -> bool {
    let is_control = |byte: &&u8| **byte < b' ' && !matches!(**byte, b'\x07'..=b'\r' | b'\x1b');
    let controls = bytes.iter().filter(is_control).count();
    let invalid = match str::from_utf8(bytes) {
        Ok(_) => 0,
        Err(_) => bytes.utf8_chunks().map(|piece| piece.invalid().len()).sum(),
    };
    match expected {
        // A log that was emptied while open starts with a run of zeros.
        Expected::Log => {
            let zeros = memchr::memchr_iter(0, bytes).count();
            (controls - zeros + invalid) * BYTES_PER_STRAY > bytes.len() - zeros
        }
        Expected::Other => controls * BYTES_PER_CONTROL > bytes.len() || invalid * BYTES_PER_STRAY > bytes.len(),
    }
}
