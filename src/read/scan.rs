//! Searches through YAML and JSON, sixteen bytes at a time. Most stretches are shorter than that, so a call to
//! `memchr` would cost more than the search.

use wide::i8x16;

/// The bytes from `at` on, with zeros past the end.
#[inline(always)]
fn block(bytes: &[u8], at: usize) -> i8x16 {
    let rest = bytes.get(at..).unwrap_or_default();
    bytemuck::cast(rest.first_chunk::<16>().copied().unwrap_or_else(|| padded(rest)))
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; 16] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}

#[inline(always)]
fn equal(block: i8x16, byte: u8) -> i8x16 {
    block.simd_eq(i8x16::splat(byte as i8))
}

/// Control characters, and all that is not ASCII: as signed numbers, both are below a space.
#[inline(always)]
fn unusual(block: i8x16) -> i8x16 {
    block.simd_lt(i8x16::splat(b' ' as i8))
}

/// The length of what comes before the first stop. A zero must be a stop, so that the end is one.
#[inline(always)]
fn until(bytes: &[u8], stops: impl Fn(i8x16) -> i8x16) -> usize {
    let mut at = 0;
    loop {
        match stops(block(bytes, at)).to_bitmask() {
            0 => at += 16,
            found => return at + found.trailing_zeros() as usize,
        }
    }
}

/// The number of spaces at the start.
#[inline(always)]
pub fn spaces(bytes: &[u8]) -> usize {
    until(bytes, |block| !equal(block, b' '))
}

/// The length of the printable ASCII at the start, up to either of two bytes.
#[inline(always)]
pub fn printable(bytes: &[u8], one: u8, other: u8) -> usize {
    until(bytes, |block| unusual(block) | equal(block, one) | equal(block, other))
}

/// The start of the first line after a line break that has no more than `indent` spaces before it.
pub fn outdented_line(bytes: &[u8], indent: usize) -> Option<usize> {
    let mut at = 0;
    while at < bytes.len() {
        let breaks = equal(block(bytes, at), b'\n');
        let (mut deeper, mut column) = (breaks, 0);
        while column <= indent && deeper.to_bitmask() != 0 {
            column += 1;
            deeper &= equal(block(bytes, at + column), b' ');
        }
        match (breaks ^ deeper).to_bitmask() {
            0 => at += 16,
            found => return Some(at + found.trailing_zeros() as usize + 1),
        }
    }
    None
}
