//! The pipeline that the worker and the command line share: read, link, diagnose, and answer questions.

pub mod case;
pub mod clean;
mod evidence;
mod load;
mod log_stream;
mod needle;
mod output;
pub mod rehearsal;
pub mod session;
mod status;
mod texts;
pub mod unpack;
mod viewer;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

pub use load::sharing::Help;
use load::sharing::Sharing;
use load::{Choice, Load};
pub use load::{LINK_NOT_FOLLOWED, helper};

use crate::api::protocol::{Packed, Progress};
use crate::link;
use crate::model::origin::Origin;
use crate::query::Analysis;
use crate::query::log_stream::Stream;
use crate::read::file::{Blame, File, Note, Status};
use crate::screens::list::Lists;
use crate::screens::logs::Logs;
use crate::screens::timeline::Timeline;
use crate::source::bytes::{Input, Slice, Store};

pub struct Engine {
    store: Rc<dyn Store>,
    /// In the order in which they were added.
    inputs: Vec<Input>,
    /// Files that were read since the last [`Self::analyse`].
    pending: Vec<File>,
    /// Set while a helper reads some of the pending files.
    sharing: Option<Sharing>,
    /// One for each file, read or pending.
    texts: Vec<texts::Text>,
    pub analysis: Analysis,
    pub lists: Lists,
    pub timeline: Timeline,
    pub logs: Logs,
    /// All logs as one stream, and the same with all other text.
    log_stream: OnceCell<Stream>,
    text_stream: OnceCell<Stream>,
    /// The file whose text is in memory, because the store was full.
    held: Option<usize>,
    /// The texts last opened, latest first.
    opened: RefCell<Vec<viewer::Opened>>,
}

impl Engine {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self {
            store,
            inputs: Vec::new(),
            pending: Vec::new(),
            sharing: None,
            texts: Vec::new(),
            analysis: Analysis::default(),
            lists: Lists::default(),
            timeline: Timeline::default(),
            logs: Logs::default(),
            log_stream: OnceCell::new(),
            text_stream: OnceCell::new(),
            held: None,
            opened: RefCell::default(),
        }
    }

    /// Reads an input, except for the files in it that have one of the `excluded` paths.
    pub fn add(&mut self, input: &Input, excluded: &[String], progress: &dyn Fn(&Progress)) {
        if excluded.contains(&input.path) {
            self.add_unread(&input.path, Status::Failed, load::LEFT_OUT.into());
        } else {
            self.read_input(input, excluded, progress);
        }
        self.inputs.push(input.clone());
    }

    fn read_input(&mut self, input: &Input, excluded: &[String], report: &dyn Fn(&Progress)) {
        let mut sharing = None;
        if let Some(expected) = &mut self.sharing
            && expected.division.begin_input(input.bytes.length())
        {
            sharing = Some(expected);
        }
        let next_place = Cell::new(self.pending.len());
        let mut choose = |member, role: &_, estimated_bytes| match &mut sharing {
            Some(sharing) => sharing.choose(member, role, estimated_bytes, next_place.get()),
            None => Choice::Read,
        };
        let load = Load { input, number: self.inputs.len(), excluded, store: &self.store, report };
        load.run(&mut choose, &mut |file, text| {
            self.pending.push(file);
            self.texts.push(text);
            next_place.set(self.pending.len());
        });
    }

    /// Lists a file that was not handed over as an input.
    pub fn add_unread(&mut self, path: &str, status: Status, cause: String) {
        let notes = vec![Note { text: cause, at: None }];
        // A file that could not be opened, or that stopped the worker, may well be intact.
        let blame = if status == Status::Failed { Blame::Us } else { Blame::Dump };
        self.pending.push(File { path: path.into(), status, blame, notes, ..File::default() });
        self.texts.push(texts::Text::default());
    }

    /// Links and diagnoses everything added so far.
    pub fn analyse(&mut self) {
        let mut files = std::mem::take(&mut self.analysis).dump.files;
        let first_new = files.len();
        files.append(&mut self.pending);
        load::pastes::read_again(&mut files, &self.texts, first_new, &self.store);
        self.lists = Lists::default();
        self.timeline = Timeline::default();
        self.logs = Logs::default();
        self.log_stream.take();
        self.text_stream.take();
        self.opened = RefCell::default();
        self.analysis = Analysis::new(link::link(files));
    }

    /// The bytes of an origin, or the archive member that must first be unpacked again.
    pub fn bytes(&self, origin: Origin) -> Result<Slice, Option<Packed>> {
        let text = self.texts.get(origin.file).ok_or(None)?;
        Ok(text.slice()?.part(origin.range()))
    }

    /// Takes the text that [`unpack::to_store`] gave for a file.
    pub fn attach(&mut self, file: usize, text: Slice) {
        if let Some(known) = self.texts.get_mut(file) {
            known.attach(text);
        }
    }
}
