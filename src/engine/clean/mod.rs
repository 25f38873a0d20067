//! A clean copy of a whole dump, as a `.tar.gz`. One pass over the inputs learns what must go, and a second writes
//! the copy. Neither holds more of a log than a chunk.

mod archives;
mod chunks;
mod compressor;
mod copy;
mod learn;
mod packing;
mod spool;
mod summary;
mod surveyed;

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;

use self::compressor::Compressor;
use self::spool::Spool;
use crate::api::protocol::Progress;
use crate::privacy::clean::Cleaner;
use crate::source::archive::{self, Entry};
use crate::source::bytes::{Input, Slice, Store};
use crate::source::failure::Failure;

/// Hears how far the work has come, out of the inputs' total size.
pub type OnProgress<'a> = &'a dyn Fn(Progress, u64);

#[derive(Default)]
pub struct Choices {
    /// They are replaced too.
    pub own_words: Vec<String>,
    /// The paths of the files that have stopped a worker, and are not read.
    pub excluded: Vec<String>,
}

/// What became of a dump. It can give any other text the same stand-ins.
pub struct Cleaned {
    cleaner: Cleaner,
    /// How many files the copy has.
    pub files: usize,
    /// Each path, as the user knows it, with a sentence on what of it is not in the copy.
    pub left_out: Vec<(String, String)>,
    /// The paths of links and devices, which are left out too.
    pub links: Vec<String>,
    notes: Vec<String>,
}

impl Cleaned {
    pub fn text(&mut self, text: &str) -> String {
        self.cleaner.text(text)
    }

    pub fn path(&mut self, path: &str) -> String {
        self.cleaner.path(path)
    }
}

/// An input's path is its place in the copy. After an error, what `out` got is no whole gzip stream.
pub fn write(
    inputs: &[Input],
    choices: &Choices,
    store: &Rc<dyn Store>,
    out: &mut dyn Write,
    progress: OnProgress,
) -> io::Result<Cleaned> {
    let passes = Passes { inputs, store, progress };
    let learn::Lesson { cleaner, plans, notes } = learn::learn(&passes, choices)?;
    let mut cleaned = Cleaned { cleaner, files: 0, left_out: Vec::new(), links: Vec::new(), notes };
    let mut compressor = Compressor::new(out);
    copy::copy(&passes, &plans, &mut cleaned, &mut compressor)?;
    compressor.finish()?;
    Ok(cleaned)
}

/// Keeps the copy in the store, to which the work itself also appends.
pub fn to_slice(
    inputs: &[Input],
    choices: &Choices,
    store: &Rc<dyn Store>,
    progress: OnProgress,
) -> io::Result<(Slice, Cleaned)> {
    let mut spool = Spool::new(store);
    let cleaned = write(inputs, choices, store, &mut spool, progress)?;
    Ok((spool.finish()?, cleaned))
}

#[derive(Clone, Copy)]
enum Pass {
    Learning,
    Writing,
}

struct Passes<'a> {
    inputs: &'a [Input],
    store: &'a Rc<dyn Store>,
    progress: OnProgress<'a>,
}

impl Passes<'_> {
    /// Calls `visit` with each entry and the number of its input, up to the first error.
    fn walk(&self, pass: Pass, visit: &mut dyn FnMut(usize, Entry) -> io::Result<()>) -> io::Result<()> {
        let total: u64 = self.inputs.iter().map(|input| input.bytes.length()).sum();
        let (mut passed, title) = match pass {
            Pass::Learning => (0, "Finding what must go"),
            Pass::Writing => (total, "Writing the copy"),
        };
        let files = Cell::new(0);
        for (number, input) in self.inputs.iter().enumerate() {
            let report = |bytes: u64| {
                let progress = Progress {
                    bytes: (passed + bytes) / 2,
                    files: files.get(),
                    objects: 0,
                    path: title.into(),
                    is_watched: false,
                };
                (self.progress)(progress, total);
            };
            let mut outcome = Ok(());
            archive::walk(input, self.store, &report, &mut |entry| {
                files.set(files.get() + 1);
                outcome = visit(number, entry);
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            outcome?;
            passed += input.bytes.length();
        }
        Ok(())
    }
}

/// The clause of a fault in the dump, which costs one file. A fault of ours ends the work, since the copy would lack
/// what the dump has.
fn damage(path: &str, failure: &Failure) -> io::Result<String> {
    match failure {
        Failure::OfDump(clause) => Ok(clause.clone()),
        Failure::Ours(clause) => Err(io::Error::other(format!("{path}: {clause}"))),
    }
}
