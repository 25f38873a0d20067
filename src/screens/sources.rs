//! The Sources screen: the dump's files as a tree. A filter flattens it, and so does saving it.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::bytes::Regex;

use crate::api::view::{Cell, Column, ListQuery, Need, Row, RowPlace, Style, Table};
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::query::filter::{after_sign, terms, text_pattern};
use crate::query::list::{Coverage, Extent, Ruler, heading};
use crate::read::file::{File, Status};

/// Up to this many files, every folder starts open. With more, only those of the first levels do.
const FEW_FILES: usize = 60;
const OPEN_LEVELS: usize = 2;

/// The rest of a deeper path is shown as the file's name.
const MOST_LEVELS: usize = 32;

/// Of a longer tree, so many lines from all over it are measured.
const MEASURED_LINES: usize = 400;
/// In pixels: the indent of a level, and the arrow of a folder.
const INDENT: u16 = 16;

/// Each with the least width at which it is of use.
const COLUMNS: [(&str, Style, Need, u16); 6] = [
    ("File", Style::Name, Need::Essential, 280),
    ("Status", Style::Text, Need::High, 120),
    ("Format", Style::Text, Need::Middle, 130),
    ("Objects", Style::Number, Need::Middle, 0),
    ("Size", Style::Number, Need::Middle, 0),
    ("Notes", Style::Text, Need::High, 180),
];

/// The one format whose reader notes nothing of its own where all went well.
const COLLAPSED_YAML: &str = "collapsed yaml";
const WHY_YAML_IS_REBUILT: &str =
    "The YAML had lost its line breaks. Its nesting was worked out from the API's schema.";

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

/// All that is to be said of a file, beginning with why it is `rebuilt`.
pub fn notes(file: &File) -> impl Iterator<Item = &str> {
    let why_rebuilt = file.formats.contains(&COLLAPSED_YAML).then_some(WHY_YAML_IS_REBUILT);
    let own = file.notes.iter().map(|note| note.text.as_str());
    // Of a damaged file, the damage comes first.
    let (first, last) = if file.status == Status::Rebuilt { (why_rebuilt, None) } else { (None, why_rebuilt) };
    first.into_iter().chain(own).chain(last)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    Tree,
    Flat,
}

/// The files that a query lets through.
struct Chosen<'a> {
    root: Folder<'a>,
    arrangement: Arrangement,
    matching: usize,
    open_levels: usize,
    hint: String,
}

impl<'a> Chosen<'a> {
    fn new(files: &'a [File], query: &ListQuery, unfiltered: Arrangement) -> Self {
        let (tests, hint) = tests(&query.scope.filter);
        let arrangement = if tests.is_empty() { unfiltered } else { Arrangement::Flat };
        let open_levels = if files.len() <= FEW_FILES { MOST_LEVELS } else { OPEN_LEVELS };
        let mut chosen = Self { root: Folder::default(), arrangement, matching: 0, open_levels, hint };
        for (position, file) in files.iter().enumerate() {
            if !tests.iter().all(|test| test.holds(file)) {
                continue;
            }
            chosen.matching += 1;
            match arrangement {
                Arrangement::Flat => chosen.root.files.push(Leaf { name: &file.path, position }),
                Arrangement::Tree => chosen.root.insert(position, file),
            }
        }
        chosen
    }

    fn lines<'b>(&'b self, toggled: &'b [String]) -> Vec<Line<'b>> {
        let mut outline = Outline { toggled, open_levels: self.open_levels, lines: Vec::new() };
        outline.add_content(&self.root, "", 0);
        outline.lines
    }
}

