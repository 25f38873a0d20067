//! Opens the paths of a command, and tells standard error what could not be read.

use std::path::PathBuf;

use itertools::Itertools;

use super::complain;
use crate::engine::Engine;
use crate::link::Dump;
use crate::read::file::Status;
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
    for (path, cause) in sources::problems(dump, &is_named) {
        complain(&format!("{path}: {cause}"));
    }
    if !sources::anything_read(dump) {
        let names = paths.iter().map(|path| path.display()).join(", ");
        let cause = if dump.files.is_empty() { ": there are no files in it" } else { "" };
        complain(&format!("nothing could be read from {names}{cause}"));
    }
}
