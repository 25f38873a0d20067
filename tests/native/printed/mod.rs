//! `describe` text, tables and kinds.

mod descriptions;
mod health;
mod pastes;
mod stories;
mod tables;

use dumpscope::engine::Engine;
use dumpscope::link::Object;

use crate::harness::*;

fn open_text(text: &str) -> Engine {
    open(&[("x", text)])
}

fn named<'a>(engine: &'a Engine, name: &str) -> &'a Object {
    engine.analysis.dump.objects.iter().find(|object| &*object.name == name).unwrap_or_else(|| panic!("no {name}"))
}

/// The status of the only file, and its notes.
fn outcome(engine: &Engine) -> (String, String) {
    let report = report(engine);
    (text(&report["files"][0]["status"]).into(), notes(&report))
}
