//! A sliding view of a stream, so that a reader holds one item at a time and not the file.

use std::io::{self, Read};

const STEP: usize = 256 * 1024;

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

    /// The last bytes that came from the stream, as far as they are still held.
    pub fn last_bytes(&self, count: usize) -> &[u8] {
        &self.buffer[self.end.saturating_sub(count)..self.end]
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
        let before = self.end;
        // Most files of a bundle are small, so the buffer starts small.
        let size = (before * 2).max((self.buffer.len() * 8).clamp(4096, STEP));
        if size > self.buffer.len() {
            self.buffer.resize(size, 0);
        }
        while !self.ended && self.end < size {
            let outcome = self.reader.read(&mut self.buffer[self.end..size]);
            self.ended = !matches!(outcome, Ok(1..));
            outcome.map_or_else(|error| self.error = Some(error), |count| self.end += count);
        }
        self.end > before
    }

    /// Brings `count` bytes into view, or all that is left.
    pub fn fill(&mut self, count: usize) -> &[u8] {
        while self.rest().len() < count && self.more() {}
        self.rest()
    }

    /// Passes the bytes for which `skip` holds, and gives the next one.
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            self.advance(self.rest().iter().position(|byte| !skip(*byte)).unwrap_or(self.rest().len()));
            if !self.rest().is_empty() || !self.more() {
                return self.rest().first().copied();
            }
        }
    }

    /// The next line with its line break, or its first `limit` bytes.
    pub fn line(&mut self, limit: usize) -> &[u8] {
        loop {
            let seen = self.rest().len().min(limit);
            match memchr::memchr(b'\n', &self.rest()[..seen]) {
                Some(at) => return &self.rest()[..=at],
                None if seen == limit || !self.more() => return &self.rest()[..seen],
                None => {}
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.skip_while(|byte| byte != b'\n');
        self.advance(1);
    }

    /// Passes everything before `marker`, or all that is left, and gives the last `keep` bytes of it.
    pub fn skip_to(&mut self, marker: Option<&regex::bytes::Regex>, keep: usize) -> Vec<u8> {
        const OVERLAP: usize = 64;
        loop {
            let found = marker.and_then(|marker| marker.find(self.rest())).map(|found| found.start());
            if found.is_none() {
                self.advance(self.rest().len().saturating_sub(keep + OVERLAP));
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
