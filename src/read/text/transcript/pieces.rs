//! The steps of a transcript that only a paste takes: rows in any dress, and fragments.

use std::ops::Range;

use super::Transcript;
use crate::kinds;
use crate::model::pattern::pattern;
use crate::read::table::{self, Table};
use crate::read::text::command::{Invocation, Verb};
use crate::read::text::paste::{self, Fragment};
use crate::read::text::{Line, embedded, is_elision, secret_output};
use crate::read::{Hint, Reading};

impl Transcript<'_> {
    /// False where the line is no row or header, even without what stands before it.
    pub(super) fn read_dressed_row(&mut self, line: &Line) -> bool {
        let subject = self.as_subject(|name, reading| table::Subject::of_command(&reading.hint, name));
        if Table::read_loose_event(&mut self.table, line, &subject, self.reading) {
            return true;
        }
        if let Some(table) = table::shortened(line, self.reading) {
            self.table = Some(table);
            return true;
        }
        for rest in paste::without_prefix(line) {
            if rest.content() == "Events:" {
                self.table = Some(Table::described_events(subject, self.reading));
                return true;
            }
            if self.open_table(&rest) {
                self.is_table_prefixed = true;
                return true;
            }
            if self.is_table_prefixed && self.table.as_mut().is_some_and(|table| table.read_line(&rest, self.reading)) {
                return true;
            }
            if let Some(table) = self.as_subject(|name, reading| table::without_header(&rest, name, reading)) {
                self.table = Some(table);
                return true;
            }
        }
        false
    }

    /// YAML or JSON that holds a whole object, or else a fragment of one. Gives its length in lines.
    pub(super) fn read_object_or_fragment(&mut self) -> Option<usize> {
        let rest = &self.lines[self.at..];
        if self.at >= self.no_object_until {
            let mut trial = Reading::new(Hint { is_paste: true, ..self.reading.hint.clone() });
            match embedded::read(rest, &mut trial) {
                Some(_) if !trial.file.records.is_empty() => return self.read_embedded(),
                Some(length) if !Fragment::find(&rest[..length]).has_status(None) => return self.read_embedded(),
                length => self.no_object_until = self.at + length.unwrap_or(0),
            }
        }
        self.read_fragment()
    }

    fn read_fragment(&mut self) -> Option<usize> {
        if self.at < self.no_fragment_until {
            return None;
        }
        let fragment = Fragment::find(&self.lines[self.at..]);
        let has_status = fragment.has_status(self.reading.hint.kind.as_deref());
        // The heading of a description, of which only the events were kept.
        let only_names = !has_status && fragment.name.is_some() && fragment.namespace.is_some();
        if !(has_status || only_names) || fragment.lines.start > 0 {
            let is_below = (has_status || only_names) && fragment.lines.start > 0;
            self.no_fragment_until = self.at + if is_below { fragment.lines.start } else { fragment.searched };
            return None;
        }
        let end = self.at + fragment.lines.end;
        let closers = self.lines[end..].iter().take_while(|line| pattern!(r"^[\]}, ]+$").is_match(line.content()));
        let own = self.at..end + closers.count();
        let namespace = fragment.namespace.clone().or(self.reading.hint.namespace.clone());
        let (kind, name) = if has_status {
            let asked = self.invocation.as_ref().and_then(|invocation| invocation.name.clone());
            let (kind, name) = fragment.record(self.range_of(own.clone()), asked.as_deref(), self.reading);
            (Some(kind).filter(|kind| !kind.name.is_empty()), Some(name).filter(|name| !name.is_empty()))
        } else {
            self.no_fragment_until = self.at + fragment.searched;
            (fragment.own_kind().or(self.reading.hint.kind.clone()), fragment.name)
        };
        if name.is_some() {
            // What follows is more of the same object.
            let hint = Hint { kind, namespace, complete: Some(false), ..Hint::default() };
            self.set_invocation(Some(Invocation { verb: Verb::Describe, hint, name }));
        }
        if !has_status {
            return None;
        }
        self.table = None;
        self.has_output = true;
        for at in own.clone() {
            if at >= self.hidden_until {
                self.hidden_until = at + secret_output::hide_fragment(self.lines, at, self.reading);
            }
        }
        Some(own.len())
    }

    /// Where lines were left out of an object, what follows the gap may have lost its place, and is read by itself.
    pub(super) fn mend_shortened(&mut self, length: usize, earlier_records: usize) {
        let own = &self.lines[self.at..self.at + length];
        let Some([record]) = self.reading.file.records.get(earlier_records..) else { return };
        let root = record.root();
        let parts = ["status.containerStatuses", "status.initContainerStatuses", "status.conditions"];
        let is_pod = record.kind.is(kinds::POD);
        let has_state = parts.iter().any(|path| !root.at(path).is_empty() && (!is_pod || path.ends_with("Statuses")));
        if has_state || record.is_secret() || !own.iter().any(|line| is_elision(line.content())) {
            return;
        }
        let (kind, name) = (record.kind.clone(), root.text_at("metadata.name").to_owned());
        let fragment = Fragment::find(own);
        if fragment.has_status(Some(&kind)) {
            let hint = Hint { kind: Some(kind), ..self.reading.hint.clone() };
            let outer = std::mem::replace(&mut self.reading.hint, hint);
            fragment.record(self.range_of(self.at..self.at + length), Some(&name), self.reading);
            self.reading.hint = outer;
        }
    }

    fn range_of(&self, lines: Range<usize>) -> Range<u64> {
        let lines = &self.lines[lines];
        lines.first().zip(lines.last()).map_or(0..0, |(first, last)| first.range.start..last.range.end)
    }
}
