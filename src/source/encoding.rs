//! Text encodings. Decoded text is UTF-8 without a byte-order mark; stray invalid bytes stay, so offsets hold.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::bytes::Peeked;

pub struct Decoded<'a> {
    pub reader: Box<dyn Read + 'a>,
    /// Whether the text is the very bytes of the file.
    pub verbatim: bool,
}

pub fn decode(bytes: &mut dyn Read) -> Decoded<'_> {
    let bytes = Peeked::new(bytes, 64);
    let head = bytes.head();
    // UTF-16 without a mark shows in the zero half of each ASCII character.
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let unmarked = [(UTF_16BE, 0), (UTF_16LE, 1)]
        .into_iter()
        .find(|(_, parity)| zeros(*parity) * 3 > head.len() && zeros(1 - parity) == 0);
    let Some(encoding) = Encoding::for_bom(head).or(unmarked).map(|(encoding, _)| encoding) else {
        return Decoded { reader: Box::new(bytes), verbatim: true };
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(Some(encoding).filter(|encoding| *encoding != UTF_8)).utf8_passthru(true).strip_bom(true);
    Decoded { reader: Box::new(builder.build(bytes)), verbatim: false }
}
