//! Holds a member until it is whole, since a tar states each one's size before its bytes.

use std::io::{self, BufReader, Write};
use std::rc::Rc;

use crate::logs::store::Keeper;
use crate::source::bytes::{Slice, Store};

/// A larger member goes to the store.
const MOST_IN_MEMORY: usize = 24 << 20;
/// Each read from the store unpacks a whole block, so none should ask for less than that.
const READ_BYTES: u64 = 256 << 10;

pub struct Spool {
    store: Rc<dyn Store>,
    memory: Vec<u8>,
    overflow: Option<Keeper>,
}

impl Spool {
    pub fn new(store: &Rc<dyn Store>) -> Self {
        Self { store: store.clone(), memory: Vec::new(), overflow: None }
    }

    pub fn finish(self) -> io::Result<Slice> {
        match self.overflow {
            Some(keeper) => Ok(Slice::whole(Rc::new(keeper.finish()?))),
            None => Ok(Slice::in_memory(self.memory)),
        }
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.overflow.is_none() && self.memory.len() + bytes.len() <= MOST_IN_MEMORY {
            return self.memory.write(bytes);
        }
        let keeper = self.overflow.get_or_insert_with(|| Keeper::new(self.store.clone()));
        keeper.feed(&std::mem::take(&mut self.memory));
        keeper.feed(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn reader(content: Slice) -> BufReader<Slice> {
    BufReader::with_capacity(content.length().clamp(1, READ_BYTES) as usize, content)
}
