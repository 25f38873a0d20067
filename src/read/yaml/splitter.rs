//! Splits a YAML stream into documents and list items by indentation, so that a broken one spoils no other.

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashSet;

use super::lines::{self, Opener};
use super::{Unit, parse};
use crate::model::limits;
use crate::model::tree::{Builder, Tag, Tree};
use crate::read::items::{Completeness, ManagedFieldsUse, Parsed};
use crate::read::{Reading, causes, collapsed, sensitive};
use crate::source::window::Window;

/// An error this near the end of text without a final line break points to a cut.
const NEAR_END_BYTES: usize = 200;

/// The first line after a list's items.
const LIST_TRAILER: &str = "kind: ";

/// What has been gathered of the document that is being read.
#[derive(Default)]
struct Document {
    range: Range<u64>,
    /// The text of everything but the items.
    head: Vec<u8>,
    top_keys: FxHashSet<Vec<u8>>,
    /// `None` unless it is a list.
    items: Option<Vec<Parsed>>,
    /// Whether the last thing read was the `items:` line or an item.
    is_in_items: bool,
    has_lost_part: bool,
    /// Runs of comments that hold an entry, which is hidden where it may be a Secret's.
    comments: Vec<Range<u64>>,
}

impl Document {
    fn has_key(&self, name: &str) -> bool {
        self.top_keys.contains(name.as_bytes())
    }

    /// Whether a list's `kind`, which kubectl prints after the items, has yet to come.
    fn awaits_trailer(&self) -> bool {
        self.has_key("items") && !self.has_key("kind")
    }

    /// Several outputs in one file often have no `---` between them.
    fn is_ended_by(&self, key: &[u8]) -> bool {
        let is_whole_list = self.items.is_some() && self.has_key("apiVersion") && self.has_key("kind");
        self.top_keys.contains(key) || (is_whole_list && key != b"metadata")
    }
}

/// What comes after a document.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    AnotherDocument,
    EndOfYaml,
}

struct Splitter<'a, 'w> {
    window: &'a mut Window<'w>,
    reading: &'a mut Reading,
    builder: Builder,
    document: Document,
}

/// Reads until the text ends or stops being YAML.
pub fn read(window: &mut Window, reading: &mut Reading) {
    reading.format("yaml");
    let mut splitter = Splitter { window, reading, builder: Builder::default(), document: Document::default() };
    while splitter.read_section().is_continue() {}
    splitter.finish_document(Sequel::EndOfYaml);
}

impl Splitter<'_, '_> {
    /// Reads the next line, with the lines that belong under it.
    fn read_section(&mut self) -> ControlFlow<()> {
        let line = self.window.line(limits::LINE_BYTES);
        let content = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        if line.is_empty() || lines::is_root_prompt(content) {
            return ControlFlow::Break(());
        }
        if content.is_empty() || content == b"..." {
            self.window.skip_line();
        } else if content.starts_with(b"#") {
            self.read_comments();
        } else if indent == 0 && (content == b"---" || content.starts_with(b"--- #")) {
            self.finish_document(Sequel::AnotherDocument);
            self.window.skip_line();
        } else if lines::is_item(content) && (self.document.is_in_items || self.document.top_keys.is_empty()) {
            self.read_item(indent);
        } else if let Some(key) = lines::top_key(line).map(<[u8]>::to_vec) {
            if key == b"apiVersion" && collapsed::is_collapsed(&String::from_utf8_lossy(content)) {
                return ControlFlow::Break(());
            }
            let opens_items = content == b"items:";
            self.add_top_key(key);
            if opens_items { self.open_items() } else { self.read_entry() }
        } else {
            return self.read_stray_line();
        }
        ControlFlow::Continue(())
    }

