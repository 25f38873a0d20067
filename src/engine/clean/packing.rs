//! Packs a member of the copy again, as the ending of its name says.

use std::io::{self, Read, Write};
use std::rc::Rc;

use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzWriter};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::compressor;
use super::spool::{self, Spool};
use crate::source::bytes::{Slice, Store};

/// `ruzstd` panics where it cannot read or write, so it is given a frame at a time, in memory.
const ZSTD_FRAME_BYTES: u64 = 4 << 20;
const FASTEST_XZ: u32 = 0;

#[derive(Clone, Copy)]
pub enum Container {
    Tar,
    Zip,
}

impl Container {
    /// As a walk names it.
    pub fn named(format: &str) -> Option<Self> {
        match format {
            "tar" => Some(Self::Tar),
            "zip" => Some(Self::Zip),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

const ENDINGS: [(&str, Compression); 9] = [
    (".gz", Compression::Gzip),
    (".tgz", Compression::Gzip),
    (".xz", Compression::Xz),
    (".txz", Compression::Xz),
    (".zst", Compression::Zstd),
    (".tzst", Compression::Zstd),
    (".bz2", Compression::Bzip2),
    (".tbz2", Compression::Bzip2),
    (".tbz", Compression::Bzip2),
];

/// The folder that an archive unpacks to.
pub fn without_endings(name: &str) -> &str {
    let name = ENDINGS.iter().find_map(|(ending, _)| name.strip_suffix(ending)).unwrap_or(name);
    name.strip_suffix(".tar").or_else(|| name.strip_suffix(".zip")).unwrap_or(name)
}

pub fn as_named(name: &str, content: Slice, store: &Rc<dyn Store>) -> io::Result<Slice> {
    let Some((_, compression)) = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)) else { return Ok(content) };
    let (text, packed) = (&mut spool::reader(content), Spool::new(store));
    let packed = match compression {
        Compression::Gzip => filled(GzEncoder::new(packed, compressor::LEVEL), text)?.finish()?,
        Compression::Xz => filled(XzWriter::new(packed, XzOptions::with_preset(FASTEST_XZ))?, text)?.finish()?,
        Compression::Bzip2 => filled(BzEncoder::new(packed, bzip2::Compression::fast()), text)?.finish()?,
        Compression::Zstd => zstd_frames(packed, text)?,
    };
    packed.finish()
}

fn filled<Encoder: Write>(mut encoder: Encoder, text: &mut dyn Read) -> io::Result<Encoder> {
    io::copy(text, &mut encoder)?;
    Ok(encoder)
}

fn zstd_frames(mut packed: Spool, text: &mut dyn Read) -> io::Result<Spool> {
    loop {
        let mut frame = Vec::new();
        let length = text.take(ZSTD_FRAME_BYTES).read_to_end(&mut frame)?;
        packed.write_all(&compress_to_vec(&frame[..], CompressionLevel::Fastest))?;
        if (length as u64) < ZSTD_FRAME_BYTES {
            return Ok(packed);
        }
    }
}