pub fn table(analysis: &Analysis, query: &ListQuery, extent: Extent) -> Table {
    let unfiltered = if matches!(extent, Extent::Whole) { Arrangement::Flat } else { Arrangement::Tree };
    let chosen = Chosen::new(&analysis.dump.files, query, unfiltered);
    let all_lines = chosen.lines(&query.toggled);
    let (offset, lines) = extent.of(&all_lines);
    Table {
        columns: columns(analysis, &all_lines, chosen.arrangement),
        rows: lines.iter().map(|line| row(analysis, line, extent)).collect(),
        offset,
        length: all_lines.len(),
        matching: chosen.matching,
        total: analysis.dump.files.len(),
        hint: chosen.hint.clone(),
        ..Table::default()
    }
}

/// Where the file at this position of the dump stands, once the folders around it are open.
pub fn place(analysis: &Analysis, query: &ListQuery, file: usize) -> Option<RowPlace> {
    let chosen = Chosen::new(&analysis.dump.files, query, Arrangement::Tree);
    let file_path = &analysis.dump.files.get(file)?.path;
    let mut toggled = query.toggled.clone();
    let mut toggle = Vec::new();
    loop {
        let lines = chosen.lines(&toggled);
        let is_the_file = |line: &Line| matches!(line, Line::File { leaf, .. } if leaf.position == file);
        if let Some(position) = lines.iter().position(is_the_file) {
            return Some(RowPlace { position, toggle });
        }
        let closed = lines.into_iter().find_map(|line| match line {
            Line::Folder { path, open: false, .. } if file_path.starts_with(&path) => Some(path),
            _ => None,
        })?;
        if toggled.contains(&closed) {
            toggled.retain(|other| *other != closed);
        } else {
            toggled.push(closed.clone());
        }
        toggle.push(closed);
    }
}

fn columns(analysis: &Analysis, lines: &[Line], arrangement: Arrangement) -> Vec<Column> {
    let mut rulers = COLUMNS.map(|(_, style, ..)| Ruler::new(style));
    for line in lines.iter().step_by(lines.len().div_ceil(MEASURED_LINES).max(1)) {
        let row = row(analysis, line, Extent::Page { offset: 0, limit: 0 });
        for (ruler, cell) in rulers.iter_mut().zip(row.cells) {
            ruler.add(cell, INDENT * (row.depth as u16 + 1));
        }
    }
    let mut columns = Vec::new();
    for ((title, style, need, least), ruler) in COLUMNS.into_iter().zip(rulers) {
        let mut column = heading(title, style, need, least);
        // A closed folder hides what its files would put into a column.
        ruler.apply(&mut column, Coverage::Sample);
        if arrangement == Arrangement::Tree {
            column.shared_start.clear();
        }
        columns.push(column);
    }
    columns
}

/// One term of the filter.
struct Test {
    pattern: Regex,
    is_of_status: bool,
    is_negated: bool,
}

impl Test {
    /// A folder counts its `damaged` files, so that word finds them too.
    fn holds(&self, file: &File) -> bool {
        let fits = |text: &str| self.pattern.is_match(text.as_bytes());
        let has_status = fits(file.status.name()) || (health(file.status).is_bad() && fits("damaged"));
        let is_shown = || fits(&file.path) || fits(&file.format()) || notes(file).any(fits);
        (has_status || (!self.is_of_status && is_shown())) != self.is_negated
    }
}

/// The terms that are right, and what is wrong with another.
fn tests(filter: &str) -> (Vec<Test>, String) {
    let (written, mut hint) = terms(filter);
    let mut tests = Vec::new();
    for written in written {
        let term = after_sign(written).unwrap_or(written);
        let status = term.strip_prefix("status:");
        match text_pattern(status.unwrap_or(term).trim_matches('"')) {
            Ok(pattern) => tests.push(Test { pattern, is_of_status: status.is_some(), is_negated: term != written }),
            Err(fault) => hint = fault,
        }
    }
    (tests, hint)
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
    let notes = match (&notes(file).collect_vec()[..], extent) {
        ([first, more @ ..], Extent::Page { .. }) if !more.is_empty() => {
            format!("{first} (and {})", words::count(more.len(), "more note"))
        }
        (notes, _) => notes.join(" "),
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
