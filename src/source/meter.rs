//! Counts an input's packed and unpacked bytes, for progress and for the limits on both.

use std::cell::Cell;
use std::io::{self, Read};

use super::failure::refusal;
use crate::model::{limits, words};

pub struct Meter<'a> {
    input_length: u64,
    packed_bytes: Cell<u64>,
    unpacked_bytes: Cell<u64>,
    progress: &'a dyn Fn(u64),
}

impl<'a> Meter<'a> {
    pub fn new(input_length: u64, progress: &'a dyn Fn(u64)) -> Self {
        Self { input_length, packed_bytes: Cell::new(0), unpacked_bytes: Cell::new(0), progress }
    }

    /// Meters the input itself.
    pub fn packed<R>(&'a self, reader: R) -> Metered<'a, R> {
        Metered { reader, meter: self, side: Side::Packed }
    }

    /// Meters what a decoder gives.
    pub fn unpacked<R>(&'a self, reader: R) -> Metered<'a, R> {
        Metered { reader, meter: self, side: Side::Unpacked }
    }

    /// Counts bytes of the input as consumed, and reports the progress.
    pub fn advance(&self, count: u64) {
        self.packed_bytes.set(self.packed_bytes.get().saturating_add(count).min(self.input_length));
        (self.progress)(self.packed_bytes.get());
    }

    pub fn check(&self) -> io::Result<()> {
        let unpacked = self.unpacked_bytes.get();
        if unpacked > limits::UNPACKED_BYTES {
            let limit = words::bytes(limits::UNPACKED_BYTES);
            return Err(refusal(format!("it unpacks to more than the limit of {limit}")));
        }
        if unpacked > limits::RATIO_GRACE_BYTES && unpacked / limits::COMPRESSION_RATIO > self.input_length {
            let limit = words::grouped(limits::COMPRESSION_RATIO);
            return Err(refusal(format!("it unpacks to more than the limit of {limit} times its size")));
        }
        Ok(())
    }
}

enum Side {
    Packed,
    Unpacked,
}

pub struct Metered<'a, R> {
    reader: R,
    meter: &'a Meter<'a>,
    side: Side,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.meter.check()?;
        let count = self.reader.read(buffer)?;
        match self.side {
            Side::Packed => self.meter.advance(count as u64),
            Side::Unpacked => {
                self.meter.unpacked_bytes.set(self.meter.unpacked_bytes.get() + count as u64);
                // A few packed bytes may unpack for long, and whoever waits should hear that the work goes on.
                self.meter.advance(0);
            }
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Really unpacking that much would take many minutes, so the count starts just short of it.
    #[test]
    fn unpacking_stops_at_the_limit() {
        let meter = Meter::new(limits::UNPACKED_BYTES, &drop);
        meter.unpacked_bytes.set(limits::UNPACKED_BYTES - (1 << 20));
        let mut endless = meter.unpacked(io::repeat(0).take(1 << 30));
        let error = io::copy(&mut endless, &mut io::sink()).unwrap_err();
        assert_eq!(error.to_string(), "it unpacks to more than the limit of 256 GiB");
        assert!(meter.unpacked_bytes.get().abs_diff(limits::UNPACKED_BYTES) < 1 << 20);
    }
}
