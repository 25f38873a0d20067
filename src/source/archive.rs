//! Walks one input, through any compression and archives, and hands over each file as a stream.

use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::bytes::{Input, Peeked, READ_BYTES, Slice, Store};
use super::compression::Compression;
use super::failure::{Failure, refusal};
use super::meter::Meter;
use super::{tar, unsupported, zip};
use crate::model::{limits, words};

/// About how much longer text gets when it is unpacked.
const USUAL_RATIO: u64 = 8;

pub enum Content<'a> {
    File {
        reader: &'a mut dyn Read,
        /// The same bytes, where they can be read again without unpacking.
        direct: Option<Slice>,
        /// Its length as far as that shows before it is read. Good for dividing work, and for nothing else.
        estimated_bytes: u64,
    },
    Link,
    /// Comes after the archive's members.
    Archive(Walked),
    Refused(Failure),
}

/// How the walk through one archive went.
pub struct Walked {
    pub format: &'static str,
    pub members: usize,
    pub gaps: Vec<Gap>,
    /// What ended the walk early.
    pub failure: Option<Failure>,
}

/// A stretch inside an archive that belongs to no member.
pub struct Gap {
    pub start: u64,
    pub length: u64,
    /// Whether it is just the padding that ends one archive, with another joined to it.
    pub is_seam: bool,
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
    let mut walker =
        Walker { store, visit, meter: &meter, ordinal: 0, estimated_bytes: slice.length(), stopped: false };
    let mut reader = meter.packed(slice.clone());
    walker.stream(&input.path, &mut reader, Some(slice), 0);
}

pub(super) struct Walker<'a> {
    store: &'a Rc<dyn Store>,
    visit: &'a mut dyn FnMut(Entry) -> ControlFlow<()>,
    pub meter: &'a Meter<'a>,
    ordinal: usize,
    /// Of the stream that comes next.
    pub estimated_bytes: u64,
    /// Whether the visitor has seen enough.
    pub stopped: bool,
}

#[derive(Clone, Copy)]
enum Container {
    Tar,
    Zip,
    Compressed(Compression),
}

impl Container {
    fn of(head: &[u8]) -> Option<Self> {
        // A tar starts with a member's name, which may look like any magic bytes.
        if tar::is_header(head) {
            Some(Self::Tar)
        } else if zip::starts(head) {
            Some(Self::Zip)
        } else {
            Compression::of(head).map(Self::Compressed)
        }
    }
}

impl Walker<'_> {
    pub fn emit<'e>(&mut self, path: &'e str, content: Content<'e>) {
        if !self.stopped {
            self.stopped = (self.visit)(Entry { path, ordinal: self.ordinal, content }).is_break();
            self.ordinal += 1;
        }
    }

    pub fn refuse(&mut self, path: &str, clause: String) {
        self.emit(path, Content::Refused(Failure::OfDump(clause)));
    }

    pub fn check_limits(&self) -> io::Result<()> {
        if self.ordinal >= limits::ARCHIVE_FILES {
            let limit = words::count(limits::ARCHIVE_FILES, "file");
            return Err(refusal(format!("it holds more than the limit of {limit}")));
        }
        self.meter.check()
    }

    /// Hands over a stream as a file, or walks it where it is a container. `depth` counts the containers around it.
    pub fn stream(&mut self, path: &str, reader: &mut dyn Read, direct: Option<Slice>, depth: usize) {
        let mut reader = Peeked::new(reader, tar::BLOCK_BYTES);
        let Some(container) = Container::of(reader.head()) else {
            let estimated_bytes = self.estimated_bytes;
            return match unsupported::by_content(reader.head()) {
                Some(clause) => self.refuse(path, clause),
                None => self.emit(path, Content::File { reader: &mut reader, direct, estimated_bytes }),
            };
        };
        if depth >= limits::ARCHIVE_DEPTH {
            return self
                .refuse(path, format!("archives are nested deeper than the limit of {}", limits::ARCHIVE_DEPTH));
        }
        let first_ordinal = self.ordinal;
        let mut gaps = Vec::new();
        let (format, outcome) = match container {
            Container::Tar => ("tar", self.tar(path, &mut reader, direct, depth, &mut gaps)),
            Container::Zip => ("zip", self.seekable_zip(path, &mut reader, direct, depth)),
            Container::Compressed(compression) => match self.decompress(path, &mut reader, compression, depth) {
                Ok(()) => return,
                failed => (compression.name(), failed),
            },
        };
        let failure = outcome.err().map(|error| Failure::of(&error));
        self.emit(path, Content::Archive(Walked { format, members: self.ordinal - first_ordinal, gaps, failure }));
    }

    /// Fails only where not one byte comes out. Later damage is met by whoever reads the stream.
    fn decompress(&mut self, path: &str, packed: &mut dyn Read, format: Compression, depth: usize) -> io::Result<()> {
        let unpacked = self.meter.unpacked(format.decoder(packed));
        let mut unpacked = Peeked::new(BufReader::with_capacity(READ_BYTES, unpacked), 1);
        if unpacked.head().is_empty() {
            unpacked.read_to_end(&mut Vec::new())?;
        }
        self.estimated_bytes = self.estimated_bytes.saturating_mul(USUAL_RATIO);
        self.stream(path, &mut unpacked, None, depth + 1);
        Ok(())
    }

    /// A zip's directory is at its end, so one that cannot seek is stored first.
    fn seekable_zip(
        &mut self,
        path: &str,
        reader: &mut dyn Read,
        direct: Option<Slice>,
        depth: usize,
    ) -> io::Result<()> {
        if let Some(bytes) = direct {
            return self.zip(path, bytes, depth);
        }
        let (bytes, copied) = Slice::stored(self.store, reader);
        let walked = self.zip(path, bytes, depth);
        // Whatever cut the copy short is also why the zip looks damaged.
        copied.and(walked)
    }
}

pub(super) fn member_path(archive: &str, member: &str) -> String {
    let mut path = archive.to_owned();
    for part in member.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        path.push('/');
        path.push_str(part);
    }
    path
}
