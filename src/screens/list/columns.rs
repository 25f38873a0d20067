//! The columns and groupings that several lists have.

use std::borrow::Cow;

use itertools::Itertools;

use crate::api::view::{Figure, Need, Piece, Shape, Style};
use crate::diagnose::State;
use crate::kinds::pod::Container;
use crate::kinds::{self, health};
use crate::model::time;
use crate::model::tree::Value;
use crate::query::list::{Column, Datum, Grouping};
use crate::query::{Analysis, Item};
use crate::screens::detail::condition_name;

pub const NAME: Column = Column::new("Name", Style::Name, name).need(Need::Essential).least(210).unsought();
pub const NAMESPACE: Column = Column::new("Namespace", Style::Name, namespace).least(176).unsought();
pub const KIND: Column = Column::new("Kind", Style::Text, kind).need(Need::High).least(150).unsought();
pub const STATUS: Column = Column::new("Status", Style::Text, status).need(Need::High).least(152).unsought();
pub const AGE: Column = Column::new("Age", Style::Number, age);
pub const FINDING: Column = Column::new("Finding", Style::Text, finding).drawn(finding_in_words).least(124).unsought();
pub const NODE: Column = Column::new("Node", Style::Name, node).unsought();
pub const OBJECT: Column = Column::new("Object", Style::Name, object).need(Need::High).least(140);
pub const LAST_SEEN: Column = Column::new("Last seen", Style::Time, last_seen);
pub const CONDITIONS: Column = Column::new("Conditions", Style::Text, conditions).need(Need::Low).least(200);

pub const BY_NODE: Grouping = Grouping { name: "node", group_of: node_name };
pub const BY_NAMESPACE: Grouping =
    Grouping { name: "namespace", group_of: |analysis, item| analysis.namespace(item).into() };
pub const BY_KIND: Grouping =
    Grouping { name: "kind", group_of: |analysis, item| Cow::Borrowed(&analysis.object(item).kind.name) };

/// The text at a path of the item's object.
pub fn field<'a>(analysis: &'a Analysis, item: Item, path: &str) -> Datum<'a> {
    Datum::text(analysis.object(item).at(path).text())
}

fn name(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.object(item).display_name())
}

fn namespace(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.namespace(item))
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
    let Some(finding) = analysis.telling_finding(analysis.object(item)) else { return Datum::Unknown };
    Datum::Status(finding.rule_name().into(), finding.health())
}

/// The row's status has the colour of an active one already. One that is over keeps its grey mark.
fn finding_in_words(analysis: &Analysis, item: Item) -> Option<Figure> {
    let finding = analysis.telling_finding(analysis.object(item))?;
    let health = (finding.state != State::Active).then(|| finding.health());
    let piece = Piece { health, ..Piece::new(Shape::Words, finding.rule_name()) };
    Some(Figure { pieces: vec![piece], description: format!("{}, {}", finding.name(), finding.label()) })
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
fn conditions(analysis: &Analysis, item: Item) -> Datum<'_> {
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
