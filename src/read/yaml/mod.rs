//! Splits a YAML stream into documents and list items by indentation, and parses each on its own.

mod general;
mod narrow;
pub mod scalar;

use std::ops::Range;

pub use general::parse as parse_general;

use super::items::Item;
use super::{Reading, causes, collapsed, scan};
use crate::model::form::Form;
use crate::model::limits;
use crate::model::pattern::pattern;
use crate::model::tree::{Builder, Tag, Tree};
use crate::source::window::Window;

/// Whether text starts like block YAML that holds objects.
pub fn starts(head: &[u8]) -> bool {
    let mut lines = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with(b"#") && *line != b"---") else {
        return false;
    };
    let holds = |word: &str| memchr::memmem::find(head, word.as_bytes()).is_some();
    let entry = first.strip_prefix(b"- ").unwrap_or(first);
    let unindented =
        holds("\nmetadata:\nname:") || holds("\nmetadata:\nannotations:") || holds("\nmetadata:\ncreationTimestamp:");
    top_key(entry).is_some()
        && (holds("apiVersion:") || holds("metadata:") || entry == b"items:")
        && !unindented
        && !collapsed::is_collapsed(&String::from_utf8_lossy(first))
}

/// Whether a line of a transcript may be the first of a document.
pub fn may_start(line: &str) -> bool {
    pattern!(r"^(- )?(apiVersion|kind|items|metadata|action|addressType|aggregationRule|allow[A-Z]\w+):( |$)")
        .is_match(line)
}

/// The key of a line at a document's top level. Capitals and a few words mark the text around a document instead.
pub fn top_key(line: &[u8]) -> Option<&[u8]> {
    let (key, rest) =
        line.split_at(line.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"_-./".contains(byte))?);
    let is_key = rest.starts_with(b":") && rest.get(1).is_none_or(u8::is_ascii_whitespace);
    let is_wrapper = matches!(key, b"stdout" | b"stderr" | b"error" | b"warning" | b"ok" | b"changed" | b"fatal");
    (is_key && key.first().is_some_and(u8::is_ascii_lowercase) && !is_wrapper).then_some(key)
}

fn is_item(line: &[u8]) -> bool {
    line.starts_with(b"-") && line.get(1).is_none_or(u8::is_ascii_whitespace)
}

/// The fast parser alone, which gives `None` wherever it is unsure.
pub fn parse_narrow(text: &str) -> Option<Tree> {
    narrow::parse(text, false, false, &mut Builder::default()).map(|(tree, _)| tree)
}

pub fn parse_whole(bytes: &[u8]) -> Option<Tree> {
    let item = is_item(bytes.trim_ascii_start());
    parse(&String::from_utf8_lossy(bytes), item, false, &mut Builder::default()).ok().map(|(tree, _)| tree)
}

fn parse(text: &str, item: bool, trim: bool, builder: &mut Builder) -> Result<(Tree, bool), general::Fault> {
    if let Some(parsed) = narrow::parse(text, item, trim, builder) {
        return Ok(parsed);
    }
    let json = general::parse(text)?;
    Ok((Tree::from_json(if item { &json[0] } else { &json }), false))
}

#[derive(Default)]
struct Document {
    start: u64,
    end: u64,
    /// Everything but the items.
    head: Vec<u8>,
    keys: Vec<Vec<u8>>,
    items: Option<Vec<Item>>,
    /// Whether the last thing read was the `items:` line or an item.
    in_items: bool,
    lost: bool,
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
    while splitter.step() {}
    splitter.finish();
}

