//! The columns that one query shows: the list's own or those of `kubectl get`, and then those that the user added.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;
use regex::bytes::Regex;

use super::column::{Column, Cost, CsvPlace, Datum, Lookup, USUAL_LEAST, heading};
use super::measure::{Coverage, Ruler};
use crate::api::view::{self, Figure, Need, Style};
use crate::kinds::columns::{self, Cell, Content, Visibility};
use crate::kinds::{Kind, KindId};
use crate::model::json_path::{self, JsonPath};
use crate::model::time;
use crate::model::tree::{Tag, Value};
use crate::query::{Analysis, Item};

/// Each costs a pass over the list at every key press, and a link may name any number.
const MOST_ADDED: usize = 24;
/// How many rows are looked at to size a column whose cells are sums, which are all much alike.
const MEASURED_OF_HEAVY: usize = 24;
/// No column is wide enough for more characters.
const MEASURED_LENGTH: usize = 240;
/// A path is mostly added for a long value, such as an image.
const LEAST_OF_ADDED: u16 = 180;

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
    /// For each object, the texts of its row that a filter seeks its words in, one a line.
    row_texts: OnceCell<Vec<OnceCell<Box<str>>>>,
}

impl Layout {
    fn new(kind: Option<Rc<Kind>>, columns: Vec<Shown>) -> Self {
        Self { kind, columns, hint: String::new(), row_texts: OnceCell::new() }
    }

    pub fn of_list(columns: &'static [Column]) -> Self {
        Self::new(None, columns.iter().map(Shown::own).collect())
    }

    pub fn of_kind(analysis: &Analysis, frame: &'static Frame, kind: Rc<Kind>) -> Self {
        let objects = analysis.dump.all(kind.id());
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
            let need = if column.visibility == Visibility::Wide { Need::Low } else { Need::Middle };
            let (style, need, source) = match column.content {
                _ if is_status(&title) => (Style::Text, Need::High, Source::KubectlStatus(kind.id(), column)),
                Content::Number => (Style::Number, need, Source::Kubectl(kind.id(), column)),
                _ => (Style::Text, need, Source::Kubectl(kind.id(), column)),
            };
            columns.push(Shown { heading: heading(&title, style, need, USUAL_LEAST), source });
        }
        columns.extend(frame.closing.iter().map(Shown::own));
        let columns = columns.into_iter().unique_by(|column| column.heading.title.to_lowercase()).collect();
        Self::new(Some(kind), columns)
    }

    /// The added columns follow the first, where they are in view on any screen.
    pub fn add(&mut self, paths: &[String]) {
        let mut added = Vec::new();
        for text in paths.iter().unique().take(MOST_ADDED) {
            let path = JsonPath::parse(text).inspect_err(|error| self.hint = error.to_string()).ok();
            let heading = view::Column { is_added: true, ..heading(text, Style::Text, Need::Asked, LEAST_OF_ADDED) };
            added.push(Shown { heading, source: Source::Added(path) });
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

    /// Sizes each column to what it holds for these items.
    pub fn measure(&mut self, analysis: &Analysis, items: &[Item], coverage: Coverage) {
        for column in &mut self.columns {
            let is_heavy = column.definition().is_some_and(|own| own.cost == Cost::Heavy);
            let (items, coverage) = match items.split_at_checked(MEASURED_OF_HEAVY) {
                Some((first, rest)) if is_heavy && !rest.is_empty() => (first, Coverage::Sample),
                _ => (items, coverage),
            };
            let mut ruler = Ruler::new(column.heading.style);
            for item in items {
                if let Some(figure) = column.figure(analysis, *item) {
                    ruler.add_figure(&figure);
                    continue;
                }
                match column.value(analysis, *item) {
                    Datum::Match(_) => ruler.add_endless(),
                    value => ruler.add(value.cell(analysis, None, MEASURED_LENGTH), 0),
                }
            }
            ruler.apply(&mut column.heading, coverage);
        }
    }

    pub fn has_added(&self) -> bool {
        self.columns.iter().any(|column| column.heading.is_added)
    }

    /// Whether a text stands in a column that the filter does not know by itself. It knows all of an event's own.
    pub fn shows(&self, analysis: &Analysis, item: Item, pattern: &Regex) -> bool {
        let fits = |text: &str| pattern.is_match(text.as_bytes());
        let Item::Object(id) = item else {
            let mut added = self.columns.iter().filter(|column| column.heading.is_added);
            return added.any(|column| fits(&column.text(analysis, item)));
        };
        let of_all = self.row_texts.get_or_init(|| vec![OnceCell::new(); analysis.dump.objects.len()]);
        let texts = of_all[id.0 as usize].get_or_init(|| {
            let is_sought = |column: &&Shown| column.definition().is_none_or(|own| own.lookup == Lookup::InCells);
            let texts = self.columns.iter().filter(is_sought).map(|column| column.text(analysis, item));
            texts.filter(|text| !text.is_empty()).join("\n").into()
        });
        texts.lines().any(fits)
    }
}

impl Shown {
    fn own(column: &'static Column) -> Self {
        let unfitted = heading(column.title, column.style, column.need, column.least);
        Self { heading: view::Column { help: column.help.into(), ..unfitted }, source: Source::Own(column) }
    }

    fn definition(&self) -> Option<&'static Column> {
        if let Source::Own(column) = self.source { Some(column) } else { None }
    }

    pub fn csv_place(&self) -> CsvPlace {
        self.definition().map_or(CsvPlace::AsShown, |own| own.csv_place)
    }

    pub fn figure(&self, analysis: &Analysis, item: Item) -> Option<Figure> {
        self.definition()?.figure?(analysis, item)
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
            Datum::Share { text, .. } => text.into(),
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
