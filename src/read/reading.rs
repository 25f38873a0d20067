//! What the readers gather from one file.

use std::ops::Range;
use std::rc::Rc;

use super::file::{File, Log, LogName, Note, Topic};
use super::items::ManagedFieldsUse;
use super::record::Record;
use super::{EmptyValues, sensitive};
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
    pub empty_values: EmptyValues,
    /// The answer that a collector saves at this path.
    pub topic: Option<Topic>,
    /// Whether the file is read as a paste, which takes more than kubectl's own forms.
    pub is_paste: bool,
}

#[derive(Default)]
pub struct Reading {
    pub file: File,
    pub hint: Hint,
    /// Whether something that belongs to the dump was lost.
    pub damaged: bool,
    /// Whether a list or table was read, even an empty one.
    pub understood: bool,
    /// Whether lines or their nesting had to be worked out.
    pub rebuilt: bool,
    pub dropped_notes: usize,
    /// YAML or JSON documents that are no Kubernetes objects.
    pub foreign: usize,
    /// Whether the text holds an error, a warning or another message of kubectl's own.
    pub has_kubectl_message: bool,
    /// The note that says why the rest of the text was not searched for objects. It is also among the file's notes.
    pub search_stopped: Option<Note>,
    /// As the file's hint says. A command's hint replaces that.
    pub(super) is_paste: bool,
    /// How many of a paste's lines are neither kubectl's output nor under a logger's header.
    pub(super) headless_lines: usize,
    /// Set where the parsers get tidied text, and not the file's own.
    pub(super) is_tidied: bool,
    /// The number of the list, table or document that is being read.
    pub(super) listing: u32,
}

impl Reading {
    pub fn new(hint: Hint) -> Self {
        Self { is_paste: hint.is_paste, hint, ..Self::default() }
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

    /// Notes that something which belongs to the dump was lost.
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

    /// Keeps text out of sight until the user asks for Secret values.
    pub(super) fn hide(&mut self, range: Range<u64>) {
        self.file.sensitive.push(range);
    }

    /// Hides text that no record covers, where it may hold a Secret's values.
    pub(super) fn guard(&mut self, range: Range<u64>, text: &[u8]) {
        if sensitive::in_text(text) {
            self.hide(range);
        }
    }

    pub(super) fn unread(&mut self, range: Range<u64>) {
        self.file.unread.push(range);
    }

    /// `managedFields` can be left out only where parsing the origin again gives the same object.
    pub(super) fn managed_fields_use(&self) -> ManagedFieldsUse {
        if self.is_tidied || self.hint.empty_values == EmptyValues::NullStrings {
            ManagedFieldsUse::Parse
        } else {
            ManagedFieldsUse::PassOver
        }
    }

    pub(super) fn start_listing(&mut self) -> u32 {
        self.listing += 1;
        self.listing
    }

    pub(super) fn record(&mut self, kind: Rc<Kind>, tree: Tree, form: Form, range: Range<u64>) -> Option<&mut Record> {
        if tree.has_cut_key() {
            let limit = words::grouped(limits::KEY_BYTES as u64);
            let cause = format!("A key of this object is longer than the limit of {limit} bytes, and was cut.");
            self.damage(Some(range.start), cause);
        }
        self.file.records.push(Record {
            kind,
            tree,
            form,
            // The linker numbers the files.
            origin: Origin { file: 0, start: range.start, end: range.end },
            listing: self.listing,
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
