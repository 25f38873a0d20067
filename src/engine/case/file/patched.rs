//! Lets a zip be written to the store, which only grows, although each member's header is finished after its data.

use std::io::{self, Seek, SeekFrom, Write};
use std::rc::Rc;

use crate::source::bytes::{Bytes, Store};

/// The end of the store, and the few bytes of it that were written over.
pub struct Patched {
    store: Rc<dyn Store>,
    start: u64,
    position: u64,
    /// Each with its offset, oldest first.
    patches: Vec<(u64, Vec<u8>)>,
}

impl Patched {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self { start: store.length(), store, position: 0, patches: Vec::new() }
    }
}

impl Write for Patched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = match self.length() - self.position {
            0 => self.store.append(bytes).map(|()| bytes.len())?,
            ahead => {
                let count = ahead.min(bytes.len() as u64) as usize;
                self.patches.push((self.position, bytes[..count].to_vec()));
                count
            }
        };
        self.position += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Patched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.filter(|position| *position <= self.length()).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Bytes for Patched {
    fn length(&self) -> u64 {
        self.store.length() - self.start
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.store.read_at(self.start + offset, buffer)?;
        for (at, patch) in &self.patches {
            for position in offset.max(*at)..(offset + count as u64).min(at + patch.len() as u64) {
                buffer[(position - offset) as usize] = patch[(position - at) as usize];
            }
        }
        Ok(count)
    }
}
