//! Any bytes through unpacking and reading alone, which is many times as fast. The format is told by content, so this
//! reaches every reader.
#![no_main]

use std::rc::Rc;

use dumpscope::engine::Engine;
use dumpscope::source::bytes::{Input, Memory};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Engine::new(Rc::new(Memory::default())).add(&Input::from_memory("input", bytes), &[], &|_| ());
});
