//! Members of a zip that a later one of the same name hides. The `zip` crate lists only the last of each name.

use std::io::{self, BufReader, Read};

use rustc_hash::FxHashSet;
use zip::CompressionMethod;
use zip::read::{ZipReadOptions, read_zipfile_from_stream_with_options};
use zip::result::ZipError;

use super::{Archive, Field};
use crate::source::archive::{Walker, member_path};
use crate::source::bytes::Slice;

// A record of the directory, from section 4.3.12 of PKWARE's APPNOTE.
const RECORD_MAGIC: &[u8] = b"PK\x01\x02";
const RECORD_BYTES: usize = 46;
const CHECKSUM: Field = Field { offset: 16, bytes: 4 };
const PACKED_SIZE: Field = Field { offset: 20, bytes: 4 };
const SIZE: Field = Field { offset: 24, bytes: 4 };
const NAME_LENGTH: Field = Field { offset: 28, bytes: 2 };
const EXTRA_LENGTH: Field = Field { offset: 30, bytes: 2 };
const COMMENT_LENGTH: Field = Field { offset: 32, bytes: 2 };
const MEMBER_OFFSET: Field = Field { offset: 42, bytes: 4 };
/// Stands in for a number that only the zip64 extension can hold.
const IN_ZIP64: u64 = u32::MAX as u64;

const UNPACK_ELSEWHERE: &str = "a later file of the zip has the same name; unpack this one with `unzip -B`";

impl Walker<'_> {
    pub(super) fn shadowed_zip_members(
        &mut self,
        path: &str,
        bytes: &Slice,
        archive: &Archive,
        depth: usize,
    ) -> io::Result<()> {
        let mut listed_records = FxHashSet::default();
        for index in 0..archive.len() {
            listed_records.insert(archive.by_index_data(index)?.central_header_start());
        }
        let mut position = archive.central_directory_start();
        let mut directory = BufReader::new(bytes.part(position..u64::MAX));
        while !self.stopped {
            let mut record = Vec::new();
            directory.by_ref().take(RECORD_BYTES as u64).read_to_end(&mut record)?;
            if !record.starts_with(RECORD_MAGIC) {
                break;
            }
            let mut name = vec![0; NAME_LENGTH.of(&record) as usize];
            directory.read_exact(&mut name)?;
            let trailer = EXTRA_LENGTH.of(&record) + COMMENT_LENGTH.of(&record);
            directory.seek_relative(trailer as i64)?;
            if !listed_records.contains(&position) && !name.ends_with(b"/") {
                self.check_limits()?;
                let member = member_path(path, &String::from_utf8_lossy(&name));
                if let Err(error) = self.shadowed_zip_member(&member, bytes, &record, depth) {
                    self.refuse_zip_member(&member, error);
                }
            }
            position += (RECORD_BYTES + name.len()) as u64 + trailer;
        }
        Ok(())
    }

    fn shadowed_zip_member(&mut self, path: &str, bytes: &Slice, record: &[u8], depth: usize) -> Result<(), ZipError> {
        if [PACKED_SIZE, SIZE, MEMBER_OFFSET].iter().any(|field| field.of(record) == IN_ZIP64) {
            self.refuse(path, UNPACK_ELSEWHERE.into());
            return Ok(());
        }
        let options = ZipReadOptions::new()
            .override_compressed_size(PACKED_SIZE.of(record))
            .override_uncompressed_size(SIZE.of(record))
            .override_crc(CHECKSUM.of(record) as u32);
        let mut reader = BufReader::new(bytes.part(MEMBER_OFFSET.of(record)..u64::MAX));
        let member = read_zipfile_from_stream_with_options(&mut reader, options)?.ok_or(ZipError::FileNotFound)?;
        // On this path nothing bounds the dictionary that these two may ask for.
        if [CompressionMethod::LZMA, CompressionMethod::XZ].contains(&member.compression()) {
            self.refuse(path, UNPACK_ELSEWHERE.into());
        } else {
            self.stream(path, &mut self.meter.unpacked(member), None, depth + 1);
        }
        Ok(())
    }
}
