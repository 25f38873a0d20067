//! What became of the files of a dump.

use crate::link::Dump;
use crate::model::words;
use crate::read::file::Status;

pub fn anything_read(dump: &Dump) -> bool {
    dump.files
        .iter()
        .any(|file| matches!(file.status, Status::Read | Status::Rebuilt | Status::Partial) && file.length.is_some())
}

/// Each file that was not read whole, with the cause. In a bundle, a file that merely holds no objects is no problem.
pub fn problems(dump: &Dump, is_named: &dyn Fn(&str) -> bool) -> Vec<(String, String)> {
    let all = !anything_read(dump);
    let troubled = dump.files.iter().filter(|file| {
        matches!(file.status, Status::Partial | Status::Failed)
            || (file.status == Status::Skipped && (all || is_named(&file.path)))
    });
    troubled
        .map(|file| {
            (file.path.clone(), file.notes.iter().take(2).map(|note| note.text.as_str()).collect::<Vec<_>>().join(" "))
        })
        .collect()
}

pub fn title(dump: &Dump) -> String {
    let mut roots: Vec<&str> =
        dump.files.iter().filter_map(|file| file.path.split('/').find(|part| !part.is_empty())).collect();
    roots.dedup();
    if roots.len() > 2 { words::count(roots.len(), "file") } else { words::list(roots) }
}
