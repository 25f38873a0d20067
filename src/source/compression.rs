//! Compressed streams, told by their magic bytes.

use std::io::{self, BufRead, BufReader, Read};

use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::refusal::limit;
use crate::model::{limits, words};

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
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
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

    /// Every decoder reads on through streams that follow one another, as parallel compressors write them.
    pub fn decoder<'a>(self, packed: &'a mut dyn Read) -> Box<dyn Read + 'a> {
        let packed = BufReader::with_capacity(256 * 1024, packed);
        match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Self::Xz => {
                // The decoder counts its own tables too.
                let kibibytes = (limits::DICTIONARY_BYTES >> 10) as u32 + 1024;
                Box::new(Xz(XzReader::new_mem_limit(packed, true, kibibytes)))
            }
            Self::Zstd => Box::new(ZstdFrames { packed, decoder: FrameDecoder::new() }),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        }
    }
}

fn dictionary_too_large() -> io::Error {
    limit(format!("its dictionary is larger than the limit of {}", words::bytes(limits::DICTIONARY_BYTES)))
}

/// The decoder reports our limit as a lack of memory.
struct Xz<R: Read>(XzReader<R>);

impl<R: Read> Read for Xz<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .map_err(|error| if error.kind() == io::ErrorKind::OutOfMemory { dictionary_too_large() } else { error })
    }
}

/// `ruzstd`'s own reader stops after one frame.
struct ZstdFrames<R> {
    packed: R,
    decoder: FrameDecoder,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if !self.decoder.is_finished() {
                let strategy = BlockDecodingStrategy::UptoBlocks(1);
                self.decoder.decode_blocks(&mut self.packed, strategy).map_err(io::Error::other)?;
                continue;
            }
            if self
                .decoder
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != self.decoder.get_calculated_checksum())
            {
                return Err(io::Error::other("its checksum does not match"));
            }
            if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.decoder.set_max_window_size(limits::DICTIONARY_BYTES);
            match self.decoder.reset(&mut self.packed) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())?;
                }
                Err(FrameDecoderError::WindowSizeTooBig { .. }) => return Err(dictionary_too_large()),
                started => started.map_err(io::Error::other)?,
            }
        }
        self.decoder.read(buffer)
    }
}
