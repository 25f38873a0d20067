//! One pass over an input: each of its files is read, and ends with a status and, where something is amiss, the cause.

mod digests;
mod division;
mod file;
pub mod helper;
mod intake;
mod logs;
pub mod pastes;
pub mod sharing;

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
use crate::source::failure::Failure;

pub const LINK_NOT_FOLLOWED: &str = "It is a link or a device, and those are not followed.";
pub const LEFT_OUT: &str = "It was left out, because reading it stopped the worker.";
/// What stays true of a file that one pass left to another, should that not find it.
const CHANGED: &str = "its archive was moved or changed while it was being read";

/// A notice for each of a bundle's thousands of small files would cost a quarter of the time that reading them takes.
const SMALLEST_WATCHED_BYTES: u64 = 256 << 10;
const FIRST_WATCHED_FILES: usize = 20;

#[derive(PartialEq)]
pub enum Choice {
    Read,
    /// Leaves the file to another pass. It counts as failed until then.
    Pass,
}

/// Decides on a file by its place, its role and its estimated length.
type Choose<'a> = &'a mut dyn FnMut(Packed, &Role, u64) -> Choice;

pub struct Load<'a> {
    pub input: &'a Input,
    pub number: usize,
    /// Files with these paths are listed, but not read.
    pub excluded: &'a [String],
    pub store: &'a Rc<dyn Store>,
    pub report: &'a dyn Fn(&Progress),
}

impl Load<'_> {
    /// Hands each file of the input to `keep`.
    pub fn run(&self, choose: Choose, keep: &mut dyn FnMut(File, Text)) {
        let progress =
            RefCell::new(Progress { path: self.input.path.clone(), is_watched: true, ..Progress::default() });
        let storage = file::Storage { store: self.store, lost_a_log: Cell::new(false) };
        let loader = Loader { load: self, storage, progress };
        let consumed = |bytes| loader.advance(|progress| progress.bytes = bytes);
        archive::walk(self.input, self.store, &consumed, &mut |entry| {
            let (file, text) = loader.entry(entry, choose);
            loader.advance(|progress| {
                progress.files += 1;
                progress.objects += file.records.len();
            });
            keep(file, text);
            ControlFlow::Continue(())
        });
    }
}

struct Loader<'a> {
    load: &'a Load<'a>,
    storage: file::Storage<'a>,
    progress: RefCell<Progress>,
}

impl Loader<'_> {
    fn advance(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.borrow_mut());
        (self.load.report)(&self.progress.borrow());
    }

    fn entry(&self, Entry { path, ordinal, content }: Entry, choose: Choose) -> (File, Text) {
        let member = Packed { input: self.load.number, ordinal };
        let mut text = Text::default();
        let mut file = match content {
            Content::File { .. } if self.load.excluded.iter().any(|excluded| excluded == path) => status::left_out(),
            Content::File { .. } if file::is_macos_fork(path) => {
                text.member = Some(member);
                status::of_macos_fork()
            }
            Content::File { reader, direct, estimated_bytes } => {
                let placement = bundle::place(path);
                text.member = Some(member);
                if choose(member, &placement.role, estimated_bytes) == Choice::Pass {
                    text.ready = direct;
                    status::of_refused(&Failure::Ours(CHANGED.into()))
                } else {
                    self.begin(path, estimated_bytes);
                    file::read(path, placement, reader, direct, &self.storage, &mut text)
                }
            }
            Content::Link => status::of_link(),
            Content::Refused(failure) => status::of_refused(&failure),
            Content::Archive(walked) => status::of_archive(path, &walked),
        };
        file.path = path.into();
        (file, text)
    }

    fn begin(&self, path: &str, estimated_bytes: u64) {
        self.advance(|progress| {
            path.clone_into(&mut progress.path);
            progress.is_watched = estimated_bytes >= SMALLEST_WATCHED_BYTES || progress.files < FIRST_WATCHED_FILES;
        });
    }
}
