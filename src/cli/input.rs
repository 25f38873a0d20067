//! Opens the paths of a command, and tells standard error what could not be read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::complain;
use crate::engine::Engine;
use crate::link::Dump;
use crate::model::words;
use crate::read::file::{Blame, File, Status};
use crate::report::sources;
use crate::source::disk::{self, Found};

/// All paths together make one dump.
pub fn open(paths: &[PathBuf]) -> Engine {
    let mut engine = Engine::new(disk::store());
    for found in paths.iter().flat_map(|path| disk::find(path)) {
        match found {
            Found::File(input) => engine.add(&input, &[], &|_| ()),
            Found::Link(path) => {
                let cause = "It is a link or a device, and those are not followed.";
                engine.add_unread(&path, Status::Skipped, cause.into());
            }
            Found::Failed(path, error) => {
                engine.add_unread(&path, Status::Failed, format!("It cannot be opened: {error}."));
            }
        }
    }
    engine.analyse();
    complain_of_unread(&engine.analysis.dump, paths);
    engine
}

pub fn anything_read(engine: &Engine) -> bool {
    sources::anything_read(&engine.analysis.dump)
}

fn complain_of_unread(dump: &Dump, paths: &[PathBuf]) {
    let is_named = |path: &str| paths.iter().any(|named| named.as_os_str() == path);
    for file in sources::troubled(dump, &is_named) {
        if file.blame == Blame::Dump {
            complain(&format!("{}: {}", file.path, sources::cause(file)));
        }
    }
    complain_of_own_failures(dump);
    if !sources::anything_read(dump) {
        let names = paths.iter().map(|path| path.display()).join(", ");
        let cause = if dump.files.is_empty() { ": there are no files in it" } else { "" };
        complain(&format!("nothing could be read from {names}{cause}"));
    }
}

/// A full disk fails every file alike, so each cause is told once.
fn complain_of_own_failures(dump: &Dump) {
    let mut by_cause = BTreeMap::<&str, Vec<&File>>::new();
    for file in dump.files.iter().filter(|file| file.blame == Blame::Us) {
        // A note with a place tells what the readers made of the failure, and differs from file to file.
        let cause = file.notes.iter().find(|note| note.at.is_none()).map_or("", |note| &note.text);
        by_cause.entry(cause).or_default().push(file);
    }
    for (cause, files) in by_cause {
        match files[..] {
            [] => {}
            [only] => complain(&format!("{}: {}", only.path, sources::cause(only))),
            [first, ..] => {
                let others = words::count(files.len() - 1, "other file");
                complain(&format!("{} and {others}: {cause}", first.path));
            }
        }
    }
}
