//! The size of wasm memory, and how it grows.

use std::arch::wasm32;

const PAGE_BYTES: u32 = 64 << 10;
const LEAST_ROOM: usize = 2 << 20;
/// What a cluster of a few thousand pods takes.
const FIRST_ROOM: usize = 32 << 20;
/// The present size is divided by these to give the room to keep free.
const READING_DIVISOR: usize = 32;
const ANALYSIS_DIVISOR: usize = 8;

/// In bytes.
pub fn size() -> u32 {
    (wasm32::memory_size::<0>() as u32).saturating_mul(PAGE_BYTES)
}

/// The allocator grows wasm memory 64 KiB at a time, and each step is slow. This makes it take one long step.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    // The room is only for speed, so there is nothing to report where it cannot be had.
    let _ = room.try_reserve_exact(bytes.max(LEAST_ROOM));
    std::hint::black_box(room);
}

pub fn reserve_first_room() {
    make_room(FIRST_ROOM + LEAST_ROOM);
}

/// The first touch of each page is slow too.
pub fn touch_first_room() {
    std::hint::black_box(vec![1_u8; FIRST_ROOM]);
}

pub fn make_room_for_reading() {
    make_room(size() as usize / READING_DIVISOR);
}

pub fn make_room_for_analysis() {
    make_room(size() as usize / ANALYSIS_DIVISOR);
}
