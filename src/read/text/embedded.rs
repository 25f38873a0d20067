//! YAML, JSON and log sections inside other text. Their own readers get the tidied lines, and the places that they
//! report are moved back to the file's.

use super::line::{self, Line};
use super::{is_elision, is_prompt};
use crate::model::form::Form;
use crate::read::file::File;
use crate::read::{Reading, collapsed, json, log_section, sensitive, yaml};
use crate::source::window::Window;

/// Mail and chat wrap a long line again, at spaces. A line longer than this has escaped that.
const WRAPPED_LINE_BYTES: usize = 1000;
/// How many lines of JSON are looked at to tell whether it holds objects.
const JSON_HEAD_LINES: usize = 40;
/// No object fits into so few lines unless some of them are indented.
const FLAT_YAML_LINES: usize = 3;

#[derive(Clone, Copy)]
enum Syntax {
    LogSection,
    /// YAML without its line breaks, or without its indentation.
    Collapsed,
    Json,
    Yaml,
}

/// Some lines that are all in one syntax.
struct Excerpt<'a> {
    lines: &'a [Line<'a>],
    syntax: Syntax,
    /// The indentation of the whole, which its reader does not get.
    indent: usize,
}

/// Reads the excerpt that starts on the first line, and gives its length in lines.
pub fn read(lines: &[Line], reading: &mut Reading) -> Option<usize> {
    let excerpt = Excerpt::find(lines, reading)?;
    excerpt.read(reading);
    Some(excerpt.lines.len())
}

impl<'a> Excerpt<'a> {
    fn find(lines: &'a [Line<'a>], reading: &Reading) -> Option<Self> {
        let (first, below) = lines.split_first()?;
        let content = first.content();
        let indent = first.indent();
        let with_lines_below = |count: usize, syntax: Syntax| Self { lines: &lines[..=count], syntax, indent };
        if content.starts_with(log_section::START) {
            return Some(with_lines_below(log_section_lines(below), Syntax::LogSection));
        }
        if collapsed::is_collapsed(content) {
            let may_be_wrapped = first.text.len() <= WRAPPED_LINE_BYTES;
            let rest = line::until(below, |line| !may_be_wrapped || line.is_blank() || is_prompt(line.content()));
            return Some(Self { indent: 0, ..with_lines_below(rest.len(), Syntax::Collapsed) });
        }
        if content.starts_with(['{', '[']) {
            let json = with_lines_below(json_lines(first, below), Syntax::Json);
            return holds_json_objects(json.lines).then_some(json);
        }
        if !yaml::may_start(content) {
            return None;
        }
        let is_gap = |line: &Line| reading.is_paste && is_elision(line.content());
        let rest = line::until(below, |line| !continues_yaml(line, indent) && !is_gap(line));
        let is_flat =
            rest.len() >= FLAT_YAML_LINES && rest.iter().all(|line| line.is_blank() || line.indent() == indent);
        Some(with_lines_below(rest.len(), if is_flat { Syntax::Collapsed } else { Syntax::Yaml }))
    }

    fn read(&self, reading: &mut Reading) {
        let mut text = String::new();
        let mut line_starts = Vec::with_capacity(self.lines.len());
        let mut gaps = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            line_starts.push(text.len() as u64);
            if reading.is_paste && self.is_gap(index) {
                gaps.push(text.len() as u64);
            } else if !line.is_blank() {
                text.push_str(&line.text[self.indent.min(line.indent())..]);
            }
            if !line.unfinished {
                text.push('\n');
            }
        }
        let earlier = Counts::of(&reading.file);
        let earlier_foreign = reading.foreign;
        reading.is_tidied = true;
        match self.syntax {
            Syntax::LogSection => stream(log_section::read, &text, reading),
            Syntax::Collapsed => collapsed::read(&text, reading),
            Syntax::Json => stream(json::read, &text, reading),
            Syntax::Yaml => stream(yaml::read, &text, reading),
        }
        if reading.foreign > earlier_foreign && reading.file.records.len() == earlier.records {
            // Among other text, a document that holds no object is one more passage that was not understood.
            reading.foreign = earlier_foreign;
            reading.unread(0..text.len() as u64);
            reading.guard(0..text.len() as u64, text.as_bytes());
        }
        for record in &mut reading.file.records[earlier.records..] {
            let next_gap = gaps.get(gaps.partition_point(|gap| *gap < record.origin.start));
            if next_gap.is_some_and(|gap| *gap <= record.origin.end + 1) {
                record.form = record.form.min(Form::Cut);
            }
        }
        for offset in offsets_since(&earlier, &mut reading.file) {
            *offset = self.offset_in_file((*offset).min(text.len() as u64), &line_starts);
        }
    }

    /// Whether a line stands for others that were left out. YAML may also end a document with three dots.
    fn is_gap(&self, index: usize) -> bool {
        let Some([line, below @ ..]) = self.lines.get(index..) else { return false };
        let starts_document = |next: &Line| next.content() == "---" || next.content().starts_with("apiVersion:");
        is_elision(line.content()) && !(line.content() == "..." && below.first().is_some_and(starts_document))
    }

    fn offset_in_file(&self, offset: u64, line_starts: &[u64]) -> u64 {
        let index = line_starts.partition_point(|start| *start <= offset).saturating_sub(1);
        match (offset - line_starts[index]) as usize {
            0 => self.lines[index].offset_of(0),
            column => self.lines[index].offset_of(self.indent + column),
        }
    }
}

