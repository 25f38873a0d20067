//! Searches through YAML and JSON, sixteen bytes at a time. Most stretches are shorter than that, so a call to
//! `memchr` would cost more than the search.
//!
//! A comparison gives a mask: a lane is all ones where it holds, and zero elsewhere.

use wide::i8x16;

const LANES: usize = 16;

/// The bytes from `at` on, with zeros past the end.
#[inline(always)]
fn load(bytes: &[u8], at: usize) -> i8x16 {
    let rest = bytes.get(at..).unwrap_or_default();
    bytemuck::cast(rest.first_chunk::<LANES>().copied().unwrap_or_else(|| padded(rest)))
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; LANES] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}

#[inline(always)]
fn equal(lanes: i8x16, byte: u8) -> i8x16 {
    lanes.simd_eq(i8x16::splat(byte as i8))
}

/// Control characters, and all that is not ASCII: as signed numbers, both are below a space.
#[inline(always)]
fn unprintable(lanes: i8x16) -> i8x16 {
    lanes.simd_lt(i8x16::splat(b' ' as i8))
}

#[inline(always)]
fn first_lane(mask: i8x16) -> Option<usize> {
    match mask.to_bitmask() {
        0 => None,
        bits => Some(bits.trailing_zeros() as usize),
    }
}

/// The length of what comes before the first stop. A zero must be a stop, so that the end is one.
#[inline(always)]
fn length_until(bytes: &[u8], stops: impl Fn(i8x16) -> i8x16) -> usize {
    let mut at = 0;
    loop {
        if let Some(lane) = first_lane(stops(load(bytes, at))) {
            return at + lane;
        }
        at += LANES;
    }
}

/// The number of spaces at the start.
#[inline(always)]
pub fn spaces(bytes: &[u8]) -> usize {
    length_until(bytes, |lanes| !equal(lanes, b' '))
}

/// The length of the printable ASCII at the start, up to either of two bytes.
#[inline(always)]
pub fn printable(bytes: &[u8], stop: u8, other_stop: u8) -> usize {
    length_until(bytes, |lanes| unprintable(lanes) | equal(lanes, stop) | equal(lanes, other_stop))
}

/// The start of the first line after a line break that has no more than `indent` spaces before it.
pub fn outdented_line(bytes: &[u8], indent: usize) -> Option<usize> {
    let mut at = 0;
    while at < bytes.len() {
        let breaks = equal(load(bytes, at), b'\n');
        // Each round keeps the line breaks that are followed by one more space.
        let mut before_deeper_line = breaks;
        let mut column = 0;
        while column <= indent && before_deeper_line.to_bitmask() != 0 {
            column += 1;
            before_deeper_line &= equal(load(bytes, at + column), b' ');
        }
        if let Some(lane) = first_lane(breaks ^ before_deeper_line) {
            return Some(at + lane + 1);
        }
        at += LANES;
    }
    None
}