    /// Passes a run of comments that stands under no entry.
    fn read_comments(&mut self) {
        let start = self.window.offset();
        let mut has_entry = false;
        let mut may_be_secret = false;
        loop {
            let line = self.window.line(limits::LINE_BYTES);
            let content = line.trim_ascii();
            if !content.starts_with(b"#") || lines::is_root_prompt(content) {
                break;
            }
            has_entry |= sensitive::is_commented_entry(&String::from_utf8_lossy(content));
            may_be_secret |= sensitive::in_text(content);
            self.window.skip_line();
        }
        let range = start..self.window.offset();
        if has_entry && may_be_secret {
            self.reading.hide(range);
        } else if has_entry {
            self.document.comments.push(range);
        }
    }

    /// Finds the comments inside the section that is in view.
    fn find_comments(&mut self, length: usize) {
        let section = &self.window.rest()[..length];
        let start = self.window.offset();
        for run in sensitive::commented_entries(section) {
            let range = start + run.start as u64..start + run.end as u64;
            if sensitive::in_text(&section[run]) {
                self.reading.hide(range);
            } else {
                self.document.comments.push(range);
            }
        }
    }

    fn add_top_key(&mut self, key: Vec<u8>) {
        if self.document.is_ended_by(&key) {
            self.finish_document(Sequel::AnotherDocument);
        }
        if self.document.top_keys.is_empty() {
            self.document.range.start = self.window.offset();
        }
        self.document.top_keys.insert(key);
    }

    fn open_items(&mut self) {
        self.document.is_in_items = true;
        self.document.items.get_or_insert_default();
        self.window.skip_line();
        self.document.range.end = self.window.offset();
    }

    fn read_entry(&mut self) {
        self.document.is_in_items = false;
        let room = limits::OBJECT_BYTES - self.document.head.len();
        let Some(length) = lines::section_length(self.window, Opener::TopKey).filter(|length| *length <= room) else {
            self.reading.guard(self.document.range.clone(), &self.document.head);
            self.document.head.clear();
            return self.skip_oversized(Opener::TopKey);
        };
        self.find_comments(length);
        self.document.head.extend_from_slice(&self.window.rest()[..length]);
        self.window.advance(length);
        self.document.range.end = self.window.offset();
    }

    fn read_item(&mut self, indent: usize) {
        let Some(length) = lines::section_length(self.window, Opener::Line(indent)) else {
            return self.skip_oversized(Opener::Line(indent));
        };
        self.find_comments(length);
        let start = self.window.offset();
        let ends_text = self.window.fill(length + 1).len() == length;
        let is_cut = ends_text && (self.document.awaits_trailer() || self.window.error.is_some());
        let mut text = &self.window.rest()[..length];
        if is_cut {
            self.reading.guard(start..start + length as u64, text);
            text = whole_lines(text);
        }
        let range = start..start + text.len() as u64;
        let item = parse_or_note(text, range, Unit::ListItem, &mut self.builder, self.reading);
        self.document.has_lost_part |= item.is_none();
        let item = if is_cut { item.and_then(Parsed::into_cut) } else { item };
        self.document.items.get_or_insert_default().extend(item);
        self.document.is_in_items = true;
        self.window.advance(length);
        self.document.range.end = self.window.offset();
    }

    fn skip_oversized(&mut self, opener: Opener) {
        let start = self.window.offset();
        lines::skip_section(self.window, opener);
        self.reading.damage(Some(start), causes::too_large());
        self.reading.hide(start..self.window.offset());
        self.document.has_lost_part = true;
    }

    /// A line that is no YAML ends it, unless the list goes on below: then the line broke one item.
    fn read_stray_line(&mut self) -> ControlFlow<()> {
        if !self.document.is_in_items {
            return ControlFlow::Break(());
        }
        let start = self.window.offset();
        let Some(length) = lines::section_length(self.window, Opener::Line(0)) else { return ControlFlow::Break(()) };
        let (stray, after) = self.window.fill(length + LIST_TRAILER.len()).split_at(length);
        if !lines::is_item(after) && !after.starts_with(LIST_TRAILER.as_bytes()) {
            return ControlFlow::Break(());
        }
        let range = start..start + length as u64;
        let has_lines_under_it = stray.trim_ascii_end().contains(&b'\n');
        if has_lines_under_it {
            self.cut_last_item(range);
        } else {
            self.reading.unread(range);
        }
        self.window.advance(length);
        ControlFlow::Continue(())
    }

