//! Any bytes as a dump, all the way to a redacted report and an export.
#![no_main]

use std::rc::Rc;

use dumpscope::api::choices::{ManagedFields, Redaction, Secrets};
use dumpscope::api::view::Format;
use dumpscope::engine::Engine;
use dumpscope::report::export;
use dumpscope::source::bytes::{Input, Memory};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut engine = Engine::new(Rc::new(Memory::default()));
    engine.add(&Input::from_memory("input", bytes), &[], &|_| ());
    engine.analyse();
    engine.report(Format::Json, Redaction::On).expect("a report can always be written");
    let items = export::everything(&engine.analysis);
    engine
        .export(&items, Format::Yaml, ManagedFields::Kept, Secrets::Hidden, &mut std::io::sink())
        .expect("a sink takes everything");
});
