//! Zip archives: by their directory, or from the front where the directory is lost.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use zip::ZipArchive;

use super::archive::{Content, Walker, member_path};
use super::bytes::Slice;
use super::meter::Metered;
use crate::model::words;

impl Walker<'_> {
    pub fn zip(&mut self, path: &str, bytes: Slice, depth: usize) -> io::Result<()> {
        // A truncated zip may end with the directory of a zip inside it, which would not start where the file does.
        let whole = ZipArchive::new(BufReader::new(bytes.clone())).ok().filter(|archive| archive.offset() == 0);
        let Some(mut archive) = whole else { return self.salvage(path, bytes, depth) };
        let mut encrypted = 0;
        for index in 0..archive.len() {
            self.check()?;
            let raw = archive.by_index_raw(index)?;
            let inner = member_path(path, &raw.name()?);
            let (folder, link, locked) = (raw.is_dir(), raw.is_symlink(), raw.encrypted());
            self.meter.consumed(if depth == 0 { raw.compressed_size() } else { 0 });
            drop(raw);
            if link {
                self.emit(&inner, Content::Link);
            } else if locked {
                encrypted += 1;
            } else if !folder {
                match archive.by_index(index) {
                    Ok(reader) => {
                        self.stream(&inner, &mut Metered { reader, meter: self.meter, packed: false }, None, depth + 1)
                    }
                    Err(error) => self.emit(&inner, Content::Refused(format!("it cannot be unpacked ({error})"))),
                }
            }
            if self.stopped {
                break;
            }
        }
        if encrypted > 0 { Err(needs_password(encrypted)) } else { self.meter.check() }
    }

    /// `zip` cannot stream members whose sizes follow their data, as macOS, Java and Go write them. So the local
    /// headers are read here, and the deflate stream itself tells where each member ends.
    fn salvage(&mut self, path: &str, bytes: Slice, depth: usize) -> io::Result<()> {
        const DESCRIBED_AFTER: u64 = 8;
        let mut reader = BufReader::new(bytes);
        while !self.stopped {
            self.check()?;
            let mut header = [0; 30];
            reader.read_exact(&mut header)?;
            let field = |at: usize, size: usize| {
                header[at..at + size].iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte))
            };
            let (flags, method, size) = (field(6, 2), field(8, 2), field(18, 4));
            if !header.starts_with(b"PK\x03\x04") || !matches!(method, 0 | 8) {
                break;
            }
            if flags & 1 != 0 {
                return Err(needs_password(1));
            }
            let mut name = vec![0; field(26, 2) as usize];
            reader.read_exact(&mut name)?;
            reader.seek_relative(field(28, 2) as i64)?;
            let unpacked: Box<dyn Read> = if method == 8 {
                Box::new(flate2::bufread::DeflateDecoder::new(&mut reader))
            } else {
                Box::new((&mut reader).take(size))
            };
            let mut member = Metered { reader: unpacked, meter: self.meter, packed: false };
            if !name.ends_with(b"/") {
                self.stream(&member_path(path, &String::from_utf8_lossy(&name)), &mut member, None, depth + 1);
            }
            io::copy(&mut member, &mut io::sink())?;
            drop(member);
            if flags & DESCRIBED_AFTER != 0 {
                let mut after = [0; 28];
                reader.read_exact(&mut after)?;
                let next = memchr::memmem::find(&after, b"PK\x03\x04").unwrap_or(after.len());
                reader.seek(SeekFrom::Current(next as i64 - after.len() as i64))?;
            }
        }
        Err(io::Error::other("the zip's directory is missing"))
    }
}

fn needs_password(files: usize) -> io::Error {
    let text = format!(
        "it is an encrypted zip ({}); unpack it with its password and open the folder",
        words::count(files, "file")
    );
    io::Error::new(io::ErrorKind::PermissionDenied, text)
}
