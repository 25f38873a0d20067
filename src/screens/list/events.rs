//! The list of events.

use std::borrow::Cow;

use super::columns::{LAST_SEEN, NAMESPACE, OBJECT};
use crate::api::view::{Figure, Need, Piece, Shape, Style};
use crate::link::Event;
use crate::query::list::{Column, Datum, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Ordered(latest_first),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        LAST_SEEN.need(Need::High),
        Column::new("Type", Style::Text, event_type).drawn(type_and_outcome).need(Need::High).least(92),
        Column::new("Reason", Style::Text, reason).need(Need::High),
        OBJECT.need(Need::Essential).least(120),
        Column::new("Count", Style::Number, count),
        Column::new("Message", Style::Text, message).need(Need::Essential).least(170),
        NAMESPACE,
    ],
    groupings: &[Grouping { name: "reason", group_of: reason_text }, Grouping { name: "object", group_of: title }],
};

/// Times that only count back from an undated capture come after the dated ones.
pub fn latest_first(analysis: &Analysis) -> Vec<Item> {
    analysis.dump.chronology.iter().rev().copied().map(Item::Event).collect()
}

fn event_type(analysis: &Analysis, item: Item) -> Datum<'_> {
    let Some(event) = analysis.event(item) else { return Datum::Unknown };
    Datum::Status(analysis.event_status(event).into(), analysis.event_health(event))
}

/// A narrow column leaves out that a warning is over, which its mark says too.
fn type_and_outcome(analysis: &Analysis, item: Item) -> Option<Figure> {
    let event = analysis.event(item)?;
    let outcome =
        analysis.event_status(event).strip_prefix(event.event_type()).filter(|outcome| !outcome.is_empty())?;
    let event_type = Piece::new(Shape::Words, event.event_type()).with(analysis.event_health(event));
    let pieces = vec![event_type, Piece::new(Shape::Extra, outcome)];
    Some(Figure { pieces, description: analysis.event_status(event).into() })
}

fn reason(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::Text(reason_text(analysis, item))
}

fn reason_text(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    analysis.event(item).map_or("", Event::reason).into()
}

fn count(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::count(analysis.event(item).and_then(|event| event.count))
}

fn message(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.event(item).map_or("", Event::message))
}

fn title(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    analysis.object(item).title().into()
}
