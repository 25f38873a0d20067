//! The columns and groupings that several lists have.

use std::borrow::Cow;

use itertools::Itertools;

use crate::api::view::Style;
use crate::kinds::pod::Container;
use crate::kinds::{self, health};
use crate::model::time;
use crate::model::tree::Value;
use crate::query::list::Width::{AtLeast, Fixed};
use crate::query::list::{Column, Datum, Grouping};
use crate::query::{Analysis, Item};
use crate::screens::detail::condition_name;

pub const NAME: Column = Column { title: "Name", style: Style::Name, width: AtLeast(220), value: name };
pub const NAMESPACE: Column = Column { title: "Namespace", style: Style::Name, width: AtLeast(165), value: namespace };
pub const KIND: Column = Column { title: "Kind", style: Style::Text, width: Fixed(150), value: kind };
pub const STATUS: Column = Column { title: "Status", style: Style::Status, width: Fixed(190), value: status };
pub const AGE: Column = Column { title: "Age", style: Style::Number, width: Fixed(66), value: age };
pub const FINDING: Column = Column { title: "Finding", style: Style::Status, width: Fixed(140), value: finding };
pub const NODE: Column = Column { title: "Node", style: Style::Name, width: AtLeast(150), value: node };
pub const OBJECT: Column = Column { title: "Object", style: Style::Name, width: AtLeast(200), value: object };
pub const LAST_SEEN: Column = Column { title: "Last seen", style: Style::Text, width: Fixed(156), value: last_seen };

pub const BY_NODE: Grouping = Grouping { name: "node", group_of: node_name };

/// The text at a path of the item's object.
pub fn field<'a>(analysis: &'a Analysis, item: Item, path: &str) -> Datum<'a> {
    Datum::text(analysis.object(item).at(path).text())
}

fn name(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.object(item).display_name())
}

fn namespace(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(&*analysis.object(item).namespace)
}

fn kind(analysis: &Analysis, item: Item) -> Datum<'_> {
    match item {
        Item::Event(_) => Datum::text("Event"),
        Item::Object(id) => Datum::text(&*analysis.dump[id].kind.name),
    }
}

pub fn status(analysis: &Analysis, item: Item) -> Datum<'_> {
    let object = analysis.object(item);
    Datum::Status(analysis.status(object).into(), analysis.health(object))
}

fn age(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::number(analysis.dump.age(analysis.object(item)), time::age)
}

fn finding(analysis: &Analysis, item: Item) -> Datum<'_> {
    let Some(finding) = analysis.finding_of(item) else { return Datum::Unknown };
    Datum::Status(finding.rule_name().into(), finding.health())
}

fn node(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::Text(node_name(analysis, item))
}

fn node_name(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    analysis.dump.node_name(analysis.object(item)).into()
}

fn object(analysis: &Analysis, item: Item) -> Datum<'_> {
    let object = analysis.object(item);
    Datum::Object { kind: &object.kind.name, name: object.display_name() }
}

fn last_seen(analysis: &Analysis, item: Item) -> Datum<'_> {
    let Some(event) = analysis.event(item) else { return Datum::Unknown };
    event.last.map_or(Datum::Unknown, |moment| Datum::When { moment, file: event.file() })
}

/// The images of the main containers, or else those that a table printed.
pub fn images(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    let object = analysis.object(item);
    let stated = Container::all(object.root()).filter(|container| !container.init).map(|container| container.image());
    let printed = object.printed("images").children().map(Value::text);
    stated.chain(printed).filter(|image| !image.is_empty()).dedup().join(", ").into()
}

/// `Ready=True, Degraded=False`.
pub fn conditions(analysis: &Analysis, item: Item) -> Datum<'_> {
    let object = analysis.object(item);
    // A node has many conditions, and those that are as they should be say nothing.
    let is_telling = |condition: &Value| {
        !object.is(kinds::NODE) || condition.text_at("type") == "Ready" || health::is_failing(*condition)
    };
    let written = |condition: Value| {
        let name = condition_name(condition)?;
        Some(condition.get("status").non_empty().map_or_else(|| name.into(), |status| format!("{name}={status}")))
    };
    Datum::text(object.root().each("status.conditions").filter(is_telling).filter_map(written).dedup().join(", "))
}
