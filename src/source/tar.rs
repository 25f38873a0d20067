//! Tar archives, read on past any stretch that is no header.

use std::cell::Cell;
use std::io::{self, Read};

use super::archive::{Content, Gap, Walker, member_path};
use super::bytes::Slice;
use super::failure::refusal;
use crate::model::{limits, words};

pub(super) const BLOCK_BYTES: usize = 512;
const BLOCK: u64 = BLOCK_BYTES as u64;
/// Two blocks of zeros end an archive.
const END_MARK_BYTES: u64 = 2 * BLOCK;
/// GNU tar and Python then pad it to a whole record.
const RECORD_BYTES: u64 = 20 * BLOCK;

/// By the checksum, since the oldest tar format has no magic bytes.
pub(super) fn is_header(block: &[u8]) -> bool {
    if block.len() != BLOCK_BYTES || !block.contains(&0) {
        return false;
    }
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated.is_some() && stated == header.cksum().ok()
}

/// How the stream under the `tar` crate has fared, which its errors do not tell.
#[derive(Default)]
struct Watch {
    position: Cell<u64>,
    ended: Cell<bool>,
    failed: Cell<bool>,
    /// Where the next member's headers start. `None` inside a member.
    headers_start: Cell<Option<u64>>,
}

/// What follows a place where no header stood.
struct Skipped {
    next_header: Option<Vec<u8>>,
    only_zeros: bool,
}

impl Walker<'_> {
    pub(super) fn tar(
        &mut self,
        path: &str,
        reader: &mut dyn Read,
        direct: Option<Slice>,
        depth: usize,
        gaps: &mut Vec<Gap>,
    ) -> io::Result<()> {
        let watch = Watch::default();
        let mut first_header = Vec::new();
        loop {
            let start = watch.position.get();
            let direct = direct.as_ref().map(|whole| whole.part(start..u64::MAX));
            let mut watched = Watched { reader: first_header.as_slice().chain(&mut *reader), watch: &watch };
            let bad_header = self.tar_members(path, &mut watched, direct, depth, &watch)?;
            if self.stopped {
                return Ok(());
            }
            // The `tar` crate takes an end of input for the archive's end.
            if watch.ended.get() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            // This also reaches a compressor's checksum, which alone reveals damage inside a member.
            let gap_start = watch.headers_start.get().unwrap_or(start);
            let skipped = skip_to_header(reader, &watch.position)?;
            let only_zeros = skipped.only_zeros && bad_header.is_none();
            let length = watch.position.get() - gap_start;
            if skipped.next_header.is_some() || !only_zeros {
                let is_seam = only_zeros && is_padding(gap_start - start, length);
                gaps.push(Gap { start: gap_start, length, is_seam });
            }
            let Some(header) = skipped.next_header else { return Ok(()) };
            if gaps.len() >= limits::ARCHIVE_FILES {
                let limit = words::count(limits::ARCHIVE_FILES, "damaged place");
                return Err(refusal(format!("it has more than the limit of {limit}")));
            }
            first_header = header;
        }
    }

    /// Walks members up to a block of zeros, or up to a header that is damaged, whose error it gives.
    fn tar_members(
        &mut self,
        path: &str,
        reader: &mut dyn Read,
        direct: Option<Slice>,
        depth: usize,
        watch: &Watch,
    ) -> io::Result<Option<io::Error>> {
        watch.headers_start.set(Some(watch.position.get()));
        for entry in tar::Archive::new(reader).entries()? {
            let mut entry = match entry {
                Ok(entry) => entry,
                Err(error) if watch.failed.get() => return Err(error),
                Err(error) => return Ok(Some(error)),
            };
            self.check_limits()?;
            watch.headers_start.set(None);
            let stored_bytes =
                if entry.header().entry_type().is_gnu_sparse() { entry.header().entry_size()? } else { entry.size() };
            let end = watch.position.get().saturating_add(stored_bytes);
            self.tar_member(path, &mut entry, direct.as_ref(), depth);
            if self.stopped {
                break;
            }
            watch.headers_start.set(Some(end.div_ceil(BLOCK).saturating_mul(BLOCK)));
        }
        Ok(None)
    }

    fn tar_member(&mut self, archive: &str, entry: &mut tar::Entry<impl Read>, direct: Option<&Slice>, depth: usize) {
        let path = member_path(archive, &String::from_utf8_lossy(&entry.path_bytes()));
        let kind = entry.header().entry_type();
        if kind.is_symlink() || kind.is_hard_link() {
            self.emit(&path, Content::Link);
        } else if kind.is_gnu_sparse() {
            self.refuse(&path, "sparse tar members are not read; unpack the archive and open the folder".into());
        } else if kind.is_file() || kind.is_contiguous() {
            let start = entry.raw_file_position();
            let end = start.saturating_add(entry.size());
            let direct = direct.filter(|whole| end <= whole.length()).map(|whole| whole.part(start..end));
            self.estimated_bytes = entry.size();
            self.stream(&path, &mut Exactly { left: entry.size(), reader: entry }, direct, depth + 1);
        }
    }
}

/// Whether this many zeros are what a writer puts after members of this length.
fn is_padding(members_length: u64, zeros: u64) -> bool {
    let padded_length = (members_length + END_MARK_BYTES).next_multiple_of(RECORD_BYTES);
    zeros == END_MARK_BYTES || members_length + zeros == padded_length
}

/// Reads blocks up to the next header, and moves `position` to its start, or else to the end of the stream.
fn skip_to_header(reader: &mut dyn Read, position: &Cell<u64>) -> io::Result<Skipped> {
    let mut reader = reader;
    let mut only_zeros = true;
    let mut block = Vec::with_capacity(BLOCK_BYTES);
    loop {
        block.clear();
        if (&mut reader).take(BLOCK).read_to_end(&mut block)? == 0 {
            return Ok(Skipped { next_header: None, only_zeros });
        }
        let is_zeros = block.iter().all(|byte| *byte == 0);
        if !is_zeros && is_header(&block) {
            return Ok(Skipped { next_header: Some(block), only_zeros });
        }
        only_zeros &= is_zeros;
        position.set(position.get() + block.len() as u64);
    }
}

struct Watched<'a, R> {
    reader: R,
    watch: &'a Watch,
}

impl<R: Read> Watched<'_, R> {
    fn read_within_limit(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let Watch { position, ended, headers_start, .. } = self.watch;
        position.set(position.get() + count as u64);
        if count == 0 && !buffer.is_empty() {
            ended.set(true);
        }
        // The `tar` crate holds a header's long name in memory, whatever its size.
        let header_bytes = headers_start.get().map_or(0, |start| position.get().saturating_sub(start));
        if header_bytes > limits::ARCHIVE_HEADER_BYTES {
            let limit = words::bytes(limits::ARCHIVE_HEADER_BYTES);
            return Err(refusal(format!("a header is longer than the limit of {limit}")));
        }
        Ok(count)
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_within_limit(buffer).inspect_err(|_| self.watch.failed.set(true))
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
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(count)
    }
}
