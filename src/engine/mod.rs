//! The pipeline that the worker and the command line share: read, link, diagnose, and answer questions.

mod load;
mod output;
pub mod rehearsal;
pub mod scan;
pub mod session;
mod status;
mod texts;

use std::cell::RefCell;
use std::rc::Rc;

use crate::api::protocol::{LogTarget, Packed, Progress};
use crate::api::view::TextQuery;
use crate::link;
use crate::model::origin::Origin;
use crate::privacy::secrets;
use crate::query::Analysis;
use crate::read::file::{File, Note, Status};
use crate::screens::list::Lists;
use crate::screens::text::OpenText;
use crate::screens::timeline::Timeline;
use crate::source::bytes::{Input, Slice, Store};

pub struct Engine {
    store: Rc<dyn Store>,
    inputs: usize,
    /// Files that were read since the last [`Self::analyse`].
    pending: Vec<File>,
    texts: Vec<texts::Text>,
    pub analysis: Analysis,
    pub lists: Lists,
    pub timeline: Timeline,
    /// The texts last opened, latest first.
    open: RefCell<Vec<Rc<OpenText>>>,
}

impl Engine {
    pub fn new(store: Rc<dyn Store>) -> Self {
        let (analysis, lists, timeline, open) = Default::default();
        Self { store, inputs: 0, pending: Vec::new(), texts: Vec::new(), analysis, lists, timeline, open }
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
        self.pending.push(File {
            path: path.into(),
            status,
            notes: vec![Note { text: cause, at: None }],
            ..File::default()
        });
        self.texts.push(texts::Text::default());
    }

    /// Links and diagnoses everything added so far.
    pub fn analyse(&mut self) {
        let mut files = std::mem::take(&mut self.analysis).dump.files;
        files.append(&mut self.pending);
        (self.lists, self.timeline, self.open) = Default::default();
        self.analysis = Analysis::new(link::link(files));
    }

    /// The bytes of an origin, or the archive member that must first be unpacked again.
    pub fn bytes(&self, origin: Origin) -> Result<Slice, Option<Packed>> {
        self.texts.get(origin.file).ok_or(None)?.slice().map(|text| text.part(origin.range()))
    }

    /// Takes the text that [`scan::unpack`] gave for a file.
    pub fn attach(&mut self, file: usize, text: Slice) {
        self.texts.iter_mut().skip(file).take(1).for_each(|known| known.attach(text.clone()));
    }

    pub fn open_text(&self, query: &TextQuery) -> Result<Rc<OpenText>, Option<Packed>> {
        let mut open = self.open.borrow_mut();
        if let Some(known) = open.iter().find(|text| text.query == *query) {
            return Ok(known.clone());
        }
        let origin = query.place.text;
        let (text, file) = (self.bytes(origin)?, self.analysis.dump.files.get(origin.file).ok_or(None)?);
        let read = |range: std::ops::Range<u64>| {
            self.bytes(Origin { start: range.start, end: range.end, ..origin })
                .ok()
                .and_then(|part| part.to_vec().ok())
                .unwrap_or_default()
        };
        let first_line =
            if query.place.is_log { 1 } else { self.texts[origin.file].line_at(origin.start).unwrap_or(1) };
        let text = Rc::new(OpenText::new(
            query.clone(),
            text,
            first_line,
            secrets::hidden_ranges(file, &origin.range(), &read),
        ));
        open.insert(0, text.clone());
        open.truncate(3);
        Ok(text)
    }

    /// Where each log is, for a search that runs elsewhere.
    pub fn log_targets(&self, namespace: &str) -> Vec<LogTarget> {
        let dump = &self.analysis.dump;
        let target = |id| {
            let (attached, log) = dump.log(id);
            let (pod, mut place) = (attached.pod.map(|pod| &dump[pod]), self.analysis.log_place(id));
            place.title = pod.map_or_else(
                || dump.files[log.origin.file].path.clone(),
                |pod| format!("{}/{} {}", pod.namespace, pod.name, place.title),
            );
            let wanted = !log.origin.range().is_empty()
                && (namespace.is_empty() || pod.is_some_and(|pod| &*pod.namespace == namespace));
            Some(LogTarget { member: self.texts[log.origin.file].member.filter(|_| wanted)?, place })
        };
        dump.log_ids().filter_map(target).collect()
    }
}
