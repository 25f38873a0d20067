//! Text encodings. Decoded text is UTF-8 without a byte-order mark; stray invalid bytes stay, so offsets hold.
//!
//! `encoding_rs` would bring its East Asian tables into the worker, a tenth of the size budget.

use std::io::{self, Cursor, Read};

use super::bytes::Peeked;

const CHUNK_BYTES: usize = 64 * 1024;

pub struct Decoded<'a> {
    pub reader: Box<dyn Read + 'a>,
    /// Whether the text is the very bytes of the file.
    pub verbatim: bool,
}

pub fn decode(bytes: &mut dyn Read) -> Decoded<'_> {
    type Unit = fn([u8; 2]) -> u16;
    let mut bytes = Peeked::new(bytes, 64);
    let head = bytes.head();
    // UTF-16 without a mark shows in the zero half of each ASCII character.
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let is_zero_half = |parity: usize| zeros(parity) * 3 > head.len() && zeros(1 - parity) == 0;
    let (mark, unit): (usize, Option<Unit>) = match head {
        [0xEF, 0xBB, 0xBF, ..] => (3, None),
        [0xFE, 0xFF, ..] => (2, Some(u16::from_be_bytes)),
        [0xFF, 0xFE, ..] => (2, Some(u16::from_le_bytes)),
        _ if is_zero_half(0) => (0, Some(u16::from_be_bytes)),
        _ if is_zero_half(1) => (0, Some(u16::from_le_bytes)),
        _ => return Decoded { reader: Box::new(bytes), verbatim: true },
    };
    // The mark lies in the head, which is in memory, so this read cannot fail.
    drop(bytes.read_exact(&mut [0; 3][..mark]));
    let reader: Box<dyn Read> = match unit {
        Some(unit) => Box::new(Utf16 { bytes, unit, pending: Vec::new(), text: Cursor::default() }),
        None => Box::new(bytes),
    };
    Decoded { reader, verbatim: false }
}

struct Utf16<R> {
    bytes: R,
    unit: fn([u8; 2]) -> u16,
    /// Bytes that were read, but are not yet a whole character.
    pending: Vec<u8>,
    text: Cursor<String>,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            let mut chunk = vec![0; CHUNK_BYTES];
            let count = self.bytes.read(&mut chunk)?;
            self.pending.extend(&chunk[..count]);
            let mut units: Vec<u16> = self.pending.as_chunks().0.iter().copied().map(self.unit).collect();
            units.pop_if(|last| count > 0 && (0xD800..0xDC00).contains(last));
            self.pending.drain(..units.len() * 2);
            self.text = Cursor::new(String::from_utf16_lossy(&units));
            if count == 0 {
                break;
            }
        }
        self.text.read(into)
    }
}
