//! Compressed streams, told by their magic bytes.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::bytes::READ_BYTES;
use super::failure::{Failure, refusal};
use crate::model::{limits, words};

/// The xz decoder's limit is in KiB, and counts its own tables beside the dictionary.
const XZ_MEMORY_KIB: u32 = (limits::DICTIONARY_BYTES / 1024) as u32 + 1024;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // A frame of data, or a skippable one, with which `pzstd` starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            // Text may start with "BZh" too, so the mark of a block or of the end must follow.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
        }
    }

    /// Every decoder reads on through streams that follow one another, as parallel compressors write them, and
    /// through the zeros with which `tar` and `dd` fill a last block.
    pub fn decoder<'a>(self, packed: &'a mut dyn Read) -> Box<dyn Read + 'a> {
        let packed = BufReader::with_capacity(READ_BYTES, packed);
        match self {
            Self::Gzip => Box::new(Streams::new(packed, GzDecoder::new, GzDecoder::into_inner)),
            Self::Bzip2 => Box::new(Streams::new(packed, BzDecoder::new, BzDecoder::into_inner)),
            Self::Xz => Box::new(Xz(XzReader::new_mem_limit(packed, true, XZ_MEMORY_KIB))),
            Self::Zstd => Box::new(ZstdFrames { packed, decoder: FrameDecoder::new() }),
        }
    }
}

pub(super) fn dictionary_too_large() -> io::Error {
    refusal(format!("its dictionary is larger than the limit of {}", words::bytes(limits::DICTIONARY_BYTES)))
}

/// Passes any zeros, and tells whether anything follows them.
fn more_after_padding(packed: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = packed.fill_buf()?;
        let zeros = bytes.iter().take_while(|byte| **byte == 0).count();
        if zeros == 0 {
            return Ok(!bytes.is_empty());
        }
        packed.consume(zeros);
    }
}

/// One decoder after another. The crates' own readers of several streams take padding for a damaged header.
struct Streams<Packed, Decoder> {
    /// `None` after the last stream.
    decoder: Option<Decoder>,
    open: fn(Packed) -> Decoder,
    close: fn(Decoder) -> Packed,
    /// A decoder that has failed goes on to report a clean end, so the failure is kept and given again.
    failure: Option<Failure>,
}

impl<Packed: BufRead, Decoder: Read> Streams<Packed, Decoder> {
    fn new(packed: Packed, open: fn(Packed) -> Decoder, close: fn(Decoder) -> Packed) -> Self {
        Self { decoder: Some(open(packed)), open, close, failure: None }
    }

    fn read_on(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let count = decoder.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if let Some(mut packed) = self.decoder.take().map(self.close)
                && more_after_padding(&mut packed)?
            {
                self.decoder = Some((self.open)(packed));
            }
        }
        Ok(0)
    }
}

impl<Packed: BufRead, Decoder: Read> Read for Streams<Packed, Decoder> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone().into());
        }
        self.read_on(buffer).inspect_err(|error| self.failure = Some(Failure::of(error)))
    }
}

/// The decoder reports our limit as a lack of memory.
struct Xz<R: Read>(XzReader<R>);

impl<R: Read> Read for Xz<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(dictionary_too_large()),
            outcome => outcome,
        }
    }
}

/// `ruzstd`'s own reader stops after one frame.
struct ZstdFrames<R> {
    packed: R,
    decoder: FrameDecoder,
}

impl<R: BufRead> ZstdFrames<R> {
    fn verify_frame(&self) -> io::Result<()> {
        let stated = self.decoder.get_checksum_from_data();
        if stated.is_some() && stated != self.decoder.get_calculated_checksum() {
            return Err(io::Error::other("its checksum does not match"));
        }
        Ok(())
    }

    fn start_frame(&mut self) -> io::Result<()> {
        self.decoder.set_max_window_size(limits::DICTIONARY_BYTES);
        match self.decoder.reset(&mut self.packed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())?;
                Ok(())
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => Err(dictionary_too_large()),
            started => started.map_err(io::Error::other),
        }
    }
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if self.decoder.is_finished() {
                self.verify_frame()?;
                if !more_after_padding(&mut self.packed)? {
                    return Ok(0);
                }
                self.start_frame()?;
            } else {
                let strategy = BlockDecodingStrategy::UptoBlocks(1);
                self.decoder.decode_blocks(&mut self.packed, strategy).map_err(io::Error::other)?;
            }
        }
        self.decoder.read(buffer)
    }
}
