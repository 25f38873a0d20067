//! Packs a case file.

use std::io::{self, Read, Write};
use std::rc::Rc;

use flate2::Compression;
use flate2::read::DeflateEncoder;
use rustc_hash::FxHashMap;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::member_name;
use super::patched::Patched;
use crate::report::case::document::FILE_NAME;
use crate::source::bytes::{Input, Slice, Store};

const CHUNK_BYTES: usize = 256 * 1024;
/// The start of an input, by which it shows whether it is packed already.
const SAMPLE_BYTES: u64 = 64 * 1024;
/// Such an input keeps more than this share of its size.
const PACKED_PERCENT: u64 = 90;
/// Half as slow as the usual level, and nearly as small.
const LEVEL: i64 = 3;
/// With room for what compression may add, a larger member needs the fields of Zip64.
const LARGE_BYTES: u64 = 3 << 30;

/// Sizes stand before each member's data, so that a file that is cut short still gives all that precedes the cut.
pub fn write(case: &str, inputs: &[Input], store: &Rc<dyn Store>, progress: &dyn Fn(u64)) -> io::Result<Slice> {
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let deflated = stored.compression_method(CompressionMethod::Deflated).compression_level(Some(LEVEL));
    let mut zip = ZipWriter::new(Patched::new(store.clone()));
    zip.start_file(FILE_NAME, deflated)?;
    zip.write_all(case.as_bytes())?;

    let mut repeats = FxHashMap::<&str, usize>::default();
    let (mut buffer, mut done) = (vec![0; CHUNK_BYTES], 0);
    for input in inputs {
        let mut bytes = Slice::whole(input.bytes.clone());
        let repeat = repeats.entry(&input.path).or_default();
        *repeat += 1;
        let options = if is_packed(&bytes)? { stored } else { deflated };
        zip.start_file(member_name(&input.path, *repeat), options.large_file(bytes.length() > LARGE_BYTES))?;
        while let count @ 1.. = bytes.read(&mut buffer)? {
            zip.write_all(&buffer[..count])?;
            done += count as u64;
            progress(done);
        }
    }
    Ok(Slice::whole(Rc::new(zip.finish()?)))
}

fn is_packed(bytes: &Slice) -> io::Result<bool> {
    if bytes.length() < SAMPLE_BYTES {
        return Ok(false);
    }
    let packed = io::copy(&mut DeflateEncoder::new(bytes.part(0..SAMPLE_BYTES), Compression::fast()), &mut io::sink())?;
    Ok(packed * 100 > SAMPLE_BYTES * PACKED_PERCENT)
}
