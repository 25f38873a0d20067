//! The Sources screen: the dump's files as a tree. A filter flattens it, and so does saving it.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::bytes::Regex;

use crate::api::view::{Cell, ListQuery, Row, Style, Table};
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::query::filter::text_pattern;
use crate::query::list::{Extent, Width, heading};
use crate::read::file::{File, Status};

/// Up to this many files, every folder starts open. With more, only those of the first levels do.
const FEW_FILES: usize = 60;
const OPEN_LEVELS: usize = 2;

/// The rest of a deeper path is shown as the file's name.
const MOST_LEVELS: usize = 32;

const COLUMNS: [(&str, Style, Width); 6] = [
    ("File", Style::Name, Width::AtLeast(300)),
    ("Status", Style::Status, Width::Fixed(110)),
    ("Format", Style::Text, Width::Fixed(160)),
    ("Objects", Style::Number, Width::Fixed(70)),
    ("Size", Style::Number, Width::Fixed(84)),
    ("Notes", Style::Text, Width::AtLeast(240)),
];

#[derive(Clone, Copy)]
struct Leaf<'a> {
    name: &'a str,
    /// The file's position in the dump.
    position: usize,
}

#[derive(Default)]
struct Folder<'a> {
    folders: BTreeMap<&'a str, Folder<'a>>,
    files: Vec<Leaf<'a>>,
    /// Of the files at any depth inside it.
    count: usize,
    damaged: usize,
}

impl<'a> Folder<'a> {
    fn insert(&mut self, position: usize, file: &'a File) {
        let mut parts = file.path.splitn(MOST_LEVELS, '/').peekable();
        let mut folder = self;
        while let Some(name) = parts.next() {
            if parts.peek().is_none() {
                folder.files.push(Leaf { name, position });
                return;
            }
            folder = folder.folders.entry(name).or_default();
            folder.count += 1;
            folder.damaged += usize::from(health(file.status).is_bad());
        }
    }

    /// The folder inside it, where it holds nothing else.
    fn only_folder(&self) -> Option<(&&'a str, &Self)> {
        self.folders.iter().exactly_one().ok().filter(|_| self.files.is_empty())
    }
}

enum Line<'a> {
    Folder { depth: usize, path: String, name: String, open: bool, folder: &'a Folder<'a> },
    File { depth: usize, leaf: Leaf<'a> },
}

/// The lines of the tree that are in an open folder.
struct Outline<'a> {
    toggled: &'a [String],
    open_levels: usize,
    lines: Vec<Line<'a>>,
}

impl<'a> Outline<'a> {
    fn add_content(&mut self, parent: &'a Folder<'a>, parent_path: &str, depth: usize) {
        for (name, mut folder) in &parent.folders {
            let mut name = format!("{name}/");
            while let Some((inner_name, inner)) = folder.only_folder() {
                name = format!("{name}{inner_name}/");
                folder = inner;
            }
            let path = format!("{parent_path}{name}");
            let open = (depth < self.open_levels) != self.toggled.contains(&path);
            self.lines.push(Line::Folder { depth, path: path.clone(), name, open, folder });
            if open {
                self.add_content(folder, &path, depth + 1);
            }
        }
        self.lines.extend(parent.files.iter().map(|leaf| Line::File { depth, leaf: *leaf }));
    }
}

pub fn health(status: Status) -> Health {
    match status {
        Status::Read => Health::Healthy,
        Status::Rebuilt => Health::Done,
        Status::Skipped => Health::Unknown,
        Status::Partial => Health::Degraded,
        Status::Failed => Health::Broken,
    }
}

pub fn table(analysis: &Analysis, query: &ListQuery, extent: Extent) -> Table {
    let files = &analysis.dump.files;
    let (patterns, hint) = match patterns(&query.scope.filter) {
        Ok(patterns) => (patterns, String::new()),
        Err(hint) => (Vec::new(), hint),
    };
    let is_flat = !patterns.is_empty() || matches!(extent, Extent::Whole);
    let mut root = Folder::default();
    let mut matching = 0;
    for (position, file) in files.iter().enumerate() {
        if !patterns.iter().all(|pattern| matches(file, pattern)) {
            continue;
        }
        matching += 1;
        if is_flat {
            root.files.push(Leaf { name: &file.path, position });
        } else {
            root.insert(position, file);
        }
    }

    let open_levels = if files.len() <= FEW_FILES { MOST_LEVELS } else { OPEN_LEVELS };
    let mut outline = Outline { toggled: &query.toggled, open_levels, lines: Vec::new() };
    outline.add_content(&root, "", 0);
    let (offset, lines) = extent.of(&outline.lines);
    Table {
        columns: COLUMNS.into_iter().map(|(title, style, width)| heading(title, style, width)).collect(),
        groups: Vec::new(),
        rows: lines.iter().map(|line| row(analysis, line, extent)).collect(),
        offset,
        length: outline.lines.len(),
        matching,
        total: files.len(),
        hint,
        ..Table::default()
    }
}

fn patterns(filter: &str) -> Result<Vec<Regex>, String> {
    filter.split_whitespace().map(|word| text_pattern(word.trim_start_matches("status:"))).collect()
}

/// A folder counts its `damaged` files, so that word finds them too.
fn matches(file: &File, pattern: &Regex) -> bool {
    let fits = |text: &str| pattern.is_match(text.as_bytes());
    fits(&file.path)
        || fits(file.status.name())
        || fits(&file.format())
        || (health(file.status).is_bad() && fits("damaged"))
}

fn row(analysis: &Analysis, line: &Line, extent: Extent) -> Row {
    match line {
        Line::File { depth, leaf } => Row {
            key: analysis.file_key(leaf.position),
            cells: file_cells(leaf.name, &analysis.dump.files[leaf.position], extent),
            depth: *depth,
            ..Row::default()
        },
        Line::Folder { depth, path, name, open, folder } => Row {
            key: path.clone(),
            cells: folder_cells(name, folder),
            depth: *depth,
            open: Some(*open),
            ..Row::default()
        },
    }
}

fn folder_cells(name: &str, folder: &Folder) -> Vec<Cell> {
    let status = match folder.damaged {
        0 => Cell::default(),
        damaged => Cell::of(format!("{damaged} damaged")).with(Health::Degraded),
    };
    let mut cells = vec![Cell::of(name), status, Cell::of(words::count(folder.count, "file"))];
    cells.resize(COLUMNS.len(), Cell::default());
    cells
}

fn file_cells(name: &str, file: &File, extent: Extent) -> Vec<Cell> {
    let objects = if file.records.is_empty() { String::new() } else { words::grouped(file.records.len() as u64) };
    let notes = match (&file.notes[..], extent) {
        ([first, more @ ..], Extent::Page { .. }) if !more.is_empty() => {
            format!("{} (and {})", first.text, words::count(more.len(), "more note"))
        }
        (notes, _) => notes.iter().map(|note| &note.text).join(" "),
    };
    vec![
        Cell::of(name),
        Cell::of(file.status.name()).with(health(file.status)),
        Cell::of(file.format()),
        Cell::of(objects),
        Cell::of(file.length.map(words::bytes).unwrap_or_default()),
        Cell::of(notes),
    ]
}
