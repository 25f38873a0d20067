//! Sizes a column to its content. The worker has no fonts, so it goes by the widest of the usual system fonts, and by
//! the sizes in `style/components/list.css` and `figure.css`. All lengths are in pixels.

use crate::api::names::common_start;
use crate::api::view::{Cell, Column, Figure, Need, Piece, Shape, Style};
use crate::model::time::{HOUR, Time};
use crate::query::{Analysis, Item};

/// Of a longer list, its first rows are measured, which hold the trouble, and so many from all over it.
const MEASURED_FIRST: usize = 200;
const MEASURED_THROUGHOUT: usize = 600;

const GAP: f32 = 16.0;
const WIDEST: f32 = 1200.0;
const MONOSPACED_LETTER: f32 = 7.25;
/// Titles are bold, and a little smaller.
const TITLE_SCALE: f32 = 1.06;
const REMOVE_BUTTON: f32 = 24.0;
const HEALTH_MARK: f32 = 15.0;
const COUNT: f32 = 26.0;
const TRACK: f32 = 56.0;
const STEP_SCALE: f32 = 12.0 / 13.0;
const STEP_FRAME: f32 = 20.0;
const ARROW: f32 = 8.0;
const DATE_AND_TIME: f32 = 146.0;
/// Enough for a span before capture too. The page leaves the day out of a column this narrow.
const TIME_OF_DAY: f32 = 92.0;
/// Within this span, the time of day alone tells which moment is meant.
const LONGEST_WITHOUT_DAYS: Time = 20 * HOUR;

/// A start tells nothing where all but one in so many names have it.
const NAMES_FOR_AN_ODD_ONE: usize = 5;

/// Which rows were measured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    All,
    Sample,
}

/// The items by which a list is measured. Those with the longest name and namespace are always among them.
pub fn sample(analysis: &Analysis, items: Vec<Item>) -> (Vec<Item>, Coverage) {
    if items.len() <= MEASURED_FIRST + MEASURED_THROUGHOUT {
        return (items, Coverage::All);
    }
    let (first, rest) = items.split_at(MEASURED_FIRST);
    let mut measured = first.to_vec();
    measured.extend(rest.iter().rev().step_by(rest.len().div_ceil(MEASURED_THROUGHOUT)));
    let objects = rest.iter().filter(|item| matches!(item, Item::Object(_)));
    measured.extend(objects.clone().max_by_key(|item| analysis.object(**item).name.len()));
    measured.extend(objects.max_by_key(|item| analysis.object(**item).namespace.len()));
    (measured, Coverage::Sample)
}

/// Gathers the cells of one column.
pub struct Ruler {
    style: Style,
    rows: usize,
    /// Of the cells that are not blank.
    widths: Vec<f32>,
    names: Vec<String>,
    times: Vec<Time>,
}

impl Ruler {
    pub fn new(style: Style) -> Self {
        Self { style, rows: 0, widths: Vec::new(), names: Vec::new(), times: Vec::new() }
    }

    pub fn add(&mut self, cell: Cell, indent: u16) {
        self.rows += 1;
        self.times.extend(cell.when.map(|when| when.at));
        if cell.text.is_empty() {
            return;
        }
        if self.style == Style::Name {
            self.widths.push(f32::from(indent) + cell.text.chars().count() as f32 * MONOSPACED_LETTER);
            self.names.push(cell.text);
        } else {
            self.widths.push(text_width(&cell.text) + if cell.health.is_some() { HEALTH_MARK } else { 0.0 });
        }
    }

    pub fn add_figure(&mut self, figure: &Figure) {
        let has_track = figure.pieces.iter().any(|piece| piece.extent.is_some());
        let track = if has_track { TRACK } else { 0.0 };
        let arrow = if self.style == Style::Stage { ARROW } else { 0.0 };
        self.rows += 1;
        self.widths.push(figure.pieces.iter().map(piece_width).sum::<f32>() + track + arrow);
    }

    /// A cell that can use any room.
    pub fn add_endless(&mut self) {
        self.rows += 1;
        self.widths.push(WIDEST);
    }

    /// `column.least` comes as the most that the least may be.
    pub fn apply(mut self, column: &mut Column, coverage: Coverage) {
        self.widths.extend(time_width(&self.times));
        let widest = self.widths.iter().copied().fold(0.0, f32::max);
        let title = title_width(column);
        let least = match self.style {
            Style::Number | Style::Time => widest + GAP,
            _ => (widest + GAP).min(column.least.into()),
        };
        // A long path gives way to its values, and any other title always shows.
        let least_title = if column.is_added { (title + GAP).min(column.least.into()) } else { title + GAP };
        column.least = least.max(least_title).min(WIDEST).ceil() as u16;
        column.width = (widest.max(title) + GAP).min(WIDEST).ceil() as u16;
        column.shared_start = shared_start(self.names);
        if self.widths.is_empty() && self.rows > 0 && column.need > Need::Asked {
            column.need = if coverage == Coverage::All { Need::Empty } else { Need::Low };
        }
    }
}

fn title_width(column: &Column) -> f32 {
    if column.is_added {
        return column.title.chars().count() as f32 * MONOSPACED_LETTER + REMOVE_BUTTON + ARROW;
    }
    text_width(&column.title) * TITLE_SCALE
}

fn time_width(times: &[Time]) -> Option<f32> {
    let span = times.iter().max()? - times.iter().min()?;
    Some(if span <= LONGEST_WITHOUT_DAYS { TIME_OF_DAY } else { DATE_AND_TIME })
}

fn piece_width(piece: &Piece) -> f32 {
    let text = text_width(&piece.text);
    let mark = if piece.health.is_some() { HEALTH_MARK } else { 0.0 };
    match piece.shape {
        Shape::Words | Shape::Aside | Shape::Extra | Shape::Match => text + mark,
        Shape::Unit => 12.0,
        Shape::InitContainer => 10.0,
        Shape::Divider => 6.0,
        Shape::Count | Shape::Zero => text.max(COUNT) + 6.0,
        Shape::Step => text * STEP_SCALE + STEP_FRAME + mark,
        Shape::Line | Shape::Band | Shape::Tick | Shape::Fill => 0.0,
    }
}

/// In DejaVu Sans at 13 pixels, rounded up.
fn text_width(text: &str) -> f32 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | 'J' | '\'' => 3.9,
        ' ' | '.' | ',' | ':' | ';' | '/' | '|' => 4.4,
        'f' | 't' | 'r' | '-' | '(' | ')' | '[' | ']' => 5.2,
        'c' | 's' | 'z' | '_' | '*' | '"' => 7.0,
        'a'..='l' | 'n'..='v' | 'x' | 'y' | '0'..='9' | 'E' | 'F' | 'L' | 'P' | 'S' | 'T' => 8.3,
        'A'..='K' | 'N'..='V' | 'X'..='Z' => 9.8,
        'w' | 'M' | '=' | '+' | '<' | '>' | '~' | '→' | '≥' => 11.0,
        _ => 13.0,
    };
    text.chars().map(width).sum()
}

/// The longest start, of whole words, that nearly all the distinct names have.
fn shared_start(mut names: Vec<String>) -> String {
    names.sort();
    names.dedup();
    let reach = (names.len() - names.len() / NAMES_FOR_AN_ODD_ONE).saturating_sub(1).max(1);
    // What two sorted names start with, all those between them do too.
    let starts = names.iter().zip(names.iter().skip(reach)).map(|(one, other)| common_start(one, other));
    starts.max_by_key(|start| start.len()).unwrap_or_default().into()
}
