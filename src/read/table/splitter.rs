//! Splits a row into cells: by the header's positions where they hold, else by what each column can contain.

use super::header::{Header, Heading};
use super::words::{Word, possible_widths, words};
use crate::kinds::printed::table::{Cell, Cells, Content};
use crate::kinds::printed::verdict;
use crate::kinds::{self, Kind};

/// The most widths that are tried for one row, which keeps the time linear. A row that needs more does not fit.
const TRIES: u32 = 2_000;
/// A longer line is no row of an aligned table.
pub const ROW_BYTES: usize = 64 * 1024;

#[derive(Clone)]
struct Column {
    heading: Heading,
    content: Content,
}

#[derive(Clone)]
pub struct Splitter {
    columns: Vec<Column>,
    /// Whether the starts of the headings can be trusted.
    is_aligned: bool,
    scrutiny: Scrutiny,
}

/// How closely the cells of an aligned row are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scrutiny {
    /// Each must hold what its column is known to.
    Full,
    /// Events come from any program, which may leave any cell empty or fill it with words of its own.
    Events,
    /// A column may hold a value that is new to us. Only names and ages are checked, and that nothing is missing.
    NewValues,
    /// We know nothing of the kind, so only names and ages are checked.
    Anchors,
}

/// How many of the words given a row must use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    All,
    /// Other rows may follow.
    Start,
}

pub struct Match<'a> {
    pub cells: Cells<'a>,
    /// In words.
    pub length: usize,
}

impl Splitter {
    pub fn new(header: &Header, kind: &Kind) -> Self {
        let form = kind.table_form();
        let scrutiny = if kind.is(kinds::EVENT) {
            Scrutiny::Events
        } else if form.columns.is_empty() {
            Scrutiny::Anchors
        } else {
            Scrutiny::Full
        };
        // Without known columns around it, a cell of any width would let any sentence pass for a row.
        let mut columns = Vec::new();
        let names: Vec<&str> = header.names().collect();
        for heading in &header.headings {
            let unknown = if scrutiny == Scrutiny::Anchors {
                verdict::likely_content(&heading.name, &names)
            } else {
                Content::Unforeseen
            };
            columns.push(Column { heading: heading.clone(), content: form.content(&heading.name).unwrap_or(unknown) });
        }
        Self { columns, is_aligned: header.is_aligned, scrutiny }
    }

    /// For the columns before this one alone.
    pub fn before(&self, name: &str) -> Self {
        self.first(self.columns.iter().take_while(|column| column.heading.name != name).count())
    }

    /// For the first few columns alone.
    pub fn first(&self, count: usize) -> Self {
        Self { columns: self.columns.iter().take(count).cloned().collect(), is_aligned: false, scrutiny: self.scrutiny }
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// The cells of a line that holds one row, each of which is what its column is known to contain.
    pub fn split<'a>(&'a self, line: &'a str) -> Option<Cells<'a>> {
        if let Some(cells) = self.by_position(line, self.scrutiny) {
            return Some(cells);
        }
        if line.len() >= ROW_BYTES {
            return None;
        }
        Some(self.by_content(line, &words(line), Extent::All)?.cells)
    }

    /// The cells of a row that stands exactly under the header, though it holds values that are new to us.
    pub fn split_with_new_values<'a>(&'a self, line: &'a str) -> Option<Cells<'a>> {
        if self.scrutiny == Scrutiny::Full { self.by_position(line, Scrutiny::NewValues) } else { None }
    }

    fn by_position<'a>(&'a self, line: &'a str, scrutiny: Scrutiny) -> Option<Cells<'a>> {
        if !self.is_aligned {
            return None;
        }
        let mut position = self.columns.first()?.heading.start;
        let (margin, mut rest) = split_at_character(line, position);
        if !margin.trim_ascii().is_empty() {
            return None;
        }
        let mut cells = Vec::with_capacity(self.columns.len());
        for (index, column) in self.columns.iter().enumerate() {
            let end = self.columns.get(index + 1).map_or(usize::MAX, |next| next.heading.start);
            let (padded, after) = split_at_character(rest, end.saturating_sub(position));
            let text = padded.trim_ascii_end();
            let runs_into_next = !after.is_empty() && !padded.ends_with(' ');
            if runs_into_next || text.starts_with(' ') || !can_hold(column.content, text, scrutiny) {
                return None;
            }
            cells.push(Cell { column: &column.heading.name, text });
            position = end;
            rest = after;
        }
        Some(Cells(cells))
    }

    /// Fits `words`, which are words of `text`, to the columns.
    pub fn by_content<'a>(&'a self, text: &'a str, words: &[Word], extent: Extent) -> Option<Match<'a>> {
        let mut search = Search { extent, widths: Vec::new(), tries_left: TRIES };
        if !search.fit(&self.columns, words) {
            return None;
        }
        let mut cells = Vec::with_capacity(self.columns.len());
        let mut length = 0;
        for (column, width) in self.columns.iter().zip(search.widths) {
            let own = words.get(length..length + width)?;
            let span = own.first().zip(own.last()).map_or(0..0, |(first, last)| first.start..last.end);
            cells.push(Cell { column: &column.heading.name, text: text.get(span)? });
            length += width;
        }
        Some(Match { cells: Cells(cells), length })
    }
}

/// A search, with backtracking, for the number of words that each cell takes.
struct Search {
    extent: Extent,
    widths: Vec<usize>,
    tries_left: u32,
}

impl Search {
    fn fit(&mut self, columns: &[Column], words: &[Word]) -> bool {
        let Some((column, later_columns)) = columns.split_first() else {
            return self.extent == Extent::Start || words.is_empty();
        };
        for width in possible_widths(column.content, words) {
            if self.tries_left == 0 {
                return false;
            }
            self.tries_left -= 1;
            self.widths.push(width);
            if self.fit(later_columns, words.get(width..).unwrap_or_default()) {
                return true;
            }
            self.widths.pop();
        }
        false
    }
}

/// kubectl aligns columns by characters, not bytes.
fn split_at_character(text: &str, count: usize) -> (&str, &str) {
    if count >= text.len() {
        return (text, "");
    }
    match text.split_at_checked(count) {
        Some((head, tail)) if head.is_ascii() => (head, tail),
        _ => text.split_at(text.char_indices().nth(count).map_or(text.len(), |(byte, _)| byte)),
    }
}

fn can_hold(content: Content, text: &str, scrutiny: Scrutiny) -> bool {
    let is_excused = match content {
        Content::Name | Content::Namespace | Content::Age => false,
        Content::Message
        | Content::Source
        | Content::FieldPath
        | Content::Amounts(_)
        | Content::Selector
        | Content::Phrase
        | Content::List
        | Content::Unforeseen => true,
        _ => match scrutiny {
            Scrutiny::Full => false,
            Scrutiny::Events => !text.contains("  "),
            Scrutiny::NewValues => !text.is_empty() && !text.contains("  "),
            Scrutiny::Anchors => true,
        },
    };
    if is_excused {
        return true;
    }
    let words = words(text);
    // A column that takes any word says nothing against an empty cell, or one of several words.
    let takes_anything = matches!(content, Content::Word(test) if test(""));
    takes_anything || possible_widths(content, &words).contains(&words.len())
}
