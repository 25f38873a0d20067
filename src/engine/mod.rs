//! The pipeline that the worker and the command line share: read, link, diagnose, and answer questions.

mod evidence;
mod load;
pub mod log_stream;
mod needle;
mod output;
pub mod rehearsal;
pub mod scan;
pub mod session;
mod status;
mod texts;
mod viewer;

use std::cell::RefCell;
use std::rc::Rc;

use crate::api::protocol::{LogTarget, Packed, Progress};
use crate::api::view::Place;
use crate::link;
use crate::model::origin::Origin;
use crate::query::Analysis;
use crate::read::file::{Blame, File, Note, Status};
use crate::screens::list::Lists;
use crate::screens::timeline::Timeline;
use crate::source::bytes::{Input, Slice, Store};

pub struct Engine {
    store: Rc<dyn Store>,
    /// How many inputs have been added.
    inputs: usize,
    /// Files that were read since the last [`Self::analyse`].
    pending: Vec<File>,
    /// One for each file, read or pending.
    texts: Vec<texts::Text>,
    pub analysis: Analysis,
    pub lists: Lists,
    pub timeline: Timeline,
    /// The texts last opened, latest first.
    opened: RefCell<Vec<viewer::Opened>>,
}

impl Engine {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self {
            store,
            inputs: 0,
            pending: Vec::new(),
            texts: Vec::new(),
            analysis: Analysis::default(),
            lists: Lists::default(),
            timeline: Timeline::default(),
            opened: RefCell::default(),
        }
    }

    /// Reads an input, except for the files in it that have one of the `excluded` paths.
    pub fn add(&mut self, input: &Input, excluded: &[String], progress: &dyn Fn(&Progress)) {
        if excluded.contains(&input.path) {
            self.add_unread(&input.path, Status::Failed, load::LEFT_OUT.into());
        } else {
            load::load(input, self.inputs, excluded, &self.store, progress, &mut |file, text| {
                self.pending.push(file);
                self.texts.push(text);
            });
        }
        self.inputs += 1;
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
        files.append(&mut self.pending);
        self.lists = Lists::default();
        self.timeline = Timeline::default();
        self.opened = RefCell::default();
        self.analysis = Analysis::new(link::link(files));
    }

    /// The bytes of an origin, or the archive member that must first be unpacked again.
    pub fn bytes(&self, origin: Origin) -> Result<Slice, Option<Packed>> {
        let text = self.texts.get(origin.file).ok_or(None)?;
        Ok(text.slice()?.part(origin.range()))
    }

    /// Takes the text that [`scan::unpack`] gave for a file.
    pub fn attach(&mut self, file: usize, text: Slice) {
        if let Some(known) = self.texts.get_mut(file) {
            known.attach(text);
        }
    }

    /// Where each log is, in the order in which a search walks the inputs. An empty namespace means all.
    pub fn log_targets(&self, namespace: &str) -> Vec<LogTarget> {
        let dump = &self.analysis.dump;
        let mut targets = Vec::new();
        for id in dump.log_ids() {
            let (attached, log) = dump.log(id);
            let is_in_namespace =
                namespace.is_empty() || attached.pod.is_some_and(|pod| &*dump[pod].namespace == namespace);
            if !is_in_namespace || log.origin.range().is_empty() {
                continue;
            }
            if let Some(member) = self.texts[log.origin.file].member {
                let place = Place { title: self.analysis.log_title(id), ..self.analysis.log_place(id) };
                targets.push(LogTarget { member, place });
            }
        }
        targets.sort_by_key(|target| (target.member, target.place.text.start));
        targets
    }
}
