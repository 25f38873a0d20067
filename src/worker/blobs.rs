//! Files and the store as Blobs, which a worker can read synchronously.

use std::cell::RefCell;
use std::io::{self, Read};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync};

use crate::source::bytes::{Bytes, Store, Tee};

/// Each read is a round trip to the browser's process, so Blobs are written and read in large pieces.
const PIECE: usize = 8 << 20;
/// What is fetched for a read that does not follow on from the last one.
const SMALL_PIECE: usize = 256 << 10;

fn failure(error: JsValue) -> io::Error {
    let message =
        error.dyn_ref::<js_sys::Error>().map_or("no reason given".into(), |error| String::from(error.message()));
    io::Error::new(io::ErrorKind::PermissionDenied, format!("the browser could not read or store it ({message})"))
}

thread_local! {
    /// The pieces last fetched, latest first: their Blob, their offset and their bytes.
    static FETCHED: RefCell<Vec<(Blob, u64, Uint8Array)>> = const { RefCell::new(Vec::new()) };
}

pub struct BlobBytes {
    blob: Blob,
    length: u64,
}

impl BlobBytes {
    pub fn new(blob: Blob) -> Self {
        Self { length: blob.size() as u64, blob }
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
        FETCHED.with_borrow_mut(|fetched| {
            let own = || {
                fetched
                    .iter()
                    .filter(|piece| piece.0 == self.blob)
                    .map(|(_, start, bytes)| (*start..start + u64::from(bytes.length()), bytes))
            };
            let (start, bytes) = match own()
                .find(|(range, _)| range.contains(&offset))
                .map(|(range, bytes)| (range.start, bytes.clone()))
            {
                Some(known) => known,
                None => {
                    let size =
                        if offset == 0 || own().any(|(range, _)| range.end == offset) { PIECE } else { SMALL_PIECE };
                    let piece = self
                        .blob
                        .slice_with_f64_and_f64(offset as f64, (offset + size as u64) as f64)
                        .map_err(failure)?;
                    let bytes = Uint8Array::new(
                        &FileReaderSync::new()
                            .and_then(|reader| reader.read_as_array_buffer(&piece))
                            .map_err(failure)?
                            .into(),
                    );
                    fetched.insert(0, (self.blob.clone(), offset, bytes.clone()));
                    fetched.truncate(3);
                    (offset, bytes)
                }
            };
            let from = (offset - start) as u32;
            let count = buffer.len().min((bytes.length() - from) as usize);
            bytes.subarray(from, from + count as u32).copy_to(&mut buffer[..count]);
            Ok(count)
        })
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
        io::copy(&mut io::BufReader::with_capacity(SMALL_PIECE, Tee { reader, store: Some(&store) }), &mut io::sink())?;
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
