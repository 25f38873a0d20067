//! The list of events.

use std::borrow::Cow;

use super::columns::{LAST_SEEN, NAMESPACE, OBJECT};
use crate::api::view::Style;
use crate::diagnose::State;
use crate::link::Event;
use crate::model::health::Health;
use crate::query::list::Width::{AtLeast, Fixed};
use crate::query::list::{Column, Datum, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Ordered(latest_first),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        LAST_SEEN,
        Column { title: "Type", style: Style::Status, width: Fixed(160), value: event_type },
        Column { title: "Reason", style: Style::Text, width: Fixed(150), value: reason },
        OBJECT,
        Column { title: "Count", style: Style::Number, width: Fixed(60), value: count },
        Column { title: "Message", style: Style::Text, width: AtLeast(290), value: message },
        Column { width: Fixed(120), ..NAMESPACE },
    ],
    groupings: &[Grouping { name: "reason", group_of: reason_text }, Grouping { name: "object", group_of: title }],
};

/// Times that only count back from an undated capture come after the dated ones.
pub fn latest_first(analysis: &Analysis) -> Vec<Item> {
    analysis.dump.chronology.iter().rev().copied().map(Item::Event).collect()
}

fn event_type(analysis: &Analysis, item: Item) -> Datum<'_> {
    let Some(event) = analysis.event(item) else { return Datum::Unknown };
    let health = analysis.event_health(event);
    let is_past = analysis.finding_of(item).is_some_and(|finding| finding.state == State::Past);
    let text = match health {
        Health::Recovered if is_past => "Warning, past",
        Health::Recovered => "Warning, recovered",
        _ => event.event_type(),
    };
    Datum::Status(text.into(), health)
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
