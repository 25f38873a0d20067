//! Zip archives: by their directory, or from the front where the directory is lost.

mod salvage;
mod shadowed;

use std::io::{self, BufReader, Read};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::archive::{Content, Walker, member_path};
use super::bytes::Slice;
use super::compression::dictionary_too_large;
use super::failure::{Failure, refusal};
use crate::model::{limits, words};

const MEMBER_MAGIC: &[u8] = b"PK\x03\x04";
/// The record that ends the directory, which is all that an empty zip holds.
const END_MAGIC: &[u8] = b"PK\x05\x06";
/// An LZMA member starts with a version, the length of its properties and one byte of them; then comes this field.
const LZMA_DICTIONARY: Field = Field { offset: 5, bytes: 4 };

type Archive = ZipArchive<BufReader<Slice>>;

pub(super) fn starts(head: &[u8]) -> bool {
    head.starts_with(MEMBER_MAGIC) || head.starts_with(END_MAGIC)
}

/// A little-endian number in one of the format's records.
struct Field {
    offset: usize,
    bytes: usize,
}

impl Field {
    fn of(&self, record: &[u8]) -> u64 {
        let bytes = record.iter().skip(self.offset).take(self.bytes);
        bytes.rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
    }
}

impl Walker<'_> {
    pub(super) fn zip(&mut self, path: &str, bytes: Slice, depth: usize) -> io::Result<()> {
        let mut archive = match ZipArchive::new(BufReader::new(bytes.clone())) {
            // A truncated zip may end with the directory of a zip inside it, which would not start where the file does.
            Ok(archive) if archive.offset() == 0 => archive,
            _ => return self.salvage_zip(path, bytes, depth),
        };
        let mut encrypted = 0;
        for index in 0..archive.len() {
            self.check_limits()?;
            let listed = archive.by_index_data(index)?;
            let member = member_path(path, &listed.name()?);
            // An inner zip's bytes were counted as the outer one was read.
            if depth == 0 {
                self.meter.advance(listed.compressed_size());
            }
            if listed.is_symlink() {
                self.emit(&member, Content::Link);
            } else if listed.encrypted() {
                encrypted += 1;
            } else if !listed.is_dir() {
                self.estimated_bytes = listed.size();
                drop(listed);
                if let Err(error) = self.zip_member(&member, &mut archive, index, depth) {
                    self.refuse_zip_member(&member, error);
                }
            }
            if self.stopped {
                return Ok(());
            }
        }
        if archive.has_duplicate_names() {
            self.shadowed_zip_members(path, &bytes, &archive, depth)?;
        }
        if encrypted > 0 { Err(needs_password(encrypted)) } else { self.meter.check() }
    }

    fn zip_member(&mut self, path: &str, archive: &mut Archive, index: usize, depth: usize) -> Result<(), ZipError> {
        let mut packed = archive.by_index_raw(index)?;
        let method = packed.compression();
        // These are whole streams of their formats, and our own decoders bound their dictionaries.
        if method == CompressionMethod::XZ || method == CompressionMethod::ZSTD {
            self.stream(path, &mut packed, None, depth + 1);
            return Ok(());
        }
        if method == CompressionMethod::LZMA {
            let mut header = [0; LZMA_DICTIONARY.offset + LZMA_DICTIONARY.bytes];
            packed.read_exact(&mut header)?;
            if LZMA_DICTIONARY.of(&header) > limits::DICTIONARY_BYTES {
                return Err(dictionary_too_large().into());
            }
        }
        drop(packed);
        self.stream(path, &mut self.meter.unpacked(archive.by_index(index)?), None, depth + 1);
        Ok(())
    }

    fn refuse_zip_member(&mut self, path: &str, error: ZipError) {
        match error {
            ZipError::Io(error) => self.emit(path, Content::Refused(Failure::of(&error))),
            other => self.refuse(path, format!("it cannot be unpacked ({other})")),
        }
    }
}

fn needs_password(files: usize) -> io::Error {
    let files = words::count(files, "file");
    refusal(format!("it is an encrypted zip ({files}); unpack it with its password and open the folder"))
}
