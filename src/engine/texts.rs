//! Where each file's decoded text can be read again, and the lines in it.

use std::io::{self, Read};

use crate::api::protocol::Packed;
use crate::source::bytes::Slice;

#[derive(Default)]
pub struct Text {
    pub member: Option<Packed>,
    /// `None` for a log inside a compressed archive, until someone opens it.
    pub ready: Option<Slice>,
    /// Offsets, each with the number of line breaks before it.
    pub breaks: Vec<(u64, u64)>,
}

impl Text {
    pub fn slice(&self) -> Result<&Slice, Option<Packed>> {
        self.ready.as_ref().ok_or(self.member)
    }

    pub fn attach(&mut self, text: Slice) {
        self.ready = Some(text);
    }

    pub fn line_at(&self, offset: u64) -> Option<u64> {
        let (from, before) =
            self.breaks[..self.breaks.partition_point(|known| known.0 <= offset)].last().copied().unwrap_or_default();
        let mut counter = LineCounter::new(self.ready.as_ref()?.part(from..offset));
        io::copy(&mut counter, &mut io::sink()).ok()?;
        Some(1 + before + counter.breaks)
    }
}

/// Counts line breaks as text passes, and keeps the count every so often.
pub struct LineCounter<R> {
    reader: R,
    offset: u64,
    breaks: u64,
    pub kept: Vec<(u64, u64)>,
}

impl<R> LineCounter<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, offset: 0, breaks: 0, kept: Vec::new() }
    }
}

impl<R: Read> Read for LineCounter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.offset += count as u64;
        self.breaks += memchr::memchr_iter(b'\n', &buffer[..count]).count() as u64;
        if self.offset >= self.kept.last().map_or(0, |last| last.0) + (256 << 10) {
            self.kept.push((self.offset, self.breaks));
        }
        Ok(count)
    }
}
