//! Where each file's decoded text can be read again, and the lines in it.

use std::io::{self, BufRead, BufReader};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::api::protocol::Packed;
use crate::source::bytes::Slice;

/// How far apart the places are at which the number of line breaks is kept.
pub const MILESTONE_BYTES: u64 = 256 * 1024;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Milestone {
    pub offset: u64,
    pub breaks_before: u64,
}

#[derive(Default)]
pub struct Text {
    pub member: Option<Packed>,
    /// `None` for packed text that was not kept, until someone opens it.
    pub ready: Option<Slice>,
    pub milestones: Vec<Milestone>,
}

impl Text {
    pub fn slice(&self) -> Result<&Slice, Option<Packed>> {
        self.ready.as_ref().ok_or(self.member)
    }

    pub fn attach(&mut self, text: Slice) {
        self.ready = Some(text);
    }

    /// The number, from 1, of the line that holds a byte.
    pub fn line_at(&self, offset: u64) -> Option<u64> {
        let passed = self.milestones.partition_point(|milestone| milestone.offset <= offset);
        let nearest = self.milestones[..passed].last().copied().unwrap_or_default();
        Some(1 + nearest.breaks_before + self.breaks_in(nearest.offset..offset)?)
    }

    /// How many lines a range holds, counting a last one without a break.
    pub fn lines_in(&self, range: Range<u64>) -> Option<u64> {
        if range.is_empty() {
            return Some(0);
        }
        Some(1 + self.breaks_in(range.start..range.end - 1)?)
    }

    fn breaks_in(&self, range: Range<u64>) -> Option<u64> {
        read_breaks(self.ready.as_ref()?.part(range)).ok()
    }
}

fn read_breaks(text: Slice) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(text.length().min(MILESTONE_BYTES) as usize, text);
    let mut breaks = 0;
    loop {
        let bytes = reader.fill_buf()?;
        let length = bytes.len();
        if length == 0 {
            return Ok(breaks);
        }
        breaks += count_breaks(bytes);
        reader.consume(length);
    }
}

pub fn count_breaks(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}