    fn cut_last_item(&mut self, lost: Range<u64>) {
        let items = self.document.items.get_or_insert_default();
        let broken = items.pop_if(|item| item.range.end == lost.start);
        let item_start = broken.as_ref().map_or(lost.start, |item| item.range.start);
        items.extend(broken.and_then(Parsed::into_cut));
        self.reading.damage(Some(lost.start), "This line is not YAML. The rest of the object around it was left out.");
        self.reading.hide(item_start..lost.end);
        self.document.has_lost_part = true;
    }

    fn finish_document(&mut self, sequel: Sequel) {
        let mut document = std::mem::take(&mut self.document);
        let earlier_records = self.reading.file.records.len();
        let earlier_hidden = self.reading.file.sensitive.len();
        match document.items.take() {
            Some(items) => self.finish_list(&document, items),
            None if document.head.is_empty() => {}
            None => self.finish_object(&document, sequel),
        }
        let file = &mut self.reading.file;
        let has_secret = file.records[earlier_records..].iter().any(|record| record.is_secret());
        if has_secret || file.sensitive.len() > earlier_hidden {
            file.sensitive.append(&mut document.comments);
        }
    }

    fn finish_object(&mut self, document: &Document, sequel: Sequel) {
        let mut parse =
            |text| parse_or_note(text, document.range.clone(), Unit::Document, &mut self.builder, self.reading);
        let Some(mut object) = parse(&document.head) else { return };
        if sequel == Sequel::AnotherDocument {
            return self.reading.document(object);
        }
        if !document.head.ends_with(b"\n") && object.lacks_its_end() {
            // The last line's value may be cut too, and would then be a false one.
            let shorter = parse(whole_lines(&document.head));
            object = shorter.filter(Parsed::lacks_its_end).unwrap_or(object);
        }
        self.reading.last_document(object);
    }

    fn finish_list(&mut self, document: &Document, items: Vec<Parsed>) {
        let text = String::from_utf8_lossy(&document.head);
        let head = match parse(&text, Unit::Document, ManagedFieldsUse::Parse, &mut self.builder) {
            Ok(parsed) if parsed.tree.root().tag() == Tag::Map => parsed.tree,
            _ => Tree::default(),
        };
        let head = head.root();
        let is_bare_array = document.top_keys.is_empty();
        let is_identified = head.text_at("kind").ends_with("List") || head.at("metadata.name").exists();
        if document.awaits_trailer() || !(is_bare_array || is_identified) {
            self.reading.damage(Some(document.range.end), causes::CUT_LIST);
        }
        let is_whole = !document.has_lost_part && !document.awaits_trailer() && !is_bare_array;
        self.reading.list(head, items, document.range.clone(), Completeness::whole_if(is_whole));
    }
}

/// Text without its last line break and what follows that.
fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..memchr::memrchr(b'\n', text).unwrap_or(0)]
}

fn parse_or_note(
    bytes: &[u8],
    range: Range<u64>,
    unit: Unit,
    builder: &mut Builder,
    reading: &mut Reading,
) -> Option<Parsed> {
    // On valid text, `from_utf8` is much faster than `from_utf8_lossy`.
    let text = std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    let error = match parse(&text, unit, reading.managed_fields_use(), builder) {
        Ok(parsed) => return Some(Parsed { range, ..parsed }),
        Err(error) => error,
    };
    let at = (range.start + error.at as u64).min(range.end);
    let looks_cut = error.at + NEAR_END_BYTES >= text.len() && !text.ends_with('\n');
    let remark = if looks_cut { " The file looks cut short." } else { "" };
    reading.damage(Some(at), format!("An object was left out: {}.{remark}", error.cause));
    reading.guard(range, bytes);
    None
}
