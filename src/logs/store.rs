//! Keeps a log's text in a [`Store`], compressed in blocks, so that any part of it can be read at once.

use std::io::{self, Read};
use std::rc::Rc;

use crate::source::bytes::{Bytes, Slice, Store};

/// The text of one block. LZ4 looks no further back than this, so larger blocks would save little.
const BLOCK_BYTES: usize = 64 << 10;

/// Where a compressed block is in the store. Others may append between two blocks of one log.
struct Block {
    offset: u64,
    length: u32,
}

/// The text of one log.
pub struct StoredLog {
    store: Rc<dyn Store>,
    blocks: Vec<Block>,
    length: u64,
}

impl Bytes for StoredLog {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let block = usize::try_from(offset / BLOCK_BYTES as u64).ok().and_then(|index| self.blocks.get(index));
        let Some(block) = block else { return Ok(0) };
        let packed = Slice::whole(self.store.clone()).part(block.offset..block.offset + u64::from(block.length));
        let text = lz4_flex::block::decompress(&packed.to_vec()?, BLOCK_BYTES).map_err(io::Error::other)?;
        text.get((offset % BLOCK_BYTES as u64) as usize..).unwrap_or_default().read(buffer)
    }
}

/// Makes a [`StoredLog`] from chunks of any size.
pub struct Keeper {
    log: StoredLog,
    /// The text of the block that is not yet full.
    pending: Vec<u8>,
    packed: Vec<u8>,
    /// Why the store took no more.
    refusal: Option<io::Error>,
}

impl Keeper {
    pub fn new(store: Rc<dyn Store>) -> Self {
        let log = StoredLog { store, blocks: Vec::new(), length: 0 };
        Self { log, pending: Vec::new(), packed: Vec::new(), refusal: None }
    }

    /// Never fails, so that whoever else reads the same stream gets all of it.
    pub fn feed(&mut self, mut chunk: &[u8]) {
        while !chunk.is_empty() && self.refusal.is_none() {
            let (taken, rest) = chunk.split_at(chunk.len().min(BLOCK_BYTES - self.pending.len()));
            self.pending.extend_from_slice(taken);
            chunk = rest;
            if self.pending.len() == BLOCK_BYTES {
                self.refusal = self.write_block().err();
            }
        }
    }

    /// An error is of the kind [`io::ErrorKind::StorageFull`]. The log must then be read from its source again.
    pub fn finish(mut self) -> io::Result<StoredLog> {
        if self.refusal.is_none() && !self.pending.is_empty() {
            self.refusal = self.write_block().err();
        }
        match self.refusal {
            None => Ok(self.log),
            Some(cause) => Err(io::Error::new(
                io::ErrorKind::StorageFull,
                format!("the temporary storage for logs is full or cannot be written ({cause})"),
            )),
        }
    }

    fn write_block(&mut self) -> io::Result<()> {
        self.packed.resize(lz4_flex::block::get_maximum_output_size(self.pending.len()), 0);
        let length = lz4_flex::block::compress_into(&self.pending, &mut self.packed).map_err(io::Error::other)?;
        let offset = self.log.store.length();
        self.log.store.append(&self.packed[..length])?;
        self.log.blocks.push(Block { offset, length: length as u32 });
        self.log.length += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }
}

/// Reads a stream to its end, or to its first error.
pub fn each_chunk(reader: &mut dyn Read, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut buffer = vec![0; BLOCK_BYTES];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(count) => visit(&buffer[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
