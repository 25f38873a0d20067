//! Keeps a log's text in a [`Store`], compressed in blocks, so that any part of it can be read at once.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};

use crate::source::bytes::{Bytes, Slice, Store};

/// The text of one block. LZ4 looks no further back than this, so larger blocks would save little.
const BLOCK_BYTES: usize = 64 << 10;

/// Where a compressed block is in the store. Others may append between two blocks of one log.
#[derive(Serialize, Deserialize)]
struct Block {
    offset: u64,
    length: u32,
}

/// Where the text of one log is in a store.
#[derive(Default, Serialize, Deserialize)]
pub struct Blocks {
    list: Vec<Block>,
    text_length: u64,
}

/// The text of one log.
pub struct StoredLog {
    store: Rc<dyn Bytes>,
    blocks: Blocks,
}

impl StoredLog {
    pub fn new(store: Rc<dyn Bytes>, blocks: Blocks) -> Self {
        Self { store, blocks }
    }

    pub fn into_blocks(self) -> Blocks {
        self.blocks
    }

    fn unpack(&self, block: &Block) -> io::Result<Unpacked> {
        let packed = Slice::whole(self.store.clone()).part(block.offset..block.offset + u64::from(block.length));
        let text = lz4_flex::block::decompress(&packed.to_vec()?, BLOCK_BYTES).map_err(io::Error::other)?;
        Ok(Unpacked { store: Rc::downgrade(&self.store), offset: block.offset, text })
    }
}

impl Bytes for StoredLog {
    fn length(&self) -> u64 {
        self.blocks.text_length
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let block = usize::try_from(offset / BLOCK_BYTES as u64).ok().and_then(|index| self.blocks.list.get(index));
        let Some(block) = block else { return Ok(0) };
        let is_wanted = |last: &Unpacked| last.offset == block.offset && last.store.ptr_eq(&Rc::downgrade(&self.store));
        let unpacked = match LAST_UNPACKED.take().filter(is_wanted) {
            Some(last) => last,
            None => self.unpack(block)?,
        };
        let count = unpacked.text.get((offset % BLOCK_BYTES as u64) as usize..).unwrap_or_default().read(buffer);
        LAST_UNPACKED.set(Some(unpacked));
        count
    }
}

struct Unpacked {
    store: Weak<dyn Bytes>,
    /// Of the block in the store.
    offset: u64,
    text: Vec<u8>,
}

thread_local! {
    /// A log is read in stretches that are shorter than a block, mostly one after another.
    static LAST_UNPACKED: Cell<Option<Unpacked>> = const { Cell::new(None) };
}

/// Makes a [`StoredLog`] from chunks of any size.
pub struct Keeper {
    store: Rc<dyn Store>,
    blocks: Blocks,
    /// The text of the block that is not yet full.
    pending: Vec<u8>,
    packed: Vec<u8>,
    /// Why the store took no more.
    refusal: Option<io::Error>,
}

impl Keeper {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self { store, blocks: Blocks::default(), pending: Vec::new(), packed: Vec::new(), refusal: None }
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
            None => Ok(StoredLog::new(self.store, self.blocks)),
            Some(cause) => Err(io::Error::new(
                io::ErrorKind::StorageFull,
                format!("the temporary storage for logs is full or cannot be written ({cause})"),
            )),
        }
    }

    fn write_block(&mut self) -> io::Result<()> {
        self.packed.resize(lz4_flex::block::get_maximum_output_size(self.pending.len()), 0);
        let length = lz4_flex::block::compress_into(&self.pending, &mut self.packed).map_err(io::Error::other)?;
        let offset = self.store.length();
        self.store.append(&self.packed[..length])?;
        self.blocks.list.push(Block { offset, length: length as u32 });
        self.blocks.text_length += self.pending.len() as u64;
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
