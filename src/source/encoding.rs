//! Text encodings. Decoded text is UTF-8 without a byte-order mark; stray invalid bytes stay, so offsets hold.

use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::bytes::Peeked;

/// How much of a file's start is checked for UTF-16 without a mark.
const SAMPLE_BYTES: usize = 64;

pub struct Decoded<'a> {
    pub reader: Box<dyn Read + 'a>,
    /// Whether the text is the very bytes of the file.
    pub verbatim: bool,
}

pub fn decode(bytes: &mut dyn Read) -> Decoded<'_> {
    let bytes = Peeked::new(bytes, SAMPLE_BYTES);
    let unmarked = unmarked_utf16(bytes.head());
    let verbatim = unmarked.is_none() && Encoding::for_bom(bytes.head()).is_none();
    let reader = DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .bom_override(true)
        .strip_bom(true)
        .utf8_passthru(true)
        .build(bytes);
    Decoded { reader: Box::new(reader), verbatim }
}

/// UTF-16 without a mark shows in the zero half of each ASCII character.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let zeros_from = |first: usize| head.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    let is_mostly_ascii = |zeros: usize| zeros * 3 > head.len();
    match (zeros_from(0), zeros_from(1)) {
        (even, 0) if is_mostly_ascii(even) => Some(UTF_16BE),
        (0, odd) if is_mostly_ascii(odd) => Some(UTF_16LE),
        _ => None,
    }
}
