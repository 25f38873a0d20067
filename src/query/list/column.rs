//! A column of a list, and the values in it.

use std::borrow::Cow;

use regex::bytes::Regex;

use crate::api::view::{self, Cell, Figure, Need, Style};
use crate::model::health::Health;
use crate::model::time::Moment;
use crate::model::words;
use crate::query::{Analysis, Item, search};

/// A value that can be both shown and sorted by.
pub enum Datum<'a> {
    Unknown,
    Text(Cow<'a, str>),
    Object {
        kind: &'a str,
        name: &'a str,
    },
    Status(Cow<'a, str>, Health),
    Number {
        value: i64,
        print: fn(i64) -> String,
    },
    /// A number or a quantity, as it was written.
    Amount {
        amount: f64,
        text: Cow<'a, str>,
    },
    Share {
        share: f64,
        text: String,
    },
    When {
        moment: Moment,
        file: usize,
    },
    /// The field of an item in which the filter's text stands.
    Match(Item),
}

/// What a value is sorted by.
pub(super) enum SortKey<'a> {
    Blank,
    Number(i64),
    /// By the first text, and then by the second.
    Texts(Cow<'a, str>, &'a str),
}

/// Shares are sorted as whole numbers of these parts.
const SHARE_PARTS: f64 = 1e6;

impl<'a> Datum<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn count(number: Option<i64>) -> Self {
        Self::number(number, |number| number.to_string())
    }

    pub fn number(number: Option<i64>, print: fn(i64) -> String) -> Self {
        number.map_or(Self::Unknown, |value| Self::Number { value, print })
    }

    /// `2/3`.
    pub fn ratio(part: i64, whole: i64) -> Self {
        Self::Share { share: part as f64 / whole.max(1) as f64, text: format!("{part}/{whole}") }
    }

    /// Text is put on one line, of at most `length` characters.
    pub(super) fn cell(self, analysis: &Analysis, sought: Option<&Regex>, length: usize) -> Cell {
        match self {
            Self::Unknown => Cell::default(),
            Self::Text(text) => Cell::of(words::shorten(&text, length)),
            Self::Object { kind, name } => Cell::of(format!("{kind}/{name}")),
            Self::Status(text, health) => Cell::of(text).with(health),
            Self::Number { value, print } => Cell::of(print(value)),
            Self::Amount { text, .. } => Cell::of(words::shorten(&text, length)),
            Self::Share { text, .. } => Cell::of(text),
            Self::When { moment, file } => analysis.when_cell(Some(moment), file),
            Self::Match(item) => {
                let context = |pattern| {
                    Some(search::context(analysis.fields(item), search::field_with(analysis, item, pattern)?, pattern))
                };
                Cell::of(sought.and_then(context).unwrap_or_default())
            }
        }
    }

    pub(super) fn sort_key(self) -> SortKey<'a> {
        match self {
            Self::Unknown | Self::Match(_) => SortKey::Blank,
            Self::Text(text) | Self::Status(text, _) if text.is_empty() => SortKey::Blank,
            Self::Text(text) | Self::Status(text, _) => SortKey::Texts(text, ""),
            Self::Object { kind, name } => SortKey::Texts(kind.into(), name),
            Self::Number { value, .. } => SortKey::Number(value),
            // The bits of numbers of one sign rise with their size.
            Self::Amount { amount, .. } => SortKey::Number(amount.abs().to_bits() as i64 * amount.signum() as i64),
            Self::Share { share, .. } => SortKey::Number((share * SHARE_PARTS) as i64),
            Self::When { moment, .. } => SortKey::Number(moment.at),
        }
    }
}

/// Where a column stands in a CSV file. People read those by position, so a new column never moves an older one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CsvPlace {
    AsShown,
    Appended,
}

/// How a filter's words find a column's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    InCells,
    /// The filter knows the text by itself, or it is a figure that nobody seeks as a word.
    Skipped,
}

/// What one cell takes to work out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Slight,
    /// A sum over many objects.
    Heavy,
}

pub type Draw = fn(&Analysis, Item) -> Option<Figure>;

#[derive(Clone, Copy)]
pub struct Column {
    pub title: &'static str,
    pub style: Style,
    /// What is sorted, filtered and saved.
    pub value: for<'a> fn(&'a Analysis, Item) -> Datum<'a>,
    /// What is shown in its place.
    pub figure: Option<Draw>,
    pub need: Need,
    /// In pixels: it is left out before it is made narrower than this, unless its content is.
    pub least: u16,
    pub help: &'static str,
    pub csv_place: CsvPlace,
    pub lookup: Lookup,
    pub cost: Cost,
}

/// A dozen letters or so.
pub const USUAL_LEAST: u16 = 110;

impl Column {
    pub const fn new(title: &'static str, style: Style, value: for<'a> fn(&'a Analysis, Item) -> Datum<'a>) -> Self {
        Self {
            title,
            style,
            value,
            figure: None,
            need: Need::Middle,
            least: USUAL_LEAST,
            help: "",
            csv_place: CsvPlace::AsShown,
            lookup: if matches!(style, Style::Number | Style::Time) { Lookup::Skipped } else { Lookup::InCells },
            cost: Cost::Slight,
        }
    }

    pub const fn need(self, need: Need) -> Self {
        Self { need, ..self }
    }

    pub const fn least(self, least: u16) -> Self {
        Self { least, ..self }
    }

    pub const fn drawn(self, figure: Draw) -> Self {
        Self { figure: Some(figure), ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn appended(self) -> Self {
        Self { csv_place: CsvPlace::Appended, ..self }
    }

    pub const fn unsought(self) -> Self {
        Self { lookup: Lookup::Skipped, ..self }
    }

    pub const fn heavy(self) -> Self {
        Self { cost: Cost::Heavy, ..self.unsought() }
    }
}

/// A column before it has been fitted to its content.
pub fn heading(title: &str, style: Style, need: Need, least: u16) -> view::Column {
    view::Column { title: title.into(), style, need, least, ..view::Column::default() }
}
