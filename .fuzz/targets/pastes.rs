//! Any text as two pastes, one added after the other, through the readers of fragments, lone messages and stray logs,
//! and the joining of their pieces. Whatever they find must point into the text.
#![no_main]

use std::rc::Rc;

use dumpscope::engine::Engine;
use dumpscope::source::bytes::{Input, Memory};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (first, second) = text.split_once("\n### ").unwrap_or((&text, ""));
    let mut engine = Engine::new(Rc::new(Memory::default()));
    for (path, paste) in [("first", first), ("second", second)] {
        engine.add(&Input::from_memory(path, paste), &[], &|_| ());
        engine.analyse();
    }
    for file in &engine.analysis.dump.files {
        let origins = file.records.iter().map(|record| record.origin).chain(file.logs.iter().map(|log| log.origin));
        for origin in origins {
            assert!(origin.start <= origin.end && Some(origin.end) <= file.length, "{origin:?} is outside the text");
        }
    }
});
