//! Cuts a file into chunks, between things that belong together: not in a line, a Secret, a PEM block or a field.

use std::io::{self, Read};

use memchr::memmem;

use crate::privacy::clean::{Layout, Stretch};
use crate::source::failure::Failure;

const USUAL_BYTES: usize = 512 << 10;
/// A table's columns are in line only within a chunk.
const TABLE_BYTES: usize = 32 << 20;
/// A longer line is cut. A chunk grows past this only to hold an object whole, and then up to the second.
const LONGEST_LINE: usize = 8 << 20;
const LARGEST_BYTES: usize = 64 << 20;
/// How far back from a chunk's end a good place is sought.
const SEARCHED_BYTES: usize = 32 << 10;

pub struct Chunks<'a> {
    reader: &'a mut dyn Read,
    stretches: &'a [Stretch],
    size: usize,
    buffer: Vec<u8>,
    /// The length of the present chunk, with which the buffer begins.
    length: usize,
    /// How much of it has been given out.
    taken: usize,
    pub offset: u64,
    ended: bool,
    /// What ended the file early.
    pub failure: Option<Failure>,
}

impl<'a> Chunks<'a> {
    pub fn new(reader: &'a mut dyn Read, layout: Layout, stretches: &'a [Stretch]) -> Self {
        let size = if layout == Layout::Columns { TABLE_BYTES } else { USUAL_BYTES };
        Self {
            reader,
            stretches,
            size,
            buffer: Vec::new(),
            length: 0,
            taken: 0,
            offset: 0,
            ended: false,
            failure: None,
        }
    }

    pub fn present(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Goes on to the next chunk. False at the end.
    pub fn advance(&mut self) -> bool {
        self.buffer.drain(..self.length);
        self.offset += self.length as u64;
        self.taken = 0;
        let mut wanted = self.size.max(self.buffer.len());
        self.length = loop {
            self.fill(wanted);
            if self.ended {
                break self.buffer.len();
            }
            let cut =
                between_lines(&self.buffer).or_else(|| (wanted >= LONGEST_LINE).then(|| within_line(&self.buffer)));
            match cut.map(|cut| (cut, self.before_stretch(cut))) {
                Some((cut, 0)) if wanted >= LARGEST_BYTES => break cut,
                Some((_, 0)) | None => wanted *= 2,
                Some((_, cut)) => break cut,
            }
        };
        self.length > 0
    }

    /// Gives out more of the present chunk.
    pub fn give(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.present()[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }

    fn fill(&mut self, wanted: usize) {
        let missing = wanted.saturating_sub(self.buffer.len());
        if self.ended {
            return;
        }
        match (&mut self.reader).take(missing as u64).read_to_end(&mut self.buffer) {
            Ok(count) => self.ended = count < missing,
            Err(error) => (self.ended, self.failure) = (true, Some(Failure::of(&error))),
        }
    }

    /// A cut that lies in a stretch moves to the start of that one's line.
    fn before_stretch(&self, mut cut: usize) -> usize {
        for stretch in self.stretches.iter().rev() {
            let at = self.offset + cut as u64;
            if stretch.range.start < at && at < stretch.range.end {
                let start = stretch.range.start.saturating_sub(self.offset) as usize;
                cut = start - self.buffer[..start].iter().rev().take_while(|byte| matches!(byte, b' ' | b'-')).count();
            }
        }
        cut
    }
}

/// The start of a late line that is least indented, and so begins something new.
fn between_lines(bytes: &[u8]) -> Option<usize> {
    let last = memchr::memrchr(b'\n', bytes)?;
    let from = last.saturating_sub(SEARCHED_BYTES);
    let starts = memchr::memchr_iter(b'\n', &bytes[from..last]).rev().map(|end| from + end + 1);
    let indentation = |start: &usize| match bytes[*start] {
        b'\n' | b'\r' => usize::MAX,
        _ => bytes[*start..].iter().take_while(|byte| **byte == b' ').count(),
    };
    Some(before_open_block(bytes, starts.min_by_key(indentation).unwrap_or(last + 1)))
}

/// Between two objects of JSON, or else two words, or else two characters.
fn within_line(bytes: &[u8]) -> usize {
    let half = bytes.len() / 2;
    let late = &bytes[half..];
    let between_words = || memchr::memrchr2(b' ', b',', late).or_else(|| late.iter().rposition(u8::is_ascii));
    let last = memmem::rfind(late, b"},").or_else(between_words);
    before_open_block(bytes, last.map_or(bytes.len(), |last| half + last + 1))
}

fn before_open_block(bytes: &[u8], cut: usize) -> usize {
    let from = cut.saturating_sub(SEARCHED_BYTES);
    let open = memmem::rfind(&bytes[from..cut], b"-----BEGIN").map(|start| from + start);
    let open = open.filter(|start| memmem::find(&bytes[*start..cut], b"-----END").is_none());
    let line_start = |start: usize| memchr::memrchr(b'\n', &bytes[from..start]).map_or(start, |end| from + end + 1);
    open.map(line_start).filter(|start| *start > 0).unwrap_or(cut)
}
