//! Reads a zip from the front, where its directory is lost.
//!
//! The `zip` crate cannot stream members whose sizes follow their data, as macOS, Java and Go write them. So the
//! headers are read here, and the compressed stream itself tells where each member ends.

use std::io::{self, BufReader, Read};

use super::{Field, MEMBER_MAGIC, needs_password};
use crate::source::archive::{Walker, member_path};
use crate::source::bytes::Slice;

// A member's header, from section 4.3.7 of PKWARE's APPNOTE.
const HEADER_BYTES: usize = 30;
const FLAGS: Field = Field { offset: 6, bytes: 2 };
const METHOD: Field = Field { offset: 8, bytes: 2 };
const PACKED_SIZE: Field = Field { offset: 18, bytes: 4 };
const NAME_LENGTH: Field = Field { offset: 26, bytes: 2 };
const EXTRA_LENGTH: Field = Field { offset: 28, bytes: 2 };

const FLAG_ENCRYPTED: u64 = 1;
const FLAG_SIZES_FOLLOW: u64 = 8;

const METHOD_STORED: u64 = 0;
const METHOD_DEFLATE: u64 = 8;
const METHOD_BZIP2: u64 = 12;

/// The sizes after a member take 12 to 24 bytes. This reaches through the magic bytes of the next member.
const SIZES_AND_MAGIC_BYTES: usize = 28;

impl Walker<'_> {
    pub(super) fn salvage_zip(&mut self, path: &str, bytes: Slice, depth: usize) -> io::Result<()> {
        let mut reader = BufReader::new(bytes);
        while !self.stopped {
            self.check_limits()?;
            let mut header = [0; HEADER_BYTES];
            reader.read_exact(&mut header)?;
            if !header.starts_with(MEMBER_MAGIC) {
                break;
            }
            if FLAGS.of(&header) & FLAG_ENCRYPTED != 0 {
                return Err(needs_password(1));
            }
            let mut name = vec![0; NAME_LENGTH.of(&header) as usize];
            reader.read_exact(&mut name)?;
            reader.seek_relative(EXTRA_LENGTH.of(&header) as i64)?;
            let unpacked: Box<dyn Read> = match METHOD.of(&header) {
                METHOD_STORED => Box::new(reader.by_ref().take(PACKED_SIZE.of(&header))),
                METHOD_DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(&mut reader)),
                METHOD_BZIP2 => Box::new(bzip2::bufread::BzDecoder::new(&mut reader)),
                _ => break,
            };
            let mut member = self.meter.unpacked(unpacked);
            if !name.ends_with(b"/") {
                self.stream(&member_path(path, &String::from_utf8_lossy(&name)), &mut member, None, depth + 1);
            }
            io::copy(&mut member, &mut io::sink())?;
            drop(member);
            if FLAGS.of(&header) & FLAG_SIZES_FOLLOW != 0 {
                skip_sizes(&mut reader)?;
            }
        }
        Err(io::Error::other("the zip's directory is missing"))
    }
}

fn skip_sizes(reader: &mut BufReader<Slice>) -> io::Result<()> {
    let mut after = [0; SIZES_AND_MAGIC_BYTES];
    reader.read_exact(&mut after)?;
    let next_member = memchr::memmem::find(&after, MEMBER_MAGIC).unwrap_or(after.len());
    reader.seek_relative(next_member as i64 - after.len() as i64)
}
