//! Text encodings. Decoded text is UTF-8 without a byte-order mark; stray invalid bytes stay, so offsets hold.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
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
    let encoding = Encoding::for_bom(bytes.head()).map(|(marked, _)| marked).or_else(|| unmarked_utf16(bytes.head()));
    // A decoder drops the mark itself. UTF-8 gets none, since it would replace invalid bytes.
    let utf16 = encoding.filter(|encoding| *encoding != UTF_8);
    let reader =
        DecodeReaderBytesBuilder::new().encoding(utf16).strip_bom(utf16.is_none()).utf8_passthru(true).build(bytes);
    Decoded { reader: Box::new(reader), verbatim: encoding.is_none() }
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
