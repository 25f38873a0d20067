//! Opens the paths of a command, and tells standard error what could not be read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::complain;
use super::helper::Helper;
use super::progress::Bar;
use crate::engine::{Engine, LINK_NOT_FOLLOWED, case};
use crate::link::Dump;
use crate::model::words;
use crate::read::file::{Blame, File, Status};
use crate::report::sources;
use crate::source::bytes::Input;
use crate::source::disk::{self, Found};

/// Up to this many files that fail alike on our side are each named, as mistyped paths should be.
const NAMED_FAILURES: usize = 5;

/// All paths together make one dump.
pub fn open(paths: &[PathBuf]) -> Engine {
    let engine = open_quietly(paths, &|_| true);
    complain_of_unread(&engine.analysis.dump, paths);
    engine
}

/// Reads only the files for whose paths `is_wanted` holds.
pub fn open_quietly(paths: &[PathBuf], is_wanted: &dyn Fn(&str) -> bool) -> Engine {
    let mut engine = Engine::new(disk::store());
    let found = find(paths);
    let mut bar = Bar::new(&found);
    let helper = Helper::start(found.iter().filter_map(Found::input).filter(|input| is_wanted(&input.path)));
    if helper.is_some() {
        engine.expect_help();
    }
    for found in found {
        match found {
            Found::File(input) if !is_wanted(&input.path) => bar.pass(input.bytes.length()),
            Found::File(input) => {
                engine.add(&input, &[], &|progress| bar.show(progress));
                bar.pass(input.bytes.length());
            }
            Found::Link(path) => engine.add_unread(&path, Status::Skipped, LINK_NOT_FOLLOWED.into()),
            Found::Failed(path, error) => {
                engine.add_unread(&path, Status::Failed, format!("It cannot be opened: {error}."));
            }
        }
    }
    engine.take_help(helper.and_then(Helper::finish), &|_| {});
    bar.show_analysis();
    engine.analyse();
    engine
}

/// Everything under the paths, with each case file replaced by the dump that it holds.
pub fn find(paths: &[PathBuf]) -> Vec<Found> {
    let mut all = Vec::new();
    for path in paths {
        let found = disk::find(path);
        let is_named = found.len() == 1;
        for found in found {
            match found {
                Found::File(input) if is_named || case::file::is_named_as_case(&input.path) => {
                    all.extend(dump_in(input).into_iter().map(Found::File));
                }
                other => all.push(other),
            }
        }
    }
    all
}

/// Any file but a case file is itself.
fn dump_in(input: Input) -> Vec<Input> {
    let Some(opened) = case::file::open(&input) else { return vec![input] };
    let inputs = case::file::inputs(&input, &opened, &disk::store());
    if opened.case.is_none() {
        complain(&opened.problem);
    } else if inputs.as_ref().is_some_and(Vec::is_empty) && !case::file::is_named_as_case(&input.path) {
        complain(&format!("{}: It is a case file that was saved without its dump.", input.path));
    }
    inputs.unwrap_or_else(|| vec![input])
}

pub fn anything_read(engine: &Engine) -> bool {
    sources::anything_read(&engine.analysis.dump)
}

fn complain_of_unread(dump: &Dump, paths: &[PathBuf]) {
    let is_named = |path: &str| paths.iter().any(|named| named.as_os_str() == path);
    for file in sources::troubled(dump, &is_named) {
        if file.blame == Blame::Dump {
            complain_of(file);
        }
    }
    complain_of_own_failures(dump);
    if !sources::anything_read(dump) {
        let names = paths.iter().map(|path| path.display()).join(", ");
        let cause = if dump.files.is_empty() { ": there are no files in it" } else { "" };
        complain(&format!("nothing could be read from {names}{cause}"));
    }
}

fn complain_of(file: &File) {
    complain(&format!("{}: {}", file.path, sources::cause(file)));
}

/// A full disk fails every file alike, so each cause is told once.
fn complain_of_own_failures(dump: &Dump) {
    let mut by_cause = BTreeMap::<&str, Vec<&File>>::new();
    for file in dump.files.iter().filter(|file| file.blame == Blame::Us) {
        // What stopped the reading is the first note, and what befell a file after it was read is the last.
        let was_read = matches!(file.status, Status::Read | Status::Rebuilt | Status::Skipped);
        let cause = if was_read { file.notes.last() } else { file.notes.first() };
        by_cause.entry(cause.map_or("", |note| &note.text)).or_default().push(file);
    }
    for (cause, files) in by_cause {
        if let [first, others @ ..] = &files[..]
            && files.len() > NAMED_FAILURES
        {
            complain(&format!("{} and {}: {cause}", first.path, words::count(others.len(), "other file")));
            continue;
        }
        for file in files {
            complain_of(file);
        }
    }
}
