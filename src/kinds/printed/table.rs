//! How `kubectl get` prints a kind: the columns that give it away, what their cells hold, and the fields they fill.
//! A column is named in capitals and without spaces, as in `ACCESSMODES`.

use std::rc::Rc;

use serde_json::Value as Json;

use super::fields::{self, set};
use crate::kinds::{Kind, catalog};

#[derive(Clone, Copy)]
pub struct TableForm {
    pub signatures: &'static [Signature],
    pub columns: &'static [Column],
    /// The sets of columns that are tried on a row without a header.
    pub layouts: &'static [Layout],
    /// Fills what takes more than one cell, or one field.
    pub finish: fn(&Cells, &mut Json),
}

impl TableForm {
    pub const PLAIN: Self =
        Self { signatures: &[], columns: &[], layouts: &[], finish: super::verdict::fill_conditions };

    /// What the API server prints for a kind that has no printer of its own.
    pub const NAME_AND_DATE: Self = Self { signatures: &[Signature::only(&["CREATEDAT"]).possible()], ..Self::PLAIN };

    /// What a column's cells hold. `None` for a column that we have never seen on this kind.
    pub fn content(&self, name: &str) -> Option<Content> {
        let mut columns = self.columns.iter().chain(COMMON_COLUMNS);
        if let Some(column) = columns.find(|column| column.name == name) {
            return Some(column.content);
        }
        let mut printed = self.layouts.iter().flat_map(|layout| layout.wide.iter().chain([&layout.columns]));
        printed.any(|names| names.split(' ').any(|known| known == name)).then_some(ANY_WORD)
    }

    pub fn fill(&self, cells: &Cells, object: &mut Json) {
        for column in self.columns {
            if let (Some((path, convert)), Some(text)) = (column.field, cells.get(column.name)) {
                set(object, path, convert(text));
            }
        }
        set(object, "^.age", cells.get("AGE"));
        set(object, "metadata.creationTimestamp", cells.get("CREATEDAT").map(super::entries::date));
        set(object, "metadata.labels", cells.printed("LABELS").map(fields::pairs));
        (self.finish)(cells, object);
    }

    /// Whether kubectl prints these columns for this kind, be it for others too.
    pub fn is_printed_as(&self, columns: &[&str]) -> bool {
        self.signatures.iter().any(|signature| signature.fits(columns))
    }
}

/// How far a set of columns tells the kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Several kinds print them, and none is likelier.
    Possible,
    /// Other kinds may print them, so a command line outranks them.
    Likely,
    Sure,
}

#[derive(Clone, Copy)]
pub struct Signature {
    columns: &'static [&'static str],
    /// Whether the table has no others, but for those that a flag adds to any kind.
    exclusive: bool,
    certainty: Certainty,
}

/// What `-A`, `--show-labels` and `-o wide` add.
const OPTIONAL_COLUMNS: [&str; 6] = ["NAMESPACE", "NAME", "LABELS", "CONTAINERS", "IMAGES", "SELECTOR"];

impl Signature {
    pub const fn including(columns: &'static [&'static str]) -> Self {
        Self { columns, exclusive: false, certainty: Certainty::Sure }
    }

    pub const fn only(columns: &'static [&'static str]) -> Self {
        Self { exclusive: true, ..Self::including(columns) }
    }

    pub const fn likely(self) -> Self {
        Self { certainty: Certainty::Likely, ..self }
    }

    pub const fn possible(self) -> Self {
        Self { certainty: Certainty::Possible, ..self }
    }

    fn fits(&self, columns: &[&str]) -> bool {
        // `--label-columns` adds any names after the kind's own.
        let own = columns.iter().take_while(|name| **name != "AGE");
        let has_others = || own.clone().any(|name| !OPTIONAL_COLUMNS.contains(name) && !self.columns.contains(name));
        self.columns.iter().all(|name| columns.contains(name)) && !(self.exclusive && has_others())
    }
}

/// The kind that these columns give away. The longest signature wins.
pub fn kind_of(columns: &[&str]) -> Option<(Rc<Kind>, Certainty)> {
    let (known, (_, certainty)) = catalog::best(|known| {
        let telling = known.table.signatures.iter().filter(|signature| signature.certainty > Certainty::Possible);
        let fitting = telling.filter(|signature| signature.fits(columns));
        fitting.map(|signature| (signature.columns.len(), signature.certainty)).max()
    })?;
    Some((Kind::named(known.name), certainty))
}

/// The kinds that print these columns, be it among others.
pub fn kinds_printing(columns: &[&str]) -> Vec<Rc<Kind>> {
    let printing = catalog::described().filter(|known| known.table.is_printed_as(columns));
    printing.map(|known| Kind::named(known.name)).collect()
}

/// The columns of one version of kubectl, separated by spaces.
#[derive(Clone, Copy)]
pub struct Layout {
    pub columns: &'static str,
    /// What `-o wide` adds, in each of its versions.
    pub wide: &'static [&'static str],
    pub recognition: Recognition,
}

