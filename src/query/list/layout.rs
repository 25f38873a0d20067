//! The columns that one query shows: the list's own or those of `kubectl get`, and then those that the user added.

use std::borrow::Cow;
use std::rc::Rc;

use itertools::Itertools;
use regex::bytes::Regex;

use super::column::{Column, Datum, Width, heading};
use crate::api::view::{self, Style};
use crate::kinds::columns::{self, Cell, Content};
use crate::kinds::{Kind, KindId};
use crate::model::json_path::{self, JsonPath};
use crate::model::time;
use crate::model::tree::{Tag, Value};
use crate::query::{Analysis, Item};

/// Each costs a pass over the list at every key press, and a link may name any number.
const MOST_ADDED: usize = 24;
/// How many objects are looked at to choose a column's width.
const SAMPLED: usize = 200;
const LETTER_PIXELS: usize = 8;
/// The gap to the next column and the arrow of the order, and for an added column its button too.
const MARGIN_PIXELS: usize = 24;
const WIDEST_PIXELS: usize = 340;

/// Of a list that holds several kinds, the columns that stay around kubectl's when it is narrowed to one.
pub struct Frame {
    pub name: Column,
    pub namespace: Column,
    /// It gives way to a column of kubectl's with its title.
    pub status: Column,
    pub closing: &'static [Column],
}

enum Source {
    Own(&'static Column),
    Kubectl(KindId, columns::Column),
    /// That of kubectl's which tells how an object is doing.
    KubectlStatus(KindId, columns::Column),
    /// Without a path where that cannot be read.
    Added(Option<JsonPath>),
}

pub struct Shown {
    pub heading: view::Column,
    source: Source,
}

pub struct Layout {
    /// The one kind whose columns it has.
    pub kind: Option<Rc<Kind>>,
    pub columns: Vec<Shown>,
    /// What is wrong with an added column.
    pub hint: String,
}

impl Layout {
    pub fn of_list(columns: &'static [Column]) -> Self {
        Self { kind: None, columns: columns.iter().map(Shown::own).collect(), hint: String::new() }
    }

    pub fn of_kind(analysis: &Analysis, frame: &'static Frame, kind: Rc<Kind>) -> Self {
        let objects = analysis.dump.all(kind.id());
        let sample: Vec<Item> =
            analysis.dump.stated(kind.id()).take(SAMPLED).map(|object| Item::Object(object.id)).collect();
        let mut columns = vec![Shown::own(&frame.name)];
        if objects.clone().any(|object| !object.namespace.is_empty()) {
            columns.push(Shown::own(&frame.namespace));
        }
        let is_framed = |column: &columns::Column| matches!(column.content, Content::Name | Content::Age);
        let printed = analysis.kubectl_columns(&kind);
        let is_status = |title: &str| title.eq_ignore_ascii_case(frame.status.title);
        if !printed.iter().any(|column| is_status(&column.title))
            && objects.clone().any(|object| !analysis.status(object).is_empty())
        {
            columns.push(Shown::own(&frame.status));
        }
        for column in printed.into_iter().filter(|column| !is_framed(column)) {
            let title = column.title.clone();
            let (style, source) = match column.content {
                _ if is_status(&title) => (Style::Status, Source::KubectlStatus(kind.id(), column)),
                Content::Number => (Style::Number, Source::Kubectl(kind.id(), column)),
                _ => (Style::Text, Source::Kubectl(kind.id(), column)),
            };
            columns.push(Shown::fitted(analysis, &title, style, source, &sample));
        }
        columns.extend(frame.closing.iter().map(Shown::own));
        let columns = columns.into_iter().unique_by(|column| column.heading.title.to_lowercase()).collect();
        Self { kind: Some(kind), columns, hint: String::new() }
    }

