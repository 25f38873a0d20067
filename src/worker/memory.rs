//! The size of wasm memory, and how it grows.

use js_sys::WebAssembly;
use wasm_bindgen::JsCast;

const LEAST_ROOM: usize = 2 << 20;
/// What a cluster of a few thousand pods takes.
const FIRST_ROOM: usize = 32 << 20;

pub fn bytes() -> u32 {
    let memory = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>();
    memory.buffer().unchecked_into::<js_sys::ArrayBuffer>().byte_length()
}

/// The allocator grows wasm memory 64 KiB at a time, and each step is slow. This makes it take one long step.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    drop(room.try_reserve_exact(bytes));
    std::hint::black_box(room);
}

pub fn reserve_first_room() {
    make_room(FIRST_ROOM + LEAST_ROOM);
}

/// The first touch of each page is slow too.
pub fn touch_first_room() {
    std::hint::black_box(vec![1_u8; FIRST_ROOM]);
}

/// Makes sure that this part of the present size is free.
pub fn keep_free(one_in: usize) {
    make_room((bytes() as usize / one_in).max(LEAST_ROOM));
}
