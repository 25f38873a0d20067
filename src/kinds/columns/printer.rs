//! The words in which the families describe their columns.

use std::borrow::Cow;

use itertools::Itertools;

pub(super) use super::{Cell, Family, Subject};
use super::{Content, Visibility};
pub(super) use crate::kinds::{self, KindId};
use crate::model::time;
pub(super) use crate::model::tree::Value;

pub(super) const NONE: &str = "<none>";
pub(super) const UNSET: &str = "<unset>";
pub(super) const UNKNOWN: &str = "<unknown>";

/// How many of a long list's members the server names.
const LISTED: usize = 3;

type Compute = for<'a> fn(&Subject<'a>) -> Cell<'a>;

#[derive(Clone, Copy)]
enum Recipe {
    Field {
        path: &'static str,
        unset: &'static str,
    },
    /// The number of entries at these paths.
    Count(&'static [&'static str]),
    /// A field of the condition of this type.
    Condition {
        name: &'static str,
        field: &'static str,
    },
    Computed(Compute),
}

#[derive(Clone, Copy)]
pub(super) struct Printer {
    pub title: &'static str,
    pub visibility: Visibility,
    pub content: Content,
    /// Whether what we read of `describe` text shows that it is not set.
    pub is_described: bool,
    recipe: Recipe,
}

const fn printer(title: &'static str, content: Content, recipe: Recipe) -> Printer {
    Printer { title, visibility: Visibility::Always, content, is_described: true, recipe }
}

pub(super) const fn text(title: &'static str, path: &'static str, unset: &'static str) -> Printer {
    printer(title, Content::Text, Recipe::Field { path, unset })
}

pub(super) const fn number(title: &'static str, path: &'static str) -> Printer {
    printer(title, Content::Number, Recipe::Field { path, unset: "0" })
}

pub(super) const fn count(title: &'static str, paths: &'static [&'static str]) -> Printer {
    printer(title, Content::Number, Recipe::Count(paths))
}

pub(super) const fn condition(title: &'static str, name: &'static str, field: &'static str) -> Printer {
    printer(title, Content::Text, Recipe::Condition { name, field })
}

pub(super) const fn computed(title: &'static str, compute: Compute) -> Printer {
    printer(title, Content::Text, Recipe::Computed(compute))
}

pub(super) const NAME: Printer = printer("Name", Content::Name, Recipe::Field { path: "metadata.name", unset: "" });
pub(super) const AGE: Printer = age("Age");
pub(super) const CREATED_AT: Printer = computed("Created At", |subject| {
    subject.at("metadata.creationTimestamp").time().map_or(Cell::Unknown, |date| owned(time::format(date)))
});

pub(super) const fn age(title: &'static str) -> Printer {
    printer(title, Content::Age, Recipe::Computed(|subject| subject.age.map_or(Cell::Unknown, Cell::Age)))
}

impl Printer {
    pub const fn wide(self) -> Self {
        Self { visibility: Visibility::Wide, ..self }
    }

    pub const fn numeric(self) -> Self {
        Self { content: Content::Number, ..self }
    }

    pub const fn undescribed(self) -> Self {
        Self { is_described: false, ..self }
    }

    pub fn cell<'a>(&self, subject: &Subject<'a>) -> Cell<'a> {
        match self.recipe {
            Recipe::Field { path, unset } => match subject.at(path) {
                value if self.content == Content::Number => {
                    value.text().parse().map_or(Cell::Unset(unset), Cell::Number)
                }
                value => field(value, unset),
            },
            Recipe::Count(paths) => match paths.iter().map(|path| subject.root.each(path).count()).sum::<usize>() {
                0 => Cell::Unset("0"),
                count => Cell::Number(count as i64),
            },
            Recipe::Condition { name, field: key } => field(subject.root.condition(name).get(key), ""),
            Recipe::Computed(compute) => compute(subject),
        }
    }
}

pub(super) fn field<'a>(value: Value<'a>, unset: &'static str) -> Cell<'a> {
    or_unset(value.text(), unset)
}

pub(super) fn or_unset<'a>(text: impl Into<Cow<'a, str>>, unset: &'static str) -> Cell<'a> {
    let text = text.into();
    if text.is_empty() { Cell::Unset(unset) } else { Cell::Text(text) }
}

pub(super) fn owned(text: String) -> Cell<'static> {
    Cell::Text(text.into())
}

/// Two fields of a mapping as `first/second`.
pub(super) fn slashed(parent: Value, [first, second]: [&str; 2], unset: &'static str) -> Cell<'static> {
    match parent.get(second).non_empty() {
        Some(name) => owned(format!("{}/{name}", parent.text_at(first))),
        None => Cell::Unset(unset),
    }
}

/// The text at a path of each item, with commas between.
pub(super) fn joined(items: Value, path: &str) -> String {
    items.children().map(|item| item.text_at(path)).join(",")
}

pub(super) fn texts(list: Value) -> String {
    list.children().map(Value::text).join(",")
}

/// `a,b,c + 2 more...`.
pub(super) fn shortened(members: &[String]) -> String {
    let listed = members.iter().take(LISTED).join(",");
    match members.len().saturating_sub(LISTED) {
        0 => listed,
        more => format!("{listed} + {more} more..."),
    }
}

pub(super) fn labels(map: Value) -> Cell<'static> {
    let sorted = map.children().sorted_by_key(|entry| entry.key());
    or_unset(sorted.map(|entry| format!("{}={}", entry.key(), entry.text())).join(","), NONE)
}

/// `matchLabels` and `matchExpressions` in kubectl's syntax.
pub(super) fn selector(selector: Value) -> Cell<'static> {
    let mut requirements = Vec::new();
    for label in selector.each("matchLabels") {
        requirements.push((label.key(), format!("{}={}", label.key(), label.text())));
    }
    for expression in selector.each("matchExpressions") {
        let key = expression.text_at("key");
        let values = expression.each("values").map(Value::text).sorted().join(",");
        let written = match expression.text_at("operator") {
            "Exists" => key.into(),
            "DoesNotExist" => format!("!{key}"),
            "NotIn" => format!("{key} notin ({values})"),
            _ => format!("{key} in ({values})"),
        };
        requirements.push((key, written));
    }
    requirements.sort_by_key(|(key, _)| *key);
    or_unset(requirements.into_iter().map(|(_, written)| written).join(","), NONE)
}

/// `deployment.apps`, of an owner reference.
pub(super) fn qualified_kind(reference: Value) -> String {
    let kind = kinds::Kind::new(reference.text_at("apiVersion"), reference.text_at("kind"));
    [&kind.name, kind.group()].iter().filter(|part| !part.is_empty()).join(".").to_lowercase()
}
