//! Cuts chunks of bytes into lines, in bounded memory.

/// One physical line.
#[derive(Clone, Copy, Debug)]
pub struct RawLine<'a> {
    pub offset: u64,
    /// From 1.
    pub number: u64,
    /// Where the next line starts.
    pub end: u64,
    /// Without the line break.
    pub text: &'a [u8],
    /// How many bytes of a line past the limit are not in `text`.
    pub omitted: u64,
}

pub struct Splitter {
    limit: usize,
    /// The offset and the number of the line that is being read.
    offset: u64,
    number: u64,
    /// The start of a line that earlier chunks left open, and the whole length of what they held of it.
    open: Vec<u8>,
    open_length: u64,
}

impl Splitter {
    /// The first line has this offset and number. Of each line, `limit` bytes are kept.
    pub fn new(offset: u64, number: u64, limit: usize) -> Self {
        Self { limit, offset, number, open: Vec::new(), open_length: 0 }
    }

    pub fn feed(&mut self, chunk: &[u8], mut visit: impl FnMut(RawLine)) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            let text = &chunk[start..end];
            let length = self.open_length + text.len() as u64;
            if self.open_length == 0 {
                visit(self.line(&text[..text.len().min(self.limit)], length, 1));
            } else {
                self.hold(text);
                visit(self.line(&self.open, length, 1));
                self.open.clear();
                self.open_length = 0;
            }
            self.offset += length + 1;
            self.number += 1;
            start = end + 1;
        }
        self.hold(&chunk[start..]);
    }

    /// Gives a last line that has no line break.
    pub fn finish(self, visit: impl FnOnce(RawLine)) {
        if self.open_length > 0 {
            visit(self.line(&self.open, self.open_length, 0));
        }
    }

    fn hold(&mut self, text: &[u8]) {
        let room = self.limit - self.open.len();
        self.open.extend_from_slice(&text[..text.len().min(room)]);
        self.open_length += text.len() as u64;
    }

    fn line<'a>(&self, kept: &'a [u8], length: u64, break_length: u64) -> RawLine<'a> {
        RawLine {
            offset: self.offset,
            number: self.number,
            end: self.offset + length + break_length,
            text: kept.strip_suffix(b"\r").unwrap_or(kept),
            omitted: length - kept.len() as u64,
        }
    }
}
