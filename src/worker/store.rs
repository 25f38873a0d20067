//! The store for unpacked text, as Blobs: the browser keeps those outside wasm memory, and on disk where it must.

use std::cell::RefCell;
use std::io::{self, Read};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::Blob;

use super::blobs::{BlobBytes, FIRST_FETCH, Provenance, read_range};
use crate::source::bytes::{Bytes, Store};

/// Each write is a round trip to the browser's process, so the store is written in large pieces.
const PIECE: usize = 8 << 20;

/// Whole pieces as Blobs, and the last, unfinished one in memory.
#[derive(Default)]
pub struct BlobStore {
    pieces: RefCell<Vec<BlobBytes>>,
    /// The bytes of the last piece, of which the browser has not yet said whether it had room for it.
    unconfirmed: RefCell<Vec<u8>>,
    unfinished: RefCell<Vec<u8>>,
}

impl BlobStore {
    /// One Blob with all that a reader gives.
    pub fn copy_of(reader: &mut dyn Read) -> io::Result<Blob> {
        let store = Self::default();
        let mut buffer = vec![0; FIRST_FETCH as usize];
        loop {
            match reader.read(&mut buffer)? {
                0 => break,
                count => store.append(&buffer[..count])?,
            }
        }
        let whole = store.as_blob()?;
        confirm(&whole)?;
        Ok(whole)
    }

    /// Whether the browser had room for it shows when it is read.
    pub fn as_blob(&self) -> io::Result<Blob> {
        let parts: Array = self.pieces.borrow().iter().map(|piece| JsValue::from(&piece.blob)).collect();
        parts.push(&Uint8Array::from(&self.unfinished.borrow()[..]));
        Blob::new_with_blob_sequence(&parts).map_err(|error| Provenance::Stored.failure(&error))
    }

    fn add_piece(&self, bytes: &[u8]) -> io::Result<()> {
        let mut pieces = self.pieces.borrow_mut();
        // The browser has had time for the piece before, whereas asking after the new one would wait for its copying.
        if let Some(previous) = pieces.last() {
            confirm(&previous.blob)?;
        }
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))
            .map_err(|error| Provenance::Stored.failure(&error))?;
        pieces.push(BlobBytes::stored(blob));
        Ok(())
    }
}

/// A browser that has no room for a Blob still makes it, and says so only when it is read.
fn confirm(blob: &Blob) -> io::Result<()> {
    let length = blob.size() as u64;
    match read_range(blob, &(length.saturating_sub(1)..length)) {
        Ok(_) => Ok(()),
        Err(error) => Err(Provenance::Stored.failure(&error)),
    }
}

impl Bytes for BlobStore {
    fn length(&self) -> u64 {
        self.pieces.borrow().len() as u64 * PIECE as u64 + self.unfinished.borrow().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let within_piece = offset % PIECE as u64;
        let (pieces, number) = (self.pieces.borrow(), (offset / PIECE as u64) as usize);
        match pieces.get(number) {
            Some(_) if number + 1 == pieces.len() => (&self.unconfirmed.borrow()[within_piece as usize..]).read(buffer),
            Some(piece) => piece.read_at(within_piece, buffer),
            None => self.unfinished.borrow().get(within_piece as usize..).unwrap_or_default().read(buffer),
        }
    }
}

impl Store for BlobStore {
    fn append(&self, mut bytes: &[u8]) -> io::Result<()> {
        let mut unfinished = self.unfinished.borrow_mut();
        while !bytes.is_empty() {
            let (fitting, rest) = bytes.split_at(bytes.len().min(PIECE - unfinished.len()));
            unfinished.extend_from_slice(fitting);
            bytes = rest;
            if unfinished.len() == PIECE {
                self.add_piece(&unfinished)?;
                std::mem::swap(&mut *unfinished, &mut *self.unconfirmed.borrow_mut());
                unfinished.clear();
            }
        }
        Ok(())
    }
}