/// Whether the cells of a row are enough to tell its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recognition {
    Always,
    WhenWide,
}

/// Every kind's layouts.
pub fn layouts() -> Vec<(Rc<Kind>, &'static Layout)> {
    let mut layouts = Vec::new();
    for known in catalog::described() {
        layouts.extend(known.table.layouts.iter().map(|layout| (Kind::named(known.name), layout)));
    }
    layouts
}

pub type WordTest = fn(&str) -> bool;

/// What a cell can hold. It tells cells apart where their alignment is lost.
#[derive(Clone, Copy)]
pub enum Content {
    /// One word, and perhaps a remark in brackets: `3 (8s ago)`.
    Word(WordTest),
    /// One word, or seldom none.
    MostlyWord(WordTest),
    /// No word, or else one.
    MostlyEmpty(WordTest),
    Name,
    Namespace,
    /// An age, or a date.
    Age,
    AgeOrEmpty,
    /// `1/1`, or `0/1 of 3`.
    Completions,
    /// Labels, or an expression of several words.
    Selector,
    /// `a,b,c + 2 more...`, or `80, 443`.
    List,
    /// `a,b,c + 2 more...` of addresses, or nothing.
    Addresses,
    /// Pairs such as `cpu: 1/2`, of the resources that pass the test.
    Amounts(WordTest),
    Schedule,
    /// A few words.
    Phrase,
    /// Whatever is left of the row.
    Message,
    /// The part of an object that an event is about.
    FieldPath,
    /// Who reported an event: `kubelet, node-1`.
    Source,
    /// Of a column that is new to us.
    Unforeseen,
}

pub const ANY_WORD: Content = Content::Word(|_| true);
pub const OPTIONAL_WORD: Content = Content::MostlyEmpty(|_| true);
pub const COUNT: Content = Content::Word(|word| is_number(word) || is_placeholder(word));
pub const RATIO: Content = Content::Word(is_ratio);
pub const CAPITALIZED: Content = Content::Word(|word| word.starts_with(|first: char| first.is_ascii_uppercase()));
pub const LABELS: Content = Content::Word(|word| word.contains('=') || is_placeholder(word));
pub const ADDRESS: Content = Content::Word(is_address);
pub const NAME_OR_NONE: Content = Content::Word(|word| is_name(word) || is_placeholder(word));

#[derive(Clone, Copy)]
pub struct Column {
    name: &'static str,
    content: Content,
    field: Option<(&'static str, Conversion)>,
}

type Conversion = fn(&str) -> Json;

pub const fn column(name: &'static str, content: Content) -> Column {
    Column { name, content, field: None }
}

impl Column {
    pub const fn fills(self, path: &'static str, convert: Conversion) -> Self {
        Self { field: Some((path, convert)), ..self }
    }
}

const COMMON_COLUMNS: &[Column] = &[
    column("NAME", Content::Name),
    column("NAMESPACE", Content::Namespace),
    column("AGE", Content::Age),
    column("CREATEDAT", Content::Age),
    column("LABELS", LABELS),
    column("SELECTOR", Content::Selector),
    column("SCHEDULE", Content::Schedule),
    column("REASON", OPTIONAL_WORD),
    column("ADDRESS", OPTIONAL_WORD),
    column("MESSAGE", Content::Message),
];

/// Such as `<none>`.
pub fn is_placeholder(word: &str) -> bool {
    word.starts_with('<') && word.ends_with('>')
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_ratio(word: &str) -> bool {
    word.split_once('/').is_some_and(|(part, whole)| is_number(part) && is_number(whole))
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && !word.ends_with([':', '.'])
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:/@".contains(&byte))
}

pub fn is_address(word: &str) -> bool {
    is_placeholder(word) || word.eq_ignore_ascii_case("none") || (word.contains(['.', ':']) && is_name(word))
}

/// The `2` of `2/3`, or a lone number.
pub fn before_slash(text: &str) -> &str {
    text.split_once('/').map_or(text, |(before, _)| before)
}

/// The `3` of `2/3`.
pub fn after_slash(text: &str) -> &str {
    text.split_once('/').map_or("", |(_, after)| fields::first_word(after))
}

pub struct Cell<'a> {
    pub column: &'a str,
    pub text: &'a str,
}

/// One row, in the order of its columns.
pub struct Cells<'a>(pub Vec<Cell<'a>>);

impl<'a> Cells<'a> {
    /// A cell as printed, where the table has its column.
    pub fn printed(&self, column: &str) -> Option<&'a str> {
        self.0.iter().find(|cell| cell.column == column).map(|cell| cell.text)
    }

    /// A cell that holds a value.
    pub fn get(&self, column: &str) -> Option<&'a str> {
        self.printed(column).filter(|text| !matches!(*text, "" | "<none>" | "<unset>"))
    }
}
