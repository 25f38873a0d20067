//! The objects and events that hold a text in any field.

use super::columns::{KIND, NAME, NAMESPACE};
use super::events;
use crate::api::view::{Figure, Need, Piece, Shape, Style};
use crate::query::list::{Column, Datum, Definition, Members, Words, trouble_first};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Ordered(objects_then_events),
    frame: None,
    words: Words::SearchFields,
    columns: &[
        NAME.least(180),
        KIND.drawn(reason_of_event).least(130),
        NAMESPACE,
        Column::new("Match", Style::Text, |_, item| Datum::Match(item)).need(Need::Essential).least(300),
    ],
    groupings: &[],
};

fn objects_then_events(analysis: &Analysis) -> Vec<Item> {
    let stated = analysis.dump.objects.iter().filter(|object| !object.is_inferred() && !object.name.is_empty());
    let mut items = trouble_first(analysis, stated, Analysis::health);
    items.extend(events::latest_first(analysis));
    items
}

/// The events of one object would otherwise all look alike.
fn reason_of_event(analysis: &Analysis, item: Item) -> Option<Figure> {
    let event = analysis.event(item)?;
    let pieces = vec![Piece::new(Shape::Aside, "Event "), Piece::new(Shape::Words, event.reason())];
    Some(Figure { pieces, description: format!("Event {}", event.reason()) })
}
