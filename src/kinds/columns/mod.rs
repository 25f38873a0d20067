//! The columns of `kubectl get`, for the served API and for the page's lists: those of the table printers of Kubernetes
//! 1.34, a family a file, or those that a CRD names.

mod autoscaler;
mod cluster;
mod custom;
mod network;
mod platform;
mod pod;
mod policy;
mod printer;
mod storage;
mod workload;

use std::borrow::Cow;

use self::custom::CustomColumn;
pub use self::network::external_addresses;
use self::printer::{AGE, CREATED_AT, NAME, Printer};
use super::pod::PodSummary;
use super::{Kind, KindId};
use crate::model::form::{Form, PRINTED};
use crate::model::time::{self, Time};
use crate::model::tree::Value;

type Family = &'static [(KindId, &'static [Printer])];

const FAMILIES: [Family; 8] = [
    pod::FAMILY,
    workload::FAMILY,
    autoscaler::FAMILY,
    network::FAMILY,
    storage::FAMILY,
    cluster::FAMILY,
    policy::FAMILY,
    platform::FAMILY,
];

/// An object or an event, with what the dump has worked out about it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub root: Value<'a>,
    pub form: Form,
    pub summary: Option<&'a PodSummary>,
    /// At capture. For an event, since it was last seen.
    pub age: Option<Time>,
    /// For an event, since it was first seen.
    pub first_age: Option<Time>,
    /// How many of a workload's pods are ready, where its own form does not say.
    pub ready_pods: Option<i64>,
    /// The capture, where it has a date.
    pub now: Option<Time>,
    /// The 34 of a server's 1.34, where its own words are wanted in place of the newest.
    pub minor_version: Option<u32>,
}

impl<'a> Subject<'a> {
    pub fn bare(root: Value<'a>, form: Form) -> Self {
        Self { root, form, summary: None, age: None, first_age: None, ready_pods: None, now: None, minor_version: None }
    }

    fn at(&self, path: &str) -> Value<'a> {
        self.root.at(path)
    }

    fn printed(&self, key: &str) -> Value<'a> {
        self.root.get(PRINTED).get(key)
    }

    fn since(&self, date: Option<Time>) -> Cell<'a> {
        date.zip(self.now).map_or(Cell::Unknown, |(date, now)| Cell::Age(now - date))
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Cell<'a> {
    /// The form of the dump does not tell it.
    Unknown,
    /// What the server prints for a field that is not set, such as `<none>`.
    Unset(&'static str),
    Text(Cow<'a, str>),
    Number(i64),
    Age(Time),
}

impl Cell<'_> {
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Unknown => "<unknown>".into(),
            Self::Unset(text) => (*text).into(),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Number(number) => number.to_string().into(),
            Self::Age(age) => time::age(*age).into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    Always,
    /// Only with `-o wide`.
    Wide,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Content {
    /// The object's own name.
    Name,
    /// The object's own age.
    Age,
    Number,
    Text,
}

enum Source {
    Printer(&'static Printer),
    Custom(CustomColumn),
    /// Only the cells that a table in the dump printed.
    Table,
}

pub struct Column {
    pub title: String,
    pub visibility: Visibility,
    pub content: Content,
    source: Source,
}

impl Column {
    fn of_printer(printer: &'static Printer) -> Self {
        let Printer { title, visibility, content, .. } = *printer;
        Self { title: title.into(), visibility, content, source: Source::Printer(printer) }
    }

    pub fn cell<'a>(&self, subject: &Subject<'a>) -> Cell<'a> {
        if let Some(printed) = self.as_printed(subject) {
            return printed.parse().map_or(Cell::Text(printed.into()), Cell::Number);
        }
        let (cell, is_described) = match &self.source {
            Source::Printer(printer) => (printer.cell(subject), printer.is_described),
            Source::Custom(custom) => (custom.cell(subject), false),
            Source::Table => return Cell::Unknown,
        };
        let tells_what_is_unset = subject.form.is_complete() || (subject.form == Form::Described && is_described);
        match cell {
            Cell::Unset(_) if !tells_what_is_unset => Cell::Unknown,
            Cell::Unset("0") => Cell::Number(0),
            cell => cell,
        }
    }

    /// The server's own word, where the dump holds a row of the object and nothing whole.
    fn as_printed<'a>(&self, subject: &Subject<'a>) -> Option<&'a str> {
        if subject.form.is_complete() || matches!(self.content, Content::Name | Content::Age) {
            return None;
        }
        subject.printed("columns").children().find(|cell| is_same_title(cell.key(), &self.title)).map(Value::text)
    }
}

fn is_same_title(one: &str, other: &str) -> bool {
    let letters = |title| str::bytes(title).filter(|byte| *byte != b' ').map(|byte| byte.to_ascii_uppercase());
    letters(one).eq(letters(other))
}

/// The columns of a kind, its name among them. `definition` is its CRD and `example` one of its objects; either may be
/// missing.
pub fn of(kind: &Kind, definition: Value, example: Value) -> Vec<Column> {
    let name = Column::of_printer(&NAME);
    let mut own = custom::columns(definition, &kind.api_version);
    if !own.is_empty() {
        own.insert(0, name);
        return own;
    }
    if let Some((_, printers)) = FAMILIES.into_iter().flatten().find(|(id, _)| kind.is(*id)) {
        return printers.iter().map(Column::of_printer).collect();
    }
    if kind.is_built_in() {
        return vec![name, Column::of_printer(&CREATED_AT)];
    }
    let mut columns = vec![name];
    for cell in example.get(PRINTED).get("columns").children() {
        let title = cell.key().into();
        columns.push(Column { title, visibility: Visibility::Always, content: Content::Text, source: Source::Table });
    }
    columns.push(Column::of_printer(&AGE));
    columns
}
