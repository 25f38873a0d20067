//! Counts an input's packed and unpacked bytes, for progress and for the limits on both.

use std::cell::Cell;
use std::io::{self, Read};

use super::refusal::limit;
use crate::model::{limits, words};

pub struct Meter<'a> {
    packed_length: u64,
    packed: Cell<u64>,
    unpacked: Cell<u64>,
    progress: &'a dyn Fn(u64),
}

impl<'a> Meter<'a> {
    pub fn new(packed_length: u64, progress: &'a dyn Fn(u64)) -> Self {
        Self { packed_length, packed: Cell::new(0), unpacked: Cell::new(0), progress }
    }

    pub fn consumed(&self, count: u64) {
        self.packed.set(self.packed.get().saturating_add(count).min(self.packed_length));
        (self.progress)(self.packed.get());
    }

    pub fn check(&self) -> io::Result<()> {
        let unpacked = self.unpacked.get();
        if unpacked > limits::UNPACKED_BYTES {
            Err(limit(format!("it unpacks to more than the limit of {}", words::bytes(limits::UNPACKED_BYTES))))
        } else if unpacked > limits::RATIO_GRACE_BYTES && unpacked / limits::COMPRESSION_RATIO > self.packed_length {
            Err(limit(format!(
                "it unpacks to more than the limit of {} times its size",
                words::grouped(limits::COMPRESSION_RATIO)
            )))
        } else {
            Ok(())
        }
    }
}

pub struct Metered<'a, R> {
    pub reader: R,
    pub meter: &'a Meter<'a>,
    pub packed: bool,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.meter.check()?;
        let count = self.reader.read(buffer)?;
        if !self.packed {
            self.meter.unpacked.set(self.meter.unpacked.get() + count as u64);
        }
        self.meter.consumed(if self.packed { count as u64 } else { 0 });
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
        meter.unpacked.set(limits::UNPACKED_BYTES - (1 << 20));
        let mut endless = Metered { reader: io::repeat(0).take(1 << 30), meter: &meter, packed: false };
        let error = io::copy(&mut endless, &mut io::sink()).unwrap_err();
        assert_eq!(error.to_string(), "it unpacks to more than the limit of 256 GiB");
        assert!(meter.unpacked.get().abs_diff(limits::UNPACKED_BYTES) < 1 << 20);
    }
}