impl Splitter<'_, '_> {
    fn step(&mut self) -> bool {
        let line = self.window.line(limits::LINE_BYTES);
        let content = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        if line.is_empty() || is_root_prompt(content) {
            return false;
        } else if content.is_empty() || content.starts_with(b"#") || content == b"..." {
            self.window.skip_line();
        } else if indent == 0 && (content == b"---" || content.starts_with(b"--- #")) {
            self.finish();
            self.window.skip_line();
        } else if is_item(content) && (self.document.in_items || self.document.keys.is_empty()) {
            self.item(indent);
        } else if let Some(key) = top_key(line).map(<[u8]>::to_vec) {
            let opens_items = content == b"items:";
            if collapsed::is_collapsed(&String::from_utf8_lossy(content)) && key == b"apiVersion" {
                return false;
            }
            self.entry(key, opens_items);
        } else {
            return self.stray_line();
        }
        true
    }

    /// The length of the line in view with the lines that belong under it, or `None` past the size limit.
    fn chunk(&mut self, indent: usize, with_items: bool) -> Option<usize> {
        let mut checked = 0;
        loop {
            let rest = self.window.rest();
            while let Some(line) = scan::outdented_line(&rest[checked..], indent).map(|at| checked + at) {
                let Some(next) = rest.get(line..line + indent + 2) else { break };
                checked = line;
                let outdented = next[..=indent].iter().position(|byte| *byte != b' ').map(|at| &next[at..]);
                // Some writers put the closing quote of a string that ends in a line break at the margin.
                let continues =
                    |text: &[u8]| matches!(text[0], b'\r' | b'\n' | b'\'' | b'\t') || (with_items && is_item(text));
                if outdented.is_some_and(|text| !continues(text) && !is_comment(&rest[checked..])) {
                    return Some(checked);
                }
            }
            if rest.len() > limits::OBJECT_BYTES {
                return None;
            }
            if !self.window.more() {
                // The last line may be too short for the look-ahead above.
                let rest = self.window.rest();
                let last = memchr::memrchr(b'\n', rest).map_or(0, |at| at + 1);
                let shallow = rest[last..].iter().take(indent + 1).any(|byte| *byte != b' ' && *byte != b'\'');
                return Some(if last > 0 && shallow { last } else { rest.len() });
            }
        }
    }

    fn skip_oversized(&mut self, indent: usize) {
        let start = self.window.offset();
        loop {
            self.window.skip_line();
            let next = self.window.fill(indent + 1);
            if next.is_empty() || next.iter().take(indent + 1).any(|byte| !byte.is_ascii_whitespace()) {
                break;
            }
        }
        self.reading.damage(Some(start), causes::too_large());
        self.reading.file.sensitive.push(start..self.window.offset());
        self.document.lost = true;
    }

    fn entry(&mut self, key: Vec<u8>, opens_items: bool) {
        // Several outputs in one file often have no `---` between them.
        let listed =
            self.document.items.is_some() && !matches!(&key[..], b"kind" | b"metadata") && self.has_key("apiVersion");
        if self.document.keys.contains(&key) || (listed && self.has_key("kind")) || self.document.keys.len() > 1000 {
            self.finish();
        }
        if self.document.keys.is_empty() {
            self.document.start = self.window.offset();
        }
        self.document.keys.push(key);
        self.document.in_items = opens_items;
        if opens_items {
            self.document.items.get_or_insert_default();
            self.window.skip_line();
        } else {
            let Some(length) =
                self.chunk(0, true).filter(|length| self.document.head.len() + length <= limits::OBJECT_BYTES)
            else {
                self.document.head.clear();
                return self.skip_oversized(0);
            };
            self.document.head.extend_from_slice(&self.window.rest()[..length]);
            self.window.advance(length);
        }
        self.document.end = self.window.offset();
    }

    fn has_key(&self, name: &str) -> bool {
        self.document.keys.iter().any(|key| key == name.as_bytes())
    }

    /// Whether a list's `kind`, which kubectl prints after the items, has yet to come.
    fn awaits_trailer(&self) -> bool {
        self.has_key("items") && !self.has_key("kind")
    }

