//! Walks one input, through any compression and archives, and hands over each file as a stream.

use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::bytes::{Input, Peeked, Slice, Store};
use super::compression::Compression;
use super::meter::{Meter, Metered};
use super::refusal::{explain, limit};
use crate::model::{limits, words};

pub enum Content<'a> {
    /// `direct` is the same bytes, where they can be read again without unpacking.
    File {
        reader: &'a mut dyn Read,
        direct: Option<Slice>,
    },
    Link,
    /// Comes after the archive's members.
    Archive {
        format: &'static str,
        members: usize,
        problem: Option<String>,
    },
    Refused(String),
}

pub struct Entry<'a> {
    pub path: &'a str,
    /// The entry's place in the walk, by which a later walk finds it again.
    pub ordinal: usize,
    pub content: Content<'a>,
}

/// Calls `visit` for each entry until it breaks, and `progress` with the packed bytes consumed so far.
pub fn walk(
    input: &Input,
    store: &Rc<dyn Store>,
    progress: &dyn Fn(u64),
    visit: &mut dyn FnMut(Entry) -> ControlFlow<()>,
) {
    let slice = Slice::whole(input.bytes.clone());
    let meter = Meter::new(slice.length(), progress);
    let mut walker = Walker { store, visit, meter: &meter, ordinal: 0, stopped: false };
    let mut reader = Metered { reader: slice.clone(), meter: &meter, packed: true };
    walker.stream(&input.path, &mut reader, Some(slice), 0);
}

pub(super) struct Walker<'a> {
    store: &'a Rc<dyn Store>,
    visit: &'a mut dyn FnMut(Entry) -> ControlFlow<()>,
    pub meter: &'a Meter<'a>,
    ordinal: usize,
    pub stopped: bool,
}

impl Walker<'_> {
    pub fn emit<'e>(&mut self, path: &'e str, content: Content<'e>) {
        if !self.stopped {
            self.stopped = (self.visit)(Entry { path, ordinal: self.ordinal, content }).is_break();
            self.ordinal += 1;
        }
    }

    pub fn check(&self) -> io::Result<()> {
        if self.ordinal >= limits::ARCHIVE_FILES {
            return Err(limit(format!(
                "it holds more than the limit of {}",
                words::count(limits::ARCHIVE_FILES, "file")
            )));
        }
        self.meter.check()
    }

    pub fn stream(&mut self, path: &str, reader: &mut dyn Read, direct: Option<Slice>, depth: usize) {
        let mut reader = Peeked::new(reader, 512);
        let head = reader.head();
        let is_zip = head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06");
        let (compression, is_tar) = (Compression::of(head), is_tar(head));
        if compression.is_none() && !is_zip && !is_tar {
            return self.emit(path, Content::File { reader: &mut reader, direct });
        }
        if depth >= limits::ARCHIVE_DEPTH {
            let cause = format!("archives are nested deeper than the limit of {}", limits::ARCHIVE_DEPTH);
            return self.emit(path, Content::Refused(cause));
        }
        let before = self.ordinal;
        let (format, outcome) = match compression {
            Some(compression) if !is_tar => {
                let unpacked = Metered { reader: compression.decoder(&mut reader), meter: self.meter, packed: false };
                let mut unpacked = Peeked::new(BufReader::with_capacity(256 * 1024, unpacked), 1);
                if !unpacked.head().is_empty() {
                    return self.stream(path, &mut unpacked, None, depth + 1);
                }
                match unpacked.read_to_end(&mut Vec::new()) {
                    Ok(_) => return self.stream(path, &mut unpacked, None, depth + 1),
                    Err(error) => (compression.name(), Err(error)),
                }
            }
            _ if is_tar => ("tar", self.tar(path, &mut reader, direct, depth)),
            // A zip's directory is at its end, so one that cannot seek is stored first.
            _ => {
                let zip = direct.unwrap_or_else(|| Slice::stored(self.store, &mut reader).0);
                ("zip", self.zip(path, zip, depth))
            }
        };
        let problem = outcome.err().map(|error| explain(&error));
        self.emit(path, Content::Archive { format, members: self.ordinal - before, problem });
    }

    fn tar(&mut self, path: &str, reader: &mut dyn Read, direct: Option<Slice>, depth: usize) -> io::Result<()> {
        let allowed = Cell::new(limits::ARCHIVE_HEADER_BYTES);
        let mut archive = tar::Archive::new(Allowance { reader, allowed: &allowed, ended: false });
        for entry in archive.entries()? {
            let mut entry = entry?;
            self.check()?;
            allowed.set(u64::MAX);
            let inner = member_path(path, &String::from_utf8_lossy(&entry.path_bytes()));
            let (start, kind) = (entry.raw_file_position(), entry.header().entry_type());
            if kind.is_symlink() || kind.is_hard_link() {
                self.emit(&inner, Content::Link);
            } else if kind.is_gnu_sparse() {
                self.emit(&inner, Content::Refused("sparse tar members are not read".into()));
                continue;
            } else if kind.is_file() || kind.is_contiguous() {
                let end = start.saturating_add(entry.size());
                let direct = direct.as_ref().filter(|whole| end <= whole.length()).map(|whole| whole.part(start..end));
                self.stream(&inner, &mut Exactly { left: entry.size(), reader: &mut entry }, direct, depth + 1);
            }
            if self.stopped {
                return Ok(());
            }
            io::copy(&mut entry, &mut io::sink())?;
            allowed.set(limits::ARCHIVE_HEADER_BYTES);
        }
        let Allowance { reader, ended, .. } = archive.into_inner();
        if ended {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // A compressor's checksum comes after the archive's end, and only it reveals damage inside a member.
        io::copy(reader, &mut io::sink()).map(drop)
    }
}

/// `tar` holds a header's long name in memory whatever its size, and takes an end of input for the archive's end.
struct Allowance<'a> {
    reader: &'a mut dyn Read,
    allowed: &'a Cell<u64>,
    ended: bool,
}

impl Read for Allowance<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.ended |= count == 0 && !buffer.is_empty();
        let too_long =
            || limit(format!("a header is longer than the limit of {}", words::bytes(limits::ARCHIVE_HEADER_BYTES)));
        self.allowed.set(self.allowed.get().checked_sub(count as u64).ok_or_else(too_long)?);
        Ok(count)
    }
}

/// Fails where a member ends before its stated size.
struct Exactly<R> {
    reader: R,
    left: u64,
}

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.left = self.left.saturating_sub(count as u64);
        if count == 0 && self.left > 0 && !buffer.is_empty() {
            Err(io::ErrorKind::UnexpectedEof.into())
        } else {
            Ok(count)
        }
    }
}

pub(super) fn member_path(archive: &str, member: &str) -> String {
    let parts = member.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    std::iter::once(archive).chain(parts).collect::<Vec<_>>().join("/")
}

/// By the header's checksum, since the oldest tar format has no magic bytes.
fn is_tar(head: &[u8]) -> bool {
    if head.len() != 512 || !head.contains(&0) {
        return false;
    }
    let mut header = tar::Header::from_byte_slice(head).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated.is_some() && stated == header.cksum().ok()
}
