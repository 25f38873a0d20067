//! A column of a list, and the values in it.

use std::borrow::Cow;

use crate::api::view::{self, Cell, Style};
use crate::model::health::Health;
use crate::model::time::Moment;
use crate::model::words;
use crate::query::{Analysis, Item};

pub enum Datum<'a> {
    Unknown,
    Text(Cow<'a, str>),
    /// A kind and a name.
    Object(&'a str, &'a str),
    Status(Cow<'a, str>, Health),
    /// What to sort by, and how to print it.
    Number(i64, fn(i64) -> String),
    Share(f64, String),
    When(Moment, usize),
}

impl<'a> Datum<'a> {
    pub fn cell(self, analysis: &Analysis) -> Cell {
        match self {
            Self::Unknown => Cell::default(),
            Self::Text(text) => Cell::of(words::shorten(&text, 2000)),
            Self::Object(kind, name) => Cell::of([kind, "/", name].concat()),
            Self::Status(text, health) => Cell::of(text).with(health),
            Self::Number(number, print) => Cell::of(print(number)),
            Self::Share(_, text) => Cell::of(text),
            Self::When(moment, file) => analysis.when_cell(Some(moment), file),
        }
    }

    pub fn key(self) -> Key<'a> {
        match self {
            Self::Unknown => Key::Number(i64::MIN),
            Self::Text(text) | Self::Status(text, _) => Key::Text((text, "")),
            Self::Object(kind, name) => Key::Text((kind.into(), name)),
            Self::Number(number, _) => Key::Number(number),
            Self::Share(share, _) => Key::Number((share * 1e6) as i64),
            Self::When(moment, _) => Key::Number(moment.at),
        }
    }
}

/// What a value is sorted by.
pub enum Key<'a> {
    Number(i64),
    Text((Cow<'a, str>, &'a str)),
}

type Getter = for<'a> fn(&'a Analysis, Item) -> Datum<'a>;

pub struct Column {
    pub title: &'static str,
    pub style: Style,
    /// In pixels; negative where it is the least width of a column that grows.
    pub width: i16,
    pub value: Getter,
}

impl Column {
    pub fn heading(&self) -> view::Column {
        view::Column {
            title: self.title.into(),
            style: self.style,
            width: self.width.unsigned_abs(),
            grows: self.width < 0,
        }
    }
}

pub const fn column(title: &'static str, style: Style, width: i16, value: Getter) -> Column {
    Column { title, style, width, value }
}
