//! Blobs as bytes, which a worker can read synchronously.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync};

use crate::source::bytes::Bytes;

/// Each read is a round trip to the browser's process, so more is fetched than was asked for. This is the size for a
/// read that does not follow on from an earlier one.
pub(super) const FIRST_FETCH: u64 = 512 << 10;
/// How many times as much as the last a read fetches that does follow on.
const FETCH_GROWTH: u64 = 12;
const LARGEST_FETCH: u64 = 64 << 20;
/// A larger fetch serves only the pass that made it.
const LARGEST_KEPT_FETCH: u64 = 8 << 20;
const KEPT_FETCHES: usize = 3;
/// The merged stream reads a little of each of hundreds of logs, so a helper's store up to this size is fetched once.
const LARGEST_HELD_STORE: u64 = 48 << 20;

thread_local! {
    /// Latest first.
    static FETCHES: RefCell<Vec<Fetch>> = const { RefCell::new(Vec::new()) };
    static FIRST_FAILURE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Where a Blob comes from, which decides what its failure means.
#[derive(Clone, Copy)]
pub(super) enum Provenance {
    Given,
    Stored,
}

impl Provenance {
    pub(super) fn failure(self, error: &JsValue) -> io::Error {
        let reason =
            error.dyn_ref::<js_sys::Error>().map_or("no reason given".into(), |error| String::from(error.name()));
        let cause = match self {
            Self::Given => {
                format!("the browser could not read a file, which may have been moved or changed ({reason})")
            }
            Self::Stored => format!("the browser has no more room for unpacked text ({reason})"),
        };
        FIRST_FAILURE.with_borrow_mut(|first| {
            first.get_or_insert_with(|| cause.clone());
        });
        match self {
            // Whoever reads an input says for themselves that it may have been moved.
            Self::Given => io::Error::other(reason),
            Self::Stored => io::Error::new(io::ErrorKind::StorageFull, cause),
        }
    }
}

/// The first read or write that failed since the last call.
pub(super) fn take_failure() -> Option<String> {
    FIRST_FAILURE.take()
}

pub(super) fn release_large_fetches() {
    FETCHES.with_borrow_mut(drop_large);
}

fn drop_large(fetches: &mut Vec<Fetch>) {
    fetches.retain(|fetch| u64::from(fetch.bytes.length()) <= LARGEST_KEPT_FETCH);
}

/// Fails rather than give less than the range, which a reader would take for the end of the file.
pub(super) fn read_range(blob: &Blob, range: &Range<u64>) -> Result<Uint8Array, JsValue> {
    let part = blob.slice_with_f64_and_f64(range.start as f64, range.end as f64)?;
    let bytes = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into());
    if u64::from(bytes.length()) < range.end - range.start {
        return Err(js_sys::RangeError::new("the Blob has become shorter").into());
    }
    Ok(bytes)
}

/// A stretch of a Blob, in the worker's own memory and outside wasm's.
#[derive(Clone)]
struct Fetch {
    blob: Blob,
    range: Range<u64>,
    bytes: Uint8Array,
}

pub struct BlobBytes {
    pub(super) blob: Blob,
    length: u64,
    provenance: Provenance,
    /// All of it, where that is kept.
    held: Option<Fetch>,
}

impl BlobBytes {
    /// For a Blob that the page gave.
    pub fn new(blob: Blob) -> Self {
        Self { length: blob.size() as u64, blob, provenance: Provenance::Given, held: None }
    }

    pub(super) fn stored(blob: Blob) -> Self {
        Self { provenance: Provenance::Stored, ..Self::new(blob) }
    }

    pub(super) fn of_helper(blob: Blob) -> Self {
        let mut store = Self::stored(blob);
        let range = 0..store.length;
        // Where this fails, so does the first read, which tells why.
        if store.length <= LARGEST_HELD_STORE
            && let Ok(bytes) = read_range(&store.blob, &range)
        {
            store.held = Some(Fetch { blob: store.blob.clone(), range, bytes });
        }
        store
    }

    fn fetch(&self, offset: u64, fetches: &mut Vec<Fetch>) -> Result<Fetch, JsValue> {
        if let Some(whole) = &self.held {
            return Ok(whole.clone());
        }
        if let Some(fetch) = fetches.iter().find(|fetch| fetch.range.contains(&offset) && fetch.blob == self.blob) {
            return Ok(fetch.clone());
        }
        let preceding = fetches.extract_if(.., |fetch| fetch.range.end == offset && fetch.blob == self.blob).next();
        let size = match preceding.map(|preceding| preceding.range.start) {
            None => FIRST_FETCH,
            // A file that is read on from its very start is most likely read whole.
            Some(0) => LARGEST_FETCH,
            Some(start) => ((offset - start) * FETCH_GROWTH).min(LARGEST_FETCH),
        };
        let range = offset..self.length.min(offset + size);
        if range.end - range.start > LARGEST_KEPT_FETCH {
            drop_large(fetches);
        }
        let fetch = Fetch { blob: self.blob.clone(), bytes: read_range(&self.blob, &range)?, range };
        fetches.insert(0, fetch.clone());
        fetches.truncate(KEPT_FETCHES);
        Ok(fetch)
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
        let fetch = FETCHES
            .with_borrow_mut(|fetches| self.fetch(offset, fetches))
            .map_err(|error| self.provenance.failure(&error))?;
        let start = (offset - fetch.range.start) as u32;
        let count = buffer.len().min((fetch.range.end - offset) as usize);
        fetch.bytes.subarray(start, start + count as u32).copy_to(&mut buffer[..count]);
        Ok(count)
    }
}
