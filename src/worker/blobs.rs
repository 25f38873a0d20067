//! Files and the store as Blobs, which a worker can read synchronously.

use std::cell::RefCell;
use std::io::{self, Read};
use std::ops::Range;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync};

use crate::source::bytes::{Bytes, Store, Tee};

/// Each read is a round trip to the browser's process, so the store is written in large pieces.
const PIECE: usize = 8 << 20;
/// What is fetched for a read that does not follow on from an earlier one. One that does fetches twelve times
/// as much as the last, or after the very start of a file the most.
const FIRST_FETCH: u64 = 512 << 10;
const LARGEST_FETCH: u64 = 64 << 20;

fn failure(error: JsValue) -> io::Error {
    let message =
        error.dyn_ref::<js_sys::Error>().map_or("no reason given".into(), |error| String::from(error.message()));
    io::Error::new(io::ErrorKind::PermissionDenied, format!("the browser could not read or store it ({message})"))
}

/// A stretch of a Blob, in the worker's own memory and outside wasm's.
#[derive(Clone)]
struct Fetched {
    blob: Blob,
    range: Range<u64>,
    bytes: Uint8Array,
}

thread_local! {
    /// Latest first.
    static FETCHED: RefCell<Vec<Fetched>> = const { RefCell::new(Vec::new()) };
}

/// Lets go of the large pieces, which serve only the pass that fetched them.
pub fn release() {
    FETCHED.with_borrow_mut(drop_large);
}

fn drop_large(known: &mut Vec<Fetched>) {
    known.retain(|piece| piece.bytes.length() as usize <= PIECE);
}

pub struct BlobBytes {
    blob: Blob,
    length: u64,
}

impl BlobBytes {
    pub fn new(blob: Blob) -> Self {
        Self { length: blob.size() as u64, blob }
    }

    fn fetch(&self, offset: u64, known: &mut Vec<Fetched>) -> Result<Fetched, JsValue> {
        if let Some(piece) = known.iter().find(|piece| piece.range.contains(&offset) && piece.blob == self.blob) {
            return Ok(piece.clone());
        }
        let before = known.extract_if(.., |piece| piece.range.end == offset && piece.blob == self.blob).next();
        let size = match before.map(|before| before.range.start) {
            None => FIRST_FETCH,
            Some(0) => LARGEST_FETCH,
            Some(start) => ((offset - start) * 12).min(LARGEST_FETCH),
        };
        if size.min(self.length - offset) > PIECE as u64 {
            drop_large(known);
        }
        let part = self.blob.slice_with_f64_and_f64(offset as f64, (offset + size) as f64)?;
        let bytes = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into());
        let piece = Fetched { blob: self.blob.clone(), range: offset..offset + u64::from(bytes.length()), bytes };
        known.insert(0, piece.clone());
        known.truncate(3);
        Ok(piece)
    }
}

impl Bytes for BlobBytes {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if offset >= self.length {
            return Ok(0);
        }
        let piece = FETCHED.with_borrow_mut(|known| self.fetch(offset, known)).map_err(failure)?;
        let (from, count) =
            ((offset - piece.range.start) as u32, buffer.len().min((piece.range.end - offset) as usize));
        piece.bytes.subarray(from, from + count as u32).copy_to(&mut buffer[..count]);
        Ok(count)
    }
}

/// Whole pieces as Blobs, and the last, unfinished one in memory.
#[derive(Default)]
pub struct BlobStore {
    pieces: RefCell<Vec<BlobBytes>>,
    unfinished: RefCell<Vec<u8>>,
}

impl BlobStore {
    pub fn copy_of(reader: &mut dyn Read) -> io::Result<Blob> {
        let store = Self::default();
        io::copy(
            &mut io::BufReader::with_capacity(FIRST_FETCH as usize, Tee { reader, store: Some(&store) }),
            &mut io::sink(),
        )?;
        let parts: Array = store.pieces.take().into_iter().map(|piece| JsValue::from(piece.blob)).collect();
        parts.push(&Uint8Array::from(&store.unfinished.borrow()[..]));
        Blob::new_with_blob_sequence(&parts).map_err(failure)
    }
}

impl Bytes for BlobStore {
    fn length(&self) -> u64 {
        self.pieces.borrow().len() as u64 * PIECE as u64 + self.unfinished.borrow().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let within = offset % PIECE as u64;
        match self.pieces.borrow().get((offset / PIECE as u64) as usize) {
            Some(piece) => piece.read_at(within, buffer),
            None => self.unfinished.borrow().get(within as usize..).unwrap_or_default().read(buffer),
        }
    }
}

impl Store for BlobStore {
    fn append(&self, mut bytes: &[u8]) -> io::Result<()> {
        let mut unfinished = self.unfinished.borrow_mut();
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(PIECE - unfinished.len()));
            unfinished.extend_from_slice(now);
            bytes = later;
            if unfinished.len() == PIECE {
                let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&unfinished[..])))
                    .map_err(failure)?;
                self.pieces.borrow_mut().push(BlobBytes::new(blob));
                unfinished.clear();
            }
        }
        Ok(())
    }
}
