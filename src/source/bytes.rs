//! Bytes that live outside our memory: the user's files, and the store for text that was unpacked.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use super::failure::Failure;

/// How much is asked of a stream at a time. Each read of an input is a system call, or a call into the browser.
pub(super) const READ_BYTES: usize = 256 * 1024;

pub trait Bytes {
    fn length(&self) -> u64;
    /// Reads at least one byte unless `offset` is at the end.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;

    /// The file that holds just these bytes, which another thread can then open for itself.
    fn path_on_disk(&self) -> Option<&Path> {
        None
    }
}

/// Bytes that grow at their end: Blobs in a browser, a temporary file natively.
pub trait Store: Bytes {
    fn append(&self, bytes: &[u8]) -> io::Result<()>;
}

/// Bytes in memory, for input that is small.
#[derive(Default)]
pub struct Memory(pub RefCell<Vec<u8>>);

impl Bytes for Memory {
    fn length(&self) -> u64 {
        self.0.borrow().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow().get(offset as usize..).unwrap_or_default().read(buffer)
    }
}

impl Store for Memory {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut held = self.0.borrow_mut();
        held.try_reserve(bytes.len()).map_err(|_| Failure::out_of_memory())?;
        held.extend_from_slice(bytes);
        Ok(())
    }
}

/// One file that the user gave.
#[derive(Clone)]
pub struct Input {
    pub path: String,
    pub bytes: Rc<dyn Bytes>,
}

impl Input {
    pub fn from_memory(path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: Rc::new(Memory(RefCell::new(bytes.into()))) }
    }
}

/// A stretch of [`Bytes`] that reads and seeks like a file of its own.
#[derive(Clone)]
pub struct Slice {
    bytes: Rc<dyn Bytes>,
    range: Range<u64>,
    position: u64,
}

impl Slice {
    pub fn whole(bytes: Rc<dyn Bytes>) -> Self {
        Self { range: 0..bytes.length(), bytes, position: 0 }
    }

    pub fn in_memory(bytes: impl Into<Vec<u8>>) -> Self {
        Self::whole(Rc::new(Memory(RefCell::new(bytes.into()))))
    }

    /// Copies a stream to the end of the store. What came before an error is kept.
    pub fn stored(store: &Rc<dyn Store>, reader: &mut dyn Read) -> (Self, io::Result<u64>) {
        let start = store.length();
        let copied = io::copy(&mut Tee { reader, store: Some(store.as_ref()) }, &mut io::sink());
        (Self::whole(store.clone()).part(start..u64::MAX), copied)
    }

    /// A part of this slice, cut to fit.
    pub fn part(&self, range: Range<u64>) -> Self {
        let start = self.range.start + range.start.min(self.length());
        let end = self.range.start + range.end.min(self.length());
        Self { bytes: self.bytes.clone(), range: start..end.max(start), position: 0 }
    }

    pub fn length(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let length = usize::try_from(self.length()).map_err(|_| Failure::out_of_memory())?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length).map_err(|_| Failure::out_of_memory())?;
        bytes.resize(length, 0);
        self.part(0..u64::MAX).read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.length().saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        // Nothing has looked at these bytes yet, so no failure here says anything about them.
        match self.bytes.read_at(self.range.start + self.position, &mut buffer[..wanted]) {
            Ok(0) => Err(Failure::shrunk().into()),
            Err(error) => Err(Failure::unreadable(&error).into()),
            Ok(count) => {
                self.position += count as u64;
                Ok(count)
            }
        }
    }
}

impl Seek for Slice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Copies what is read through it to a store.
pub struct Tee<'a> {
    pub reader: &'a mut dyn Read,
    pub store: Option<&'a dyn Store>,
}

impl Read for Tee<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        if let Some(store) = self.store {
            store.append(&buffer[..count]).map_err(|error| Failure::not_stored(&error))?;
        }
        Ok(count)
    }
}

/// A stream whose first bytes have been looked at, and are read again.
pub struct Peeked<R> {
    head: Cursor<Vec<u8>>,
    error: Option<io::Error>,
    rest: R,
}

impl<R: Read> Peeked<R> {
    /// An error while peeking is kept until the bytes before it have been read.
    pub fn new(mut rest: R, count: usize) -> Self {
        let mut head = Vec::with_capacity(count);
        let error = rest.by_ref().take(count as u64).read_to_end(&mut head).err();
        Self { head: Cursor::new(head), error, rest }
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl<R: Read> Read for Peeked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.head.read(buffer)?;
        if count > 0 {
            return Ok(count);
        }
        match self.error.take() {
            Some(error) => Err(error),
            None => self.rest.read(buffer),
        }
    }
}
