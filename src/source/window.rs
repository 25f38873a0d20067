//! A sliding view of a stream, so that a reader holds one item at a time and not the file.

use std::io::{self, Read};

use super::bytes::READ_BYTES;
use super::failure::Failure;

/// Most files of a bundle are small, so the buffer starts small, and grows by this factor up to [`READ_BYTES`].
const FIRST_BUFFER_BYTES: usize = 4096;
const BUFFER_GROWTH: usize = 8;
/// The longest marker that [`Window::skip_to`] finds where it lies across two reads.
const MARKER_BYTES: usize = 64;

pub struct Window<'a> {
    reader: &'a mut dyn Read,
    /// Kept at its full size, so that it is not cleared for each read.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The stream offset of `buffer[0]`.
    base: u64,
    ended: bool,
    /// What ended the stream early.
    pub error: Option<io::Error>,
}

impl<'a> Window<'a> {
    /// `offset` is where the reader's first byte stands in its file.
    pub fn new(reader: &'a mut dyn Read, offset: u64) -> Self {
        Self { reader, buffer: Vec::new(), start: 0, end: 0, base: offset, ended: false, error: None }
    }

    /// The bytes in view.
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    pub fn advance(&mut self, count: usize) {
        self.start = (self.start + count).min(self.end);
    }

    /// Brings more into view, at least doubling it so that a rescan stays linear. False at the end of the stream.
    pub fn more(&mut self) -> bool {
        if self.ended {
            return false;
        }
        self.buffer.copy_within(self.start..self.end, 0);
        self.base += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        let in_view = self.end;
        let usual_size = self.buffer.len().saturating_mul(BUFFER_GROWTH).clamp(FIRST_BUFFER_BYTES, READ_BYTES);
        if let Err(error) = self.read_up_to(usual_size.max(in_view * 2)) {
            self.error = Some(error);
            self.ended = true;
        }
        self.end > in_view
    }

    fn read_up_to(&mut self, size: usize) -> io::Result<()> {
        if size > self.buffer.len() {
            self.buffer.try_reserve_exact(size - self.buffer.len()).map_err(|_| Failure::out_of_memory())?;
            self.buffer.resize(size, 0);
        }
        while !self.ended && self.end < size {
            let count = self.reader.read(&mut self.buffer[self.end..size])?;
            self.end += count;
            self.ended = count == 0;
        }
        Ok(())
    }

    /// Brings `count` bytes into view, or all that is left.
    pub fn fill(&mut self, count: usize) -> &[u8] {
        while self.rest().len() < count && self.more() {}
        self.rest()
    }

    /// Passes the bytes for which `skip` holds, and gives the next one.
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            let skipped = self.rest().iter().position(|byte| !skip(*byte)).unwrap_or(self.rest().len());
            self.advance(skipped);
            if !self.rest().is_empty() || !self.more() {
                return self.rest().first().copied();
            }
        }
    }

    /// The next line with its line break, or its first `limit` bytes.
    pub fn line(&mut self, limit: usize) -> &[u8] {
        loop {
            let seen = self.rest().len().min(limit);
            if let Some(line_break) = memchr::memchr(b'\n', &self.rest()[..seen]) {
                return &self.rest()[..=line_break];
            }
            if seen == limit || !self.more() {
                return &self.rest()[..seen];
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.skip_while(|byte| byte != b'\n');
        self.advance(1);
    }

    /// Passes everything before `marker`, or all that is left, and gives the last `keep` bytes of it.
    pub fn skip_to(&mut self, marker: Option<&regex::bytes::Regex>, keep: usize) -> Vec<u8> {
        loop {
            let found = marker.and_then(|marker| marker.find(self.rest())).map(|found| found.start());
            if found.is_none() {
                self.advance(self.rest().len().saturating_sub(keep + MARKER_BYTES));
                if self.more() {
                    continue;
                }
            }
            let end = found.unwrap_or(self.rest().len());
            let tail = self.rest()[end.saturating_sub(keep)..end].to_vec();
            self.advance(end);
            return tail;
        }
    }
}
