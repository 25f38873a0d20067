//! One pass over an input: each of its files is read, and ends with a status and, where something is amiss, the cause.

mod digests;
mod file;
mod intake;
mod logs;
pub mod pastes;

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::status;
use super::texts::Text;
use crate::api::protocol::{Packed, Progress};
use crate::bundle::{self, Role};
use crate::read::file::File;
use crate::source::archive::{self, Content, Entry};
use crate::source::bytes::{Input, Store};

pub const LEFT_OUT: &str = "It was left out, because reading it stopped the worker.";

/// Hands each file of the input with this `number` to `keep`. Those with an `excluded` path are listed, but not read.
pub fn load(
    input: &Input,
    number: usize,
    excluded: &[String],
    store: &Rc<dyn Store>,
    report: &dyn Fn(&Progress),
    keep: &mut dyn FnMut(File, Text),
) {
    let progress = RefCell::new(Progress { path: input.path.clone(), ..Progress::default() });
    let storage = file::Storage { store, lost_a_log: Cell::new(false) };
    let loader = Loader { input, number, excluded, storage, report, progress };
    let consumed = |bytes| loader.advance(|progress| progress.bytes = bytes);
    archive::walk(input, store, &consumed, &mut |entry| {
        let (file, text) = loader.entry(entry);
        loader.advance(|progress| {
            progress.files += 1;
            progress.objects += file.records.len();
        });
        keep(file, text);
        ControlFlow::Continue(())
    });
}

struct Loader<'a> {
    input: &'a Input,
    number: usize,
    excluded: &'a [String],
    storage: file::Storage<'a>,
    report: &'a dyn Fn(&Progress),
    progress: RefCell<Progress>,
}

impl Loader<'_> {
    fn advance(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.borrow_mut());
        (self.report)(&self.progress.borrow());
    }

    fn entry(&self, Entry { path, ordinal, content }: Entry) -> (File, Text) {
        let mut text = Text::default();
        let mut file = match content {
            Content::File { .. } if self.excluded.iter().any(|excluded| excluded == path) => status::left_out(),
            Content::File { reader, direct } => {
                let placement = bundle::place(path);
                // Most logs are short or empty, and a notice for each of thousands would cost more than reading them.
                let shown = if matches!(placement.role, Role::Log(_)) { &self.input.path } else { path };
                self.advance(|progress| shown.clone_into(&mut progress.path));
                text.member = Some(Packed { input: self.number, ordinal });
                file::read(path, placement, reader, direct, &self.storage, &mut text)
            }
            Content::Link => status::of_link(),
            Content::Refused(failure) => status::of_refused(&failure),
            Content::Archive(walked) => status::of_archive(path, &walked),
        };
        file.path = path.into();
        (file, text)
    }
}
