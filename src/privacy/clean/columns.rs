//! Keeps the columns of tables in line, since kubectl's are read by position, by people and by programs.

use std::ops::Range;

use super::mark::Edit;

/// At least this stands between two columns.
const GAP: &str = "  ";

struct Table {
    /// The character at which each column after the first starts.
    starts: Vec<usize>,
    rows: Vec<Row>,
}

/// Those cells of a line that another follows, each with its padding.
type Row = Vec<Range<usize>>;

/// Adds edits that widen each column by as much as its cells have grown.
pub fn keep_in_line(text: &str, edits: &mut Vec<Edit>) {
    let mut paddings = Vec::new();
    let mut table: Option<Table> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n').chain([""]) {
        let own = line.trim_end();
        let fits = table.as_ref().is_some_and(|table| table.cells(own, start).is_some());
        let is_in_capitals = !own.contains(char::is_lowercase);
        let header = if is_in_capitals || !fits { column_starts(own) } else { None };
        let is_rule = own.trim_start().starts_with("--");
        if own.is_empty() || (header.is_some() && !is_rule) {
            let next = header.map(|starts| Table { starts, rows: Vec::new() });
            if let Some(finished) = std::mem::replace(&mut table, next) {
                finished.pad(text, edits, &mut paddings);
            }
        }
        if let Some(table) = &mut table {
            table.rows.extend(table.cells(own, start));
        }
        start += line.len();
    }
    edits.append(&mut paddings);
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
}

/// Those of a line of titles.
fn column_starts(line: &str) -> Option<Vec<usize>> {
    let is_title = |title: &str| title.starts_with(|first: char| first.is_ascii_uppercase()) && !title.ends_with(':');
    if !line.is_ascii()
        || !line.contains(GAP)
        || !line.split(GAP).map(str::trim).all(|cell| cell.is_empty() || is_title(cell))
    {
        return None;
    }
    let first = line.len() - line.trim_start().len();
    let begins_column = |at: &usize| line[..*at].ends_with(GAP) && !line[*at..].starts_with(' ');
    Some((first + 1..line.len()).filter(begins_column).collect::<Vec<_>>()).filter(|starts| !starts.is_empty())
}

impl Table {
    /// `None` for a line that runs across the columns. It starts at `offset` in the text.
    fn cells(&self, line: &str, offset: usize) -> Option<Row> {
        let mut cells = Row::new();
        let mut start = 0;
        let is_ascii = line.is_ascii();
        for column in &self.starts {
            let end = if is_ascii { Some(*column) } else { line.char_indices().nth(*column).map(|(at, _)| at) };
            let Some(end) = end.filter(|end| *end < line.len()) else { break };
            if !line[..end].ends_with(GAP) {
                return None;
            }
            cells.push(offset + start..offset + end);
            start = end;
        }
        Some(cells)
    }

    fn pad(&self, text: &str, edits: &[Edit], paddings: &mut Vec<Edit>) {
        for column in 0..self.starts.len() {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            let grown: Vec<_> = cells.filter_map(|cell| Some((cell.end, growth(text, cell, edits)?))).collect();
            let most = grown.iter().map(|(_, growth)| *growth).max().unwrap_or(0).max(0);
            for (end, growth) in grown.into_iter().filter(|(_, growth)| *growth < most) {
                paddings.push(Edit { range: end..end, text: " ".repeat(most.abs_diff(growth)) });
            }
        }
    }
}

/// In characters. `None` where an edit reaches past the cell's end.
fn growth(text: &str, cell: &Range<usize>, edits: &[Edit]) -> Option<isize> {
    let first = edits.partition_point(|edit| edit.range.end <= cell.start);
    let mut growth = 0;
    for edit in edits[first..].iter().take_while(|edit| edit.range.start < cell.end) {
        if edit.range.end > cell.end {
            return None;
        }
        growth += edit.text.chars().count() as isize - text[edit.range.clone()].chars().count() as isize;
    }
    Some(growth)
}
