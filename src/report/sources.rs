//! What became of the files of a dump.

use itertools::Itertools;

use crate::link::Dump;
use crate::model::words;
use crate::read::file::{File, Status};

/// The notes of a file that its cause quotes. It counts the others.
const QUOTED_NOTES: usize = 2;
/// The inputs that a title names. More are counted.
const NAMED_INPUTS: usize = 2;

pub fn anything_read(dump: &Dump) -> bool {
    let is_read = |file: &File| matches!(file.status, Status::Read | Status::Rebuilt | Status::Partial);
    dump.files.iter().any(|file| is_read(file) && file.length.is_some())
}

/// The files that were not read whole. In a bundle, a file that merely holds no objects is no problem, unless the user
/// named it or nothing else was read.
pub fn troubled<'a>(dump: &'a Dump, is_named: &dyn Fn(&str) -> bool) -> Vec<&'a File> {
    let nothing_read = !anything_read(dump);
    let is_troubled = |file: &&File| match file.status {
        Status::Partial | Status::Failed => true,
        Status::Skipped => nothing_read || is_named(&file.path),
        Status::Read | Status::Rebuilt => false,
    };
    dump.files.iter().filter(is_troubled).collect()
}

/// The path and the cause of each troubled file.
pub fn problems(dump: &Dump, is_named: &dyn Fn(&str) -> bool) -> Vec<(String, String)> {
    troubled(dump, is_named).into_iter().map(|file| (file.path.clone(), cause(file))).collect()
}

pub fn cause(file: &File) -> String {
    let quoted = file.notes.iter().take(QUOTED_NOTES).map(|note| &note.text).join(" ");
    match file.notes.len().saturating_sub(QUOTED_NOTES) {
        0 => quoted,
        others => format!("{quoted} ({})", words::count(others, "more note")),
    }
}

pub fn title(dump: &Dump) -> String {
    let first_parts = dump.files.iter().filter_map(|file| file.path.split('/').find(|part| !part.is_empty()));
    let inputs: Vec<&str> = first_parts.dedup().collect();
    if inputs.len() > NAMED_INPUTS { words::count(inputs.len(), "file") } else { words::list(inputs) }
}
