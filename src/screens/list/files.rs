//! The dump's files as a tree. A filter flattens it.

use std::collections::BTreeMap;

use crate::api::view::{Cell, Column, ListQuery, Row, Style, Table};
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::query::filter::text_pattern;
use crate::read::file::{File, Status};

/// Up to this many files, every folder starts open.
const FEW_FILES: usize = 60;

#[derive(Default)]
struct Folder<'a> {
    folders: BTreeMap<&'a str, Folder<'a>>,
    files: Vec<(&'a str, usize)>,
    count: usize,
    troubled: usize,
}

enum Line<'a> {
    Folder { path: String, name: String, open: bool, folder: &'a Folder<'a> },
    File(&'a str, usize),
}

impl<'a> Folder<'a> {
    fn flatten(
        &'a self,
        path: &str,
        depth: usize,
        is_open: &dyn Fn(&str, usize) -> bool,
        lines: &mut Vec<(usize, Line<'a>)>,
    ) {
        for (name, mut folder) in &self.folders {
            let mut name = format!("{name}/");
            while let ([], 1, Some((inner, only))) =
                (&folder.files[..], folder.folders.len(), folder.folders.first_key_value())
            {
                (name, folder) = (format!("{name}{inner}/"), only);
            }
            let path = format!("{path}{name}");
            let open = is_open(&path, depth);
            lines.push((depth, Line::Folder { path: path.clone(), name, open, folder }));
            if open {
                folder.flatten(&path, depth + 1, is_open, lines);
            }
        }
        lines.extend(self.files.iter().map(|(name, index)| (depth, Line::File(name, *index))));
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

fn file_cells(name: &str, file: &File) -> Vec<Cell> {
    let number = |count: usize| Cell::of(if count == 0 { String::new() } else { words::grouped(count as u64) });
    let more = Some(file.notes.len().saturating_sub(1))
        .filter(|more| *more > 0)
        .map_or(String::new(), |more| format!(" (and {})", words::count(more, "more note")));
    let note = file.notes.first().map_or(String::new(), |note| format!("{}{more}", note.text));
    let size = Cell::of(file.length.map(words::bytes).unwrap_or_default());
    vec![
        Cell::of(name),
        Cell::of(file.status.name()).with(health(file.status)),
        Cell::of(file.format()),
        number(file.records.len()),
        size,
        Cell::of(note),
    ]
}

pub fn table(analysis: &Analysis, query: &ListQuery, offset: usize, limit: usize) -> Table {
    let files = &analysis.dump.files;
    let patterns: Result<Vec<_>, _> =
        query.scope.filter.split_whitespace().map(|word| text_pattern(word.trim_start_matches("status:"))).collect();
    let (patterns, hint) = patterns.map_or_else(|hint| (Vec::new(), hint), |patterns| (patterns, String::new()));
    let fits = |file: &File| {
        patterns.iter().all(|pattern| {
            [&file.path, file.status.name(), &file.format()].iter().any(|text| pattern.is_match(text.as_bytes()))
        })
    };
    let (mut root, mut matching) = (Folder::default(), 0);
    for (index, file) in files.iter().enumerate().filter(|(_, file)| fits(file)) {
        let mut parts: Vec<&str> = file.path.splitn(if patterns.is_empty() { 32 } else { 1 }, '/').collect();
        let name = parts.pop().unwrap_or("");
        let folder = parts.into_iter().fold(&mut root, |parent, part| {
            let folder = parent.folders.entry(part).or_default();
            folder.count += 1;
            folder.troubled += usize::from(health(file.status).is_bad());
            folder
        });
        folder.files.push((name, index));
        matching += 1;
    }
    let mut lines = Vec::new();
    root.flatten(
        "",
        0,
        &|path, depth| (files.len() <= FEW_FILES || depth < 2) != query.toggled.iter().any(|toggled| toggled == path),
        &mut lines,
    );
    let offset = offset.min(lines.len().saturating_sub(1));
    let row = |(depth, line): &(usize, Line)| match line {
        Line::File(name, index) => Row {
            key: analysis.file_key(*index),
            cells: file_cells(name, &files[*index]),
            depth: *depth,
            ..Row::default()
        },
        Line::Folder { path, name, open, folder } => {
            let trouble = if folder.troubled > 0 {
                Cell::of(format!("{} damaged", folder.troubled)).with(Health::Degraded)
            } else {
                Cell::default()
            };
            let mut cells = vec![Cell::of(name), trouble, Cell::of(words::count(folder.count, "file"))];
            cells.resize(6, Cell::default());
            Row { key: path.clone(), cells, depth: *depth, open: Some(*open), ..Row::default() }
        }
    };
    let columns = [
        ("File", Style::Name, 300, true),
        ("Status", Style::Status, 110, false),
        ("Format", Style::Text, 160, false),
        ("Objects", Style::Number, 70, false),
        ("Size", Style::Number, 84, false),
        ("Notes", Style::Text, 240, true),
    ];
    Table {
        columns: columns
            .into_iter()
            .map(|(title, style, width, grows)| Column { title: title.into(), style, width, grows })
            .collect(),
        groups: Vec::new(),
        rows: lines.iter().skip(offset).take(limit).map(row).collect(),
        offset,
        length: lines.len(),
        matching,
        total: files.len(),
        hint,
    }
}
