//! What the readers gather from one file.

use std::ops::Range;
use std::rc::Rc;

use super::file::{File, Log, LogName, Note};
use super::record::Record;
use crate::kinds::Kind;
use crate::model::form::Form;
use crate::model::origin::Origin;
use crate::model::tree::Tree;
use crate::model::{limits, words};

/// What a path or a command line says about output that does not say it itself.
#[derive(Clone, Default, Debug)]
pub struct Hint {
    pub kind: Option<Rc<Kind>>,
    pub namespace: Option<String>,
    /// Whether the output holds every object of its kind, where that is known.
    pub complete: Option<bool>,
}

#[derive(Default)]
pub struct Reading {
    pub file: File,
    pub hint: Hint,
    /// Whether something that belongs to the dump was lost.
    pub damaged: bool,
    /// Whether a list or table was read, even an empty one.
    pub understood: bool,
    pub rebuilt: bool,
    pub dropped_notes: usize,
    /// YAML or JSON documents that are no Kubernetes objects.
    pub foreign: usize,
    /// Whether the text holds an error, a warning or another message of kubectl's own.
    pub has_kubectl_message: bool,
    /// The note that says why the rest of the text was not searched for objects. It is also among the file's notes.
    pub search_stopped: Option<Note>,
    /// Set where offsets are not the file's own, so that an item cannot be read again from its origin.
    pub(super) keep_managed_fields: bool,
    pub(super) listing: u32,
}

impl Reading {
    pub fn new(hint: Hint) -> Self {
        Self { hint, ..Self::default() }
    }

    pub fn format(&mut self, name: &'static str) {
        if !self.file.formats.contains(&name) {
            self.file.formats.push(name);
        }
    }

    pub fn note(&mut self, at: Option<u64>, text: impl Into<String>) {
        if self.file.notes.len() < limits::NOTES {
            self.file.notes.push(Note { text: text.into(), at });
        } else {
            self.dropped_notes += 1;
        }
    }

    pub fn damage(&mut self, at: Option<u64>, text: impl Into<String>) {
        // The first loss is never crowded out by lesser notes.
        if !self.damaged && self.file.notes.len() >= limits::NOTES {
            self.file.notes.pop();
            self.dropped_notes += 1;
        }
        self.damaged = true;
        self.note(at, text);
    }

    pub(super) fn stop_search(&mut self, at: u64, cause: String) {
        self.note(Some(at), cause.clone());
        self.search_stopped = Some(Note { text: cause, at: Some(at) });
    }

    /// Keeps text that no record covers out of sight where it may hold a Secret's values.
    pub(super) fn guard(&mut self, range: Range<u64>, text: &[u8]) {
        let holds = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
        let keys = [" data:", "\ndata:", "\"data\"", "stringData"];
        if holds("Secret") || (keys.into_iter().any(holds) && !holds("ConfigMap")) {
            self.file.sensitive.push(range);
        }
    }

    pub(super) fn unread(&mut self, range: Range<u64>) {
        self.file.unread.push(range);
    }

    pub(super) fn start_listing(&mut self) -> u32 {
        self.listing += 1;
        self.listing
    }

    pub(super) fn record(&mut self, kind: Rc<Kind>, tree: Tree, form: Form, range: Range<u64>) -> Option<&mut Record> {
        if tree.has_cut_key() {
            let limit = words::grouped(limits::KEY_BYTES as u64);
            self.damage(
                Some(range.start),
                format!("A key of this object is longer than the limit of {limit} bytes, and was cut."),
            );
        }
        let origin = Origin { file: 0, start: range.start, end: range.end };
        let listing = self.listing;
        self.file.records.push(Record {
            kind,
            tree,
            form,
            origin,
            listing,
            listed: false,
            trimmed: false,
            secret: None,
        });
        self.file.records.last_mut()
    }

    pub fn log(&mut self, name: LogName, range: Range<u64>, tail: Vec<u8>) {
        self.format("log");
        self.file.logs.push(Log::new(name, range, tail));
    }
}
