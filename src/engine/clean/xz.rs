//! Writes the xz format without compressing. The copy around it is compressed anyway, and an encoder is large and slow.

use std::io::{self, Read, Write};

use flate2::Crc;

const MAGIC: &[u8] = b"\xfd7zXZ\0";
const END_MAGIC: &[u8] = b"YZ";
/// No checksum of the content: gzip has one.
const FLAGS: [u8; 2] = [0, 0];
/// Its own size, one filter, which is LZMA2 with a dictionary of 64 KiB, and padding.
const BLOCK_HEADER: [u8; 8] = [2, 0, 0x21, 1, 8, 0, 0, 0];
const PLAIN_CHUNK: u8 = 1;
const LAST_CHUNK: u8 = 0;
const CHUNK_BYTES: u64 = 64 << 10;
/// The mark of an index, and its count of blocks.
const INDEX_OF_ONE: [u8; 2] = [0, 1];
const ALIGNMENT: usize = 4;

pub fn write(text: &mut dyn Read, out: &mut dyn Write) -> io::Result<()> {
    let block_header = [&BLOCK_HEADER[..], &checksum(&BLOCK_HEADER)].concat();
    out.write_all(&[MAGIC, &FLAGS, &checksum(&FLAGS), &block_header].concat())?;
    let (mut text_bytes, mut block_bytes) = (0, block_header.len() as u64 + 1);
    let mut chunk = Vec::new();
    while text.take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        let [high, low] = ((chunk.len() - 1) as u16).to_be_bytes();
        let head = [PLAIN_CHUNK, high, low];
        out.write_all(&head)?;
        out.write_all(&chunk)?;
        text_bytes += chunk.len() as u64;
        block_bytes += (head.len() + chunk.len()) as u64;
        chunk.clear();
    }
    out.write_all(&[LAST_CHUNK])?;
    out.write_all(&vec![0; (block_bytes.next_multiple_of(ALIGNMENT as u64) - block_bytes) as usize])?;

    let mut index = [&INDEX_OF_ONE[..], &varint(block_bytes), &varint(text_bytes)].concat();
    index.resize(index.len().next_multiple_of(ALIGNMENT), 0);
    let footer = [&((index.len() / ALIGNMENT) as u32).to_le_bytes()[..], &FLAGS].concat();
    out.write_all(&[&index[..], &checksum(&index), &checksum(&footer), &footer, END_MAGIC].concat())
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

/// Seven bits a byte, the lowest first.
fn varint(mut number: u64) -> Vec<u8> {
    const MORE: u8 = 0x80;
    let mut bytes = Vec::new();
    while number >= u64::from(MORE) {
        bytes.push(number as u8 | MORE);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}