    /// The added columns follow the first, where they are in view on any screen.
    pub fn add(&mut self, analysis: &Analysis, paths: &[String], items: &[Item]) {
        let sample = items.iter().copied().take(SAMPLED).collect_vec();
        let mut added = Vec::new();
        for text in paths.iter().unique().take(MOST_ADDED) {
            let path = JsonPath::parse(text).inspect_err(|error| self.hint = error.to_string()).ok();
            added.push(Shown::fitted(analysis, text, Style::Text, Source::Added(path), &sample));
        }
        if paths.len() > MOST_ADDED {
            self.hint = format!("Only the first {MOST_ADDED} added columns are shown.");
        }
        let place = self.columns.len().min(1);
        self.columns.splice(place..place, added);
    }

    pub fn named(&self, title: &str) -> Option<&Shown> {
        self.columns.iter().find(|column| column.heading.title == title)
    }

    /// The columns whose texts the filter does not know by itself.
    pub fn extras(&self) -> impl Iterator<Item = &Shown> {
        self.columns.iter().filter(|column| !matches!(column.source, Source::Own(_)))
    }

    pub fn extra_shows(&self, analysis: &Analysis, item: Item, pattern: &Regex) -> bool {
        self.extras().any(|column| pattern.is_match(column.text(analysis, item).as_bytes()))
    }
}

impl Shown {
    fn own(column: &'static Column) -> Self {
        Self { heading: heading(column.title, column.style, column.width), source: Source::Own(column) }
    }

    fn fitted(analysis: &Analysis, title: &str, style: Style, source: Source, sample: &[Item]) -> Self {
        let is_added = matches!(source, Source::Added(_));
        let mut shown = Self { heading: view::Column { is_added, ..heading(title, style, Width::Fixed(0)) }, source };
        let letters =
            sample.iter().map(|item| shown.text(analysis, *item).len()).chain([title.len()]).max().unwrap_or(0);
        let margin = MARGIN_PIXELS * (1 + usize::from(is_added || style == Style::Status));
        shown.heading.width = letters.saturating_mul(LETTER_PIXELS).saturating_add(margin).min(WIDEST_PIXELS) as u16;
        shown
    }

    pub fn value<'a>(&self, analysis: &'a Analysis, item: Item) -> Datum<'a> {
        let printed = |kind: &KindId, column: &columns::Column| {
            let object = analysis.object(item);
            if object.is(*kind) { column.cell(&analysis.kubectl_subject(item)) } else { Cell::Unknown }
        };
        match &self.source {
            Source::Own(column) => (column.value)(analysis, item),
            Source::Kubectl(kind, column) => match printed(kind, column) {
                Cell::Unknown => Datum::Unknown,
                Cell::Unset(text) => Datum::text(text),
                Cell::Text(text) => Datum::amount_or_text(text),
                Cell::Number(number) => Datum::Amount { amount: number as f64, text: number.to_string().into() },
                Cell::Age(age) => Datum::number(Some(age), time::age),
            },
            Source::KubectlStatus(kind, column) => {
                let object = analysis.object(item);
                let status = match printed(kind, column) {
                    Cell::Text(text) if !object.former => text,
                    Cell::Unset(text) if !object.former => text.into(),
                    _ => analysis.status(object).into(),
                };
                Datum::Status(status, analysis.health(object))
            }
            Source::Added(path) => {
                match &path.as_ref().map(|path| path.find(analysis.fields(item))).unwrap_or_default()[..] {
                    [] => Datum::Unknown,
                    [only] => Datum::amount_or_text(written(*only)),
                    several => Datum::text(several.iter().copied().map(written).join(",")),
                }
            }
        }
    }

    /// Empty for a time.
    pub fn text<'a>(&self, analysis: &'a Analysis, item: Item) -> Cow<'a, str> {
        match self.value(analysis, item) {
            Datum::Text(text) | Datum::Amount { text, .. } | Datum::Status(text, _) => text,
            other => other.cell(analysis, None, usize::MAX).text.into(),
        }
    }
}

fn written(value: Value<'_>) -> Cow<'_, str> {
    if matches!(value.tag(), Tag::Map | Tag::List) { value.to_json().to_string().into() } else { value.text().into() }
}

impl<'a> Datum<'a> {
    fn amount_or_text(text: Cow<'a, str>) -> Self {
        match json_path::amount(&text) {
            Some(amount) => Self::Amount { amount, text },
            None => Self::Text(text),
        }
    }
}