    fn item(&mut self, indent: usize) {
        let Some(length) = self.chunk(indent, false) else { return self.skip_oversized(indent) };
        let start = self.window.offset();
        let last = self.window.fill(length + 1).len() == length;
        let cut = last && (self.awaits_trailer() || self.window.error.is_some());
        let mut bytes = &self.window.rest()[..length];
        if cut {
            self.reading.guard(start..start + length as u64, bytes);
            bytes = &bytes[..memchr::memrchr(b'\n', bytes).unwrap_or(0)];
        }
        let item = parse_item(bytes, start..start + bytes.len() as u64, true, &mut self.builder, self.reading);
        self.document.lost |= item.is_none();
        self.document.items.get_or_insert_default().extend(if cut { item.and_then(Item::cut) } else { item });
        self.document.in_items = true;
        self.window.advance(length);
        self.document.end = self.window.offset();
    }

    /// A line that is no YAML ends it, unless the list goes on below: then the line broke one item.
    fn stray_line(&mut self) -> bool {
        let start = self.window.offset();
        let Some(length) = self.chunk(0, false).filter(|_| self.document.in_items) else { return false };
        let (stray, after) = self.window.fill(length + 6).split_at(length);
        if !is_item(after) && !after.starts_with(b"kind: ") {
            return false;
        }
        if stray.trim_ascii_end().contains(&b'\n') {
            let items = self.document.items.get_or_insert_default();
            let broken = items.pop_if(|item| item.range.end == start);
            let from = broken.as_ref().map_or(start, |item| item.range.start);
            items.extend(broken.and_then(Item::cut));
            self.reading.damage(Some(start), "This line is not YAML. The rest of the object around it was left out.");
            self.reading.file.sensitive.push(from..start + length as u64);
            self.document.lost = true;
        } else {
            self.reading.unread(start..start + length as u64);
        }
        self.window.advance(length);
        true
    }

    fn finish(&mut self) {
        let cut = self.awaits_trailer();
        let Document { start, end, head, items, lost, keys, .. } = std::mem::take(&mut self.document);
        let Some(items) = items else {
            let item =
                (!head.is_empty()).then(|| parse_item(&head, start..end, false, &mut self.builder, self.reading));
            return item.flatten().into_iter().for_each(|item| self.reading.document(item));
        };
        let parsed = parse(&String::from_utf8_lossy(&head), false, false, &mut self.builder).ok();
        let head = parsed.map(|(tree, _)| tree).filter(|tree| tree.root().tag() == Tag::Map).unwrap_or_default();
        let trailer_cut = !keys.is_empty()
            && !head.root().text_at("kind").ends_with("List")
            && !head.root().at("metadata.name").exists();
        if cut || trailer_cut {
            self.reading.damage(Some(end), causes::CUT_LIST);
        }
        self.reading.list(head.root(), items, start..end, !lost && !cut && !keys.is_empty());
    }
}

fn is_root_prompt(text: &[u8]) -> bool {
    text.starts_with(b"# kubectl ") || text.starts_with(b"# oc ")
}

/// A comment belongs to the item around it, but a root prompt does not.
fn is_comment(line: &[u8]) -> bool {
    let text = &line[scan::spaces(line)..];
    text.starts_with(b"#") && !is_root_prompt(text)
}

fn parse_item(
    bytes: &[u8],
    range: Range<u64>,
    item: bool,
    builder: &mut Builder,
    reading: &mut Reading,
) -> Option<Item> {
    let text = std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    match parse(&text, item, !reading.keep_managed_fields, builder) {
        Ok((tree, trimmed)) => Some(Item { tree, range, form: Form::Whole, trimmed }),
        Err(fault) => {
            let at = (range.start + fault.at as u64).min(range.end);
            let hint =
                if fault.at + 200 >= text.len() && !text.ends_with('\n') { " The file looks cut short." } else { "" };
            reading.damage(Some(at), format!("An object was left out: {}.{hint}", fault.cause));
            reading.guard(range, bytes);
            None
        }
    }
}