/// How many lines below its START marker belong to a log section, its END marker included.
fn log_section_lines(below: &[Line]) -> usize {
    let starts_next = |line: &Line| line.text.starts_with(log_section::START);
    let log = line::until(below, |line| starts_next(line) || line.text.contains(log_section::END));
    let has_end_marker = below.get(log.len()).is_some_and(|line| !starts_next(line));
    log.len() + usize::from(has_end_marker)
}

/// How many lines below the first belong to a JSON value, its closing bracket included.
fn json_lines(first: &Line, below: &[Line]) -> usize {
    if !first.content().ends_with(['{', '[']) {
        return 0;
    }
    let inside = line::until(below, |line| !line.is_under(first.indent())).len();
    let is_closed = inside > 0 && below.get(inside).is_some_and(|line| line.content().starts_with(['}', ']']));
    inside + usize::from(is_closed)
}

fn holds_json_objects(lines: &[Line]) -> bool {
    let mut head = String::new();
    for line in lines.iter().take(JSON_HEAD_LINES) {
        head.push_str(&line.text[..line.text.floor_char_boundary(json::FIRST_KEYS_BYTES)]);
        head.push('\n');
    }
    json::starts(head.as_bytes()) && (head.contains("metadata") || head.contains("apiVersion"))
}

fn continues_yaml(line: &Line, indent: usize) -> bool {
    let content = line.content();
    if line.is_under(indent) || (sensitive::is_commented_entry(content) && !is_prompt(content)) {
        return true;
    }
    let is_yaml =
        yaml::top_key(content.as_bytes()).is_some() || content.starts_with("- ") || matches!(content, "---" | "...");
    line.indent() == indent && is_yaml
}

fn stream(read: fn(&mut Window, &mut Reading), text: &str, reading: &mut Reading) {
    let mut bytes = text.as_bytes();
    let mut window = Window::new(&mut bytes, 0);
    read(&mut window, reading);
    let left_over = window.offset()..text.len() as u64;
    let rest = window.fill(usize::MAX);
    if !rest.trim_ascii().is_empty() {
        reading.unread(left_over.clone());
        reading.guard(left_over, rest);
    }
}

/// How many a file has of each thing that points into its text.
struct Counts {
    records: usize,
    logs: usize,
    notes: usize,
    unread: usize,
    sensitive: usize,
}

impl Counts {
    fn of(file: &File) -> Self {
        Self {
            records: file.records.len(),
            logs: file.logs.len(),
            notes: file.notes.len(),
            unread: file.unread.len(),
            sensitive: file.sensitive.len(),
        }
    }
}

/// Every offset that has been added to a file since it was counted.
fn offsets_since<'a>(earlier: &Counts, file: &'a mut File) -> Vec<&'a mut u64> {
    let mut offsets = Vec::new();
    for record in &mut file.records[earlier.records..] {
        offsets.extend([&mut record.origin.start, &mut record.origin.end]);
    }
    for log in &mut file.logs[earlier.logs..] {
        offsets.extend([&mut log.origin.start, &mut log.origin.end]);
    }
    for range in file.unread[earlier.unread..].iter_mut().chain(&mut file.sensitive[earlier.sensitive..]) {
        offsets.extend([&mut range.start, &mut range.end]);
    }
    for note in file.notes.iter_mut().skip(earlier.notes) {
        offsets.extend(note.at.as_mut());
    }
    offsets
}
